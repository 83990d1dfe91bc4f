"""`Agent`: the built-in learner, for a loop that the caller owns."""

from collections.abc import Callable

from playproof._errors import BadInput
from playproof._games.frames import ended_observation, field_of, observation_of
from playproof._play.author import Author
from playproof._play.built_in import LearningPlayer
from playproof._record.rows import ENDED, state_word
from playproof._record.steps import RESET, Action, Observation, Play, Record, Step


class PlayTracker[P: Author]:
    """Builds up the play that a player needs from one observation at a time.

    With `latest_only`, the player is shown just the last step.
    """

    def __init__(self, new_player: Callable[[], P], *, latest_only: bool = False) -> None:
        self._new_player, self._latest_only = new_player, latest_only
        self.player = new_player()
        self.play: Play | None = None
        self._pending: Action | None = None

    def act(self, answer: object, sent: Action | None = None) -> Action | None:
        seen = answer if isinstance(answer, Observation) else observation_of(answer, "the observation")
        sent = sent or self._pending
        if state_word(field_of(answer, "state")) == ENDED:
            playing = self.play.latest if self.play and self.play.latest.state == "NOT_FINISHED" else None
            seen = ended_observation(answer, "the observation", playing) if playing else None
        if seen is None:  # The game has not begun, or it ignored an action because it is over.
            self._pending = None if self.play and self.play.latest.state == "WIN" else RESET
            return self._pending
        if self.play is None:
            self.play = Play(seen)
        elif _restarted(self.play, sent, seen) or field_of(answer, "full_reset") is True:
            self.player.close()
            self.player, self.play = self._new_player(), Play(seen)
        elif sent is not None and self._latest_only:
            number = self.play.steps[-1].number + 1 if self.play.steps else 1
            self.play = Play(self.play.opening, (Step(number, self.play.latest, sent, seen),))
        elif sent is not None:
            self.play = self.play.then(sent, seen)
        elif seen != self.play.latest:
            raise BadInput(
                "the game has moved on, but the agent chose no action: give the one made as `sent`"
            )
        self._pending = None if seen.state == "WIN" else self.player.choose(self.play)
        return self._pending


def _restarted(play: Play, sent: Action | None, seen: Observation) -> bool:
    if seen.levels_completed < play.latest.levels_completed:
        return True
    return sent == RESET and not seen.levels_completed and play.reset_would_restart


class Agent:
    """Learns one game while playing it. `max_seconds` is the CPU that it may spend on the whole game.

    It needs neither Lean nor files. If the game is restarted, the agent starts afresh too.
    """

    def __init__(self, seed: int = 0, *, max_seconds: float | None = None) -> None:
        self._tracker = PlayTracker(lambda: LearningPlayer(seed, max_seconds))

    def act(self, observation: Observation | object, /, *, sent: Action | None = None) -> Action | None:
        """The next action, or None once the game is won or the agent gives up.

        Give it the opening, then the answer to each action: an `Observation`, the toolkit's `FrameData`
        or `FrameDataRaw`, or the service's JSON. `sent` is the action made, if not the one that it chose.
        """
        return self._tracker.act(observation, sent)

    def model(self) -> str:
        """The model file for all that it has seen."""
        learner, play = self._tracker.player, self._tracker.play
        return learner.model_for(Record("", (play,) if play else ()))
