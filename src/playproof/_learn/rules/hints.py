"""Terms for what the opening screen shows about cells: dots that point at them, and frames round them."""

from dataclasses import dataclass
from functools import lru_cache

from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Term
from playproof._learn.seeing.cells import Cells, Planes
from playproof._learn.seeing.settings import Setting
from playproof._learn.writing.naming import Naming


def pointed_at(setting: Setting, cells: Cells, ink: int) -> Cells:
    found = 0
    for offset, planes in setting.ninths.items() if cells else ():
        found |= setting.tiling.shifted(planes[ink] & cells, *offset) if any(offset) else 0
    return found


@dataclass(frozen=True)
class PointedAt(Term):
    source: Term
    ink: int

    def cells(self, scene: Scene) -> Cells:
        return pointed_at(scene.setting, self.source.cells(scene), self.ink)

    def text(self, names: Naming) -> str:
        return f"pointed_at(board, {self.source.text(names)}, {names.colour(self.ink)})"

    def words(self, names: Naming, holds: bool) -> str:
        dot = f"a dot in {names.word(self.ink)} on {self.source.noun(names)}"
        return f"is {'' if holds else 'not '}pointed at by {dot}"


@dataclass(frozen=True)
class Misfit(Term):
    """Ground that should have a colour and lacks it, or should not and has it.

    The colour is that at the centre of a cell whose dot of `ink` points here. With no ink, it is its frame's.
    """

    ink: int | None
    is_same: bool

    def cells(self, scene: Scene) -> Cells:
        found = 0
        for colour, cells in _hinted(scene.setting, self.ink):
            found |= cells & ~scene.planes[colour] if self.is_same else cells & scene.planes[colour]
        return found

    def text(self, names: Naming) -> str:
        if self.ink is None:
            hints = names.board_field("frames", "tuple[Picture, ...]", "framed(screen, grid, window)")
        else:
            hints = f"asked_for(board, {names.colour(self.ink)})"
        return f"misfits({names.ground}, {hints}, {self.is_same})"

    def words(self, names: Naming, holds: bool) -> str:
        verb = "lacks" if self.is_same == holds else "has"
        if self.ink is None:
            return f"{verb} the colour of a frame round it"
        return f"{verb} the colour at the centre of a cell whose {names.word(self.ink)} dot points at it"


@lru_cache(maxsize=256)
def _hinted(setting: Setting, ink: int | None) -> list[tuple[int, Cells]]:
    centres: Planes = setting.ninths.get((0, 0), ())
    planes = setting.frames if ink is None else tuple(pointed_at(setting, cells, ink) for cells in centres)
    return [(colour, cells) for colour, cells in enumerate(planes) if cells]
