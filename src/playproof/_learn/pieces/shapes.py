"""Recovers a piece's shape by watching it move: its pixels are those that stay the same as seen from it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playproof._learn.pixels import Mask, areas, inside
from playproof._record.screens import COLOURS, SIDE
from playproof.model import Box, is_strip, moved

type Offset = tuple[int, int]
type Colours = NDArray[np.int8]
"""Pixels, with -1 for those that are unknown or not drawn."""

_MOVES_KEPT = 16
_FULL_LINE = SIDE // 3


class Move(NamedTuple):
    before: Colours
    origin: Offset
    after: Colours
    end: Offset


@dataclass(frozen=True, eq=False)
class Shape:
    """`box` is where it stands at offset (0, 0)."""

    box: Box
    look: Colours

    @cached_property
    def body(self) -> Mask:
        return self.look >= 0

    @cached_property
    def colour(self) -> int:
        return int(np.bincount(self.look[self.body]).argmax())

    @property
    def is_strip(self) -> bool:
        return is_strip(self.box)

    def at(self, offset: Offset) -> Mask:
        return placed(self.body, moved(self.box, *offset))


@dataclass(eq=False)
class Piece:
    """Something seen to move. Offsets count from where the level opens."""

    ground: int
    lead: int
    moves: dict[tuple[Offset, Offset], Move] = field(default_factory=dict)
    _shape: Shape | None = None

    def add(self, moves: Iterable[Move]) -> None:
        for move in moves:
            if len(self.moves) < _MOVES_KEPT or not self.has_gone(move.origin[0] == move.end[0]):
                self.moves[move.origin, move.end] = move
                self._shape = None

    def has_gone(self, vertically: bool) -> bool:
        return any((origin[0] == end[0]) == vertically for origin, end in self.moves)

    @property
    def shape(self) -> Shape | None:
        self._shape = self._shape or _shape_of(list(self.moves.values()), self.ground, self.lead)
        return self._shape


def window(pixels: Colours, box: Box) -> Colours:
    """The box's part of a screen. It may reach past the screen's edge."""
    seen = np.full((box.height, box.width), -1, dtype=np.int8)
    left, top = max(box.x, 0), max(box.y, 0)
    part = pixels[top : max(box.y + box.height, 0), left : max(box.x + box.width, 0)]
    seen[top - box.y :, left - box.x :][: part.shape[0], : part.shape[1]] = part
    return seen


def placed(body: Mask, box: Box) -> Mask:
    return window(body.astype(np.int8), Box(-box.x, -box.y, SIDE, SIDE)) > 0


def tallies(views: Iterable[Colours]) -> NDArray[np.intp]:
    """For each colour and pixel, how many of the views show it there."""
    stacked = np.array(list(views))
    size = stacked[0].size
    slots = (stacked.reshape(len(stacked), size) + 1).astype(np.intp) * size + np.arange(size)
    counts = np.bincount(slots.ravel(), minlength=(COLOURS + 1) * size)
    return counts.reshape(-1, *stacked[0].shape)[1:]


def _shape_of(moves: list[Move], ground: int, lead: int) -> Shape | None:
    from scipy import ndimage

    spots = np.concatenate(
        [
            np.argwhere(move.before != move.after)[:, ::-1] - at
            for move in moves
            for at in (move.origin, move.end)
        ]
    )
    corner = spots.min(axis=0)
    frame = Box(*corner.tolist(), *(spots.max(axis=0) - corner + 1).tolist())
    stirred = np.zeros((frame.height, frame.width), dtype=bool)
    stirred[tuple((spots - corner).T[::-1])] = True
    screens = {move.origin: move.before for move in moves} | {move.end: move.after for move in moves}
    counts = tallies(window(pixels, moved(frame, *offset)) for offset, pixels in screens.items())
    steady = (2 * counts.max(axis=0) > np.maximum(counts.sum(axis=0), 2)) & (counts[ground] == 0)
    # The middle of a solid shape never changes, but it lies between edges that do.
    own = steady & (_between(steady & stirred, 0) | _between(steady & stirred, 1))
    # A spot may change colour with what it lies on. It is no hole, since ground never shows through it.
    own |= ndimage.binary_fill_holes(own) & (counts[ground] == 0) & counts.any(axis=0)
    look = np.where(own, counts.argmax(axis=0), -1).astype(np.int8)
    found = areas(ndimage.binary_dilation(own, np.ones((3, 3))))
    if not found:
        return None
    box, _ = max(
        found, key=lambda it: (it[1] & inside(own, it[0])).sum() * (1 + (lead in inside(look, it[0])))
    )
    if strip := _strip(look):
        main = np.bincount(inside(look, strip)[inside(own, strip)]).argmax()
        return Shape(moved(strip, frame.x, frame.y), np.where(inside(own, strip), inside(look, strip), main))
    tight = moved(_bounds(inside(own, box)), box.x, box.y)
    return Shape(moved(tight, frame.x, frame.y), inside(look, tight))


def _between(marks: Mask, axis: int) -> Mask:
    passed = marks.cumsum(axis=axis)
    return marks | ((passed > 0) & (passed < marks.sum(axis=axis, keepdims=True)))


def _strip(look: Colours) -> Box | None:
    """Much may hide a strip across the screen, or seem to move with it. Its fullest lines are its own."""
    for axis in (0, 1):
        counts = (look >= 0).sum(axis=axis, keepdims=True)
        box = _bounds((look >= 0) & (2 * counts > counts.max()))
        if is_strip(box) and counts.max() >= _FULL_LINE:
            return box
    return None


def _bounds(mask: Mask) -> Box:
    (top, left), (bottom, right) = (
        np.argwhere(mask).min(axis=0).tolist(),
        np.argwhere(mask).max(axis=0).tolist(),
    )
    return Box(left, top, min(right - left + 1, SIDE), min(bottom - top + 1, SIDE))
