"""How the camera moved between screens, and the world that they show together."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playproof._record.screens import SIDE, Screen
from playproof._record.steps import RESET, Outcome, Step, Visit
from playproof._workbench.reply import UNKNOWN, Pixels
from playproof._workbench.spelling import as_pixels

type Offset = tuple[int, int]
type Mask = NDArray[np.bool_]

STILL: Offset = (0, 0)
_MARGIN_WIDTH = 8
MARGIN: Mask = np.pad(np.zeros((SIDE - 2 * _MARGIN_WIDTH,) * 2, bool), _MARGIN_WIDTH, constant_values=True)
"""Where games put the bars and counters that stay in place while the world scrolls."""

_CHANCE_OF_CHANGE = 0.05
_FEWEST_CHANGED = 60  # Fewer changed pixels are taken for things that moved before a still camera.
_MOST_UNEXPLAINED = 0.4
_ANOTHER_AREA = 0.4  # The share of pixels that change.
_LEAST_EVIDENCE = 300
_LARGEST_WORLD = 1024


class StitchedWorld(NamedTuple):
    """`cameras` has the screen's top left corner in `pixels`, by the steps that moved it."""

    pixels: Pixels
    cameras: dict[int, Offset]
    other_areas: int


def camera_move(before: Pixels, after: Pixels) -> Offset:
    """How far the camera went. It stood still unless a scroll explains most of what changed."""
    changed = np.count_nonzero(before != after)
    if changed < _FEWEST_CHANGED or (move := _best_place(before, after)) is None:
        return STILL
    return move if _explains(window(before, move), before, after) else STILL


def window(pixels: Pixels, corner: Offset) -> Pixels:
    """The screenful with this top left corner, unknown where it overhangs."""
    x, y = corner
    shown = np.full((SIDE, SIDE), UNKNOWN, np.int8)
    part = pixels[max(y, 0) : max(y + SIDE, 0), max(x, 0) : max(x + SIDE, 0)]
    shown[max(-y, 0) :, max(-x, 0) :][: part.shape[0], : part.shape[1]] = part
    return shown


def frames_of_the_level(step: Step) -> tuple[Screen, ...]:
    """Without those of the next level, which follow a win."""
    frames = step.after.frames
    if step.outcome != Outcome.WON:
        return frames
    return frames[: len(frames) - frames[::-1].index(step.settled)]


def stitch(visit: Visit, *, first_seen: bool) -> StitchedWorld:
    """Each place as it was first or last seen. A screen that overlaps nothing begins another area."""
    last = as_pixels(visit.opening)
    area = _Area()
    area.add(0, last, STILL)
    areas = [area]
    for step, screen, settled in _frames(visit):
        pixels = as_pixels(screen)
        move = STILL if step.action == RESET else camera_move(last, pixels)
        x, y = area.shots[-1].corner
        corner = (x + move[0], y + move[1])
        if move == STILL and not settled:
            continue
        if move == STILL and np.count_nonzero(last != pixels) >= _FEWEST_CHANGED:
            area, corner = _found_again(areas, area, pixels, first=step.action == RESET)
        area.add(step.number, pixels, corner)
        last = pixels
    scrolls = [scroll for each in areas for scroll in each.scrolls()]
    return area.world(_fixed_to_the_screen(scrolls), first_seen, len(areas) - 1)


class _Shot(NamedTuple):
    step: int
    pixels: Pixels
    corner: Offset


@dataclass(eq=False)
class _Area:
    """Screens that overlap."""

    shots: list[_Shot] = field(default_factory=list)

    def add(self, step: int, pixels: Pixels, corner: Offset) -> None:
        self.shots.append(_Shot(step, pixels, corner))

    @property
    def origin(self) -> Offset:
        return min(shot.corner[0] for shot in self.shots), min(shot.corner[1] for shot in self.shots)

    def scrolls(self) -> Iterator[tuple[Pixels, Pixels, Offset]]:
        """Pairs of screens a margin apart, if the camera went that far. A smaller move hides a solid bar."""
        earlier, (left, top) = self.shots[0], self.origin
        reach = max(max(x - left, y - top) for _, _, (x, y) in self.shots)
        for shot in self.shots:
            dx, dy = shot.corner[0] - earlier.corner[0], shot.corner[1] - earlier.corner[1]
            if (apart := max(abs(dx), abs(dy))) >= min(_MARGIN_WIDTH, reach // 2 + 1):
                yield earlier.pixels, shot.pixels, (dx, dy)
                earlier = shot
            elif not apart:
                earlier = shot

    def painted(self, hidden: Mask, first_seen: bool) -> Pixels:
        left, top = self.origin
        # Of the screens from one place, only the one that ends on top matters.
        shots = self.shots[::-1] if first_seen else self.shots
        on_top = list({shot.corner: shot for shot in shots}.values())
        width, height = (max(shot.corner[axis] for shot in on_top) + SIDE for axis in (0, 1))
        canvas = np.full((height - top, width - left), UNKNOWN, np.int8)
        for _, pixels, (x, y) in sorted(on_top, key=lambda shot: shot.step, reverse=first_seen):
            np.copyto(canvas[y - top :, x - left :][:SIDE, :SIDE], pixels, where=~hidden)
        return canvas

    def world(self, hidden: Mask, first_seen: bool, other_areas: int) -> StitchedWorld:
        left, top = self.origin
        ends = list({shot.step: (shot.corner[0] - left, shot.corner[1] - top) for shot in self.shots}.items())
        moves = dict(now for now, before in zip(ends, [(0, None), *ends]) if now[1] != before[1])
        return StitchedWorld(self.painted(hidden, first_seen), moves, other_areas)


def _frames(visit: Visit) -> Iterator[tuple[Step, Screen, bool]]:
    """Each step's frames up to its settled one, which is marked. A pan shows what no settled screen does."""
    for step in visit.steps:
        frames = frames_of_the_level(step)
        yield from ((step, frame, number == len(frames)) for number, frame in enumerate(frames, 1))


def _found_again(areas: list[_Area], current: _Area, pixels: Pixels, *, first: bool) -> tuple[_Area, Offset]:
    """Where a screen belongs that is much unlike the last, as after a reset, an undo or a door."""
    opening, last = areas[0].shots[0], current.shots[-1]
    if first and np.count_nonzero(opening.pixels != pixels) < _FEWEST_CHANGED:
        return areas[0], opening.corner
    for area in sorted(areas, key=lambda area: area is not current):
        canvas, (left, top) = area.painted(np.zeros_like(MARGIN), False), area.origin
        place = _best_place(canvas, pixels) if max(canvas.shape) <= _LARGEST_WORLD else None
        if place and _explains(window(canvas, place), last.pixels, pixels):
            return area, (left + place[0], top + place[1])
    if np.mean(last.pixels != pixels) < _ANOTHER_AREA:
        return current, last.corner
    areas.append(_Area())
    return areas[-1], STILL


def _explains(expected: Pixels, before: Pixels, after: Pixels) -> bool:
    """Where it is known, `expected` is much more like the new screen than the old screen is."""
    judged = (expected != UNKNOWN) & ~(MARGIN & (before == after))
    wrong, changed = (np.count_nonzero(judged & (guess != after)) for guess in (expected, before))
    return bool(changed >= _FEWEST_CHANGED and wrong < _MOST_UNEXPLAINED * changed)


def _fixed_to_the_screen(scrolls: list[tuple[Pixels, Pixels, Offset]]) -> Mask:
    """The pixels of the margin that stay as they are when the camera moves, though the world would not."""
    stayed, against, judged = np.zeros((3, SIDE, SIDE), int)
    for before, after, (dx, dy) in scrolls:
        stayed += before == after
        for screen, expected in ((after, window(before, (dx, dy))), (before, window(after, (-dx, -dy)))):
            judged += expected != UNKNOWN
            against += (expected != UNKNOWN) & (expected != screen)
    fixed: Mask = MARGIN & (stayed > 0.8 * len(scrolls)) & (2 * against > judged)
    return fixed


def _best_place(canvas: Pixels, screen: Pixels) -> Offset | None:
    """Where on the canvas the screen most likely lies, if anywhere. Rare colours that agree count most."""
    from scipy import fft

    shape = [fft.next_fast_len(side + SIDE - 1, real=True) for side in canvas.shape]
    colours, counts = np.unique(screen, return_counts=True)
    miss = np.log(_CHANCE_OF_CHANGE)
    gains = np.log((1 - _CHANCE_OF_CHANGE) * screen.size / counts) - miss
    layers = np.array([canvas != UNKNOWN, *(canvas == colour for colour in colours)], np.float32)
    weights = np.array([np.full(screen.shape, miss), *(g * (screen == c) for c, g in zip(colours, gains))])
    product = fft.rfft2(layers, shape) * fft.rfft2(weights[:, ::-1, ::-1].astype(np.float32), shape)
    evidence = fft.irfft2(product.sum(0), shape)
    y, x = np.unravel_index(evidence.argmax(), evidence.shape)
    return (int(x) - SIDE + 1, int(y) - SIDE + 1) if evidence.max() > _LEAST_EVIDENCE else None
