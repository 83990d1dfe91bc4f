"""Explains the mark that some games leave where a click lands, and which changes as it ages."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playproof._learn.pixels import from_digits, inside
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.writing import spelling
from playproof._learn.writing.draft import SITUATION, function, record, rule
from playproof._learn.writing.looks import Sprite, spelt
from playproof._learn.writing.naming import Naming
from playproof._learn.writing.replay import Drawn, drawings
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


class _MarkSighting(NamedTuple):
    """The pixels round a click, as the screen showed them and as they are drawn without a mark."""

    age: int
    shown: _Patch
    drawn: _Patch

    @property
    def under(self) -> int:
        return int(self.drawn[_RADIUS, _RADIUS])


def add_click_marks(names: Naming, theory: LearnedTheory) -> None:
    """If nearly every click leaves a mark, on its cell or on its very pixel."""
    if not any(step.is_click for log in theory.history.logs for step in log.transitions):
        return
    drawn, fits = list(drawings(theory, names.draft.source())), []
    cells = {level: setting.tiling.grid for level, setting in theory.parse.items()}
    for grids, text in ((cells, "board.grid"), (dict.fromkeys(cells, _PIXELS), spelling.grid(_PIXELS))):
        sightings = list(_sightings(drawn, grids))
        looks = _looks(sightings)
        fresh = [_look_for(looks, each) for each in sightings if not each.age]
        if sum(map(any, fresh)) >= max(_LEAST_CLICKS, _MOSTLY * len(fresh)):
            fits.append((sum(_errors(_look_for(looks, each), each) for each in sightings), text, looks))
    if fits:
        _add_marks(names, *min(fits, key=lambda fit: fit[0])[1:])


def _sightings(drawn: list[Drawn], grids: dict[int, Grid]) -> Iterator[_MarkSighting]:
    click, age = None, 0
    for log, step, (mask, colours) in drawn:
        if step is None or step.is_reset:
            click = None
            continue
        click, age = (step.action, 0) if step.is_click else (click, age + 1)
        if click and age < _OLDEST:
            plain = np.where(from_digits(mask), as_grid(_unpack(colours)).astype(np.int8), np.int8(_UNSEEN))
            x, y = _centre(grids[log.level], click)
            yield _MarkSighting(age, _patch(as_grid(step.after).astype(np.int8), x, y), _patch(plain, x, y))


def _centre(grid: Grid, click: Action) -> tuple[int, int]:
    x, y = (at - (at - start) % grid.pitch for at, start in ((click.x, grid.x), (click.y, grid.y)))
    return x + grid.pitch // 2, y + grid.pitch // 2


def _patch(pixels: _Patch, x: int, y: int) -> _Patch:
    """Displays along the top and bottom change for reasons of their own, so they count as unseen."""
    padded = np.pad(pixels[_PANEL:-_PANEL], ((SIDE + _PANEL,) * 2, (SIDE, SIDE)), constant_values=_UNSEEN)
    return inside(padded, Box(SIDE + x - _RADIUS, SIDE + y - _RADIUS, 2 * _RADIUS + 1, 2 * _RADIUS + 1))


def _looks(sightings: list[_MarkSighting]) -> _Looks:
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


def _voted(sightings: list[_MarkSighting]) -> Sprite:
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


def _look_for(looks: _Looks, sighting: _MarkSighting) -> Sprite:
    return looks.get((sighting.under, sighting.age)) or looks.get((_ANY, sighting.age), ())


def _errors(look: Sprite, sighting: _MarkSighting) -> int:
    drawn = sighting.drawn.copy()
    for y, row in enumerate(look):
        for x, digit in enumerate(row):
            if digit != ".":
                drawn[y, x] = int(digit, 16)
    return int(((drawn != sighting.shown) & (sighting.drawn != _UNSEEN)).sum())


def _add_marks(names: Naming, grid: str, looks: _Looks) -> None:
    draft = names.draft
    entries = (
        f"ClickMark({-1 if under == _ANY else spelling.colour(under)}, {age}, {spelt(look)})"
        for (under, age), look in looks.items()
    )
    doc = "How a click's mark looks on a colour (or on any, for -1), so many actions after the click."
    names.declare(record("kind", "ClickMark", doc, "under: Colour", "age: int", "look: Picture"))
    draft.constants |= {"GONE": f"GONE = {_OLDEST}", "STALE": "STALE = -1"}
    draft.constants["CLICK_MARKS"] = f"CLICK_MARKS: tuple[ClickMark, ...] = {spelling.row(entries)}"
    draft.state |= {"mark_at": ("tuple[int, int]", "(0, 0)"), "mark_age": ("int", "GONE")}
    body = f"""
        x, y = state.mark_at
        under = pixel(picture, x, y)
        for mark in CLICK_MARKS:
            if mark.under in (under, -1) and mark.age == state.mark_age:
                return stack((picture, shift(mark.look, x - {_RADIUS}, y - {_RADIUS})))
        unknown = Box(x - {_RADIUS}, y - {_RADIUS}, {2 * _RADIUS + 1}, {2 * _RADIUS + 1})
        return picture if state.mark_age == GONE else erase(picture, fill(unknown, 0))"""
    doc = "The picture with the last click's mark, whose place is undrawn if that look was never seen."
    draft.helpers["with_mark"] = function(f"with_mark({SITUATION}, picture: Picture) -> Picture", doc, body)
    draft.finishes.append("with_mark(board, state, picture)")
    body = f"""
        if action.id != 6:
            return replace(state, mark_age=state.mark_age + int(state.mark_age not in (GONE, STALE)))
        grid = {grid}
        x = action.x - (action.x - grid.x) % grid.pitch + grid.pitch // 2
        y = action.y - (action.y - grid.y) % grid.pitch + grid.pitch // 2
        return replace(state, mark_at=(x, y), mark_age=0)"""
    draft.rules.append(
        rule("click_leaves_mark", "always", "A click marks its cell, and the mark ages.", body)
    )
    if all(age != 1 for _, age in looks) or any(age and any(look) for (_, age), look in looks.items()):
        _add_lingering(names, looks)


def _add_lingering(names: Naming, looks: _Looks) -> None:
    """A mark may outlast a reset or a level, so what might be an old one is left undrawn."""
    inks = {int(digit, 16) for look in looks.values() for row in look for digit in row if digit != "."}
    between = spelling.box(Box(0, _PANEL, SIDE, SIDE - 2 * _PANEL))
    names.draft.constants["MARK_INKS"] = f"MARK_INKS: tuple[Colour, ...] = {spelling.colours(sorted(inks))}"
    names.draft.kept |= {
        "mark_at": "previous.mark_at",
        "mark_age": "GONE if previous.mark_age == GONE else STALE",
    }
    names.draft.completion["old_marks"] = f"crop(any_of(details, MARK_INKS), {between})"
    names.draft.finishes.append(f"erase(picture, {names.board_field('old_marks', 'Picture', 'NOWHERE')})")
