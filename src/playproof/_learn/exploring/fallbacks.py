"""Whatever has gone on for long without a win may be misleading, so the explorer and the walk take turns."""

from collections.abc import Sequence

from playproof._learn.exploring.explorer import ScreenExplorer
from playproof._learn.exploring.guide import TheoryGuide
from playproof._learn.exploring.random_walk import RandomWalk
from playproof._learn.history import History
from playproof._learn.rules.theory import LearnedTheory
from playproof._record.steps import RESET, Action, Outcome

_SPELL = 80
_BLINDNESS = 1.5
_MOST_LOSSES = 2


class Fallbacks:
    def __init__(self, history: History, seed: int) -> None:
        self._history = history
        self._explorer, self._random_walk = ScreenExplorer(history, seed), RandomWalk(history, seed)
        self.go_by(None, is_exact=True)

    def go_by(self, theory: LearnedTheory | None, *, is_exact: bool) -> None:
        """The theory has a parse of the level being played. One that `is_exact` foresaw every step."""
        self._steered = theory if theory and theory.words.roles.player else None
        self._guide = TheoryGuide(theory) if theory and (self._steered or theory.goals) else None
        self._is_exact = is_exact

    def outrank(self, experiment: Sequence[Action]) -> bool:
        """The walk needs no reset, and the explorer tells apart screens that the theory takes for one."""
        if self._spell % 2 == 0:
            return RESET in experiment
        if not self._steered:
            return False
        states = {one.after.planes for one in self._steered.follow(self._history.log)}
        return self._explorer.screens > _BLINDNESS * len(states)

    def wander(self) -> Action | None:
        """None if it is not the walk's turn."""
        log, spell, theory = self._history.log, self._spell, self._steered
        if not theory:
            return self._random_walk.choose() if spell % 3 == 1 and self._explorer.is_baffled else None
        is_due = spell % 2 == 0
        # Where the screen shows what the rules miss, the explorer's map is of more use.
        if not (self._is_exact or self._explorer.is_baffled):
            losses = sum(step.outcome == Outcome.LOST for step in log.transitions[spell * _SPELL :])
            is_due = spell % 4 == 2 and losses < _MOST_LOSSES
        return self._random_walk.choose(theory.now(log), *theory.wanted_and_deadly()) if is_due else None

    def explore(self) -> Action | None:
        return self._explorer.choose(self._guide)

    @property
    def _spell(self) -> int:
        return len(self._history.log.transitions) // _SPELL
