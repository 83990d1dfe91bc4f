"""The one form of a rule, and a step under some rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from math import lcm
from typing import NamedTuple

from playproof._learn.rules.checks import AtLeast, Beat, Equals, Phase, Quota
from playproof._learn.rules.effects import Effect
from playproof._learn.rules.registers import Register, Tally
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Guard, parts_of, where
from playproof._learn.rules.timetables import OffSchedule
from playproof._learn.seeing.cells import Cells, Planes, union
from playproof._learn.seeing.roles import Layer
from playproof._record.steps import Action

MOST_TICKS = 64

_LONGEST_PERIOD = 10_000


class Stage(IntEnum):
    """The rules of one stage act at once. `WALK`, `SLIDE` and `DRIFT` are the player's."""

    PUSH = 0
    WALK = 1
    SLIDE = 2
    DRIFT = 3
    SETTLE = 4
    FOLLOW = 5
    CHANGE = 6

    @property
    def repeats(self) -> bool:
        """Until nothing moves."""
        return self in (Stage.SLIDE, Stage.SETTLE)


class Subject(NamedTuple):
    stage: Stage
    layer: Layer

    def cells(self, scene: Scene) -> Cells:
        """Only things can move, but any cell can change."""
        return scene.tiling.every if self.stage == Stage.CHANGE else union(scene.planes, self.layer)


class Rule(NamedTuple):
    """Of a subject's rules, the first whose guard holds at a cell has it. `rivals` fit the record too."""

    subject: Subject
    effect: Effect
    guard: Guard
    rivals: tuple[Guard, ...] = ()


class Wrapping(NamedTuple):
    """A tally needs to count only up to `cap`, and from there round `period`."""

    cap: int
    period: int


def picks(rules: Iterable[Rule], scene: Scene, rest: Cells) -> Iterator[tuple[Rule, Cells]]:
    for rule in rules:
        if (cells := where(rule.guard, scene, rest)) and (cells := where(rule.effect.needs, scene, cells)):
            yield rule, cells
            rest &= ~cells


def registers_in(whole: object) -> tuple[Register, ...]:
    """One that is named only by another register is not needed."""
    parts = list(parts_of(whole))
    inner = [part.tally for part in parts if isinstance(part, Register) and hasattr(part, "tally")]
    found = [part for part in parts if isinstance(part, Register)]
    return tuple(one for one in dict.fromkeys(found) if found.count(one) > inner.count(one))


def wrappings(whole: object, level: int | None = None) -> dict[Register, Wrapping]:
    """For each tally that is not compared with a quota, on one level or on all."""
    found: dict[Register, Wrapping] = {
        one: Wrapping(0, 1) for one in registers_in(whole) if isinstance(one, Tally)
    }
    for part in parts_of(whole):
        match part:
            case OffSchedule(_, tally, tables) if tally in found:
                lengths = (len(table) for number, table in tables if level in (None, number))
                found[tally] = found[tally]._replace(period=lcm(found[tally].period, *lengths))
            case Phase(tally, period) if tally in found:
                found[tally] = found[tally]._replace(period=lcm(found[tally].period, period))
            case Beat(tally, periods) if tally in found:
                found[tally] = found[tally]._replace(period=lcm(found[tally].period, *dict(periods).values()))
            case AtLeast(Tally() as tally, value) | Equals(Tally() as tally, value) if tally in found:
                cap = value + isinstance(part, Equals)
                found[tally] = found[tally]._replace(cap=max(found[tally].cap, cap))
            case Quota(tally):
                found.pop(tally, None)
    return {tally: own for tally, own in found.items() if own.period <= _LONGEST_PERIOD}


@dataclass(frozen=True)
class Rulebook:
    """The level is lost when any of `losses` holds after a step."""

    rules: tuple[Rule, ...] = ()
    losses: tuple[Guard, ...] = ()

    def changed(self, scene: Scene, action: Action) -> Scene:
        """The scene after every stage, with the registers as they were."""
        scene = scene.taking(action)
        for ticks, subjects in self._stages:
            for _ in ticks:
                if (planes := _after_stage(scene, subjects)) == scene.planes:
                    break
                scene.planes = planes
        return scene

    def under(self, number: int, guard: Guard) -> "Rulebook":
        """With another guard for one rule."""
        rules = list(self.rules)
        rules[number] = rules[number]._replace(guard=guard)
        return Rulebook(tuple(rules), self.losses)

    def loses(self, scene: Scene) -> bool:
        return any(where(guard, scene) for guard in self.losses)

    @cached_property
    def essence(self) -> tuple[object, ...]:
        """All that bears on a step."""
        return *((rule.effect, rule.guard) for rule in self.rules), self.losses

    @cached_property
    def _stages(self) -> list[tuple[range, dict[Subject, list[Rule]]]]:
        stages: dict[Stage, dict[Subject, list[Rule]]] = defaultdict(lambda: defaultdict(list))
        for rule in self.rules:
            stages[rule.subject.stage][rule.subject].append(rule)
        return [(range(MOST_TICKS if stage.repeats else 1), own) for stage, own in sorted(stages.items())]


def _after_stage(scene: Scene, subjects: dict[Subject, list[Rule]]) -> Planes:
    picked = [
        pick for subject, rules in subjects.items() for pick in picks(rules, scene, subject.cells(scene))
    ]
    if not picked:
        return scene.planes
    planes = list(scene.planes)
    for rule, cells in picked:
        for kind in rule.subject.layer:
            planes[kind] &= ~cells
    for rule, cells in picked:
        for kind, given in rule.effect.result(scene, rule.subject.layer, cells):
            planes[kind] |= given
    return tuple(planes)
