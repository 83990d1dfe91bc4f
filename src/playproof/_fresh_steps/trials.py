"""Tries action sequences on a level of the real game, in fresh plays that are never scored."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from playproof._errors import BadInput
from playproof._games.game import Game, GameSource
from playproof._record.steps import RESET, Action, Outcome, Play, Record


@dataclass(frozen=True)
class Trial:
    """Actions to send from a level's start. `purpose` finishes the sentence "This play ...".

    The first `lead` actions only take the game to where the trial begins.
    """

    level: int
    actions: tuple[Action, ...]
    purpose: str
    lead: int = 0


@dataclass(frozen=True)
class TrialPlay:
    """A play, and the numbers of the steps that each of its trials took."""

    play: Play
    spans: tuple[tuple[Trial, range], ...]


def furthest_play(record: Record) -> Play:
    """The earliest of those that clear the most levels."""
    return max(record.plays, key=lambda play: play.latest.levels_completed)


class TrialRunner:
    """Reaches levels by the routes of a recorded play. `actions` counts all that it has sent."""

    def __init__(self, source: GameSource, seed: int, record: Record) -> None:
        self._source, self._seed, self._guide = source, seed, furthest_play(record)
        self._shortcuts = True
        self.actions = 0

    def run(self, trials: Iterable[Trial]) -> Iterator[TrialPlay]:
        """A play for each level, with resets between its trials, and another after each trial that wins."""
        waiting = sorted(trials, key=lambda trial: trial.level)
        while waiting:
            level, spans = waiting[0].level, []
            with self._source.start(self._seed) as game:
                if (play := self._reach(game, level)) is None:
                    continue
                while waiting and waiting[0].level == level == play.latest.levels_completed + 1:
                    play = play if play.reset_would_restart else self._sent(game, play, RESET)
                    first = len(play.steps) + 1
                    play = self._attempt(game, play, waiting[0].actions)
                    spans.append((waiting.pop(0), range(first, len(play.steps) + 1)))
                    if play.latest.state == "WIN":
                        break
            yield TrialPlay(play, tuple(spans))

    def _reach(self, game: Game, level: int) -> Play | None:
        """Failed attempts are skipped, unless the game turns out to remember them."""
        play = Play(game.opening)
        for visit in self._guide.visits[: level - 1]:
            for step in visit.last_attempt if self._shortcuts else visit.steps:
                if play.latest.state == "NOT_FINISHED" or step.action == RESET:
                    play = self._sent(game, play, step.action)
        reached = (play.latest.levels_completed + 1, play.latest.screen)
        if reached == (level, self._guide.visits[level - 1].opening):
            return play
        if not self._shortcuts or level == 1:
            raise BadInput(f"{self._source.id} is not the recorded game: its level {level} opens differently")
        self._shortcuts = False
        return None

    def _attempt(self, game: Game, play: Play, actions: tuple[Action, ...]) -> Play:
        for action in actions:
            if action != RESET and play.latest.state == "GAME_OVER":
                break
            play = self._sent(game, play, action)
            if play.steps[-1].outcome == Outcome.WON:
                break
        return play

    def _sent(self, game: Game, play: Play, action: Action) -> Play:
        self.actions += 1
        return play.then(action, game.act(action))
