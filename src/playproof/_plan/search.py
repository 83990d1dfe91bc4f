"""Small searches for goals and estimates that are Python functions, which machine code cannot call."""

from collections.abc import Callable, Iterable

from playproof._language.model import Model
from playproof._language.types import Fields
from playproof._plan.loop import Search, Space
from playproof._plan.moves import Moves, as_action
from playproof._plan.problem import successors_in
from playproof._plan.results import Found, Limits, Result
from playproof._record.steps import Action


def breadth_first(
    model: Model, board: Fields, start: Fields, moves: Moves, limits: Limits, goal: Callable[[Fields], bool]
) -> Result:
    """The fewest actions to a state that satisfies `goal`, never going on from a win or a loss."""
    return Search(Space(start, successors_in(model, board, moves), goal)).run(limits)


def best_first(
    start: Fields,
    successors: Callable[[Fields], Iterable[tuple[Action, Fields]]],
    goal: Callable[[Fields], bool],
    estimate: Callable[[Fields], float],
    limits: Limits,
) -> Result:
    """A short way to `goal`, by moves made plus `estimate`. A state estimated at infinity is a dead end."""
    return Search(Space(start, successors, goal, estimate=estimate), "best").run(limits)


def climb(
    model: Model, board: Fields, start: Fields, moves: Moves, estimate: Callable[[Fields], float]
) -> Found | None:
    """A win by moves that each lower `estimate`, if there always is one. It takes the next, not the best."""
    state, left, last = start, estimate(start), 0
    actions: list[Action] = []
    while not model.wins(board, state):
        choices = moves(state)
        for turn in range(last, last + len(choices)):
            after = model.apply(board, state, move := choices[turn % len(choices)])
            if after != state and (nearer := estimate(after)) < left and not model.loses(board, after):
                state, left, last = after, nearer, turn + 1
                actions.append(as_action(move))
                break
        else:
            return None
    return Found(tuple(actions))
