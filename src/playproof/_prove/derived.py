"""Theorems about all states that follow from what the rules read and write."""

from collections.abc import Iterable, Iterator

from playproof._errors import BadInput
from playproof._language import flow, tree
from playproof._language.model import NO_TARGET, Aimed, Model
from playproof._language.program import Program
from playproof._language.rules import Guarded
from playproof._language.types import INT, Many, blank
from playproof._lean.names import qualified, safe
from playproof._prove.document import Document, every
from playproof._record.steps import CLICK_ID, KEY_IDS
from playproof._store.claims import Derived

# For each class of action: a member, the fields that vary within it, its Lean, and its words.
_ACTIONS = {
    **{f"action{key}": (Aimed(key), set[str](), f"(Game.key {key})", f"ACTION{key}") for key in KEY_IDS},
    "miss": (Aimed(CLICK_ID, target=NO_TARGET), {"x", "y"}, "⟨6, x, y, -1⟩", "A click on no target"),
    "click": (Aimed(CLICK_ID), {"x", "y", "target"}, "⟨6, x, y, target⟩", "A click"),
}


def derivable(model: Model, offered: Iterable[int]) -> Iterator[Derived]:
    program = model.program
    for rule in program.rules:
        if kept := _kept(program, [rule]):
            yield Derived("rule", rule.name, kept)
    for subject, (action, *_) in _ACTIONS.items():
        live = [rule for rule in program.rules if not _never_fires(model, rule, subject)]
        if action.id in offered and program.rules and (kept := _kept(program, live)):
            yield Derived("action", subject, kept)
    for field in program.state.fields:
        if is_conserved(program, field) and field not in _kept(program, program.rules):
            yield Derived("conserved", "counts", (field,))


def is_conserved(program: Program, field: str) -> bool:
    is_cells = program.state.fields[field] == Many(INT)
    return is_cells and all(flow.rearranges(rule.body, field) for rule in program.rules)


def write_derived(document: Document, model: Model, derived: Derived) -> None:
    program = model.program
    rules = {rule.name: rule for rule in program.rules}
    subjects = {"rule": list(rules), "action": list(_ACTIONS), "conserved": ["counts"]}[derived.kind]
    if (
        derived.subject not in subjects
        or not derived.fields
        or set(derived.fields) - program.state.fields.keys()
    ):
        raise BadInput(f"a derived theorem names what the model does not have: {derived}")
    document.lemmas.add("Runs")
    listed = ", ".join(derived.fields)
    if derived.kind == "conserved":
        document.theorem(
            f"conserves.{safe(derived.fields[0])}",
            "∀ board state action, "
            f"tally (Game.apply game.rules board state action).{safe(derived.fields[0])} "
            f"= tally state.{safe(derived.fields[0])}",
            f"fun board => {conservation_proof(document, program, derived.fields[0], 'board')}",
            f"No action changes how often any value occurs in {derived.fields[0]}.",
        )
        return
    view = ", ".join(f"{{0}}.{safe(field)}" for field in derived.fields)
    view = f"({view})" if len(derived.fields) > 1 else view
    if derived.kind == "rule":
        body = rules[derived.subject].body
        document.theorem(
            f"keeps.{safe(body.name)}",
            f"∀ board state action, let after := {qualified(body)} board state action; "
            f"{view.format('after')} = {view.format('state')}",
            f"fun _ _ _ => {by_unfolding(program, body)}",
            f"{body.name} never changes {listed}.",
        )
        return
    _, varying, action, words = _ACTIONS[derived.subject]
    function = f"(fun state : {document.state_type} => {view.format('state')})"
    proofs = (
        "fun _ => rfl"
        if _never_fires(model, rule, derived.subject)
        else f"Game.fire_keeps {function} fun _ => {by_unfolding(program, rule.body)}"
        for rule in program.rules
    )
    names = " ".join(["board", "state", *(name for name in ("x", "y", "target") if name in varying)])
    document.theorem(
        f"unchangedBy.{derived.subject}",
        f"∀ {names}, let after := Game.apply game.rules board state {action}; "
        f"{view.format('after')} = {view.format('state')}",
        f"fun {names} => Game.apply_keeps {function} (rules := game.rules) (board := board)\n"
        f"    (action := {action}) {every(proofs)} state",
        f"{words} never changes {listed}.",
    )


def conservation_proof(document: Document, program: Program, field: str, board: str) -> str:
    document.lemmas.add("Rings")
    function = f"(fun state : {document.state_type} => tally state.{safe(field)})"
    lemmas = ("Py.apply_ite tally", "Library.tally_swap", "Library.tally_rotate", "Library.tally_permute")
    proofs = (
        f"Game.fire_keeps {function} fun _ => {by_unfolding(program, rule.body, also=lemmas)}"
        for rule in program.rules
    )
    return (
        f"fun state action => Game.apply_keeps {function} (board := {board}) (by exact {every(proofs)}) state"
    )


def by_unfolding(program: Program, *roots: tree.Function, also: Iterable[str] = ()) -> str:
    """Proves an equation between fields by pushing each field into the branches of the model's `if`s."""
    unfolded = [
        qualified(item)
        for item in tree.reach(*roots)
        if isinstance(item, tree.Function) and not item.in_library
        if {program.state, Many(INT)} & {item.result, *item.parameters.values()}
    ]
    pushed = [f"Py.apply_ite {qualified(program.state)}.{safe(field)}" for field in program.state.fields]
    return f"(by first | rfl | (simp only [{', '.join([*also, *unfolded, *pushed, 'Py.ite_self'])}] <;> rfl))"


def _kept(program: Program, rules: Iterable[Guarded]) -> tuple[str, ...]:
    bodies = [rule.body for rule in rules]
    return tuple(field for field in program.state.fields if all(flow.keeps(body, field) for body in bodies))


def _never_fires(model: Model, rule: Guarded, subject: str) -> bool:
    """The guard's first test fails on this class of action, whatever the board and state."""
    action, varying, *_ = _ACTIONS[subject]
    if (returned := flow.result(rule.guard)) is None:
        return False
    test = flow.excerpt(rule.guard, flow.conjuncts(returned)[0], f"{rule.guard.name}__first_test")
    if (
        flow.reads(test, 0)
        or flow.reads(test, 1)
        or flow.reads(test, 2) & (varying and {flow.WHOLE, *varying})
    ):
        return False
    return not model.runner.function(test)(blank(model.program.board), blank(model.program.state), action)
