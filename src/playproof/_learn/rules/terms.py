"""Terms name sets of cells. Each is declared once: its value, its text in a model, and its words."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np

from playproof._learn.rules.scene import Scene
from playproof._learn.seeing.cells import Cells, Offset, Tiling, cells_of, union
from playproof._learn.seeing.roles import Layer
from playproof._learn.writing import spelling
from playproof._learn.writing.naming import Naming

type ByLevel[T] = tuple[tuple[int, T], ...]
"""A fact that each level has to show for itself."""


def on_level[T](facts: ByLevel[T], level: int, default: T) -> T:
    for number, fact in facts:
        if number == level:
            return fact
    return default


class Term(ABC):
    """A set of cells. A term that `is_check` holds everywhere or nowhere, and its text is a truth value."""

    is_check: ClassVar[bool] = False

    @abstractmethod
    def cells(self, scene: Scene) -> Cells: ...

    @abstractmethod
    def text(self, names: Naming) -> str: ...

    def noun(self, names: Naming) -> str:
        return f"a cell that {self.words(names, True)}"

    def words(self, names: Naming, holds: bool) -> str:
        """What is said of a cell, with the verb first. For a check, it is a whole clause."""
        return f"is {'on' if holds else 'not on'} {self.noun(names)}"


def parts_of(whole: object) -> Iterator[object]:
    """A term, effect or rule, and all the terms, frames and registers in it."""
    yield whole
    fields = getattr(whole, "__dataclass_fields__", ())
    for part in whole if isinstance(whole, tuple) else (getattr(whole, name) for name in fields):
        if not isinstance(part, int | str):
            yield from parts_of(part)


class Condition(NamedTuple):
    term: Term
    holds: bool = True


type Guard = tuple[Condition, ...]


def where(guard: Guard, scene: Scene, cells: Cells = 1) -> Cells:
    """Those of the cells at which every condition is met."""
    for term, holds in guard:
        if not (cells := cells & term.cells(scene) if holds else cells & ~term.cells(scene)):
            break
    return cells


@dataclass(frozen=True)
class Kinds(Term):
    kinds: Layer

    def cells(self, scene: Scene) -> Cells:
        return scene.planes[self.kinds[0]] if len(self.kinds) == 1 else union(scene.planes, self.kinds)

    def text(self, names: Naming) -> str:
        return names.plane(self.kinds)

    def noun(self, names: Naming) -> str:
        return names.noun(self.kinds)


@dataclass(frozen=True)
class Before(Term):
    kinds: Layer

    def cells(self, scene: Scene) -> Cells:
        return union(scene.before, self.kinds)

    def text(self, names: Naming) -> str:
        return names.plane(self.kinds, "state.{}_before")

    def noun(self, names: Naming) -> str:
        return f"the place of {names.noun(self.kinds)} before this action"


@dataclass(frozen=True)
class AtStart(Term):
    kinds: Layer

    def cells(self, scene: Scene) -> Cells:
        return union(scene.setting.start, self.kinds)

    def text(self, names: Naming) -> str:
        return names.plane(self.kinds, "board.{}")

    def noun(self, names: Naming) -> str:
        return f"the place of {names.noun(self.kinds)} at the start"


@dataclass(frozen=True)
class Clicked(Term):
    def cells(self, scene: Scene) -> Cells:
        return scene.click

    def text(self, names: Naming) -> str:
        return "clicked(board, action)"

    def noun(self, names: Naming) -> str:
        return "the clicked cell"


@dataclass(frozen=True)
class Anywhere(Term):
    def cells(self, scene: Scene) -> Cells:
        return scene.tiling.every

    def text(self, names: Naming) -> str:
        return "board.inside"

    def noun(self, names: Naming) -> str:
        return "a cell of the grid"


@dataclass(frozen=True)
class Open(Term):
    """The cells with no wall, or if `is_vacant` with no thing either."""

    is_vacant: bool

    def cells(self, scene: Scene) -> Cells:
        roles = scene.setting.roles
        return scene.tiling.every & ~union(scene.planes, roles.walls + roles.mobile * self.is_vacant)

    def text(self, names: Naming) -> str:
        return f"{'vacant' if self.is_vacant else 'unwalled'}(board, state)"

    def noun(self, names: Naming) -> str:
        return "a vacant cell" if self.is_vacant else "a cell with no wall"


@dataclass(frozen=True)
class Marked(Term):
    """The cells that show a second colour at the start."""

    ink: int

    def cells(self, scene: Scene) -> Cells:
        return scene.setting.marks[self.ink]

    def text(self, names: Naming) -> str:
        return f"only(board.marks, {names.colour(self.ink)})"

    def noun(self, names: Naming) -> str:
        return f"a mark in {names.word(self.ink)}"


@dataclass(frozen=True)
class Backdrop(Term):
    """The spaced cells that lie on a colour."""

    colour: int

    def cells(self, scene: Scene) -> Cells:
        return scene.setting.backdrops[self.colour]

    def text(self, names: Naming) -> str:
        return f"only(board.backdrops, {names.colour(self.colour)})"

    def noun(self, names: Naming) -> str:
        return f"{spelling.a(names.word(self.colour))} backdrop"


@dataclass(frozen=True)
class Secret(Term):
    """Cells that look like others and do not behave like them."""

    places: ByLevel[Cells]

    def cells(self, scene: Scene) -> Cells:
        return on_level(self.places, scene.setting.level, 0)

    def text(self, names: Naming) -> str:
        return names.places("special", dict(self.places))

    def noun(self, names: Naming) -> str:
        return "one of the level's special cells"


@dataclass(frozen=True)
class Zone(Term):
    """The left half, the upper half, or every other cell, column or row."""

    shape: str

    SHAPES: ClassVar[dict[str, tuple[str, str]]] = {
        "left": ("2 * x < grid.columns", "the left half"),
        "upper": ("2 * y < grid.rows", "the upper half"),
        "chequer": ("(x + y) % 2 == 0", "an even cell of the chequer pattern"),
        "columns": ("x % 2 == 0", "an even column"),
        "rows": ("y % 2 == 0", "an even row"),
    }

    def cells(self, scene: Scene) -> Cells:
        return _zone(self.shape, scene.tiling.grid.columns, scene.tiling.grid.rows)

    def text(self, names: Naming) -> str:
        cells = f"stack(tuple(cell(x, y) for x, y in places(grid) if {self.SHAPES[self.shape][0]}))"
        return names.board_field(f"{self.shape}_zone", "Picture", cells)

    def noun(self, names: Naming) -> str:
        return self.SHAPES[self.shape][1]


@lru_cache(maxsize=256)
def _zone(shape: str, columns: int, rows: int) -> Cells:
    y, x = np.indices((rows, columns))
    odd = {"left": 2 * x >= columns, "upper": 2 * y >= rows, "chequer": x + y, "columns": x, "rows": y}
    return cells_of(odd[shape] % 2 == 0)


@dataclass(frozen=True)
class Both(Term):
    """The cells of the first that are in the second, or that are not."""

    first: Term
    second: Term
    holds: bool = True

    def cells(self, scene: Scene) -> Cells:
        if not (cells := self.first.cells(scene)):
            return 0
        return cells & self.second.cells(scene) if self.holds else cells & ~self.second.cells(scene)

    def text(self, names: Naming) -> str:
        return f"{'common' if self.holds else 'erase'}({self.first.text(names)}, {self.second.text(names)})"

    def noun(self, names: Naming) -> str:
        match self:
            case Both(Kinds(now), Before(was), False) if now == was:
                return f"a cell that {names.noun(now)} has just entered"
            case Both(Before(was), Kinds(now), False) if now == was:
                return f"a cell that {names.noun(now)} has just left"
        return f"{self.first.noun(names)} where it {self.second.words(names, self.holds)}"


@dataclass(frozen=True)
class Near(Term):
    """Within so many steps. A `reach` of 0 is the eight cells round, and 1 the four beside."""

    other: Term
    reach: int

    def cells(self, scene: Scene) -> Cells:
        if not (cells := self.other.cells(scene)):
            return 0
        tiling = scene.tiling
        if not self.reach:
            across = tiling.shifted(cells, 1, 0) | tiling.shifted(cells, -1, 0)
            return across | tiling.shifted(across | cells, 0, 1) | tiling.shifted(across | cells, 0, -1)
        for _ in range(self.reach - 1):
            cells |= tiling.beside(cells)
        return tiling.beside(cells) | cells * (self.reach > 1)

    def text(self, names: Naming) -> str:
        other = self.other.text(names)
        if self.reach > 1:
            return f"within_steps(board, {other}, {self.reach})"
        return f"{'next_to' if self.reach else 'round_about'}(board, {other})"

    def words(self, names: Naming, holds: bool) -> str:
        how = (
            ("next to or diagonal to", "next to")[self.reach]
            if self.reach < 2
            else f"within {self.reach} steps of"
        )
        return f"is {'' if holds else 'not '}{how} {self.other.noun(names)}"


@dataclass(frozen=True)
class InLine(Term):
    """Lying one of these ways from the other, perhaps with no wall between."""

    other: Term
    ways: tuple[Offset, ...]
    is_clear: bool = False

    def cells(self, scene: Scene) -> Cells:
        found, cells = 0, self.other.cells(scene)
        through = Open(False).cells(scene) if self.is_clear and cells else -1
        for way in self.ways if cells else ():
            found |= scene.tiling.ray(cells, way, through)
        return found

    def text(self, names: Naming) -> str:
        through = (Open(False) if self.is_clear else Anywhere()).text(names)
        return f"rays({self.other.text(names)}, {names.offsets(self.ways)}, {through})"

    def words(self, names: Naming, holds: bool) -> str:
        ways = "in line with" if len(self.ways) == 4 else f"straight {names.sides(self.ways)}"
        clear = " with no wall between" * self.is_clear
        return f"is {'' if holds else 'not '}{ways} {self.other.noun(names)}{clear}"


@dataclass(frozen=True)
class Joined(Term):
    """The cells of `through` that lead to the other, and the other's own."""

    other: Term
    through: Term

    def cells(self, scene: Scene) -> Cells:
        cells = self.other.cells(scene)
        return scene.tiling.flood(cells, self.through.cells(scene)) if cells else 0

    def text(self, names: Naming) -> str:
        return f"flood(board, {self.other.text(names)}, {self.through.text(names)})"

    def words(self, names: Naming, holds: bool) -> str:
        return f"is {'' if holds else 'not '}joined to {self.other.noun(names)} by {self.through.noun(names)}"


@dataclass(frozen=True)
class Foremost(Term):
    other: Term

    def cells(self, scene: Scene) -> Cells:
        cells = self.other.cells(scene)
        return cells & -cells

    def text(self, names: Naming) -> str:
        return f"foremost(board, {self.other.text(names)})"

    def noun(self, names: Naming) -> str:
        return f"the first cell of {self.other.noun(names)}"


@dataclass(frozen=True)
class Mirrored(Term):
    """Reflected left for right, top for bottom, or both."""

    other: Term
    across: bool
    down: bool

    def cells(self, scene: Scene) -> Cells:
        cells = self.other.cells(scene)
        return _mirrored(scene.tiling, cells, self.across, self.down) if cells else 0

    def text(self, names: Naming) -> str:
        return f"mirrored(board, {self.other.text(names)}, {self.across}, {self.down})"

    def noun(self, names: Naming) -> str:
        how = "half-turn" if self.across and self.down else "left-right" if self.across else "up-down"
        return f"the {how} image of {self.other.noun(names)}"


def _mirrored(tiling: Tiling, cells: Cells, across: bool, down: bool) -> Cells:
    columns, size = tiling.grid.columns, tiling.every.bit_length()
    digits = f"{cells:0{size}b}"[:: -1 if across else 1]
    rows = [digits[start : start + columns] for start in range(0, size, columns)]
    return int("".join(rows[:: -1 if across != down else 1]), 2)
