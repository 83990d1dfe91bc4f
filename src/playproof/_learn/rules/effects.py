"""What a rule does to the cells of one layer that its guard picks."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

from playproof._learn.rules.checks import Numbers, Some
from playproof._learn.rules.frames import ByKey, Frame, Sees
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import (
    Anywhere,
    Both,
    ByLevel,
    Condition,
    Guard,
    Kinds,
    Secret,
    Term,
    on_level,
)
from playproof._learn.seeing.cells import Cells, Offset, each, union
from playproof._learn.seeing.roles import Layer
from playproof._learn.seeing.settings import Setting
from playproof._learn.writing import spelling
from playproof._learn.writing.naming import Naming
from playproof._record.steps import Action

type Contents = Iterable[tuple[int, Cells]]
"""Kinds, and the cells that get them."""


class Effect(ABC):
    """The picked cells are emptied, and then `result` is added to the layer."""

    @property
    def needs(self) -> Guard:
        """Where the effect makes sense, which a rule's guard need not say."""
        return ()

    @abstractmethod
    def result(self, scene: Scene, layer: Layer, cells: Cells) -> Contents: ...

    @abstractmethod
    def text(self, names: Naming, layer: str, cells: str) -> str:
        """The picture of the result, given those of the layer and of the picked cells."""

    @abstractmethod
    def verb(self, names: Naming) -> str:
        """For a rule's name."""

    @abstractmethod
    def words(self, names: Naming) -> str: ...

    def clicks(self, setting: Setting) -> tuple[Action, ...]:
        """Clicks that matter to it and may lie on no cell."""
        return ()

    def question(self, scene: Scene) -> Hashable:
        """What the action that began a scene would settle about the effect's own facts, if anything."""
        return None


class Motion(Effect):
    @abstractmethod
    def moved(self, scene: Scene, cells: Cells) -> Cells: ...

    def result(self, scene: Scene, layer: Layer, cells: Cells) -> Contents:
        return [(kind, self.moved(scene, own)) for kind in layer if (own := cells & scene.planes[kind])]


@dataclass(frozen=True)
class Shift(Motion):
    frame: Frame
    offset: Offset

    @cached_property
    def needs(self) -> Guard:
        return (Condition(Sees(Anywhere(), self.frame, self.offset)),)

    def moved(self, scene: Scene, cells: Cells) -> Cells:
        return self.frame.moved(scene, cells, self.offset)

    def text(self, names: Naming, layer: str, cells: str) -> str:
        return self.frame.moved_text(names, cells, self.offset)

    def verb(self, names: Naming) -> str:
        return "move"

    def words(self, names: Naming) -> str:
        return f"moves {self.frame.words(names, self.offset)}"


@dataclass(frozen=True)
class Wrap(Motion):
    """Off one edge of the grid and on at the opposite one."""

    frame: Frame
    offset: Offset

    @cached_property
    def needs(self) -> Guard:
        back = (-self.offset[0], -self.offset[1])
        return (
            Condition(Sees(Anywhere(), self.frame, self.offset), False),
            Condition(Sees(Anywhere(), self.frame, back)),
        )

    def moved(self, scene: Scene, cells: Cells) -> Cells:
        grid, (forward, right), found = scene.tiling.grid, self.offset, 0
        for (dx, dy), heading in self.frame.ways(scene):
            across, down = forward * dx - right * dy, forward * dy + right * dx
            found |= scene.tiling.shifted(
                cells & heading, across * (1 - grid.columns), down * (1 - grid.rows)
            )
        return found

    def text(self, names: Naming, layer: str, cells: str) -> str:
        return f"wrapped(board, {self.frame.compass(names)}, {cells}, {self.offset[0]}, {self.offset[1]})"

    def verb(self, names: Naming) -> str:
        return "wrap"

    def words(self, names: Naming) -> str:
        way = "" if self.frame == ByKey() else f" {self.frame.words(names, self.offset)}"
        return f"moves off the edge{way} and on at the opposite one"


@dataclass(frozen=True)
class Jump(Motion):
    """To the one cell of a term on which the layer has nothing."""

    layer: Layer
    to: Term

    @cached_property
    def _end(self) -> Term:
        return Both(self.to, Kinds(self.layer), False)

    @cached_property
    def needs(self) -> Guard:
        return (Condition(Numbers(self._end, 1)),)

    def moved(self, scene: Scene, cells: Cells) -> Cells:
        return self._end.cells(scene)

    def text(self, names: Naming, layer: str, cells: str) -> str:
        return f"tint({self._end.text(names)}, colour_of(board, {cells}))"

    def verb(self, names: Naming) -> str:
        return "jump"

    def words(self, names: Naming) -> str:
        return f"jumps to {self.to.noun(names)} elsewhere"


@dataclass(frozen=True)
class Travel(Motion):
    """Along a link from one cell to another, which each level has to show for itself."""

    links: ByLevel[tuple[tuple[Cells, Cells], ...]]

    @cached_property
    def needs(self) -> Guard:
        return (Condition(Secret(tuple((level, sum(dict(pairs))) for level, pairs in self.links))),)

    def moved(self, scene: Scene, cells: Cells) -> Cells:
        ends = [end for origin, end in on_level(self.links, scene.setting.level, ()) if origin & cells]
        return union(tuple(ends), range(len(ends)))

    def text(self, names: Naming, layer: str, cells: str) -> str:
        def spelt(level: int, pairs: tuple[tuple[Cells, Cells], ...]) -> str:
            place = names.parse[level].tiling.place
            return spelling.row((*place(origin), *place(end)) for origin, end in pairs)

        tables = {level: spelt(level, pairs) for level, pairs in self.links}
        links = names.fact("links", "tuple[tuple[int, int, int, int], ...]", tables, "()")
        return f"travelled({cells}, {links})"

    def verb(self, names: Naming) -> str:
        return "travel"

    def words(self, names: Naming) -> str:
        return "travels along a link to another cell"


@dataclass(frozen=True)
class Become(Effect):
    """With no kind, a thing vanishes."""

    kind: int | None

    def result(self, scene: Scene, layer: Layer, cells: Cells) -> Contents:
        return () if self.kind is None else ((self.kind, cells),)

    def text(self, names: Naming, layer: str, cells: str) -> str:
        return "NOWHERE" if self.kind is None else f"tint({cells}, {names.kind(self.kind)})"

    def verb(self, names: Naming) -> str:
        return "vanish" if self.kind is None else f"turn_{names.word(self.kind)}"

    def words(self, names: Naming) -> str:
        if self.kind is None:
            return "vanishes"
        return f"{'gets' if self.kind in names.roles.mobile else 'turns to'} {names.noun((self.kind,))}"


@dataclass(frozen=True)
class OnPalette(Term):
    """A level that has shown no palette has the last."""

    palettes: ByLevel[tuple[int, ...]]

    def palette(self, setting: Setting) -> tuple[int, ...]:
        return on_level(self.palettes, setting.level, self.palettes[-1][1])

    def palette_text(self, names: Naming) -> str:
        tables = {level: spelling.colours(palette) for level, palette in self.palettes}
        return names.fact("palette", "tuple[Colour, ...]", tables, spelling.colours(self.palettes[-1][1]))

    def cells(self, scene: Scene) -> Cells:
        return union(scene.planes, self.palette(scene.setting))

    def text(self, names: Naming) -> str:
        return f"any_of({names.ground}, {self.palette_text(names)})"

    def noun(self, names: Naming) -> str:
        return "a colour of the palette"


@dataclass(frozen=True)
class Cycle(Effect):
    tiles: OnPalette

    @cached_property
    def needs(self) -> Guard:
        return (Condition(self.tiles),)

    def result(self, scene: Scene, layer: Layer, cells: Cells) -> Contents:
        palette = self.tiles.palette(scene.setting)
        return [(new, cells & scene.planes[old]) for old, new in zip(palette, palette[1:] + palette)]

    def text(self, names: Naming, layer: str, cells: str) -> str:
        return f"cycled(common({layer}, {cells}), {self.tiles.palette_text(names)})"

    def verb(self, names: Naming) -> str:
        return "cycle"

    def words(self, names: Naming) -> str:
        return "takes the next colour of the level's palette"


@dataclass(frozen=True)
class CopyBeside(Effect):
    frame: Frame
    offset: Offset

    @cached_property
    def needs(self) -> Guard:
        return (Condition(Sees(Anywhere(), self.frame, self.offset)),)

    def result(self, scene: Scene, layer: Layer, cells: Cells) -> Contents:
        planes, seeing = scene.planes, self.frame.seeing
        return [(kind, cells & seeing(scene, planes[kind], self.offset)) for kind in layer if planes[kind]]

    def text(self, names: Naming, layer: str, cells: str) -> str:
        return f"common({self.frame.seeing_text(names, layer, self.offset)}, {cells})"

    def verb(self, names: Naming) -> str:
        return "shift"

    def words(self, names: Naming) -> str:
        return f"takes the colour of the cell {self.frame.words(names, self.offset)}"


@dataclass(frozen=True)
class CopyFrom(Effect):
    source: Term

    @cached_property
    def needs(self) -> Guard:
        return (Condition(Some(self.source)),)

    def result(self, scene: Scene, layer: Layer, cells: Cells) -> Contents:
        source = next(each(self.source.cells(scene)), 0)
        return [(kind, cells) for kind in layer if scene.planes[kind] & source]

    def text(self, names: Naming, layer: str, cells: str) -> str:
        return f"tint({cells}, colour_of(board, common({layer}, {self.source.text(names)})))"

    def verb(self, names: Naming) -> str:
        return "copy"

    def words(self, names: Naming) -> str:
        return f"takes the colour of {self.source.noun(names)}"
