"""Commuting moves on cycling cells: only how often each move is played matters, so SAT finds the fewest."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from math import inf

from playproof._language.model import Aimed, Model
from playproof._language.types import Fields, as_ints
from playproof._plan.linear import cheapest
from playproof._plan.results import Exhausted, OutOfBudget
from playproof._plan.structure import Cyclic

_LONGEST_PERIOD = 16
_CONFLICTS = 200_000
_CONFLICTS_AT_A_TIME = 20_000


@dataclass(frozen=True)
class CyclicPuzzle:
    """`moves` lists the cells that each move advances, and `allowed` the phases that a cell may end in."""

    period: int
    phases: tuple[int, ...]
    moves: tuple[tuple[int, ...], ...]
    allowed: dict[int, frozenset[int]]
    groups: tuple[tuple[int, ...], ...] = ()


def puzzle_of(
    model: Model, shape: Cyclic, board: Fields, state: Fields, moves: Iterable[Aimed]
) -> CyclicPuzzle | None:
    run = model.runner.function
    writers = [(rule, found) for rule, found in zip(model.rules, shape.rules) if found]
    periods = {run(found.period)(board, state, Aimed(0)) for _, found in writers}
    phases = as_ints(state[model.program.state.position(shape.wanted.field)])
    period = min(periods)
    if len(periods) > 1 or not 0 < period <= _LONGEST_PERIOD or any(p not in range(period) for p in phases):
        return None
    table = tuple(
        tuple(
            cell
            for rule, found in writers
            if rule.guard(board, state, move)
            for cell in run(found.cells)(board, state, move)
        )
        for move in moves
    )
    allowed: dict[int, frozenset[int]] = {}
    for cell, values in run(shape.wanted.demands)(board, state):
        allowed[cell] = allowed.get(cell, frozenset(range(period))) & frozenset(values)
    groups = run(shape.wanted.groups)(board, state) if shape.wanted.groups else ()
    if any(cell not in range(len(phases)) for cells in (allowed, *groups) for cell in cells):
        return None
    return CyclicPuzzle(period, phases, table, allowed, groups)


def fewest(puzzle: CyclicPuzzle, deadline: float = inf) -> tuple[int, ...] | Exhausted | OutOfBudget:
    """How often to play each move. If the solver tires while improving on a solution, that one is given."""
    if (ways := cheapest(puzzle)) is not None and len(ways) < 2:  # The solver chooses among equals.
        return ways[0] if ways else Exhausted()
    from pysat.card import ITotalizer
    from pysat.solvers import Solver

    formula = _Formula(puzzle)
    spending = [flag for flags in formula.at_least for flag in flags]
    with Solver(name="cadical153", bootstrap_with=formula.clauses) as solver:
        best: tuple[int, ...] | None = None
        bound: list[int] = []
        counter = None
        while True:
            solved = None
            for _ in range(_CONFLICTS // _CONFLICTS_AT_A_TIME):
                if solved is None and time.monotonic() < deadline:
                    solver.conf_budget(_CONFLICTS_AT_A_TIME)
                    solved = solver.solve_limited(assumptions=bound)
            if not solved:
                return best if best is not None else OutOfBudget() if solved is None else Exhausted()
            true = {literal for literal in solver.get_model() if literal > 0}
            best = tuple(sum(flag in true for flag in flags) for flags in formula.at_least)
            if not sum(best):
                return best
            if counter is None:
                counter = ITotalizer(spending, ubound=sum(best), top_id=formula.top)
                solver.append_formula(counter.cnf.clauses)
            bound = [-counter.rhs[sum(best) - 1]]


class _Formula:
    """Each number modulo the period is a row of variables, exactly one of them true."""

    def __init__(self, puzzle: CyclicPuzzle) -> None:
        self._period = puzzle.period
        self.top = 0
        self.clauses: list[list[int]] = []
        counts = [self._number() for _ in puzzle.moves]
        self.at_least = [self._at_least(count) for count in counts]
        watched = {*puzzle.allowed, *(cell for group in puzzle.groups for cell in group)}
        ends = {cell: self._end(puzzle, cell, counts) for cell in sorted(watched)}
        for cell, values in puzzle.allowed.items():
            self.clauses += [[-ends[cell][phase]] for phase in range(puzzle.period) if phase not in values]
        for first, second in (pair for group in puzzle.groups for pair in pairwise(group)):
            self.clauses += [[-one, other] for one, other in zip(ends[first], ends[second])]
        for index, move in enumerate(puzzle.moves):
            if watched.isdisjoint(move) or move in puzzle.moves[:index]:
                self.clauses.append([counts[index][0]])

    def _fresh(self, count: int) -> list[int]:
        self.top += count
        return list(range(self.top - count + 1, self.top + 1))

    def _number(self) -> list[int]:
        row = self._fresh(self._period)
        self.clauses += [row, *([-first, -second] for first, second in combinations(row, 2))]
        return row

    def _at_least(self, count: Sequence[int]) -> list[int]:
        flags = self._fresh(self._period - 1)
        for value, (index, flag) in product(range(self._period), enumerate(flags)):
            self.clauses.append([-count[value], flag if value > index else -flag])
        return flags

    def _end(self, puzzle: CyclicPuzzle, cell: int, counts: Sequence[Sequence[int]]) -> list[int]:
        phase = self._number()
        self.clauses.append([phase[puzzle.phases[cell]]])
        for move, count in zip(puzzle.moves, counts):
            if hits := move.count(cell):
                before, phase = phase, self._number()
                for old, times in product(range(self._period), repeat=2):
                    self.clauses.append(
                        [-before[old], -count[times], phase[(old + times * hits) % self._period]]
                    )
        return phase
