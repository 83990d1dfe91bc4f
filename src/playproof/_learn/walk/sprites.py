"""The pixels of one cell, as the rows that a model's `sprite` takes."""

from functools import lru_cache

from playproof._learn import spelling
from playproof._learn.pixels import inside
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
