"""A model that needs no screen: a walker in a room, with a lamp that only `draw` reads and a budget."""

from playproof._language.model import load
from playproof._plan.planner import winning

ROOM = """
from playproof.model import (
    Action, Box, Picture, always, board, clamp, fill, loses, replace, rule, state, wins,
)

@board
class Board:
    side: int

@state
class State:
    x: int
    y: int
    lamp: int
    spent: int

def read(screen: Picture, level: int) -> tuple[Board, State]:
    return Board(200), State(0, 0, 0, 0)

def draw(board: Board, state: State) -> Picture:
    return fill(Box(state.x, state.y, 1, 1), state.lamp % 16)

@rule(when=always)
def walk(board: Board, state: State, action: Action) -> State:
    x = state.x + int(action.id == 4) - int(action.id == 3)
    y = state.y + int(action.id == 2) - int(action.id == 1)
    return replace(state, x=clamp(x, 0, board.side), y=clamp(y, 0, board.side))

@rule(when=always)
def spend(board: Board, state: State, action: Action) -> State:
    return replace(state, lamp=(3 * state.lamp + action.id) % 1001, spent=state.spent + 1)

@loses
def tired(board: Board, state: State) -> bool:
    return state.spent > 1000

@wins
def home(board: Board, state: State) -> bool:
    return state.x == 150 and state.y == 120
"""
ARROWS = (1, 2, 3, 4)


def room(*changes):
    source = ROOM
    for old, new in changes:
        assert source.count(old) == 1
        source = source.replace(old, new)
    return source


def problem_of(source, offered=ARROWS):
    model = load(source)
    level = model.read(bytes(4096), 1)
    return winning(model, level, level.fresh, offered)
