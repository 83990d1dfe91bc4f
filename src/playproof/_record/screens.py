"""A screen is 64 x 64 colours from 0 to 15, held as bytes, row by row from the top left."""

import numpy as np
from numpy.typing import NDArray

SIDE = 64
PIXELS = SIDE * SIDE
COLOURS = 16

type Screen = bytes
type Grid = NDArray[np.uint8]


def as_grid(screen: Screen) -> Grid:
    """A read-only view, indexed `[y, x]`."""
    return np.frombuffer(screen, dtype=np.uint8).reshape(SIDE, SIDE)


def distance(first: Screen, second: Screen) -> int:
    """How many pixels differ."""
    return int(np.count_nonzero(as_grid(first) != as_grid(second)))
