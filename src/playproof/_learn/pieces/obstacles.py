"""What stops a piece: the screen's edge, some colours, or other pieces."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from playproof._learn.pieces.layout import Layout
from playproof._learn.pieces.shapes import Offset, placed
from playproof._learn.pieces.tracking import Frame
from playproof._record.screens import SIDE
from playproof.model import Box, moved, within

_EDGE, _PIECE = -1, -2
_SCREEN = Box(0, 0, SIDE, SIDE)


class Obstacles(NamedTuple):
    """Without `whole_on_screen`, only a piece's middle has to stay on the screen."""

    whole_on_screen: bool
    pieces: bool
    colours: list[int]


def obstacles_of(layouts: Iterable[Layout]) -> Obstacles:
    """The fewest things, never yet overlapped, that account for the moves refused. The rest is passable."""
    passed: set[int] = set()
    refusals: list[set[int]] = []
    for overlapped, refused in map(_encounters, layouts):
        passed |= overlapped
        refusals += refused
    solid: set[int] = set()
    while votes := Counter(each for met in refusals if not met & solid for each in sorted(met - passed)):
        solid.add(votes.most_common(1)[0][0])
    return Obstacles(_EDGE in solid, _PIECE in solid, sorted(solid - {_EDGE, _PIECE}))


@lru_cache(maxsize=32)
def _encounters(layout: Layout) -> tuple[set[int], list[set[int]]]:
    """All that pieces have overlapped, and what each refused move would have."""
    refusals = []
    for frame in layout.refusals:
        place = moved(layout.place(frame, frame.chosen), *(shift := frame.refused or (0, 0)))
        if within(Box(place.x + place.width // 2, place.y + place.height // 2, 1, 1), _SCREEN):
            refusals.append(_met(layout, frame, shift))
    return {each for frame in layout.frames for each in _met(layout, frame, (0, 0))}, refusals


def _met(layout: Layout, frame: Frame, shift: Offset) -> set[int]:
    place = moved(layout.place(frame, frame.chosen), *shift)
    body = placed(layout.shapes[frame.chosen].body, place)
    crowded = any((body & layout.body(frame, p)).any() for p in layout.shapes if p is not frame.chosen)
    met = set(layout.backdrop[body].tolist()) - {-1}
    return met | {cause for cause, holds in ((_EDGE, not within(place, _SCREEN)), (_PIECE, crowded)) if holds}
