"""A Lean file in the making: its text in sections, the theorems that it states, and shared definitions."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from playproof._language import tree
from playproof._language.model import EVERY_PIXEL, Level, picture_of
from playproof._language.program import Program
from playproof._language.types import Declared, RecordType, Value
from playproof._lean.names import Names, docstring, qualified
from playproof._lean.to_lean_terms import Terms
from playproof._record.screens import Screen
from playproof._record.steps import CLICK_ID, RESET_ID

DECIDE = "by decide +kernel"


@dataclass(frozen=True)
class Theorem:
    """`owner` is the item of the claims that it comes from: ("finding", 2), ("derived", 0), ("replay", 0)."""

    name: str
    statement: str
    doc: str
    owner: tuple[str, int]


@dataclass
class Document:
    """Definitions that several theorems need are written once, in `data`, ahead of all the `sections`."""

    program: Program
    roots: list[Declared] = field(default_factory=list)
    lemmas: set[str] = field(default_factory=set)
    data: list[str] = field(default_factory=list)
    sections: dict[tuple[str, int], list[str]] = field(default_factory=dict)
    theorems: list[Theorem] = field(default_factory=list)
    printed: list[str] = field(default_factory=list)
    _named: dict[str, dict[Hashable, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.roots += [self.program.board, self.program.state, *self.program.compiled_roots]
        self.terms = Terms(Names((), outside=True))
        self.types = f"{qualified(self.program.board)} {qualified(self.program.state)}"
        self.state_type = qualified(self.program.state)

    def begin(self, kind: str, index: int = 0) -> None:
        self._owner = (kind, index)
        self.sections[self._owner] = []

    def write(self, *paragraphs: str) -> None:
        self.sections[self._owner] += paragraphs

    def theorem(self, name: str, statement: str, proof: str, doc: str) -> None:
        """A theorem that the file exists to state, as opposed to a step towards one."""
        self.theorems.append(Theorem(name, statement, doc, self._owner))
        self.write(f"{docstring(doc)}\ntheorem {name} : {statement} :=\n  {proof}")

    def use(self, function: tree.Function) -> str:
        if function.name not in {root.name for root in self.roots}:
            self.roots.append(function)
        return qualified(function)

    def tie(self, name: str, text: str) -> str:
        """A definition that holds proofs. It goes in the first section to need it."""
        if name not in self._named.setdefault("tie", {}):
            self._named["tie"][name] = name
            self.write(f"def {name} {text}")
        return name

    def screen(self, screen: Screen) -> str:
        return self._shared("screen", screen, lambda: f"Screen := nat_lit {picture_of(screen).colours:#x}")

    def pixels(self, mask: int) -> str:
        return (
            "everyPixel"
            if mask == EVERY_PIXEL
            else self._shared("drawn", mask, lambda: f"Screen := nat_lit {mask:#x}")
        )

    def state(self, state: Value) -> str:
        return self._value("state", self.program.state, state)

    def level(self, level: Level) -> str:
        parts = f"⟨{self._value('board', self.program.board, level.board)}, {self.state(level.fresh)}⟩"
        return self._shared("layout", level, lambda: f"Level {self.types} := {parts}")

    def _value(self, prefix: str, kind: RecordType, value: Value) -> str:
        return self._shared(prefix, value, lambda: f"{qualified(kind)} := {self.terms.value(kind, value)}")

    def game(self, rivals: tuple[str, ...] = ()) -> str:
        if not rivals:
            return "game"
        for rule in self.program.theory(rivals).rules:  # A rival of a tick rule has a loop of its own.
            self.use(rule.guard)
            self.use(rule.body)
        doc = docstring(f"The model, with its rivals {', '.join(rivals)} in place.")
        return self._shared("rival", rivals, lambda: game_text(self.program.theory(rivals)), doc + "\n")

    def _shared(self, prefix: str, key: Hashable, text: Callable[[], str], doc: str = "") -> str:
        names = self._named.setdefault(prefix, {})
        if key not in names:
            names[key] = f"{prefix}{len(names) + 1}"
            self.data.append(f"{doc}def {names[key]} : {text()}")
        return names[key]


def game_text(program: Program) -> str:
    """The type and fields of the model's `Game`."""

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


def input_text(action: tuple[int, int, int]) -> str:
    number, x, y = action
    return f".click {x} {y}" if number == CLICK_ID else ".reset" if number == RESET_ID else f".action{number}"


def list_text(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def every(proofs: Iterable[str]) -> str:
    """A proof of `Every`, from one for each item."""
    listed = ",\n    ".join([*proofs, "trivial"])
    return f"⟨{listed}⟩" if listed != "trivial" else listed
