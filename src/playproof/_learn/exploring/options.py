"""The actions worth trying on a screen about which nothing is known."""

import random
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playproof._learn.pixels import Mask, areas, click_within
from playproof._record.screens import SIDE, Screen, as_grid
from playproof._record.steps import CLICK_ID, KEY_IDS, UNDO_ID, Action
from playproof.model import Box, Grid, contains

_MOST_CLICKS = 160
_SPECK, _LARGE = 4, 200
_PROBES = 4
_COARSE = 16
_MARGIN = 3


class Option(NamedTuple):
    """An action, the sort of thing that it acts on, and the chance that an untried sort does anything.

    `family` groups sorts more widely, whatever their colour. Arrow keys and wide areas have none.
    """

    action: Action
    sort: Hashable
    prior: float
    family: Hashable = None


class _Blob(NamedTuple):
    box: Box
    own: Mask
    colour: int
    behind: int
    is_ground: bool


def options_on(
    screen: Screen, offered: tuple[int, ...], cells: Grid | None, chance: random.Random
) -> tuple[list[Option], set[Hashable]]:
    """Each key and clicks on each area of one colour. Also each area's place, to judge novelty by."""
    options = [
        Option(Action(key), key, 0.1 if key == UNDO_ID else 1.0, key if key > 4 else None)
        for key in KEY_IDS
        if key in offered
    ]
    clicks, features = list[Option](), set[Hashable]()
    grid = as_grid(screen)
    counts = np.bincount(grid.ravel())
    for colour in np.flatnonzero(counts).tolist():
        for box, own in areas(grid == colour):
            features.add((colour, box))
            if CLICK_ID in offered:
                behind = int(grid[max(box.y - 1, 0), max(box.x - 1, 0)])
                clicks += _clicks(
                    _Blob(box, own, colour, behind, colour == counts.argmax()), grid, cells, chance
                )
    if len(clicks) > _MOST_CLICKS:
        # A rare sort keeps its clicks, however unlikely it looks.
        alike = Counter(click.sort for click in clicks)
        clicks.sort(key=lambda click: chance.random() * alike[click.sort] / click.prior)
        del clicks[_MOST_CLICKS:]
    return options + clicks, features


def _clicks(
    area: _Blob, grid: NDArray[np.uint8], cells: Grid | None, chance: random.Random
) -> Iterator[Option]:
    """One click on a small area; on a larger one, a click for each cell, or a few at random."""
    box, own, colour, behind, is_ground = area
    size = int(own.sum())
    if cells and size >= 2 * cells.pitch**2:
        for pitch, doubt in ((cells.pitch, 1), *[(cells.pitch // 2, 2)] * (cells.pitch >= _COARSE)):
            for y, x in product(*(range(start + pitch // 2, SIDE, pitch) for start in (cells.y, cells.x))):
                if contains(box, x, y) and own[y - box.y, x - box.x]:
                    beside = _beside(grid, x, y, cells.pitch) if is_ground else None
                    prior = 0.7 if not is_ground else 0.1 if beside is None else 0.3
                    yield Option(Action(CLICK_ID, x, y), (colour, "cell", beside), prior / doubt, "cell")
    elif size >= _LARGE:
        rows, columns = np.nonzero(own)
        yield Option(click_within(box, own), (colour, "field"), 0.3)
        for index in chance.sample(range(size), _PROBES):
            yield Option(
                Action(CLICK_ID, box.x + int(columns[index]), box.y + int(rows[index])),
                (colour, "field"),
                0.1,
            )
    else:
        in_margin = min(box.x + box.width, box.y + box.height, SIDE - box.x, SIDE - box.y) <= _MARGIN
        prior = 0.05 if in_margin and min(box[2:]) < _MARGIN else 0.8 if size > 2 else 0.3
        yield Option(
            click_within(box, own), (colour, size, behind if size > _SPECK else in_margin), prior, box[2:]
        )


def _beside(grid: NDArray[np.uint8], x: int, y: int, pitch: int) -> int | None:
    """Another colour in a cell next to this one, away from the panels at the screen's edge."""
    around = ((x - pitch, y), (x + pitch, y), (x, y - pitch), (x, y + pitch))
    shown = {int(grid[b, a]) for a, b in around if _MARGIN <= min(a, b) <= max(a, b) < SIDE - _MARGIN}
    return min(shown - {int(grid[y, x])}, default=None)
