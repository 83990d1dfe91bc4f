"""The places on a grid that a wanderer might make for, and the way to each."""

from collections import Counter, deque
from collections.abc import Hashable

from playproof._learn.evidence import Stay
from playproof._learn.walk.habits import Habits
from playproof._learn.walk.sight import Sight
from playproof._learn.wanderer import Outing
from playproof._record.steps import Action

_FURTHER = 0.6
_EDGE = 0.4


def outings_from(player: int, stay: Stay, sight: Sight, habits: Habits) -> dict[Hashable, Outing]:
    """Each rare cell, the nearer of a kind appealing more, and a step off each side of the grid."""
    level = stay.level
    cells, first = (sight.view(level, screen).cells for screen in (stay.now, stay.opening))
    counts, found = Counter(cells), Counter[int]()
    outings: dict[Hashable, Outing] = {}
    routes: dict[int, tuple[Action, ...]] = {player: ()}
    queue = deque([player])
    while queue:
        cell = queue.popleft()
        for key in sight.headings:
            ahead, route = sight.onward(level, cell, key), (*routes[cell], Action(key))
            if ahead < 0:
                outings.setdefault(("edge", key), Outing(route, _EDGE))
            elif ahead not in routes:
                kind, routes[ahead] = cells[ahead], route
                if kind != sight.floor and kind not in sight.player and counts[kind] < len(cells) / 4:
                    outings[kind, found[kind] if kind in habits.restless else -ahead] = Outing(
                        route, _appeal(kind, habits) * _FURTHER ** found[kind]
                    )
                    found[kind] += 1
                if kind in sight.player or (kind not in habits.deadly and _may_pass(kind, habits)):
                    queue.append(ahead)
    # The player may hide the only place worth a visit, and steps off it so as to come again.
    beside = [route for cell, route in routes.items() if len(route) == 1 and cells[cell] == sight.floor]
    if not outings and beside and first[player] not in (sight.floor, *sight.player):
        outings["away"] = Outing(beside[0], 1)
    return outings


def _may_pass(kind: int, habits: Habits) -> bool:
    return kind in habits.open or kind not in habits.met


def _appeal(kind: int, habits: Habits) -> float:
    """What was deadly or shut may not always be, so it is seldom tried rather than never."""
    if kind in habits.deadly and not habits.deadly[kind]:
        return 0.5
    if kind in habits.becomes or (kind in habits.restless and kind in habits.open):
        return 4.0
    return 1.5 if _may_pass(kind, habits) or kind in habits.pushed else 0.25
