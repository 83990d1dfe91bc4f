"""Finds a canvas, its reference picture, the swatches of ink, and the tool that shows the chosen one."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from playproof._language.model import picture_of
from playproof._learn.evidence import Evidence, Trial
from playproof._learn.pixels import Mask, areas, inside, mask_of
from playproof._record.screens import Screen, as_grid
from playproof.model import Box, Part, colour_around, contains, grown, parts

_SMALLEST_CANVAS = 5
_LARGEST_SWATCH = 8


class SwatchLook(NamedTuple):
    """A swatch's size and the colour round it. `chosen` is a click on `box` that chose one."""

    width: int
    height: int
    border: int
    box: Box
    chosen: Trial


class Sighting(NamedTuple):
    """The ink on a screen, its patches with the largest first, and all the pixels of the tool."""

    ink: int
    patches: tuple[Box, ...]
    tool: Mask


@dataclass(frozen=True)
class Easel:
    """One level's fixed parts."""

    opening: Screen
    ground: int
    canvas: Box
    reference: Box
    look: SwatchLook | None

    @cached_property
    def small_parts(self) -> list[Part]:
        return [
            part
            for part in parts(picture_of(self.opening))
            if 1 < part.size == part.box.width * part.box.height
            and max(part.box[2:]) <= _LARGEST_SWATCH
            and not self.pictures[part.box.y, part.box.x]
        ]

    @cached_property
    def swatches(self) -> dict[int, Box]:
        screen, look = picture_of(self.opening), self.look
        return {
            part.colour: part.box
            for part in self.small_parts
            if look and (*part.box[2:], colour_around(screen, part.box)) == look[:3]
        }

    @cached_property
    def inks(self) -> list[int]:
        """Until swatches are known, the colours of the two pictures."""
        return list(self.swatches) or np.unique(as_grid(self.opening)[self.pictures]).tolist()

    @cached_property
    def pictures(self) -> Mask:
        return mask_of([self.canvas, self.reference])


def easels_of(evidence: Evidence) -> dict[int, Easel] | None:
    """None unless every level has two pictures of one size, and only the plainer has ever changed."""
    easels = {level: _easel(screen, None) for level, screen in sorted(evidence.openings.items())}
    found = {level: easel for level, easel in easels.items() if easel}
    if len(found) < len(easels):
        return None
    trials = [(found[stay.level], trial) for stay in evidence.stays for _, trial in stay.moves()]
    if not any(_changed(trial, easel.canvas) for easel, trial in trials) or any(
        _changed(trial, easel.reference) for easel, trial in trials
    ):
        return None
    look = next(filter(None, (_swatch_look(easel, trial) for easel, trial in trials if trial.is_click)), None)
    return {level: _easel(easel.opening, look) or easel for level, easel in found.items()}


@lru_cache(maxsize=4096)
def sighting(easel: Easel, screen: Screen) -> Sighting | None:
    from scipy import ndimage

    pixels = as_grid(screen)
    counts = np.bincount(pixels[~easel.pictures], minlength=16)
    ink = max(easel.inks, key=counts.__getitem__)
    patches = sorted(areas((pixels == ink) & ~easel.pictures), key=lambda area: -area[1].sum())
    if not patches or ink == easel.ground:
        return None
    figures = (pixels != easel.ground) & ~easel.pictures
    labels, _ = ndimage.label(ndimage.binary_dilation(figures))
    box, own = patches[0]
    tool = figures & (labels == inside(labels, box)[own][0])
    return Sighting(ink, tuple(box for box, own in patches if inside(tool, box)[own].any()), tool)


@lru_cache(maxsize=64)
def _easel(screen: Screen, look: SwatchLook | None) -> Easel | None:
    pixels = as_grid(screen)
    ground = int(np.bincount(pixels.ravel()).argmax())
    solid = [box for box, own in areas(pixels != ground) if own.all() and min(box[2:]) >= _SMALLEST_CANVAS]
    sizes = [box[2:] for box in solid]
    size = max((size for size in sizes if sizes.count(size) == 2), key=min, default=None)
    pair = sorted(
        (box for box in solid if box[2:] == size), key=lambda box: len(np.unique(inside(pixels, box)))
    )
    return Easel(screen, ground, pair[0], pair[1], look) if pair else None


def _changed(trial: Trial, box: Box) -> bool:
    return bool((inside(as_grid(trial.before), box) != inside(as_grid(trial.after), box)).any())


def _swatch_look(easel: Easel, trial: Trial) -> SwatchLook | None:
    """A click by a small square, after which much more of the screen had its colour."""
    before, after = as_grid(trial.before), as_grid(trial.after)
    for box, colour, size, _ in easel.small_parts if not _changed(trial, easel.canvas) else ():
        near = contains(grown(box, 1), trial.action.x, trial.action.y)
        if near and (after == colour).sum() - (before == colour).sum() > size:
            return SwatchLook(
                box.width, box.height, colour_around(picture_of(easel.opening), box), box, trial
            )
    return None
