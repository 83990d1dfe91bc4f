"""The half of Game.lean that proves the claims, in the making."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from playproof._language import tree
from playproof._language.types import Fields
from playproof._lean.names import qualified
from playproof._lean.prelude import compiled
from playproof._lean.to_lean import Compiled
from playproof._verify.statements import Owner, Statements

DECIDE = "by decide +kernel"

LEMMA_NEEDS = {
    "Replay": (),
    "Runs": (),
    "Tables": ("Runs",),
    "Cells": ("Runs",),
    "Rings": ("Cells",),
    "Cycles": ("Cells",),
}


class ProofText:
    """Proofs in `sections`, one for each owner of claims, with the `lemmas` files that they need."""

    def __init__(self, statements: Statements) -> None:
        self.statements, self.program, self.types = statements, statements.program, statements.types
        self.state_type = qualified(self.program.state)
        self.lemmas = {"Replay"}
        self.sections: dict[Owner, list[str]] = {}
        self._stated = {theorem.name: theorem.statement for theorem in statements.theorems}
        self._excerpts: dict[str, tree.Function] = {}
        self._ties: set[str] = set()
        self._states: dict[Fields, str] = {}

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

    def tie(self, name: str, text: str) -> str:
        """A definition that holds proofs. It goes in the first section to need it."""
        if name not in self._ties:
            self._ties.add(name)
            self.write(f"def {name} {text}")
        return name

    def state(self, state: Fields) -> str:
        if name := self.statements.names["state"].get(state):
            return name
        if state not in self._states:
            self._states[state] = f"reached{len(self._states) + 1}"
            value = self.statements.terms.value(self.program.state, state)
            self.write(f"def {self._states[state]} : {self.state_type} := {value}")
        return self._states[state]

    def lemma_text(self) -> str:
        needed = set(self.lemmas)
        for name in reversed(LEMMA_NEEDS):
            needed.update(LEMMA_NEEDS[name] if name in needed else ())
        return "".join(lemma_file(name) for name in LEMMA_NEEDS if name in needed)

    def excerpt_text(self) -> str:
        if not self._excerpts:
            return ""
        roots = self.statements.roots
        return Compiled([*roots, *self._excerpts.values()], compiled(roots)).model() + "\n\n"


@cache
def lemma_file(name: str) -> str:
    return files("playproof._prove").joinpath("lemmas", f"{name}.lean").read_text(encoding="utf-8") + "\n"


def every(proofs: Iterable[str]) -> str:
    """A proof of `Every`, from one for each item."""
    listed = ",\n    ".join([*proofs, "trivial"])
    return f"⟨{listed}⟩" if listed != "trivial" else listed
