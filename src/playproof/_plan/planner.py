"""The shortest win: by algebra where the model's shape allows it, and else by search."""

from collections.abc import Iterable

from playproof._language.model import Level, Model
from playproof._language.types import Fields
from playproof._plan.backends import search
from playproof._plan.cyclic import fewest, puzzle_of
from playproof._plan.moves import Moves, as_action
from playproof._plan.permuting import permuted_field, shortest_route
from playproof._plan.problem import Problem
from playproof._plan.results import Exhausted, Found, Limits, OutOfBudget, Result, ShortestWin
from playproof._plan.structure import cyclic_of
from playproof._record.steps import RESET


def plan(model: Model, level: Level, state: Fields, offered: Iterable[int], limits: Limits) -> Result:
    """A win from `state` by the action ids on offer, with no reset and no `@undo`."""
    if (problem := winning(model, level, state, offered)) is None:
        return Exhausted()
    return by_structure(problem, limits) or search(problem, "breadth", limits)


def shortest_win(
    model: Model, level: Level, state: Fields, offered: Iterable[int], limits: Limits
) -> ShortestWin | Exhausted | OutOfBudget:
    """As `plan`, but only breadth-first and with no guesses, so a win is always shortest by search."""
    if (problem := winning(model, level, state, offered)) is None:
        return Exhausted()
    moves = Moves(problem.model, level.board, problem.offered)
    result = _by_permuting(problem.model, Level(level.board, problem.start), moves, limits)
    if not isinstance(result, Found | Exhausted):
        result = search(problem, "breadth", limits)
    if not isinstance(result, Found):
        return result
    assumptions = (
        "under this model",
        f"by action ids {' '.join(map(str, sorted(problem.offered - {RESET.id})))}",
        "with no reset",
        *["with no undo"] * bool(model.program.undo),
        *["on the board as seen so far"] * bool(model.program.reveal),
    )
    return ShortestWin(result.actions, True, result.statistics, assumptions)


def winning(model: Model, level: Level, state: Fields, offered: Iterable[int]) -> Problem | None:
    program, ids = model.program, frozenset(offered)
    if program.undo:
        model, ids = Model(program.without_undo, model.runner), ids - {program.undo.key}
    if program.wins is None:
        return None
    return Problem(model, level.board, model.without_history(state), ids, program.wins)


def by_structure(problem: Problem, limits: Limits) -> Result | None:
    model, level = problem.model, Level(problem.board, problem.start)
    moves = Moves(model, level.board, problem.offered)
    return _by_algebra(model, level, moves, limits) or _by_permuting(model, level, moves, limits)


def _by_algebra(model: Model, level: Level, moves: Moves, limits: Limits) -> Result | None:
    shape, state = cyclic_of(model.program), level.fresh
    puzzle = shape and puzzle_of(model, shape, level.board, state, moves(state))
    if not shape or not puzzle:
        return None
    counts = fewest(puzzle, limits.deadline)
    if not isinstance(counts, tuple):
        return counts
    actions = tuple(as_action(move) for move, count in zip(moves(state), counts) for _ in range(count))
    if model.wins(level.board, model.run(level, state, actions)):
        return Found(actions)
    # The shortest solution ran into a loss, which is nearly always a budget that no other would meet.
    return Exhausted() if shape.wanted.is_whole_goal else None


def _by_permuting(model: Model, level: Level, moves: Moves, limits: Limits) -> Result | None:
    if not (wanted := permuted_field(model)):
        return None
    route = shortest_route(model, wanted, level.board, level.fresh, moves(level.fresh), limits)
    if not isinstance(route, list):
        return route
    actions = tuple(map(as_action, route))
    wins = model.wins(level.board, model.run(level, level.fresh, actions))
    return Found(actions, shortest=True) if wins else None
