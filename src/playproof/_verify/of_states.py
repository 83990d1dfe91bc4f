"""The claims about all states: what a rule or an action leaves unchanged, and what every action conserves."""

from playproof._errors import FalseClaim
from playproof._lean.names import qualified, safe
from playproof._record.steps import KEY_IDS
from playproof._store.claims import Derived
from playproof._verify.statements import Owner, Statements

ACTIONS = {
    **{f"action{key}": ("", f"(Game.key {key})", f"ACTION{key}") for key in KEY_IDS},
    "miss": (" x y", "⟨6, x, y, -1⟩", "A click on no target"),
    "click": (" x y target", "⟨6, x, y, target⟩", "A click"),
}
"""For each class of action: the variables that range over it, its Lean, and its words."""


def claim_derived(statements: Statements, owner: Owner, derived: Derived) -> None:
    program, subject, listed = statements.program, derived.subject, ", ".join(derived.fields)
    rules = {rule.name: rule.body for rule in program.rules}
    fields_exist = bool(derived.fields) and program.state.fields.keys() >= set(derived.fields)
    unchanged = f"{view(derived, 'after')} = {view(derived, 'state')}"
    match derived.kind, derived.fields:
        case "rule", _ if fields_exist and subject in rules:
            after = f"{qualified(rules[subject])} board state action"
            name, doc = f"keeps.{safe(subject)}", f"{subject} never changes {listed}."
            statement = f"∀ board state action, let after := {after}; {unchanged}"
        case "action", _ if fields_exist and subject in ACTIONS:
            variables, action, words = ACTIONS[subject]
            after = f"Game.apply game.rules board state {action}"
            name, doc = f"unchangedBy.{subject}", f"{words} never changes {listed}."
            statement = f"∀ board state{variables}, let after := {after}; {unchanged}"
        case "conserved", (field,) if fields_exist and subject == "counts":
            after = view(derived, "(Game.apply game.rules board state action)")
            name, doc = (
                f"conserves.{safe(field)}",
                f"No action changes how often any value occurs in {field}.",
            )
            statement = f"∀ board state action, tally {after} = tally {view(derived, 'state')}"
        case _:
            raise FalseClaim(f"a derived theorem names what the model does not have: {derived!r:.200}")
    statements.claim(owner, name, statement, doc)


def view(derived: Derived, state: str) -> str:
    fields = ", ".join(f"{state}.{safe(field)}" for field in derived.fields)
    return f"({fields})" if len(derived.fields) > 1 else fields
