"""Runs a search in Python while it is small, and as machine code once it is large."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import inf

from playproof._child import watchdog
from playproof._errors import BadInput
from playproof._language.types import Fields, RecordType, Type, Value, as_tuple
from playproof._native import NativeSearch, NeedsPython, StateKey, Status
from playproof._plan.loop import BEAM_WIDTH, Order, Search
from playproof._plan.problem import Problem
from playproof._plan.results import Exhausted, Found, Limits, OutOfBudget, Resource, Result, Statistics

# Compiling costs about as much as this many successors in Python.
_WORTH_COMPILING = 60_000
_TRIAL_SUCCESSORS = 15_000
_TRIAL_SECONDS = 0.3
_SAMPLE = 1000
_LACKING: dict[Status, Resource] = {
    Status.PAUSED: "successors",
    Status.NARROW: "width",
    Status.OUT_OF_TIME: "time",
    Status.OUT_OF_MEMORY: "memory",
}


def search(
    problem: Problem,
    order: Order,
    limits: Limits,
    key: StateKey | None = None,
    width: int = BEAM_WIDTH,
    *,
    is_large: bool = False,
) -> Result:
    """With no `key`, states are told apart exactly, so that `Exhausted` and `shortest` can be relied on.

    `is_large` spares it the trial in Python.
    """
    key, began = key or problem.roles.exact_key(), time.process_time()
    python = Search(problem.space(key), order, width=width)

    def remaining() -> Limits:
        return replace(limits, seconds=limits.seconds - (time.process_time() - began))

    if limits.successors <= _WORTH_COMPILING:
        return _described(python.run(limits), problem, key, python)
    with watchdog():
        seconds = 0 if is_large else min(limits.seconds, _TRIAL_SECONDS)
        result = python.run(replace(limits, successors=_TRIAL_SUCCESSORS, seconds=seconds))
    if not isinstance(result, OutOfBudget) or result.lacking not in ("successors", "time"):
        return _described(result, problem, key, python)
    try:
        return in_machine_code(problem, order, remaining(), key, width)
    except TimeoutError:
        return _described(replace(result, lacking="time"), problem, key, python)
    except NeedsPython as reason:
        return _described(python.run(remaining()), problem, key, python, str(reason))


def in_machine_code(
    problem: Problem, order: Order, limits: Limits, key: StateKey, width: int = BEAM_WIDTH
) -> Result:
    """Raises `NeedsPython`, or `TimeoutError` if there is no time to compile."""
    with NativeSearch(
        problem.task(key),
        problem.model.runner,
        order,
        width=width,
        memory=limits.memory,
        deadline=limits.deadline,
        slack=limits.slack,
        seconds=limits.seconds,
    ) as native:
        status, counts = native.run(problem.start, limits.successors), native.counts
        if status == Status.RUNAWAY:
            raise BadInput("the model ran for 2 s of machine code on one step and was stopped")
        nearest, approach = counts.nearest if counts.nearest_node else inf, native.route(counts.nearest_node)
        statistics = Statistics(counts.states, counts.successors, counts.depth, nearest, approach)
        if status == Status.FOUND:
            if not problem.is_goal(problem.after(actions := native.route(counts.goal_node))):
                raise NeedsPython("a plan from machine code failed in Python, which is a fault in playproof")
            return Found(actions, order == "breadth", statistics)
        statistics = replace(statistics, variety=_variety(problem, key, native.sample(_SAMPLE)))
    return Exhausted(statistics) if status == Status.EXHAUSTED else OutOfBudget(_LACKING[status], statistics)


def _described(
    result: Result, problem: Problem, key: StateKey, python: Search[Fields], why_python: str = ""
) -> Result:
    sample = islice(python.seen, 0, None, len(python.seen) // _SAMPLE + 1)
    variety = () if isinstance(result, Found) else _variety(problem, key, [*sample])
    return replace(result, statistics=replace(result.statistics, variety=variety, why_python=why_python))


def _variety(problem: Problem, key: StateKey, sample: Sequence[object]) -> tuple[tuple[str, int], ...]:
    """`sample` holds keys: the compared fields of some states."""
    fields = list(problem.model.program.state.fields.items())
    values = {
        leaf
        for state in sample
        if isinstance(state, tuple)
        for position, value in zip(key.compared, state)
        for leaf in _leaves(*fields[position], value)
    }
    return tuple(sorted(Counter(name for name, _ in values).items(), key=lambda pair: (-pair[1], pair[0])))


def _leaves(name: str, kind: Type, value: Value) -> Iterator[tuple[str, Value]]:
    if isinstance(kind, RecordType) and not kind.in_library:
        for (field, part), item in zip(kind.fields.items(), as_tuple(value)):
            yield from _leaves(f"{name}.{field}", part, item)
    else:
        yield name, value
