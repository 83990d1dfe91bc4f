"""`certify` and `learn`: from a record and a model to a run that Lean has checked."""

from dataclasses import replace
from pathlib import Path

from playproof._certify.questions import WAITING, asked_of
from playproof._errors import BadInput, LeanUnavailable, Undecided
from playproof._inputs import ModelFile, Place, model_source, open_record, warn
from playproof._language.worker import in_worker, one_worker
from playproof._lean import LEAN_VERSION
from playproof._lean.toolchain import ensure_toolchain
from playproof._page.publishing import refresh
from playproof._progress import Progress, silent
from playproof._prove.certificates import Table, certificate_of
from playproof._prove.checking import Rejected, check_file
from playproof._prove.game_file import generate
from playproof._prove.prover import claims_of
from playproof._record.blank_wins import blank_wins, blank_wins_note
from playproof._record.book import Book, Entry, Moment
from playproof._simplify.rewrites import pruned
from playproof._store import run as names
from playproof._store.claims import Claims, Finding
from playproof._store.facts import Facts
from playproof._store.folder import RunFolder, read_claims, refuse_if_used, written_by
from playproof._store.run import OwnCheck, Proof, Run, sha256
from playproof._store.summary import Summary
from playproof._verify.claiming import GENERATOR


def certify(
    record: Place,
    model: Place | ModelFile | None = None,
    out: Place | None = None,
    *,
    game: Place | None = None,
    games: Place | None = None,
    progress: Progress = silent,
) -> Summary:
    """Certify and publish a model on a record. With no `out`, a run folder is certified where it is."""
    source = None if model is None else model_source(model)
    if out is None or (Path(out).is_dir() and Path(record).exists() and Path(out).samefile(record)):
        if not Path(record).is_dir():
            raise BadInput(f"{record} is not a run folder, so certifying it needs --out")
        with RunFolder(Path(record)) as folder:
            run = folder.read(warn)
            if source not in (None, run.model):
                run = replace_model(folder, run, source or "", names.GIVEN)
            return finish(folder, run, progress=progress)
    refuse_if_used(Path(out))
    run = open_record(record, game, games)
    if source not in (None, run.model):
        run = Run(replace(run.about, author=names.GIVEN), run.record, source)
    if run.model is None:
        raise BadInput(f"{record} has no model: give one with --model, or use `learn`")
    return _stored(run, Path(out), True, progress)


def learn(
    record: Place,
    out: Place,
    *,
    game: Place | None = None,
    games: Place | None = None,
    proof: bool = True,
    progress: Progress = silent,
) -> Summary:
    """Have the built-in learner write a model from a record, then certify and publish it."""
    from playproof._learn import Learner

    refuse_if_used(Path(out))
    run, learner = open_record(record, game, games), Learner()
    progress(f"Learning from {sum(len(play.steps) for play in run.record.plays):,} steps")
    learner.study(run.record)
    model, book = pruned(learner.source(), run.record, learner.book())
    learned = written_by(names.LEARNER, model, Run(run.about, run.record, book=book))
    return _stored(learned, Path(out), proof, progress)


@one_worker()
def finish(folder: RunFolder, run: Run, *, proof: bool = True, progress: Progress = silent) -> Summary:
    """Certify a run that is saved in its folder, and publish it. If Lean fails, the rest is still written."""
    if proof and run.model is None:
        raise BadInput(f"{folder.path} has no model: give one with --model, or use `learn`")
    if blank := blank_wins(run.record.plays):
        warn(blank_wins_note(blank))
        run = replace(run, about=Facts(blank_wins=blank).added_to(run.about))
        folder.save_about(run.about)
    try:
        run = _certified(folder, run, progress) if proof else run
    except Undecided as error:
        refresh(folder, run)
        raise Undecided(
            f"{error}\nThe run and its page are saved in {folder.path}, but not certified"
        ) from None
    except LeanUnavailable as error:
        refresh(folder, run)
        raise LeanUnavailable(
            f"{error}\nThe run is saved, but not certified. "
            f"Once Lean is there, run: playproof certify {folder.path}"
        ) from None
    progress("Writing the archive and the page")
    return refresh(folder, run)


def replace_model(folder: RunFolder, run: Run, source: str, author: str) -> Run:
    """Put another model in the run. One by another author is kept under `earlier/`."""
    if run.model is not None and (run.author != author or author != names.LEARNER):
        folder.write(f"earlier/model-{sha256(run.model.encode())[:8]}.py", run.model.encode())
    run = written_by(author, source, run)
    folder.save_model(source)
    folder.save_about(run.about)
    return run


def _stored(run: Run, out: Path, proof: bool, progress: Progress) -> Summary:
    with RunFolder.create(out, run.about) as folder:
        for number, play in enumerate(run.record.plays, 1):
            folder.save_play(number, run.about.game, play)
        folder.save_model(run.model or "")
        folder.save_book(run.book)
        if run.stored_proof:
            folder.save_proof(run.stored_proof)
        return finish(folder, run, proof=proof, progress=progress)


def _certified(folder: RunFolder, run: Run, progress: Progress) -> Run:
    before = read_claims(folder.path)
    progress("Checking the model, and looking for shortest wins")
    remarks, claims = in_worker(claims_of, run.model, run.record, asked_of(folder))
    for remark in remarks:
        warn(remark)
    proof = None
    while claims.visits and proof is None:
        lean = ensure_toolchain().lean
        file = in_worker(generate, run.model, run.record, claims)
        progress(f"Lean is checking {len(file.theorems)} theorems about {file.replayed.steps:,} steps")
        try:
            result = check_file(lean, file)
            proof = Proof(
                claims, file.text, OwnCheck(GENERATOR, LEAN_VERSION, sha256(file.text.encode()), result)
            )
        except Rejected as rejection:
            if _forgets_in_vain(claims, rejection):
                progress("Looking again, for tables that leave no field out")
                _, claims = in_worker(claims_of, run.model, run.record, asked_of(folder), False)
            else:
                claims = _without_extras(claims, rejection)
    run = replace(run, stored_proof=proof, book=_noting_withdrawals(run, before, claims))
    folder.save_about(run.about)
    folder.save_book(run.book)
    if proof:
        folder.save_proof(proof)
        folder.remove(WAITING)
    else:
        folder.remove(*names.PROOF_FILES)
    return run


def _forgets_in_vain(claims: Claims, rejection: Rejected) -> bool:
    failed = (claims.findings[index] for kind, index in rejection.owners if kind == "finding")
    certificates = (certificate_of(argument) for finding in failed for argument in finding.arguments)
    return any(isinstance(table, Table) and table.forget for table in certificates)


def _without_extras(claims: Claims, rejection: Rejected) -> Claims:
    """A lemma's tie to an unusual model may fail. That costs one theorem, never the record's certificate."""
    owners = rejection.owners
    if not owners or any(kind not in ("derived", "finding", "rival") for kind, _ in owners):
        raise rejection
    warn(f"some theorems are left out: {rejection}")

    def lemmas(finding: Finding) -> set[object]:
        return {type(certificate_of(argument)) for argument in finding.arguments}

    # Findings of one kind share their tie, so Lean would reject the others in turn.
    failed = [lemmas(claims.findings[index]) for kind, index in owners if kind == "finding"]
    rival_failed = any(kind == "rival" for kind, _ in owners)
    lost = [f for f in claims.findings if lemmas(f) in failed or (rival_failed and f.rules_out_wins)]
    minima = (f.question.level for f in lost if f.question.screen is None and f.minimum is not None)
    return replace(
        claims,
        derived=tuple(item for index, item in enumerate(claims.derived) if ("derived", index) not in owners),
        findings=tuple(finding for finding in claims.findings if finding not in lost),
        open_minima=claims.open_minima | dict.fromkeys(minima, "Lean did not accept our proof. Try `prove`."),
    )


def _noting_withdrawals(run: Run, before: Claims, after: Claims) -> Book:
    def claim(finding: Finding) -> object:
        return finding.question, finding.verdict, finding.minimum

    now = Moment(len(run.record.plays), len(run.record.plays[-1].steps))
    answered = {finding.question for finding in after.findings}
    entries = [
        Entry(f"level{old.question.level}", "withdrawn", f"No longer proved: {old.statement}", now)
        for old in before.findings
        if claim(old) not in map(claim, after.findings) and old.rules_out_wins
        if old.asked or old.question.screen is None or old.question in answered
    ]
    return replace(run.book, entries=(*run.book.entries, *entries))
