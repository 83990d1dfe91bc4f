"""Finds what a screen shows about its tiles: a miniature of them, or lines between them. Python only."""

from functools import lru_cache
from itertools import combinations, product

import numpy as np

from playproof.model._core import Box, Colour
from playproof.model._perception import _SCREENS_REMEMBERED, _grid, main_colour
from playproof.model._pictures import _SIDE, Picture

_FEWEST_COLOURS = 3
_MOST_LINKED = 16
_MOSTLY = 0.9


@lru_cache(maxsize=_SCREENS_REMEMBERED)
def miniature(screen: Picture, tiles: tuple[Box, ...], pitch: int) -> tuple[Colour, ...]:
    """The tiles' colours as a smaller picture of them has them in another order, or () if there is none."""
    grid, own = _grid(screen), [main_colour(screen, box) for box in tiles]
    if len(set(own)) < _FEWEST_COLOURS or pitch < 1:
        return ()
    places = np.array([(y, x) for x, y, _, _ in tiles])
    places = (places - places.min(axis=0)) // pitch
    for scale in range(1, pitch):
        height, width = (_SIDE - scale * places.max(axis=0)).tolist()
        if min(height, width) < 1:
            break
        samples = np.array([grid[y : y + height, x : x + width] for y, x in scale * places])
        same = np.equal(np.sort(samples, axis=0), np.sort(own)[:, None, None]).all(axis=0)
        for y, x in np.argwhere(same):
            if (found := samples[:, y, x].tolist()) != own:
                return tuple(found)
    return ()


@lru_cache(maxsize=_SCREENS_REMEMBERED)
def joined_pairs(screen: Picture, tiles: tuple[Box, ...], ink: Colour) -> tuple[tuple[int, int], ...]:
    """The pairs among at most 16 equal tiles that a straight line of a colour joins, with none between."""
    from scipy import ndimage

    if not 1 < len(tiles) <= _MOST_LINKED:
        return ()
    near = np.pad(ndimage.binary_dilation(_grid(screen) == ink), (0, _SIDE))
    corners = np.array([(y, x) for x, y, _, _ in tiles]).clip(0, _SIDE)
    size = min(max(tiles[0][2:]), _SIDE - 1)
    # Every line starts from the same point of its tile, wherever that is.
    anchors = np.array(list(product(range(size), repeat=2))).reshape(-1, 1, 2)
    shares = {}
    for first, second in combinations(range(len(tiles)), 2):
        line = np.linspace(corners[first], corners[second], _SIDE).round().astype(int)
        passed = (abs(line[:, None] - corners).max(axis=2) < size / 2).any(axis=0)
        if passed.sum() == 2 and size:
            points = anchors + line
            shares[first, second] = near[points[..., 0], points[..., 1]].mean(axis=1)
    anchor = np.argmax(sum(share * (share >= _MOSTLY) for share in shares.values()))
    return tuple(pair for pair, share in shares.items() if share[anchor] >= _MOSTLY)
