"""Claims about all states that follow from what the rules read and write, and their proofs."""

from collections.abc import Iterable, Iterator

from playproof._language import flow, tree
from playproof._language.model import NO_TARGET, Aimed, Model
from playproof._language.program import Program
from playproof._language.rules import Guarded
from playproof._language.types import INT, Many, blank
from playproof._lean.names import qualified, safe
from playproof._prove.proof_text import ProofText, every
from playproof._record.steps import CLICK_ID, KEY_IDS
from playproof._store.claims import Derived
from playproof._verify.of_states import ACTIONS, view
from playproof._verify.statements import Owner

# For each class of action: a member, and the fields that vary within it.
_ACTIONS = {
    **{f"action{key}": (Aimed(key), set[str]()) for key in KEY_IDS},
    "miss": (Aimed(CLICK_ID, target=NO_TARGET), {"x", "y"}),
    "click": (Aimed(CLICK_ID), {"x", "y", "target"}),
}


def derivable(model: Model, offered: Iterable[int]) -> Iterator[Derived]:
    program = model.program
    for rule in program.rules:
        if kept := _kept(program, [rule]):
            yield Derived("rule", rule.name, kept)
    for subject, (action, _) in _ACTIONS.items():
        live = [rule for rule in program.rules if not _never_fires(model, rule, subject)]
        if action.id in offered and program.rules and (kept := _kept(program, live)):
            yield Derived("action", subject, kept)
    for field in program.state.fields:
        if is_conserved(program, field) and field not in _kept(program, program.rules):
            yield Derived("conserved", "counts", (field,))


def is_conserved(program: Program, field: str) -> bool:
    is_cells = program.state.fields[field] == Many(INT)
    return is_cells and all(flow.rearranges(rule.body, field) for rule in program.rules)


def write_derived(text: ProofText, owner: Owner, model: Model, derived: Derived) -> None:
    (name,), program = text.begin(owner), model.program
    if derived.kind == "conserved":
        text.prove(name, f"fun board => {conservation_proof(text, program, derived.fields[0], 'board')}")
    elif derived.kind == "rule":
        body = next(rule.body for rule in program.rules if rule.name == derived.subject)
        text.prove(name, f"fun _ _ _ => {by_unfolding(program, body)}")
    else:
        text.prove(name, _unchanged_proof(text, model, derived))


def _unchanged_proof(text: ProofText, model: Model, derived: Derived) -> str:
    variables, action, _ = ACTIONS[derived.subject]
    function = f"(fun state : {text.state_type} => {view(derived, 'state')})"
    proofs = (
        "fun _ => rfl"
        if _never_fires(model, rule, derived.subject)
        else f"Game.fire_keeps {function} fun _ => {by_unfolding(model.program, rule.body)}"
        for rule in model.program.rules
    )
    return (
        f"fun board state{variables} => Game.apply_keeps {function} (rules := game.rules) (board := board)\n"
        f"    (action := {action}) {every(proofs)} state"
    )


def conservation_proof(text: ProofText, program: Program, field: str, board: str) -> str:
    function = f"(fun state : {text.state_type} => tally state.{safe(field)})"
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
    action, varying = _ACTIONS[subject]
    if (returned := flow.result(rule.guard)) is None:
        return False
    test = flow.excerpt(rule.guard, flow.chained(returned)[0], "first_test")
    if (
        flow.reads(test, 0)
        or flow.reads(test, 1)
        or flow.reads(test, 2) & (varying and {flow.WHOLE, *varying})
    ):
        return False
    return not model.runner.function(test)(blank(model.program.board), blank(model.program.state), action)
