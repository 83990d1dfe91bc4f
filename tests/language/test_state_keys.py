"""Leaving fields out of a state's key loses no win and makes none longer, in either back end."""

import random

import pytest
from mine import MODEL, played
from random_programs import Programs

from playproof._check import check
from playproof._language.model import load
from playproof._native import StateKey
from playproof._plan import Found, Limits, Search, shortest_win
from playproof._plan.backends import in_machine_code
from playproof._plan.planner import winning

TALLY = """
from playproof.model import (
    Action, Picture, always, board, loses, replace, rule, stack, state, wins,
)

@board
class Board:
    size: int

@state
class State:
    a: int
    b: int
    c: int
    d: int

def read(screen: Picture, level: int) -> tuple[Board, State]:
    return Board(3), State(0, 1, 0, 2)

def draw(board: Board, state: State) -> Picture:
    return stack(())
"""
GOALS = """
@wins
def won(board: Board, state: State) -> bool:
    return {}

@loses
def lost(board: Board, state: State) -> bool:
    return {}
"""


def tally_game(rng):
    """Counters that bear on each other in ways that do and do not keep their order."""

    def field():
        return f"state.{rng.choice('abcd')}"

    def test():
        return f"{field()} {rng.choice(['<', '>', '>', '==', '>='])} {rng.choice([field(), '2', '3', '4'])}"

    def change(name):
        own = f"state.{name}"
        forms = [f"{own} + 1"] * 3 + [f"{own} - 1", f"3 - {own}", f"{own} + {field()}", f"{own} * 2", "0"]
        forms += [f"max({own}, {field()})", f"({own} + 2 if {test()} else {own})", f"{own} - {field()} // 2"]
        return f"replace(state, {name}=max(-3, min(6, {rng.choice(forms)})))"

    rules = [
        f"@rule(when=always)\ndef rule{n}(board: Board, state: State, action: Action) -> State:\n"
        f"    if action.id == {rng.randint(1, 3)}{rng.choice(['', '', f' or {test()}'])}:\n"
        f"        return {change(name)}\n    return state\n"
        for n, name in enumerate("aabcd" + rng.choice("abcd"))
    ]
    lost = rng.choice([f"{field()} > 3", f"{field()} < 0", f"not {test()}", f"{field()} - {field()} > 3"])
    return "\n".join([TALLY, *rules, GOALS.format(f"state.a == {rng.randint(3, 6)}", lost)])


def opening(source, offered):
    model = load(source)
    level = model.read(bytes(4096), 1)
    return winning(model, level, level.fresh, offered)


def fewest(problem, key):
    result = Search(problem.space(key)).run(Limits())
    return len(result.actions) if isinstance(result, Found) else type(result)


def test_the_exact_key_keeps_the_fewest_actions():
    rng, with_budgets, won = random.Random(0), 0, 0
    for _ in range(120):
        problem = opening(source := tally_game(rng), (1, 2, 3))
        key, wanted = problem.roles.exact_key(), fewest(problem, StateKey((0, 1, 2, 3)))
        assert fewest(problem, key) == wanted, source
        with_budgets, won = with_budgets + bool(key.budgets), won + isinstance(wanted, int)
    assert with_budgets > 10 and won > 20


@pytest.mark.parametrize("seed", range(2))
def test_both_back_ends_see_the_same_states_of_a_generated_game(seed):
    goals = "from playproof.model import loses, wins\n" + GOALS.format("state.number == 99", "False")
    problem = opening(Programs(seed).game(5) + goals, (1, 2, 3, 7))
    key = problem.roles.exact_key()
    python, native = (
        Search(problem.space(key)).run(Limits()),
        in_machine_code(problem, "breadth", Limits(), key),
    )
    assert python == native and python.statistics.states == native.statistics.states > 1


def test_machine_code_wins_a_revealed_world_with_tile_maps_ticks_and_undo():
    model = load(MODEL)
    visit = check(model, played()).visits[0]
    problem = winning(model, visit.level, visit.start, (3, 4, 7))
    key = problem.roles.exact_key()
    found = in_machine_code(problem, "breadth", Limits(), key)
    assert found == Search(problem.space(key)).run(Limits()) and len(found.actions) == 6
    shortest = shortest_win(model, visit.level, visit.start, (3, 4, 7), Limits())
    assert shortest.actions == found.actions
    assert str(shortest).endswith("ids 3 4, with no reset, with no undo, on the board as seen so far)")
