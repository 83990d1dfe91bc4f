"""Reading grids and tile maps from screens, and turning a screen. Python only."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from math import log2

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from playproof.model._grids import Grid
from playproof.model._orientations import Orientation
from playproof.model._perception import _SCREENS_REMEMBERED, _UNDRAWN, _grid, _picture
from playproof.model._pictures import _SIDE, Picture, _nonzero_digits
from playproof.model._tile_arrays import Pixels, tiles_everywhere
from playproof.model._tile_maps import TileMap, Tileset, map_of, overlay

_LARGEST_PITCH = 32
_LARGEST_GRID_PITCH = 16
_BITS_AN_EDGE = 4
_FURTHEST_SCROLL = 24
_MOST_CHANGED = 0.2
_FEWEST_SCROLLED_PIXELS = 100


def read_tiles(screen: Picture, tileset: Tileset, x: int, y: int) -> TileMap:
    """The tiles that the camera at (x, y) shows. A cell that is covered or mostly out of view is unknown."""
    tileset = Tileset(*tileset)
    pitch = tileset.pitch
    if not 1 <= pitch <= _LARGEST_PITCH:
        return TileMap(())
    return _map(_cells(tiles_everywhere(screen, tileset)[0], pitch, x, y), x // pitch, y // pitch)


@lru_cache(maxsize=_SCREENS_REMEMBERED)
def track_tiles(frames: tuple[Picture, ...], tileset: Tileset, x: int, y: int) -> TileMap:
    """The tiles that frames first show, as the camera pans from (x, y) by up to 24 pixels a frame."""
    tileset, seen = Tileset(*tileset), TileMap(())
    pitch = tileset.pitch
    if not frames or not 1 <= pitch <= _LARGEST_PITCH:
        return seen
    cells = None
    for frame in _far_apart(frames):
        tiles, in_view = tiles_everywhere(frame, tileset)
        if cells is not None:
            if not (pans := list(_pans(cells, tiles, in_view & (tiles == _UNDRAWN), pitch, x, y))):
                continue  # A flash or a cut: later frames may fit again.
            _, dx, dy = min(pans)
            x, y = x + dx, y + dy
        cells = _cells(tiles, pitch, x, y)
        seen = overlay(_map(cells, x // pitch, y // pitch), seen)
    return seen


@lru_cache(maxsize=_SCREENS_REMEMBERED)
def find_grid(screen: Picture) -> Grid:
    """The grid of cells 2 to 16 pixels wide that repeat the most, less margins. Crop panels off first."""
    drawn = np.argwhere(_grid(screen) != _UNDRAWN)
    if not len(drawn) or np.ptp(drawn, axis=0).min() < 3:
        return Grid(0, 0, 0, 0, 0)
    (top, left), (bottom, right) = drawn.min(axis=0).tolist(), (drawn.max(axis=0) + 1).tolist()
    pixels = _grid(screen)[top:bottom, left:right]
    pitches = range(2, min(_LARGEST_GRID_PITCH, min(pixels.shape) // 2) + 1)
    _, pitch, x, y = min(_best_fit(pixels, pitch) for pitch in pitches)
    plain = (_blocks(pixels, pitch, x, y) == pixels[0, 0]).all(axis=(2, 3))
    used = np.argwhere(~plain | plain.all())
    (row, column), (rows, columns) = used.min(axis=0).tolist(), (np.ptp(used, axis=0) + 1).tolist()
    return Grid(left + x + column * pitch, top + y + row * pitch, pitch, columns, rows)


def orient_picture(orientation: Orientation, picture: Picture) -> Picture:
    """The whole screen, mirrored and turned."""
    quarters, mirrored = orientation
    return _picture(np.rot90(_grid(picture)[:, :: -1 if mirrored else 1], -quarters % 4))


def _far_apart(frames: tuple[Picture, ...]) -> list[Picture]:
    """The first and last frames, and those between that may have scrolled."""
    kept = [frames[0]]
    for frame in frames[1:-1]:
        if _nonzero_digits(frame[1] ^ kept[-1][1]).bit_count() >= _FEWEST_SCROLLED_PIXELS:
            kept.append(frame)
    return [*kept, frames[-1]]


def _cells(tiles: Pixels, pitch: int, x: int, y: int) -> Pixels:
    """The cells under the camera at (x, y), from the one that holds its top left pixel."""
    return tiles[pitch - y % pitch :: pitch, pitch - x % pitch :: pitch]


def _map(cells: Pixels, column: int, row: int) -> TileMap:
    padding = [(0, _SIDE - size) for size in cells.shape]
    return map_of(_picture(np.pad(cells, padding, constant_values=_UNDRAWN)), column, row)


def _pans(
    before: Pixels, tiles: Pixels, unread: NDArray[np.bool_], pitch: int, x: int, y: int
) -> Iterator[tuple[float, int, int]]:
    """Moves of the camera that fit the next frame, with a cost: the cells that changed and those crossed."""
    counts = np.zeros((pitch, pitch), dtype=np.intp)
    rows, columns = np.nonzero(unread)
    np.add.at(counts, (-rows % pitch, -columns % pitch), 1)
    reach = _FURTHEST_SCROLL // pitch + 1
    offsets = np.arange(-reach, reach + 1)
    around = np.pad(before, (reach, reach + 1), constant_values=_UNDRAWN)
    for phase_y, phase_x in np.argwhere(counts == counts.min()).tolist():
        cells = _cells(tiles, pitch, phase_x, phase_y)
        windows = sliding_window_view(around, cells.shape)[: len(offsets), : len(offsets)]
        shared = (windows != _UNDRAWN) & (cells != _UNDRAWN)
        changed = (shared & (windows != cells)).sum(axis=(2, 3))
        dx, dy = offsets * pitch + phase_x - x % pitch, offsets * pitch + phase_y - y % pitch
        costs = changed + (abs(dx) + abs(dy)[:, None]) / pitch
        row, column = np.unravel_index(costs.argmin(), costs.shape)
        if changed[row, column] < _MOST_CHANGED * shared[row, column].sum():
            yield float(costs[row, column]), int(dx[column]), int(dy[row])


def _best_fit(pixels: Pixels, pitch: int) -> tuple[float, int, int, int]:
    """The bits, pitch, x and y of the best grid of this pitch, found one axis at a time."""
    x = y = 0
    for _ in range(2):
        x = min(range(pitch), key=lambda left: _bits_needed(pixels, pitch, left, y))
        y = min(range(pitch), key=lambda top: _bits_needed(pixels, pitch, x, top))
    return _bits_needed(pixels, pitch, x, y), pitch, x, y


def _bits_needed(pixels: Pixels, pitch: int, x: int, y: int) -> float:
    """The cost of describing the pixels as cells: each different cell once, which is where, and the rest."""
    blocks = _blocks(pixels, pitch, x, y)
    rows, columns = blocks.shape[:2]
    flat = np.ascontiguousarray(blocks).reshape(rows * columns, -1)
    counts = Counter(flat.view(f"V{pitch * pitch}").ravel().tolist())
    different = np.frombuffer(b"".join(counts), dtype=np.uint8).reshape(-1, pitch, pitch)
    outside = _edges(pixels) - _edges(pixels[y : y + rows * pitch, x : x + columns * pitch])
    choices = sum(count * log2(len(flat) / count) for count in counts.values())
    return _BITS_AN_EDGE * (_edges(different) + len(counts) + outside) + choices


def _blocks(pixels: Pixels, pitch: int, x: int, y: int) -> Pixels:
    return sliding_window_view(pixels, (pitch, pitch))[y::pitch, x::pitch]


def _edges(pixels: Pixels) -> int:
    return sum(int(np.count_nonzero(np.diff(pixels, axis=axis))) for axis in (-1, -2))
