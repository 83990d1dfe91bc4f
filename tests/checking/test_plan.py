import random

import pytest
from small_models import FLIPS, TURNS, screen

from playproof._language.model import load
from playproof._plan import Exhausted, Found, Limits, OutOfBudget, plan
from playproof._plan.moves import Moves
from playproof._plan.search import breadth_first
from playproof._plan.structure import cyclic_of

UNSTRUCTURED = FLIPS.replace(
    "return meets(state.cells, demands(board))", "return state.cells == board.wanted"
)


def planned(source, opening, limits=None, offered=(6,)):
    model = load(source)
    level = model.read(opening, 1)
    return plan(model, level, level.fresh, offered, limits or Limits())


@pytest.mark.parametrize("source", [FLIPS, UNSTRUCTURED])
def test_found_and_exhausted(source):
    assert len(planned(source, screen((0, 0, 0), (1, 0, 1))).actions) == 2
    assert planned(source, screen((0, 0, 0), (1, 0, 0))) == Exhausted()
    assert planned(source, screen((0, 0, 0), (1, 0, 1)), offered=(1,)) == Exhausted()


def test_running_out_is_not_exhaustion():
    assert planned(UNSTRUCTURED, screen((0, 0, 0), (1, 0, 0)), Limits(successors=2)) == OutOfBudget()


def test_only_commuting_moves_count_as_cyclic():
    assert cyclic_of(load(FLIPS).program)
    assert not cyclic_of(load(TURNS).program)
    assert not cyclic_of(load(FLIPS.replace("action.target + 1)", "state.spent)")).program)
    assert not cyclic_of(load(FLIPS.replace("action.target + 1)", "action.x)")).program)


def test_algebra_and_search_agree_on_the_fewest():
    model, rng = load(FLIPS.replace("+ 1), 2)", "+ 1), 4)")), random.Random(0)
    found = 0
    for _ in range(60):
        level = model.read(screen(*([rng.randrange(4) for _ in range(3)] for _ in range(2))), 1)
        moves, board = Moves(model, level.board, (6,)), level.board
        searched = breadth_first(
            model, board, level.fresh, moves, Limits(), lambda s, b=board: model.wins(b, s)
        )
        solved = plan(model, level, level.fresh, (6,), Limits())
        assert type(solved) is type(searched)
        if isinstance(solved, Found):
            found += 1
            assert len(solved.actions) == len(searched.actions)
    assert found > 5
