"""Terms that hold everywhere or nowhere: about the action, a register, or whether some cell exists."""

from dataclasses import dataclass
from typing import ClassVar

from playproof._learn.rules.registers import LastKey, Register, Tally
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Both, ByLevel, Term, on_level
from playproof._learn.seeing.cells import Cells
from playproof._learn.seeing.roles import ARROWS, Layer
from playproof._learn.writing.naming import Naming
from playproof._record.steps import CLICK_ID

NO_QUOTA = 1_000_000


class Check(Term):
    is_check: ClassVar[bool] = True


def _is(holds: bool) -> str:
    return "is" if holds else "is not"


@dataclass(frozen=True)
class Some(Check):
    other: Term

    def cells(self, scene: Scene) -> Cells:
        return scene.tiling.every if self.other.cells(scene) else 0

    def text(self, names: Naming) -> str:
        return f"some({self.other.text(names)})"

    def words(self, names: Naming, holds: bool) -> str:
        if not isinstance(other := self.other, Both):
            return f"{'some' if holds else 'no'} cell {other.words(names, True)}"
        first = other.first.noun(names)
        if holds:
            return f"{first} {other.second.words(names, other.holds)}"
        return f"{'no' if other.holds else 'every'} cell with {first} {other.second.words(names, True)}"


@dataclass(frozen=True)
class Alters(Check):
    layer: Layer

    def cells(self, scene: Scene) -> Cells:
        return scene.tiling.every * any(scene.planes[kind] != scene.before[kind] for kind in self.layer)

    def text(self, names: Naming) -> str:
        return f"state.{names.layer(self.layer)} != state.{names.layer(self.layer)}_before"

    def words(self, names: Naming, holds: bool) -> str:
        return f"the action {'changes' if holds else 'does not change'} the {names.layer(self.layer)}"


@dataclass(frozen=True)
class Numbers(Check):
    other: Term
    count: int

    def cells(self, scene: Scene) -> Cells:
        return scene.tiling.every if self.other.cells(scene).bit_count() == self.count else 0

    def text(self, names: Naming) -> str:
        return f"size(board, {self.other.text(names)}) == {self.count}"

    def words(self, names: Naming, holds: bool) -> str:
        return f"the number of cells with {self.other.noun(names)} {_is(holds)} {self.count}"


@dataclass(frozen=True)
class KeyIs(Check):
    """With no ids, any action will do."""

    ids: tuple[int, ...]

    def cells(self, scene: Scene) -> Cells:
        return scene.tiling.every if not self.ids or scene.action.id in self.ids else 0

    def text(self, names: Naming) -> str:
        return {0: "True", 1: f"action.id == {sum(self.ids)}"}.get(len(self.ids), f"action.id in {self.ids}")

    def words(self, names: Naming, holds: bool) -> str:
        what = {(): "any", ARROWS: "an arrow key", (CLICK_ID,): "a click"}.get(
            self.ids, f"key {sum(self.ids)}"
        )
        return f"the action {_is(holds)} {what}"


@dataclass(frozen=True)
class Repeats(Check):
    last: LastKey

    def cells(self, scene: Scene) -> Cells:
        return scene.tiling.every if scene.memory[self.last.key] == scene.action.id else 0

    def text(self, names: Naming) -> str:
        return f"action.id == {self.last.text(names)}"

    def words(self, names: Naming, holds: bool) -> str:
        return f"the action {_is(holds)} the same as {self.last.noun(names)}"


@dataclass(frozen=True)
class OnLevel(Check):
    level: int

    def cells(self, scene: Scene) -> Cells:
        return scene.tiling.every if scene.setting.level == self.level else 0

    def text(self, names: Naming) -> str:
        return f"{names.board_field('level', 'int', 'level')} == {self.level}"

    def words(self, names: Naming, holds: bool) -> str:
        return f"this {_is(holds)} level {self.level}"


@dataclass(frozen=True)
class Equals(Check):
    source: Register
    value: int

    def cells(self, scene: Scene) -> Cells:
        return scene.tiling.every if scene.memory[self.source.key] == self.value else 0

    def text(self, names: Naming) -> str:
        return f"{self.source.text(names)} == {self.value}"

    def words(self, names: Naming, holds: bool) -> str:
        return f"{self.source.noun(names)} {_is(holds)} {self.value}"


@dataclass(frozen=True)
class AtLeast(Check):
    source: Register
    value: int

    def cells(self, scene: Scene) -> Cells:
        return scene.tiling.every if scene.memory[self.source.key] >= self.value else 0

    def text(self, names: Naming) -> str:
        return f"{self.source.text(names)} >= {self.value}"

    def words(self, names: Naming, holds: bool) -> str:
        return f"{self.source.noun(names)} is {'at least' if holds else 'less than'} {self.value}"


@dataclass(frozen=True)
class Phase(Check):
    """A tally lies in a part of its cycle."""

    tally: Tally
    period: int
    first: int
    last: int

    def cells(self, scene: Scene) -> Cells:
        return (
            scene.tiling.every if self.first <= scene.memory[self.tally.key] % self.period <= self.last else 0
        )

    def text(self, names: Naming) -> str:
        phase = f"{self.tally.text(names)} % {self.period}"
        return (
            f"{phase} == {self.last}"
            if self.first == self.last
            else f"{self.first} <= {phase} <= {self.last}"
        )

    def words(self, names: Naming, holds: bool) -> str:
        span = self.last if self.first == self.last else f"from {self.first} to {self.last}"
        return f"{self.tally.noun(names)} {_is(holds)} {span} modulo {self.period}"


@dataclass(frozen=True)
class Beat(Check):
    """A tally is one short of a multiple of the level's period. A level that has shown none has the last."""

    tally: Tally
    periods: ByLevel[int]

    def cells(self, scene: Scene) -> Cells:
        period = on_level(self.periods, scene.setting.level, self.periods[-1][1])
        return 0 if (scene.memory[self.tally.key] + 1) % period else scene.tiling.every

    def text(self, names: Naming) -> str:
        period = names.fact("period", "int", dict(self.periods), self.periods[-1][1])
        return f"({self.tally.text(names)} + 1) % {period} == 0"

    def words(self, names: Naming, holds: bool) -> str:
        return f"{self.tally.noun(names)} {_is(holds)} one short of a multiple of the level's period"


@dataclass(frozen=True)
class Quota(Check):
    """A tally has reached a limit that each level has to show for itself."""

    tally: Tally
    limits: ByLevel[int]

    def cells(self, scene: Scene) -> Cells:
        limit = on_level(self.limits, scene.setting.level, NO_QUOTA)
        return scene.tiling.every if scene.memory[self.tally.key] >= limit else 0

    def text(self, names: Naming) -> str:
        return f"{self.tally.text(names)} >= {names.fact('limit', 'int', dict(self.limits), NO_QUOTA)}"

    def words(self, names: Naming, holds: bool) -> str:
        return f"{self.tally.noun(names)} has {'' if holds else 'not '}reached the level's limit"
