"""Buttons that move colours round rings of tiles. Pressing them shows which rings, level by level."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from playproof._language.model import picture_of
from playproof._learn.history import Transition
from playproof._learn.pixels import Mask, click_within, from_digits, inside
from playproof._learn.seeing.cells import each
from playproof._learn.seeing.settings import Setting
from playproof._record.screens import Screen, as_grid
from playproof._record.steps import Action
from playproof.model import Box, colour_around, contains, overlaps, parts

_LARGEST_BUTTON = 16
_SMALLEST_BUTTON = 6
_IMPOSSIBLE = 1e9


@dataclass(frozen=True, eq=False)
class Button:
    """`possible[i, j]` holds while every press allows that tile i's colour goes to tile j."""

    box: Box
    click: Action
    colour: int
    presses: int
    possible: Mask
    goes_to: tuple[int, ...]

    @cached_property
    def doubts(self) -> list[list[int]]:
        """For each tile whose colour could come from several tiles, those tiles."""
        sources = {tuple(np.flatnonzero(column).tolist()) for column in self.possible.T}
        return [list(tiles) for tiles in sorted(sources) if len(tiles) > 1]

    @cached_property
    def rings(self) -> list[list[int]]:
        rings: list[list[int]] = []
        for first, following in enumerate(self.goes_to):
            if following != first and not any(first in ring for ring in rings):
                rings.append([first])
                while (following := self.goes_to[rings[-1][-1]]) != first:
                    rings[-1].append(following)
        return rings


@lru_cache(maxsize=64)
def buttons_of(setting: Setting, steps: Sequence[Transition]) -> tuple[Button, ...]:
    """A level's small things other than tiles, and what pressing them did."""
    tiling = setting.tiling
    boxes = tuple(map(tiling.box, each(setting.tiles)))
    numbers = [cell.bit_length() - 1 for cell in each(setting.tiles)]
    things = _things(setting.opening, boxes) if boxes else []
    possible = [np.ones((len(boxes), len(boxes)), dtype=bool) for _ in things]
    presses = [0] * len(things)
    for step in steps:
        action = step.action
        pressed = next((n for n, (box, *_) in enumerate(things) if contains(box, action.x, action.y)), None)
        if pressed is None or not step.is_click:
            continue
        before, after = (tiling.colours(screen).ravel()[numbers] for screen in (step.before, step.after))
        # A click on a bare corner of a button's box may miss it.
        if sorted(before) == sorted(after) and ((before != after).any() or action == things[pressed][1]):
            possible[pressed] &= before[:, None] == after
            presses[pressed] += 1
    return tuple(
        Button(*thing, count, allowed, _likeliest(setting.opening, boxes, allowed.tobytes()))
        for thing, count, allowed in zip(things, presses, _pooled(possible))
    )


@lru_cache(maxsize=32)
def _things(screen: Screen, cells: tuple[Box, ...]) -> list[tuple[Box, Action, int]]:
    """The outermost small parts that are clear of the cells: each one's box, a click on it, its colour."""
    small = [
        part
        for part in parts(picture_of(screen))
        if part.size >= _SMALLEST_BUTTON
        and 1 < min(part.box[2:]) <= max(part.box[2:]) <= _LARGEST_BUTTON
        and not any(overlaps(part.box, cell) for cell in cells)
    ]
    things = []
    for part in small:
        x, y, width, height = part.box
        if not any(
            other.box != part.box
            and contains(other.box, x, y)
            and contains(other.box, x + width - 1, y + height - 1)
            for other in small
        ):
            own = inside(from_digits(part.picture.mask), part.box)
            things.append((part.box, click_within(part.box, own), part.colour))
    return things


def _pooled(possible: list[Mask]) -> list[Mask]:
    """Two buttons that move things, and could undo or copy each other, are presumed to share evidence."""
    pooled = list(possible)
    moving = [n for n, allowed in enumerate(possible) if not allowed.diagonal().all()]
    for one in moving:
        for other in moving:
            shared = ~possible[one].diagonal() & ~possible[other].diagonal()
            for theirs in (possible[other].T, possible[other]) if one != other and shared.sum() >= 2 else ():
                if _assigned(joint := pooled[one] & theirs, np.zeros(joint.shape)) is not None:
                    pooled[one] = joint
                    break
    return pooled


def _assigned(possible: Mask, costs: NDArray[np.float64]) -> list[int] | None:
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(np.where(possible, costs, _IMPOSSIBLE))
    return list(columns.tolist()) if possible[rows, columns].all() else None


@lru_cache(maxsize=1024)
def _likeliest(screen: Screen, boxes: tuple[Box, ...], packed: bytes) -> tuple[int, ...]:
    """The possible permutation with the shortest hops, its long hops rerouted along neighbouring tiles."""
    possible = np.frombuffer(packed, dtype=bool).reshape(len(boxes), len(boxes))
    if possible.diagonal().all():
        return tuple(range(len(boxes)))
    distances, adjacent = _geometry(screen, boxes)
    goes_to = _assigned(possible, np.where(adjacent, distances, 2 * distances)) or list(range(len(boxes)))
    for origin, end in enumerate(list(goes_to)):
        doubtful = not adjacent[origin, end] or goes_to[end] == origin
        if origin != end and doubtful and possible[origin].sum() > 1:
            way = _detour(origin, end, possible & adjacent, goes_to, boxes)
            for tile, following in pairwise(way):
                goes_to[tile] = following
    return tuple(goes_to)


@lru_cache(maxsize=32)
def _geometry(screen: Screen, boxes: tuple[Box, ...]) -> tuple[NDArray[np.float64], Mask]:
    """Squared distances, and which tiles are neighbours: the nearest, and joined if tracks are drawn."""
    centres = np.array([(x + width // 2, y + height // 2) for x, y, width, height in boxes])
    distances = ((centres[:, None] - centres) ** 2).sum(axis=2).astype(float)
    near = (distances > 0) & (distances <= distances[distances > 0].min())
    between = (centres[:, None] + centres) // 2
    grounds = np.array([colour_around(picture_of(screen), box) for box in boxes])
    tracked = near & (as_grid(screen)[between[..., 1], between[..., 0]] != np.bincount(grounds).argmax())
    return distances, tracked if tracked.sum() >= len(boxes) else near


def _detour(origin: int, end: int, hops: Mask, goes_to: list[int], boxes: tuple[Box, ...]) -> list[int]:
    """The straightest way from one tile to another through tiles that are on no ring yet."""
    queue, done = [(0, [origin])], set()
    while queue:
        cost, way = heapq.heappop(queue)
        if way[-1] == end:
            return way
        if tuple(way[-2:]) in done:
            continue
        done.add(tuple(way[-2:]))
        for tile in np.flatnonzero(hops[way[-1]]).tolist():
            if tile not in way and (len(way) > 1 if tile == end else goes_to[tile] == tile):
                first, middle, last = (boxes[n] for n in (way[-2:][0], way[-1], tile))
                straight = (first.x + last.x, first.y + last.y) == (2 * middle.x, 2 * middle.y)
                heapq.heappush(queue, (cost + (1 if straight else 3), [*way, tile]))
    return []
