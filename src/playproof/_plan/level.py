"""Looks for a win of a level by a deadline: from where the play stands or from a reset, leg by leg."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from playproof._language.model import Level, Model
from playproof._language.types import Fields
from playproof._plan.guidance import Guidance
from playproof._plan.loop import Order
from playproof._plan.planner import by_structure, winning
from playproof._plan.portfolio import search_by
from playproof._plan.problem import Problem
from playproof._plan.results import Exhausted, Found, Limits, Result
from playproof._plan.shortening import shortened
from playproof._plan.steering import Steering, written_name
from playproof._record.steps import RESET, Action

_ALGEBRA_SHARE = 0.7
_SHORTENING_SECONDS = 1.5


class SearchStart(NamedTuple):
    """A state to search from, and the actions that lead there."""

    lead: tuple[Action, ...]
    level: Level
    state: Fields


@dataclass(frozen=True)
class Attempt:
    """A `Found` result is for the whole way. Any other is for the leg that failed.

    That leg began after the actions of `lead`, at the subgoal `reached` if any, and `sought` a subgoal or
    else a win. `is_narrowed` says that the guidance kept the search from some states.
    """

    result: Result
    lead: tuple[Action, ...] = ()
    reached: str = ""
    sought: str = ""
    is_narrowed: bool = False
    has_distance: bool = False

    @property
    def actions(self) -> tuple[Action, ...]:
        """The way to a win, or else to the last subgoal reached."""
        return self.result.actions if isinstance(self.result, Found) else self.lead * bool(self.reached)


def starts_of(
    model: Model, level: Level, now: tuple[Level, Fields], *, may_go_on: bool, may_reset: bool
) -> list[SearchStart]:
    """`level` is what a reset goes back to."""
    here, anew = SearchStart((), *now), SearchStart((RESET,), level, model.enter(*level, now[1]))
    return [here] * may_go_on + [anew] * (may_reset and not (may_go_on and here[1:] == anew[1:]))


def plan_level_by(
    deadline: float, model: Model, starts: Sequence[SearchStart], offered: Collection[int], guidance: Guidance
) -> Attempt:
    """The starts share the time to the deadline, which is a reading of `time.monotonic`."""
    steering = guidance.steering_for(model.program)
    if guidance.steering is not None:
        model = Model(model.program)  # The steering stays out of the runner that the model's users share.
    allowed, attempts = guidance.allowed(offered), []
    is_narrowed = steering.narrows or allowed != set(offered)
    for number, start in enumerate(starts):
        if (problem := winning(model, start.level, start.state, allowed)) is None:
            break
        until = Limits.until(deadline, 1 / (len(starts) - number)).deadline
        attempt = _attempt(problem, start.lead, steering, guidance.order, until)
        if isinstance(found := attempt.result, Found):
            # A reset might lead to a shorter win, or going on without one.
            shortest = found.shortest and not is_narrowed and len(starts) == 1
            return Attempt(replace(found, shortest=shortest))
        attempts.append(replace(attempt, is_narrowed=is_narrowed))
    return max(attempts, key=_promise, default=Attempt(Exhausted()))


def _promise(attempt: Attempt) -> tuple[bool, bool]:
    return bool(attempt.reached), not isinstance(attempt.result, Exhausted)


def _attempt(
    whole: Problem, lead: tuple[Action, ...], steering: Steering, order: Order | None, deadline: float
) -> Attempt:
    if steering == Steering() and order is None:
        result = by_structure(whole, Limits.until(deadline, _ALGEBRA_SHARE))
        if isinstance(result, Found):
            return Attempt(replace(result, actions=lead + result.actions))
        if isinstance(result, Exhausted):
            return Attempt(result, lead)
    leg, reached, way = (
        replace(whole, distance=steering.distance, candidates=steering.moves),
        "",
        tuple[Action, ...](),
    )
    # Each leg starts where the last one ended, and none is taken back.
    for goal in (*steering.subgoals, whole.goal):
        result, name = search_by(deadline, replace(leg, goal=goal), order), written_name(goal)
        if not isinstance(result, Found):
            sought = "" if goal is whole.goal else name
            return Attempt(result, lead + way, reached, sought, has_distance=steering.distance is not None)
        way, reached = way + result.actions, name
        leg = replace(leg, start=leg.after(result.actions))
    assert isinstance(result, Found)
    # What steering rules out may stand for what the model lacks, so no shortcut may go there.
    if not result.shortest and not steering.narrows:
        way = shortened(whole, way, min(deadline, time.monotonic() + _SHORTENING_SECONDS))
    return Attempt(replace(result, actions=lead + way))
