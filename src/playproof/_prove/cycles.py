"""Arguments about commuting moves: invariants modulo the period, lower bounds, and cases."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from playproof._language.model import Level, Model
from playproof._language.types import Fields
from playproof._plan.cyclic import fewest, puzzle_of
from playproof._plan.structure import cyclic_of
from playproof._prove.certificates import Cycling, Reason
from playproof._prove.demands import demands_of, resets_to_fresh
from playproof._prove.tables import choices

type Move = tuple[int, ...]
type Needs = dict[int, frozenset[int]]
"""For each cell, the numbers of further advances, modulo the period, that would do."""
type Terms = tuple[tuple[int, int, int], ...]

_SKIPPED = Reason("invariant")


class _GiveUp(Exception):
    """The claim is false, or its argument would be too long."""


def find_cycling(model: Model, level: Level, start: Fields, limit: int | None, nodes: int) -> Cycling | None:
    program = model.program
    shape = cyclic_of(program)
    if shape is None or not resets_to_fresh(program, shape.wanted.field):
        return None
    puzzle = puzzle_of(model, shape, level.board, start, choices(model, level.board, start))
    if puzzle is None or puzzle.phases != level.fresh[program.state.position(shape.wanted.field)]:
        return None
    counts = fewest(replace(puzzle, groups=()))
    if isinstance(counts, tuple) and (limit is None or sum(counts) <= limit):
        return None
    moves = tuple(dict.fromkeys(puzzle.moves))
    needs = {
        cell: frozenset((phase - puzzle.phases[cell]) % puzzle.period for phase in phases)
        for cell, phases in puzzle.allowed.items()
    }
    reasons = []
    for pick in (_widest_move, _most_forced_move):
        search = _CycleSearch(puzzle.period, moves, limit, pick, nodes)
        try:
            reasons.append(search.reason([move for move in moves if needs.keys() & set(move)], needs, 0))
        except _GiveUp:
            continue
        nodes -= search.nodes_left + 1
    if not reasons:
        return None
    return Cycling(puzzle.period, puzzle.phases, moves, demands_of(model, shape.wanted, level), reasons[-1])


def leaves(reason: Reason) -> list[Reason]:
    return [leaf for case in reason.cases if case != _SKIPPED for leaf in leaves(case)] or [reason]


def _widest_move(free: list[Move], needs: Needs) -> Move:
    """Good when most moves touch one cell: once the others are settled, the bound is exact."""
    return max(free, key=lambda move: len(needs.keys() & set(move)))


def _most_forced_move(free: list[Move], needs: Needs) -> Move:
    """Good when moves overlap everywhere: settle one cell after another."""
    movers = {cell: [move for move in free if cell in move] for cell in needs}
    return min(filter(None, movers.values()), key=len)[0]


@dataclass
class _CycleSearch:
    period: int
    moves: tuple[Move, ...]
    limit: int | None
    pick: Callable[[list[Move], Needs], Move]
    nodes_left: int

    def reason(self, free: list[Move], needs: Needs, spent: int) -> Reason:
        self.nodes_left -= 1
        if self.nodes_left < 0:
            raise _GiveUp
        if empty := [cell for cell, options in needs.items() if not options]:
            return Reason("cell", empty[0])
        if leaf := self._bound(free, needs, spent) or self._invariant(free, needs):
            return leaf
        loose = [cell for cell, options in needs.items() if 1 < len(options) < self.period]
        stuck = [cell for cell in loose if 0 not in needs[cell] and not any(cell in move for move in free)]
        if stuck or (loose and self.limit is None):
            return self._on_cell((stuck or loose)[0], free, needs, spent)
        if not free:
            raise _GiveUp
        move = self.pick(free, needs)
        rest = [other for other in free if other != move]
        cases = [self.reason(rest, self._played(needs, move, n), spent + n) for n in range(self.period)]
        return Reason("move", self.moves.index(move), cases=tuple(cases))

    def _played(self, needs: Needs, move: Move, times: int) -> Needs:
        return needs | {
            cell: frozenset((need - times * move.count(cell)) % self.period for need in needs[cell])
            for cell in needs.keys() & set(move)
        }

    def _on_cell(self, cell: int, free: list[Move], needs: Needs, spent: int) -> Reason:
        cases = [_SKIPPED] * self.period
        for need in sorted(needs[cell]):
            cases[need] = self.reason(free, needs | {cell: frozenset({need})}, spent)
            if not _mentions(cases[need], cell):
                return cases[need]
        return Reason("cell", cell, cases=tuple(cases))

    def _bound(self, free: list[Move], needs: Needs, spent: int) -> Reason | None:
        """Counts either cells that share no move, or all the cells that need anything."""
        if self.limit is None:
            return None
        movers = {cell: [move for move in free if cell in move] for cell in needs if min(needs[cell])}
        apart: list[int] = []
        taken: set[Move] = set()
        for cell in sorted(movers, key=lambda cell: (-min(needs[cell]), len(movers[cell]))):
            if taken.isdisjoint(movers[cell]) and all(move.count(cell) == 1 for move in movers[cell]):
                apart.append(cell)
                taken.update(movers[cell])
        for cells in ([], apart, list(movers)):
            cap = max([1, *(sum(map(cells.count, move)) for move in free)])
            if cap * self.limit < cap * spent + sum(min(needs[cell]) for cell in cells):
                return Reason("bound", cap, tuple((cell, 1, min(needs[cell])) for cell in cells))
        return None

    def _invariant(self, free: list[Move], needs: Needs) -> Reason | None:
        """Elimination over the cells with one option. It is complete only if the period is prime."""
        pinned = [(cell, min(options)) for cell, options in needs.items() if len(options) == 1]
        pinned.sort(key=lambda pair: sum(pair[0] in move for move in free))
        pivots: list[tuple[int, list[int]]] = []
        for cell, need in pinned:
            row = [move.count(cell) % self.period for move in free] + [need]
            row += [int(other == cell) for other, _ in pinned]
            for column, pivot in pivots:
                if row[column]:
                    row = [(a * pivot[column] - b * row[column]) % self.period for a, b in zip(row, pivot)]
            if (column := next((n for n in range(len(free)) if row[n]), -1)) >= 0:
                pivots.append((column, row))
            elif row[len(free)]:
                weighted = zip(pinned, row[len(free) + 1 :])
                return Reason(
                    "invariant", terms=tuple((c, weight, n) for (c, n), weight in weighted if weight)
                )
        return None


def _mentions(reason: Reason, cell: int) -> bool:
    here = reason.kind == "cell" and reason.number == cell
    return (
        here or any(term[0] == cell for term in reason.terms) or any(_mentions(c, cell) for c in reason.cases)
    )
