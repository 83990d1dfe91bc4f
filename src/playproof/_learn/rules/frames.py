"""A frame of reference gives each cell a way to head. Terms look along it, and effects move along it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from playproof._learn.rules.registers import Facing, LastKey
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Term
from playproof._learn.seeing.cells import WAYS, Cells, Offset, cells_of, turned
from playproof._learn.writing.naming import Naming

type Axis = Literal["across", "down", "further across", "further down"]

_RELATIVE = {(1, 0): "ahead", (-1, 0): "behind", (0, 1): "to the right", (0, -1): "to the left"}


class Frame(ABC):
    """Offsets in a frame are so far forward and so far to the right."""

    @abstractmethod
    def ways(self, scene: Scene) -> Iterable[tuple[Offset, Cells]]: ...

    @abstractmethod
    def compass(self, names: Naming) -> str:
        """The text of the cells that head up, down, left and right."""

    @abstractmethod
    def origin(self, names: Naming) -> str:
        """What gives the way, in words."""

    def moved(self, scene: Scene, cells: Cells, offset: Offset) -> Cells:
        found = 0
        for way, heading in self.ways(scene):
            found |= scene.tiling.shifted(cells & heading, *turned(offset, way))
        return found

    def seeing(self, scene: Scene, cells: Cells, offset: Offset) -> Cells:
        """The cells that have these at the offset."""
        found = 0
        for (dx, dy), heading in self.ways(scene):
            found |= scene.tiling.shifted(cells, *turned(offset, (-dx, -dy))) & heading
        return found

    def moved_text(self, names: Naming, cells: str, offset: Offset) -> str:
        return f"go({self.compass(names)}, {cells}, {offset[0]}, {offset[1]})"

    def seeing_text(self, names: Naming, cells: str, offset: Offset) -> str:
        return f"sees({self.compass(names)}, {cells}, {offset[0]}, {offset[1]})"

    def words(self, names: Naming, offset: Offset) -> str:
        parts = [(abs(n), _RELATIVE[(n > 0) - (n < 0), 0]) for n in offset[:1] if n]
        parts += [(abs(n), _RELATIVE[0, (n > 0) - (n < 0)]) for n in offset[1:] if n]
        return " and ".join(f"{f'{n} cells ' * (n > 1)}{word}" for n, word in parts) + self.origin(names)


@dataclass(frozen=True)
class ByKey(Frame):
    def ways(self, scene: Scene) -> Iterable[tuple[Offset, Cells]]:
        return ((scene.heading, -1),) if scene.heading else ()

    def seeing(self, scene: Scene, cells: Cells, offset: Offset) -> Cells:
        if not scene.heading:
            return 0
        (dx, dy), (forward, right) = scene.heading, offset
        return scene.tiling.shifted(cells, right * dy - forward * dx, -forward * dy - right * dx)

    def compass(self, names: Naming) -> str:
        return "key_compass(board, action.id)"

    def origin(self, names: Naming) -> str:
        return ""

    def moved_text(self, names: Naming, cells: str, offset: Offset) -> str:
        return f"go_by_key(action, {cells}, {offset[0]}, {offset[1]})"

    def seeing_text(self, names: Naming, cells: str, offset: Offset) -> str:
        return f"sees_by_key(action, {cells}, {offset[0]}, {offset[1]})"


@dataclass(frozen=True)
class ByMirroredKey(Frame):
    """With left and right exchanged, or else up and down."""

    across: bool

    def ways(self, scene: Scene) -> Iterable[tuple[Offset, Cells]]:
        if not scene.heading:
            return ()
        dx, dy = scene.heading
        return (((-dx, dy) if self.across else (dx, -dy), -1),)

    def compass(self, names: Naming) -> str:
        order = (0, 1, 3, 2) if self.across else (1, 0, 2, 3)
        return f"tuple(key_compass(board, action.id)[way] for way in {order})"

    def origin(self, names: Naming) -> str:
        return f" (with {'left and right' if self.across else 'up and down'} exchanged)"


@dataclass(frozen=True)
class OnScreen(Frame):
    """Forward is to the right, so offsets are (dx, dy)."""

    def ways(self, scene: Scene) -> Iterable[tuple[Offset, Cells]]:
        return (((1, 0), -1),)

    def seeing(self, scene: Scene, cells: Cells, offset: Offset) -> Cells:
        return scene.tiling.shifted(cells, -offset[0], -offset[1])

    def compass(self, names: Naming) -> str:
        return "(NOWHERE, NOWHERE, NOWHERE, board.inside)"

    def origin(self, names: Naming) -> str:
        return ""

    def moved_text(self, names: Naming, cells: str, offset: Offset) -> str:
        return f"shift({cells}, {offset[0]}, {offset[1]})"

    def seeing_text(self, names: Naming, cells: str, offset: Offset) -> str:
        return f"shift({cells}, {-offset[0]}, {-offset[1]})"

    def words(self, names: Naming, offset: Offset) -> str:
        parts = zip(
            map(abs, offset), ("left" if offset[0] < 0 else "right", "up" if offset[1] < 0 else "down")
        )
        return " and ".join(f"{n} cell{'s' * (n > 1)} {word}" for n, word in parts if n)


@dataclass(frozen=True)
class ByLastKey(Frame):
    last: LastKey

    def ways(self, scene: Scene) -> Iterable[tuple[Offset, Cells]]:
        way = scene.setting.roles.heading(scene.memory[self.last.key])
        return ((way, -1),) if way else ()

    def compass(self, names: Naming) -> str:
        return f"key_compass(board, {self.last.text(names)})"

    def origin(self, names: Naming) -> str:
        return " (by the last key)"


@dataclass(frozen=True)
class ByFacing(Frame):
    facings: tuple[Facing, ...]

    def ways(self, scene: Scene) -> Iterable[tuple[Offset, Cells]]:
        return [(one.way, cells) for one in self.facings if (cells := scene.memory[one.key])]

    def compass(self, names: Naming) -> str:
        return f"({', '.join(facing.text(names) for facing in self.facings)})"

    def origin(self, names: Naming) -> str:
        return " (as it faces)"


@dataclass(frozen=True)
class Towards(Frame):
    """Along one axis, or along the one on which the target is further, with a tie going to the one named."""

    target: Term
    axis: Axis

    def ways(self, scene: Scene) -> Iterable[tuple[Offset, Cells]]:
        if not (cells := self.target.cells(scene)):
            return ()
        grid = scene.tiling.grid
        return _towards(grid.columns, grid.rows, *scene.tiling.place(cells), self.axis)

    def compass(self, names: Naming) -> str:
        target = self.target.text(names)
        if self.axis in ("across", "down"):
            return f"towards_{self.axis}(board, {target})"
        return f"towards(board, {target}, {self.axis == 'further across'})"

    def origin(self, names: Naming) -> str:
        how = {"across": "along its row", "down": "along its column"}.get(self.axis, "on the longer axis")
        return f" (heading for {self.target.noun(names)} {how})"


@lru_cache(maxsize=4096)
def _towards(columns: int, rows: int, x: int, y: int, axis: Axis) -> list[tuple[Offset, Cells]]:
    down, right = np.array([y, x])[:, None, None] - np.indices((rows, columns))
    wide = abs(right) + (axis == "further across") > abs(down)
    across = wide if axis.startswith("further") else np.full(wide.shape, axis == "across")
    masks = (~across & (down < 0), ~across & (down > 0), across & (right < 0), across & (right > 0))
    return [(way, cells) for way, mask in zip(WAYS, masks) if (cells := cells_of(mask))]


@dataclass(frozen=True)
class Sees(Term):
    other: Term
    frame: Frame
    offset: Offset

    def cells(self, scene: Scene) -> Cells:
        cells = self.other.cells(scene)
        return self.frame.seeing(scene, cells, self.offset) if cells else 0

    def text(self, names: Naming) -> str:
        return self.frame.seeing_text(names, self.other.text(names), self.offset)

    def words(self, names: Naming, holds: bool) -> str:
        return (
            f"{'has' if holds else 'lacks'} {self.other.noun(names)} {self.frame.words(names, self.offset)}"
        )


@dataclass(frozen=True)
class Reaches(Term):
    """The cells at an offset from the other, in the other's own frame."""

    other: Term
    frame: Frame
    offset: Offset

    def cells(self, scene: Scene) -> Cells:
        return self.frame.moved(scene, self.other.cells(scene), self.offset)

    def text(self, names: Naming) -> str:
        return f"common({self.frame.moved_text(names, self.other.text(names), self.offset)}, board.inside)"

    def noun(self, names: Naming) -> str:
        return f"the cell {self.frame.words(names, self.offset)} of {self.other.noun(names)}"


@dataclass(frozen=True)
class Heads(Term):
    frame: Frame
    way: Offset

    def cells(self, scene: Scene) -> Cells:
        return dict(self.frame.ways(scene)).get(self.way, 0) & scene.tiling.every

    def text(self, names: Naming) -> str:
        return f"{self.frame.compass(names)}[{WAYS.index(self.way)}]"

    def words(self, names: Naming, holds: bool) -> str:
        return f"{'heads' if holds else 'does not head'} {names.way(self.way)}{self.frame.origin(names)}"
