"""Finds the round of moves that a creature repeats, whatever the player does."""

from playproof._learn.walk.meetings import Meeting
from playproof._learn.walk.steering import Heading
from playproof.model import cell_towards

type Beat = tuple[Heading, ...]

_STEPS = ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1))
_REPEATED = 2


def trail_of(kind: int, cell: int, meetings: list[Meeting]) -> list[Heading]:
    """A creature's moves from a cell, until it is lost from sight or among others of its kind."""
    trail = []
    for meeting in meetings:
        near = {step: end for step in _STEPS if (end := cell_towards(meeting.grid, cell, *step)) >= 0}
        shown = [step for step, end in near.items() if meeting.after.cells[end] == kind]
        arrived = [step for step in shown if step == (0, 0) or meeting.before.cells[near[step]] != kind]
        if len(arrived) != 1:
            break
        trail.append(arrived[0])
        cell = near[arrived[0]]
    return trail


def beat_of(trail: list[Heading]) -> Beat:
    """The shortest round that ends where it began and was seen to begin again, or () if there is none."""
    for length in range(2, len(trail) - _REPEATED + 1):
        beat = tuple(trail[:length])
        closed = not any(map(sum, zip(*beat))) and any(map(any, beat))
        if closed and trail[length:] == trail[:-length]:
            return beat
    return ()
