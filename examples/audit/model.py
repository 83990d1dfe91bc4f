"""The rules of vault.py as they are intended."""

from playproof.model import (
    Action,
    Box,
    Picture,
    always,
    board,
    fill,
    pixel,
    replace,
    rule,
    stack,
    state,
    wins,
)

FLOOR = 5
WALL = 3
KEY = 11
DOOR = 8
PIT = 13
GOAL = 14
PLAYER = 9


@board
class Board:
    colours: tuple[int, ...]


@state
class State:
    at: int
    has_key: bool


def box(cell: int) -> Box:
    """The camera shows 6 by 6 cells, each 10 pixels wide, within a margin of 2."""
    return Box(2 + 10 * (cell % 6), 2 + 10 * (cell // 6), 10, 10)


def read(screen: Picture, level: int) -> tuple[Board, State]:
    seen = tuple(pixel(screen, box(cell).x, box(cell).y) for cell in range(36))
    colours = tuple(FLOOR if colour == PLAYER else colour for colour in seen)
    return Board(colours), State(seen.index(PLAYER), False)


def draw(board: Board, state: State) -> Picture:
    cells = tuple(
        fill(box(cell), FLOOR if colour == KEY and state.has_key else colour)
        for cell, colour in enumerate(board.colours)
    )
    return stack((*cells, fill(box(state.at), PLAYER)))


def can_walk(board: Board, state: State, action: Action) -> bool:
    return 1 <= action.id <= 4 and board.colours[state.at] != PIT


@rule(when=can_walk)
def walk(board: Board, state: State, action: Action) -> State:
    """A step, unless into a wall, or into a door without the key."""
    to = state.at + (-6, 6, -1, 1)[action.id - 1]
    is_blocked = board.colours[to] == WALL or (board.colours[to] == DOOR and not state.has_key)
    return state if is_blocked else replace(state, at=to)


@rule(when=always)
def take(board: Board, state: State, action: Action) -> State:
    """ACTION5 takes the key that the player stands on."""
    return replace(state, has_key=state.has_key or (action.id == 5 and board.colours[state.at] == KEY))


@wins
def arrived(board: Board, state: State) -> bool:
    """The player is on the goal."""
    return board.colours[state.at] == GOAL
