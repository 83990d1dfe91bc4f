"""A model file in pieces. Each mechanism writes its own, and they add up to one file."""

import re
import textwrap
from dataclasses import dataclass, fields
from typing import NamedTuple

import playproof.model
from playproof._learn.spelling import COLOUR_NAMES, WIDTH, block, call, indented, listed, row, sentence
from playproof._record.steps import UNDO_ID

SITUATION = "board: Board, state: State"
LIVES = "lives"
SCENERY = "board.scenery"
COLOURS = "tuple[Colour, ...]"
MOVE = f"{SITUATION}, action: Action"
_DOCSTRINGS = re.compile(r'""".*?"""', re.DOTALL)
_NAMES = re.compile(r"(?<![\w.])[A-Za-z_]\w*")
_CALLS = re.compile(r"(?<![\w.])(?:([a-z_]\w*)\(|when=(\w+)|([A-Z]\w*))|@(\w+)")


class Field(NamedTuple):
    """A field of the board or the state, and the expression that `read` fills it with."""

    name: str
    type: str
    value: str


class Condition(NamedTuple):
    """A test of the board and state. `clause` says it in words, without a capital or a full stop."""

    name: str
    clause: str
    test: str

    def text(self, decorator: str = "") -> str:
        return function(
            f"{self.name}({SITUATION}) -> bool", sentence(self.clause), f"return {self.test}", decorator
        )


def function(signature: str, doc: str, body: str, decorator: str = "") -> str:
    lines = textwrap.wrap(f'"""{doc}"""', WIDTH - 4)
    head = f"{decorator}\n" if decorator else ""
    return f"{head}def {signature}:\n" + indented("\n".join([*lines, textwrap.dedent(body).strip()]))


def guard(name: str, doc: str, test: str) -> str:
    return function(f"{name}({MOVE}) -> bool", doc, f"return {test}")


def key_guard(key: int) -> str:
    return guard(f"presses_{key}", f"The action is number {key}.", f"action.id == {key}")


def rule(name: str, when: str, doc: str, body: str) -> str:
    return function(f"{name}({MOVE}) -> State", doc, body, f"@rule(when={when})")


def record(decorator: str, name: str, doc: str, *lines: str) -> str:
    return f"@{decorator}\nclass {name}:\n" + indented("\n".join([f'"""{doc}"""', "", *lines]).strip())


@dataclass(frozen=True)
class Draft:
    """`goals` holds the goal and then its rivals; `losses` are joined by `or`. Repeated pieces count once.

    The scenery lies under all the layers, unless they give it a place of its own. Each of the `finishes`
    makes a new picture from the `picture` so far. `retouches` are lines that alter the `scenery` as it is
    read, and `kept` gives the fields that outlast a reset or a level.
    """

    about: tuple[str, ...] = ()
    constants: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    board: tuple[Field, ...] = ()
    state: tuple[Field, ...] = ()
    reading: tuple[str, ...] = ()
    layers: tuple[str, ...] = ()
    helpers: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    goals: tuple[Condition, ...] = ()
    losses: tuple[Condition, ...] = ()
    rival_losses: tuple[Condition, ...] = ()
    finishes: tuple[str, ...] = ()
    undrawn: tuple[str, ...] = ()
    retouches: tuple[str, ...] = ()
    kept: tuple[tuple[str, str], ...] = ()

    def __add__(self, other: "Draft") -> "Draft":
        names = [field.name for field in fields(self)]
        return Draft(*(tuple(dict.fromkeys(getattr(self, name) + getattr(other, name))) for name in names))

    def source(self) -> str:
        board = [f"{name}: {kind}" for name, kind, _ in self.board]
        state = [f"{name}: {kind}" for name, kind, _ in self.state]
        parts = [
            *self.kinds,
            record("board", "Board", "What stays fixed within a level.", *board, "scenery: Picture"),
            record("state", "State", "What changes.", *state),
            self._read(),
            self._draw(),
            *self.helpers,
            *self.rules,
            *self._enter(),
            *_with_rivals("wins", self.goals),
            *self._losing(),
        ]
        code = _DOCSTRINGS.sub("", "\n".join([*self.constants, *parts]))
        used = set(_NAMES.findall(code))
        colours = "\n".join(f"{name} = {value}" for value, name in enumerate(COLOUR_NAMES) if name in used)
        about = textwrap.fill(f'"""{" ".join(self.about) or "Nothing is understood yet."}"""', WIDTH)
        head = "\n\n".join(filter(None, [about, _imports(code), colours, "\n".join(self.constants)]))
        return "\n\n\n".join([head, *parts]) + "\n"

    def _read(self) -> str:
        state = call("fresh = State", [value for *_, value in self.state])
        board = call("bare = Board", [*(value for *_, value in self.board), "stack(())"])
        leftover = "unlike" if SCENERY in self.layers else "erase"
        lines = [f"scenery = {leftover}(screen, draw(bare, fresh))", *self.retouches]
        return function(
            "read(screen: Picture, level: int) -> tuple[Board, State]",
            "Find the objects on a screen. What they leave over is scenery.",
            "\n".join([*self.reading, state, board, *lines, "return replace(bare, scenery=scenery), fresh"]),
        )

    def _draw(self) -> str:
        layers = self.layers if SCENERY in self.layers else (SCENERY, *self.layers)
        gaps = self.undrawn[0] if len(self.undrawn) == 1 else f"stack({row(self.undrawn)})"
        *early, last = (*self.finishes, *[f"erase(picture, {gaps})"] * bool(self.undrawn)) or ("",)
        lines = [*(f"picture = {step}" for step in early), f"return {last}"] * bool(last)
        body = "\n".join([block("picture = stack(" if last else "return stack(", layers, ")"), *lines])
        but = ", less the parts that are not understood" if self.undrawn else ""
        return function(f"draw({SITUATION}) -> Picture", f"The objects and the scenery{but}.", body)

    def _enter(self) -> list[str]:
        body = call("return replace", ["fresh", *(f"{name}={value}" for name, value in self.kept)])
        signature = "enter(board: Board, fresh: State, previous: State) -> State"
        return [function(signature, "The state after a reset or a level-up.", body)] * bool(self.kept)

    def _losing(self) -> list[str]:
        if len(self.losses) < 2:
            return _with_rivals("loses", self.losses + self.rival_losses if self.losses else ())
        either = any_of("level_lost", self.losses)
        return [*(loss.text() for loss in self.losses), *_with_rivals("loses", (either, *self.rival_losses))]


DYING = Draft(
    state=(Field("dead", "bool", "False"),),
    losses=(Condition("player_dead", "the player has died", "state.dead"),),
)


def undoing(name: str, kind: str) -> Draft:
    """Undo for one field of the state. Each rule that changes the field puts its old value in `past`."""
    test = f"action.id == {UNDO_ID} and len(state.past) > 0"
    body = f"return replace(state, {name}=state.past[0], past=state.past[1:])"
    return Draft(
        state=(Field("past", f"tuple[{kind}, ...]", "()"),),
        rules=(
            guard("can_undo", "The action is undo, and a move was made.", test),
            rule("move_is_undone", "can_undo", f"Action {UNDO_ID} takes back the latest move.", body),
        ),
    )


def any_of(name: str, conditions: tuple[Condition, ...]) -> Condition:
    clause = listed([condition.clause for condition in conditions], "or")
    return Condition(name, clause, " or ".join(f"{condition.name}(board, state)" for condition in conditions))


def _with_rivals(role: str, conditions: tuple[Condition, ...]) -> list[str]:
    return [
        condition.text(f"@rival(of={conditions[0].name})" if position else f"@{role}")
        for position, condition in enumerate(conditions)
    ]


def _imports(code: str) -> str:
    called = {name for names in _CALLS.findall(code) for name in names}
    names = sorted(called & set(playproof.model.__all__))
    lines = textwrap.fill(", ".join(names) + ",", WIDTH - 4)
    return f"from playproof.model import (\n{indented(lines)}\n)"
