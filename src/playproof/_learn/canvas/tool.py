"""What the record says of the tool: its poses, where each key takes it, and what it stamps in each."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from playproof._learn.canvas.easel import Easel, Sighting, sighting
from playproof._learn.evidence import Evidence, Trial
from playproof._learn.pieces.shapes import Colours
from playproof._learn.pixels import Mask, mask_of
from playproof._learn.walk.steering import USUAL_HEADINGS
from playproof._record.screens import Screen, as_grid
from playproof.model import Box, contains, grown

_MOST_POSES = 16

type Trigger = int | Box
"""A key, or a small patch of ink on the tool that can be clicked."""


@dataclass
class Print:
    """The pixels that a stamp was seen to change, and those of which nothing is known yet."""

    shape: Mask
    unknown: Mask


@dataclass
class Look:
    """The tool's pixels, those of them that always have the ink's colour, and its smaller patches of ink."""

    pixels: Colours
    inked: Mask
    nibs: tuple[Box, ...]


@dataclass
class Tool:
    """A pose is the box of the largest patch of ink. Levels on which the tool opens alike share an outfit."""

    poses: list[Box] = field(default_factory=list)
    moves: dict[tuple[int, int], int] = field(default_factory=dict)
    prints: dict[tuple[int, Trigger], Print] = field(default_factory=dict)
    outfits: dict[int, int] = field(default_factory=dict)
    looks: dict[int, dict[int, Look]] = field(default_factory=lambda: defaultdict(dict))

    def following(self, pose: int, key: int) -> int | None:
        """An arrow never pressed in a pose is presumed to undo the opposite one."""
        if (pose, key) in self.moves or key not in USUAL_HEADINGS:
            return self.moves.get((pose, key))
        opposite = self._opposites().get(key)
        return next((a for (a, k), b in self.moves.items() if (k, b) == (opposite, pose) and a != b), None)

    def _opposites(self) -> dict[int, int]:
        pairs = (
            (key, back)
            for (a, key), b in self.moves.items()
            for (c, back), d in self.moves.items()
            if a != b and (c, d) == (b, a)
        )
        return {one: other for key, back in pairs for one, other in ((key, back), (back, key))}


def tool_of(evidence: Evidence, easels: dict[int, Easel]) -> Tool | None:
    tool, silhouettes = Tool(), list[bytes]()
    for stay in evidence.stays:
        easel = easels[stay.level]
        if not (first := sighting(easel, stay.opening)):
            return None
        silhouettes += [first.tool.tobytes()] * (first.tool.tobytes() not in silhouettes)
        outfit = tool.outfits[stay.level] = silhouettes.index(first.tool.tobytes())
        _note_look(tool, outfit, first, stay.opening)
        for _, trial in stay.moves():
            before, after = sighting(easel, trial.before), sighting(easel, trial.after)
            if not (before and after) or len(tool.poses) > _MOST_POSES:
                return None
            origin, end = (
                _note_look(tool, outfit, before, trial.before),
                _note_look(tool, outfit, after, trial.after),
            )
            if not trial.is_click:
                tool.moves[origin, trial.action.id] = end
            if origin == end:
                _note_print(tool, easel, origin, before, trial)
    return tool


def _note_look(tool: Tool, outfit: int, seen: Sighting, screen: Screen) -> int:
    """Returns the pose."""
    tool.poses += [seen.patches[0]] * (seen.patches[0] not in tool.poses)
    pose, pixels = tool.poses.index(seen.patches[0]), np.where(seen.tool, as_grid(screen).astype(np.int8), -1)
    look = tool.looks[outfit].setdefault(pose, Look(pixels, seen.tool, seen.patches[1:]))
    look.inked = look.inked & (pixels == seen.ink)
    return pose


def _note_print(tool: Tool, easel: Easel, pose: int, seen: Sighting, trial: Trial) -> None:
    _, x, y = trial.action
    nib = next((box for box in seen.patches[1:] if contains(grown(box, 1), x, y)), None)
    if (trigger := nib if trial.is_click else trial.action.id) is not None:
        canvas, before, after = mask_of([easel.canvas]), as_grid(trial.before), as_grid(trial.after)
        known = tool.prints.setdefault((pose, trigger), Print(mask_of(()), canvas))
        known.shape = known.shape | (canvas & (before != after))
        known.unknown = known.unknown & (before == seen.ink) & (after == seen.ink)
