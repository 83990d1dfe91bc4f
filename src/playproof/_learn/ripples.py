"""Explains the mark that some games leave where a click lands, and which changes as it ages."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playproof._language.model import load
from playproof._learn import spelling
from playproof._learn.draft import SITUATION, Draft, Field, function, record, rule
from playproof._learn.pixels import from_digits, inside
from playproof._learn.sprites import Sprite, spelt
from playproof._learn.theory import Theory
from playproof._record.screens import SIDE, as_grid
from playproof._record.steps import Action
from playproof.model import Box, Grid
from playproof.model._pictures import _unpack

_RADIUS = 4
_OLDEST = 16
_LEAST_CLICKS = 3
_MOSTLY = 0.8
_PANEL = 2
_ANY = _UNSEEN = -1
_PIXELS = Grid(0, 0, 1, SIDE, SIDE)

type _Patch = NDArray[np.int8]
type _Looks = dict[tuple[int, int], Sprite]
"""By the colour under the mark, and the actions since the click."""


class _Sighting(NamedTuple):
    """The pixels round a click, as the screen showed them and as they are drawn without a mark."""

    age: int
    shown: _Patch
    drawn: _Patch

    @property
    def under(self) -> int:
        return int(self.drawn[_RADIUS, _RADIUS])


def with_ripples(theory: Theory, draft: Draft) -> Draft:
    """The draft, with marks added if nearly every click leaves one, on its cell or on its very pixel."""
    evidence = theory.evidence
    if not theory.mechanics.rules:
        return draft
    cells = [grid for level in evidence.levels if (grid := evidence.grid(level))]
    rivals = [cells] * (len(cells) == len(evidence.levels)) + [[_PIXELS] * len(evidence.levels)]
    fits = []
    for grids in rivals:
        sightings = list(_sightings(theory, draft, grids))
        looks = _looks(sightings)
        fresh = [_look_for(looks, each) for each in sightings if not each.age]
        if sum(map(any, fresh)) >= max(_LEAST_CLICKS, _MOSTLY * len(fresh)):
            fits.append((sum(_errors(_look_for(looks, each), each) for each in sightings), grids, looks))
    return draft + _ripples(*min(fits, key=lambda fit: fit[0])[1:]) if fits else draft


def _sightings(theory: Theory, draft: Draft, grids: list[Grid]) -> Iterator[_Sighting]:
    model = load(draft.source())
    for stay in theory.evidence.stays:
        level, click, age = model.read(stay.opening, stay.level), None, 0
        for trial, state in theory.on_track(model, stay):
            click, age = (trial.action, 0) if trial.is_click else (click, age + 1)
            if click and not trial.is_reset and age < _OLDEST:
                mask, colours = model.draw(level.board, state)
                drawn = np.where(from_digits(mask), as_grid(_unpack(colours)).astype(np.int8), _UNSEEN)
                x, y = _centre(grids[stay.level - 1], click)
                yield _Sighting(age, _patch(as_grid(trial.after).astype(np.int8), x, y), _patch(drawn, x, y))
            click = None if trial.is_reset else click


def _centre(grid: Grid, click: Action) -> tuple[int, int]:
    x, y = (at - (at - start) % grid.pitch for at, start in ((click.x, grid.x), (click.y, grid.y)))
    return x + grid.pitch // 2, y + grid.pitch // 2


def _patch(pixels: _Patch, x: int, y: int) -> _Patch:
    """Displays along the top and bottom change for reasons of their own, so they count as unseen."""
    padded = np.pad(pixels[_PANEL:-_PANEL], ((SIDE + _PANEL,) * 2, (SIDE, SIDE)), constant_values=_UNSEEN)
    return inside(padded, Box(SIDE + x - _RADIUS, SIDE + y - _RADIUS, 2 * _RADIUS + 1, 2 * _RADIUS + 1))


def _looks(sightings: list[_Sighting]) -> _Looks:
    """One look for an age if that does as well as a look for each colour under the mark."""
    looks: _Looks = {}
    for age in sorted({each.age for each in sightings}):
        alike = [each for each in sightings if each.age == age]
        by_colour = defaultdict(list)
        for each in alike:
            by_colour[each.under].append(each)
        shared, own = _voted(alike), {under: _voted(some) for under, some in sorted(by_colour.items())}
        if len(own) > 1 and sum(_errors(shared, e) - _errors(own[e.under], e) for e in alike) <= 0:
            looks[_ANY, age] = shared
        else:
            looks |= {(under, age): look for under, look in own.items() if under != _UNSEEN}
    return looks


def _voted(sightings: list[_Sighting]) -> Sprite:
    """A pixel has the colour that it nearly always showed, if the mark was ever needed to explain that."""
    shown, drawn = np.array([each.shown for each in sightings]), np.array([each.drawn for each in sightings])
    votes = (shown[..., None] == np.arange(16)).sum(axis=0)
    inks = votes.argmax(axis=2)
    needed = ((shown == inks) & (drawn != inks) & (drawn != _UNSEEN)).any(axis=0)
    ground = (
        np.bincount(shown[shown >= 0], minlength=1).argmax()
        if len({each.under for each in sightings}) == 1
        else -1
    )
    marked = needed & (inks != ground) & (votes.max(axis=2) >= _MOSTLY * votes.sum(axis=2))
    return tuple(
        "".join(f"{ink:x}" if is_marked else "." for ink, is_marked in zip(*row)).rstrip(".")
        for row in zip(inks.tolist(), marked.tolist())
    )


def _look_for(looks: _Looks, sighting: _Sighting) -> Sprite:
    return looks.get((sighting.under, sighting.age)) or looks.get((_ANY, sighting.age), ())


def _errors(look: Sprite, sighting: _Sighting) -> int:
    drawn = sighting.drawn.copy()
    for y, row in enumerate(look):
        for x, digit in enumerate(row):
            if digit != ".":
                drawn[y, x] = int(digit, 16)
    return int(((drawn != sighting.shown) & (sighting.drawn != _UNSEEN)).sum())


def _ripples(grids: list[Grid], looks: _Looks) -> Draft:
    constant, grid = spelling.level_fact("CLICK_GRID", "Grid", [spelling.grid(grid) for grid in grids])
    entries = (
        spelling.call(
            "Ripple", ["-1" if under == _ANY else spelling.colour(under), str(age), spelt("", look)]
        )
        for (under, age), look in looks.items()
    )
    draw = f"""
        x, y = state.clicked
        under = pixel(picture, x, y)
        for ripple in RIPPLES:
            if ripple.under in (under, -1) and ripple.age == state.age:
                return stack((picture, shift(ripple.look, x - {_RADIUS}, y - {_RADIUS})))
        unknown = Box(x - {_RADIUS}, y - {_RADIUS}, {2 * _RADIUS + 1}, {2 * _RADIUS + 1})
        return picture if state.age == GONE else erase(picture, fill(unknown, 0))"""
    mark = """
        if action.id != 6:
            return replace(state, age=state.age + int(state.age != GONE and state.age != STALE))
        grid = board.click_grid
        x = action.x - (action.x - grid.x) % grid.pitch + grid.pitch // 2
        y = action.y - (action.y - grid.y) % grid.pitch + grid.pitch // 2
        return replace(state, clicked=(x, y), age=0)"""
    doc = "How a click's mark looks on a colour (or on any, for -1), so many actions after the click."
    draft = Draft(
        constants=(constant, f"GONE = {_OLDEST}", "STALE = -1"),
        kinds=(
            record("kind", "Ripple", doc, "under: Colour", "age: int", "look: Picture"),
            spelling.block("RIPPLES: tuple[Ripple, ...] = ", entries),
        ),
        board=(Field("click_grid", "Grid", grid),),
        state=(Field("clicked", "tuple[int, int]", "(0, 0)"), Field("age", "int", "GONE")),
        helpers=(
            function(
                f"with_ripple({SITUATION}, picture: Picture) -> Picture",
                "The picture with the last click's mark, whose place is undrawn if that look was never seen.",
                draw,
            ),
        ),
        finishes=("with_ripple(board, state, picture)",),
        rules=(rule("click_leaves_mark", "always", "A click marks its cell, and the mark ages.", mark),),
    )
    return draft + _lingering(looks) if _lingers(looks) else draft


def _lingers(looks: _Looks) -> bool:
    return not any(age == 1 and not any(look) for (_, age), look in looks.items())


def _lingering(looks: _Looks) -> Draft:
    """A mark may outlast a reset or a level, and must not then be taken for scenery."""
    inks = sorted(
        {int(digit, 16) for look in looks.values() for row in look for digit in row if digit != "."}
    )
    between = spelling.box(Box(0, _PANEL, SIDE, SIDE - 2 * _PANEL))
    return Draft(
        constants=(f"MARK_INKS = {spelling.colours(inks)}",),
        kept=(("clicked", "previous.clicked"), ("age", "GONE if previous.age == GONE else STALE")),
        retouches=(
            f"left_marks = crop(stack(tuple(only(scenery, ink) for ink in MARK_INKS)), {between})",
            f"under_marks = tint(erase(left_marks, draw(bare, fresh)), main_colour(screen, {between}))",
            "scenery = stack((erase(scenery, left_marks), under_marks))",
        ),
    )
