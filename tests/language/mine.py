"""A scrolling game of our own, written twice: in plain Python with animation, and as a model."""

import numpy as np

from playproof._record.steps import RESET, Action, Observation, Play, Record

LEFT, RIGHT, UNDO = Action(3), Action(4), Action(7)
# The miner starts in column 2 of row 8. The shaft on the right is deeper than the screen.
CAVE = [
    *["################"] * 8,
    "#.......########",
    "####.###########",
    "#.....*.########",
    *["#######.####*###" if row % 5 else "###*###*########" for row in range(24)],
    "#.......########",
    "######.#########",
    "######*#########",
    *["################"] * 12,
]
GEMS_TO_WIN = 7
WIN = [RIGHT, UNDO, LEFT, LEFT, RIGHT, RIGHT, RIGHT, UNDO, RIGHT, RESET, *[RIGHT] * 5, LEFT]

MODEL = f'''"""A miner walks, and falls down a cave that is deeper than the screen."""
from playproof.model import (
    Action, Box, Picture, TileMap, Tileset, always, board, crop, draw_tiles, fill, find, law, overlay,
    read_tiles, replace, reveals, rival, rule, set_tile, shift, sprite, stack, state, tile_at, track_tiles,
    undo, wins,
)

AIR, ROCK, GEM = range(3)
TILES = Tileset((sprite("."), sprite("5555", "5335", "5335", "5555"), sprite("....", ".bb.", ".bb.")), 4, 10)
MINER, VIEW = sprite("9999", "9009", "9009", "9999"), Box(0, 0, 64, 60)

@board
class Board:
    cave: TileMap

@state
class State:
    column: int
    row: int
    dug: TileMap
    gems: int
    spent: int

def camera_y(state: State) -> int:
    return 4 * state.row - 28

def read(screen: Picture, level: int) -> tuple[Board, State]:
    fresh = State(find(screen, MINER)[0].x // 4, 0, TileMap(()), 0, 0)
    return Board(read_tiles(crop(screen, VIEW), TILES, 0, camera_y(fresh))), fresh

@reveals
def look_around(board: Board, before: State, frames: tuple[Picture, ...], after: State) -> Board:
    seen = track_tiles(tuple(crop(frame, VIEW) for frame in frames), TILES, 0, camera_y(before))
    return Board(overlay(seen, board.cave))

def draw(board: Board, state: State) -> Picture:
    cave = draw_tiles(overlay(board.cave, state.dug), TILES, 0, camera_y(state))
    bar = stack((fill(Box(0, 60, 64, 4), 0), fill(Box(0, 60, state.spent, 4), 8)))
    return stack((crop(cave, VIEW), shift(MINER, 4 * state.column, 28), bar))

def tile(board: Board, state: State, dx: int, dy: int) -> int:
    return tile_at(overlay(board.cave, state.dug), state.column + dx, state.row + dy)

def moved_the_miner(board: Board, before: State, action: Action, after: State) -> bool:
    return after.column != before.column

@undo(key=7, remembers=moved_the_miner)
def take_back(board: Board, state: State, earlier: State) -> State:
    """Key 7 takes a move back, but not its cost."""
    return replace(earlier, spent=state.spent)

def can_walk(board: Board, state: State, action: Action) -> bool:
    return action.id in (3, 4) and tile(board, state, 2 * action.id - 7, 0) != ROCK

@rule(when=can_walk)
def walk(board: Board, state: State, action: Action) -> State:
    return State(state.column + 2 * action.id - 7, state.row, state.dug, state.gems, state.spent)

def is_in_the_air(board: Board, state: State, action: Action) -> bool:
    return tile(board, state, 0, 1) != ROCK

def is_on_a_gem(board: Board, state: State, action: Action) -> bool:
    return tile(board, state, 0, 0) == GEM

@rule(when=is_in_the_air, ticks=64)
def fall(board: Board, state: State, action: Action) -> State:
    """The miner falls one cell."""
    return replace(state, row=state.row + 1)

@rule(when=is_on_a_gem, ticks=64)
def collect(board: Board, state: State, action: Action) -> State:
    """The miner takes each gem on the way."""
    return replace(state, dug=set_tile(state.dug, state.column, state.row, AIR), gems=state.gems + 1)

@rule(when=always)
def spend(board: Board, state: State, action: Action) -> State:
    return replace(state, spent=state.spent + 1)

@wins
def rich(board: Board, state: State) -> bool:
    return state.gems >= {GEMS_TO_WIN}
'''


def _frame(column, top, taken, spent):
    world = np.full((4 * len(CAVE), 64), 10, dtype=np.uint8)
    for row, line in enumerate(CAVE):
        for place, sign in enumerate(line):
            cell = world[4 * row : 4 * row + 4, 4 * place : 4 * place + 4]
            if sign == "#":
                cell[:], cell[1:3, 1:3] = 5, 3
            elif sign == "*" and (place, row) not in taken:
                cell[1:3, 1:3] = 11
    view = world[top : top + 64].copy()
    view[28:32, 4 * column : 4 * column + 4], view[29:31, 4 * column + 1 : 4 * column + 3] = 9, 0
    view[60:], view[60:, :spent] = 0, 8
    return view.tobytes()


def played(actions=WIN):
    """The camera follows a fall by one pixel a frame."""
    column, row, taken, spent, past = start = 2, 8, frozenset(), 0, ()
    play = Play(Observation((_frame(column, 4, taken, spent),), "NOT_FINISHED", 0, 1, (3, 4, 7)))
    for action in actions:
        frames, spent, way = [], spent + 1, {LEFT: -1, RIGHT: 1}.get(action)
        if action == RESET:
            column, row, taken, spent, past = start
        elif action == UNDO and past:
            (column, row, taken), past = past[-1], past[:-1]
        elif way and CAVE[row][column + way] != "#":
            past, column = (*past, (column, row, taken)), column + way
            while True:
                taken |= {(column, row)} if CAVE[row][column] == "*" else set()
                if CAVE[row + 1][column] == "#":
                    break
                frames += [_frame(column, 4 * row - 28 + pixel, taken, spent) for pixel in range(4)]
                row += 1
        won = len(taken) >= GEMS_TO_WIN
        frames.append(_frame(column, 4 * row - 28, taken, spent))
        after = Observation(tuple(frames), "WIN" if won else "NOT_FINISHED", int(won), 1, (3, 4, 7))
        play = play.then(action, after)
    return Record("mine", (play,))
