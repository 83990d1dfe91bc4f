"""Finds the player, the way that each key moves it, the floor, and each level's grid."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from math import gcd
from typing import NamedTuple

import numpy as np

from playproof._language.model import picture_of
from playproof._learn.evidence import Evidence, Stay, Trial
from playproof._learn.lattices import alignment, edges_of, grid_around, is_enlarged
from playproof._learn.pixels import Mask, areas, click_on, inside
from playproof._learn.walk.steering import USUAL_HEADINGS, Heading, Mirror, Press, steering
from playproof._record.screens import SIDE, Screen, as_grid
from playproof._record.steps import Outcome
from playproof.model import Box, Grid, cell_box, cell_round, cell_towards, find_cell, read_cells

_SHIFTS_PER_LEVEL = 40
_SMALLEST_PLAYER = _RIVAL_PLAYERS = 2
_LEAST_FLOOR = 2
_MARGIN = 3
_EDGE_TO_EDGE = 48


class _Shift(NamedTuple):
    """A patch of one colour that one key press moved in a straight line."""

    trial: Trial
    colour: int
    heading: Heading
    length: int
    box: Box
    behind: int


class View(NamedTuple):
    """A screen as a colour for each cell. `player` is its cell, or -1."""

    player: int
    cells: tuple[int, ...]
    hidden: bool = False


@dataclass(frozen=True)
class Sight:
    """`player` lists its colours, the main one first. `stride` is the number of cells in one move.

    Each of the `aliases` is a colour and the kind that it is another look of, except on a level's `fixtures`.
    """

    player: tuple[int, ...]
    floor: int
    plain: bool
    headings: dict[int, Heading]
    mirror: Mirror | None
    stride: int
    grids: dict[int, Grid]
    aliases: tuple[tuple[int, int], ...] = ()
    fixtures: dict[int, frozenset[int]] = field(default_factory=dict)
    wraps: bool = False

    def heading(self, level: int, cell: int, key: int) -> Heading | None:
        heading = self.headings.get(key)
        return self.mirror.applied(self.grids[level], cell, heading) if heading and self.mirror else heading

    def view(self, level: int, screen: Screen) -> View:
        ground, fixtures = -1 if self.plain else self.floor, self.fixtures.get(level, frozenset())
        return _view(screen, self.grids[level], self.player, ground, self.aliases, fixtures)

    def onward(self, level: int, cell: int, key: int, moves: int = 1) -> int:
        """The cell so many moves on in a key's direction. It is -1 off the grid, or for another key."""
        if not (heading := self.heading(level, cell, key)):
            return -1
        dx, dy = heading
        return (cell_round if self.wraps else cell_towards)(
            self.grids[level], cell, dx * self.stride * moves, dy * self.stride * moves
        )


def player_colours(evidence: Evidence) -> list[int]:
    """The colours that may be the player's: those that follow the keys best, and about equally well."""
    every = [shift for found in _shifts_by_level(evidence).values() for shift in found]
    scores = {colour: _obedience(every, colour) for colour in sorted({shift.colour for shift in every})}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    return [colour for colour in ranked[:_RIVAL_PLAYERS] if 4 * scores[colour][0] >= 3 * scores[ranked[0]][0]]


def _shifts_by_level(evidence: Evidence) -> dict[int, list[_Shift]]:
    return {
        level: [shift for stay in evidence.on(level) for found in _first_shifts(stay) for shift in found]
        for level in evidence.openings
    }


def sight_of(evidence: Evidence, colour: int) -> Sight | None:
    """None unless what has this colour fits within one cell of a grid, and has a floor to walk on."""
    shifts = _shifts_by_level(evidence)
    own = {level: [shift for shift in found if shift.colour == colour] for level, found in shifts.items()}
    first = min(level for level in own if own[level])
    sample, floor = own[first][0], commonest(s.behind for found in own.values() for s in found)
    if not (grid := _grid_from_moves(evidence.openings[first], own[first])):
        return None
    grids = {
        level: _grid_on(evidence.openings[level], own[level], sample, grid)
        for level in sorted(evidence.openings)
    }
    if evidence.openings[first].count(floor) < _LEAST_FLOOR * grid.pitch**2:
        return None
    colours = _colours_of(sample, grid, floor)
    plain = (
        len(colours) == 1
        and sample.box.width == grid.pitch
        and is_enlarged(edges_of(sample.trial.before), grid)
    )
    stride = max(1, round(gcd(*(s.length for s in own[first] if s.length % grid.pitch == 0)) / grid.pitch))
    presses = [
        Press(grids[level], _cell_of(shift, grids[level]), shift.trial.action.id, shift.heading)
        for level in own
        for shift in own[level]
    ]
    return Sight(colours, floor, plain, *steering(presses, evidence.offered), 1 if plain else stride, grids)


def commonest[T](items: Iterable[T]) -> T:
    return Counter(items).most_common(1)[0][0]


def _first_shifts(stay: Stay) -> Iterable[list[_Shift]]:
    pressed = (t for _, t in stay.moves() if t.action.id in USUAL_HEADINGS and t.outcome == Outcome.PLAYING)
    return islice(filter(None, map(_shifts, pressed)), _SHIFTS_PER_LEVEL)


@lru_cache(maxsize=4096)
def _shifts(trial: Trial) -> list[_Shift]:
    before, after = as_grid(trial.before), as_grid(trial.after)
    changed = before != after
    found = []
    for colour in np.unique(before[changed]).tolist():
        left, reached = (_moved_patch(grid == colour, changed) for grid in (before, after))
        if not left or not reached or sorted(left[2:]) != sorted(reached[2:]):
            continue
        dx, dy = (2 * (reached[n] - left[n]) + reached[n + 2] - left[n + 2] for n in (0, 1))
        if min(abs(dx), abs(dy)) <= 2 < max(abs(dx), abs(dy)) < 2 * _EDGE_TO_EDGE:
            heading = (int(np.sign(dx)), 0) if abs(dx) > abs(dy) else (0, int(np.sign(dy)))
            vacated = inside(after, left)[inside(changed & (before == colour), left)]
            length = max(abs(dx), abs(dy)) // 2
            found.append(_Shift(trial, colour, heading, length, left, commonest(vacated.tolist())))
    return found


def _moved_patch(where: Mask, changed: Mask) -> Box | None:
    """The largest small area of a colour that the change touches, outside the panels at the screen's edge."""
    touched = [
        (int(own.sum()), box)
        for box, own in areas(where, corners=True)
        if _SMALLEST_PLAYER <= min(box[2:]) <= max(box[2:]) <= SIDE // 2
        and (inside(changed, box) & own).any()
        and min(box.x + box.width, box.y + box.height, SIDE - box.x, SIDE - box.y) > _MARGIN
    ]
    return max(touched)[1] if touched else None


def _obedience(shifts: list[_Shift], colour: int) -> tuple[int, int]:
    """How many shifts go the way their key usually does, less those that go one way whatever the key."""
    own = [shift for shift in shifts if shift.colour == colour]
    pairs = Counter((shift.trial.action.id, shift.heading) for shift in own)
    keys, headings, obeyed = set(), set(), 0
    for (key, heading), count in pairs.most_common():
        if key not in keys and heading not in headings:
            keys.add(key)
            headings.add(heading)
            obeyed += count
    screen = own[0].trial.before
    return 2 * obeyed - len(own) // 2, own[0].box.width * own[0].box.height * SIDE // screen.count(colour)


def _grid_from_moves(opening: Screen, shifts: list[_Shift]) -> Grid | None:
    """The coarsest well aligned grid whose cells hold the player and divide its usual move."""
    size = max(commonest(shift.box[2:] for shift in shifts))
    length, box = commonest(shift.length for shift in shifts), shifts[0].box
    # A player that turns as it moves seems to go a pixel more or less.
    length = size if length == size - 1 else length
    edges = edges_of(opening) + edges_of(shifts[0].trial.after)
    grids = [grid_around(edges, pitch, box) for pitch in range(length, size - 1, -1) if length % pitch == 0]
    best = max((alignment(edges, grid) for grid in grids), default=0.0)
    return next((grid for grid in grids if alignment(edges, grid) >= best - 0.1), None)


def _grid_on(opening: Screen, shifts: list[_Shift], sample: _Shift, first: Grid) -> Grid:
    """Levels may differ in scale. Until the player has moved, it is the area most like the first level's."""
    boxes = [shift.box for shift in shifts[:1]] or [
        box for box, _ in areas(as_grid(opening) == sample.colour, corners=True)
    ]
    size = sorted(sample.box[2:])
    alike = [box for box in boxes if sorted(box[2:]) == size]
    scaled = [box for box in boxes if min(box[2:]) * size[1] == max(box[2:]) * size[0] and box.width > 1]
    if not (box := max(alike or scaled or boxes, key=lambda box: min(box[2:]), default=None)):
        return first
    pitch = max(2, first.pitch * max(box[2:]) // size[1]) if scaled else first.pitch
    return grid_around(edges_of(opening), min(pitch, SIDE // 2), box)


def _cell_of(shift: _Shift, grid: Grid) -> int:
    _, x, y = click_on(shift.box)
    column, row = (x - grid.x) // grid.pitch, (y - grid.y) // grid.pitch
    return min(max(row, 0), grid.rows - 1) * grid.columns + min(max(column, 0), grid.columns - 1)


def _colours_of(sample: _Shift, grid: Grid, floor: int) -> tuple[int, ...]:
    cell, (_, x, y) = _cell_of(sample, grid), click_on(sample.box)
    before, after = (
        inside(as_grid(s), cell_box(grid, cell)) for s in (sample.trial.before, sample.trial.after)
    )
    others = set(before[before != after].tolist()) - {floor, sample.colour}
    near_edge = min(x, y, SIDE - x, SIDE - y) < grid.pitch and sample.box[2:] == (grid.pitch, grid.pitch)
    return (sample.colour, *([] if near_edge else sorted(others)))


@lru_cache(maxsize=8192)
def _view(
    screen: Screen,
    grid: Grid,
    player: tuple[int, ...],
    ground: int,
    aliases: tuple[tuple[int, int], ...],
    fixtures: frozenset[int],
) -> View:
    picture, kinds = picture_of(screen), dict(aliases)
    cells = read_cells(picture, grid, ground)
    if kinds:
        cells = tuple(kind if n in fixtures else kinds.get(kind, kind) for n, kind in enumerate(cells))
    return View(find_cell(picture, grid, player), cells)
