"""`prove`: decide a level or a new screen, and have the kernel check the answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from playproof._certify.altering import altered_screen
from playproof._certify.certifying import finish
from playproof._certify.questions import keep_for_later
from playproof._errors import BadInput
from playproof._inputs import Place, read_screen, warn
from playproof._language.program import parse_model
from playproof._language.worker import in_worker, one_worker
from playproof._lean.toolchain import ensure_toolchain
from playproof._page.publishing import refresh
from playproof._progress import Progress, silent
from playproof._prove.advice import why_no_minimum
from playproof._prove.checking import Rejected, axioms_line, check_file
from playproof._prove.game_file import generate, generate_part
from playproof._prove.prover import answer
from playproof._prove.rivals import scope_of
from playproof._prove.table_cost import milliseconds
from playproof._prove.values import screen_digits
from playproof._record.limits import MAX_STEPS
from playproof._record.steps import Action
from playproof._store.claims import Claims, Finding, Premise, Question, Verdict
from playproof._store.folder import RunFolder
from playproof._store.grades import Grade
from playproof._store.run import LeanCheck, Proof, Run, sha256
from playproof._store.summary import grade_in
from playproof._verify.claiming import GENERATOR
from playproof._verify.kernel import ALLOWED_AXIOMS
from playproof._verify.of_runs import screen_asked


@dataclass(frozen=True, kw_only=True)
class ProveResult:
    """`scope` says under which theories the verdict holds, and `experiment` what would settle a doubt."""

    level: int
    verdict: Verdict
    actions: tuple[Action, ...] | None
    minimum: int | None
    reason: str
    scope: str
    premises: tuple[Premise, ...]
    experiment: str | None
    theorems: tuple[str, ...]
    grade: Grade
    shortest_by_search: bool


def prove(
    run: Place,
    level: int,
    *,
    screen: Place | None = None,
    within: int | None = None,
    alter: Sequence[str] = (),
    proof: bool = True,
    progress: Progress = silent,
) -> ProveResult:
    """Decide a recorded level or a new screen of it. What is proved joins the run's archive and page.

    With `proof=False` Lean does not run: the result has no theorems, and the next `certify` proves it.
    """
    if level < 1:
        raise BadInput("levels count from 1")
    if within is not None and not 0 <= within <= MAX_STEPS:
        raise BadInput(f"the number of actions must be from 0 to {MAX_STEPS:,}")
    question = Question(level, None if screen is None else screen_digits(read_screen(screen)), within)
    with RunFolder(Path(run)) as folder:
        return prove_in(folder, question, progress, alter) if proof else decide_in(folder, question, alter)


@one_worker()
def prove_in(
    folder: RunFolder, question: Question, progress: Progress, alter: Sequence[str] = ()
) -> ProveResult:
    run = folder.read(warn)
    if alter:
        question = _altered(run, question, alter)
    if run.proof is None or run.proof.check.generator != GENERATOR:
        finish(folder, run, progress=progress)
        run = folder.read(warn)
    finding, checked = checked_answer(run, question, progress)
    theorems: tuple[str, ...] = ()
    if checked and run.proof:
        theorems = _add(folder, run, run.proof, finding, checked)
    return _result(run, finding, theorems)


def decide_in(folder: RunFolder, question: Question, alter: Sequence[str]) -> ProveResult:
    """Without Lean."""
    run = folder.read(warn)
    if run.model is None:
        raise BadInput(f"{folder.path} has no model: give one with `write`, or use `learn`")
    question = _altered(run, question, alter) if alter else question
    finding = in_worker(answer, run.model, run.record, question, False)
    if finding.verdict != "unknown":
        keep_for_later(folder, question)
    return _result(run, replace(finding, minimum=None), ())


def _result(run: Run, finding: Finding, theorems: tuple[str, ...]) -> ProveResult:
    level = finding.question.level
    return ProveResult(
        level=level,
        verdict=finding.verdict,
        actions=None if finding.win is None else tuple(Action(*action) for action in finding.win),
        minimum=finding.minimum,
        reason=finding.reason,
        scope=scope_of(finding),
        premises=finding.premises,
        experiment=finding.experiment,
        theorems=theorems,
        grade=grade_in(run, run.proof.claims if run.proof else Claims(), level),
        shortest_by_search=finding.shortest_by_search,
    )


def _altered(run: Run, question: Question, alter: Sequence[str]) -> Question:
    if question.screen is None and all(visit.level != question.level for _, visit in run.record.visits()):
        raise BadInput(f"the record never reaches level {question.level}, so it has no screen to alter")
    return replace(question, screen=screen_digits(altered_screen(screen_asked(run.record, question), alter)))


def checked_answer(run: Run, question: Question, progress: Progress) -> tuple[Finding, LeanCheck | None]:
    """If Lean cannot tie a lemma to the model, the search is made again with plain tables alone."""
    spent = milliseconds(f for f in run.proof.claims.findings if f.question != question) if run.proof else 0
    for plain in (False, True):
        progress("Searching for a win or a certificate")
        finding = in_worker(answer, run.model, run.record, question, plain, spent)
        if finding.verdict == "unknown":
            return finding, None
        progress("Lean is checking the answer")
        # Lean has already replayed a certified level.
        replay = question.screen is None and not (run.proof and question.level in run.proof.claims.levels)
        file = in_worker(generate_part, run.model, run.record, Claims(findings=(finding,)), replay)
        try:
            return finding, check_file(ensure_toolchain().lean, file)
        except Rejected as rejection:
            reason = str(rejection)
    return replace(finding, verdict="unknown", minimum=None, arguments=(), reason=reason, marks=()), None


def _add(folder: RunFolder, run: Run, proof: Proof, finding: Finding, checked: LeanCheck) -> tuple[str, ...]:
    others = tuple(old for old in proof.claims.findings if old.question != finding.question)
    claims = replace(
        proof.claims, findings=(*others, finding), open_minima=_still_open(run, proof.claims, finding)
    )
    file = in_worker(generate, run.model, run.record, claims)
    whole = proof.check.result
    axioms = tuple(axiom for axiom in ALLOWED_AXIOMS if axiom in (*whole.axioms, *checked.axioms))
    result = replace(
        whole, axioms=axioms, output=whole.output.replace(axioms_line(whole.axioms), axioms_line(axioms))
    )
    own = replace(proof.check, sha256=sha256(file.text.encode()), result=result, later=proof.check.later + 1)
    proof = Proof(claims, file.text, own)
    folder.save_proof(proof)
    refresh(folder, replace(run, stored_proof=proof))
    mine = [theorem for theorem in file.theorems if theorem.owner == ("finding", len(others))]
    return tuple(f"{theorem.name} : {theorem.statement}" for theorem in mine)


def _still_open(run: Run, claims: Claims, finding: Finding) -> dict[int, str]:
    level, advice = finding.question.level, dict(claims.open_minima)
    if finding.question.screen is None and finding.minimum is not None:
        advice.pop(level, None)
    elif finding.question == Question(level) and level in advice:
        advice[level] = why_no_minimum(parse_model(run.model or ""), level, finding)
    return advice
