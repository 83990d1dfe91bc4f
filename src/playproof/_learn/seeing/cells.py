"""A grid of cells over the screen, and sets of its cells as the bits of a number, row by row."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from playproof._learn.pixels import Mask, click_on, mask_of
from playproof._record.screens import COLOURS, SIDE, Screen, as_grid
from playproof._record.steps import CLICK_ID, Action
from playproof.model import Box, Grid
from playproof.model._perception import _UNDRAWN, _commonest

type Cells = int
type Planes = tuple[Cells, ...]
"""For each colour, the cells of that kind."""
type Offset = tuple[int, int]
type Colours = NDArray[np.uint8]

WAYS: tuple[Offset, ...] = ((0, -1), (0, 1), (-1, 0), (1, 0))
INTERIOR = Box(3, 3, SIDE - 6, SIDE - 6)
"""The screen less the edge along which displays lie."""

_IN_INTERIOR = mask_of([INTERIOR])
_EVERY_COLOUR = np.arange(COLOURS, dtype=np.uint8)[:, None]


def each(cells: Cells) -> Iterator[Cells]:
    while cells:
        yield (first := cells & -cells)
        cells ^= first


def union(planes: Planes, kinds: Iterable[int]) -> Cells:
    cells = 0
    for kind in kinds:
        cells |= planes[kind]
    return cells


def turned(offset: Offset, way: Offset) -> Offset:
    """An offset of so far forward and so far to the right, for something that heads this way."""
    return offset[0] * way[0] - offset[1] * way[1], offset[0] * way[1] + offset[1] * way[0]


def cells_of(mask: Mask) -> Cells:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def planes_of(colours: Colours) -> Planes:
    rows = np.packbits(colours.ravel() == _EVERY_COLOUR, axis=1, bitorder="little")
    return tuple(int.from_bytes(row.tobytes(), "little") for row in rows)


@dataclass(frozen=True)
class Tiling:
    """Each cell is a square of `side` pixels, so cells are spaced if that is less than the grid's pitch.

    A cell's kind is its commonest colour. With a `background`, any other colour that shows comes first.
    """

    grid: Grid
    side: int
    background: int = -1

    @cached_property
    def every(self) -> Cells:
        return (1 << self.grid.columns * self.grid.rows) - 1

    @cached_property
    def window(self) -> Box:
        return Box(0, 0, self.side, self.side)

    @property
    def is_spaced(self) -> bool:
        return self.side < self.grid.pitch

    def colours(self, screen: Screen) -> Colours:
        pixels = as_grid(screen)
        main = _commonest(pixels, self.grid, self.window)
        if self.background < 0:
            return main
        figures = self.commonest(pixels, _IN_INTERIOR & (pixels != self.background))
        return np.where(figures == _UNDRAWN, main, figures)

    def commonest(self, pixels: Colours, counted: Mask) -> Colours:
        return _commonest(np.where(counted, pixels, np.uint8(_UNDRAWN)), self.grid, self.window)

    def marks(self, screen: Screen) -> Planes:
        """The cells that show each colour beside their own, more than any other."""
        pixels, own = as_grid(screen), self.colours(screen).ravel()[self.numbers]
        return planes_of(self.commonest(pixels, _IN_INTERIOR & (pixels != own)))

    @cached_property
    def numbers(self) -> NDArray[np.intp]:
        """The number of each pixel's cell, or -1."""
        grid, span = self.grid, np.arange(SIDE)
        (column, across), (row, down) = divmod(span - grid.x, grid.pitch), divmod(span - grid.y, grid.pitch)
        wide = (across < self.side) & (column >= 0) & (column < grid.columns)
        high = (down < self.side) & (row >= 0) & (row < grid.rows)
        return np.where(high[:, None] & wide, row[:, None] * grid.columns + column, -1)

    def mostly_in(self, mask: Mask) -> Cells:
        counts = np.bincount(self.numbers[mask] + 1, minlength=self.every.bit_length() + 1)
        return cells_of(2 * counts[1:] >= self.side**2)

    def clicked(self, action: Action) -> Cells:
        number = int(self.numbers[action.y, action.x]) if action.id == CLICK_ID else -1
        return 1 << number if number >= 0 else 0

    def place(self, cells: Cells) -> Offset:
        """The column and row of the first of some cells."""
        row, column = divmod((cells & -cells).bit_length() - 1, self.grid.columns)
        return column, row

    def box(self, cell: Cells) -> Box:
        (column, row), grid = self.place(cell), self.grid
        return Box(grid.x + column * grid.pitch, grid.y + row * grid.pitch, self.side, self.side)

    def click(self, cell: Cells) -> Action:
        return click_on(self.box(cell))

    def shifted(self, cells: Cells, dx: int, dy: int) -> Cells:
        """What leaves the grid is lost."""
        bits = dy * self.grid.columns + dx
        cells &= self._staying[dx]
        return (cells << bits) & self.every if bits >= 0 else cells >> -bits

    def beside(self, cells: Cells) -> Cells:
        columns, staying = self.grid.columns, self._staying
        across = (cells & staying[1]) << 1 | (cells & staying[-1]) >> 1
        return (across | cells << columns | cells >> columns) & self.every

    def ray(self, cells: Cells, way: Offset, through: Cells = -1) -> Cells:
        """The cells that lie that way from these, for as far as `through` goes."""
        found = 0
        while cells := self.shifted(cells, *way) & through:
            found |= cells
        return found

    def flood(self, cells: Cells, through: Cells) -> Cells:
        while (wider := cells | self.beside(cells) & through) != cells:
            cells = wider
        return cells

    def distance(self, cells: Cells, others: Cells) -> int:
        """The fewest steps from one set to the other, whatever is in the way. It is 0 if either is empty."""
        steps = 0
        while cells and others and not cells & others:
            cells, steps = cells | self.beside(cells), steps + 1
        return steps

    @cached_property
    def _staying(self) -> list[Cells]:
        """By a shift's dx, which may be negative, the cells that it keeps on the grid."""
        columns = self.grid.columns
        row, first_column = (1 << columns) - 1, self.every // ((1 << columns) - 1)
        rightwards = [(row >> dx) * first_column for dx in range(SIDE + 1)]
        return rightwards + [(row << dx & row) * first_column for dx in range(SIDE, 0, -1)]
