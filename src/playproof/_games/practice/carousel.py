"""Carousel: turn interlocking rings of tokens until each socket holds a token of its colour."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from playproof._games.practice.puzzle import Canvas, Cell, CellLayout, PracticeGame, blank, cells, stencil
from playproof._record.steps import CLICK_ID, Action

GROUND, TRACK, BUTTON, ARROW = 0, 1, 4, 10
TOKENS = {"o": 2, "r": 8, "b": 9, "g": 14, "p": 15}
_POINTER = stencil("......", "..#...", "..##..", "..##..", "..#...", "......")

type Tokens = tuple[int, ...]


class Ring(NamedTuple):
    """The border of a rectangle of cells, with both corners included."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def clockwise(self) -> list[Cell]:
        return [
            *((column, self.top) for column in range(self.left, self.right)),
            *((self.right, row) for row in range(self.top, self.bottom)),
            *((column, self.bottom) for column in range(self.right, self.left, -1)),
            *((self.left, row) for row in range(self.bottom, self.top, -1)),
        ]


@dataclass(frozen=True)
class CarouselLevel:
    """In `rows`, a letter of `TOKENS` is a token, and a capital is a button.

    A and B turn the first ring clockwise and back, C and D the second, and so on.
    `sockets` gives the token that each framed cell needs.
    """

    rows: tuple[str, ...]
    rings: tuple[Ring, ...]
    sockets: Mapping[Cell, str]
    budget = None

    @cached_property
    def lattice(self) -> CellLayout:
        return CellLayout.centred(self.rows, side=6, gap=2, above=1, below=1)

    @cached_property
    def slots(self) -> dict[Cell, int]:
        """Each cell's place in the tokens."""
        found = [cell for cell, sign in cells(self.rows).items() if sign in TOKENS]
        return {cell: index for index, cell in enumerate(found)}

    @cached_property
    def start(self) -> Tokens:
        return tuple(TOKENS[self.rows[row][column]] for column, row in self.slots)

    @cached_property
    def moves(self) -> tuple[Action, ...]:
        return tuple(Action(CLICK_ID, *self.lattice.centre(cell)) for cell in self._buttons)

    def step(self, state: Tokens, action: Action) -> Tokens | None:
        cell = self.lattice.cell_at(action.x, action.y)
        if action.id != CLICK_ID or cell is None or cell not in self._buttons:
            return None
        return tuple(state[source] for source in self._sources[cell])

    def solved(self, state: Tokens) -> bool:
        return all(state[self.slots[cell]] == TOKENS[token] for cell, token in self.sockets.items())

    def draw(self, state: Tokens, spent: int) -> Canvas:
        canvas = self._backdrop.copy()
        for cell, index in self.slots.items():
            self.lattice.view(canvas, cell)[1:-1, 1:-1] = state[index]
        return canvas

    @cached_property
    def _buttons(self) -> dict[Cell, tuple[int, int]]:
        """Each button's ring, and 1 if it turns it back."""
        return {
            cell: divmod(ord(sign) - ord("A"), 2) for cell, sign in cells(self.rows).items() if sign.isupper()
        }

    @cached_property
    def _sources(self) -> dict[Cell, list[int]]:
        """For each button, the slot that every slot's next token comes from."""
        sources = {}
        for cell, (ring, back) in self._buttons.items():
            order = [self.slots[place] for place in self.rings[ring].clockwise][:: -1 if back else 1]
            previous = dict(zip(order, order[-1:] + order))
            sources[cell] = [previous.get(slot, slot) for slot in self.slots.values()]
        return sources

    @cached_property
    def _backdrop(self) -> Canvas:
        canvas = blank(GROUND)
        for ring in self.rings:
            places = [self.lattice.centre(cell) for cell in ring.clockwise]
            for start, end in zip(places, places[1:] + places):
                (left, top), (right, bottom) = sorted((start, end))
                canvas[top - 1 : bottom + 1, left - 1 : right + 1] = TRACK
        for cell, token in self.sockets.items():
            x, y = self.lattice.corner(cell)
            canvas[y - 1 : y + 7, x - 1 : x + 7] = TOKENS[token]
            self.lattice.view(canvas, cell)[:] = GROUND
        for cell, (_, back) in self._buttons.items():
            view = self.lattice.view(canvas, cell)
            view[:] = BUTTON
            view[_POINTER[:, ::-1] if back else _POINTER] = ARROW
        return canvas


LEVELS = (
    CarouselLevel((".ooo.", "Bo.oA", ".roo."), (Ring(1, 0, 3, 2),), {(3, 0): "r"}),
    CarouselLevel(
        ("B.A..", "boo..", "o.o..", "ooooo", "..o.o", "..ooo", "..D.C"),
        (Ring(0, 1, 2, 3), Ring(2, 3, 4, 5)),
        {(4, 5): "b"},
    ),
    CarouselLevel(
        ("B..A..", "rooo..", "o..o..", "o.oooo", "oooo.o", "..o..g", "..oooo", "..D..C"),
        (Ring(0, 1, 3, 4), Ring(2, 3, 5, 6)),
        {(0, 2): "g", (4, 6): "r"},
    ),
    CarouselLevel(
        ("B.A.F.E", "poo.oob", "o.o.o.o", "ooooooo", "..o.o..", "..ooo..", "..D.C.."),
        (Ring(0, 1, 2, 3), Ring(2, 3, 4, 5), Ring(4, 1, 6, 3)),
        {(0, 2): "b", (6, 2): "p"},
    ),
    CarouselLevel(
        (".BoroA.", "..o.o..", "ooooooo", "g.o.o.b", "ooooooo", "D.o.o.C", "..ooo.."),
        (Ring(2, 0, 4, 6), Ring(0, 2, 6, 4)),
        {(3, 6): "r", (0, 3): "b", (6, 3): "g"},
    ),
)


class Carousel(PracticeGame[Tokens]):
    ACTIONS = (CLICK_ID,)

    def __init__(self, levels: Sequence[CarouselLevel] = LEVELS) -> None:
        super().__init__(levels)
