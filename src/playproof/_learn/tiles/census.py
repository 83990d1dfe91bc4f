"""Cuts each level into cells, and sorts them by look and behaviour into tiles, clues and inert examples."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playproof._language.model import picture_of
from playproof._learn import spelling
from playproof._learn.draft import Draft
from playproof._learn.evidence import Evidence, Trial
from playproof._learn.pixels import inside
from playproof._record.screens import PIXELS, SIDE, Screen
from playproof.model import (
    Box,
    Dot,
    Grid,
    Lattice,
    cell_box,
    colour_around,
    contains,
    plain_squares,
    read_dots,
    spaced_lattice,
    squares_and_slots,
)

_OUTER_NINTHS = 8
_FINEST = 4
_COLOURS = 16


class Parse(NamedTuple):
    """A way to find cells: the lines that set `lattice` in a model, and each level's result.

    Cells that are `packed` are plain and touch, so they have no dots or ground, and panels may lie over them.
    """

    name: str
    draft: Draft
    lattices: dict[int, Lattice]
    packed: bool = False

    @property
    def colour(self) -> str:
        """The expression for the colour of the cell `box`."""
        return f"{'main' if self.packed else 'centre'}_colour(screen, box)"


class Cell(NamedTuple):
    box: Box
    dots: tuple[Dot, ...]
    ground: int

    @property
    def inks(self) -> frozenset[int]:
        return frozenset(dot.colour for dot in self.dots)


class Change(NamedTuple):
    """A trial as the colours of the cells before and after. `hit` is the cell clicked, if any."""

    trial: Trial
    hit: int | None
    before: tuple[int, ...]
    after: tuple[int, ...]

    @property
    def changed(self) -> list[int]:
        return [cell for cell, (old, new) in enumerate(zip(self.before, self.after)) if old != new]


def parses(evidence: Evidence) -> Iterator[Parse]:
    """The rival ways to find cells that give different results."""
    known = []
    for finder in (spaced_lattice, plain_squares, squares_and_slots):
        found = {level: finder(picture_of(screen)) for level, screen in evidence.openings.items()}
        if found not in known and any(len(lattice.cells) > 1 for lattice in found.values()):
            known.append(found)
            yield Parse(finder.__name__, Draft(reading=(f"lattice = {finder.__name__}(screen)",)), found)
    grids = {level: grid for level in evidence.levels if (grid := evidence.grid(level))}
    if evidence.stay.level in grids and all(grid.pitch >= _FINEST for grid in grids.values()):
        yield _packed({level: grids.get(level, grids[min(grids)]) for level in evidence.levels})


def _packed(grids: dict[int, Grid]) -> Parse:
    constant, grid = spelling.level_fact("GRID", "Grid", [spelling.grid(each) for each in grids.values()])
    cells = "tuple(cell_box(grid, cell) for cell in range(grid.columns * grid.rows))"
    lattices = {
        level: Lattice(tuple(cell_box(each, cell) for cell in range(each.columns * each.rows)), each.pitch)
        for level, each in grids.items()
    }
    draft = Draft(
        constants=(constant,), reading=(f"grid = {grid}", f"lattice = Lattice({cells}, grid.pitch)")
    )
    return Parse("packed", draft, lattices, packed=True)


@dataclass(frozen=True, eq=False)
class Sheet:
    """One level's cells, and what each trial did to them."""

    opening: Screen
    lattice: Lattice
    packed: bool
    trials: tuple[Trial, ...]

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        if self.packed:
            return tuple(Cell(box, (), -1) for box in self.lattice.cells)
        return _described(self.opening, self.lattice.cells)

    def colours(self, screen: Screen) -> tuple[int, ...]:
        return _colours(screen, self.lattice.cells, self.packed)

    @cached_property
    def changes(self) -> list[Change]:
        return [
            Change(trial, self._hit(trial), self.colours(trial.before), self.colours(trial.after))
            for trial in self.trials
        ]

    @cached_property
    def restless(self) -> set[int]:
        """The cells seen to change."""
        return {cell for change in self.changes if change.before != change.after for cell in change.changed}

    @cached_property
    def dull(self) -> set[int]:
        """The cells that were clicked and never seen to change."""
        return {change.hit for change in self.changes if change.hit is not None} - self.restless

    def _hit(self, trial: Trial) -> int | None:
        return _cell_at(self.lattice.cells, trial.action.x, trial.action.y) if trial.is_click else None


_sheet = lru_cache(maxsize=64)(Sheet)


class Census:
    """All levels under one parse."""

    def __init__(self, evidence: Evidence, parse: Parse) -> None:
        self.parse = parse
        self.sheets = {
            level: _sheet(
                opening,
                parse.lattices[level],
                parse.packed,
                tuple(trial for stay in evidence.on(level) for _, trial in stay.moves()),
            )
            for level, opening in sorted(evidence.openings.items())
        }

    @cached_property
    def inert_grounds(self) -> tuple[int, ...]:
        """Grounds on which plain cells ignore clicks, while cells on another ground change."""
        live = {cell.ground for cell in self._cells(lambda sheet: sheet.restless)}
        dull = {cell.ground for cell in self._cells(lambda sheet: sheet.dull) if not cell.dots}
        return tuple(sorted(dull - live))

    @cached_property
    def clue_inks(self) -> tuple[int, ...]:
        """The dot colours of cells that are all dots or ignore clicks. No changing cell may have them."""
        marks = {ink for cell in self._cells(lambda sheet: sheet.restless) for ink in cell.inks}
        every = self._cells(lambda sheet: set(range(len(sheet.cells))))
        full = [cell for cell in every if len(cell.dots) == _OUTER_NINTHS]
        dull = [
            cell for cell in self._cells(lambda sheet: sheet.dull) if cell.ground not in self.inert_grounds
        ]
        return tuple(sorted({ink for cell in full + dull for ink in cell.inks} - marks))

    @cached_property
    def has_marks(self) -> bool:
        return any(sheet.cells[cell].dots for sheet in self.sheets.values() for cell in self.movable(sheet))

    def is_clue(self, cell: Cell) -> bool:
        return not cell.inks.isdisjoint(self.clue_inks)

    def movable(self, sheet: Sheet) -> list[int]:
        """The cells that may be tiles."""
        return [
            number
            for number, cell in enumerate(sheet.cells)
            if cell.ground not in self.inert_grounds and not self.is_clue(cell)
        ]

    def clue_colours(self, sheet: Sheet) -> list[int]:
        """The centres of the clues, the commonest first."""
        shown = zip(sheet.cells, sheet.colours(sheet.opening))
        return [
            colour
            for colour, _ in Counter(colour for cell, colour in shown if self.is_clue(cell)).most_common()
        ]

    def _cells(self, chosen: Callable[[Sheet], set[int]]) -> list[Cell]:
        return [sheet.cells[number] for sheet in self.sheets.values() for number in sorted(chosen(sheet))]


@lru_cache(maxsize=64)
def _described(screen: Screen, boxes: tuple[Box, ...]) -> tuple[Cell, ...]:
    picture = picture_of(screen)
    return tuple(Cell(box, read_dots(picture, box), colour_around(picture, box)) for box in boxes)


@lru_cache(maxsize=8192)
def _cell_at(boxes: tuple[Box, ...], x: int, y: int) -> int | None:
    return next((number for number, box in enumerate(boxes) if contains(box, x, y)), None)


@lru_cache(maxsize=8192)
def _colours(screen: Screen, boxes: tuple[Box, ...], packed: bool) -> tuple[int, ...]:
    pixels = np.frombuffer(screen, dtype=np.uint8)[_samples(boxes, packed)]
    slots = np.arange(len(boxes))[:, None] * _COLOURS + pixels
    counts = np.bincount(slots.ravel(), minlength=len(boxes) * _COLOURS).reshape(-1, _COLOURS)
    return tuple(counts.argmax(axis=1).tolist())


@lru_cache(maxsize=64)
def _samples(boxes: tuple[Box, ...], packed: bool) -> NDArray[np.intp]:
    """For each box, the places in a screen of all its pixels, or else of its centre."""
    places = np.arange(PIXELS).reshape(SIDE, SIDE)
    rows = [
        inside(places, box).ravel() if packed else [places[box.y + box.height // 2, box.x + box.width // 2]]
        for box in boxes
    ]
    return np.array(rows or np.zeros((0, 1)), dtype=np.intp)
