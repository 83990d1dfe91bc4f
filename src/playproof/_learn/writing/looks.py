"""Learns the sprite of each kind that does not show as a plain square."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playproof._learn.pixels import inside
from playproof._learn.rules.registers import Facing
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.seeing.cells import WAYS, Cells, Colours, each, union
from playproof._learn.seeing.click_marks import around
from playproof._learn.seeing.roles import Layer
from playproof._learn.writing import spelling
from playproof._learn.writing.cells_text import visible
from playproof._learn.writing.naming import Naming
from playproof._record.screens import COLOURS, SIDE, as_grid
from playproof.model import Box, overlaps, within

type Sprite = tuple[str, ...]

_MOST_SIGHTINGS = 60
_CLEAR_OF_DISPLAYS = Box(5, 5, SIDE - 10, SIDE - 10)
_TURNS = dict(zip(WAYS, (0, 2, 1, 3)))


class _Glimpse(NamedTuple):
    """A cell as it showed with a kind, and as it showed just before or after with another."""

    own: Colours
    other: Colours
    scene: Scene
    cell: Cells


def add_looks(names: Naming, theory: LearnedTheory) -> tuple[Facing, ...]:
    """Gives the registers that the drawing needs."""
    glimpses, draft = _glimpses(theory), names.draft
    sprites, needed = dict[int, str](), list[Facing]()
    for level, setting in theory.parse.items():
        own = {
            kind: _voted(kind, seen, kind in names.roles.mobile)
            for kind in range(COLOURS)
            if (seen := _on(theory, glimpses, level, kind))
        }
        plain = {kind: (f"{kind:x}" * setting.tiling.side,) * setting.tiling.side for kind in own}
        pairs = [
            f"({spelling.colour(kind)}, {spelt(look)})" for kind, look in own.items() if look != plain[kind]
        ]
        sprites[level] = spelling.row(pairs)
    if set(sprites.values()) != {"()"}:
        table = names.by_level("sprites", "tuple[tuple[Colour, Picture], ...]", sprites, "()")
        draft.board["looks"] = "tuple[Picture, ...]", f"looks_of(window, {table})"
    for layer in names.roles.things:
        seen = [one for (_, kind), own in glimpses.items() if kind == layer[0] for one in own]
        if (
            len(layer) == 1
            and len({one.own.shape for one in seen}) == 1
            and (found := _turning(theory, layer, seen))
        ):
            facings, looks = found
            needed += facings
            name = f"{names.layer(layer).upper()}_FACING"
            draft.constants[name] = f"{name}: tuple[Picture, ...] = {spelling.row(map(spelt, looks))}"
            ways = spelling.row(f"tint({facing.text(names)}, {n})" for n, facing in enumerate(facings))
            cells = f"common(stack({ways}), {visible(names, theory, layer)})"
            draft.layers.insert(draft.layers.index("board.overlay"), f"draw_cells(board, {cells}, {name})")
    return tuple(needed)


def spelt(sprite: Sprite) -> str:
    return f"sprite({', '.join(f'"{row}"' for row in sprite)})"


def _glimpses(theory: LearnedTheory) -> dict[tuple[int, int], list[_Glimpse]]:
    """By level and kind."""
    found = defaultdict[tuple[int, int], list[_Glimpse]](list)
    mobile = theory.words.roles.mobile
    for log in theory.history.logs:
        for one in theory.follow(log):
            if (
                one.step.is_reset
                or one.step.is_cut
                or not one.is_right
                or one.before.planes == one.after.planes
            ):
                continue
            marks = list(map(around, one.step.clicks_showing)) if theory.history.click_marks.seen else []
            tiling, screens = one.after.tiling, (as_grid(one.step.before), as_grid(one.step.after))
            shown = [theory.covers.shown(scene.setting, scene.planes) for scene in (one.before, one.after)]
            for kind, side in ((kind, side) for kind in range(COLOURS) for side in (0, 1)):
                # Against another thing, a hole in a thing would look like a part of it.
                others = union(shown[1 - side], mobile) if kind in mobile else 0
                for cell in each(shown[side][kind] & ~shown[1 - side][kind] & ~others):
                    box, own = tiling.box(cell), found[log.level, kind]
                    is_clear = (tiling.is_spaced or within(box, _CLEAR_OF_DISPLAYS)) and not any(
                        overlaps(box, m) for m in marks
                    )
                    if len(own) < _MOST_SIGHTINGS and is_clear:
                        own.append(
                            _Glimpse(
                                inside(screens[side], box),
                                inside(screens[1 - side], box),
                                (one.before, one.after)[side],
                                cell,
                            )
                        )
    return found


def _on(
    theory: LearnedTheory, glimpses: dict[tuple[int, int], list[_Glimpse]], level: int, kind: int
) -> list[_Glimpse]:
    """Those of all levels with cells of this size, unless the level's own show another look."""
    side, own = theory.parse[level].tiling.side, glimpses.get((level, kind), [])
    every = [one for (_, of), seen in glimpses.items() if of == kind for one in seen if len(one.own) == side]
    return (
        own
        if own and _errors(_voted(kind, own, True), own) < _errors(_voted(kind, every, True), own)
        else every
    )


def _voted(kind: int, seen: list[_Glimpse], is_thing: bool) -> Sprite:
    """A pixel that stays as it was when the kind comes or goes belongs to the scenery."""
    own, other = np.array([one.own for one in seen]), np.array([one.other for one in seen])
    votes = (own[..., None] == np.arange(COLOURS)).sum(axis=0)
    inks = votes.argmax(axis=2)
    stays = ((own == other).sum(axis=0) >= votes.max(axis=2)) & (inks != kind)
    blank = "." if is_thing else f"{kind:x}"
    return tuple(
        "".join(blank if clear else f"{ink:x}" for ink, clear in zip(*row))
        for row in zip(inks.tolist(), stays.tolist())
    )


def _errors(look: Sprite, seen: list[_Glimpse]) -> int:
    inks = np.array([[-1 if digit == "." else int(digit, 16) for digit in row] for row in look])
    return sum(int((np.where(inks < 0, one.other, inks) != one.own).sum()) for one in seen)


def _turning(
    theory: LearnedTheory, layer: Layer, seen: list[_Glimpse]
) -> tuple[tuple[Facing, ...], list[Sprite]] | None:
    """A look for each way, if turning one sprite to the way that a thing faces draws it better."""

    def options() -> Iterator[tuple[int, tuple[Facing, ...], Sprite]]:
        for by_key in (False, True)[: 1 + (layer == theory.words.roles.player)]:
            facings = theory.words.facing(layer, by_key).facings
            upright = [
                one._replace(
                    own=np.rot90(one.own, -_TURNS[facing.way]), other=np.rot90(one.other, -_TURNS[facing.way])
                )
                for one in seen
                for facing in facings
                if one.scene.memory[facing.key] & one.cell
            ]
            if 2 * len(upright) > len(seen):
                look = _voted(layer[0], upright, True)
                yield _errors(look, upright), facings, look

    plain = _errors(_voted(layer[0], seen, True), seen)
    errors, facings, look = min(options(), key=lambda option: option[0], default=(plain, (), ()))
    if 2 * errors >= plain:
        return None
    digits = np.array([list(row) for row in look])
    return facings, [tuple("".join(row) for row in np.rot90(digits, _TURNS[way])) for way in WAYS]
