"""Model-written, from screens and recordings of tu93.

Keys 1 to 4 (up, down, left, right) move a blue runner through a maze, a room at a time, to the green exit.
Every key spends some of the bar at the bottom, but the enemies only take their turn if the runner moved.
The runner eats an enemy by stepping onto it, and is caught when an enemy steps onto the runner.

- A red sentry stands still, and pounces on the room that it faces.
- An orange patroller walks to and fro in a straight line.
- A maroon stalker sleeps until the runner is two rooms ahead of it, and then follows in the runner's steps.
"""

from playproof.model import (
    Action,
    Bar,
    Box,
    Picture,
    Rounding,
    Side,
    always,
    board,
    crop,
    draw_bar,
    facing,
    fill,
    kind,
    law,
    loses,
    only,
    parts,
    pixel,
    read_bar,
    replace,
    rule,
    stack,
    state,
    wins,
)

FLOOR = 0
CORRIDOR = 2
EXIT = 14
RUNNER = 9
SENTRY = 8
PATROLLER = 12
STALKER = 13
RUNNER_EYE = 4
CALM_EYE = 15
ALERT_EYE = 11
RESET = 0
ROOM = 3
PITCH = 6
MAZE = Box(0, 0, 64, 63)
BAR = Bar(Box(0, 63, 64, 1), Side.RIGHT, 6, 0, Rounding.HALF_EVEN)
UP: tuple[int, int] = (0, -1)
DOWN: tuple[int, int] = (0, 1)
LEFT: tuple[int, int] = (-1, 0)
RIGHT: tuple[int, int] = (1, 0)
HEADING_OF_KEY: tuple[tuple[int, int], ...] = ((0, 0), UP, DOWN, LEFT, RIGHT)
# Which of two alike is drawn on top when they share a room: by the way that each set out, lowest first.
SENTRY_LAYERS: tuple[tuple[int, int], ...] = (LEFT, RIGHT, UP, DOWN)
PATROLLER_LAYERS: tuple[tuple[int, int], ...] = (DOWN, LEFT, RIGHT, UP)
BUDGET_OF_LEVEL: tuple[int, ...] = (50, 50, 35, 20, 50, 60, 30, 50, 50)


@kind
class Figure:
    """A square that fills the room with its corner at (x, y), and has an eye on the side that it faces."""

    x: int
    y: int
    dx: int
    dy: int
    eye: int


@board
class Board:
    """The empty maze, its exit, and the number of keys that the level allows."""

    scenery: Picture
    corridors: Picture
    exit: Box
    budget: int


@state
class State:
    """Who is where. `enemies_turn` holds only within a step, from the runner's move to the step's end."""

    runner: Figure
    sentries: tuple[Figure, ...]
    patrollers: tuple[Figure, ...]
    stalkers: tuple[Figure, ...]
    enemies_turn: bool
    caught: bool
    spent: int


def room_of(figure: Figure) -> Box:
    return Box(figure.x, figure.y, ROOM, ROOM)


def read_figure(screen: Picture, room: Box) -> Figure:
    dx, dy = facing(screen, room)
    return Figure(room.x, room.y, dx, dy, pixel(screen, room.x + 1 + dx, room.y + 1 + dy))


def rooms_in(screen: Picture, colour: int) -> tuple[Box, ...]:
    return tuple(part.box for part in parts(screen) if part.colour == colour and part.box.height == ROOM)


def read_figures(screen: Picture, colour: int) -> tuple[Figure, ...]:
    figures = tuple(read_figure(screen, room) for room in rooms_in(screen, colour))
    layers = SENTRY_LAYERS if colour == SENTRY else PATROLLER_LAYERS
    return tuple(sorted(figures, key=lambda figure: layers.index((figure.dx, figure.dy))))


def read(screen: Picture, level: int) -> tuple[Board, State]:
    runners, sentries = read_figures(screen, RUNNER), read_figures(screen, SENTRY)
    patrollers, stalkers = read_figures(screen, PATROLLER), read_figures(screen, STALKER)
    vacated = tuple(fill(room_of(figure), FLOOR) for figure in (*runners, *sentries, *patrollers, *stalkers))
    scenery = stack((crop(screen, MAZE), *vacated))
    budget = BUDGET_OF_LEVEL[level - 1]
    spent = read_bar(screen, BAR, budget)
    return (
        Board(scenery, only(scenery, CORRIDOR), rooms_in(screen, EXIT)[0], budget),
        State(runners[0], sentries, patrollers, stalkers, False, len(runners) == 0, spent),
    )


def draw_figure(figure: Figure, colour: int) -> Picture:
    eye = Box(figure.x + 1 + figure.dx, figure.y + 1 + figure.dy, 1, 1)
    return stack((fill(room_of(figure), colour), fill(eye, figure.eye)))


def lies_low(sentry: Figure) -> bool:
    """Patrollers have been seen to hide a calm sentry that faces up, and to be hidden by the others."""
    return sentry.dy < 0 and sentry.eye == CALM_EYE


def draw(board: Board, state: State) -> Picture:
    runners = () if state.caught else (state.runner,)
    return stack(
        (
            board.scenery,
            *(draw_figure(runner, RUNNER) for runner in runners),
            *(draw_figure(stalker, STALKER) for stalker in state.stalkers),
            *(draw_figure(sentry, SENTRY) for sentry in state.sentries if lies_low(sentry)),
            *(draw_figure(patroller, PATROLLER) for patroller in state.patrollers),
            *(draw_figure(sentry, SENTRY) for sentry in state.sentries if not lies_low(sentry)),
            draw_bar(BAR, state.spent, board.budget),
        )
    )


def forward(figure: Figure) -> Figure:
    return replace(figure, x=figure.x + PITCH * figure.dx, y=figure.y + PITCH * figure.dy)


def faces_corridor(board: Board, figure: Figure) -> bool:
    return pixel(board.corridors, figure.x + ROOM * figure.dx, figure.y + ROOM * figure.dy) == CORRIDOR


def together(first: Figure, second: Figure) -> bool:
    return first.x == second.x and first.y == second.y


def turned_by_key(runner: Figure, action: Action) -> Figure:
    dx, dy = HEADING_OF_KEY[action.id]
    return replace(runner, dx=dx, dy=dy)


def key_leads_down_corridor(board: Board, state: State, action: Action) -> bool:
    return faces_corridor(board, turned_by_key(state.runner, action))


@rule(when=key_leads_down_corridor)
def run(board: Board, state: State, action: Action) -> State:
    """A key takes the runner down a corridor to the next room, and gives the enemies a turn."""
    return replace(state, runner=forward(turned_by_key(state.runner, action)), enemies_turn=True)


def shares_room_with_enemy(board: Board, state: State, action: Action) -> bool:
    enemies = (*state.sentries, *state.patrollers, *state.stalkers)
    return state.enemies_turn and any(together(enemy, state.runner) for enemy in enemies)


def survivors(enemies: tuple[Figure, ...], runner: Figure) -> tuple[Figure, ...]:
    return tuple(enemy for enemy in enemies if not together(enemy, runner))


@rule(when=shares_room_with_enemy)
def eat(board: Board, state: State, action: Action) -> State:
    """The runner eats every enemy in the room that it enters."""
    return replace(
        state,
        sentries=survivors(state.sentries, state.runner),
        patrollers=survivors(state.patrollers, state.runner),
        stalkers=survivors(state.stalkers, state.runner),
    )


def is_facing(sentry: Figure, runner: Figure) -> bool:
    return together(forward(sentry), runner)


def sentry_faces_runner(board: Board, state: State, action: Action) -> bool:
    return state.enemies_turn and any(is_facing(sentry, state.runner) for sentry in state.sentries)


@rule(when=sentry_faces_runner)
def pounce(board: Board, state: State, action: Action) -> State:
    """A sentry that faces the runner's room leaps into it."""
    sentries = tuple(
        replace(forward(sentry), eye=ALERT_EYE) if is_facing(sentry, state.runner) else sentry
        for sentry in state.sentries
    )
    return replace(state, sentries=sentries)


def patrollers_have_turn(board: Board, state: State, action: Action) -> bool:
    return state.enemies_turn and len(state.patrollers) > 0


def patrolled(board: Board, patroller: Figure) -> Figure:
    arrived = forward(patroller)
    return arrived if faces_corridor(board, arrived) else replace(arrived, dx=-arrived.dx, dy=-arrived.dy)


@rule(when=patrollers_have_turn)
def patrol(board: Board, state: State, action: Action) -> State:
    """Each patroller walks on one room, and turns round if it then faces a wall."""
    return replace(state, patrollers=tuple(patrolled(board, patroller) for patroller in state.patrollers))


def stalker_is_awake(board: Board, state: State, action: Action) -> bool:
    return state.enemies_turn and any(stalker.eye == ALERT_EYE for stalker in state.stalkers)


def followed(stalker: Figure, runner: Figure) -> Figure:
    arrived = forward(stalker)
    dx, dy = (runner.x - arrived.x) // PITCH - runner.dx, (runner.y - arrived.y) // PITCH - runner.dy
    return replace(arrived, dx=dx, dy=dy)


@rule(when=stalker_is_awake)
def stalk(board: Board, state: State, action: Action) -> State:
    """A woken stalker walks on one room, and turns to the room that the runner has just left."""
    stalkers = tuple(
        followed(stalker, state.runner) if stalker.eye == ALERT_EYE else stalker for stalker in state.stalkers
    )
    return replace(state, stalkers=stalkers)


def is_disturbed(stalker: Figure, runner: Figure) -> bool:
    return stalker.eye == CALM_EYE and together(forward(forward(stalker)), runner)


def runner_disturbs_stalker(board: Board, state: State, action: Action) -> bool:
    return state.enemies_turn and any(is_disturbed(stalker, state.runner) for stalker in state.stalkers)


@rule(when=runner_disturbs_stalker)
def wake(board: Board, state: State, action: Action) -> State:
    """A sleeping stalker wakes when the runner is two rooms ahead of it."""
    stalkers = tuple(
        replace(stalker, eye=ALERT_EYE) if is_disturbed(stalker, state.runner) else stalker
        for stalker in state.stalkers
    )
    return replace(state, stalkers=stalkers)


@rule(when=shares_room_with_enemy)
def catch(board: Board, state: State, action: Action) -> State:
    """An enemy that has come into the runner's room catches the runner."""
    return replace(state, caught=True)


@rule(when=always)
def spend(board: Board, state: State, action: Action) -> State:
    """Every key spends one of the budget, even against a wall, and ends the turn."""
    return replace(state, spent=state.spent + 1, enemies_turn=False)


@wins
def escaped(board: Board, state: State) -> bool:
    """The runner stands on the exit, uncaught."""
    return room_of(state.runner) == board.exit and not state.caught


@loses
def caught_or_spent(board: Board, state: State) -> bool:
    """The runner is caught, or the budget is spent."""
    return state.caught or state.spent >= board.budget


def keys_into_wall(board: Board, state: State, action: Action) -> bool:
    return action.id != RESET and not key_leads_down_corridor(board, state, action)


@law(when=keys_into_wall)
def no_waiting(board: Board, before: State, action: Action, after: State) -> bool:
    """A key into a wall moves nobody, so the runner cannot wait for a patroller to pass."""
    return replace(after, spent=before.spent) == before
