"""The half of Game.lean that proves the claims, in the making."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from playproof._language import tree
from playproof._language.types import Fields, RecordType, Type, as_tuple, components
from playproof._lean.names import qualified, safe
from playproof._lean.prelude import compiled
from playproof._lean.to_lean import Compiled
from playproof._lean.to_lean_terms import item_of
from playproof._verify.statements import Owner, Statements

DECIDE = "by decide +kernel"

_LEMMAS = ("Replay", "Runs", "Views", "Codes", "Tables", "Cells", "Rings", "Cycles")


class ProofText:
    """Proofs in `sections`, one for each owner of claims."""

    def __init__(self, statements: Statements) -> None:
        self.statements, self.program, self.types = statements, statements.program, statements.types
        self.state_type = qualified(self.program.state)
        self.sections: dict[Owner, list[str]] = {}
        self._stated = {theorem.name: theorem.statement for theorem in statements.theorems}
        self._excerpts: dict[str, tree.Function] = {}
        self._ties: set[str] = set()
        self._states: dict[Fields, str] = {}
        self._histories: dict[Fields, str] = {(): "[]"}

    def begin(self, owner: Owner) -> list[str]:
        """Gives the names of the claims that the section must prove."""
        self._section = self.sections[owner] = []
        return [theorem.name for theorem in self.statements.theorems if theorem.owner == owner]

    def write(self, *paragraphs: str) -> None:
        self._section += paragraphs

    def prove(self, name: str, proof: str) -> None:
        """`protected` keeps a rule's or a field's name from hiding any other."""
        self.write(f"{'protected ' * ('.' in name)}theorem {name} : {self._stated[name]} :=\n  {proof}")

    def use(self, function: tree.Function) -> str:
        """The name of an excerpt from the model, which the statements do not define."""
        return qualified(self._excerpts.setdefault(function.name, function))

    def tie(self, name: str, text: str, options: str = "") -> str:
        """A definition that holds proofs. It goes in the first section to need it."""
        if name not in self._ties:
            self._ties.add(name)
            self.write(f"{options}noncomputable def {name} {text}")
        return name

    def state(self, state: Fields) -> str:
        if name := self.statements.names["state"].get(state):
            return name
        if state not in self._states:
            self._states[state] = f"reached{len(self._states) + 1}"
            fields = [
                self._history(kind, as_tuple(value))
                if name == self.program.state.history
                else self.statements.terms.value(kind, value)
                for (name, kind), value in zip(self.program.state.fields.items(), state)
            ]
            self.write(
                f"noncomputable def {self._states[state]} : {self.state_type} := ⟨{', '.join(fields)}⟩"
            )
        return self._states[state]

    def coded(self, kind: Type) -> None:
        """Says how a table reads each record within the type."""
        for inner in components(kind):
            self.coded(inner)
        if isinstance(kind, RecordType) and (name := f"{qualified(kind)}''coded") not in self._ties:
            self._ties.add(name)
            fields = [f"r.{safe(field)}" for field in kind.fields]
            parts = ", ".join(item_of("p", n, len(fields)) for n in range(len(fields)))
            spelt = "".join(f"Coded.spells width {field} <| " for field in fields)
            self.write(
                f"instance {name} : Coded {qualified(kind)} :=\n"
                f"  .via (fun r => ({', '.join(fields)})) (fun p => ⟨{parts}⟩) fun width r k => {spelt}k"
            )

    def _history(self, kind: Type, entries: Fields) -> str:
        """The undo history grows at its front, so most of it has a name already."""
        known = next(n for n in range(len(entries) + 1) if entries[n:] in self._histories)
        if known:
            terms, name = self.statements.terms, f"history{len(self._histories)}"
            newer, older = terms.value(kind, entries[:known]), self._histories[entries[known:]]
            self.write(f"noncomputable def {name} : {terms.type(kind)} := Py.append {newer} {older}")
            self._histories[entries] = name
        return self._histories[entries]

    def excerpt_text(self) -> str:
        if not self._excerpts:
            return ""
        roots = self.statements.roots
        return Compiled([*roots, *self._excerpts.values()], compiled(roots)).model() + "\n\n"


@cache
def lemmas() -> str:
    """The same for every model, so that Lean compiles them once."""
    folder = files("playproof._prove") / "lemmas"
    texts = ((folder / f"{name}.lean").read_text(encoding="utf-8") for name in _LEMMAS)
    return "\n".join(["/-! # The proofs -/\n", *texts, ""])


def every(proofs: Iterable[str]) -> str:
    """A proof of `Every`, from one for each item."""
    listed = ",\n    ".join([*proofs, "trivial"])
    return f"⟨{listed}⟩" if listed != "trivial" else listed
