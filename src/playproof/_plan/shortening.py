"""Takes the detours out of a plan. The deep orders of search wander, and every action is scored."""

import time
from collections.abc import Iterator

from playproof._language.model import Level
from playproof._language.types import Fields
from playproof._plan.problem import Problem
from playproof._record.steps import Action, Outcome

type _Route = tuple[Action, ...]

_LONGEST_CUT = 8
_WIDEST_PAIR = 24


def shortened(problem: Problem, actions: _Route, deadline: float) -> _Route:
    """A win that is no longer, by leaving actions out for as long as that works and there is time."""
    model, level = problem.model, Level(problem.board, problem.start)
    while True:
        before, state, at = len(actions), problem.start, 0
        while at < len(actions):
            for rest in _cuts(actions[at:]):
                if time.monotonic() > deadline:
                    return actions
                if (win := _win_among(problem, state, rest)) is not None:
                    actions = actions[:at] + win
                    break
            else:
                state, at = model.step(level, state, actions[at])[0], at + 1
        if len(actions) == before:
            return actions


def _cuts(actions: _Route) -> Iterator[_Route]:
    """Without a run at the start, or without the first action and a later one, which may take it back."""
    yield from (actions[size:] for size in range(1, min(len(actions), _LONGEST_CUT) + 1))
    yield from (actions[1:at] + actions[at + 1 :] for at in range(2, min(len(actions), _WIDEST_PAIR)))


def _win_among(problem: Problem, state: Fields, actions: _Route) -> _Route | None:
    """The actions up to the first win."""
    model, board = problem.model, problem.board
    for count, action in enumerate(actions, 1):
        state = model.apply(board, state, model.aim(board, state, action))
        if (outcome := model.outcome(board, state)) != Outcome.PLAYING:
            return actions[:count] if outcome == Outcome.WON else None
    return None
