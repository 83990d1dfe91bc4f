"""Tiny models with the games that they describe, so that tests of checking and proving stay quick."""

from playproof._language.model import EVERY_PIXEL, load
from playproof._record.steps import RESET, Action, Observation, Outcome, Play, Record
from playproof.model._pictures import _unpack

_HEAD = '''"""A row of cells."""
from playproof.model import (
    Action, Box, Demand, Picture, advance, always, board, fill, hits_target, is_click, law, loses, meets,
    pixel, replace, rival, rotate, rule, stack, state, wins,
)

@board
class Board:
    wanted: tuple[int, ...]
    also: int

@state
class State:
    cells: tuple[int, ...]
    spent: int

def read(screen: Picture, level: int) -> tuple[Board, State]:
    cells = tuple(pixel(screen, x, 0) for x in range(3))
    wanted = tuple(pixel(screen, x, 1) for x in range(3))
    return Board(wanted, pixel(screen, 0, 2)), State(cells, pixel(screen, 0, 3))

def draw(board: Board, state: State) -> Picture:
    rows = (state.cells, board.wanted, (board.also,), (state.spent,))
    dots = tuple(fill(Box(x, y, 1, 1), colour) for y, row in enumerate(rows) for x, colour in enumerate(row))
    return stack((fill(Box(0, 0, 64, 64), 15),) + dots)

def targets(board: Board, state: State) -> tuple[Box, ...]:
    return (Box(0, 0, 1, 1), Box(1, 0, 1, 1))

def demands(board: Board) -> tuple[Demand, ...]:
    """The second row, and for the first cell also the pixel below that, unless it is 15."""
    second = tuple(Demand(cell, (value,)) for cell, value in enumerate(board.wanted))
    return second + (Demand(0, (board.also,)),) * int(board.also < 15)

@wins
def rows_match(board: Board, state: State) -> bool:
    """The cells are as wanted."""
    return meets(state.cells, demands(board))

@loses
def tired(board: Board, state: State) -> bool:
    """Nine actions lose."""
    return state.spent >= 9

@rule(when=always)
def spend(board: Board, state: State, action: Action) -> State:
    """Every action counts."""
    return replace(state, spent=state.spent + 1)
'''

FLIPS = (
    _HEAD
    + '''
@rule(when=hits_target)
def flip(board: Board, state: State, action: Action) -> State:
    """A click flips a cell and the next."""
    return replace(state, cells=advance(state.cells, (action.target, action.target + 1), 2))
'''
)

TURNS = (
    _HEAD
    + '''
@rule(when=hits_target)
def turn(board: Board, state: State, action: Action) -> State:
    """A click moves each value one cell along."""
    if action.target == 0:
        return replace(state, cells=rotate(state.cells, (0, 1, 2)))
    return state
'''
)

FIRST, SECOND, MISS = Action(6, 0, 0), Action(6, 1, 0), Action(6, 40, 40)


def screen(cells, wanted, also=15):
    pixels = bytearray([15] * 4096)
    pixels[0:3], pixels[64:67], pixels[128], pixels[192] = cells, wanted, also, 0
    return bytes(pixels)


def played(source, opening, actions):
    """The record of a one-level game that does just what the model says."""
    model = load(source)
    level = model.read(opening, 1)
    state, play = level.fresh, Play(Observation((opening,), "NOT_FINISHED", 0, 1, (1, 6)))
    for action in actions:
        state, _ = model.step(level, state, action)
        mask, colours = model.draw(level.board, state)
        assert mask == EVERY_PIXEL
        status = {Outcome.WON: "WIN", Outcome.LOST: "GAME_OVER"}.get(
            model.outcome(level.board, state), "NOT_FINISHED"
        )
        play = play.then(action, Observation((_unpack(colours),), status, int(status == "WIN"), 1, (1, 6)))
    return Record("row", (play,))


def flips_record(actions=(FIRST, MISS, RESET, FIRST, SECOND)):
    return played(FLIPS, screen((0, 0, 0), (1, 0, 1)), actions)


def turns_record():
    return played(TURNS, screen((1, 2, 3), (3, 1, 2)), [FIRST])
