"""Finds counter bars by how they behave: a thin strip that changes colour a little at a time from one end."""

from dataclasses import dataclass, field, replace
from math import inf
from typing import NamedTuple

import numpy as np

from playproof._learn.pixels import Mask, areas, inside, mask_of
from playproof._record.screens import SIDE, Grid, Screen, as_grid
from playproof.model import Bar, Box, Rounding, Side, bar_length, end_of, moved, overlaps

_MARGIN = 5
_THICKEST = 4
_SHORTEST = 8
_LONGEST_TICK = 8
_PIPS = 5
_INWARDS = {Side.LEFT: (1, 0), Side.RIGHT: (-1, 0), Side.TOP: (0, 1), Side.BOTTOM: (0, -1)}
_OPPOSITE = {Side.LEFT: Side.RIGHT, Side.RIGHT: Side.LEFT, Side.TOP: Side.BOTTOM, Side.BOTTOM: Side.TOP}


class _Tick(NamedTuple):
    """A small rectangle that changed colour. `run` lists the moves on which the ticks leading to it came."""

    box: Box
    full: int
    empty: int
    first: Box
    run: tuple[int, ...]


@dataclass
class _LevelBars:
    opening: Grid
    bars: list[Bar] = field(default_factory=list)
    ticks: list[_Tick] = field(default_factory=list)
    mask: Mask = field(default_factory=lambda: mask_of(()))
    moves: int = 0
    allowance: float = inf
    pips: dict[tuple[Box, int, int], list[tuple[int, Box]]] = field(default_factory=dict)


class BarFinder:
    """The bars of each level. A bar found on one level is looked for at once on the next."""

    def __init__(self) -> None:
        self._levels: dict[int, _LevelBars] = {}

    def bars(self, level: int) -> list[Bar]:
        return self._levels[level].bars if level in self._levels else []

    def mask(self, level: int) -> Mask:
        return self._levels[level].mask

    def open(self, level: int, screen: Screen) -> None:
        if level not in self._levels:
            known = self._levels[level] = _LevelBars(as_grid(screen))
            for bar in self.bars(level - 1):
                start = end_of(bar.box, bar.empties_from, 1)
                self._add(known, _strip(known.opening, start, bar.empties_from, bar.full, bar.empty))
        self.restart(level)

    def restart(self, level: int) -> None:
        self._levels[level].ticks.clear()
        self._levels[level].pips.clear()
        self._levels[level].moves = 0

    def watch(self, level: int, before: Screen, after: Screen) -> None:
        known = self._levels[level]
        known.moves += 1
        old, new = as_grid(before), as_grid(after)
        known.bars = [_recoloured(bar, old, new) for bar in known.bars]
        changed = (old != new) & ~known.mask
        for box, own in areas(changed) if changed.any() else ():
            if max(box.width, box.height) > _LONGEST_TICK or not own.all():
                continue
            full, empty = int(old[box.y, box.x]), int(new[box.y, box.x])
            if (inside(old, box) == full).all() and (inside(new, box) == empty).all():
                tick = _continued(_Tick(box, full, empty, box, (known.moves,)), known.ticks, new)
                self._add(known, _visible_bar(known.opening, tick) or _growing_bar(known.opening, tick))
                known.ticks = [*known.ticks[-32:], tick]
                _mask_if_pips(known, tick, new)
        if (left := self.moves_left(level, after)) < inf:
            known.allowance = known.moves + left

    def allowance(self, level: int) -> float:
        """About how many moves an attempt may have."""
        return self._levels[level].allowance

    def moves_left(self, level: int, screen: Screen) -> float:
        """A guess from the pace at which this attempt has emptied the longest bar."""
        known = self._levels[level]
        bar = max(known.bars, key=bar_length, default=None)
        gone = emptied(bar, screen) if bar else 0
        return (bar_length(bar) - gone) * known.moves / gone if bar and gone > 2 else inf

    def ran_out(self, level: int, screen: Screen) -> bool:
        return any(emptied(bar, screen) >= bar_length(bar) - 1 for bar in self.bars(level))

    def _add(self, known: _LevelBars, bar: Bar | None) -> None:
        if bar and not any(overlaps(bar.box, other.box) for other in known.bars):
            known.bars.append(bar)
            known.mask = known.mask | mask_of([bar.box])


def emptied(bar: Bar, screen: Screen) -> int:
    """How much of the bar's length the screen shows as empty."""
    thickness = bar.box.width * bar.box.height // bar_length(bar)
    return int(np.count_nonzero(inside(as_grid(screen), bar.box) == bar.empty)) // thickness


def _recoloured(bar: Bar, old: Grid, new: Grid) -> Bar:
    """A bar taken over from the last level may empty to another colour on this one."""
    first = end_of(bar.box, bar.empties_from, 1)
    shown = int(new[first.y, first.x])
    return (
        replace(bar, empty=shown) if (inside(old, bar.box) == bar.full).all() and shown != bar.full else bar
    )


def _continued(tick: _Tick, earlier: list[_Tick], now: Grid) -> _Tick:
    for other in reversed(earlier):
        alike = (other.full, other.empty) == (tick.full, tick.empty)
        if alike and _side_followed(other.box, tick.box) and (inside(now, other.first) == tick.empty).all():
            return tick._replace(first=other.first, run=other.run + tick.run)
    return tick


def _side_followed(earlier: Box, later: Box) -> Side | None:
    """The side that a bar empties from, if one tick comes straight after the other."""
    for side, (dx, dy) in _INWARDS.items():
        far_end = end_of(earlier, _OPPOSITE[side], 1)
        if moved(far_end, dx, dy) == end_of(later, side, 1):
            return side
    return None


def _visible_bar(opening: Grid, tick: _Tick) -> Bar | None:
    """One tick is enough at the end of a slender strip that stands out."""
    for side, (dx, _) in _INWARDS.items():
        if (tick.box.height if dx else tick.box.width) <= _THICKEST:
            bar = _strip(opening, end_of(tick.box, side, 1), side, tick.full, tick.empty)
            if not bar or bar.box == tick.box or not _stands_alone(opening, bar):
                continue
            if _near_edge(bar.box) or bar_length(bar) >= SIDE - 4:
                return bar
    return None


def _growing_bar(opening: Grid, tick: _Tick) -> Bar | None:
    """On bare ground it takes three at an even pace, for a bar that grows in fits may show progress."""
    gaps = np.diff(tick.run[-3:])
    if len(gaps) < 2 or abs(gaps[0] - gaps[1]) > 1:
        return None
    dx, dy = np.sign([tick.box.x - tick.first.x, tick.box.y - tick.first.y]).tolist()
    side = next((side for side, way in _INWARDS.items() if way == (dx, dy)), None)
    bar = side and _strip(opening, end_of(tick.first, side, 1), side, tick.full, tick.empty)
    return bar if bar and _near_edge(bar.box) and min(bar.box.width, bar.box.height) <= 2 else None


def _mask_if_pips(known: _LevelBars, tick: _Tick, now: Grid) -> None:
    """A row of separate marks that go out at an even pace is no bar to model, but it is no state either."""
    x, y, width, height = tick.box
    for line in (Box(0, y, SIDE, height), Box(x, 0, width, SIDE)):
        if _near_edge(line) and min(line[2:]) < _THICKEST:
            pips = known.pips.setdefault((line, tick.full, tick.empty), [])
            pips.append((known.moves, tick.box))
            gaps = np.diff([move for move, _ in pips[-_PIPS:]])
            lasting = all((inside(now, box) == tick.empty).all() for _, box in pips[-_PIPS:])
            if (
                len({box for _, box in pips[-_PIPS:]}) == _PIPS
                and lasting
                and 0 < gaps.min() >= gaps.max() - 1
            ):
                known.mask = known.mask | mask_of([line])


def _strip(opening: Grid, start: Box, side: Side, full: int, empty: int) -> Bar | None:
    """The run of the full colour that begins with the slice `start`."""
    dx, dy = _INWARDS[side]
    length = 0
    while True:
        piece = moved(start, dx * length, dy * length)
        if not (0 <= piece.x < SIDE and 0 <= piece.y < SIDE and (inside(opening, piece) == full).all()):
            break
        length += 1
    if length < _SHORTEST:
        return None
    last = moved(start, dx * (length - 1), dy * (length - 1))
    size = (length, start.height) if dx else (start.width, length)
    return Bar(Box(min(start.x, last.x), min(start.y, last.y), *size), side, full, empty, Rounding.FLOOR)


def _stands_alone(opening: Grid, bar: Bar) -> bool:
    x, y, width, height = bar.box
    around = inside(opening, Box(x - 1, y - 1, width + 2, height + 2))
    slender = max(width, height) >= 4 * min(width, height)
    return slender and int(np.count_nonzero(around == bar.full)) <= width * height + max(width, height) // 4


def _near_edge(box: Box) -> bool:
    low, high = (box.y, box.y + box.height) if box.width > box.height else (box.x, box.x + box.width)
    return high <= _MARGIN or low >= SIDE - _MARGIN
