"""A table leaves out the counter and the undo history, and still sees hazards and ticks."""

from dataclasses import replace

import pytest
from kernel_checks import check_claims
from small_models import played

from playproof._language.module import library
from playproof._language.to_python import Runner
from playproof._prove import prover, tables
from playproof._prove.certificates import certificate_of, stored
from playproof._prove.checking import Rejected
from playproof._prove.prover import Prover, answer, claims_of
from playproof._prove.table_cost import NO_ROOM, milliseconds, row_microseconds
from playproof._record.steps import Action
from playproof._store.claims import Claims, Question

STEP, JUMP = Action(4), Action(1)
CORRIDOR = """
from playproof.model import (
    Action, Box, Picture, always, board, fill, loses, pixel, replace, rule, stack, state, undo, wins,
)

ICE, SPIKE, EXIT = 1, 2, 3

@board
class Board:
    ground: Picture

@state
class State:
    x: int
    hurt: bool
    spent: int

def read(screen: Picture, level: int) -> tuple[Board, State]:
    return Board(screen), State(0, False, 0)

def draw(board: Board, state: State) -> Picture:
    return stack((board.ground, fill(Box(1, 1, state.x, 1), 9), fill(Box(0, 2, state.spent, 1), 8)))

def moves(board: Board, state: State, action: Action) -> bool:
    return action.id in (1, 4) and state.x < 12

@rule(when=moves)
def move(board: Board, state: State, action: Action) -> State:
    return State(state.x + (2 if action.id == 1 else 1), state.hurt, state.spent)

def is_on_ice(board: Board, state: State, action: Action) -> bool:
    return pixel(board.ground, state.x, 0) == ICE

def is_on_a_spike(board: Board, state: State, action: Action) -> bool:
    return pixel(board.ground, state.x, 0) == SPIKE

@rule(when=is_on_ice, ticks=8)
def slide(board: Board, state: State, action: Action) -> State:
    return replace(state, x=state.x + 1)

@rule(when=is_on_a_spike, ticks=8)
def prick(board: Board, state: State, action: Action) -> State:
    return replace(state, hurt=True)

@rule(when=always)
def spend(board: Board, state: State, action: Action) -> State:
    return replace(state, spent=state.spent + 1)

@loses
def lost(board: Board, state: State) -> bool:
    return state.spent >= 20 or state.hurt

@wins
def out(board: Board, state: State) -> bool:
    return pixel(board.ground, state.x, 0) == EXIT
"""
UNDO = """
def moved(board: Board, before: State, action: Action, after: State) -> bool:
    return before.x != after.x

@undo(key=7, remembers=moved)
def take_back(board: Board, state: State, earlier: State) -> State:
    return replace(earlier, spent=state.spent)
"""
# Were the spikes harmless, five jumps would win.
GROUND = bytes([0, 0, 2, 0, 2, 0, 2, 0, 1, 1, 0, 0, 3]).ljust(4096, b"\0")
WIN = [STEP, JUMP, JUMP, JUMP, STEP, JUMP]


def answered(source):
    record = played(source, GROUND, WIN)
    return record, Prover(source, record).answer(Question(1))


@pytest.mark.parametrize(
    ("source", "forgotten"),
    [(CORRIDOR, ("spent",)), (CORRIDOR + UNDO, ("spent", "undo_history"))],
    ids=["ticks", "undo"],
)
def test_a_minimum_is_proved_without_the_counter_and_a_false_one_is_not(source, forgotten):
    record, finding = answered(source)
    (argument,) = finding.arguments
    table = certificate_of(argument)
    assert (finding.minimum, table.forget) == (len(WIN), forgotten) and table.size < 12

    longer = replace(finding, minimum=7, arguments=(replace(argument, win=(Action(2), *argument.win)),))
    reckless = replace(argument, certificate=stored(replace(table, forget=("hurt", *forgotten))))
    with pytest.raises(Rejected, match=r"proved that the proposition.*is false") as rejection:
        check_claims(
            source, record, Claims(findings=(finding, longer, replace(finding, arguments=(reckless,))))
        )
    assert rejection.value.owners == {("finding", 1), ("finding", 2)}


def test_the_history_is_not_forgotten_if_undo_keeps_what_a_win_needs():
    source = CORRIDOR + UNDO.replace("spent=state.spent", "x=state.x + 1")
    record, finding = answered(CORRIDOR + UNDO)
    with pytest.raises(Rejected, match="_view"):
        check_claims(source, record, Claims(findings=(finding,)))


def test_an_archive_keeps_its_cheapest_tables_and_says_why_not_the_rest(monkeypatch):
    record, dear = answered(CORRIDOR)
    near = Question(1, within=2)
    cheap = Prover(CORRIDOR, record).answer(near)
    assert 0 < milliseconds([cheap]) < milliseconds([dear])
    monkeypatch.setattr(prover, "room_beside", lambda steps: milliseconds([dear]))

    _, claims = claims_of(CORRIDOR, record, (Question(1), near))
    level, within = (finding for finding in claims.findings if finding.asked)
    assert (level.verdict, level.minimum, within.verdict) == ("winnable", None, "none_within")
    assert NO_ROOM in claims.open_minima[1]
    check_claims(CORRIDOR, record, Claims(findings=(level, within)))
    assert answer(CORRIDOR, record, Question(1), False).minimum == len(WIN)
    assert answer(CORRIDOR, record, Question(1), False, spent=1).minimum is None


def test_a_table_of_dear_rules_is_given_up(monkeypatch):
    monkeypatch.setattr(tables, "MOST_MILLISECONDS", 2 * milliseconds([answered(CORRIDOR)[1]]))
    dear = CORRIDOR.replace("state.x < 12", "sum(state.x for n in range(500)) < 12 * 500")
    assert (answered(CORRIDOR)[1].minimum, answered(dear)[1].minimum) == (len(WIN), None)


def test_replacing_an_item_of_a_long_tuple_costs_more_than_of_a_short_one():
    put = Runner().function(library("put"))
    short, long = (row_microseconds(lambda n=n: len([put((0,) * n, 1, 7)])) for n in (3, 300))
    assert long > 5 * short
