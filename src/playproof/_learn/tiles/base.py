"""What all theories of tiles share: keeping the goals that fit, and planning for them."""

from abc import abstractmethod
from functools import cached_property

from playproof._language.model import Model, load
from playproof._learn.draft import Draft
from playproof._learn.evidence import Evidence, Stay
from playproof._learn.theory import PLANNING, Advice, Obstacle, Test, Theory, compiled_tests
from playproof._learn.tiles.census import Sheet
from playproof._learn.tiles.counting import counting_guesses
from playproof._learn.tiles.goals import guesses
from playproof._learn.tiles.tiling import Guess, Tiling
from playproof._learn.values import Value
from playproof._plan import Exhausted, Found, Limits, OutOfBudget, Result, plan
from playproof._plan.moves import Moves, as_action
from playproof._plan.search import best_first, climb
from playproof._record.steps import Action

_GOALS_TRIED = 24


class Tiles(Theory):
    """A state's first field has a value for each tile."""

    has_algebra = True

    def __init__(self, evidence: Evidence, mechanics: Draft, tiling: Tiling) -> None:
        super().__init__(evidence, mechanics)
        self.tiling = tiling

    def seen(self, stay: Stay, position: int) -> Value | None:
        if stay.level not in self.tiling.tiles:
            return None
        values = self.tiling.values(stay.level, stay.screen(position))
        return None if values is None else (values,)

    @cached_property
    def _guesses(self) -> list[Guess]:
        return guesses(self.evidence, self.tiling)

    def guessed_goals(self) -> tuple[Model, list[tuple[Draft, Test]]]:
        model, tests = self._compiled(self._guesses)
        return model, [(guess.stated, test) for guess, test in zip(self._guesses, tests)]

    @cached_property
    def goals(self) -> list[Guess]:
        """The guesses true on every won board and false on every other. A count is the last resort."""
        return self._fitting(self._guesses) or self._fitting(counting_guesses(self.evidence, self.tiling))

    def _compiled(self, found: list[Guess]) -> tuple[Model, list[Test]]:
        needs = sum((guess.needs for guess in found), self.mechanics)
        return compiled_tests(needs, [guess.condition for guess in found])

    def _fitting(self, found: list[Guess]) -> list[Guess]:
        if not found:
            return []
        model, tests = self._compiled(found)
        verdicts = self.verdicts(model)
        return [
            guess
            for guess, test in zip(found, tests)
            if all(test(board, state) == won for board, state, won in verdicts)
        ]

    @cached_property
    def draft(self) -> Draft:
        return sum((guess.stated for guess in self.goals), self.mechanics)

    @property
    def sheet(self) -> Sheet:
        return self.tiling.census.sheets[self.evidence.stay.level]

    def advise(self, effort: int) -> Advice:
        stay = self.evidence.stay
        state = self.seen(stay, len(stay.trials))
        if state is None:
            return Advice(obstacle="perception")
        if first := self._first_experiment():
            return Advice(first, "trying something untested")
        obstacle: Obstacle = "rules" if self.goals else "goal"
        for guess in self.goals[:_GOALS_TRIED]:
            result = self._planned(guess, state, Limits(effort))
            if isinstance(result, Found) and result.actions:
                return Advice(self._arranged(result.actions, state), PLANNING, "goal")
            if isinstance(result, OutOfBudget):
                obstacle = "search"
                break
        return Advice(self._last_experiment(state, effort), "testing the rules", obstacle)

    def _planned(self, guess: Guess, start: Value, limits: Limits) -> Result:
        stay, model = self.evidence.stay, load((self.mechanics + guess.stated).source())
        level, distance = self.level(stay, model), guess.distance
        if not distance or (self.has_algebra and guess.is_demand):
            return plan(model, level, start, self.evidence.offered, limits)
        moves = Moves(model, level.board, self.evidence.offered)

        def estimate(state: Value) -> float:
            return distance(stay.level, state[0])

        if (found := climb(model, level.board, start, moves, estimate)) or not self.tiling.permutes:
            return found or Exhausted()
        return best_first(
            start,
            lambda state: ((as_action(m), model.apply(level.board, state, m)) for m in moves(state)),
            lambda state: model.wins(level.board, state),
            estimate,
            limits,
        )

    def _arranged(self, actions: tuple[Action, ...], state: Value) -> tuple[Action, ...]:
        return actions

    def _first_experiment(self) -> tuple[Action, ...]:
        """What is worth knowing before any plan."""
        return ()

    @abstractmethod
    def _last_experiment(self, state: Value, effort: int) -> tuple[Action, ...]:
        """What to test when no goal can be reached under the rules."""
