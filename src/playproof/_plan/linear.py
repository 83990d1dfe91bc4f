"""A cyclic puzzle as linear equations modulo a prime. Elimination solves at once what takes SAT minutes."""

from itertools import product
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playproof._plan.cyclic import CyclicPuzzle

_PRIMES = (2, 3, 5, 7, 11, 13)
_MOST_SOLUTIONS = 1 << 12


def cheapest(puzzle: "CyclicPuzzle") -> list[tuple[int, ...]] | None:
    """Every way to win in the fewest moves, as how often to play each, or None if this cannot tell."""
    period = puzzle.period
    pinned = {cell: values for cell, values in puzzle.allowed.items() if len(values) < period}
    if period not in _PRIMES or puzzle.groups or any(len(values) != 1 for values in pinned.values()):
        return None
    moves = [move for move in dict.fromkeys(puzzle.moves) if pinned.keys() & set(move)]
    pivots: dict[int, list[int]] = {}
    for cell, (wanted,) in pinned.items():
        row = [move.count(cell) % period for move in moves] + [(wanted - puzzle.phases[cell]) % period]
        for known, pivot in pivots.items():
            row = _cleared(row, pivot, known, period)
        if (column := next((n for n in range(len(moves)) if row[n]), None)) is None:
            if row[-1]:
                return []
            continue
        row = [value * pow(row[column], -1, period) % period for value in row]
        pivots = {known: _cleared(pivot, row, column, period) for known, pivot in pivots.items()}
        pivots[column] = row
    free = [column for column in range(len(moves)) if column not in pivots]
    if period ** len(free) > _MOST_SOLUTIONS:
        return None
    places, solutions = [puzzle.moves.index(move) for move in moves], []
    for choice in product(range(period), repeat=len(free)):
        counts = [0] * len(puzzle.moves)
        for column, count in zip(free, choice):
            counts[places[column]] = count
        for column, row in pivots.items():
            counts[places[column]] = (row[-1] - sum(row[n] * k for n, k in zip(free, choice))) % period
        solutions.append(tuple(counts))
    least = min(map(sum, solutions))
    return [counts for counts in solutions if sum(counts) == least]


def _cleared(row: list[int], pivot: list[int], column: int, period: int) -> list[int]:
    return [(a - row[column] * b) % period for a, b in zip(row, pivot)] if row[column] else row
