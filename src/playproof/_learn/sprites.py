"""Pixels, as the rows that a model's `sprite` takes."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from playproof._learn import spelling
from playproof._learn.pixels import areas, inside
from playproof._record.screens import Screen, as_grid
from playproof.model import Grid, cell_box

type Sprite = tuple[str, ...]


@lru_cache(maxsize=16384)
def sprite_at(screen: Screen, grid: Grid, cell: int, clear: int) -> Sprite:
    """Pixels of the colour `clear` are left undrawn."""
    pixels: list[list[int]] = inside(as_grid(screen), cell_box(grid, max(cell, 0))).tolist()
    return tuple("".join("." if pixel == clear else f"{pixel:x}" for pixel in row) for row in pixels)


def spelt(head: str, sprite: Sprite) -> str:
    return spelling.call(f"{head}sprite", [f'"{row}"' for row in sprite])


def spelt_pixels(pixels: NDArray[np.integer]) -> str:
    """Negative pixels are left undrawn."""
    rows = ("".join("." if pixel < 0 else f"{pixel:x}" for pixel in row) for row in pixels.tolist())
    return spelt("", tuple(row.rstrip(".") for row in rows))


def patches(pixels: NDArray[np.integer]) -> str:
    """A picture with little drawn, as small sprites."""
    layers = (
        spelling.call("shift", [spelt_pixels(np.where(own, inside(pixels, box), -1)), str(box.x), str(box.y)])
        for box, own in areas(pixels >= 0, corners=True)
    )
    return spelling.block("stack(", layers, ")")
