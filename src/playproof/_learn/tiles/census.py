"""Cuts each level into cells, and sorts them by look and behaviour into tiles, clues and inert examples."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from playproof._language.model import picture_of
from playproof._learn.evidence import Evidence, Trial
from playproof._record.screens import SIDE, Screen
from playproof.model import (
    Box,
    Dot,
    Lattice,
    Picture,
    colour_around,
    contains,
    plain_squares,
    read_dots,
    spaced_lattice,
)

_OUTER_NINTHS = 8


class Parse(NamedTuple):
    """A way to find cells: its text in a model, and the same as a function of a level's screen."""

    expression: str
    lattice: Callable[[Picture, int], Lattice]
    constants: tuple[str, ...] = ()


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
    for parse in (
        Parse("spaced_lattice(screen)", lambda screen, _: spaced_lattice(screen)),
        Parse("plain_squares(screen)", lambda screen, _: plain_squares(screen)),
    ):
        found = [parse.lattice(picture_of(screen), level) for level, screen in evidence.openings.items()]
        if found not in known and any(len(lattice.cells) > 1 for lattice in found):
            known.append(found)
            yield parse


@dataclass(frozen=True, eq=False)
class Sheet:
    """One level's cells, and what each trial did to them."""

    opening: Screen
    lattice: Lattice
    trials: list[Trial]

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return _described(self.opening, self.lattice.cells)

    def colours(self, screen: Screen) -> tuple[int, ...]:
        return _colours(screen, self.lattice.cells)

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


class Census:
    """All levels under one parse."""

    def __init__(self, evidence: Evidence, parse: Parse) -> None:
        self.parse = parse
        self.sheets = {
            level: Sheet(
                opening,
                parse.lattice(picture_of(opening), level),
                [trial for stay in evidence.on(level) for _, trial in stay.moves()],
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
def _colours(screen: Screen, boxes: tuple[Box, ...]) -> tuple[int, ...]:
    centres = [(y + height // 2) * SIDE + x + width // 2 for x, y, width, height in boxes]
    return tuple(np.frombuffer(screen, dtype=np.uint8)[centres].tolist())
