"""Guesses how many moves a state is from a goal, to order the search."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

from playproof._learn.values import Value
from playproof._learn.walk.goals import Goal
from playproof._learn.walk.habits import Habits
from playproof._learn.walk.sight import Sight
from playproof.model import cell_towards

_FAR = float("inf")
_PER_PUSH = 2
_PER_CELL_LEFT = 4
_PER_TRIP, _PER_CELL_CARRIED = 20, 3


def estimator(
    goal: Goal, sight: Sight, habits: Habits, level: int, fields: list[str], terrain: tuple[int, ...]
) -> Callable[[Value], float]:
    """Infinite for a state in which too few things can still be pushed to where they are wanted."""
    grid = sight.grids[level]
    headings = [(dx * sight.stride, dy * sight.stride) for dx, dy in sight.headings.values()]
    changing = {
        *habits.swallows,
        *habits.blasted,
        *(old for turns in habits.recolourings.values() for old in turns),
    }
    walls = {n for n, kind in enumerate(terrain) if kind not in habits.open and kind not in changing} | {-1}

    def origins(cell: int, room: int) -> Iterable[int]:
        for dx, dy in headings:
            line = [cell_towards(grid, cell, -dx * n, -dy * n) for n in range(1, room + 1)]
            if walls.isdisjoint(line):
                yield line[0]

    parts: list[Callable[[Value], float]] = []
    for form, kind in goal:
        wanted = [cell for cell, shown in enumerate(terrain) if shown == kind]
        if form == "deliver":
            places = [cell for cell, shown in enumerate(terrain) if shown != kind and cell not in walls]
            parts.append(_delivering(fields, _distances(places, lambda cell: origins(cell, 1)), grid.columns))
        elif form in ("cover", "stow"):
            pushes = _distances(wanted, lambda cell: origins(cell, 1 if habits.carries else 2))
            parts.append(_pushing(fields.index("things"), pushes, len(wanted) if form == "cover" else None))
        elif form == "reach" and not (habits.throws or habits.turns or sight.wraps):
            parts.append(partial(_walking, _distances(wanted, lambda cell: origins(cell, 1))))
        elif form == "clear":
            parts.append(_clearing(fields.index("cells"), kind))
        elif form == "rid":
            parts.append(partial(_hunting, fields.index("creatures")))
    return lambda state: sum(part(state) for part in parts) if parts else 0


def _walking(moves: dict[int, int], state: Value) -> float:
    return moves.get(state[0], len(moves))


def _hunting(field: int, state: Value) -> float:
    return _PER_CELL_LEFT * len(state[field])


def _pushing(field: int, pushes: dict[int, int], needed: int | None) -> Callable[[Value], float]:
    return lambda state: _PER_PUSH * sum(sorted(pushes.get(cell, _FAR) for cell, _ in state[field])[:needed])


def _delivering(fields: list[str], moves: dict[int, int], columns: int) -> Callable[[Value], float]:
    """Each thing left costs a trip there and back, and the nearest has to be fetched first."""
    things, holding = fields.index("things"), fields.index("holding")

    def estimate(state: Value) -> float:
        left = [cell for cell, _ in state[things] if moves.get(cell, 1)]
        row, column = divmod(state[0], columns)
        fetch = min((abs(cell // columns - row) + abs(cell % columns - column) for cell in left), default=0)
        trips = sum(_PER_TRIP + _PER_CELL_CARRIED * moves.get(cell, _FAR) for cell in left)
        return float(trips + (0 if state[holding] else 2 * fetch))

    return estimate


def _clearing(field: int, kind: int) -> Callable[[Value], float]:
    def estimate(state: Value) -> float:
        left: int = state[field].count(kind)
        return _PER_CELL_LEFT * left

    return estimate


def _distances(ends: list[int], origins: Callable[[int], Iterable[int]]) -> dict[int, int]:
    distances, queue = dict.fromkeys(ends, 0), deque(ends)
    while queue:
        cell = queue.popleft()
        for origin in origins(cell):
            if origin not in distances:
                distances[origin] = distances[cell] + 1
                queue.append(origin)
    return distances
