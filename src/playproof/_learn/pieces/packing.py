"""Chooses where each piece should go so that together they cover what is wanted, in few moves."""

from itertools import product
from math import inf
from typing import NamedTuple

import numpy as np

from playproof._learn.pieces.goals import ANY_PIECE
from playproof._learn.pieces.layout import Layout
from playproof._learn.pieces.shapes import Colours, Shape
from playproof.model import Box, reflect

type Distances = dict[Box, int]
"""The moves to each place that a piece can reach."""

_POINTS = 64


class _Option(NamedTuple):
    moves: int
    covers: int
    place: Box


class Packing:
    """With `all_of_it` false, one wanted pixel is enough. `effort` is what is left to spend."""

    def __init__(
        self, layout: Layout, wanted: Colours, reach: list[Distances], all_of_it: bool, effort: int
    ) -> None:
        self._layout, self._reach, self._all_of_it, self.effort = layout, reach, all_of_it, effort
        self._shapes = list(layout.shapes.values())
        rows, columns = np.nonzero(wanted >= 0)
        if len(rows) > _POINTS and all_of_it:
            # Pieces move a stride at a time, so one pixel stands for each such square.
            stride = layout.tracking.pace.stride
            classes = rows % stride * stride + columns % stride
            kept = classes == np.bincount(classes).argmax()
            rows, columns = rows[kept], columns[kept]
        self._rows, self._columns, self._colours = rows, columns, wanted[rows, columns]
        self._least = inf
        self._best: dict[int, Box] | None = None

    def places(self) -> dict[int, Box] | None:
        """The new place of each piece that matters, by its number."""
        reflects = self._layout.reflects
        strips = [n for n, shape in enumerate(self._shapes) if shape.is_strip and reflects]
        others = [n for n, shape in enumerate(self._shapes) if not shape.is_strip]
        settings = [dict(zip(strips, boxes)) for boxes in product(*(self._reach[n] for n in strips))]
        for setting in sorted(settings, key=self._moves):
            if self._moves(setting) >= self._least or self.effort < 0:
                break
            mirrors = (self._layout.fixed_mirrors if reflects else []) + list(setting.values())
            options = {n: self._options(self._shapes[n], self._reach[n], mirrors) for n in others}
            self._extend(setting, self._moves(setting), (1 << len(self._rows)) - 1, options)
        return self._best

    def _moves(self, places: dict[int, Box]) -> int:
        return sum(self._reach[n][place] for n, place in places.items())

    def _options(self, shape: Shape, reach: Distances, mirrors: list[Box]) -> list[_Option]:
        """A pixel is covered if it, or one of its own reflections, lies under the piece."""
        points = [(self._columns, self._rows)]
        for mirror in mirrors:
            x, y, *_ = reflect(Box(0, 0, 1, 1), mirror)
            upright = mirror.height > mirror.width
            points += [(x - xs, ys) if upright else (xs, y - ys) for xs, ys in points]
        corners, body = np.array(list(reach))[:, :2] - 1, np.pad(shape.look, 1, constant_values=-1)
        covered = np.zeros((len(reach), len(self._rows)), dtype=bool)
        for xs, ys in points:
            down, across = ys - corners[:, 1:], xs - corners[:, :1]
            shown = body[down.clip(0, body.shape[0] - 1), across.clip(0, body.shape[1] - 1)]
            covered |= (shown == self._colours) | ((shown >= 0) & (self._colours == ANY_PIECE))
        self.effort -= len(reach) // 16
        nearest: dict[int, _Option] = {}
        for (place, moves), bits in zip(reach.items(), np.packbits(covered, axis=1, bitorder="little")):
            if covers := int.from_bytes(bits.tobytes(), "little"):
                nearest.setdefault(covers, _Option(moves, covers, place))
        return list(nearest.values())

    def _extend(
        self, places: dict[int, Box], moves: int, left: int, options: dict[int, list[_Option]]
    ) -> None:
        if not left:
            self._least, self._best = moves, places
            return
        self.effort -= sum(map(len, options.values())) // 16 + 1
        most = {n: max(((o.covers & left).bit_count() for o in own), default=0) for n, own in options.items()}
        spare = sum(most.values()) - left.bit_count() if self._all_of_it else len(self._rows)
        first = left & -left if self._all_of_it else left
        for n, own in options.items() if spare >= 0 and self.effort >= 0 else ():
            rest = {other: theirs for other, theirs in options.items() if other != n}
            for option in own:
                enough = most[n] - (option.covers & left).bit_count() <= spare
                if option.covers & first and enough and moves + option.moves < self._least:
                    remaining = left & ~option.covers if self._all_of_it else 0
                    self._extend(places | {n: option.place}, moves + option.moves, remaining, rest)
