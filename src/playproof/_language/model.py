"""A model that runs. `Game.lean` in the Lean runtime gives the same meaning to the same parts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from playproof._child import watchdog
from playproof._language import tree
from playproof._language.program import Program, Rival, parse_model
from playproof._language.refusal import ModelError
from playproof._language.rules import Guarded
from playproof._language.to_python import Runner
from playproof._language.types import Boxes, Drawing, Fields
from playproof._record.screens import PIXELS, Screen
from playproof._record.steps import CLICK_ID, RESET_ID, Action, Outcome
from playproof.model import Picture
from playproof.model._pictures import _pack

EVERY_PIXEL = (1 << 4 * PIXELS) - 1
NO_TARGET = -1

type Test = Callable[[Fields, Fields], bool]
"""A question about a board and a state."""


class Level(NamedTuple):
    """What `read` makes of a screen: the fixed board, and the state that a reset starts from."""

    board: Fields
    fresh: Fields


class Aimed(NamedTuple):
    """An action as rules see it."""

    id: int
    x: int = 0
    y: int = 0
    target: int = NO_TARGET


@dataclass(frozen=True)
class RunningRule:
    name: str
    guard: Callable[[Fields, Fields, Aimed], bool]
    body: Callable[[Fields, Fields, Aimed], Fields]


@dataclass(frozen=True)
class RunningLaw:
    """`body` takes the board, the state before, the action and the state after."""

    name: str
    guard: Callable[[Fields, Fields, Aimed], bool]
    body: Callable[[Fields, Fields, Aimed, Fields], bool]


@lru_cache(maxsize=4096)
def picture_of(screen: Screen) -> Picture:
    return Picture(EVERY_PIXEL, _pack(screen))


@lru_cache(maxsize=16)
def load(source: str) -> "Model":
    program = parse_model(source)
    try:
        with watchdog():
            return Model(program)
    except (SyntaxError, RecursionError):  # Python's own compiler allows only so much nesting.
        raise ModelError("the model nests too deeply; split long expressions and nested loops") from None


class Model:
    """Steps, draws and judges states. Run a stranger's model only in the worker."""

    def __init__(self, program: Program, runner: Runner | None = None) -> None:
        self.program = program
        self.runner = runner or Runner(program.board)
        run = self.runner.function
        self.draw: Callable[[Fields, Fields], Drawing] = run(program.draw)
        self.wins: Test = self._or(program.wins, lambda board, state: False)
        self.loses: Test = self._or(program.loses, lambda board, state: False)
        self.enter: Callable[[Fields, Fields, Fields], Fields] = self._or(
            program.enter, lambda board, fresh, previous: fresh
        )
        self.targets: Callable[[Fields, Fields], Boxes] = self._or(program.targets, lambda board, state: ())
        self.rules = tuple(RunningRule(rule.name, run(rule.guard), run(rule.body)) for rule in program.rules)
        self.laws = tuple(RunningLaw(law.name, run(law.guard), run(law.body)) for law in program.laws)

    def under(self, rival: Rival) -> "Model":
        return Model(self.program.under(rival), self.runner)

    def read(self, screen: Screen, level: int) -> Level:
        return Level(*self.runner.function(self.program.read)(picture_of(screen), level))

    def reveal(self, board: Fields, before: Fields, frames: Iterable[Screen], after: Fields) -> Fields:
        """The board with what these frames of one step show of it."""
        if self.program.reveal is None:
            return board
        pictures = tuple(map(picture_of, frames))
        revealed: Fields = self.runner.function(self.program.reveal)(board, before, pictures, after)
        return revealed

    def outcome(self, board: Fields, state: Fields) -> Outcome:
        if self.wins(board, state):
            return Outcome.WON
        return Outcome.LOST if self.loses(board, state) else Outcome.PLAYING

    def shows(self, board: Fields, state: Fields, screen: Screen) -> bool:
        """Every pixel that the model draws is the screen's."""
        mask, colours = self.draw(board, state)
        return picture_of(screen).colours & mask == colours

    def aim(self, board: Fields, state: Fields, action: Action) -> Aimed:
        if action.id != CLICK_ID:
            return Aimed(action.id)
        for number, (x, y, width, height) in enumerate(self.targets(board, state)):
            if x <= action.x < x + width and y <= action.y < y + height:
                return Aimed(*action, number)
        return Aimed(*action)

    def apply(self, board: Fields, state: Fields, action: Aimed) -> Fields:
        """The rules alone, whatever the outcome so far. Searches call this."""
        for rule in self.rules:
            if rule.guard(board, state, action):
                state = rule.body(board, state, action)
        return state

    def step(self, level: Level, state: Fields, action: Action) -> tuple[Fields, tuple[int, ...]]:
        """The next state, and the positions in `rules` of those that fired. Only a reset undoes a loss."""
        outcome = self.outcome(level.board, state)
        if action.id == RESET_ID and outcome != Outcome.WON:
            return self.enter(*level, state), ()
        if outcome != Outcome.PLAYING:
            return state, ()
        aimed, fired = self.aim(level.board, state, action), []
        for position, rule in enumerate(self.rules):
            if rule.guard(level.board, state, aimed):
                state = rule.body(level.board, state, aimed)
                fired.append(position)
        return state, tuple(fired)

    def firings(
        self, board: Fields, state: Fields, action: Action, positions: Iterable[int]
    ) -> tuple[str, ...]:
        """The written rules behind the positions that `step` gave, with a tick rule once for each tick."""
        rules = self.program.rules
        if not any(rule.ticks for rule in self.program.declared_rules):
            return tuple(rule.name for position in positions for rule in rules[position].written)
        aimed, names = self.aim(board, state, action), list[str]()
        for position in positions:
            written = rules[position].written
            looped = written and written[0].ticks
            names += self._ticked(written, board, state, aimed) if looped else (rule.name for rule in written)
            state = self.rules[position].body(board, state, aimed)
        return tuple(names)

    def _ticked(
        self, rules: tuple[Guarded, ...], board: Fields, state: Fields, action: Aimed
    ) -> Iterator[str]:
        run, state = self.runner.function, self.without_history(state)
        for _ in range(rules[0].ticks):
            before = state
            for rule in rules:
                if run(rule.guard)(board, state, action):
                    state = run(rule.body)(board, state, action)
                    yield rule.name
            if state == before:
                return

    def without_history(self, state: Fields) -> Fields:
        """The state with nothing to undo."""
        return (*state[:-1], ()) if self.program.state.history else state

    def run(self, level: Level, state: Fields, actions: Iterable[Action]) -> Fields:
        for action in actions:
            state, _ = self.step(level, state, action)
        return state

    def _or[Result](
        self, function: tree.Function | None, default: Callable[..., Result]
    ) -> Callable[..., Result]:
        return self.runner.function(function) if function else default
