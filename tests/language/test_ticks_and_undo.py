"""Tick rules and undo mean what the guide says, in every back end."""

import random
import re
from itertools import groupby

import pytest
from kernel_checks import check_text
from random_programs import Programs
from small_models import FIRST, FLIPS, SECOND, screen
from test_agreement import SEEDS

from playproof import BadInput
from playproof._language.model import Aimed, Model, load
from playproof._language.program import parse_model
from playproof._record.steps import RESET, Action
from playproof._verify.statements import Statements

UNDO = Action(7)
COUNTING = FLIPS.replace(" wins,\n", " undo, wins,\n")
TAKE_BACK = """
@undo(key=7)
def take_back(board: Board, state: State, earlier: State) -> State:
    return replace(earlier, spent=state.spent)
"""
HALVE = """
def is_key(board: Board, state: State, action: Action) -> bool:
    return action.id == 1

@rule(when=is_key)
def wind(board: Board, state: State, action: Action) -> State:
    return replace(state, cells=(40, 0, 0))

@rule(when=is_key, ticks=TICKS)
def halve(board: Board, state: State, action: Action) -> State:
    return replace(state, cells=(state.cells[0] // 2, *state.cells[1:]))
"""


def after(source, actions):
    model = load(source)
    level = model.read(screen((0, 0, 0), (1, 1, 1)), 1)
    return model.run(level, level.fresh, actions)[:2]


@pytest.mark.parametrize(("ticks", "left", "fired"), [(1, 20, 1), (3, 5, 3), (1000, 0, 7)])
def test_a_loop_ends_at_its_bound_or_after_a_tick_that_changes_nothing(ticks, left, fired):
    model = load(f"{FLIPS}{HALVE}TICKS = {ticks}")
    level = model.read(screen((0, 0, 0), (1, 1, 1)), 1)
    state, positions = model.step(level, level.fresh, Action(1))
    assert state[0][0] == left
    assert model.firings(*level, Action(1), positions) == ("spend", "wind", *["halve"] * fired)


@pytest.mark.parametrize(
    ("actions", "cells", "spent"),
    [
        ([UNDO], (0, 0, 0), 1),
        ([FIRST, SECOND, UNDO], (1, 1, 0), 3),
        ([FIRST, SECOND, UNDO, UNDO, UNDO], (0, 0, 0), 5),
        ([FIRST, Action(1), UNDO], (1, 1, 0), 3),
        ([FIRST, SECOND, RESET, UNDO], (0, 0, 0), 1),
    ],
)
def test_undo_takes_steps_back_until_none_is_left(actions, cells, spent):
    assert after(COUNTING + TAKE_BACK, actions) == (cells, spent)


def test_states_are_equal_whatever_their_histories():
    source = COUNTING.replace(
        "state.spent + 1", "state.spent + int(state == State(state.cells, state.spent))"
    )
    assert after(source + TAKE_BACK, [FIRST, SECOND]) == ((1, 0, 1), 2)


def test_search_can_leave_the_history_out():
    model = Model(parse_model(COUNTING + TAKE_BACK).without_undo)
    level = model.read(screen((0, 0, 0), (1, 1, 1)), 1)
    assert model.run(level, level.fresh, [FIRST, SECOND]) == ((1, 0, 1), 2, ())


def test_a_rival_of_a_tick_rule_runs_in_its_loop():
    third = HALVE[HALVE.index("def halve") :].replace("halve", "third").replace("// 2", "// 3")
    model = load(f"{FLIPS}{HALVE}TICKS = 2\n@rival(of=halve)\n{third}")
    level = model.read(screen((0, 0, 0), (1, 1, 1)), 1)
    rival = model.under(model.program.rivals[0])
    assert [each.run(level, level.fresh, [Action(1)])[0][0] for each in (model, rival)] == [10, 4]


def test_a_model_may_use_the_new_names_and_the_generated_ones_for_its_own_things():
    taken = ("undo", "reveals", "clamp", "tile_cells", "remember_step", "halve_ticks", "now", "Earlier")
    own = "".join(f"def {name}(n: int) -> int:\n    return n\n" for name in taken)
    source = FLIPS.replace("state.spent + 1", f"state.spent + {'('.join(taken)}(1{')' * len(taken)}") + own
    assert after(f"{source}{HALVE}TICKS = 2", [Action(1)]) == ((10, 0, 0), 1)
    with_undo = source.replace("undo", "mine").replace(" wins,\n", " undo, wins,\n") + TAKE_BACK
    assert after(with_undo, [FIRST, UNDO]) == ((0, 0, 0), 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HALVE + "TICKS = 0", "`ticks` is a number from 1 to 1000"),
        (HALVE + "TICKS = 2 + 2", "written out here or in a constant"),
        (TAKE_BACK.replace("key=7", "key=6"), "`key` is one of 1, 2, 3, 4, 5, 7"),
        (TAKE_BACK.replace("key=7", "when=always"), "a model has one `@undo(key=7)`"),
        (TAKE_BACK + TAKE_BACK.replace("take_back", "again"), "a model has one `@undo(key=7)`"),
        (TAKE_BACK.replace("key=7", "key=7, remembers=always"), "(Board, State, Action, State) -> bool"),
        (TAKE_BACK.replace("earlier: State", "earlier: State, n: int"), "(Board, State, State) -> State"),
        (
            TAKE_BACK.replace("state.spent", "len(state.undo_history)"),
            "no field `undo_history`; it has cells",
        ),
    ],
)
def test_refusals(text, words):
    with pytest.raises(BadInput, match=re.escape(words)):
        parse_model(COUNTING + text)


def as_the_guide_says(model, board, state, keys):
    """The states after each key, from the written functions alone."""
    program, run, past = model.program, model.runner.function, []
    for action in map(Aimed, keys):
        before = state
        if action.id == 7 and past:
            state = run(program.undo.rule.body)(board, state, past.pop())
        for ticks, group in groupby(program.declared_rules, key=lambda rule: rule.ticks):
            for rule in list(group) * max(ticks, 1):
                if run(rule.guard)(board, state, action):
                    state = run(rule.body)(board, state, action)
        remembers = run(program.undo.remembers) if program.undo.remembers else lambda *_: True
        if action.id != 7 and remembers(board, before, action, state):
            past.append(before)
        yield (*state[:-1], tuple(earlier[:-1] for earlier in reversed(past)))


def random_play(seed):
    model, rng = load(Programs(seed).game(5)), random.Random(seed)
    level, keys = model.read(bytes(4096), 1), rng.choices([1, 2, 3, 7, 7], k=10)
    states = [model.run(level, level.fresh, map(Action, keys[: n + 1])) for n in range(len(keys))]
    return model, level, keys, states


def test_generated_games_do_as_the_guide_says():
    different = 0
    for model, level, keys, states in map(random_play, range(20)):
        assert states == list(as_the_guide_says(model, *level, keys))
        different += len({state[:-1] for state in states})
    assert different > 40


def test_generated_games_agree_with_the_kernel():
    for seed in SEEDS:
        model, level, keys, states = random_play(seed)
        program = model.program
        statements = Statements(program)
        board, fresh, *wanted = map(
            statements.terms.value, (program.board, *[program.state] * 11), (*level, *states)
        )
        steps = (
            f"example : Py.same (game.step ⟨{board}, {fresh}⟩ {before} .action{key}) {state} = true"
            " := by decide +kernel"
            for key, before, state in zip(keys, [fresh, *wanted], wanted)
        )
        assert not check_text("\n".join([statements.text(), *steps])).axioms
