"""The versions of a model that the record cannot tell apart, and proofs that it refutes the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from playproof._check import VisitVerdict, check_visit
from playproof._errors import FalseClaim
from playproof._language.model import Model
from playproof._prove.proof_text import DECIDE, ProofText
from playproof._record.steps import Record
from playproof._store.claims import Finding
from playproof._verify.of_runs import Mix, mixes
from playproof._verify.statements import Owner


@dataclass(frozen=True)
class Theory:
    rivals: Mix
    model: Model

    def __str__(self) -> str:
        return f"the rival {' with '.join(self.rivals)}" if self.rivals else "the model"


def fitting_theories(model: Model, record: Record, certified: Sequence[VisitVerdict]) -> list[Theory] | None:
    """The model, then each mix of its rivals that explains the certified visits too. None if too many."""
    if (every := mixes(model.program)) is None:
        return None
    rivals = (_theory(model, mix) for mix in every[1:])
    return [Theory((), model), *(rival for rival in rivals if not _misses(rival, record, certified))]


def write_refutation(
    text: ProofText, owner: Owner, model: Model, mix: Mix, record: Record, certified: Sequence[VisitVerdict]
) -> None:
    """The kernel plays up to the wrong step, so the earliest in any visit is the cheapest."""
    (name,), theory = text.begin(owner), _theory(model, mix)
    if not (misses := _misses(theory, record, certified)):
        raise FalseClaim(f"wins are ruled out, but not under {theory}, which fits the record too")
    step, visit = min(misses)
    text.prove(name, f"fun fits => Game.misfit {step} ({DECIDE}) fits{'.2' * visit}.1")


def _theory(model: Model, mix: Mix) -> Theory:
    """Lean cannot see that a law which stays in Python is broken, so no such law refutes a rival."""
    program = replace(model.program.theory(mix), laws=model.program.compiled_laws)
    return Theory(mix, Model(program, model.runner))


def _misses(theory: Theory, record: Record, certified: Sequence[VisitVerdict]) -> list[tuple[int, int]]:
    """For each visit that it gets wrong, the first wrong step and the visit, both counted from 0."""
    visits = {(play, visit.level): visit for play, visit in record.visits()}
    found = []
    for index, known in enumerate(certified):
        visit = visits[known.play, known.number]
        verdict = check_visit(theory.model, known.play, visit, known.level, known.start, reread=False)
        wrong = [0] if verdict.opening_wrong else [n for n, step in enumerate(verdict.steps) if step.wrong]
        found += [(step, index) for step in wrong[:1]]
    return found


def scope_of(finding: Finding) -> str:
    """Under which theories a verdict holds."""
    rivals = dict.fromkeys(name for argument in finding.arguments for name in argument.rivals)
    if not rivals:
        return "under this model alone"
    return f"under this model and each rival that fits the record ({', '.join(rivals)})"
