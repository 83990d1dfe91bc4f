"""The authors that playproof brings: the learner, and two baselines to compare it with."""

import random
from contextlib import suppress

from playproof._errors import BadInput
from playproof._learn import Explorer, Learner
from playproof._play.author import Author, WrittenModel
from playproof._progress import Progress
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, KEY_IDS, RESET, Action, Play, Record
from playproof._simplify.rewrites import pruned
from playproof._store import run as names
from playproof._store.facts import Facts, Stop, StopCause


class LearningPlayer(Author):
    """`seconds` is the CPU for the whole game."""

    credit = names.LEARNER
    writes_model = True

    def __init__(self, seed: int, seconds: float | None = None) -> None:
        self._learner = Learner(seed, seconds)
        self._pruned: WrittenModel | None = None

    def choose(self, play: Play) -> Action | None:
        action = self._learner.choose(play)
        self.status = self._learner.status.split(": ")[-1]  # The session names the level itself.
        return action

    def why_it_gave_up(self) -> Stop:
        return Stop(StopCause.GAVE_UP)

    def model_for(self, record: Record) -> str:
        self._learner.study(record)
        return self._learner.source()

    def conclude(self, record: Record, progress: Progress) -> None:
        progress("Writing the model")
        source = self.model_for(record)
        with suppress(BadInput):  # A model that can't be pruned is still the model.
            self._pruned = WrittenModel(*pruned(source, record, self._learner.book()))

    def written_model(self) -> WrittenModel:
        return self._pruned or WrittenModel(self._learner.source(), self._learner.book())

    def facts(self) -> Facts:
        learner = self._learner
        facts = Facts(steps_predicted=learner.predicted, obstacle=learner.stopped_by)
        return facts | Facts(faults=learner.faults) if learner.faults else facts


class ExploringPlayer(Author):
    def __init__(self, seed: int) -> None:
        self._explorer = Explorer(seed)

    def choose(self, play: Play) -> Action | None:
        return self._explorer.choose(play)


class RandomPlayer(Author):
    """Any offered action, each as likely as the others, and any pixel for a click."""

    def __init__(self, seed: int) -> None:
        self._chance = random.Random(seed)

    def choose(self, play: Play) -> Action | None:
        if play.latest.state == "GAME_OVER":
            return RESET
        possible = (*KEY_IDS, CLICK_ID)
        key = self._chance.choice(
            [key for key in play.latest.available_actions if key in possible] or possible
        )
        return Action(key, *self._chance.choices(range(SIDE), k=2 * (key == CLICK_ID)))
