"""Chooses the tiling that describes a level's screens, and the changes between them, most briefly."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from math import gcd
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playproof._language.model import picture_of
from playproof._learn.history import History, LevelLog
from playproof._learn.pixels import Mask, areas, inside, mask_of
from playproof._learn.seeing.cells import INTERIOR, Tiling
from playproof._learn.seeing.click_marks import around
from playproof._record.screens import SIDE, Screen, as_grid
from playproof.model import Box, Grid, plain_squares, spaced_lattice

_SAMPLE = 10
_SHORTLIST = 4
_LARGEST_PITCH, _LARGEST_OFF_CENTRE = 32, 16
_STRAY_EDGE, _OFF_CENTRE = 0.6, 4
_STRAY_PIXEL, _IDLE_PIXEL = 3, 0.3
_SAME_STYLE, _SAME_TILING = 0.75, 0.9
_CLICKS_TO_KNOW_MARKS = 8
_FRAME_SHARE = 0.7
_DOUBTFUL = 0.02
_MISSED_CHANGE = 25

# Displays lie along the edges, so what changes there says less about the cells.
_WEIGHTS = np.where(mask_of([Box(4, 4, SIDE - 8, SIDE - 8)]), 1.0, _DOUBTFUL)
_NEAR_EDGE = ~mask_of([Box(8, 8, SIDE - 16, SIDE - 16)])


class _Change(NamedTuple):
    """`weights` is 0 for a pixel that stayed, and small for one that may belong to a display or a mark."""

    before: Screen
    after: Screen
    weights: NDArray[np.float64]
    thin: Mask


class TilingChooser:
    """Looks again at a level each time that its changes have doubled in number."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._chosen: dict[int, tuple[int, Tiling]] = {}

    def tiling(self, level: int) -> Tiling:
        steps = [(log, n) for log in self._history.on(level) for n in log.changing]
        basis = len(steps).bit_length() + SIDE * (self._history.on(level)[0].cleared)
        if level not in self._chosen or self._chosen[level][0] != basis:
            sample = steps[:: len(steps) // _SAMPLE + 1] + steps[-1:]
            changes = _without_sparks([self._change(*step) for step in dict.fromkeys(sample)])
            earlier = self._chosen.get(level - 1, (0, None))[1]
            self._chosen[level] = basis, _briefest(self._history.openings[level], changes, earlier)
        return self._chosen[level][1]

    def _change(self, log: LevelLog, position: int) -> _Change:
        history, step = self._history, log.transitions[position]
        before, after = as_grid(step.before), as_grid(step.after)
        thin, clicks = _thin(before) | _thin(after), step.clicks_showing
        doubtful = thin & _NEAR_EDGE
        if history.click_marks.seen or len(history.on(log.level)[0].changing) < _CLICKS_TO_KNOW_MARKS:
            doubtful |= thin & mask_of(map(around, clicks)) | mask_of(around(click, 1) for click in clicks)
        weights = np.where(doubtful, _DOUBTFUL, _WEIGHTS)
        return _Change(
            step.before, step.after, weights * ((before != after) & ~history.bars.mask(log.level)), thin
        )


def _without_sparks(changes: list[_Change]) -> list[_Change]:
    """Where solid things change, thin lines that come and go are more likely ornaments."""
    solid = sum(bool((change.weights[~change.thin] == 1).any()) for change in changes)
    if 5 * solid < 2 * len(changes):
        return changes
    return [one._replace(weights=np.where(one.thin, one.weights * _DOUBTFUL, one.weights)) for one in changes]


def _briefest(opening: Screen, changes: list[_Change], earlier: Tiling | None) -> Tiling:
    edges = np.maximum(_edges(opening), _edges(changes[-1].after if changes else opening))

    def still_cost(tiling: Tiling) -> float:
        cost = _edge_cost(edges, tiling)
        if earlier and earlier.is_spaced == tiling.is_spaced:
            same = (earlier.side, earlier.grid.pitch) == (tiling.side, tiling.grid.pitch)
            return cost * _SAME_STYLE * (_SAME_TILING if same else 1)
        return cost

    plain = sorted(_plain(edges), key=still_cost)
    sides = {1, 2, *(side for change in changes for side in _changed_sides(change))}
    shortlist = plain[:_SHORTLIST] + [
        next((t for t in plain if t.side == n), plain[0]) for n in sorted(sides)
    ]
    costs = {
        tiling: still_cost(tiling) + _change_cost(tiling, changes)
        for tiling in dict.fromkeys([*shortlist, *_spaced(opening)])
    }
    background = int(np.bincount(inside(as_grid(opening), INTERIOR).ravel()).argmax())
    for tiling in sorted(costs, key=costs.__getitem__)[:2] if changes else ():
        figures = replace(tiling, background=background)
        costs[figures] = still_cost(tiling) + _change_cost(figures, changes) + _SAMPLE
    best = min(costs, key=costs.__getitem__)
    trimmed = _without_frame(best, opening)
    return trimmed if _change_cost(trimmed, changes) <= _change_cost(best, changes) + _SAMPLE else best


@lru_cache(maxsize=64)
def _edges(screen: Screen) -> NDArray[np.intp]:
    """How many pixels differ from the one before them, for each column (row 0) and each row (row 1)."""
    pixels = inside(as_grid(screen), INTERIOR)
    counts = [(np.diff(pixels, axis=axis) != 0).sum(axis=1 - axis) for axis in (1, 0)]
    return np.pad(counts, ((0, 0), (INTERIOR.x + 1, INTERIOR.x)))


def _edge_cost(edges: NDArray[np.intp], tiling: Tiling) -> float:
    grid, on = tiling.grid, 0
    for along, start, count in ((edges[0], grid.x, grid.columns), (edges[1], grid.y, grid.rows)):
        for inset in {0, tiling.side % grid.pitch}:
            on += int(along[start + inset : start + count * grid.pitch + 1 : grid.pitch].sum())
    is_centred = {grid.x, grid.y} <= _centred(grid.pitch)
    strays = _STRAY_EDGE * (int(edges.sum()) - on)
    return 2 * on / (tiling.side + grid.pitch) + strays + _OFF_CENTRE * (not is_centred) + 1 / grid.pitch


def _change_cost(tiling: Tiling, changes: list[_Change]) -> float:
    """The cells that changed, the pixels that this leaves unexplained, and those that it wrongly includes."""
    cost = 0.0
    for before, after, weights, _ in changes:
        cells = (tiling.colours(before) != tiling.colours(after)).ravel()
        claimed = np.append(cells, False)[tiling.numbers]
        idle = claimed & (as_grid(before) == as_grid(after))
        spent = np.minimum(weights[claimed] * _STRAY_PIXEL, 1).sum() / tiling.side**2
        cost += spent + _STRAY_PIXEL * weights[~claimed].sum() + _IDLE_PIXEL * idle.sum()
        cost += _MISSED_CHANGE * (not cells.any() and weights.max() == 1)
    return cost * _SAMPLE / max(len(changes), 1)


def _centred(pitch: int) -> set[int]:
    """Engines enlarge a small picture and centre it."""
    return {SIDE % pitch // 2, (SIDE % pitch + pitch) // 2 % pitch} if pitch < 6 else {SIDE % pitch // 2}


def _plain(edges: NDArray[np.intp]) -> Iterator[Tiling]:
    for pitch in range(1, _LARGEST_PITCH + 1):
        for offsets in (sorted(_centred(pitch)), *[range(pitch)] * (pitch <= _LARGEST_OFF_CENTRE)):
            x, y = (max(offsets, key=lambda offset: along[offset::pitch].sum()) for along in edges)
            yield Tiling(Grid(x, y, pitch, (SIDE - x) // pitch, (SIDE - y) // pitch), pitch)


@lru_cache(maxsize=16)
def _spaced(opening: Screen) -> list[Tiling]:
    """A tiling for each group of equal squares that lie on one grid."""
    found = []
    for squares, nearest in {find(picture_of(opening)) for find in (spaced_lattice, plain_squares)}:
        apart = gcd(*(n for box in squares for n in (box.x - squares[0].x, box.y - squares[0].y)))
        for pitch in {nearest, apart} if len(squares) > 2 else ():
            groups = defaultdict(list)
            for box in squares if squares[0].width < pitch < 2 * squares[0].width + 2 else ():
                groups[box.x % pitch, box.y % pitch].append(box[:2])
            for corners in sorted(groups.values(), key=len)[-_SHORTLIST:]:
                (x, y), (columns, rows) = np.min(corners, 0).tolist(), (np.ptp(corners, 0) // pitch).tolist()
                found += [Tiling(Grid(x, y, pitch, columns + 1, rows + 1), squares[0].width)] * (
                    len(corners) > 2
                )
    return sorted(set(found), key=repr)


def _changed_sides(change: _Change) -> Iterator[int]:
    for box, _ in areas(change.weights >= 1)[:_SHORTLIST]:
        yield min(box.width, box.height, _LARGEST_PITCH)


def _without_frame(tiling: Tiling, opening: Screen) -> Tiling:
    """Less the outer rows and columns of one colour, where that is not the colour of the middle."""
    colours, grid = tiling.colours(opening), tiling.grid
    frame = np.bincount(np.concatenate([colours[0], colours[-1], colours[:, 0], colours[:, -1]])).argmax()
    middle = colours[
        grid.rows // 4 : grid.rows - grid.rows // 4, grid.columns // 4 : -(grid.columns // 4) or None
    ]
    if tiling.is_spaced or tiling.side > 4 or frame == np.bincount(middle.ravel()).argmax():
        return tiling
    rows, columns = (np.flatnonzero((colours != frame).mean(axis=axis) > 1 - _FRAME_SHARE) for axis in (1, 0))
    if not (len(rows) and len(columns)):
        return tiling
    (top, bottom), (left, right) = rows[[0, -1]].tolist(), columns[[0, -1]].tolist()
    outside = np.ones(colours.shape, dtype=bool)
    outside[top : bottom + 1, left : right + 1] = False
    clear = np.bincount(tiling.numbers[~_NEAR_EDGE] + 1, minlength=colours.size + 1)[1:].reshape(
        colours.shape
    )
    if (outside & (clear > 0) & (colours != frame)).any():
        return tiling
    x, y = grid.x + left * grid.pitch, grid.y + top * grid.pitch
    return replace(tiling, grid=Grid(x, y, grid.pitch, right - left + 1, bottom - top + 1))


def _thin(pixels: NDArray[np.uint8]) -> Mask:
    """The pixels that lie in no 2 by 2 square of one colour."""
    corner = pixels[:-1, :-1]
    solid = np.pad((corner == pixels[1:, :-1]) & (corner == pixels[:-1, 1:]) & (corner == pixels[1:, 1:]), 1)
    thin: Mask = ~(solid[1:, 1:] | solid[:-1, 1:] | solid[1:, :-1] | solid[:-1, :-1])
    return thin
