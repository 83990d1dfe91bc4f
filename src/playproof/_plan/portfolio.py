"""Shares the time to a deadline among the orders of search."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from playproof._native import StateKey
from playproof._plan.backends import search
from playproof._plan.loop import Order
from playproof._plan.problem import Problem
from playproof._plan.results import Exhausted, Found, Limits, OutOfBudget, Result

_UNDO_KEY = 7
_FIRST_WIDTH = 64
# Each order in turn gets this share of the time that is left. Breadth-first leads for its short plans.
_UNGUIDED: tuple[tuple[Order, float], ...] = (("breadth", 0.6), ("novelty", 0.7), ("beam", 1))
_GUIDED: tuple[tuple[Order, float], ...] = (("best", 0.2), ("beam", 0.7), ("novelty", 1))


def search_by(deadline: float, problem: Problem, order: Order | None) -> Result:
    """First with guesses that shrink the space, and without them if they leave nothing to find.

    Whoever asks for breadth-first wants a shortest way, which a guess might miss.
    """
    smaller = _without_written_undo(problem)
    if order != "breadth" and (key := smaller.roles.guessed_key()) != problem.roles.exact_key():
        result = _in_turn(smaller, key, order, deadline)
        if not isinstance(result, Exhausted):
            return replace(result, shortest=False) if isinstance(result, Found) else result
    return _in_turn(problem, problem.roles.exact_key(), order, deadline)


def _without_written_undo(problem: Problem) -> Problem:
    """The problem without the usual key for undo, if that spares it a field: a history, most likely."""
    if _UNDO_KEY not in problem.offered:
        return problem
    smaller = replace(problem, offered=problem.offered - {_UNDO_KEY})
    is_spared = len(smaller.roles.exact_key().compared) < len(problem.roles.exact_key().compared)
    return smaller if is_spared else problem


def _in_turn(problem: Problem, key: StateKey, order: Order | None, deadline: float) -> Result:
    """If all fail, it tells of the most states and the greatest depth of any, and of the nearest approach."""
    failures: list[OutOfBudget] = []
    for result in _results(problem, key, order, deadline):
        if not isinstance(result, OutOfBudget):
            return result
        failures.append(result)
    every = [failure.statistics for failure in failures]
    largest, nearest = max(every, key=lambda one: one.states), min(every, key=lambda one: one.nearest)
    depth = max(one.depth for one in every)
    statistics = replace(largest, depth=depth, nearest=nearest.nearest, approach=nearest.approach)
    return OutOfBudget("memory" if failures[-1].lacking == "memory" else "time", statistics)


def _results(problem: Problem, key: StateKey, order: Order | None, deadline: float) -> Iterator[Result]:
    """A beam that runs dry is tried again four times as wide."""
    is_large = False
    for turn, share in ((order, 1),) if order else _GUIDED if problem.distance else _UNGUIDED:
        limits = Limits.until(deadline, share)
        for widening in count():
            yield (
                result := search(problem, turn, limits, key, _FIRST_WIDTH * 4**widening, is_large=is_large)
            )
            is_large = True
            if getattr(result, "lacking", "") != "width" or time.monotonic() > limits.deadline:
                break
