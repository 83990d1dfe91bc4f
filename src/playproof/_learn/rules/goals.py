"""The search for goals: conjunctions that hold at every win and at no other step."""

from playproof._learn.history import Transition
from playproof._learn.rules.checks import Some
from playproof._learn.rules.guards import Atom
from playproof._learn.rules.induction import goals_for
from playproof._learn.rules.lessons import View
from playproof._learn.rules.ordering import kinds_read
from playproof._learn.rules.terms import Guard, where
from playproof._learn.rules.tracing import StepTracer, Traced
from playproof._record.screens import COLOURS
from playproof._record.steps import Outcome

_ROUNDS = 24
_MOST_GOALS = 6
_DEAREST_GOAL, _HOPELESS = 8.0, 2.0


class GoalSearch:
    """`goals` has the goal and then its rivals, and `price` is the goal's."""

    def __init__(self, tracer: StepTracer) -> None:
        self._tracer, self._kept = tracer, set[Transition]()
        self.forget()

    def forget(self) -> None:
        self.goals: list[Guard] = []
        self.price, self._wins = 0.0, 0

    def revise(self) -> None:
        """If no goal fits every level, one that fits the latest does for now."""
        steps = list(self._tracer.steps())
        wins = [one for one in steps if one.step.outcome == Outcome.WON]
        for first in sorted({0, len(wins) - 1}) if wins else ():
            level = wins[first].after.setting.level * bool(first)
            if goals := self._goals(wins[first:], [one for one in steps if one.after.setting.level >= level]):
                self.goals = goals
                return
        self.goals = []

    def _goals(self, wins: list[Traced], steps: list[Traced]) -> list[Guard]:
        others = [one for one in steps if one.step.outcome != Outcome.WON]
        levels = {one.after.setting.level for one in steps} | {self._tracer.history.log.level}
        openings = [self._tracer.opening(level) for level in sorted(levels - self._tracer.ignored)]
        scenes = [*openings, *(one.after for one in others)]

        def fits(goal: Guard) -> bool:
            return all(where(goal, one.after) for one in wins) and not any(
                where(goal, scene) for scene in scenes
            )

        if self.goals and fits(self.goals[0]) and self._wins == len(wins):
            return list(filter(fits, self.goals))
        kept, eves = self._kept, {one.before for one in wins}
        kept.update(one.step for one in others if one.after in eves)
        atoms = self._goal_atoms()
        fixed = [View(scene, self._tracer.words.goal_atoms) for scene in openings]
        for _ in range(_ROUNDS):
            views = fixed + [one.for_goals for one in others if one.step in kept]
            found = goals_for([one.for_goals for one in wins], views, atoms)
            found = [one for one in found if one.price <= _DEAREST_GOAL][:_MOST_GOALS]
            refuting = [next((one for one in others if where(goal.guard, one.after)), None) for goal in found]
            if not any(refuting):
                self._wins, self.price = len(wins), found[0].price if found else 0
                return [one.guard for one in found]
            kept.update(one.step for one in refuting if one)
        return []

    def _goal_atoms(self) -> list[Atom]:
        """It costs more to ask this level for a change in what was never seen to change."""
        steps = {(one.before.planes, one.after.planes) for one in self._tracer.steps()}
        changing = {kind for old, new in steps for kind in range(COLOURS) if old[kind] != new[kind]}
        opening, atoms = self._tracer.opening(self._tracer.history.log.level), []
        for term, price, negated in self._tracer.words.goal_atoms:
            kinds = (
                kinds_read(term, self._tracer.words.roles)
                if isinstance(term, Some) and min(price, negated) < 4
                else ()
            )
            holds, fine = bool(term.cells(opening)), _HOPELESS * bool(kinds and changing.isdisjoint(kinds))
            atoms.append(Atom(term, price + fine * (not holds), negated + fine * holds))
        return atoms
