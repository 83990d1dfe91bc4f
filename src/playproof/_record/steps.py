"""What was sent to a game and what came back, as frozen values."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

from playproof._record.screens import Screen, distance

RESET_ID = 0
CLICK_ID = 6
UNDO_ID = 7
KEY_IDS = (1, 2, 3, 4, 5, 7)


class Action(NamedTuple):
    """One action as the game takes it. Only a click has coordinates: column `x`, row `y`."""

    id: int
    x: int = 0
    y: int = 0

    def __str__(self) -> str:
        if self.id == CLICK_ID:
            return f"click ({self.x}, {self.y})"
        return "RESET" if self.id == RESET_ID else f"ACTION{self.id}"


RESET = Action(RESET_ID)


class Outcome(StrEnum):
    """Where a step leaves its level."""

    PLAYING = "playing"
    WON = "won"
    LOST = "lost"


@dataclass(frozen=True)
class Observation:
    """A game's answer to one action. There is at least one frame, and the last is current."""

    frames: tuple[Screen, ...]
    state: Literal["NOT_FINISHED", "WIN", "GAME_OVER"]
    levels_completed: int
    win_levels: int
    available_actions: tuple[int, ...]

    @property
    def screen(self) -> Screen:
        return self.frames[-1]


@dataclass(frozen=True)
class Step:
    """One action of a play. Steps and levels both count from 1."""

    number: int
    before: Observation
    action: Action
    after: Observation
    of_generator_1: bool = field(default=False, compare=False)

    @property
    def level(self) -> int:
        return self.before.levels_completed + 1

    @property
    def outcome(self) -> Outcome:
        if self.after.state == "WIN" or self.after.levels_completed > self.before.levels_completed:
            return Outcome.WON
        return Outcome.LOST if self.after.state == "GAME_OVER" else Outcome.PLAYING

    @cached_property
    def settled(self) -> Screen:
        """The screen that the action led to within its level: on a level-up, the won board."""
        frames = self.after.frames
        if self.outcome != Outcome.WON or self.after.state == "WIN" or len(frames) == 1:
            return frames[-1]
        # A game that completes the action late goes on to show more frames of the next level.
        first = len(frames) - 2
        while first > 0 and distance(frames[first], frames[-1]) < min(
            distance(frames[first], self.before.screen), distance(frames[first], frames[0])
        ):
            first -= 1
        # A camera pan can make the won board resemble the next level, but the cut to that is the larger jump.
        # Archives of generator 1 were certified without regard to that.
        cuts = reversed(range(first, first + 1 if self.of_generator_1 else len(frames) - 1))
        return frames[max(cuts, key=lambda index: distance(frames[index], frames[index + 1]))]


@dataclass(frozen=True)
class Visit:
    """A play's whole stay on one level, failed attempts and resets included."""

    level: int
    opening: Screen
    steps: tuple[Step, ...]

    @property
    def cleared(self) -> bool:
        return bool(self.steps) and self.steps[-1].outcome == Outcome.WON

    @property
    def last_attempt(self) -> tuple[Step, ...]:
        """The steps after the last reset."""
        resets = [index for index, step in enumerate(self.steps) if step.action == RESET]
        return self.steps[resets[-1] + 1 :] if resets else self.steps


@dataclass(frozen=True)
class Play:
    """Everything that happened from one fresh game. It never restarts the game."""

    opening: Observation
    steps: tuple[Step, ...] = ()

    @property
    def latest(self) -> Observation:
        return self.steps[-1].after if self.steps else self.opening

    @property
    def reset_would_restart(self) -> bool:
        """The engine restarts the whole game on a RESET that opens a level or follows another."""
        return not self.steps or self.steps[-1].action == RESET or self.steps[-1].outcome == Outcome.WON

    def then(self, action: Action, after: Observation) -> "Play":
        return Play(self.opening, (*self.steps, Step(len(self.steps) + 1, self.latest, action, after)))

    @cached_property
    def visits(self) -> tuple[Visit, ...]:
        """One for each level reached, the last perhaps without steps."""
        visits: list[Visit] = []
        opening, first = self.opening, 0
        for index, step in enumerate(self.steps):
            if step.outcome == Outcome.WON:
                visits.append(Visit(step.level, opening.screen, self.steps[first : index + 1]))
                opening, first = step.after, index + 1
        if opening.state != "WIN":
            visits.append(Visit(opening.levels_completed + 1, opening.screen, self.steps[first:]))
        return tuple(visits)


@dataclass(frozen=True)
class Record:
    """The plays of one game. Only the first is scored."""

    game: str
    plays: tuple[Play, ...]

    def visits(self) -> Iterator[tuple[int, Visit]]:
        """Every visit with the number of its play, which counts from 1."""
        for number, play in enumerate(self.plays, 1):
            for visit in play.visits:
                yield number, visit
