"""Ways to cut a screen into objects. They run in Python only, so `read` may call them and rules may not."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise
from math import gcd
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playproof.model._core import Box, Colour
from playproof.model._pictures import _SIDE, Picture, _pack, _unpack, _within

_UNDRAWN = 16
_SCREENS_REMEMBERED = 256
_LEAST_GROUND_PIXELS = 150


class Part(NamedTuple):
    """A connected area of one colour: its bounding box, colour, number of pixels and picture."""

    box: Box
    colour: Colour
    size: int
    picture: Picture


class Lattice(NamedTuple):
    """Equal square cells in reading order, and the distance from one to the next."""

    cells: tuple[Box, ...]
    pitch: int


@lru_cache(maxsize=_SCREENS_REMEMBERED)
def parts(screen: Picture) -> tuple[Part, ...]:
    """Every connected area of one colour, in reading order of their boxes."""
    grid = _grid(screen)
    found = [
        Part(box, colour, int(area.sum()), _within(screen, _pack((area * np.uint8(15)).tobytes())))
        for colour in np.unique(grid[grid != _UNDRAWN]).tolist()
        for box, area in _areas(grid == colour)
    ]
    return tuple(sorted(found, key=lambda part: (part.box.y, part.box.x)))


def islands(screen: Picture, ground: tuple[Colour, ...]) -> tuple[Box, ...]:
    """The bounding box of every connected area that has none of the ground colours."""
    return tuple(box for box, _ in _areas(~np.isin(_grid(screen), (*ground, _UNDRAWN))))


def find(screen: Picture, pattern: Picture) -> tuple[Box, ...]:
    """The box of each place where the screen shows the pattern's drawn pixels."""
    grid, wanted = _grid(screen), _grid(pattern)
    rows, columns = np.nonzero(wanted != _UNDRAWN)
    if not len(rows):
        return ()
    top, left = int(rows.min()), int(columns.min())
    height, width = int(rows.max()) - top + 1, int(columns.max()) - left + 1
    matches = np.ones((_SIDE - height + 1, _SIDE - width + 1), dtype=bool)
    for y, x in zip(rows, columns):
        matches &= grid[y - top :, x - left :][: matches.shape[0], : matches.shape[1]] == wanted[y, x]
    return tuple(Box(x, y, width, height) for y, x in np.argwhere(matches).tolist())


@lru_cache(maxsize=_SCREENS_REMEMBERED)
def spaced_lattice(screen: Picture) -> Lattice:
    """The equal squares, set apart by ground, that cover the most of the screen."""
    grid = _grid(screen)
    figures = grid != _UNDRAWN
    for colour in np.unique(grid).tolist():
        for box, area in _areas(grid == colour):
            # Ground is large and has holes or bites; a large plain square may be a cell.
            if _LEAST_GROUND_PIXELS <= area.sum() < box.width * box.height:
                figures &= ~area
    squares = [box for box, area in _areas(figures) if box.width == box.height and area.sum() == box.width**2]
    if not squares:
        return Lattice((), 0)
    counts = Counter(box.width for box in squares)
    side = max(counts, key=lambda width: (counts[width] > 1, counts[width] * width**2))
    cells = tuple(sorted((box for box in squares if box.width == side), key=lambda box: (box.y, box.x)))
    gaps = Counter(
        abs(other.x - cell.x + other.y - cell.y)
        for cell in cells
        for other in cells
        if (other.x == cell.x) != (other.y == cell.y)
    )
    return Lattice(cells, min(gaps, default=side + 1))


@lru_cache(maxsize=_SCREENS_REMEMBERED)
def packed_lattice(screen: Picture) -> Lattice:
    """Touching squares of one colour each: the enlarged pixels of a small picture, less its ground."""
    grid = _grid(screen)
    column_edges = np.flatnonzero((grid[:, 1:] != grid[:, :-1]).sum(axis=0) > 2) + 1
    row_edges = np.flatnonzero((grid[1:] != grid[:-1]).sum(axis=1) > 2) + 1
    inner = [[edge for edge in edges.tolist() if 2 < edge < _SIDE - 2] for edges in (column_edges, row_edges)]
    pitch = gcd(*(after - before for edges in inner for before, after in pairwise(edges)))
    if pitch < 2 or not all(inner):
        return Lattice((), 0)
    ground = np.bincount(grid.ravel()).argmax()
    cells = [
        Box(x, y, pitch, pitch)
        for y in range(inner[1][0] % pitch, _SIDE - pitch + 1, pitch)
        for x in range(inner[0][0] % pitch, _SIDE - pitch + 1, pitch)
        if grid[y, x] != ground and (grid[y : y + pitch, x : x + pitch] == grid[y, x]).all()
    ]
    return Lattice(tuple(cells), pitch)


def swatches(screen: Picture, cells: tuple[Box, ...]) -> tuple[Box, ...]:
    """The longest strip of touching, equal, plain squares outside the cells: a legend, if there is one."""
    squares = {
        part.box
        for part in parts(screen)
        if part.box.width == part.box.height > 1
        and part.size == part.box.width**2
        and not any(
            x <= part.box.x < x + width and y <= part.box.y < y + height for x, y, width, height in cells
        )
    }
    longest: list[Box] = []
    for first in sorted(squares):
        for dx, dy in ((first.width, 0), (0, first.width)):
            strip = [first]
            while (following := first._replace(x=strip[-1].x + dx, y=strip[-1].y + dy)) in squares:
                strip.append(following)
            longest = max(longest, strip, key=len)
    return tuple(longest) if len(longest) > 1 else ()


def _grid(picture: Picture) -> NDArray[np.uint8]:
    mask, colours = (np.frombuffer(_unpack(number), dtype=np.uint8) for number in picture)
    return np.where(mask > 0, colours, np.uint8(_UNDRAWN)).reshape(_SIDE, _SIDE)


def _areas(where: NDArray[np.bool_]) -> list[tuple[Box, NDArray[np.bool_]]]:
    from scipy import ndimage

    labels, _ = ndimage.label(where)
    return [
        (
            Box(columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start),
            labels == label,
        )
        for label, (rows, columns) in enumerate(ndimage.find_objects(labels), 1)
    ]
