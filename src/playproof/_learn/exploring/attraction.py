"""A heuristic for the explorer: things that move belong with fixed things that resemble them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from playproof._learn.pixels import Mask, areas, inside, mask_of
from playproof._record.screens import SIDE, Screen, as_grid
from playproof._record.steps import CLICK_ID, Action
from playproof.model import Box

type Shift = tuple[int, int]
type Points = NDArray[np.intp]

_MOST_PIXELS = 600
_MOST_TARGETS = 12
_MARGIN = 3
_OUT_OF_SIGHT = 12.0
_CENTRING = 0.4
_SPECK = 8


@dataclass(eq=False)
class _Shape:
    """An area of one colour on the opening screen."""

    colour: int
    box: Box
    own: Mask
    moves: bool = False

    @cached_property
    def points(self) -> Points:
        return np.argwhere(self.own) + (self.box.y, self.box.x)

    @cached_property
    def outline(self) -> tuple[int, bytes]:
        from scipy import ndimage

        return self.box.width, ndimage.binary_fill_holes(self.own).tobytes()


@dataclass(frozen=True, eq=False)
class Bond:
    """The moving pixels of one colour, and the shapes that they are drawn to."""

    colour: int
    fixed: Mask
    targets: tuple[_Shape, ...]
    several: bool

    @cached_property
    def centre(self) -> NDArray[np.float64]:
        middle: NDArray[np.float64] = np.concatenate([target.points for target in self.targets]).mean(axis=0)
        return middle

    @cached_property
    def to_targets(self) -> NDArray[np.int32]:
        mask = mask_of(())
        for target in self.targets:
            inside(mask, target.box)[:] |= target.own
        return _distances(mask)


class Gap:
    """How far, in pixels, one screen is from closing one bond."""

    def __init__(self, bond: Bond, screen: Screen) -> None:
        self._bond = bond
        moving = (as_grid(screen) == bond.colour) & ~bond.fixed
        self._to_movers = _distances(moving).astype(np.int8) if moving.any() else None
        found = areas(moving, corners=True)[:_MOST_TARGETS] if bond.several else []
        self._movers = [np.argwhere(own) + (box.y, box.x) for box, own in found]
        self._centre = np.argwhere(moving).mean(axis=0) if moving.any() else bond.centre
        self._known: dict[Shift, float] = {}

    def after(self, shift: Shift) -> float:
        """The gap if the moving pixels were shifted by (down, right)."""
        if self._to_movers is None:
            return _OUT_OF_SIGHT
        if shift not in self._known:
            reach = [_at(self._to_movers, target.points - shift).mean() for target in self._bond.targets]
            arrive = [_at(self._bond.to_targets, points + shift).min() for points in self._movers]
            off_centre = abs(self._centre + shift - self._bond.centre).sum()
            self._known[shift] = float(2 * np.mean(reach) + sum(arrive) + _CENTRING * off_centre)
        return self._known[shift]


class Attraction:
    """Watches one level for what moves, and how each action last moved it."""

    def __init__(self, opening: Screen) -> None:
        grid = self._opening = as_grid(opening)
        counts = np.bincount(grid.ravel())
        self._shapes = [
            _Shape(colour, box, own)
            for colour in np.flatnonzero((counts > 0) & (counts <= _MOST_PIXELS)).tolist()
            for box, own in areas(grid == colour, corners=True)
        ]
        self.shifts: dict[Action, dict[int, Shift]] = {}
        self._latest: dict[Action, dict[int, Shift]] = {}
        self.bonds: list[Bond] = []

    def watch(self, before: Screen, action: Action, after: Screen) -> None:
        old, new = as_grid(before), as_grid(after)
        changed = old != new
        moved = {}
        for colour in sorted(
            {shape.colour for shape in self._shapes} & set(np.unique(old[changed]).tolist())
        ):
            left, reached = changed & (old == colour), changed & (new == colour)
            if 2 * min(left.sum(), reached.sum()) > max(left.sum(), reached.sum()):
                moved[colour] = left, reached
        if moved:
            shifts = {colour: _way(*masks) for colour, masks in moved.items()}
            # A click may do something else each time, so it has to repeat itself before it is trusted.
            trusted = action.id != CLICK_ID or shifts == self._latest.get(action)
            self._latest[action], self.shifts[action] = shifts, shifts if trusted else {}
        stirred = [
            shape
            for colour, (left, reached) in moved.items()
            if self._is_new(colour, reached)
            for shape in self._vacated(colour, left)
            if not shape.moves
        ]
        for shape in stirred:
            shape.moves = True
        if stirred:
            self.bonds = self._bonds()

    def _vacated(self, colour: int, left: Mask) -> list[_Shape]:
        """A speck that vanishes while more of its colour moves was probably just covered."""
        shapes = [s for s in self._shapes if s.colour == colour and (inside(left, s.box) & s.own).any()]
        return [shape for shape in shapes if _SPECK * len(shape.points) >= left.sum()]

    def _is_new(self, colour: int, reached: Mask) -> bool:
        """The colour has mostly reached places where the level did not open with it."""
        return bool(2 * (reached & (self._opening != colour)).sum() > reached.sum())

    def _bonds(self) -> list[Bond]:
        """Each colour that moves takes the fixed shapes most like it, unless another is more like them."""
        fixed = [shape for shape in self._shapes if not shape.moves and _is_object(shape.box)]
        movers = [shape for shape in self._shapes if shape.moves]
        likeness = {(mover, shape): _likeness(mover, shape) for mover in movers for shape in fixed}
        bonds = []
        for colour in sorted({mover.colour for mover in movers}):
            own = [mover for mover in movers if mover.colour == colour]
            scores = {shape: max(likeness[mover, shape] for mover in own) for shape in fixed}
            scores = {
                s: n for s, n in scores.items() if n and n == max(likeness[mover, s] for mover in movers)
            }
            targets = tuple(shape for shape, score in scores.items() if score == max(scores.values()))
            if 0 < len(targets) <= _MOST_TARGETS:
                still = mask_of(())
                for shape in self._shapes:
                    inside(still, shape.box)[:] |= shape.own & (shape.colour == colour and not shape.moves)
                bonds.append(Bond(colour, still, targets, several=len(own) > 1 or len(targets) == 1))
        return bonds


def _likeness(mover: _Shape, shape: _Shape) -> int:
    """A twin of something that moves probably moves too, so it is no target."""
    size, other = sorted(mover.box[2:]), sorted(shape.box[2:])
    same_colour = mover.colour == shape.colour
    if same_colour and size == other and mover.own.sum() == shape.own.sum():
        return 0
    if mover.outline == shape.outline and not all(mover.outline[1]):
        return 4
    fits = size[0] > 2 and other in (size, [side + 2 for side in size])
    return 2 * same_colour + fits


def _is_object(box: Box) -> bool:
    x, y, width, height = box
    return max(width, height) < SIDE * 3 // 4 and min(x + width, y + height, SIDE - x, SIDE - y) > _MARGIN


def _way(left: Mask, reached: Mask) -> Shift:
    """Only the direction of a move can be trusted, so this is a short step in it."""
    way = np.argwhere(reached).mean(axis=0) - np.argwhere(left).mean(axis=0)
    down, right = np.rint(2 * way / max(abs(way).max(), 1e-9)).astype(int).tolist()
    return down, right


def _distances(mask: Mask) -> NDArray[np.int32]:
    from scipy import ndimage

    distances: NDArray[np.int32] = ndimage.distance_transform_cdt(~mask, metric="taxicab")
    return distances


def _at[T: np.generic](values: NDArray[T], points: Points) -> NDArray[T]:
    clipped = points.clip(0, SIDE - 1)
    found: NDArray[T] = values[clipped[:, 0], clipped[:, 1]]
    return found
