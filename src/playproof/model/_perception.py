"""Ways to cut a screen into objects. They run in Python only, so `read` may call them and rules may not."""

from collections import Counter
from dataclasses import astuple
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playproof.model._core import Box, Colour
from playproof.model._grids import Grid
from playproof.model._pictures import _SIDE, Picture, _pack, _unpack, _within, pixel

_UNDRAWN = 16
_SCREENS_REMEMBERED = 256
_LEAST_GROUND_PIXELS = 150
_WIDEST_FRAME = 3
_PANEL_MARGIN = 3
_LEAST_SHARE = 0.15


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
    return _lattice_of(squares)


@lru_cache(maxsize=_SCREENS_REMEMBERED)
def plain_squares(screen: Picture) -> Lattice:
    """The equal squares of one colour each that cover the most of the screen, whatever they touch."""
    return _lattice_of(
        [box for box, _, size, _ in parts(screen) if 1 < box.width == box.height == size / box.width]
    )


def main_colour(screen: Picture, box: Box) -> Colour:
    """The commonest colour within the box, or -1 if nothing is drawn there."""
    counts = _counts(_grid(screen), box)
    return int(counts.argmax()) if counts.any() else -1


@lru_cache(maxsize=8 * _SCREENS_REMEMBERED)
def colour_around(screen: Picture, box: Box) -> Colour:
    """The commonest colour among the pixels that touch the box from outside."""
    x, y, width, height = box
    grid = _grid(screen)
    counts = _counts(grid, Box(x - 1, y - 1, width + 2, height + 2)) - _counts(grid, box)
    return int(counts.argmax()) if counts.any() else -1


@lru_cache(maxsize=8 * _SCREENS_REMEMBERED)
def frame_colour(screen: Picture, box: Box) -> Colour:
    """The colour of a close frame round the box, or of four marks at its corners, or else -1."""
    box, ground = Box(*box), main_colour(screen, Box(0, 0, _SIDE, _SIDE))
    for gap in range(1, _WIDEST_FRAME + 1):
        corners = [
            (x, y)
            for x in (box.x - gap, box.x + box.width - 1 + gap)
            for y in (box.y - gap, box.y + box.height - 1 + gap)
        ]
        colour, *others = {pixel(screen, *corner) for corner in corners}
        if (
            not others
            and colour != ground
            and any(
                part.colour == colour
                and part.box[2:] != box[2:]
                and max(part.box[2:]) <= max(box[2:]) + 2 * _WIDEST_FRAME
                and all(
                    pixel(part.picture, *corner) == colour for corner in (corners if gap > 1 else corners[:1])
                )
                for part in parts(screen)
            )
        ):
            return colour
    return -1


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


def read_cells(screen: Picture, grid: Grid, ground: Colour) -> tuple[Colour, ...]:
    """Each cell's commonest colour other than `ground`, unless ground is nearly all that it shows."""
    counts = _cell_counts(screen, grid)
    figures = counts * (np.arange(_UNDRAWN) != ground)
    shows_figure = figures.sum(axis=1) >= _LEAST_SHARE * counts.sum(axis=1)
    return tuple(np.where(shows_figure, figures.argmax(axis=1), ground).tolist())


def cell_colours(screen: Picture, grid: Grid, window: Box) -> Picture:
    """One pixel a cell: the commonest colour in a window, which is measured from each cell's top left."""
    cells = _commonest(_grid(screen), Grid(*astuple(grid) if isinstance(grid, Grid) else grid), Box(*window))
    return _picture(np.pad(cells, [(0, _SIDE - size) for size in cells.shape], constant_values=_UNDRAWN))


def find_cell(screen: Picture, grid: Grid, colours: tuple[Colour, ...]) -> int:
    """The cell that shows most of these colours and then most of the first, or -1 if none shows the first."""
    counts = _cell_counts(screen, grid)
    if not (len(counts) and colours and all(0 <= colour < _UNDRAWN for colour in colours)):
        return -1
    share = counts[:, colours[0]] / np.maximum(counts.sum(axis=1), 1)
    likeness = (share >= _LEAST_SHARE) * ((counts[:, colours] > 0).sum(axis=1) + share)
    return int(likeness.argmax()) if likeness.any() else -1


def facing(screen: Picture, box: Box) -> tuple[int, int]:
    """The side of the box on which the marks in it lie, as (dx, dy), or (0, 0) if they lie on none."""
    x, y, width, height = box
    rows, columns = np.nonzero(
        _grid(screen)[max(y, 0) : y + height, max(x, 0) : x + width] != main_colour(screen, box)
    )
    right, down = int((2 * columns + 1 - width).sum()), int((2 * rows + 1 - height).sum())
    if abs(right) == abs(down):
        return 0, 0
    return (int(np.sign(right)), 0) if abs(right) > abs(down) else (0, int(np.sign(down)))


def unlike(screen: Picture, picture: Picture) -> Picture:
    """The pixels of the screen that the picture leaves undrawn or draws in another colour."""
    return _within(screen, _pack(((_grid(screen) != _grid(picture)) * np.uint8(15)).tobytes()))


def flips(shape: Picture) -> tuple[Picture, ...]:
    """A shape at the top left as it is, flipped left for right, flipped top for bottom, and both."""
    grid = _grid(shape)
    height, width = (np.argwhere(grid != _UNDRAWN).max(axis=0, initial=0) + 1).tolist()
    own, padding = grid[:height, :width], ((0, _SIDE - height), (0, _SIDE - width))
    turned = (np.flip(own, axes) for axes in ((), (1,), (0,), (0, 1)))
    return tuple(_picture(np.pad(each, padding, constant_values=_UNDRAWN)) for each in turned)


def enclosed(outlines: Picture) -> Picture:
    """The undrawn pixels that drawn ones surround, in white."""
    from scipy import ndimage

    drawn = _grid(outlines) != _UNDRAWN
    return _picture(np.where(ndimage.binary_fill_holes(drawn) & ~drawn, 0, _UNDRAWN).astype(np.uint8))


def _picture(grid: NDArray[np.uint8]) -> Picture:
    drawn = grid != _UNDRAWN
    return Picture(_pack((drawn * np.uint8(15)).tobytes()), _pack((drawn * grid).tobytes()))


@lru_cache(maxsize=4)
def _cell_counts(screen: Picture, grid: Grid) -> NDArray[np.intp]:
    """The pixels of each colour in each cell. The screen's margin, where panels are drawn, does not count."""
    x, y, pitch, columns, rows = astuple(grid) if isinstance(grid, Grid) else grid
    if min(pitch, columns, rows) < 1 or max(columns, rows) > _SIDE:
        return np.zeros((0, _UNDRAWN), dtype=np.intp)
    margin = min(_PANEL_MARGIN, pitch // 2)
    span = np.arange(margin, _SIDE - margin)
    column, row = (span - x) // pitch, (span[:, None] - y) // pitch
    within = (column >= 0) & (column < columns) & (row >= 0) & (row < rows)
    slots = (row * columns + column) * (_UNDRAWN + 1) + _grid(screen)[span[:, None], span]
    counts = np.bincount(slots[within], minlength=columns * rows * (_UNDRAWN + 1))
    return counts.reshape(-1, _UNDRAWN + 1)[:, :_UNDRAWN]


def _commonest(pixels: NDArray[np.uint8], grid: Grid, window: Box) -> NDArray[np.uint8]:
    rows, columns = (min(max(count, 0), _SIDE) for count in (grid.rows, grid.columns))
    places, slots = _windows(grid, window, rows, columns)
    every = np.bincount(slots + pixels.ravel()[places], minlength=rows * columns * (_UNDRAWN + 1))
    counts = 2 * every.reshape(rows, columns, _UNDRAWN + 1)
    # The undrawn count for less than any colour that shows, and for more than one that does not.
    counts[..., _UNDRAWN] = 1
    return np.asarray(counts.argmax(axis=2), dtype=np.uint8)


@lru_cache(maxsize=_SCREENS_REMEMBERED)
def _windows(grid: Grid, window: Box, rows: int, columns: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each pixel in a window, and where the counts of that window's cell begin."""

    def along(start: int, size: int, count: int) -> NDArray[np.intp]:
        spans = ((cell, start + cell * grid.pitch) for cell in range(count))
        pairs = [(cell, at) for cell, low in spans for at in range(max(low, 0), min(low + size, _SIDE))]
        return np.array(pairs, dtype=np.intp).reshape(-1, 2).T

    column, x = along(grid.x + window.x, window.width, columns)
    row, y = along(grid.y + window.y, window.height, rows)
    return (y[:, None] * _SIDE + x).ravel(), (row[:, None] * columns + column).ravel() * (_UNDRAWN + 1)


def _lattice_of(squares: list[Box]) -> Lattice:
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


def _counts(grid: NDArray[np.uint8], box: Box) -> NDArray[np.intp]:
    x, y, width, height = box
    pixels = grid[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
    return np.bincount(pixels.ravel(), minlength=_UNDRAWN + 1)[:_UNDRAWN]


@lru_cache(maxsize=_SCREENS_REMEMBERED)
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
