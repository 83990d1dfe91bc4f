"""Elimination against brute force."""

import random
from itertools import product

from playproof._plan.cyclic import CyclicPuzzle
from playproof._plan.linear import cheapest


def _wins(puzzle, counts):
    def end(cell):
        return puzzle.phases[cell] + sum(n * move.count(cell) for n, move in zip(counts, puzzle.moves))

    return all(end(cell) % puzzle.period in values for cell, values in puzzle.allowed.items())


def test_elimination_finds_the_fewest_moves_or_that_there_is_no_win():
    chance, solvable = random.Random(0), set()
    for _ in range(150):
        period = chance.choice((2, 3))
        moves = tuple(tuple(chance.choices(range(4), k=chance.randrange(4))) for _ in range(5))
        allowed = {cell: frozenset({chance.randrange(period)}) for cell in chance.sample(range(4), 3)}
        puzzle = CyclicPuzzle(period, tuple(chance.choices(range(period), k=4)), moves, allowed)
        costs = [sum(counts) for counts in product(range(period), repeat=5) if _wins(puzzle, counts)]
        found = cheapest(puzzle)
        assert {sum(counts) for counts in found} == set(sorted(costs)[:1])
        assert all(_wins(puzzle, counts) for counts in found)
        solvable.add(bool(found))
    assert solvable == {True, False}


def test_it_leaves_alone_what_is_not_linear_over_a_prime():
    assert cheapest(CyclicPuzzle(4, (1,), ((0, 0),), {0: frozenset({0})})) is None
    assert cheapest(CyclicPuzzle(3, (1,), ((0,),), {0: frozenset({0, 2})})) is None
