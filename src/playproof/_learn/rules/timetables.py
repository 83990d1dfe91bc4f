"""A kind that comes and goes by a clock, whatever the player does. Each level shows its own timetable."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from playproof._learn.rules.effects import Contents, Effect
from playproof._learn.rules.registers import Tally
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import ByLevel, Condition, Guard, Term, on_level
from playproof._learn.seeing.cells import Cells, union
from playproof._learn.seeing.roles import Layer
from playproof._learn.writing import spelling
from playproof._learn.writing.naming import Naming

type _Table = tuple[Cells, ...]

_LONGEST = 64
_LEAST_FORETOLD = 6
_EXCEPTIONS = 0.1


class _Appearance(NamedTuple):
    """Where a kind was at some time, among the cells that could be seen."""

    time: int
    cells: Cells
    seen: Cells


@dataclass(frozen=True)
class OffSchedule(Term):
    """The cells that have the kind and should not by now, or the other way round."""

    kind: int
    clock: Tally
    tables: ByLevel[_Table]

    def due(self, scene: Scene) -> Cells:
        table = on_level(self.tables, scene.setting.level, ())
        return table[self.clock.after(scene) % len(table)] if table else scene.planes[self.kind]

    def due_text(self, names: Naming) -> str:
        tables = {n: spelling.row(names.cells(n, one) for one in own) for n, own in self.tables}
        table = names.fact(f"{names.word(self.kind)}_timetable", "tuple[Picture, ...]", tables, "()")
        return f"due({table}, {self.clock.after_text(names)}, {names.plane((self.kind,))})"

    def cells(self, scene: Scene) -> Cells:
        return self.due(scene) ^ scene.planes[self.kind]

    def text(self, names: Naming) -> str:
        return f"differing({self.due_text(names)}, {names.plane((self.kind,))})"


@dataclass(frozen=True)
class KeepTime(Effect):
    """Where the kind goes, it bares the ground that the level opened with, or else the floor."""

    late: OffSchedule

    @cached_property
    def needs(self) -> Guard:
        return (Condition(self.late),)

    def result(self, scene: Scene, layer: Layer, cells: Cells) -> Contents:
        own, due, start = self.late.kind, self.late.due(scene), scene.setting.start
        given = {kind: start[kind] & cells & ~due for kind in layer} | {own: cells & due}
        given[scene.setting.floor] |= start[own] & cells & ~due
        return given.items()

    def text(self, names: Naming, layer: str, cells: str) -> str:
        floors = {level: spelling.colour(setting.floor) for level, setting in names.parse.items()}
        floor, kind = names.fact("bared", "Colour", floors, -1), names.kind(self.late.kind)
        return f"common(on_time(board.ground, {floor}, {kind}, {self.late.due_text(names)}), {cells})"

    def verb(self, names: Naming) -> str:
        return "keep_time"

    def words(self, names: Naming) -> str:
        what, clock = names.noun((self.late.kind,)), self.late.clock.noun(names)
        return f"gains or loses {what} as the level's timetable says for {clock}"


def timetables(steps: Sequence[tuple[Scene, Cells]], tallies: Sequence[Tally]) -> Iterator[KeepTime]:
    """From the scene after each step, with the cells that could be seen.

    Any one attempt fits a long enough table, so some level's has to foretell as many changes as it lists.
    """
    restless = Counter[int]()
    for scene, _ in steps:
        roles, planes, before = scene.setting.roles, scene.planes, scene.before
        far = ~(union(planes, roles.mobile) | union(before, roles.mobile) | scene.click)
        restless.update(kind for kind in roles.ground if (planes[kind] ^ before[kind]) & far)
    for kind in sorted(restless.keys() - {scene.setting.floor for scene, _ in steps}):
        touches = [tally.key for tally in tallies if tally.kind == kind][:1]
        untouched = [step for step in steps if not any(step[0].memory[key] for key in touches)]
        clocks = [tally for tally in tallies if tally.is_clock and restless[kind] >= _LEAST_FORETOLD]
        fits = {clock: _by_level(untouched, kind, clock) for clock in clocks}
        for clock in sorted(fits, key=lambda clock: -sum(n for _, n in fits[clock].values()))[:1]:
            if any(foretold >= max(_LEAST_FORETOLD, len(table)) for table, foretold in fits[clock].values()):
                tables = tuple((level, table) for level, (table, _) in fits[clock].items() if table)
                yield KeepTime(OffSchedule(kind, clock, tables))


def _by_level(steps: Sequence[tuple[Scene, Cells]], kind: int, clock: Tally) -> dict[int, tuple[_Table, int]]:
    appearances = defaultdict[int, dict[_Appearance, None]](dict)
    for scene, seen in steps:
        if cells := scene.planes[kind] & seen:
            appearances[scene.setting.level][_Appearance(scene.memory[clock.key], cells, seen)] = None
    return {level: _timetable(tuple(own)) for level, own in sorted(appearances.items())}


@lru_cache(maxsize=512)
def _timetable(appearances: tuple[_Appearance, ...]) -> tuple[_Table, int]:
    """The shortest that fits, and how many changes it foretold. A few exceptions may be a thing's doing."""
    longest = min(max(one.time for one in appearances) + 1, _LONGEST)
    for period in range(1, longest + 1):
        on, off, again, exceptions = [0] * period, [0] * period, list[int](), 0
        for time, cells, seen in appearances:
            phase = time % period
            if cells & off[phase] or on[phase] & seen & ~cells:
                exceptions += 1
                if exceptions > _EXCEPTIONS * len(appearances):
                    break
                continue
            again += [phase] * bool(on[phase])
            on[phase], off[phase] = on[phase] | cells, off[phase] | seen & ~cells
        else:
            foretold = sum(on[phase] != on[phase - 1] for phase in again)
            if exceptions * period <= foretold:
                return tuple(on), foretold
    return (), 0
