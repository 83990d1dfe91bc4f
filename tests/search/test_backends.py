"""One problem gives the same search in Python and as machine code, and each way of failing is named."""

import time
from dataclasses import replace

import pytest
from rooms import ARROWS, ROOM, problem_of, room
from small_models import TURNS, screen

from playproof import BadInput
from playproof._language.model import Level, load
from playproof._native import StateKey, compiler
from playproof._native import search as native_search
from playproof._plan import Exhausted, Found, Limits, OutOfBudget, Search, shortest_win
from playproof._plan.backends import in_machine_code, search
from playproof._plan.guidance import ORDERS

NO_HOME = ("state.x == 150", "state.x == -1")
CLICKS = """
def targets(board: Board, state: State) -> tuple[Box, ...]:
    return (Box(state.x, 3, 9, 9), Box(state.x + 2, 5, 12, 3), Box(4, state.y - 2, 3, 3), Box(70, 0, 2, 2))

@rule(when=always)
def jump(board: Board, state: State, action: Action) -> State:
    return replace(state, x=(3 * state.x + JUMP) % 5, y=(state.y + action.target + 1) % 4)
"""


def both(problem, limits=None):
    key, limits = problem.roles.exact_key(), limits or Limits()
    return Search(problem.space(key)).run(limits), in_machine_code(problem, "breadth", limits, key)


def test_both_find_the_same_shortest_plan_on_any_number_of_cores(monkeypatch):
    problem = problem_of(ROOM)
    python, native = both(problem)
    assert python == native and len(native.actions) == 270 and native.shortest
    for cores in (1, 3):
        monkeypatch.setattr(native_search, "cores", lambda cores=cores: cores)
        assert in_machine_code(problem, "breadth", Limits(), problem.roles.exact_key()) == native


@pytest.mark.parametrize("jump", ["action.target", "action.x + 2 * action.y"])
def test_both_try_the_same_clicks(jump):
    python, native = both(problem_of(room(NO_HOME) + CLICKS.replace("JUMP", jump), (6,)))
    assert python == native == Exhausted()
    assert python.statistics.states > 10
    assert python.statistics == replace(native.statistics, variety=())


@pytest.mark.parametrize("order", ORDERS)
def test_each_order_in_machine_code_finds_exhausts_and_runs_out(order):
    problem = problem_of(ROOM)
    key = problem.roles.exact_key()
    found = in_machine_code(problem, order, Limits(1 << 40), key)
    assert problem.is_goal(problem.after(found.actions)) and found.shortest == (order == "breadth")
    tired = in_machine_code(replace(problem, start=(0, 0, 0, 990)), order, Limits(), key)
    assert tired == Exhausted() and tired.statistics.depth == 11
    for limits, lacking in [
        (Limits(successors=50), "successors"),
        (Limits(memory=20_000), "memory"),
        (Limits(seconds=0), "time"),
    ]:
        assert in_machine_code(problem, order, limits, key).lacking == lacking


def test_a_beam_that_dropped_states_has_not_exhausted_them():
    problem = replace(problem_of(ROOM), start=(0, 0, 0, 990))
    assert in_machine_code(problem, "beam", Limits(), problem.roles.exact_key(), 2).lacking == "width"


def test_what_is_only_drawn_or_spent_does_not_multiply_the_states():
    problem = problem_of(room(NO_HOME, ("Board(200)", "Board(9)")))
    assert problem.roles.exact_key() == StateKey((0, 1), ((3, 1),))
    result = search(problem, "breadth", Limits())
    assert result == Exhausted() and result.statistics.states == 100
    assert result.statistics.variety == (("x", 10), ("y", 10))


@pytest.mark.parametrize(
    "change",
    [
        ("state.y == 120", "state.y == 120 and state.spent > 300"),
        ("state.spent > 1000", "state.spent == 1000"),
        ("clamp(x, 0, board.side)", "clamp(x, 0, state.spent)"),
        ("spent=state.spent + 1", "spent=(state.spent + 1) % 2000"),
    ],
)
def test_a_count_is_no_budget_if_having_spent_more_might_help(change):
    assert problem_of(room(change)).roles.exact_key() == StateKey((0, 1, 3))


def test_a_longer_way_that_spends_less_is_searched_again():
    source = room(
        ("spent=state.spent + 1", "spent=state.spent + (400 if action.id == 4 and state.y == 0 else 1)"),
        ("state.x == 150 and state.y == 120", "state.x == 4 and state.y == 0"),
    )
    python, native = both(problem_of(source))
    assert python == native and len(native.actions) == 6


def test_a_number_past_64_bits_sends_the_search_back_to_python():
    huge = "state.x == 150 and state.y == 120 and state.x * 4611686018427387904 > 0"
    found = search(problem_of(room(("state.x == 150 and state.y == 120", huge))), "breadth", Limits())
    assert len(found.actions) == 270 and found.statistics.why_python == "a number needs more than 64 bits"


def test_without_the_compiler_the_search_runs_in_python_and_says_why(monkeypatch, tmp_path):
    for name in ("values.h", "pictures.h", "moves.h", "seen.h", "frontier.h", "search.h"):
        compiler.header(name)
    monkeypatch.setattr(compiler, "files", lambda package: tmp_path)
    found = search(problem_of(room(("Board(200)", "Board(199)"))), "breadth", Limits())
    assert len(found.actions) == 270 and "cannot be run" in found.statistics.why_python


def test_compiling_outlasts_one_orders_share_of_the_time_but_not_the_whole():
    problem = problem_of(room(("Board(200)", "Board(198)")))
    key = problem.roles.exact_key()
    with pytest.raises(TimeoutError):
        in_machine_code(problem, "breadth", Limits.until(time.monotonic() + 0.01, 0.5), key)
    result = in_machine_code(problem, "breadth", Limits.until(time.monotonic() + 100, 0.0001), key)
    assert result.statistics.successors > 0


def test_a_step_that_runs_away_in_machine_code_is_stopped():
    endless = "sum(a * b % 7 for a in range(state.x * 9999999) for b in range(9999999)) == 1"
    problem = problem_of(room(("state.x == 150", endless)))
    key = problem.roles.exact_key()
    assert in_machine_code(problem, "breadth", Limits(seconds=0.1), key).lacking == "time"
    with pytest.raises(BadInput, match="on one step and was stopped"):
        in_machine_code(problem, "breadth", Limits(), key)


def test_a_shortest_win_says_so_and_is_never_claimed_of_a_search_cut_short():
    problem = problem_of(ROOM)
    arguments = (problem.model, Level(problem.board, problem.start), problem.start, ARROWS)
    found = shortest_win(*arguments, Limits())
    assert found.shortest and len(found.actions) == 270
    assert (
        str(found)
        == "shortest by search: 270 actions (under this model, by action ids 1 2 3 4, with no reset)"
    )
    assert shortest_win(*arguments, Limits(successors=100)) == OutOfBudget()
    model = load(TURNS)
    level = model.read(screen((1, 2, 3), (2, 3, 1)), 1)
    turned = shortest_win(model, level, level.fresh, (6,), Limits())
    assert isinstance(turned, Found) and turned.shortest and len(turned.actions) == 2
