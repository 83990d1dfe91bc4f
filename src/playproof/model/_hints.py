"""Finds what a screen shows about its tiles: a miniature, slots, frames, or lines. Python only."""

from functools import lru_cache
from itertools import combinations, product

import numpy as np

from playproof.model._core import Box, Colour
from playproof.model._perception import (
    _SCREENS_REMEMBERED,
    Lattice,
    _grid,
    frame_colour,
    main_colour,
    parts,
    plain_squares,
)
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
def squares_and_slots(screen: Picture) -> Lattice:
    """The `plain_squares` that have no frame, and a cell of their size round each smaller square."""
    cells, pitch = plain_squares(screen)
    side = cells[0].width if cells else 0
    slots = [
        Box(x - (side - width) // 2, y - (side - width) // 2, side, side)
        for (x, y, width, height), _, size, _ in parts(screen)
        if 1 < width == height == size / width < side and (side - width) % 2 == 0
    ]
    if not slots:
        return Lattice(cells, pitch)
    bare = [cell for cell in cells if frame_colour(screen, cell) < 0]
    whole = [slot for slot in slots if 0 <= min(slot[:2]) <= max(slot[:2]) <= _SIDE - side]
    return Lattice(tuple(sorted(bare + whole, key=lambda box: (box.y, box.x))), pitch)


@lru_cache(maxsize=_SCREENS_REMEMBERED)
def framed_colours(screen: Picture) -> tuple[Colour, ...]:
    """The colours of the frames round `plain_squares`, in reading order."""
    colours = (frame_colour(screen, cell) for cell in plain_squares(screen).cells)
    return tuple(colour for colour in colours if colour >= 0)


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
