"""The places where the replay can stand: each level's opening screen, and the screen after each action."""

from collections.abc import Iterator
from dataclasses import dataclass

from playproof._record.screens import Screen
from playproof._record.steps import Record, Step


@dataclass(frozen=True)
class ReplayPosition:
    """`step` is None on an opening screen. `frames` are the animation that leads here."""

    play: int
    level: int
    step: Step | None
    screen: Screen
    frames: tuple[Screen, ...]
    winning: bool


def positions_of(record: Record) -> Iterator[ReplayPosition]:
    """The winning run is each level's first winning attempt, with the level's opening screen."""
    won: set[int] = set()
    for number, play in enumerate(record.plays, 1):
        leftover = play.opening.frames[:-1]
        for visit in play.visits:
            first_win = visit.cleared and visit.level not in won
            won.update([visit.level] * visit.cleared)
            start = len(visit.steps) - len(visit.last_attempt)
            # The reset before the attempt is worth a place only if it shows something new.
            start += bool(start) and visit.steps[start - 1].settled == visit.opening
            yield ReplayPosition(number, visit.level, None, visit.opening, leftover, first_win)
            for count, step in enumerate(visit.steps, 1):
                frames = step.after.frames
                settled = len(frames) - 1 - frames[::-1].index(step.settled)
                leftover = frames[settled + 1 : -1]
                yield ReplayPosition(
                    number, visit.level, step, step.settled, frames[:settled], first_win and count >= start
                )
