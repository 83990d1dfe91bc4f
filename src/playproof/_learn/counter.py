"""Explains a counter bar: which actions spend it, each level's budget, its rounding, and whether it loses."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from playproof._language.model import Aimed, Model
from playproof._learn import spelling
from playproof._learn.draft import Condition, Draft, Field, any_of, guard, rule
from playproof._learn.evidence import Stay
from playproof._learn.gauges import emptied
from playproof._learn.lives import lives_draft, lives_of
from playproof._learn.theory import Theory
from playproof._learn.values import Value
from playproof._record.steps import CLICK_ID, Outcome
from playproof.model import Bar, Rounding, bar_length, emptied_length

_LARGEST_BUDGET = 1024
_ROUNDINGS = (Rounding.HALF_EVEN, Rounding.CEILING, Rounding.FLOOR, Rounding.HALF_UP)


class _Cause(NamedTuple):
    """Which actions spend: those that pass any of the `guards`."""

    guards: tuple[str, ...]
    subject: str
    holds: Callable[[Value, Value, Aimed], bool]
    reads_state: bool = False


class _Reading(NamedTuple):
    spent: int
    emptied: int
    outcome: Outcome


@dataclass(frozen=True)
class _Fit:
    cause: _Cause
    win_spends: bool
    rounding: Rounding
    readings: dict[int, set[_Reading]]
    budgets: dict[int, list[int]]

    @property
    def misfits(self) -> int:
        return sum(not budgets for budgets in self.budgets.values())


def with_counter(theory: Theory, draft: Draft) -> Draft:
    """The draft, with the longest bar added if some way of spending fits it."""
    evidence = theory.evidence
    bars = {
        level: max(found, key=bar_length)
        for level in evidence.levels
        if (found := evidence.gauges.bars(level))
    }
    if not bars:
        return draft
    fit = min(_fits(theory, bars, bool(draft.goals)), key=lambda fit: (fit.misfits, _oddness(fit, bars)))
    if 2 * fit.misfits > len(bars):
        return draft
    budgets = _chosen_budgets(fit, bars)
    goal = draft.goals[0].name if draft.goals else ""
    counting = _spending(fit, goal)
    # A rule that comes before the move cannot know that it wins, so the drawing leaves that move out.
    spent = "state.spent" + f" - int({goal}(board, state))" * (fit.cause.reads_state and not fit.win_spends)
    shown = _showing(
        [replace(bars.get(n, bars[min(bars)]), rounding=fit.rounding) for n in evidence.levels],
        [budgets.get(n, max(budgets.values())) for n in evidence.levels],
        spent,
    )
    ordered = counting + draft if fit.cause.reads_state else draft + counting
    losing = _losing(fit, budgets, draft)
    living = (
        lives_draft(lives_of(evidence), ordered + shown, losing.losses[0].test) if losing.losses else Draft()
    )
    return ordered + shown + losing + living


def _causes(model: Model) -> Iterator[_Cause]:
    yield _Cause(("always",), "Every action", lambda board, state, action: True)
    if model.program.targets:
        yield _Cause(("hits_target",), "A click on a target", lambda board, state, action: action.target >= 0)
    yield _Cause(("is_click",), "Every click", lambda board, state, action: action.id == CLICK_ID)
    guards = {
        written.guard.name: running.guard
        for written, running in zip(model.program.rules, model.rules)
        if not written.guard.in_library
    }
    for size in (1, 2):
        for names in combinations(guards, size):
            subject = f"An action that passes {spelling.listed([f'`{name}`' for name in names], 'or')}"
            yield _Cause(names, subject, partial(_passes, [guards[name] for name in names]), True)


def _passes(guards: list[Callable[..., Value]], board: Value, state: Value, action: Aimed) -> bool:
    return any(test(board, state, action) for test in guards)


def _fits(theory: Theory, bars: dict[int, Bar], has_goal: bool) -> Iterator[_Fit]:
    tried = []
    for cause, win_spends in product(_causes(theory.engine), (True, False)):
        if not win_spends and not has_goal:
            continue
        readings: dict[int, set[_Reading]] = {level: set() for level in bars}
        for stay in theory.evidence.stays:
            if stay.level in bars:
                readings[stay.level].update(_readings(theory, stay, bars[stay.level], cause, win_spends))
        if readings not in tried:
            tried.append(readings)
            for rounding in _ROUNDINGS:
                budgets = {n: _budgets(replace(bars[n], rounding=rounding), readings[n]) for n in bars}
                yield _Fit(cause, win_spends, rounding, readings, budgets)


def _readings(theory: Theory, stay: Stay, bar: Bar, cause: _Cause, win_spends: bool) -> Iterator[_Reading]:
    level, spent = theory.level(stay), 0
    for position, trial in enumerate(stay.trials):
        if trial.fatal:
            yield _Reading(spent + 1, bar_length(bar), Outcome.LOST)
        if trial.is_reset:
            spent = 0
        elif win_spends or trial.outcome != Outcome.WON:
            state = theory.seen(stay, position) or level.fresh
            spent += cause.holds(level.board, state, theory.engine.aim(level.board, state, trial.action))
        yield _Reading(spent, emptied(bar, trial.after), trial.outcome)


def _budgets(bar: Bar, readings: set[_Reading]) -> list[int]:
    """Rounding moves a length by less than one, which leaves few budgets to try exactly."""
    budgets = np.arange(1, _LARGEST_BUDGET + 1)
    longest_first = sorted(readings, reverse=True)
    for spent, gone, _ in longest_first[:8]:
        budgets = budgets[abs(bar_length(bar) * np.minimum(spent / budgets, 1) - gone) < 1]
    return [
        budget
        for budget in budgets.tolist()
        if all(emptied_length(bar, spent, budget) == gone for spent, gone, _ in longest_first)
    ]


def _chosen_budgets(fit: _Fit, bars: dict[int, Bar]) -> dict[int, int]:
    """Of the budgets that fit, prefer one that ended an attempt, serves all levels, is round or is shared."""
    shared = Counter(budget for budgets in fit.budgets.values() for budget in budgets)
    chosen: dict[int, int] = {}
    for level, budgets in fit.budgets.items():
        length = bar_length(bars[level])
        lost = {reading.spent for reading in fit.readings[level] if reading.outcome == Outcome.LOST}
        previous = chosen.get(level - 1, length)
        chosen[level] = min(
            budgets if fit.readings[level] else [],
            key=lambda n: (
                n not in lost,
                shared[n] < max(len(bars), 2),
                _roughness(n, length),
                -shared[n],
                abs(n - previous),
            ),
            default=previous,
        )
    return chosen


def _roughness(budget: int, length: int) -> int:
    if length % budget == 0 or 2 * budget % length == 0:
        return 0
    return 1 if budget % 10 == 0 else 2 if budget % 5 == 0 or budget % 8 == 0 else 3


def _oddness(fit: _Fit, bars: dict[int, Bar]) -> int:
    return sum(
        min((_roughness(budget, bar_length(bars[level])) for budget in budgets), default=0)
        for level, budgets in fit.budgets.items()
    )


def _showing(bars: list[Bar], budgets: list[int], spent: str) -> Draft:
    texts = [
        f"Bar({spelling.box(bar.box)}, Side.{bar.empties_from.name}, {spelling.colour(bar.full)}, "
        f"{spelling.colour(bar.empty)}, Rounding.{bar.rounding.name})"
        for bar in bars
    ]
    bar_constant, bar = spelling.level_fact("BAR", "Bar", texts)
    budget_constant, budget = spelling.level_fact("BUDGET", "int", list(map(str, budgets)))
    return Draft(
        about=("A bar shows how much of the level's budget is left.",),
        constants=(bar_constant, budget_constant),
        reading=(f"budget = {budget}",),
        board=(Field("bar", "Bar", bar), Field("budget", "int", "budget")),
        state=(Field("spent", "int", f"read_bar(screen, {bar}, budget)"),),
        layers=(f"draw_bar(board.bar, {spent}, board.budget)",),
    )


def _spending(fit: _Fit, goal: str) -> Draft:
    guards, subject = fit.cause.guards, fit.cause.subject
    test = " or ".join(f"{name}(board, state, action)" for name in guards)
    if not fit.win_spends and not fit.cause.reads_state:
        test, subject = f"{test} and not {goal}(board, state)", f"{subject} that does not win"
    own = [guard("costs_a_move", f"{subject} counts.", test)] * (test != f"{guards[0]}(board, state, action)")
    body = "return replace(state, spent=state.spent + 1)"
    when = "costs_a_move" if own else guards[0]
    return Draft(rules=(*own, rule("spend_budget", when, f"{subject} spends one of the budget.", body)))


def _losing(fit: _Fit, budgets: dict[int, int], draft: Draft) -> Draft:
    """An empty bar is presumed to lose, with the opposite as a rival until it is seen to."""
    overruns = [
        (reading.spent - budgets[level], reading.outcome)
        for level, readings in fit.readings.items()
        if fit.budgets[level]
        for reading in readings
    ]
    survived = max((over for over, outcome in overruns if outcome == Outcome.PLAYING), default=-1)
    if survived > 0:
        return Draft()
    test = f"state.spent {'>' if survived == 0 else '>='} board.budget"
    loss = Condition("budget_spent", "the budget has run out", test)
    if any(over >= 0 and outcome == Outcome.LOST for over, outcome in overruns):
        return Draft(losses=(loss,))
    if draft.losses:
        rest = any_of("budget_never_loses", draft.losses)
        rival = rest._replace(clause=f"{rest.clause}; running out of budget does not lose")
        return Draft(losses=(loss,), rival_losses=(rival,))
    return Draft(
        losses=(loss,),
        rival_losses=(Condition("never_lost", "running out of budget does not lose", "False"),),
    )
