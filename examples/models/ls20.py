"""Model-written, from screens and recordings of ls20.

Unlike the gallery's model, it is told the dark level's map, so the planner alone can win with it.

A walker carries a key, shown in the corner, through a maze to locks that each show the key they want. Tiles
turn, recolour or reshape the key, and some tiles patrol. Springs throw the walker along a corridor.
Every step burns fuel, cans refill it, and running dry costs one of three lives. The last level is dark but
for a lamp.
"""

from enum import Enum, auto

from playproof.model import (
    Action,
    Box,
    Picture,
    always,
    board,
    crop,
    erase,
    fill,
    find,
    kind,
    loses,
    moved,
    only,
    parts,
    pixel,
    replace,
    rule,
    shift,
    sprite,
    stack,
    state,
    tint,
    wins,
)

STEEL = 1
FLOOR = 3
WALL = 4
BLACK = 5
RED = 8
YELLOW = 11
KEY_COLOURS = (12, 9, 14, 8)

CELL = 5
LIVES = 3
HEADINGS: tuple[tuple[int, int], ...] = ((0, 0), (0, -CELL), (0, CELL), (-CELL, 0), (CELL, 0))
SCREEN = Box(0, 0, 64, 64)
MAZE = Box(4, 0, 60, 55)
GAUGE = Box(13, 61, 42, 2)
KEY_PANEL = Box(3, 55, 6, 6)

NOTHING = sprite(".")
WALKER = sprite("ccccc", "ccccc", "99999", "99999", "99999")
CAN = sprite(".....", ".bbb.", ".b.b.", ".bbb.", ".....")
TURN_TILE = sprite(".....", "..0..", ".100.", "..1..", ".....")
COLOUR_TILE = sprite(".....", ".9ee.", ".908.", ".cc8.", ".....")
SHAPE_TILE = sprite(".....", ".0...", "..00.", "..0..", ".....")
LOCK = sprite("5555555", "5555555", "55...55", "55...55", "55...55", "5555555", "5555555")
SHAPES = (
    sprite(".0.", ".0.", "000"),
    sprite("0.0", "0.0", "000"),
    sprite(".00", "0.0", ".0."),
    sprite(".0.", "00.", ".00"),
    sprite("000", "..0", "0.0"),
    sprite("00.", ".00", "0.0"),
)


class Effect(Enum):
    TURN = auto()
    COLOUR = auto()
    SHAPE = auto()


@kind
class Key:
    """One of six shapes, turned clockwise some quarters, in one of four colours."""

    shape: int
    turns: int
    colour: int


@kind
class Lock:
    """A cell that lets in only the walker who carries its key."""

    cell: Box
    key: Key


@kind
class Tile:
    """Something that changes the key, and the cells that it visits in turn: one, if it stands still."""

    effect: Effect
    picture: Picture
    beat: tuple[Box, ...]


@kind
class Spring:
    """A plate on a wall, which throws the walker from the cell before it to the far end of the corridor."""

    cell: Box
    landing: Box


@kind
class Patrol:
    """The columns and rows that one level's tile visits, from where it starts."""

    level: int
    effect: Effect
    places: tuple[tuple[int, int], ...]


# Facts that no level's first screen shows.
FUEL_PER_STEP = (1, 2, 2, 1, 2, 1, 2)
PATROLS = (
    Patrol(5, Effect.TURN, ((2, 7), (3, 7), (4, 7), (3, 7))),
    Patrol(6, Effect.TURN, ((6, 8), (5, 8), (4, 8), (3, 8), (2, 8), (3, 8), (4, 8), (5, 8))),
    Patrol(6, Effect.COLOUR, ((4, 6), (3, 6), (3, 5), (3, 4), (4, 4), (5, 4), (5, 5), (5, 6))),
    Patrol(6, Effect.SHAPE, ((2, 2), (3, 2), (4, 2), (5, 2), (6, 2), (5, 2), (4, 2), (3, 2))),
    Patrol(7, Effect.TURN, tuple((10, row) for row in (2, 3, 4, 5, 6, 5, 4, 3, 2, 1))),
)
DARK_LEVEL = 7
LAMP_RADIUS = 20
DARK_FLOOR = sprite(
    "............",
    ".33333.3.33.",
    ".333.333.33.",
    ".333..3..33.",
    ".3...333.33.",
    ".3333333.33.",
    ".3...333.33.",
    ".333.3.3333.",
    ".333.3.3333.",
    "..3..3...3..",
    ".....3..333.",
)
DARK_THINGS = (
    (CAN, ((1, 1), (7, 1), (9, 1), (5, 4), (2, 9), (10, 10))),
    (COLOUR_TILE, ((1, 8),)),
    (SHAPE_TILE, ((3, 8),)),
    (TURN_TILE, ((10, 2),)),
)
DARK_PLATES = (Box(39, 19, 5, 1), Box(44, 30, 1, 5), Box(34, 35, 5, 1))
DARK_LOCK = Lock(Box(29, 50, CELL, CELL), Key(5, 2, RED))


@board
class Board:
    scenery: Picture
    walls: Picture
    lamp: Picture | None
    key_pictures: tuple[Picture, ...]
    locks: tuple[Lock, ...]
    tiles: tuple[Tile, ...]
    springs: tuple[Spring, ...]
    cans: tuple[Box, ...]
    start: Box
    first_key: Key
    period: int
    fuel_per_step: int


@state
class State:
    walker: Box
    key: Key
    opened: tuple[Box, ...]
    cans: tuple[Box, ...]
    clock: int
    fuel: int
    lives: int
    stepped: bool
    free: bool


def cell_at(column: int, row: int) -> Box:
    return Box(MAZE.x + CELL * column, CELL * row, CELL, CELL)


def grown(box: Box, margin: int) -> Box:
    return Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)


def placed(picture: Picture, box: Box) -> Picture:
    return shift(picture, box.x, box.y)


def glyph(key: Key, scale: int) -> Picture:
    dots = tuple((x, y) for x in range(3) for y in range(3) if pixel(SHAPES[key.shape], x, y) == 0)
    for _ in range(key.turns):
        dots = tuple((2 - y, x) for x, y in dots)
    return stack(tuple(fill(Box(scale * x, scale * y, scale, scale), key.colour) for x, y in dots))


def read_key(screen: Picture, box: Box) -> Key:
    shown = shift(erase(crop(screen, box), only(screen, BLACK)), -box.x, -box.y)
    keys = tuple(
        Key(shape, turns, colour) for shape in range(6) for turns in range(4) for colour in KEY_COLOURS
    )
    return next((key for key in keys if glyph(key, box.width // 3) == shown), Key(0, 0, BLACK))


def lit_up(screen: Picture) -> Picture:
    """The dark level as it would look with the lights on."""
    lock = DARK_LOCK.cell
    return stack(
        (
            fill(SCREEN, WALL),
            fill(Box(0, 0, 4, 52), BLACK),
            fill(grown(KEY_PANEL, 2), BLACK),
            crop(screen, Box(12, 60, 52, 4)),
            *(fill(cell_at(x, y), pixel(DARK_FLOOR, x, y)) for x in range(12) for y in range(11)),
            *(placed(picture, cell_at(x, y)) for picture, places in DARK_THINGS for x, y in places),
            *(fill(plate, STEEL) for plate in DARK_PLATES),
            fill(grown(lock, 2), FLOOR),
            fill(grown(lock, 1), BLACK),
            placed(glyph(DARK_LOCK.key, 1), grown(lock, -1)),
        )
    )


def lamp_light() -> Picture:
    across = range(2 * LAMP_RADIUS)
    centre = 2 * LAMP_RADIUS - 1  # In half pixels.
    return stack(
        tuple(
            fill(Box(x, y, 1, 1), 0)
            for x in across
            for y in across
            if (2 * x - centre) * (2 * x - centre) + (2 * y - centre) * (2 * y - centre)
            <= 4 * LAMP_RADIUS * LAMP_RADIUS
        )
    )


def cells_showing(screen: Picture, picture: Picture) -> tuple[Box, ...]:
    cells = tuple(cell_at(column, row) for row in range(11) for column in range(12))
    return tuple(
        cell for cell in cells if crop(stack((screen, placed(picture, cell))), cell) == crop(screen, cell)
    )


def read_tiles(screen: Picture, level: int) -> tuple[Tile, ...]:
    tiles: tuple[Tile, ...] = ()
    for effect, picture in (
        (Effect.TURN, TURN_TILE),
        (Effect.COLOUR, COLOUR_TILE),
        (Effect.SHAPE, SHAPE_TILE),
    ):
        patrols = tuple(p for p in PATROLS if p.level == level and p.effect == effect)
        beat = tuple(cell_at(column, row) for patrol in patrols for column, row in patrol.places)
        for cell in cells_showing(screen, picture):
            tiles = (*tiles, Tile(effect, picture, beat if len(beat) > 0 else (cell,)))
    return tiles


def read_spring(screen: Picture, plate: Box) -> Spring:
    wall = cell_at((plate.x - MAZE.x) // CELL, plate.y // CELL)
    dx = 0 if plate.width == CELL else -CELL if plate.x == wall.x else CELL
    dy = 0 if plate.height == CELL else -CELL if plate.y == wall.y else CELL
    reach = next(
        (n - 1 for n in range(1, 13) if pixel(screen, wall.x + 2 + n * dx, wall.y + 2 + n * dy) != FLOOR), 0
    )
    return Spring(moved(wall, dx, dy), moved(wall, reach * dx, reach * dy))


def read(screen: Picture, level: int) -> tuple[Board, State]:
    world = lit_up(screen) if level == DARK_LEVEL else screen
    walker, key = find(screen, WALKER)[0], read_key(screen, KEY_PANEL)
    cans, tiles = cells_showing(world, CAN), read_tiles(world, level)
    loose = (walker, *cans, *(tile.beat[0] for tile in tiles))
    scenery = stack((world, fill(KEY_PANEL, BLACK), *(fill(box, FLOOR) for box in loose)))
    plates = tuple(part.box for part in parts(only(scenery, STEEL)) if part.size == CELL)
    lock_cells = tuple(
        cell
        for cell in cells_showing(scenery, shift(LOCK, -1, -1))
        if pixel(scenery, cell.x - 2, cell.y) == FLOOR
    )
    fixed = Board(
        scenery=scenery,
        walls=stack((only(scenery, WALL), only(scenery, STEEL), erase(fill(SCREEN, WALL), fill(MAZE, WALL)))),
        lamp=lamp_light() if level == DARK_LEVEL else None,
        key_pictures=tuple(placed(glyph(Key(s, t, 0), 2), KEY_PANEL) for s in range(6) for t in range(4)),
        locks=tuple(Lock(cell, read_key(scenery, grown(cell, -1))) for cell in lock_cells),
        tiles=tiles,
        springs=tuple(read_spring(scenery, plate) for plate in plates),
        cans=cans,
        start=walker,
        first_key=key,
        period=max((1, *(len(tile.beat) for tile in tiles))),
        fuel_per_step=FUEL_PER_STEP[level - 1],
    )
    return fixed, new_life(fixed, LIVES)


def new_life(board: Board, lives: int) -> State:
    return State(board.start, board.first_key, (), board.cans, 0, GAUGE.width, lives, False, False)


def tile_cell(tile: Tile, clock: int) -> Box:
    return tile.beat[clock % len(tile.beat)]


def draw_darkness(board: Board, state: State) -> Picture:
    if board.lamp is None:
        return NOTHING
    light = shift(board.lamp, state.walker.x + 2 - LAMP_RADIUS, state.walker.y + 2 - LAMP_RADIUS)
    return erase(fill(SCREEN, BLACK), light)


def draw(board: Board, state: State) -> Picture:
    fuel = max(0, state.fuel)
    return stack(
        (
            board.scenery,
            *(fill(grown(cell, 1), FLOOR) for cell in state.opened if cell != board.locks[-1].cell),
            *(placed(CAN, cell) for cell in state.cans),
            *(placed(tile.picture, tile_cell(tile, state.clock)) for tile in board.tiles),
            placed(WALKER, state.walker),
            draw_darkness(board, state),
            tint(board.key_pictures[4 * state.key.shape + state.key.turns], state.key.colour),
            fill(GAUGE, FLOOR),
            fill(Box(GAUGE.x + GAUGE.width - fuel, GAUGE.y, fuel, 2), YELLOW),
            *(fill(Box(56 + 3 * n, GAUGE.y, 2, 2), RED if n < state.lives else FLOOR) for n in range(LIVES)),
        )
    )


def ahead(state: State, action: Action) -> Box:
    dx, dy = HEADINGS[action.id]
    return moved(state.walker, dx, dy)


def faces_wrong_lock(board: Board, state: State, action: Action) -> bool:
    cell = ahead(state, action)
    return any(
        lock.cell == cell and lock.key != state.key and cell not in state.opened for lock in board.locks
    )


def way_is_clear(board: Board, state: State, action: Action) -> bool:
    cell = ahead(state, action)
    return not state.free and pixel(board.walls, cell.x + 2, cell.y + 2) < 0


def stepped_on_tile(board: Board, state: State, action: Action) -> bool:
    return state.stepped and any(tile_cell(tile, state.clock) == state.walker for tile in board.tiles)


def on_can(board: Board, state: State, action: Action) -> bool:
    return state.walker in state.cans


def costs_fuel(board: Board, state: State, action: Action) -> bool:
    return not state.free


def before_spring(board: Board, state: State, action: Action) -> bool:
    return state.fuel >= 0 and any(spring.cell == state.walker for spring in board.springs)


def in_closed_lock(board: Board, state: State, action: Action) -> bool:
    return any(lock.cell == state.walker for lock in board.locks) and state.walker not in state.opened


def ran_dry(board: Board, state: State, action: Action) -> bool:
    return state.fuel < 0 and not all_open(board, state)


def changed_key(board: Board, state: State) -> Key:
    """The key after the tile under the walker, if any, has acted on it."""
    key = state.key
    for tile in board.tiles:
        if tile_cell(tile, state.clock) == state.walker:
            if tile.effect == Effect.TURN:
                key = replace(key, turns=(key.turns + 1) % 4)
            elif tile.effect == Effect.SHAPE:
                key = replace(key, shape=(key.shape + 1) % 6)
            else:
                key = replace(key, colour=KEY_COLOURS[(KEY_COLOURS.index(key.colour) + 1) % 4])
    return key


def refilled(state: State) -> State:
    return replace(state, cans=tuple(can for can in state.cans if can != state.walker), fuel=GAUGE.width)


@rule(when=faces_wrong_lock)
def lock_refuses(board: Board, state: State, action: Action) -> State:
    """A lock that wants another key stops the walker, at no cost in fuel."""
    return replace(state, free=True)


@rule(when=way_is_clear)
def walk(board: Board, state: State, action: Action) -> State:
    """A key press moves the walker one cell, and each patrolling tile moves on with it."""
    return replace(state, walker=ahead(state, action), clock=(state.clock + 1) % board.period, stepped=True)


@rule(when=stepped_on_tile)
def tile_changes_key(board: Board, state: State, action: Action) -> State:
    """A tile turns, recolours or reshapes the key. On a level with no cans, getting it right is free."""
    key = changed_key(board, state)
    return replace(state, key=key, free=len(board.cans) == 0 and key == board.locks[0].key)


@rule(when=on_can)
def can_refills(board: Board, state: State, action: Action) -> State:
    """A can fills the gauge, and is used up."""
    return replace(refilled(state), free=True)


@rule(when=costs_fuel)
def burn_fuel(board: Board, state: State, action: Action) -> State:
    """Any other action burns fuel, even a step into a wall."""
    return replace(state, fuel=state.fuel - board.fuel_per_step)


@rule(when=before_spring)
def spring_throws(board: Board, state: State, action: Action) -> State:
    """A spring throws the walker to the end of its corridor, where a tile or a can acts as usual."""
    landing = next((spring.landing for spring in board.springs if spring.cell == state.walker), state.walker)
    landed = replace(state, walker=landing)
    return refilled(landed) if landing in state.cans else replace(landed, key=changed_key(board, landed))


@rule(when=in_closed_lock)
def lock_opens(board: Board, state: State, action: Action) -> State:
    """Walking into a lock with its key opens it."""
    return replace(state, opened=(*state.opened, state.walker))


@rule(when=ran_dry)
def lose_life(board: Board, state: State, action: Action) -> State:
    """Running out of fuel costs a life, and the level starts again if one is left."""
    return new_life(board, state.lives - 1) if state.lives > 1 else replace(state, lives=0)


@rule(when=always)
def end_step(board: Board, state: State, action: Action) -> State:
    """Whether the walker moved, and at what cost, is forgotten before the next action."""
    return replace(state, stepped=False, free=False)


@wins
def all_open(board: Board, state: State) -> bool:
    """Every lock has been opened."""
    return len(state.opened) == len(board.locks)


@loses
def no_lives(board: Board, state: State) -> bool:
    """The last life is gone."""
    return state.lives == 0
