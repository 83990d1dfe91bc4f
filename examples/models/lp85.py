"""Model-written, from screens and recordings of lp85.

Coloured tiles lie on rings, which cross. A click on a green arrow turns its rings one place forwards, and a
click on a red arrow turns them back. Four dots round a place mark it for a tile of their colour, and the
level is won when every mark has such a tile. Each turn spends some of the bar on the left, and the level is
lost when the bar is empty. Other clicks do nothing.

No screen shows which places form a ring, or which arrow turns it, so those are tables. Places and arrows are
numbered from 0 in reading order.
"""

from playproof.model import (
    Action,
    Bar,
    Box,
    Demand,
    Part,
    Picture,
    Rounding,
    Side,
    board,
    draw_bar,
    fill,
    hits_target,
    kind,
    loses,
    meets,
    parts,
    permute,
    pixel,
    plain_squares,
    read_bar,
    replace,
    rival,
    rule,
    stack,
    state,
    wins,
)


@kind
class Wheel:
    """Rings of places that turn together, each listed forwards, and the arrows that turn them."""

    arrows: tuple[int, ...]
    rings: tuple[tuple[int, ...], ...]


RED = 8
BAR = Bar(Box(0, 0, 1, 64), Side.TOP, 14, 5, Rounding.HALF_EVEN)
BUDGET_OF_LEVEL: tuple[int, ...] = (13, 60, 80, 150, 80, 80, 80, 80)
# fmt: off
WHEELS_OF_LEVEL: tuple[tuple[Wheel, ...], ...] = (
    (
        Wheel((0, 1), ((0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 19, 18, 17, 16, 15, 14, 13, 11, 9, 7),)),
    ),
    (
        Wheel((0, 1), ((0, 1, 2, 3, 4, 6, 8, 15, 20, 22, 29, 34, 36,
                        41, 40, 39, 38, 37, 35, 33, 25, 21, 19, 11, 7, 5),)),
        Wheel((2, 3), ((9, 10, 11, 12, 13, 14, 15, 16, 17, 18),)),
        Wheel((4, 5), ((23, 24, 25, 26, 27, 28, 29, 30, 31, 32),)),
    ),
    (
        Wheel((0, 1), ((0, 1, 2, 7, 11, 15, 19, 22, 26, 25, 24, 21, 17, 13, 9, 6),)),
        Wheel((2, 3), ((3, 4, 5, 8, 12, 16, 20, 23, 29, 28, 27, 22, 18, 14, 10, 7),)),
    ),
    (
        Wheel((0, 1, 6, 7, 8, 9, 14, 15),
              ((35, 33, 29, 21, 19, 17, 15, 11, 3, 1, 34, 32, 24, 20, 18, 16, 14, 6, 2, 0),)),
        Wheel((2, 3, 4, 5, 10, 11, 12, 13),
              ((4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31),)),
    ),
    (
        Wheel((0, 1), ((0, 1, 2, 3, 4),)),
        Wheel((2, 3), ((0, 1, 2, 3, 4, 18, 19, 20, 17, 16, 15, 14, 13, 10, 11, 12, 9, 8, 7, 6, 5),)),
    ),
    (
        Wheel((0,), ((12, 6, 0), (13, 7, 1), (14, 8, 2), (20, 19, 18),
                     (21, 22, 23), (30, 36, 42), (31, 37, 43), (32, 38, 44))),
        Wheel((1,), ((15, 9, 3), (16, 10, 4), (17, 11, 5), (26, 25, 24),
                     (27, 28, 29), (33, 39, 45), (34, 40, 46), (35, 41, 47))),
        Wheel((2,), ((0, 18, 42, 43, 44, 23, 2, 1), (6, 19, 36, 37, 38, 22, 8, 7),
                     (12, 20, 30, 31, 32, 21, 14, 13))),
        Wheel((3,), ((3, 24, 45, 46, 47, 29, 5, 4), (9, 25, 39, 40, 41, 28, 11, 10),
                     (15, 26, 33, 34, 35, 27, 17, 16))),
        Wheel((4,), ((57, 54, 51), (58, 55, 52), (59, 56, 53), (62, 61, 60),
                     (63, 64, 65), (66, 69, 72), (67, 70, 73), (68, 71, 74))),
        Wheel((5,), ((44, 48), (45, 49), (50, 52))),
        Wheel((6,), ((51, 60, 72, 73, 74, 65, 53, 52), (54, 61, 69, 70, 71, 64, 56, 55),
                     (57, 62, 66, 67, 68, 63, 59, 58))),
    ),
    (
        Wheel((0, 1), ((9, 8, 0),)),
        Wheel((2, 3), ((0, 1, 2, 3, 4, 5, 6, 7), (10, 11, 13, 12))),
    ),
    (
        Wheel((0, 1), ((3, 8),)),
        Wheel((2, 3), ((0, 2, 7, 13, 19, 24),)),
        Wheel((4, 5), ((6, 12, 18, 23, 28, 32, 36),)),
        Wheel((6, 7), ((0, 2, 7, 13, 19, 24, 29, 33, 37, 41, 45, 49, 53, 57, 61, 66),
                       (3, 8, 14, 20, 25, 30, 34, 38, 42, 46, 50, 54, 58, 62, 67),
                       (6, 12, 18, 23, 28, 32, 36, 40, 44, 48, 52, 56, 60, 65))),
    ),
)
# fmt: on


@board
class Board:
    """The places, the arrows with the rings that each turns, the marks, and the number of turns allowed."""

    scenery: Picture
    places: tuple[Box, ...]
    arrows: tuple[Box, ...]
    rings_of_arrow: tuple[tuple[tuple[int, ...], ...], ...]
    marks: tuple[Demand, ...]
    budget: int


@state
class State:
    """The colour of the tile on each place, and the turns spent."""

    tiles: tuple[int, ...]
    spent: int


def is_arrow(part: Part) -> bool:
    """An arrow is a 3 by 4 block, perhaps turned or enlarged, without two of its corners."""
    return 12 * part.size == 10 * part.box.width * part.box.height


def rings_turned(wheels: tuple[Wheel, ...], arrow: int, colour: int) -> tuple[tuple[int, ...], ...]:
    rings = tuple(ring for wheel in wheels if arrow in wheel.arrows for ring in wheel.rings)
    return tuple(tuple(reversed(ring)) for ring in rings) if colour == RED else rings


def mark_colour(screen: Picture, place: Box) -> int:
    """The colour of the four dots at the place's corners, or -1."""
    columns, rows = (place.x - 1, place.x + place.width), (place.y - 1, place.y + place.height)
    corners = tuple(pixel(screen, x, y) for x in columns for y in rows)
    ground = pixel(screen, place.x, place.y - 1)
    return corners[0] if corners.count(corners[0]) == 4 and corners[0] != ground else -1


def read(screen: Picture, level: int) -> tuple[Board, State]:
    places = plain_squares(screen).cells
    arrows = tuple(part for part in parts(screen) if is_arrow(part))
    wheels, budget = WHEELS_OF_LEVEL[level - 1], BUDGET_OF_LEVEL[level - 1]
    rings = tuple(rings_turned(wheels, number, arrow.colour) for number, arrow in enumerate(arrows))
    wanted = tuple(mark_colour(screen, place) for place in places)
    marks = tuple(Demand(number, (colour,)) for number, colour in enumerate(wanted) if colour != -1)
    tiles = tuple(pixel(screen, place.x, place.y) for place in places)
    scenery = stack((screen, *(fill(place, pixel(screen, place.x, place.y - 1)) for place in places)))
    return (
        Board(scenery, places, tuple(arrow.box for arrow in arrows), rings, marks, budget),
        State(tiles, read_bar(screen, BAR, budget)),
    )


def draw(board: Board, state: State) -> Picture:
    tiles = tuple(fill(place, colour) for place, colour in zip(board.places, state.tiles))
    return stack((board.scenery, *tiles, draw_bar(BAR, state.spent, board.budget)))


def targets(board: Board, state: State) -> tuple[Box, ...]:
    return board.arrows


@wins
def marks_filled(board: Board, state: State) -> bool:
    """Every marked place holds a tile of the mark's colour."""
    return meets(state.tiles, board.marks)


def homes_only(board: Board) -> tuple[Demand, ...]:
    """Each place may hold its own mark's colour, or any colour that no mark has."""
    plain = tuple(colour for colour in range(16) if not any(colour in mark.allowed for mark in board.marks))
    return tuple(
        Demand(place, (*(mark.allowed[0] for mark in board.marks if mark.cell == place), *plain))
        for place in range(len(board.places))
    )


@rival(of=marks_filled)
def tiles_home(board: Board, state: State) -> bool:
    """Every tile of a mark's colour is on such a mark: each level seen has as many of them as marks."""
    return meets(state.tiles, homes_only(board))


@loses
def budget_spent(board: Board, state: State) -> bool:
    """The budget is spent."""
    return state.spent >= board.budget


@rule(when=hits_target)
def turn(board: Board, state: State, action: Action) -> State:
    """A click on an arrow moves each tile of its rings one place along."""
    return replace(state, tiles=permute(state.tiles, board.rings_of_arrow[action.target]))


def turned_without_winning(board: Board, state: State, action: Action) -> bool:
    return hits_target(board, state, action) and not marks_filled(board, state)


@rule(when=turned_without_winning)
def spend(board: Board, state: State, action: Action) -> State:
    """A turn that does not win spends one of the budget."""
    return replace(state, spent=state.spent + 1)
