"""Heuristics that need nothing to move: a colour should dwindle or spread, or one picture become another."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from playproof._learn.history import History
from playproof._learn.pixels import areas, inside
from playproof._record.screens import COLOURS, PIXELS, SIDE, Screen, as_grid, distance
from playproof.model import Box

_WHOLE_WAY = 60.0
_LEAST_PIXELS = 8
_PER_PIXEL_GROWN = 0.25
_INSIDE_PANELS = Box(3, 3, SIDE - 6, SIDE - 6)
_GROUNDS = 3
_SMALLEST_PICTURE = 6


@dataclass(frozen=True)
class ColourWeights:
    """`weights` prices a pixel of each colour."""

    weights: tuple[float, ...]

    def gap(self, screen: Screen) -> float:
        return float(counts_of(screen) @ self.weights)


@dataclass(frozen=True)
class Restoring:
    """The screen should be `picture` again."""

    picture: Screen
    scale: float

    def gap(self, screen: Screen) -> float:
        return self.scale * distance(screen, self.picture)


@dataclass(frozen=True)
class Copying:
    """Two boxes should show the same."""

    first: Box
    second: Box

    def gap(self, screen: Screen) -> float:
        grid = as_grid(screen)
        return _WHOLE_WAY * float((inside(grid, self.first) != inside(grid, self.second)).mean())


@dataclass(frozen=True)
class Bridging:
    """A colour that spreads should reach another."""

    spreading: int
    wanted: int

    def gap(self, screen: Screen) -> float:
        from scipy import ndimage

        grid = inside(as_grid(screen), _INSIDE_PANELS)
        if self.spreading not in grid or self.wanted not in grid:
            return 0.0
        distances = ndimage.distance_transform_cdt(grid != self.spreading, metric="taxicab")
        return float(distances[grid == self.wanted].mean())


type Trend = ColourWeights | Restoring | Copying | Bridging


def counts_of(screen: Screen) -> NDArray[np.intp]:
    return np.bincount(as_grid(screen).ravel(), minlength=COLOURS)


def trends_of(history: History) -> list[Trend]:
    return [*_from_wins(history), *_twin_pictures(history.log.opening)]


def dwindling(opening: NDArray[np.intp], screen: Screen) -> list[ColourWeights]:
    """For each colour other than a ground that this screen has less of, the guess that it should all go."""
    fewer = (counts_of(screen) <= opening - _LEAST_PIXELS // 2) & (opening < PIXELS // 4)
    prices = np.diag(_WHOLE_WAY / np.maximum(opening, 1))
    return [ColourWeights(tuple(row)) for row in prices[fewer].tolist()]


def spreading(opening: Screen, screen: Screen) -> list[Trend]:
    """For each colour that has only grown, the guesses that it should reach the rarest other, and go on."""
    before, now = (inside(as_grid(each), _INSIDE_PANELS) for each in (opening, screen))
    counts = np.bincount(before.ravel(), minlength=COLOURS)
    grown = np.bincount(now[now != before], minlength=COLOURS) >= _LEAST_PIXELS
    grown[before[now != before]] = False
    trends: list[Trend] = []
    for colour in np.flatnonzero(grown & (counts < PIXELS // 4)).tolist():
        others = [n for n in np.argsort(counts).tolist() if _LEAST_PIXELS <= counts[n] < PIXELS // 4]
        trends += [Bridging(colour, other) for other in others if other != colour][:1]
        trends.append(ColourWeights(tuple(-_PER_PIXEL_GROWN * (n == colour) for n in range(COLOURS))))
    return trends


def _from_wins(history: History) -> list[Trend]:
    cleared = [log for log in history.logs if log.cleared]
    if not cleared:
        return []
    opening = history.log.opening
    now = counts_of(opening)
    before = np.array([counts_of(log.opening) for log in cleared])
    after = np.array([counts_of(log.now) for log in cleared])
    dwindled = ((before >= _LEAST_PIXELS) & (4 * after <= before)).all(axis=0) & (now > 0)
    spread = (after >= 2 * before + _LEAST_PIXELS).all(axis=0)
    weights = dwindled / np.maximum(now, 1) if dwindled.any() else -(spread / np.maximum(after[-1], 1))
    trends: list[Trend] = [ColourWeights(tuple((_WHOLE_WAY * weights).tolist()))] if weights.any() else []
    unlike = distance(opening, cleared[-1].now)
    # The same pieces in another order may have to be put back as they were.
    if unlike > PIXELS // 8 and 8 * abs(now - after[-1]).sum() < unlike:
        trends.append(Restoring(cleared[-1].now, _WHOLE_WAY / 2 / unlike))
    return trends


def _twin_pictures(opening: Screen) -> list[Trend]:
    """Rectangles on a ground, of which there are just two of a size, and which differ."""
    grid, by_size = as_grid(opening), defaultdict(set)
    for ground in np.argsort(-counts_of(opening), kind="stable")[:_GROUNDS].tolist():
        for box, own in areas(grid != ground):
            if own.mean() > 0.7 and _SMALLEST_PICTURE <= min(box[2:]) <= max(box[2:]) < SIDE * 3 // 4:
                by_size[box[2:]].add(box)
    twins = [Copying(*sorted(boxes)) for boxes in by_size.values() if len(boxes) == 2]
    return [twin for twin in twins if twin.gap(opening)]
