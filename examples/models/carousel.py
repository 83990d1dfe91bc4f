"""Model-written, for the practice game carousel. Buttons turn rings of tokens, and rings share places.
A level is won when each frame holds a token of its colour."""

from playproof.model import (
    Action,
    Box,
    Demand,
    Picture,
    board,
    erase,
    fill,
    hits_target,
    kind,
    meets,
    parts,
    pixel,
    replace,
    rotate,
    rule,
    stack,
    state,
    wins,
)

GROUND = 0
TRACK = 1
TOKEN_SIDE = 4


@kind
class Wheel:
    """A ring of places in clockwise order, with the buttons that turn it each way."""

    places: tuple[int, ...]
    forward: Box
    back: Box


WHEELS_BY_LEVEL: tuple[tuple[Wheel, ...], ...] = (
    (Wheel((0, 1, 2, 4, 7, 6, 5, 3), Box(45, 29, 6, 6), Box(13, 29, 6, 6)),),
    (
        Wheel((0, 1, 2, 4, 7, 6, 5, 3), Box(29, 5, 6, 6), Box(13, 5, 6, 6)),
        Wheel((7, 8, 9, 11, 14, 13, 12, 10), Box(45, 53, 6, 6), Box(29, 53, 6, 6)),
    ),
    (
        Wheel((0, 1, 2, 3, 5, 8, 14, 13, 12, 11, 6, 4), Box(33, 1, 6, 6), Box(9, 1, 6, 6)),
        Wheel((7, 8, 9, 10, 15, 17, 21, 20, 19, 18, 16, 13), Box(49, 57, 6, 6), Box(25, 57, 6, 6)),
    ),
    (
        Wheel((0, 1, 2, 7, 12, 11, 10, 6), Box(21, 5, 6, 6), Box(5, 5, 6, 6)),
        Wheel((12, 13, 14, 18, 21, 20, 19, 17), Box(37, 53, 6, 6), Box(21, 53, 6, 6)),
        Wheel((3, 4, 5, 9, 16, 15, 14, 8), Box(53, 5, 6, 6), Box(37, 5, 6, 6)),
    ),
    (
        Wheel((0, 1, 2, 4, 9, 14, 20, 24, 27, 26, 25, 23, 18, 13, 7, 3), Box(45, 5, 6, 6), Box(13, 5, 6, 6)),
        Wheel(
            (5, 6, 7, 8, 9, 10, 11, 15, 22, 21, 20, 19, 18, 17, 16, 12), Box(53, 45, 6, 6), Box(5, 45, 6, 6)
        ),
    ),
)


@board
class Board:
    """The places in reading order, the wheels, and the colour that each frame asks for."""

    places: tuple[Box, ...]
    wheels: tuple[Wheel, ...]
    frames: tuple[Demand, ...]
    scenery: Picture


@state
class State:
    """The colour of the token in each place."""

    tokens: tuple[int, ...]


def read(screen: Picture, level: int) -> tuple[Board, State]:
    tokens = tuple(
        part
        for part in parts(screen)
        if part.box.width == part.box.height == TOKEN_SIDE and part.size == TOKEN_SIDE * TOKEN_SIDE
    )
    places = tuple(token.box for token in tokens)
    corners = tuple(pixel(screen, box.x - 2, box.y - 2) for box in places)
    frames = tuple(Demand(n, (colour,)) for n, colour in enumerate(corners) if colour not in (GROUND, TRACK))
    scenery = erase(screen, stack(tuple(token.picture for token in tokens)))
    return Board(places, WHEELS_BY_LEVEL[level - 1], frames, scenery), State(
        tuple(token.colour for token in tokens)
    )


def draw(board: Board, state: State) -> Picture:
    return stack((board.scenery, *(fill(box, colour) for box, colour in zip(board.places, state.tokens))))


def targets(board: Board, state: State) -> tuple[Box, ...]:
    return tuple(button for wheel in board.wheels for button in (wheel.forward, wheel.back))


@rule(when=hits_target)
def button_turns_wheel(board: Board, state: State, action: Action) -> State:
    """A button moves every token on its wheel one place, clockwise or back."""
    places = board.wheels[action.target // 2].places
    return replace(state, tokens=rotate(state.tokens, places[::-1] if action.target % 2 else places))


@wins
def frames_filled(board: Board, state: State) -> bool:
    """Each frame holds a token of its colour."""
    return meets(state.tokens, board.frames)
