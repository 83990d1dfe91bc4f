"""A small made-up run that needs no game and no Lean: a block walks along a row to a gate."""

from playproof._record.book import Book, Entry, Moment
from playproof._record.steps import RESET, Action, Observation, Play, Record
from playproof._store.folder import RunFolder
from playproof._store.run import About, Run

LEFT, RIGHT, JUMP = Action(3), Action(4), Action(5)
CLICK = Action(6, 40, 50)
GATE = 3

MODEL = '''"""A block walks along a row."""

from playproof.model import (
    Action, Box, Picture, board, fill, find, kind, law, replace, rule, sprite, stack, state, wins,
)


@kind
class Gate:
    """Where the block must go."""

    box: Box


@board
class Board:
    gate: Gate


@state
class State:
    block: int


def read(screen: Picture, level: int) -> tuple[Board, State]:
    return Board(Gate(Box(12, 20, 4, 4))), State(find(screen, sprite("9999"))[0].x // 4)


def draw(board: Board, state: State) -> Picture:
    """The lower half stays undrawn."""
    block = fill(Box(4 * state.block, 8, 4, 4), 9)
    return stack((fill(Box(0, 0, 64, 32), 5), fill(board.gate.box, 14), block))


def is_right(board: Board, state: State, action: Action) -> bool:
    return action.id == 4


def is_left(board: Board, state: State, action: Action) -> bool:
    return action.id == 3


@rule(when=is_right)
def walks_right(board: Board, state: State, action: Action) -> State:
    """The block walks right."""
    return replace(state, block=state.block + 1)


@rule(when=is_left)
def walks_left(board: Board, state: State, action: Action) -> State:
    """The block walks left."""
    return replace(state, block=state.block - 1)


def is_click(board: Board, state: State, action: Action) -> bool:
    return action.id == 6


@law(when=is_click)
def clicks_do_nothing(board: Board, before: State, action: Action, after: State) -> bool:
    """A click leaves the block where it is."""
    return before.block == after.block


@wins
def at_gate(board: Board, state: State) -> bool:
    """The block is above the gate."""
    return state.block == 3
'''

BOOK = Book(
    (
        Entry("walks_right", "proposed", "The block moved.", Moment(1, 1)),
        Entry("walks_always", "refuted", "A click did not move it.", Moment(2, 1)),
    ),
    (Moment(1, 1), Moment(1, 7)),
)


def screen(block, floor=bytes([2]) * 2048):
    pixels = bytearray(bytes([5]) * 2048 + floor)
    for left, top, colour in ((12, 20, 14), (4 * block, 8, 9)):
        for y in range(top, top + 4):
            pixels[64 * y + left : 64 * y + left + 4] = bytes([colour]) * 4
    return bytes(pixels)


def observed(frames, cleared):
    return Observation(tuple(frames), "NOT_FINISHED", cleared, 5, (3, 4, 5, 6))


def play_of(actions):
    """A jump, which the model does not know, goes two places. A click flashes the floor."""
    play, block, cleared = Play(observed([screen(0)], 0)), 0, 0
    for action in actions:
        block = 0 if action == RESET else block + {LEFT: -1, RIGHT: 1, JUMP: 2}.get(action, 0)
        frames = [
            screen(block, bytes([colour]) * 2048) for colour in ((8, 11, 2) if action == CLICK else (2,))
        ]
        if block == GATE:
            frames, block, cleared = [*frames, screen(0)], 0, cleared + 1
        play = play.then(action, observed(frames, cleared))
    return play


def toy_run(game="toy", model=MODEL, book=BOOK, author="a test"):
    """Level 1 is won after a reset, level 2 with a jump, level 3 never. A second play clicks once."""
    first = play_of([RIGHT, RESET, RIGHT, CLICK, RIGHT, RIGHT, JUMP, RIGHT, RIGHT])
    about = About(game, author, baselines=(9, 8, 20, 30, 11), facts={"stopped": f"{author} ended it"})
    return Run(about, Record(game, (first, play_of([CLICK]))), model, book)


def saved(run, path):
    with RunFolder.create(path, run.about) as folder:
        for number, play in enumerate(run.record.plays, 1):
            folder.save_play(number, "toy", play)
        if run.model is not None:
            folder.save_model(run.model)
        folder.save_book(run.book)
    return path
