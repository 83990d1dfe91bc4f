"""The half of Game.lean that says what is claimed: the model, the data and one definition for each claim."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from playproof._language import tree
from playproof._language.program import Program
from playproof._language.types import RecordType, Value
from playproof._lean.names import Names, docstring, qualified
from playproof._lean.prelude import compiled
from playproof._lean.to_lean_terms import Terms
from playproof._record.screens import PIXELS, SIDE, Screen
from playproof._record.steps import CLICK_ID, RESET_ID
from playproof._store.claims import Input, Json, Start
from playproof._verify.values import decode
from playproof.model._pictures import _pack

type Owner = tuple[str, int]
"""The item of the claims that something comes from: ("replay", 0), ("derived", 3) or ("finding", 2)."""


@dataclass(frozen=True)
class Theorem:
    """Game.lean defines `Claim.NAME` as the statement, and later proves it as `NAME`."""

    name: str
    statement: str
    doc: str
    owner: Owner


class Statements:
    """Collects claims. Data that several need is defined once, and these methods give its name."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.theorems: list[Theorem] = []
        self.definitions: list[str] = []
        self.roots = [program.board, program.state, *program.compiled_roots]
        self.types = f"{qualified(program.board)} {qualified(program.state)}"
        self.terms = Terms(Names((), outside=True))
        self.names: dict[str, dict[Hashable, str]] = {}
        self._latest: dict[str, int] = {}

    def claim(self, owner: Owner, name: str, statement: str, doc: str) -> None:
        self.theorems.append(Theorem(name, statement, doc, owner))

    def screen(self, screen: Screen) -> str:
        return self._shared("screen", screen, lambda: self._as_change("screen", _pack(screen)))

    def pixels(self, mask: int) -> str:
        if mask == (1 << 4 * PIXELS) - 1:
            return "everyPixel"
        return self._shared("drawn", mask, lambda: self._as_change("drawn", mask))

    def state(self, state: Json) -> str:
        return self._value("state", self.program.state, state)

    def level(self, start: Start) -> str:
        parts = f"⟨{self._value('board', self.program.board, start.board)}, {self.state(start.fresh)}⟩"
        return self._shared("layout", parts, lambda: f"Level {self.types} := {parts}")

    def route(self, actions: tuple[Input, ...]) -> str:
        return self._shared("route", actions, lambda: f"List Input := {list_text(map(input_text, actions))}")

    def game(self, rivals: tuple[str, ...] = ()) -> str:
        """The model, with these rivals in place."""
        theory = self.program.theory(rivals)
        self.roots += theory.compiled_roots  # A rival of a tick rule has a loop of its own.
        return self._shared("rival", rivals, lambda: _game(theory)) if rivals else "game"

    def text(self) -> str:
        """What follows the prelude. `protected` keeps a rule's name from hiding any other."""
        model = compiled(self.roots)
        paragraphs = [
            "/-! ## The model, compiled from model.py -/",
            model.library(),
            model.model(),
            f"def game : {_game(self.program)}",
            "/-! ## Screens, boards, states and the record -/",
            "\n".join(f"noncomputable {text}" for text in self.definitions),
            "/-! ## The claims -/",
            *(
                f"{docstring(theorem.doc)}\nprotected def Claim.{theorem.name} : Prop := {theorem.statement}"
                for theorem in self.theorems
            ),
        ]
        return "".join(paragraph + "\n\n" for paragraph in paragraphs)

    def _as_change(self, prefix: str, pixels: int) -> str:
        """Lean reads a long number in quadratic time, so most screens are given by how they differ."""
        count = len(self.names[prefix]) - 1
        name, before = (f"{prefix}{count}", self._latest[prefix]) if count % 16 else ("0", 0)
        self._latest[prefix], change = pixels, f"{pixels ^ before:0{PIXELS}x}"
        rows = (change[SIDE * (SIDE - 1 - y) :][:SIDE] + f"{y:02x}" for y in range(SIDE))
        changed = [row for row in rows if row[:SIDE].strip("0")]
        return f"Screen := Screen.xorRows {name} (nat_lit {len(changed)}) (nat_lit 0x0{''.join(changed)})"

    def _value(self, prefix: str, kind: RecordType, data: Json) -> str:
        value: Value = decode(kind, data)
        return self._shared(prefix, value, lambda: f"{qualified(kind)} := {self.terms.value(kind, value)}")

    def _shared(self, prefix: str, key: Hashable, text: Callable[[], str]) -> str:
        names = self.names.setdefault(prefix, {})
        if key not in names:
            names[key] = f"{prefix}{len(names) + 1}"
            self.definitions.append(f"def {names[key]} : {text()}")
        return names[key]


def input_text(action: Input) -> str:
    number, x, y = action
    return f".click {x} {y}" if number == CLICK_ID else ".reset" if number == RESET_ID else f".action{number}"


def list_text(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def _game(program: Program) -> str:
    def name(function: tree.Function | None, default: str = "") -> str:
        return qualified(function) if function else default

    rules = ",\n    ".join(f"⟨{name(rule.guard)}, {name(rule.body)}⟩" for rule in program.rules)
    laws = ",\n    ".join(f"⟨{name(law.guard)}, {name(law.body)}⟩" for law in program.compiled_laws)
    return "\n  ".join(
        [
            f"Game {qualified(program.board)} {qualified(program.state)} where",
            f"targets := {name(program.targets, 'fun _ _ => []')}",
            f"rules := [{rules}]",
            f"laws := [{laws}]",
            f"wins := {name(program.wins, 'fun _ _ => false')}",
            f"loses := {name(program.loses, 'fun _ _ => false')}",
            f"enter := {name(program.enter, 'fun _ fresh _ => fresh')}",
            f"draw := {name(program.draw)}",
        ]
    )
