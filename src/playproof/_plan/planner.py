"""Chooses how to look for a win."""

from collections.abc import Iterable

from playproof._language.model import Level, Model
from playproof._language.types import Fields
from playproof._plan.cyclic import fewest, puzzle_of
from playproof._plan.moves import Moves, as_action
from playproof._plan.permuting import permuted_field, shortest_route
from playproof._plan.results import Exhausted, Found, Limits, Result
from playproof._plan.search import breadth_first
from playproof._plan.structure import cyclic_of


def plan(model: Model, level: Level, state: Fields, offered: Iterable[int], limits: Limits) -> Result:
    """A win from `state` without a reset, using only the action ids on offer."""
    moves = Moves(model, level.board, offered)
    if model.program.wins is None:
        return Exhausted()
    structured = _by_algebra(model, level, state, moves) or _by_permuting(model, level, state, moves, limits)
    return structured or breadth_first(
        model, level.board, state, moves, limits, lambda reached: model.wins(level.board, reached)
    )


def _by_algebra(model: Model, level: Level, state: Fields, moves: Moves) -> Result | None:
    shape = cyclic_of(model.program)
    puzzle = shape and puzzle_of(model, shape, level.board, state, moves(state))
    if not shape or not puzzle:
        return None
    counts = fewest(puzzle)
    if not isinstance(counts, tuple):
        return counts
    actions = tuple(as_action(move) for move, count in zip(moves(state), counts) for _ in range(count))
    if model.wins(level.board, model.run(level, state, actions)):
        return Found(actions)
    # The shortest solution ran into a loss, which is nearly always a budget that no other would meet.
    return Exhausted() if shape.wanted.is_whole_goal else None


def _by_permuting(model: Model, level: Level, state: Fields, moves: Moves, limits: Limits) -> Result | None:
    if not (wanted := permuted_field(model)):
        return None
    route = shortest_route(model, wanted, level.board, state, moves(state), limits)
    if not isinstance(route, list):
        return route
    actions = tuple(map(as_action, route))
    return Found(actions) if model.wins(level.board, model.run(level, state, actions)) else None
