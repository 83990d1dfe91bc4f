"""The ways that a creature may move, as text for a model. They are tested by running that same text."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from playproof._language import tree
from playproof._language.model import load
from playproof._learn.draft import Draft, function, record
from playproof._learn.values import Value

_SIGNATURE = "(maze: Maze, me: Creature, player: int, dx: int, dy: int) -> Creature"

BASICS = Draft(
    kinds=(
        record(
            "kind",
            "Creature",
            "Something that moves by itself, the way it faces, and the moves it has in mind once it is "
            "roused.",
            *("cell: int", "colour: Colour", "dx: int", "dy: int", "intent: tuple[tuple[int, int], ...]"),
        ),
        record(
            "kind",
            "Maze",
            "Where creatures can go, and how many cells make one of their moves.",
            *("grid: Grid", "stride: int", "free: tuple[bool, ...]"),
        ),
    ),
    helpers=(
        function(
            "stride(maze: Maze, cell: int, dx: int, dy: int) -> int",
            "Where one move takes a creature, which is nowhere if the way is blocked.",
            """
            first = cell_towards(maze.grid, cell, dx, dy)
            last = cell_towards(maze.grid, cell, maze.stride * dx, maze.stride * dy)
            return last if last >= 0 and maze.free[first] and maze.free[last] else cell""",
        ),
    ),
)


class Gait(NamedTuple):
    """`does` completes "Each creature ...". In `body`, (dx, dy) is the way that the player just went."""

    name: str
    does: str
    body: str
    has_heading: bool = True
    hostile: bool = True

    @property
    def text(self) -> str:
        return function(f"{self.name}{_SIGNATURE}", f"A creature that {self.does}.", self.body)

    @property
    def run(self) -> Callable[..., Value]:
        return _compiled()[self.name]


def _chasing(name: str, order: str, across_first: str) -> Gait:
    body = f"""
        right = player % maze.grid.columns - me.cell % maze.grid.columns
        down = player // maze.grid.columns - me.cell // maze.grid.columns
        across = stride(maze, me.cell, max(-1, min(right, 1)), 0)
        along = stride(maze, me.cell, 0, max(-1, min(down, 1)))
        first, second = (across, along) if {across_first} else (along, across)
        return replace(me, cell=first if first != me.cell else second)"""
    return Gait(name, f"steps towards the player, {order}", body, has_heading=False)


def _copying(name: str, does: str, way: str) -> Gait:
    return Gait(
        name, does, f"return replace(me, cell=stride(maze, me.cell, {way}))", has_heading=False, hostile=False
    )


def _orbiting(name: str, sense: str, way: int) -> Gait:
    """Once it has moved, (me.dx, me.dy) is where it stands from its pivot."""
    body = f"""
        pivots = tuple(
            (right, down)
            for right in (0, -1, 1)
            for down in (0, -1, 1)
            if (right, down) != (0, 0) and not maze.free[cell_towards(maze.grid, me.cell, -right, -down)]
        )
        old_x, old_y = (me.dx, me.dy) if (me.dx, me.dy) != (0, 0) else pivots[0]
        new_x, new_y = turn_eighth(old_x, old_y, {way})
        cell = cell_towards(maze.grid, me.cell, new_x - old_x, new_y - old_y)
        return replace(me, cell=cell, dx=new_x, dy=new_y) if cell >= 0 else me"""
    return Gait(name, f"goes {sense} round the obstacle next to it", body, has_heading=False)


BEAT = Gait(
    "go_round",
    "goes round and round a beat of its own",
    """
    if not me.intent:
        return me
    right, down = me.intent[0]
    onwards = me.intent[1:] + me.intent[:1]
    return replace(me, cell=cell_towards(maze.grid, me.cell, right, down), intent=onwards)""",
    has_heading=False,
)

GAITS = (
    Gait(
        "lunge",
        "waits, and strikes when the player is just in front of it",
        """
        if stride(maze, me.cell, me.dx, me.dy) != player:
            return me
        return replace(me, cell=player, intent=((0, 0),))""",
    ),
    Gait(
        "patrol",
        "walks straight on, and turns round at the end of its way",
        """
        cell = stride(maze, me.cell, me.dx, me.dy)
        if stride(maze, cell, me.dx, me.dy) != cell:
            return replace(me, cell=cell)
        back = stride(maze, cell, -me.dx, -me.dy)
        return replace(me, cell=back if cell == me.cell else cell, dx=-me.dx, dy=-me.dy)""",
    ),
    Gait(
        "pace",
        "walks straight on, and spends a move turning round when it is blocked",
        """
        cell = stride(maze, me.cell, me.dx, me.dy)
        return replace(me, cell=cell) if cell != me.cell else replace(me, dx=-me.dx, dy=-me.dy)""",
    ),
    Gait(
        "drift",
        "moves straight on, and comes back in at the other side",
        """
        cell = stride(maze, me.cell, me.dx, me.dy)
        if cell == me.cell:
            for _ in range(max(maze.grid.columns, maze.grid.rows)):
                cell = stride(maze, cell, -me.dx, -me.dy)
        return replace(me, cell=cell)""",
    ),
    Gait(
        "stalk",
        "wakes when the player is two moves in front of it, and then follows in the player's steps",
        """
        if me.intent:
            turn_x, turn_y = me.intent[0]
            return Creature(stride(maze, me.cell, me.dx, me.dy), me.colour, turn_x, turn_y, ((dx, dy),))
        watched = cell_towards(maze.grid, me.cell, 2 * maze.stride * me.dx, 2 * maze.stride * me.dy)
        return replace(me, intent=((me.dx, me.dy),)) if watched == player else me""",
    ),
    _chasing("chase", "the longer way first", "abs(right) >= abs(down)"),
    _chasing("chase_steeply", "the longer way first, and up or down in a tie", "abs(right) > abs(down)"),
    _chasing("chase_across", "sideways first", "right != 0"),
    _chasing("chase_along", "up or down first", "down == 0"),
    _copying("copy", "moves as the player does", "dx, dy"),
    _copying("oppose", "moves the opposite way to the player", "-dx, -dy"),
    _copying("mirror_across", "mirrors the player's moves, left for right", "-dx, dy"),
    _copying("mirror_along", "mirrors the player's moves, up for down", "dx, -dy"),
    _orbiting("orbit", "clockwise", 1),
    _orbiting("orbit_back", "anticlockwise", -1),
    BEAT,
)


@cache
def _compiled() -> dict[str, Callable[..., Value]]:
    model = load((BASICS + Draft(helpers=tuple(gait.text for gait in GAITS))).source())
    functions = [item for item in model.program.declared if isinstance(item, tree.Function)]
    return {item.name: model.runner.function(item) for item in functions}
