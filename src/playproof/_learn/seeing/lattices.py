"""Lays a grid of cells over a screen, so that the screen's long edges fall between cells."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from playproof._record.screens import SIDE, Screen, as_grid
from playproof.model import Grid

_MARGIN = 3
_RUN = 3
_LARGEST_PITCH = 32
_ALIGNED = 0.85

type Edges = NDArray[np.intp]


@lru_cache(maxsize=512)
def edges_of(screen: Screen) -> Edges:
    """How much straight edge lies just before each column (row 0) and each row (row 1), panels aside."""
    edges = np.zeros((2, SIDE), dtype=np.intp)
    for axis, grid in enumerate((as_grid(screen), as_grid(screen).T)):
        # Only an edge between areas counts, not the side of a line or a speck.
        same = np.pad(grid[:, 1:] == grid[:, :-1], ((0, 0), (1, 1)), constant_values=True)
        differs = (~same[:, 1:-1] & same[:, :-2] & same[:, 2:])[_MARGIN:-_MARGIN]
        runs = np.logical_and.reduce([differs[n : len(differs) - _RUN + 1 + n] for n in range(_RUN)])
        edges[axis, 1:] = runs.sum(axis=0)
    edges[:, : _MARGIN + 1] = edges[:, SIDE - _MARGIN :] = 0
    return edges


def alignment(edges: Edges, grid: Grid) -> float:
    """The share of the edges that lie between cells."""
    between = edges[0, grid.x :: grid.pitch].sum() + edges[1, grid.y :: grid.pitch].sum()
    return float(between / edges.sum()) if edges.any() else 1.0


def is_enlarged(edges: Edges, grid: Grid) -> bool:
    """The screen is a small picture with each pixel blown up into a cell."""
    return alignment(edges, grid) >= _ALIGNED


def enlarged_grid(edges: Edges) -> Grid | None:
    """The coarsest grid of which the screen is an enlargement."""
    for pitch in range(_LARGEST_PITCH, _RUN - 1, -1) if edges.any() else ():
        # Engines centre the picture, and that settles what a few edges leave open.
        spares = (SIDE % pitch, SIDE % pitch + pitch)
        offsets = [(spare + odd_pixel) // 2 % pitch for odd_pixel in (0, 1) for spare in spares]
        grid = _covering(pitch, *(_best_offset(along, pitch, offsets) for along in edges))
        if is_enlarged(edges, grid):
            return grid
    return None


def _best_offset(edges: Edges, pitch: int, offsets: Iterable[int]) -> int:
    return max(offsets, key=lambda offset: edges[offset::pitch].sum())


def _covering(pitch: int, x: int, y: int) -> Grid:
    return Grid(x, y, pitch, (SIDE - x) // pitch, (SIDE - y) // pitch)
