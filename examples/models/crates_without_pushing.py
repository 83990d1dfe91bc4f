"""A porter pushes crates onto pads. A bar counts down the moves."""

from playproof.model import (
    Action,
    Bar,
    Box,
    Picture,
    Rounding,
    Side,
    always,
    board,
    draw_bar,
    fill,
    find,
    loses,
    moved,
    overlaps,
    parts,
    pixel,
    read_bar,
    replace,
    rule,
    shift,
    sprite,
    stack,
    state,
    wins,
)

PORTER = sprite(".9999.", "999999", "909909", "999999", "999999", ".9..9.")
CRATE = sprite("cccccc", "cccccc", "cc..cc", "cc..cc", "cccccc", "cccccc")
HEADINGS: tuple[tuple[int, int], ...] = ((0, 0), (0, -6), (0, 6), (-6, 0), (6, 0))
BAR = Bar(Box(0, 62, 64, 2), Side.RIGHT, 11, 4, Rounding.HALF_EVEN)
BUDGETS = (32, 32, 32, 64, 64)  # A full bar looks the same whatever it holds.


@board
class Board:
    floor: tuple[Box, ...]
    pads: tuple[Box, ...]
    budget: int
    scenery: Picture


@state
class State:
    porter: Box
    crates: tuple[Box, ...]
    spent: int


def read(screen: Picture, level: int) -> tuple[Board, State]:
    porter, crates = find(screen, PORTER)[0], find(screen, CRATE)
    pads = tuple(part.box for part in parts(screen) if part.colour == 14)
    scenery = stack((screen, *(fill(box, 1) for box in (porter, *crates))))
    cells = tuple(moved(porter, 6 * dx, 6 * dy) for dx in range(-9, 10) for dy in range(-9, 10))
    floor = tuple(cell for cell in cells if pixel(scenery, cell.x, cell.y) == 1)
    budget = BUDGETS[level - 1]
    return Board(floor, pads, budget, scenery), State(porter, crates, read_bar(screen, BAR, budget))


def draw(board: Board, state: State) -> Picture:
    crates = tuple(shift(CRATE, crate.x, crate.y) for crate in state.crates)
    porter = shift(PORTER, state.porter.x, state.porter.y)
    return stack((board.scenery, *crates, porter, draw_bar(BAR, state.spent, board.budget)))


def ahead(box: Box, action: Action, cells: int) -> Box:
    dx, dy = HEADINGS[action.id]
    return moved(box, cells * dx, cells * dy)


def faces_floor(board: Board, state: State, action: Action) -> bool:
    return ahead(state.porter, action, 1) in board.floor


@rule(when=faces_floor)
def walk(board: Board, state: State, action: Action) -> State:
    """A key moves the porter one cell, unless a wall is there."""
    return replace(state, porter=ahead(state.porter, action, 1))


@rule(when=always)
def spend(board: Board, state: State, action: Action) -> State:
    """Every key spends a move, even a blocked one."""
    return replace(state, spent=state.spent + 1)


@loses
def out_of_moves(board: Board, state: State) -> bool:
    """The bar is empty."""
    return state.spent >= board.budget


@wins
def pads_covered(board: Board, state: State) -> bool:
    """A crate stands on every pad."""
    return all(any(overlaps(pad, crate) for crate in state.crates) for pad in board.pads)
