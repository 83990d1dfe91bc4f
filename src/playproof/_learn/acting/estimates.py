"""Guesses how many actions a scene is from a goal."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from math import inf

from playproof._learn.rules.checks import Some
from playproof._learn.rules.rulebook import Rulebook, Stage
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Both, Guard, Joined, Kinds, Term
from playproof._learn.seeing.cells import Cells, each, union
from playproof._learn.seeing.roles import ARROWS, Layer
from playproof._record.steps import Action

_PER_CELL = 4
_PER_PUSH = 2
_MOST_MEASURED = 5


def estimate(goal: Guard, rulebook: Rulebook, start: Scene) -> Callable[[Scene], float]:
    """Where pushed things must cover places, each counts its pushes as if it were alone. Some cells have no
    way.
    """
    pushed = {rule.subject.layer for rule in rulebook.rules if rule.subject.stage == Stage.PUSH}
    for number, (term, holds) in enumerate(goal):
        if holds or not (isinstance(term, Some) and isinstance(both := term.other, Both)) or both.holds:
            continue
        for things, places in ((both.first, both.second), (both.second, both.first)):
            if isinstance(things, Kinds) and things.kinds in pushed:
                wanted, rest = places.cells(start), goal[:number] + goal[number + 1 :]
                pushes = _pushes(rulebook, start, things.kinds, wanted)
                return partial(_by_pushes, rest, things.kinds, wanted, pushes)
    return partial(shortfall, goal)


def _pushes(rulebook: Rulebook, start: Scene, layer: Layer, wanted: Cells) -> dict[Cells, int]:
    roles, tiling, sources = start.setting.roles, start.tiling, defaultdict[Cells, list[Cells]](list)
    room = tiling.every & ~union(start.planes, roles.walls)
    for cell in each(room):
        for key, (dx, dy) in zip(ARROWS, roles.headings):
            alone = {layer[0]: cell, roles.player[0]: tiling.shifted(cell, -dx, -dy) & room}
            planes = tuple(
                alone.get(kind, 0) if kind in roles.mobile else own for kind, own in enumerate(start.planes)
            )
            after = rulebook.changed(Scene(start.setting, planes, start.memory), Action(key))
            sources[union(after.planes, layer)].append(cell)
    pushes = dict.fromkeys(queue := list(each(wanted)), 0)
    for cell in queue:
        for source in sources[cell]:
            if source not in pushes:
                pushes[source] = pushes[cell] + 1
                queue.append(source)
    return pushes


def _by_pushes(rest: Guard, layer: Layer, wanted: Cells, pushes: dict[Cells, int], scene: Scene) -> float:
    things, player = union(scene.planes, layer), union(scene.planes, scene.setting.roles.player)
    # The table knows only the opening's ground, so where that can change a cell with no way is merely far.
    far = inf if scene.planes[scene.setting.floor] == scene.setting.start[scene.setting.floor] else 50
    needed = sorted(pushes.get(cell, far) for cell in each(things))[: wanted.bit_count()]
    left = _PER_PUSH * sum(needed) + _PER_CELL * sum(map(bool, needed))
    return left + scene.tiling.distance(player, things & ~wanted) / 2 + shortfall(rest, scene)


def _distance(scene: Scene, cells: Cells, others: Cells) -> int:
    """Round the walls, or if they bar the way then as far as there is to go."""
    through, steps = ~union(scene.planes, scene.setting.roles.walls) | others, 0
    while others and not cells & others and (wider := cells | scene.tiling.beside(cells) & through) != cells:
        cells, steps = wider, steps + 1
    return steps + scene.tiling.distance(cells, others)


def shortfall(goal: Guard, scene: Scene) -> float:
    """About how many actions a scene is from meeting a goal."""
    far, player = 0.0, union(scene.planes, scene.setting.roles.player)
    for term, holds in goal:
        if bool(term.cells(scene)) == holds:
            continue
        if not isinstance(term, Some):
            far += 1
        elif holds:
            far += 1 + _gap(term.other, scene, player)
        else:
            cells = term.other.cells(scene)
            far += _PER_CELL * cells.bit_count() + _work(term.other, cells, scene, player)
    return far


def _gap(term: Term, scene: Scene, player: Cells) -> float:
    """How far two sets are from meeting, and the player from the first."""
    if not isinstance(term, Both) or not term.holds:
        return 0
    first, second = term.first.cells(scene), term.second.cells(scene)
    return _distance(scene, first, second) + _distance(scene, player, first) / 2


def _work(term: Term, cells: Cells, scene: Scene, player: Cells) -> float:
    """How far the cells that spoil a goal are from what would mend them, and from the player."""
    distance = partial(_distance, scene)
    if isinstance(term, Both) and not term.holds and isinstance(term.second, Kinds | Joined):
        spare = term.second.cells(scene) & ~(term.first.cells(scene) * isinstance(term.second, Kinds))
        things = union(scene.planes, scene.setting.roles.mobile)
        if isinstance(term.second, Joined) or (cells | spare) & things:
            gaps = sum(distance(cell, spare) for cell, _ in zip(each(cells), range(_MOST_MEASURED)))
            return gaps + distance(player, (cells | spare) & things) / 2
    return distance(player, cells) / 4
