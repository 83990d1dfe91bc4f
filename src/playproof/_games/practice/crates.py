"""Crates: push every crate onto a pad before the steps run out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from playproof._games.practice.puzzle import (
    Canvas,
    Cell,
    CellLayout,
    PracticeGame,
    blank,
    cells,
    draw_bar,
    stencil,
)
from playproof._record.steps import Action

GROUND, WALL, FLOOR, PAD, CRATE, PORTER, EYES = 5, 3, 1, 14, 12, 9, 0
BAR_FULL, BAR_EMPTY = 11, 4
DIRECTIONS = {1: (0, -1), 2: (0, 1), 3: (-1, 0), 4: (1, 0)}
_CRATE = stencil("######", "######", "##..##", "##..##", "######", "######")
_PORTER = stencil(".####.", "######", "######", "######", "######", ".#..#.")
_EYES = stencil("......", "......", ".#..#.", "......", "......", "......")


class Yard(NamedTuple):
    porter: Cell
    crates: frozenset[Cell]


@dataclass(frozen=True)
class CrateLevel:
    """`rows` use the usual signs: `#` wall, `@` porter, `$` crate, `.` pad, `*` and `+` for those on a pad.

    `_` is outside the maze. A blocked key costs a step too.
    """

    rows: tuple[str, ...]
    budget: int
    moves = tuple(Action(key) for key in DIRECTIONS)

    @cached_property
    def lattice(self) -> CellLayout:
        return CellLayout.centred(self.rows, side=6, gap=0, below=4)

    @cached_property
    def floor(self) -> frozenset[Cell]:
        return self._where(" @$.*+")

    @cached_property
    def pads(self) -> frozenset[Cell]:
        return self._where(".*+")

    @cached_property
    def start(self) -> Yard:
        (porter,) = self._where("@+")
        return Yard(porter, self._where("$*"))

    def step(self, state: Yard, action: Action) -> Yard | None:
        if action.id not in DIRECTIONS:
            return None
        (dx, dy), (x, y) = DIRECTIONS[action.id], state.porter
        ahead, beyond = (x + dx, y + dy), (x + 2 * dx, y + 2 * dy)
        if ahead not in state.crates:
            return Yard(ahead, state.crates) if ahead in self.floor else state
        if beyond in self.floor and beyond not in state.crates:
            return Yard(ahead, state.crates - {ahead} | {beyond})
        return state

    def solved(self, state: Yard) -> bool:
        return self.pads <= state.crates

    def draw(self, state: Yard, spent: int) -> Canvas:
        canvas = self._backdrop.copy()
        for crate in state.crates:
            self.lattice.view(canvas, crate)[_CRATE] = CRATE
        self.lattice.view(canvas, state.porter)[_PORTER] = PORTER
        self.lattice.view(canvas, state.porter)[_EYES] = EYES
        draw_bar(canvas[-2:], spent, self.budget, full=BAR_FULL, empty=BAR_EMPTY)
        return canvas

    def _where(self, signs: str) -> frozenset[Cell]:
        return frozenset(cell for cell, sign in cells(self.rows).items() if sign in signs)

    @cached_property
    def _backdrop(self) -> Canvas:
        canvas = blank(GROUND)
        for places, colour in ((self._where("#"), WALL), (self.floor, FLOOR)):
            for cell in places:
                self.lattice.view(canvas, cell)[:] = colour
        for pad in self.pads:
            self.lattice.view(canvas, pad)[1:-1, 1:-1] = PAD
        return canvas


def _level(budget: int, picture: str) -> CrateLevel:
    return CrateLevel(tuple(row.strip() for row in picture.strip().splitlines()), budget)


LEVELS = (
    _level(
        32,
        """
        #######
        #@    #
        #  $ .#
        #######
        """,
    ),
    _level(
        32,
        """
        _######
        ##   .#
        #@ $  #
        #  #  #
        #     #
        #######
        """,
    ),
    _level(
        32,
        """
        ########
        #.  #  #
        #  $   #
        ## @ $ #
        _#   #.#
        _#######
        """,
    ),
    _level(
        64,
        """
        _#######_
        ##  #  ##
        #  $ $  #
        # #   # #
        #  .#.  #
        ##  @  ##
        _#######_
        """,
    ),
    _level(
        64,
        """
        #########
        #.  #   #
        #   $ $ #
        # #   # #
        #  $#  .#
        ##  @   #
        _#.  ####
        _#####___
        """,
    ),
)


class Crates(PracticeGame[Yard]):
    ACTIONS = tuple(DIRECTIONS)

    def __init__(self, levels: Sequence[CrateLevel] = LEVELS) -> None:
        super().__init__(levels)
