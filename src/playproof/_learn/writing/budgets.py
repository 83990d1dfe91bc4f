"""Explains a counter bar: which actions spend it, each level's budget, its rounding, and whether it loses."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from playproof._learn.history import LevelLog
from playproof._learn.rules.checks import Alters, KeyIs
from playproof._learn.rules.terms import Term
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.seeing.bars import emptied
from playproof._learn.writing import spelling
from playproof._learn.writing.draft import MOVE, function, rule
from playproof._learn.writing.naming import Naming
from playproof._record.steps import Outcome
from playproof.model import Bar, Rounding, bar_length, emptied_length

_LARGEST_BUDGET = 1024
_ROUNDINGS = (Rounding.HALF_EVEN, Rounding.CEILING, Rounding.FLOOR, Rounding.HALF_UP)


class BarLoss(NamedTuple):
    """An empty bar is presumed to lose, until it is seen to or seen not to."""

    test: str
    was_seen: bool


class _BarReading(NamedTuple):
    spent: int
    emptied: int
    outcome: Outcome


@dataclass(frozen=True)
class _BarFit:
    cause: Term
    win_spends: bool
    rounding: Rounding
    readings: dict[int, set[_BarReading]]
    budgets: dict[int, list[int]]

    @property
    def misfits(self) -> int:
        return sum(not budgets for budgets in self.budgets.values())


def add_bar(names: Naming, theory: LearnedTheory, has_goal: bool, by_target: bool) -> BarLoss | None:
    """Adds the longest bar, if some way of spending fits it. `by_target` says that the model has targets."""
    history, draft = theory.history, names.draft
    bars = {
        level: max(found, key=bar_length) for level in history.levels if (found := history.bars.bars(level))
    }
    if not bars:
        return None
    fit = min(_fits(theory, bars, has_goal), key=lambda fit: (fit.misfits, _oddness(fit, bars)))
    if 2 * fit.misfits > len(bars) or any(
        log.cleared and fit.budgets.get(log.level) == [] for log in history.logs
    ):
        return None
    budgets = _chosen_budgets(fit, bars)
    texts = {level: _spelt(replace(bar, rounding=fit.rounding)) for level, bar in bars.items()}
    draft.reading["bar"] = names.by_level("bar", "Bar", texts, texts[min(texts)])
    numbers = {level: str(budget) for level, budget in budgets.items()}
    draft.reading["budget"] = names.by_level("budget", "int", numbers, str(max(budgets.values())))
    draft.board |= {"bar": ("Bar", "bar"), "budget": ("int", "budget")}
    draft.state["spent"] = "int", "read_bar(screen, bar, budget)"
    draft.layers.append("draw_bar(board.bar, state.spent, board.budget)")
    draft.about.append("A bar shows how much of the level's budget is left.")
    test = "action.target >= 0" if by_target and not isinstance(fit.cause, KeyIs) else fit.cause.text(names)
    tests = [test] * (test != "True") + ["not goal_is_met(board, state)"] * (not fit.win_spends)
    when = "" if fit.cause == KeyIs(()) else f" if {fit.cause.words(names, True)}"
    doc = f"An action spends one of the budget{when}{', unless it wins' * (not fit.win_spends)}."
    draft.rules += [function(f"costs_a_move({MOVE}) -> bool", "", f"return {' and '.join(tests)}")] * bool(
        tests
    )
    body = "return replace(state, spent=state.spent + 1)"
    draft.rules.append(rule("spend_budget", "costs_a_move" if tests else "always", doc, body))
    return _losing(fit, budgets)


def _causes(theory: LearnedTheory) -> Iterator[Term]:
    yield KeyIs(())
    if any(rule.subject.layer == theory.words.roles.ground for rule in theory.rulebook.rules):
        yield Alters(theory.words.roles.ground)
    yield from (
        tally.event
        for tally, _ in theory.words.tallies[1:]
        if not (tally.lasts or tally.counts_resets or tally.kind >= 0)
    )


def _fits(theory: LearnedTheory, bars: dict[int, Bar], has_goal: bool) -> Iterator[_BarFit]:
    tried = []
    for cause, win_spends in product(_causes(theory), (True, False)[: 1 + has_goal]):
        readings: dict[int, set[_BarReading]] = {level: set() for level in bars}
        for log in theory.history.logs:
            if log.level in bars:
                readings[log.level].update(_readings(theory, log, bars[log.level], cause, win_spends))
        if readings not in tried:
            tried.append(readings)
            for rounding in _ROUNDINGS:
                budgets = {n: _budgets(replace(bars[n], rounding=rounding), readings[n]) for n in bars}
                yield _BarFit(cause, win_spends, rounding, readings, budgets)


def _readings(
    theory: LearnedTheory, log: LevelLog, bar: Bar, cause: Term, win_spends: bool
) -> Iterator[_BarReading]:
    spent = 0
    for one in theory.follow(log):
        if one.step.is_reset:
            spent = 0
        elif win_spends or one.step.outcome != Outcome.WON:
            spent += bool(cause.cells(one.after))
        yield _BarReading(spent, emptied(bar, one.step.after), one.step.outcome)


def _budgets(bar: Bar, readings: set[_BarReading]) -> list[int]:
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


def _chosen_budgets(fit: _BarFit, bars: dict[int, Bar]) -> dict[int, int]:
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


def _oddness(fit: _BarFit, bars: dict[int, Bar]) -> int:
    return sum(
        min((_roughness(budget, bar_length(bars[level])) for budget in budgets), default=0)
        for level, budgets in fit.budgets.items()
    )


def _spelt(bar: Bar) -> str:
    colours = f"{spelling.colour(bar.full)}, {spelling.colour(bar.empty)}"
    return (
        f"Bar({spelling.box(bar.box)}, Side.{bar.empties_from.name}, {colours}, Rounding.{bar.rounding.name})"
    )


def _losing(fit: _BarFit, budgets: dict[int, int]) -> BarLoss | None:
    overruns = [
        (reading.spent - budgets[level], reading.outcome)
        for level, readings in fit.readings.items()
        if fit.budgets[level]
        for reading in readings
    ]
    survived = max((over for over, outcome in overruns if outcome == Outcome.PLAYING), default=-1)
    if survived > 0:
        return None
    was_seen = any(over >= 0 and outcome == Outcome.LOST for over, outcome in overruns)
    return BarLoss(f"state.spent {'>' if survived == 0 else '>='} board.budget", was_seen)
