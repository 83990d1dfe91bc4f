"""Screens as exact text and as PNG, their objects, and what differs between two."""

import io
from collections import Counter
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from playproof._language.model import picture_of
from playproof._record.blank_wins import blank_wins_note, is_blank_win
from playproof._record.palette import PALETTE
from playproof._record.screens import COLOURS, SIDE, Screen, as_grid
from playproof._record.steps import Step
from playproof._workbench.reply import Pixels, at_most, counted
from playproof._workbench.spelling import WHOLE_SCREEN, as_pixels, pixel_rows
from playproof.model import Box, crop, parts

_PNG_SIDE, _LEAST_SCALE = 512, 4
_UNKNOWN_COLOUR = "5B4636"
_MOST_SHAPES, _MOST_PLACES, _MOST_AREAS, _MOST_FRAMES = 60, 40, 12, 40
_LARGEST_SKETCH = 64
_LARGEST_PATCH = 600
_AREAS_IN_A_LINE = 4


def screen_text(pixels: Pixels, region: Box = WHOLE_SCREEN) -> str:
    """A hexadecimal digit a pixel, under the tens and units of x. Equal rows in a run share a line."""
    columns = range(region.x, region.x + region.width)
    lines = [
        f"{'x':>5} {''.join(str(x // 10) for x in columns)}",
        f"{'y':<5} {''.join(str(x % 10) for x in columns)}",
    ]
    for row, run in groupby(
        enumerate(pixel_rows(within(pixels, region)), region.y), key=lambda item: item[1]
    ):
        first, *others = (y for y, _ in run)
        lines.append(f"{f'{first}-{others[-1]}' if others else first:<5} {row}")
    return "\n".join(lines)


def png_of(pixels: Pixels) -> bytes:
    """Unknown pixels get a colour that no game has."""
    from PIL import Image

    scale = max(_PNG_SIDE // max(pixels.shape), _LEAST_SCALE)
    large = (pixels % (COLOURS + 1)).repeat(scale, 0).repeat(scale, 1)
    image = Image.frombytes("P", large.shape[::-1], large.tobytes())
    image.putpalette(bytes.fromhex("".join(PALETTE) + _UNKNOWN_COLOUR))
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


def objects_text(screen: Screen, region: Box = WHOLE_SCREEN) -> str:
    """Connected areas of one colour, with equal ones on one line."""
    places: dict[str, list[str]] = {}
    found = parts(crop(picture_of(screen), region))
    for box, colour, size, _ in sorted(found, key=lambda part: -part.size):
        area = box.width * box.height
        shape = "solid" if size == area else f"{size} pixels"
        if size < area <= _LARGEST_SKETCH:
            mask = within(as_grid(screen), box) == colour
            shape = "/".join("".join("#" if lit else "." for lit in row) for row in mask)
        kind = f"colour {colour} ({colour:x}), {box.width}x{box.height}, {shape}"
        places.setdefault(kind, []).append(f"({box.x},{box.y})")
    lines = [f"{kind}: {' '.join(at_most(_MOST_PLACES, at, ''))}" for kind, at in places.items()]
    head = f"{counted(len(found), 'connected area')} of one colour, largest first, by top left corner:"
    return "\n".join([head, *at_most(_MOST_SHAPES, lines, "; look at a region")])


def changes_line(before: Screen, after: Screen, region: Box = WHOLE_SCREEN) -> str:
    areas = _changed_areas(before, after, region)
    shown = [_area_line(before, after, box) for box in areas]
    return "; ".join(at_most(_AREAS_IN_A_LINE, shown, " areas")) or "no change"


def changes_text(
    before: Screen, after: Screen, region: Box = WHOLE_SCREEN, names: tuple[str, str] = ("before", "after")
) -> str:
    """Each area that differs, as two patches side by side."""
    blocks = []
    for box in _changed_areas(before, after, region):
        lines = [f"{_area_line(before, after, box)}; y, {names[0]}, {names[1]}:"]
        if box.width * box.height > _LARGEST_PATCH and region == WHOLE_SCREEN:
            lines.append(f"  (too large to show unasked: look at the region {','.join(map(str, box))})")
        else:
            pairs = enumerate(zip(_rows(before, box), _rows(after, box)), box.y)
            lines += [f"  {y:<2} {old} {new}" for y, (old, new) in pairs]
        blocks.append("\n".join(lines))
    return "\n".join(at_most(_MOST_AREAS, blocks, " areas; look at a region")) or "No pixel differs."


def animation_text(step: Step, region: Box = WHOLE_SCREEN) -> str:
    frames = (step.before.screen, *step.after.frames)
    lines = [
        f"frame {number}: {changes_line(*pair, region)}" for number, pair in enumerate(pairwise(frames), 1)
    ]
    head = f"{counted(len(lines), 'frame')}, each against the one before:"
    return "\n".join([head, *at_most(_MOST_FRAMES, lines, "; look at one by its number")])


def step_line(step: Step) -> str:
    frames = f", {len(step.after.frames)} frames" if len(step.after.frames) > 1 else ""
    outcome = "" if step.outcome == "playing" else f" LEVEL {step.outcome.upper()}"
    outcome += f" ({blank_wins_note([step.level])})" if is_blank_win(step) else ""
    return f"{step.number}. {step.action}{frames}: {changes_line(step.before.screen, step.settled)}{outcome}"


def within[T: np.generic](grid: NDArray[T], box: Box) -> NDArray[T]:
    return grid[box.y : box.y + box.height, box.x : box.x + box.width]


def swaps_text(before: Pixels, after: Pixels) -> str:
    """How many pixels changed, and their commonest changes of colour. Empty if none did."""
    pairs = zip(before.ravel().tolist(), after.ravel().tolist())
    swaps = Counter(f"{old:x}>{new:x}" for old, new in pairs if old != new)
    commonest = " ".join(swap for swap, _ in swaps.most_common(4)) + " ..." * (len(swaps) > 4)
    return f"{swaps.total()}px {commonest}" if swaps else ""


def areas_of(changed: NDArray[np.bool_]) -> list[Box]:
    """Changed pixels with a gap of at most two between them share an area."""
    from scipy import ndimage

    labels, _ = ndimage.label(ndimage.binary_dilation(changed, np.ones((3, 3), dtype=bool)))
    return [
        Box(columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start)
        for rows, columns in ndimage.find_objects(labels * changed)
    ]


def _rows(screen: Screen, box: Box) -> list[str]:
    return pixel_rows(within(as_pixels(screen), box))


def _area_line(before: Screen, after: Screen, box: Box) -> str:
    swaps = swaps_text(within(as_pixels(before), box), within(as_pixels(after), box))
    return f"{box.width}x{box.height} at ({box.x},{box.y}) {swaps}"


def _changed_areas(before: Screen, after: Screen, region: Box) -> list[Box]:
    changed = np.zeros((SIDE, SIDE), dtype=bool)
    within(changed, region)[:] = within(as_grid(before) != as_grid(after), region)
    return areas_of(changed)
