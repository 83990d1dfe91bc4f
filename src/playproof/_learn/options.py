"""The actions worth trying on a screen about which nothing is known."""

import random
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from playproof._learn.pixels import areas, click_within
from playproof._record.screens import Screen, as_grid
from playproof._record.steps import CLICK_ID, KEY_IDS, Action

_UNDO_ID = 7
_MOST_CLICKS = 160
_SPECK, _LARGE = 4, 200
_PROBES = 4


class Option(NamedTuple):
    """An action, the sort of thing that it acts on, and the chance that an untried sort does anything."""

    action: Action
    sort: Hashable
    prior: float


def options_on(
    screen: Screen, offered: tuple[int, ...], chance: random.Random
) -> tuple[list[Option], set[Hashable]]:
    """Each key and a click on each area of one colour. Also each area's place, to judge novelty by."""
    options = [Option(Action(key), key, 0.1 if key == _UNDO_ID else 1.0) for key in KEY_IDS if key in offered]
    clicks, features = [], set[Hashable]()
    grid = as_grid(screen)
    for colour in np.flatnonzero(np.bincount(grid.ravel())).tolist():
        for box, own in areas(grid == colour):
            size = int(own.sum())
            features.add((colour, box))
            if CLICK_ID not in offered:
                continue
            behind = int(grid[max(box.y - 1, 0), max(box.x - 1, 0)])
            sort = (colour, size, behind) if _SPECK < size < _LARGE else (colour, min(size, _LARGE))
            clicks.append(Option(click_within(box, own), sort, 0.8 if 2 < size < _LARGE else 0.3))
            if size >= _LARGE:
                rows, columns = np.nonzero(own)
                for index in chance.sample(range(size), _PROBES):
                    probe = Action(CLICK_ID, box.x + int(columns[index]), box.y + int(rows[index]))
                    clicks.append(Option(probe, sort, 0.2))
    if len(clicks) > _MOST_CLICKS:
        clicks = chance.sample(clicks, _MOST_CLICKS)
    return options + clicks, features
