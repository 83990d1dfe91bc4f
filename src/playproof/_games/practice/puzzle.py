"""What the practice games share: levels that are pure values, run by the engine."""

from collections.abc import Hashable, Sequence
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
from arcengine import ARCBaseGame, Camera, GameAction, GameState, Level, RenderableUserDisplay
from numpy.typing import NDArray

from playproof._record.screens import SIDE
from playproof._record.steps import Action

type Cell = tuple[int, int]
type Canvas = NDArray[np.int8]


class Puzzle[S: Hashable](Protocol):
    """One level's layout and rules. `S` is all that changes on it, apart from the budget."""

    @property
    def start(self) -> S: ...

    @property
    def budget(self) -> int | None:
        """The level is lost on the move that uses this up without winning."""

    @property
    def moves(self) -> tuple[Action, ...]:
        """One action for each thing that a player can do."""

    def step(self, state: S, action: Action) -> S | None:
        """None if the action is no move, and so costs nothing."""

    def solved(self, state: S) -> bool: ...

    def draw(self, state: S, spent: int) -> Canvas: ...


class Snapshot[S](NamedTuple):
    """Everything that changes within a level of a practice game."""

    level: int
    state: S
    spent: int
    status: GameState


class PracticeGame[S: Hashable](ARCBaseGame):
    """Runs puzzles on the engine. `snapshot` and `restore` make an exhaustive search cheap."""

    ACTIONS: ClassVar[tuple[int, ...]]

    def __init__(self, levels: Sequence[Puzzle[S]]) -> None:
        self.puzzles = tuple(levels)
        super().__init__(
            game_id=type(self).__name__.lower(),
            levels=[Level() for _ in levels],
            camera=Camera(interfaces=[_Painter(self)]),
            available_actions=list(self.ACTIONS),
        )

    @property
    def puzzle(self) -> Puzzle[S]:
        return self.puzzles[self.level_index]

    def on_set_level(self, level: Level) -> None:
        self.state, self.spent = self.puzzle.start, 0

    def step(self) -> None:
        self.complete_action()
        if self.action.id == GameAction.RESET:
            return
        data = self.action.data
        after = self.puzzle.step(self.state, Action(self.action.id.value, data.get("x", 0), data.get("y", 0)))
        if after is None:
            return
        self.state, self.spent = after, self.spent + 1
        if self.puzzle.solved(after):
            self.next_level()
        elif self.spent == self.puzzle.budget:
            self.lose()

    def snapshot(self) -> Snapshot[S]:
        return Snapshot(self.level_index, self.state, self.spent, self._state)

    def restore(self, snapshot: Snapshot[S]) -> None:
        self._current_level_index, self.state, self.spent, self._state = snapshot
        self._score = snapshot.level + (snapshot.status == GameState.WIN)
        self._action_count = snapshot.spent


class _Painter[S: Hashable](RenderableUserDisplay):
    def __init__(self, game: PracticeGame[S]) -> None:
        self._game = game

    def render_interface(self, frame: Canvas) -> Canvas:
        return self._game.puzzle.draw(self._game.state, self._game.spent)


class CellLayout(NamedTuple):
    """Square cells of `side` pixels, `pitch` apart, with the first at (`left`, `top`)."""

    left: int
    top: int
    side: int
    pitch: int

    @classmethod
    def centred(
        cls, rows: Sequence[str], *, side: int, gap: int, above: int = 0, below: int = 0
    ) -> "CellLayout":
        """In the middle of the screen, less some rows of pixels above and below."""
        pitch = side + gap
        spare_x = SIDE - (max(map(len, rows)) * pitch - gap)
        spare_y = SIDE - above - below - (len(rows) * pitch - gap)
        if min(spare_x, spare_y) < 0:
            raise ValueError("the level does not fit on the screen")
        return cls(spare_x // 2, above + spare_y // 2, side, pitch)

    def corner(self, cell: Cell) -> tuple[int, int]:
        return self.left + cell[0] * self.pitch, self.top + cell[1] * self.pitch

    def centre(self, cell: Cell) -> tuple[int, int]:
        x, y = self.corner(cell)
        return x + self.side // 2, y + self.side // 2

    def cell_at(self, x: int, y: int) -> Cell | None:
        (column, across), (row, down) = divmod(x - self.left, self.pitch), divmod(y - self.top, self.pitch)
        return (column, row) if max(across, down) < self.side else None

    def view(self, canvas: Canvas, cell: Cell) -> Canvas:
        x, y = self.corner(cell)
        return canvas[y : y + self.side, x : x + self.side]


def cells(rows: Sequence[str]) -> dict[Cell, str]:
    """Each character of a layout by (column, row), in reading order."""
    return {(column, row): sign for row, text in enumerate(rows) for column, sign in enumerate(text)}


def blank(colour: int) -> Canvas:
    return np.full((SIDE, SIDE), colour, dtype=np.int8)


def stencil(*rows: str) -> NDArray[np.bool_]:
    return np.array([[sign == "#" for sign in row] for row in rows])


def draw_bar(strip: Canvas, spent: int, budget: int, *, full: int, empty: int) -> None:
    """A bar that drains from the right."""
    strip[:] = full
    strip[:, SIDE - SIDE * spent // budget :] = empty
