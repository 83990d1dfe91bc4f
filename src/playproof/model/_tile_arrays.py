"""Tiles as arrays: the quick way for Python to draw them, and to recognise them on a screen."""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from playproof.model._perception import _UNDRAWN, _grid, _picture
from playproof.model._pictures import _SIDE, Picture
from playproof.model._tile_maps import Tileset

type Pixels = NDArray[np.uint8]


def tile_cells(cells: Picture, sprites: tuple[Picture, ...], pitch: int, left: int, top: int) -> Picture:
    """What `tile_cells` in `_tile_maps.py` gives."""
    count = min(63 // pitch + 3, _SIDE)
    side, tiles = count * pitch, _grid(cells)[:count, :count]
    canvas = np.full((side + pitch, side + pitch), _UNDRAWN, dtype=np.uint8)
    # What hangs over from earlier cells lies under a cell's own pixels.
    for y, x in product((pitch, 0), repeat=2):
        blocks = _sprite_arrays(sprites, pitch)[:, y : y + pitch, x : x + pitch]
        layer = blocks[tiles].swapaxes(1, 2).reshape(side, side)
        np.copyto(canvas[y : y + side, x : x + side], layer, where=layer != _UNDRAWN)
    return _picture(canvas[top : top + _SIDE, left : left + _SIDE])


@lru_cache(maxsize=4)
def tiles_everywhere(screen: Picture, tileset: Tileset) -> tuple[Pixels, NDArray[np.bool_]]:
    """The tile that each position shows, or `_UNDRAWN`, and whether enough of a cell there is in view.

    Item [y, x] is about the cell whose top left is the pixel (x - pitch, y - pitch).
    """
    pitch = tileset.pitch
    padded = np.pad(_grid(screen), pitch, constant_values=_UNDRAWN)
    side, hidden = len(padded), padded == _UNDRAWN
    sums = np.pad((~hidden).cumsum(axis=0).cumsum(axis=1), (1, 0))
    seen = (sums[pitch:, pitch:] - sums[:-pitch, pitch:] - sums[pitch:, :-pitch] + sums[:-pitch, :-pitch])[
        :-1, :-1
    ]
    # One bit for each position, so that a shift tests a pixel of a sprite at all positions at once.
    allows = [_bits((padded == colour) | hidden) for colour in range(_UNDRAWN)]
    found, fits = np.full(seen.shape, _UNDRAWN, dtype=np.uint8), np.zeros(seen.shape, dtype=np.uint8)
    for tile, pixels in _tests(tileset):
        matching = (1 << side * side) - 1
        for y, x, colour in pixels:
            matching &= allows[colour] >> y * side + x
        packed = np.frombuffer(matching.to_bytes(side * side // 8 + 1, "little"), dtype=np.uint8)
        where = np.unpackbits(packed, count=side * side, bitorder="little").reshape(side, side)[
            :-pitch, :-pitch
        ]
        found[where > 0] = tile
        fits += where
    in_view = 2 * seen >= pitch * pitch
    found[~in_view | ((fits > 1) & (seen < pitch * pitch))] = _UNDRAWN
    return found, in_view


@lru_cache(maxsize=16)
def _sprite_arrays(sprites: tuple[Picture, ...], pitch: int) -> Pixels:
    """One for each tile number, and a blank one for an unknown cell."""
    arrays, size = np.full((_UNDRAWN + 1, 2 * pitch, 2 * pitch), _UNDRAWN, dtype=np.uint8), 2 * pitch - 1
    for tile, sprite in enumerate(sprites[:_UNDRAWN]):
        arrays[tile, :size, :size] = _grid(sprite)[:size, :size]
    return arrays


@lru_cache(maxsize=16)
def _tests(tileset: Tileset) -> list[tuple[int, list[list[int]]]]:
    """Each tile with the y, x and colour of the pixels that it must show. Those with most come last."""
    sprites, pitch, ground = tileset
    arrays = _sprite_arrays(sprites, pitch)[: min(len(sprites), _UNDRAWN)]
    reach = (arrays != _UNDRAWN).any(axis=0)
    overhung = reach[:pitch, pitch:] | reach[pitch:, :pitch] | reach[pitch:, pitch:]
    under = np.where(overhung, _UNDRAWN, ground if 0 <= ground < _UNDRAWN else _UNDRAWN)
    tests = []
    for tile, own in enumerate(arrays[:, :pitch, :pitch]):
        shown = np.where(own != _UNDRAWN, own, under)
        tests.append(
            (tile, np.column_stack([np.argwhere(shown != _UNDRAWN), shown[shown != _UNDRAWN]]).tolist())
        )
    return sorted(tests, key=lambda test: (len(test[1]), -test[0]))


def _bits(where: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(where, bitorder="little").tobytes(), "little")
