"""Finds the nearest action that would show something new, or that rival rules or goals disagree about."""

from collections.abc import Hashable, Iterator
from enum import IntEnum
from math import inf

from playproof._language.model import Aimed
from playproof._learn.acting.routes import Routes
from playproof._learn.rules.rulebook import Rulebook, registers_in
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import where
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.rules.tracing import Traced
from playproof._learn.seeing.cells import WAYS, Cells, Planes, union
from playproof._plan import Limits, OutOfBudget, Search
from playproof._record.steps import CLICK_ID, Action

type _Past = tuple[tuple[str, int], ...]

_CHUNK = 40
_LONGEST_DISPUTE = 4
_MOST_DISPUTES = 6


class Novelty(IntEnum):
    """How many actions' walk a better experiment is worth."""

    FIRST_MEETING = 0
    DISPUTE = 1
    FIRST_ON_LEVEL = 2
    NEW_CIRCUMSTANCE = 8
    NEW_CELL = 30
    NEW_APPROACH = 60


class Experiments:
    """Remembers every meeting that the history shows."""

    def __init__(self) -> None:
        self._meetings: dict[Traced, list[Hashable]] = {}
        self._disputes = 0

    def nearest(
        self, routes: Routes, now: Scene, dullest: Novelty, longest: float, effort: int
    ) -> tuple[Action, ...]:
        """It never ends on what the theory takes for a win or, unless the meeting is a first, for a loss."""
        theory = routes.theory
        met, past, rivals = self._met(theory), _past(theory, now), self._rivals(theory)
        best: tuple[float, int, Action | None, Novelty] = (inf, 0, None, dullest)

        def look(parent: int, move: Action | Aimed, _: int, scene: Scene) -> None:
            nonlocal best
            depth = search.reached[parent].depth
            if depth >= min(longest, best[0]) or (theory.goals and where(theory.goals[0], scene)):
                return
            novelty = next((rank for rank, meeting in _meetings(scene, past) if meeting not in met), None)
            if novelty != Novelty.FIRST_MEETING and routes.is_lost(scene):
                return
            if dullest >= Novelty.FIRST_ON_LEVEL and any(
                rule.effect.question(scene) for rule in theory.rulebook.rules
            ):
                novelty = Novelty.FIRST_MEETING
            elif (
                dullest == Novelty.DISPUTE
                and novelty != Novelty.FIRST_MEETING
                and depth < _LONGEST_DISPUTE
                and self._disputes < _MOST_DISPUTES
            ):
                before = Scene(scene.setting, scene.before, states[parent])
                disputed = any(rival.changed(before, scene.action).planes != scene.planes for rival in rivals)
                novelty = Novelty.DISPUTE if disputed else novelty
            if novelty is not None and novelty <= dullest and depth + novelty < best[0]:
                best = depth + novelty, parent, scene.action, novelty

        def on_edge(parent: int, move: Action | Aimed, child: int, scene: Scene) -> None:
            states.setdefault(child, now.memory | scene.memory if rivals else scene.memory)
            look(parent, move, child, scene)

        states = {0: now.memory}
        search = Search(routes.space(now, lambda scene: False, curious=True), on_edge=on_edge)
        for successors in range(_CHUNK, effort, _CHUNK):
            ended = not isinstance(search.run(Limits(successors)), OutOfBudget)
            if ended or search.reached[-1].depth > min(best[0], longest) + 1:
                break
        _, parent, last, novelty = best
        self._disputes += novelty == Novelty.DISPUTE and last is not None
        return (*search.route(parent), last) if last else ()

    def _rivals(self, theory: LearnedTheory) -> list[Rulebook]:
        """Those that need no register of their own, since the search keeps no others."""
        rules, known = theory.rulebook.rules, set(registers_in(theory.rulebook.essence))
        return [
            theory.rulebook.under(number, guard)
            for number, rule in enumerate(rules)
            for guard in rule.rivals
            if known.issuperset(registers_in(guard))
        ][:2]

    def _met(self, theory: LearnedTheory) -> set[Hashable]:
        steps = [one for traces in theory.traces.values() for one in traces if not one.step.is_reset]
        self._meetings = {
            one: self._meetings.get(one)
            or [meeting for _, meeting in _meetings(one.after, _past(theory, one.before))]
            for one in steps
        }
        return {meeting for meetings in self._meetings.values() for meeting in meetings}


def _past(theory: LearnedTheory, scene: Scene) -> _Past:
    """What the player has done that the screen may not show."""
    counts = ((tally, scene.memory[tally.key]) for tally, _ in theory.words.tallies if not tally.lasts)
    return tuple(
        (tally.label, tally.kind)
        for tally, count in counts
        if (count % 2 if tally.label.startswith("key") else count and tally.kind >= 0)
    )


def _kinds(planes: Planes, cells: Cells) -> tuple[int, ...]:
    return tuple([kind for kind, own in enumerate(planes) if own & cells])


def _meetings(scene: Scene, past: _Past) -> Iterator[tuple[Novelty, Hashable]]:
    """What the action that led to a scene brought together, from the broadest account to the narrowest."""
    planes, tiling, setting, key = scene.before, scene.tiling, scene.setting, scene.action.id
    player, level = union(planes, setting.roles.player), setting.level
    things = union(planes, setting.roles.mobile)
    if scene.heading and player:
        cell = tiling.shifted(player, *scene.heading) & ~player
        cell = cell if cell & union(planes, setting.roles.walls) else scene.ahead(player) & ~player
        beyond = _kinds(planes, scene.ahead(cell)) if cell & things else None
        marks = _kinds(setting.marks, cell)
        what: Hashable = _kinds(planes, cell), beyond, marks
        yield Novelty.FIRST_MEETING, key
        around: Hashable = None if player & planes[setting.floor] else _kinds(planes, player)
    elif key == CLICK_ID:
        cell = scene.click
        what, around = (key, _kinds(planes, cell)), _kinds(planes, tiling.beside(cell))
    else:
        cell = player
        what = key, _kinds(planes, player)
        around = tuple(_kinds(planes, tiling.shifted(player, *way)) for way in WAYS)
    is_plain = cell & planes[setting.floor] & ~things & ~sum(setting.marks) or (scene.heading and not player)
    yield Novelty.FIRST_MEETING if key != CLICK_ID or level == 1 else Novelty.FIRST_ON_LEVEL, what
    if key == CLICK_ID:
        yield Novelty.FIRST_ON_LEVEL, (level, what)
    # Having stepped here before is no reason to do it again.
    here = _kinds(planes, cell) + _kinds(setting.marks, cell)
    present = _kinds(planes, ~things), tuple(deed for deed in past if deed[1] not in here)
    if not (is_plain and scene.heading):
        yield Novelty.NEW_CIRCUMSTANCE, (level, what, around, present)
    is_wall = scene.heading and cell & union(planes, setting.roles.walls)
    yield Novelty.NEW_APPROACH if is_wall else Novelty.NEW_CELL, (level, what, cell, present)
    if not is_plain and not is_wall:
        yield Novelty.NEW_CELL, (level, what, cell, key, present)
