"""A step's animation summed up as what moved where."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from playproof._record.screens import SIDE
from playproof._record.steps import Step
from playproof._workbench.reply import UNKNOWN, Pixels, at_most, counted
from playproof._workbench.scrolling import (
    MARGIN,
    STILL,
    Mask,
    Offset,
    camera_move,
    frames_of_the_level,
    window,
)
from playproof._workbench.spelling import WHOLE_SCREEN, as_pixels
from playproof._workbench.views import areas_of, swaps_text, within
from playproof.model import Box, grown, moved, overlaps

_LARGEST_THING = 600
_MOST_ALIKE = 64
_MOST_LINES, _MOST_LEGS = 20, 12


class _Patch(NamedTuple):
    """A connected area of one colour. Its `shape` is the bytes of its mask."""

    colour: int
    shape: bytes
    box: Box

    @property
    def look(self) -> tuple[int, int, bytes]:
        return self.colour, self.box.width, self.shape


@dataclass
class _Track:
    """Patches that move as one, from where they first stood. `moves` is by frame."""

    patches: list[_Patch]
    moves: dict[int, Offset] = field(default_factory=dict)

    @property
    def box(self) -> Box:
        return _hull([patch.box for patch in self.patches])

    @property
    def end(self) -> Box:
        return moved(self.box, *_total(self.moves))


def motion_text(step: Step, region: Box = WHOLE_SCREEN) -> str:
    """Places are those of the screen before the step, so a scroll is told once, as the camera's move."""
    frames = [as_pixels(screen) for screen in (step.before.screen, *frames_of_the_level(step))]
    camera = {number: camera_move(*pair) for number, pair in enumerate(pairwise(frames), 1)}
    tracks, leftovers = _followed(frames, camera)
    lines = []
    if panned := {number: move for number, move in camera.items() if move != STILL}:
        lines.append(f"The camera: {_legs_text(panned)}. Places below are on the screen before the step.")
    things = [
        one
        for one in _joined(tracks)
        if region == WHOLE_SCREEN or overlaps(_hull([one.box, one.end]), region)
    ]
    lines += at_most(_MOST_LINES, list(map(_track_text, things)), " things; look at a region")
    after = window(frames[-1], _total({number: (-x, -y) for number, (x, y) in camera.items()}))
    after = np.where(MARGIN & (after == UNKNOWN), frames[-1], after)
    lines += at_most(_MOST_LINES, list(_others(frames[0], after, leftovers, region)), " areas")
    return "\n".join([f"In {counted(len(camera), 'frame')}:", *(lines or ["nothing changed."])])


def _followed(frames: list[Pixels], camera: dict[int, Offset]) -> tuple[list[_Track], dict[int, Mask]]:
    """Each patch that moved, and for each frame the changed pixels that no move explains."""
    tracks: list[_Track] = []
    ends: dict[_Patch, _Track] = {}
    leftovers: dict[int, Mask] = {}
    x, y = STILL
    for number, (earlier, later) in enumerate(pairwise(frames), 1):
        before, after = _aligned(earlier, later, camera[number])
        unexplained = before != after
        arrived = {}
        for old, new in _pairs(before, after):
            for patch in (old, new):
                within(unexplained, grown(patch.box, 1) if min(patch.box[:2]) else patch.box)[:] = False
            old, new = (patch._replace(box=moved(patch.box, x, y)) for patch in (old, new))
            if (track := ends.pop(old, None)) is None:
                tracks.append(track := _Track([old]))
            track.moves[number] = (new.box.x - old.box.x, new.box.y - old.box.y)
            arrived[new] = track
        ends |= arrived
        leftovers[number] = window(unexplained.astype(np.int8), (-x, -y)) > 0
        x, y = x + camera[number][0], y + camera[number][1]
    return tracks, leftovers


def _aligned(before: Pixels, after: Pixels, move: Offset) -> tuple[Pixels, Pixels]:
    """Both as the first camera saw them, without what only one shows or what is fixed to the screen."""
    if move == STILL:
        return before, after
    back, fixed = (-move[0], -move[1]), MARGIN & (before == after)
    after = window(after, back)
    unsure = (after == UNKNOWN) | (before != after) & (fixed | (window(fixed.astype(np.int8), back) > 0))
    return np.where(unsure, np.int8(UNKNOWN), before), np.where(unsure, np.int8(UNKNOWN), after)


def _pairs(before: Pixels, after: Pixels) -> Iterator[tuple[_Patch, _Patch]]:
    """Each patch that went, with the nearest like it that came."""
    changed = before != after
    gone, come = _patches(before, changed), _patches(after, changed)
    for look, olds in gone.items():
        news = come.get(look, [])
        if max(len(olds), len(news)) > _MOST_ALIKE:
            continue
        taken: set[tuple[bool, _Patch]] = set()
        for old, new in sorted(product(olds, news), key=lambda pair: _distance(pair[0].box, pair[1].box)):
            if taken.isdisjoint(both := {(False, old), (True, new)}):
                taken |= both
                yield old, new


def _patches(pixels: Pixels, changed: Mask) -> dict[tuple[int, int, bytes], list[_Patch]]:
    """Those that hold a changed pixel, by their look."""
    from scipy import ndimage

    found: dict[tuple[int, int, bytes], list[_Patch]] = {}
    for colour in np.unique(pixels[changed]).tolist():
        labels, _ = ndimage.label(pixels == colour, np.ones((3, 3)))
        spans = ndimage.find_objects(labels)
        for label in filter(None, np.unique(labels[changed]).tolist()):
            rows, columns = spans[label - 1]
            if (mask := labels[rows, columns] == label).sum() <= _LARGEST_THING:
                patch = _Patch(colour, mask.tobytes(), Box(columns.start, rows.start, *mask.shape[::-1]))
                found.setdefault(patch.look, []).append(patch)
    return found


def _joined(tracks: list[_Track]) -> list[_Track]:
    """Patches that touch and move alike are one thing."""
    things: list[_Track] = []
    for track in tracks:
        near = [one for one in things if one.moves == track.moves and overlaps(grown(one.box, 1), track.box)]
        things = [one for one in things if one not in near]
        things.append(_Track([patch for one in (*near, track) for patch in one.patches], track.moves))
    things = [thing for thing in things if not any(_is_marking(thing, other) for other in things)]
    return sorted(things, key=lambda thing: (min(thing.moves), -thing.box.width * thing.box.height))


def _is_marking(small: _Track, large: _Track) -> bool:
    """One of a row of like spots on a thing seems to jump from its back to its front as it moves."""
    pairs = ((small.box, large.box), (small.end, large.end))
    inside = all(inner != outer and _hull([inner, outer]) == outer for inner, outer in pairs)
    return inside and small.moves.keys() == large.moves.keys()


def _hull(boxes: list[Box]) -> Box:
    x, y = min(box.x for box in boxes), min(box.y for box in boxes)
    right, bottom = max(box.x + box.width for box in boxes), max(box.y + box.height for box in boxes)
    return Box(x, y, right - x, bottom - y)


def _others(before: Pixels, after: Pixels, leftovers: dict[int, Mask], region: Box) -> Iterator[str]:
    """What appeared, vanished, changed colour or flashed."""
    changed = np.zeros((SIDE, SIDE), bool)
    within(changed, region)[:] = within(np.any(list(leftovers.values()), axis=0), region)
    for box in areas_of(changed):
        numbers = [number for number, mask in leftovers.items() if within(mask, box).any()]
        known = within(changed & (after != UNKNOWN), box)
        swaps = swaps_text(within(before, box)[known], within(after, box)[known])
        result = swaps or ("ends as it began" if known.any() else "ends out of sight")
        when = _frames_text(numbers[0], numbers[-1])
        yield f"{box.width}x{box.height} at ({box.x},{box.y}) changes in {when}: {result}"


def _track_text(track: _Track) -> str:
    box, end = track.box, track.end
    colours = "".join(sorted({f"{patch.colour:x}" for patch in track.patches}))
    return (
        f"{box.width}x{box.height} of colour {'+'.join(colours)} moves from ({box.x},{box.y}) "
        f"to ({end.x},{end.y}): {_legs_text(track.moves)}"
    )


def _legs_text(moves: dict[int, Offset]) -> str:
    """Moves in one direction, one after another, are told as one."""
    legs: list[dict[int, Offset]] = []
    for number, move in moves.items():
        if legs and (np.sign(_total(legs[-1])) == np.sign(move)).all():
            legs[-1][number] = move
        else:
            legs.append({number: move})
    texts = [f"{_way_text(*_total(leg))} in {_frames_text(min(leg), max(leg))}" for leg in legs]
    return ", ".join(at_most(_MOST_LEGS, texts, ""))


def _way_text(dx: int, dy: int) -> str:
    ways = (("right", dx), ("left", -dx), ("down", dy), ("up", -dy))
    return " and ".join(f"{way} {length}" for way, length in ways if length > 0)


def _frames_text(first: int, last: int) -> str:
    return f"frame {first}" if first == last else f"frames {first}-{last}"


def _total(moves: dict[int, Offset]) -> Offset:
    return sum(dx for dx, _ in moves.values()), sum(dy for _, dy in moves.values())


def _distance(first: Box, second: Box) -> int:
    return (first.x - second.x) ** 2 + (first.y - second.y) ** 2
