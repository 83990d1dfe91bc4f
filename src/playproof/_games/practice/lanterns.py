"""Lanterns: click tiles round a cycle of colours until every clue holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from playproof._games.practice.puzzle import Canvas, Cell, CellLayout, PracticeGame, blank, cells, draw_bar
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, Action

GROUND, BAR_FULL, BAR_EMPTY = 5, 1, 3
MARK, SAME, DIFFERS, FREE = "*", "=", "x", "?"
INK = {MARK: 10, SAME: 0, DIFFERS: 13, FREE: 4}
SWATCH, LEGEND_TOP = 4, 58

type Phases = tuple[int, ...]


@dataclass(frozen=True)
class LanternLevel:
    """In `rows`, a digit is a plain tile in that colour of the palette, and a letter is one of `glyphs`.

    A glyph spells a cell's ninths row by row around a digit. `".*. .0. ..."` is a tile with a mark that
    points up. `"=x? ?1? ???"` is a clue: the same colour to the upper left, another above, the rest free.
    """

    palette: tuple[int, ...]
    rows: tuple[str, ...]
    glyphs: Mapping[str, str] = field(default_factory=dict)
    budget: int = 32
    side: int = 9

    @cached_property
    def lattice(self) -> CellLayout:
        return CellLayout.centred(self.rows, side=self.side, gap=2, above=3, below=SIDE - LEGEND_TOP + 2)

    @cached_property
    def tiles(self) -> dict[Cell, int]:
        """Each tile's place in the phases."""
        found = [cell for cell, ninths in self._ninths.items() if not {SAME, DIFFERS, FREE} & set(ninths)]
        return {cell: index for index, cell in enumerate(found)}

    @cached_property
    def start(self) -> Phases:
        return tuple(int(self._ninths[cell][4]) for cell in self.tiles)

    @cached_property
    def moves(self) -> tuple[Action, ...]:
        return tuple(Action(CLICK_ID, *self.lattice.centre(cell)) for cell in self.tiles)

    def step(self, state: Phases, action: Action) -> Phases | None:
        cell = self.lattice.cell_at(action.x, action.y)
        if action.id != CLICK_ID or cell is None or cell not in self.tiles:
            return None
        phases = list(state)
        for index in self._stepped[cell]:
            phases[index] = (phases[index] + 1) % len(self.palette)
        return tuple(phases)

    def solved(self, state: Phases) -> bool:
        return all((state[tile] == phase) == same for tile, phase, same in self._demands)

    def draw(self, state: Phases, spent: int) -> Canvas:
        canvas = self._backdrop.copy()
        for cell, index in self.tiles.items():
            view = self.lattice.view(canvas, cell)
            view[view == GROUND] = self.palette[state[index]]
        draw_bar(canvas[:1], spent, self.budget, full=BAR_FULL, empty=BAR_EMPTY)
        return canvas

    @cached_property
    def _ninths(self) -> dict[Cell, str]:
        return {
            cell: f"....{sign}...." if sign.isdigit() else self.glyphs[sign].replace(" ", "")
            for cell, sign in cells(self.rows).items()
            if sign != "."
        }

    def _pointed_at(self, cell: Cell, sign: str) -> list[int]:
        """The tiles beside `cell` in the directions where its glyph has `sign`."""
        places = [place for place, ninth in enumerate(self._ninths[cell]) if ninth == sign]
        neighbours = [(cell[0] + place % 3 - 1, cell[1] + place // 3 - 1) for place in places]
        return [self.tiles[neighbour] for neighbour in neighbours if neighbour in self.tiles]

    @cached_property
    def _stepped(self) -> dict[Cell, list[int]]:
        return {cell: [index, *self._pointed_at(cell, MARK)] for cell, index in self.tiles.items()}

    @cached_property
    def _demands(self) -> list[tuple[int, int, bool]]:
        return [
            (tile, int(ninths[4]), sign == SAME)
            for cell, ninths in self._ninths.items()
            for sign in (SAME, DIFFERS)
            for tile in self._pointed_at(cell, sign)
        ]

    @cached_property
    def _backdrop(self) -> Canvas:
        """All but the tiles' own colours and the bar."""
        canvas, third = blank(GROUND), self.side // 3
        for cell, ninths in self._ninths.items():
            for place, sign in enumerate(ninths):
                if sign in INK or cell not in self.tiles:
                    x, y = place % 3 * third, place // 3 * third
                    colour = INK[sign] if sign in INK else self.palette[int(sign)]
                    self.lattice.view(canvas, cell)[y : y + third, x : x + third] = colour
        for index, colour in enumerate(self.palette):
            left = (SIDE - SWATCH * len(self.palette)) // 2 + SWATCH * index
            canvas[LEGEND_TOP : LEGEND_TOP + SWATCH, left : left + SWATCH] = colour
        return canvas


LEVELS = (
    LanternLevel((15, 11), (".0.", "0A0", ".0."), {"A": "?=? x1= ?x?"}),
    LanternLevel(
        (9, 12),
        ("01000", "0A0B1", "00010"),
        {"A": "=x= ?1= =x=", "B": "x=x x0= x=?"},
    ),
    LanternLevel(
        (15, 6, 11),
        ("010..", "0A2..", "00010", "..0B0", "..200"),
        {"A": "=x= x2= ?==", "B": "xx= =1? x=="},
    ),
    LanternLevel(
        (6, 11),
        ("0r0d0", "uA0B0", "00l0l"),
        {
            "A": "=x= =1x ==x",
            "B": "xx= =0x ==x",
            "r": "... .0* ...",
            "d": "... *0* ...",
            "u": ".*. .0. .*.",
            "l": ".*. *0. ...",
        },
    ),
    LanternLevel(
        (15, 12, 11),
        (".0r0.", "0A1B0", "u0p0n", "0C0D2", ".0l0."),
        {
            "A": "?== x2x =x=",
            "B": "x=? =1= x=x",
            "C": "x=x =0= ?x=",
            "D": "=xx x2= x=?",
            "r": "... *0* ...",
            "u": ".*. .0* ...",
            "p": ".*. *0* .*.",
            "n": "... *1. .*.",
            "l": ".*. .0* ...",
        },
    ),
)


class Lanterns(PracticeGame[Phases]):
    ACTIONS = (CLICK_ID,)

    def __init__(self, levels: Sequence[LanternLevel] = LEVELS) -> None:
        super().__init__(levels)
