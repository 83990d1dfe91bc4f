"""Search through a model's states, for models with no structure to use."""

import heapq
import time
from collections import deque
from collections.abc import Callable, Iterable

from playproof._language.model import Aimed, Model
from playproof._language.types import Fields
from playproof._plan.moves import Moves, as_action
from playproof._plan.results import Exhausted, Found, Limits, OutOfBudget, Result
from playproof._record.steps import Action

type _Parents = dict[Fields, tuple[Fields, Action | Aimed] | None]


def breadth_first(
    model: Model, board: Fields, start: Fields, moves: Moves, limits: Limits, goal: Callable[[Fields], bool]
) -> Result:
    """The fewest actions to a state that satisfies `goal`, never going on from a win or a loss."""
    if goal(start):
        return Found(())
    deadline, spent = time.process_time() + limits.seconds, 0
    parents: _Parents = {start: None}
    queue, apply, wins, loses = deque([start]), model.apply, model.wins, model.loses
    while queue:
        state = queue.popleft()
        if loses(board, state) or wins(board, state):
            continue
        if spent > limits.successors or time.process_time() > deadline:
            return OutOfBudget()
        spent += len(choices := moves(state))
        for move in choices:
            if (after := apply(board, state, move)) not in parents:
                parents[after] = (state, move)
                if goal(after):
                    return _route(parents, after)
                queue.append(after)
    return Exhausted()


def best_first(
    start: Fields,
    successors: Callable[[Fields], Iterable[tuple[Action, Fields]]],
    goal: Callable[[Fields], bool],
    estimate: Callable[[Fields], float],
    limits: Limits,
) -> Result:
    """A short way to `goal`, by moves made plus `estimate`. A state estimated at infinity is a dead end."""
    deadline, spent = time.process_time() + limits.seconds, 0
    parents: _Parents = {start: None}
    queue = [(0.0, 0, 0, start)]
    while queue:
        _, _, depth, state = heapq.heappop(queue)
        if goal(state):
            return _route(parents, state)
        if spent > limits.successors or time.process_time() > deadline:
            return OutOfBudget()
        for action, after in successors(state):
            spent += 1
            if after not in parents:
                parents[after] = (state, action)
                if (guess := estimate(after)) < float("inf"):
                    heapq.heappush(queue, (depth + 1 + guess, spent, depth + 1, after))
    return Exhausted()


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


def _route(parents: _Parents, state: Fields) -> Found:
    moves = []
    while (link := parents[state]) is not None:
        state, move = link
        moves.append(Action(move.id, move.x, move.y))
    return Found(tuple(reversed(moves)))
