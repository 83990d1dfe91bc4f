"""Chooses between a plan, a test of the rules, a try at a guessed goal, and an experiment."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from math import inf
from typing import Literal

from playproof._learn.acting.estimates import shortfall
from playproof._learn.acting.experiments import Experiments, Novelty
from playproof._learn.acting.rehearsal import Rehearsal
from playproof._learn.acting.routes import DaringRoutes, Routes
from playproof._learn.rules.checks import Some
from playproof._learn.rules.hints import Misfit
from playproof._learn.rules.ordering import kinds_read, kinds_written
from playproof._learn.rules.rulebook import registers_in
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Condition, Guard, where
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.writing.algebra import is_algebraic, way_by_algebra
from playproof._plan import Exhausted, Found, OutOfBudget, Result
from playproof._record.steps import RESET, Action

type Obstacle = Literal["perception", "rules", "goal", "search"]

PLANNING, TESTING, EXPERIMENTING = "following a plan", "testing the rules", "experimenting"

_LIKELY = 1.45
_PLAUSIBLE = 2.7
_FORMER_GOALS = 3
_LONGEST_GUESS = 60
_MOST_TRIES = 6
_MOST_FAILURES, _MOST_DARES = 3, 24
_LONGEST_TEST, _TEST_EFFORT = 16, 1200
_WISHES_AT_A_TIME = 12


@dataclass(frozen=True)
class Advice:
    """What to do next, and why. `obstacle` says what stands in the way, if this brings no win."""

    actions: tuple[Action, ...] = ()
    purpose: str = ""
    obstacle: Obstacle = "rules"


class Adviser:
    def __init__(self, seed: int) -> None:
        self.rehearsal, self._experiments = Rehearsal(seed), Experiments()
        self._former_goals: dict[Guard, None] = {}
        self._found: dict[object, Found] = {}
        self._wished = Counter[tuple[int, Guard]]()
        self._followed, self._dares = Counter[object](), Counter[int]()
        self._failed: dict[object, int] = {}
        self._exhausted: set[object] = set()

    def advise(self, theory: LearnedTheory, effort: int) -> Advice:
        log = theory.history.log
        now, routes = theory.now(log), Routes(theory)
        obstacle: Obstacle = "goal" if theory.rulebook.rules else "perception"

        def experiment(dullest: Novelty, longest: float = inf) -> tuple[Action, ...]:
            work = effort // 8 if longest == inf else min(effort // 8, _TEST_EFFORT)
            return self._experiments.nearest(routes, now, dullest, longest, work)

        self._former_goals |= dict.fromkeys(theory.goals[:1])
        for goal in theory.goals[:1]:
            # Something may refill the bar, so a plan that outlasts it gets a few tries.
            run_outs = sum(step.ran_out or bool(step.fatal) for step in log.transitions)
            way = self._way if run_outs < _MOST_FAILURES else self._way_in_time
            plan = way(theory, now, goal, effort)
            if isinstance(plan, Found) and self._followed[now.planes, plan.actions] < _MOST_FAILURES:
                rehearsal, level = self.rehearsal, log.level
                is_settled = is_algebraic(theory, goal) and not theory.history.click_marks.seen
                test = experiment(Novelty.DISPUTE, _LONGEST_TEST) if rehearsal.may_spend(level) else ()
                if not (test or is_settled) and rehearsal.wants_experiment(level):
                    test = experiment(Novelty.NEW_CIRCUMSTANCE, _LONGEST_TEST // 3)
                test = rehearsal.spend(level, test) if test else ()
                if test := test or rehearsal.burst(routes, now, plan.actions, is_settled=is_settled):
                    return Advice(test, TESTING, "goal")
                self._followed[now.planes, plan.actions] += 1
                return Advice(plan.actions, PLANNING, "goal")
            obstacle = "search" if isinstance(plan, OutOfBudget) else "rules"
            if isinstance(plan, Exhausted) and (actions := self._dare(theory, now, goal, effort // 4)):
                return Advice(actions, "trying a way that should lose", obstacle)
        # A refuted goal may have been all but right, and its shortest way from the opening may still win.
        for goal in list(self._former_goals)[:_FORMER_GOALS]:
            if self._wished[log.level, goal] < 1 and set(registers_in(goal)) <= set(theory.words.registers):
                self._wished[log.level, goal] += 1
                if isinstance(plan := self._way(theory, theory.restarted(now), goal, effort // 4), Found):
                    return Advice(
                        (RESET,) * (not log.is_fresh) + plan.actions, "trying an earlier goal", obstacle
                    )
        if not theory.rulebook.rules:
            return Advice(experiment(Novelty.FIRST_MEETING) * bool(routes.keys), "trying the keys", obstacle)
        if actions := experiment(Novelty.FIRST_ON_LEVEL):
            return Advice(actions, EXPERIMENTING, obstacle)
        for price, dullest in ((_LIKELY, Novelty.NEW_CIRCUMSTANCE), (_PLAUSIBLE, Novelty.NEW_APPROACH)):
            for wish in self._wishes(theory, price)[:_WISHES_AT_A_TIME]:
                plan = self._way_in_time(theory, now, wish, effort // 4)
                self._wished[log.level, wish] += 1 + (
                    not isinstance(plan, Found) or len(plan.actions) > _LONGEST_GUESS
                )
                # A long way to a mere guess waits until the cheaper experiments are done.
                if isinstance(plan, Found) and (price > _LIKELY or len(plan.actions) <= _LONGEST_GUESS):
                    return Advice(plan.actions, "trying a guess at the goal", obstacle)
            if actions := experiment(dullest):
                return Advice(actions, EXPERIMENTING, obstacle)
        opening = theory.restarted(now)
        if not log.is_fresh and (
            actions := self._experiments.nearest(routes, opening, Novelty.NEW_CELL, inf, effort // 8)
        ):
            return Advice((RESET, *actions), EXPERIMENTING, obstacle)
        return Advice(obstacle=obstacle)

    def _way(self, theory: LearnedTheory, now: Scene, goal: Guard, effort: int) -> Result:
        """From where the play stands, or else from a reset. A search that failed is not made again."""
        log, routes = theory.history.log, Routes(theory, [goal])
        opening = theory.restarted(now)
        found: Result = OutOfBudget()
        rules = log.level, goal, theory.rulebook.essence
        for start in (now, *[opening] * (not log.is_fresh and now.action != RESET)):
            # A way from the opening is known, so one from here is worth only a glance.
            known = self._found.get((rules, opening.planes)) if start is not now or log.is_fresh else None
            work = effort // 8 if start is now and (rules, opening.planes) in self._found else effort
            if known and routes.reaches(start, known.actions, goal):
                found = known
            elif (rules, start.planes) in self._exhausted:
                found = Exhausted()
            elif self._failed.get((rules, start.planes), 0) < work and self._failed.get(rules, 0) < 4:
                found = way_by_algebra(theory, start, goal, work) or routes.to(start, goal, work)
                self._failed[rules, start.planes] = 0 if isinstance(found, Found) else work
                self._failed[rules] = self._failed.get(rules, 0) + (
                    work == effort and isinstance(found, OutOfBudget)
                )
            if isinstance(found, Exhausted):
                self._exhausted.add((rules, start.planes))
            if isinstance(found, Found):
                self._found[rules, start.planes] = found
                return Found((RESET,) * (start is not now) + found.actions)
        return found

    def _dare(self, theory: LearnedTheory, now: Scene, goal: Guard, effort: int) -> tuple[Action, ...]:
        """The level can be won, so if no way is safe then some loss may be a false one."""
        self._dares[now.setting.level] += 1
        if not theory.rulebook.losses or self._dares[now.setting.level] > _MOST_DARES:
            return ()
        plan = DaringRoutes(theory).to(now, goal, effort)
        return plan.actions if isinstance(plan, Found) else ()

    def _way_in_time(self, theory: LearnedTheory, now: Scene, goal: Guard, effort: int) -> Result:
        """One that ends before the bar does."""
        log, bars = theory.history.log, theory.history.bars
        plan = self._way(theory, now, goal, effort)
        if not isinstance(plan, Found) or len(plan.actions) < bars.moves_left(log.level, log.now):
            return plan
        plan = self._way(theory, theory.restarted(now), goal, effort)
        if isinstance(plan, Found) and len(plan.actions) < bars.allowance(log.level) and not log.is_fresh:
            return Found((RESET, *(action for action in plan.actions if action != RESET)))
        return OutOfBudget()

    def _wishes(self, theory: LearnedTheory, dearest: float) -> list[Guard]:
        """Rival goals, and then cheap conditions that have never held on this level."""
        log = theory.history.log
        opening = theory.opening(log.level)
        scenes = [opening, *{one.after.planes: one.after for one in theory.follow(log)}.values()]
        priced = [
            (price, Condition(term, holds))
            for term, *prices in theory.words.goal_atoms
            for price, holds in zip(prices, (True, False))
            if price <= dearest and isinstance(term, Some) and bool(term.cells(opening)) != holds
        ]
        singles: list[Guard] = [(condition,) for _, condition in sorted(priced, key=lambda pair: pair[0])]
        hints = [
            one for _, one in priced if isinstance(one.term, Some) and isinstance(one.term.other, Misfit)
        ]
        wishes = [*theory.goals[1:], *_readings(theory, opening) * bool(hints), *singles]
        wishes = [
            wish
            for wish in wishes
            if self._wished[log.level, wish] < _MOST_TRIES and _may_be_met(theory, wish)
        ]
        fresh = [wish for wish in wishes if not any(where(wish, scene) for scene in scenes)]
        return sorted(fresh, key=lambda wish: self._wished[log.level, wish] // 2)


def _readings(theory: LearnedTheory, opening: Scene) -> list[Guard]:
    """Dots of two inks more likely mean opposite things than that one of them means nothing."""
    readings: list[Guard] = [
        (Condition(Some(Misfit(first, is_same)), False), Condition(Some(Misfit(second, not is_same)), False))
        for first, second in combinations(theory.words.dots, 2)
        for is_same in (True, False)
    ]
    # Solved examples on the screen bring the true reading nearer.
    return sorted(readings, key=lambda goal: shortfall(goal, opening))


def _may_be_met(theory: LearnedTheory, wish: Guard) -> bool:
    """Some rule changes what it speaks of."""
    written = {kind for rule in theory.rulebook.rules for kind in kinds_written(rule, theory.words.roles)}
    return bool(written & kinds_read(wish, theory.words.roles))
