"""Search through a model's states, for models with no structure to use."""

import time
from collections import deque
from collections.abc import Callable

from playproof._language.model import Aimed, Model
from playproof._language.types import Value
from playproof._plan.moves import Moves, as_action
from playproof._plan.results import Exhausted, Found, Limits, OutOfBudget, Result


def breadth_first(
    model: Model, board: Value, start: Value, moves: Moves, limits: Limits, goal: Callable[[Value], bool]
) -> Result:
    """The fewest actions to a state that satisfies `goal`, never going on from a win or a loss."""
    if goal(start):
        return Found(())
    deadline, spent = time.process_time() + limits.seconds, 0
    parents: dict[Value, tuple[Value, Aimed] | None] = {start: None}
    queue = deque([start])
    while queue:
        state = queue.popleft()
        if model.loses(board, state) or model.wins(board, state):
            continue
        if spent > limits.successors or time.process_time() > deadline:
            return OutOfBudget()
        for move in moves(state):
            spent += 1
            after = model.apply(board, state, move)
            if after not in parents:
                parents[after] = (state, move)
                if goal(after):
                    return _route(parents, after)
                queue.append(after)
    return Exhausted()


def _route(parents: dict[Value, tuple[Value, Aimed] | None], state: Value) -> Found:
    moves = []
    while (link := parents[state]) is not None:
        state, move = link
        moves.append(move)
    return Found(tuple(as_action(move) for move in reversed(moves)))
