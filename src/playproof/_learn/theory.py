"""A theory: one way to see the screen, with the rules and goals that fit the evidence when it is seen so."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Literal

from playproof._language.model import Level, Model, load, picture_of
from playproof._learn.draft import LIVES, Condition, Draft
from playproof._learn.evidence import Evidence, Stay, Trial
from playproof._learn.explorer import Guide
from playproof._learn.pixels import as_digits, misdrawn
from playproof._learn.values import Value
from playproof._learn.wanderer import Outing
from playproof._record.screens import Screen
from playproof._record.steps import Action, Outcome

type Obstacle = Literal["perception", "rules", "goal", "search"]
type Candidates = dict[str, Callable[[], Theory | None]]
"""Theories still to be fitted, by the name of their parse."""
type Test = Callable[[Value, Value], bool]

PLANNING = "following a plan"

_SAMPLE_NOW, _SAMPLE_EARLIER = 24, 5
_UNEXPLAINED_WIN = 20
_FINE = 4


@dataclass(frozen=True)
class Advice:
    """What to do next, and why. With no actions, `obstacle` says what stands in the way."""

    actions: tuple[Action, ...] = ()
    purpose: str = ""
    obstacle: Obstacle = "rules"


class Theory(ABC):
    """`mechanics` is the draft without a goal, and `draft` has the goal and its rivals too."""

    def __init__(self, evidence: Evidence, mechanics: Draft) -> None:
        self.evidence, self.mechanics = evidence, mechanics
        self.engine = load(mechanics.source())

    @abstractmethod
    def seen(self, stay: Stay, position: int) -> Value | None:
        """The state that the screens show at a position, or None where they cannot be read."""

    @abstractmethod
    def advise(self, effort: int) -> Advice:
        """A plan or an experiment from the latest state, looking at about `effort` successors."""

    @property
    @abstractmethod
    def draft(self) -> Draft: ...

    def guide(self) -> Guide | None:
        """What the explorer should make of this theory when there is no plan."""
        return None

    def keeps_to_route(self, foreseen: Value, seen: Value) -> bool:
        """Whether a route is worth going on with after this surprise."""
        return False

    def outings(self) -> dict[Hashable, Outing]:
        """Where the wanderer might go from the latest state."""
        return {}

    @cached_property
    def model(self) -> Model:
        return load(self.draft.source())

    def level(self, stay: Stay, model: Model | None = None) -> Level:
        """Goals may add to the board, so each model reads its own. They all share states."""
        return _read(model or self.engine, stay)

    def foreseen(self, stay: Stay, position: int, action: Action) -> Value | None:
        before = self.seen(stay, position)
        return None if before is None else self.engine.step(self.level(stay), before, action)[0]

    def misdrawn(self, stay: Stay, state: Value, screen: Screen) -> int:
        """The pixels of a screen that a state gets wrong, counter bars aside, as digits."""
        picture = self.engine.draw(self.level(stay).board, state)
        return misdrawn(picture, screen) & as_digits(~self.evidence.gauges.mask(stay.level))

    def misses(self, stay: Stay, position: int, trial: Trial) -> int:
        """How many of the pixels that a trial changed the rules get wrong, and a fine if an object is."""
        after = self.foreseen(stay, position, trial.action)
        wrong = self.misdrawn(stay, self.level(stay).fresh if after is None else after, trial.after)
        changed = misdrawn(picture_of(trial.before), trial.after)
        astray = trial.outcome == Outcome.PLAYING and after != self.seen(stay, position + 1)
        return (wrong & changed).bit_count() + _FINE * astray

    def on_track(self, model: Model, stay: Stay, start: Value = None) -> Iterator[tuple[Trial, Value]]:
        """Each trial and a fuller model's state after it, for as long as the objects do as the rules say."""
        level, bare = model.read(stay.opening, stay.level), self.level(stay)
        state, objects = start or level.fresh, bare.fresh
        for position, trial in enumerate(stay.trials, 1):
            if trial.fatal and LIVES not in model.program.state.fields:
                return
            state, _ = model.step(level, state, trial.fatal or trial.action)
            objects, _ = self.engine.step(bare, objects, trial.action)
            shown, draw = self.seen(stay, position), partial(self.engine.draw, bare.board)
            if shown is None or (objects != shown and draw(objects) != draw(shown)):
                return
            yield trial, state

    def outcome(self, stay: Stay, state: Value) -> Outcome:
        return self.model.outcome(self.level(stay, self.model).board, state)

    @cached_property
    def cost(self) -> float:
        """What is left to describe: the pixels wrong on a sample of the trials, and wins without a goal."""
        wrong = 0
        for stay in self.evidence.stays:
            moves = [(position, trial) for position, trial in stay.moves() if trial.before != trial.after]
            size = _SAMPLE_NOW if stay is self.evidence.stay else _SAMPLE_EARLIER
            wrong += sum(self.misses(stay, *move) for move in moves[:: len(moves) // size + 1])
        return wrong + _UNEXPLAINED_WIN * (self.evidence.has_won and not self.draft.goals)

    def guessed_goals(self) -> tuple[Model, list[tuple[Draft, Test]]]:
        """Every goal that this theory can state, with its test and the model that reads boards for it."""
        return self.engine, []

    def nearest_goal(self) -> Draft:
        """If no goal fits every level, one that fits most of those cleared, so that they can be certified."""
        if self.draft.goals or not self.evidence.has_won:
            return Draft()
        model, guesses = self.guessed_goals()
        cleared = {stay.level for stay in self.evidence.stays if stay.cleared}
        levels = [self.verdicts(model, level) for level in cleared]
        fits = [sum(all(test(*at) == won for *at, won in level) for level in levels) for _, test in guesses]
        return guesses[fits.index(max(fits))][0] if 2 * max(fits, default=0) > len(levels) else Draft()

    def verdicts(self, model: Model, level: int | None = None) -> list[tuple[Value, Value, bool]]:
        """Each distinct board and state on record and whether it won, the winners first."""
        found: list[tuple[Value, Value, bool]] = []
        for stay in self.evidence.on(level) if level else self.evidence.stays:
            board, last = self.level(stay, model).board, len(stay.trials)
            playing = [0, *(n + 1 for n, trial in enumerate(stay.trials) if trial.outcome == Outcome.PLAYING)]
            states = dict.fromkeys(self.seen(stay, position) for position in reversed(playing))
            if stay.cleared and (won := self.won_state(stay, last)) is not None:
                found.append((board, won, True))
            found += [(board, state, False) for state in states if state is not None]
        return sorted(found, key=lambda verdict: not verdict[2])

    def won_state(self, stay: Stay, position: int) -> Value | None:
        """Some games never show the won board, and then the rules say what it was."""
        shown = self.seen(stay, position)
        if shown is None or shown == self.seen(stay, position - 1):
            return self.foreseen(stay, position - 1, stay.trials[position - 1].action)
        return shown


@lru_cache(maxsize=64)
def _read(model: Model, stay: Stay) -> Level:
    return model.read(stay.opening, stay.level)


def compiled_tests(draft: Draft, conditions: Sequence[Condition]) -> tuple[Model, list[Test]]:
    """Guesses are judged by running the very text that would be printed."""
    model = load((draft + Draft(goals=tuple(conditions))).source())
    rivals = [rival.body for rival in model.program.rivals[: max(len(conditions) - 1, 0)]]
    return model, [model.wins, *map(model.runner.function, rivals)][: len(conditions)]
