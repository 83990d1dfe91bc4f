"""A screen or a stitched world as a grid of tiles, one symbol each."""

import re
from collections import Counter
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playproof._errors import BadInput
from playproof._workbench.reply import UNKNOWN, Pixels, counted
from playproof._workbench.spelling import pixel_rows

_LARGEST_FOUND, _LARGEST_GIVEN = 16, 32
_BITS_A_COLOUR, _BITS_A_TILE_PIXEL = 4, 1.5
_LEAST_COVER = 0.6
_PATTERN_SYMBOLS = ascii_uppercase[6:] + ascii_lowercase[6:] + "#@%&*+=$~^<>"
_UNNAMED = "?"


class TileGrid(NamedTuple):
    """Square tiles of `size` pixels, one of which has its top left corner at `x`, `y`."""

    size: int
    x: int = 0
    y: int = 0


def _tile_grid(text: str | None, pixels: Pixels, origin: tuple[int, int]) -> TileGrid:
    """From `SIZE,X,Y`; or from `SIZE` or nothing, for which the rest is found."""
    if not text:
        return find_tile_grid(pixels)
    found = re.fullmatch(r"\s*([0-9]{1,2})(?:[\s,]+([0-9]{1,4})[\s,]+([0-9]{1,4}))?\s*", text)
    if not found or not 1 <= (size := int(found[1])) <= _LARGEST_GIVEN:
        raise BadInput(
            f"{text!r:.40} is not a tile: write its size, from 1 to {_LARGEST_GIVEN}, or size,x,y as in 6,2,2"
        )
    if found[2] is None:
        return find_tile_grid(pixels, range(size, size + 1))
    return TileGrid(size, (int(found[2]) - origin[0]) % size, (int(found[3]) - origin[1]) % size)


def find_tile_grid(pixels: Pixels, sizes: range = range(2, _LARGEST_FOUND + 1)) -> TileGrid:
    """The grid that gives the picture its shortest description: the distinct tiles, and a map of them."""
    costs = (cost for size in sizes for cost in _bits_a_pixel(pixels, size))
    return min(costs, default=(0, TileGrid(sizes[0])))[1]


def tiles_text(pixels: Pixels, tile_size: str | None, origin: tuple[int, int] = (0, 0)) -> str:
    """A tile of one colour is that colour's digit. The others get letters, and a legend."""
    grid = _tile_grid(tile_size, pixels, origin)
    size = grid.size
    left, top = -(-grid.x % size), -(-grid.y % size)
    cells = _cut(pixels, size, left, top)
    counts = Counter(tile for row in cells for tile in row)
    whole = [tile for tile, _ in counts.most_common() if "." not in tile]
    taken_for = {tile: _completed(tile, whole) for tile in counts}
    patterns = Counter(taken_for[tile] for tile in counts.elements() if not _solid_symbol(taken_for[tile]))
    symbols = dict(zip((tile for tile, _ in patterns.most_common()), _PATTERN_SYMBOLS))
    rows = [
        "".join(_solid_symbol(taken_for[tile]) or symbols.get(taken_for[tile], _UNNAMED) for tile in row)
        for row in cells
    ]
    columns = range(len(rows[0]))
    lines = [
        f"{len(columns)} x {len(rows)} tiles of {counted(size, 'pixel')} a side. Column c, row r has its top "
        f"left corner at x = {origin[0] + left} + {size}c, y = {origin[1] + top} + {size}r. "
        "A digit is a tile all of that colour.",
        *[f"    {''.join(str(column // 10 % 10) for column in columns)}"] * (len(columns) > 10),
        f"    {''.join(str(column % 10) for column in columns)}",
        *(f"{number:<3} {row}" for number, row in enumerate(rows)),
        *(f"{symbol} ({patterns[tile]}): {tile}" for tile, symbol in symbols.items()),
    ]
    if rest := len(patterns) - len(symbols):
        lines.append(f"{_UNNAMED} stands for {rest:,} rarer tiles: this may be the wrong grid, or no grid.")
    return "\n".join(lines)


def _bits_a_pixel(pixels: Pixels, size: int) -> Iterator[tuple[float, TileGrid]]:
    """For each corner from which whole tiles cover most of the known pixels."""
    if size > min(pixels.shape):
        return
    hashes, known = _window_hashes(pixels, size), _window_sums(pixels == UNKNOWN, size) == 0
    solid = [_window_hashes(np.full((size, size), colour, np.int8), size)[0, 0] for colour in range(16)]
    area = np.count_nonzero(pixels != UNKNOWN)
    for y, x in np.ndindex(size, size):
        tiles, counts = np.unique(hashes[y::size, x::size][known[y::size, x::size]], return_counts=True)
        if (covered := counts.sum() * size * size) > _LEAST_COVER * area:
            plain = np.count_nonzero((tiles[:, None] == solid).any(1))
            legend = len(tiles) * _BITS_A_COLOUR + (len(tiles) - plain) * size * size * _BITS_A_TILE_PIXEL
            layout = -(counts * np.log2(counts / counts.sum())).sum()
            # Pixels outside whole tiles cost double, or a grid could gain by leaving out what does not fit.
            yield float((legend + layout) / covered * (2 - covered / area)), TileGrid(size, x, y)


def _window_hashes(pixels: Pixels, size: int) -> NDArray[np.uint64]:
    """A number for the tile that starts at each pixel."""
    across, down = np.random.default_rng(0).integers(1 << 63, size=(2, size), dtype=np.uint64)
    windows = np.lib.stride_tricks.sliding_window_view
    hashes: NDArray[np.uint64] = windows(windows(pixels.astype(np.uint64), size, 1) @ across, size, 0) @ down
    return hashes


def _window_sums(mask: NDArray[np.bool_], size: int) -> NDArray[np.int64]:
    windows = np.lib.stride_tricks.sliding_window_view
    sums: NDArray[np.int64] = windows(windows(mask, size, 1).sum(-1), size, 0).sum(-1)
    return sums


def _cut(pixels: Pixels, size: int, left: int, top: int) -> list[list[str]]:
    """Each tile as its rows of digits, with dots where it overhangs the picture."""
    height, width = pixels.shape
    padding = ((-top, (top - height) % size), (-left, (left - width) % size))
    rows = pixel_rows(np.pad(pixels, padding, constant_values=UNKNOWN))
    return [
        ["/".join(row[x : x + size] for row in rows[y : y + size]) for x in range(0, len(rows[0]), size)]
        for y in range(0, len(rows), size)
    ]


def _completed(tile: str, whole: list[str]) -> str:
    """A tile that is partly out of sight is taken for the commonest whole one that it could be."""
    if "." not in tile or _solid_symbol(tile) == ".":
        return tile
    return next(filter(re.compile(tile).fullmatch, whole), tile)


def _solid_symbol(tile: str) -> str:
    colours = set(tile) - {"/", "."}
    return "" if len(colours) > 1 else min(colours, default=".")
