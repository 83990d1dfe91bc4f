"""`verify`: re-check an archive from its data alone. No Lean text from it is run, and nor is `read`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from playproof._errors import BadInput, FalseClaim
from playproof._games.game import GameSource
from playproof._games.replay import first_difference
from playproof._inputs import Place, open_game, warn
from playproof._language.model import load
from playproof._language.worker import in_worker
from playproof._lean.toolchain import ensure_toolchain
from playproof._progress import Progress, silent
from playproof._prove.game_file import GENERATOR, GameFile, generate
from playproof._prove.kernel import LeanCheck, check_file
from playproof._prove.theories import fitting_theories
from playproof._record.steps import Record
from playproof._store import run as names
from playproof._store.archive import unpack
from playproof._store.claims import Claims, Start
from playproof._store.run import Proof, Run, parse_run, sha256, to_json
from playproof._store.summary import Summary, summarise


@dataclass(frozen=True, kw_only=True)
class VerifyResult:
    """`lean_compared` is false for an archive from an older generator, whose claims were proved afresh."""

    summary: Summary
    theorems: tuple[str, ...]
    axioms: tuple[str, ...]
    lean_compared: bool
    replayed_on_game: bool
    cpu_seconds: float
    peak_megabytes: int


def verify(
    archive: Place, *, game: Place | None = None, games: Place | None = None, progress: Progress = silent
) -> VerifyResult:
    """Re-check an archive, or a run folder's. Raises `FalseClaim` if anything in it does not hold."""
    path = Path(archive) / names.ARCHIVE if Path(archive).is_dir() else Path(archive)
    files = unpack(path)
    run, source = parse_run(files, str(path), warn), None if game is None else open_game(game, games)
    proof = run.stored_proof
    if proof is None or run.model is None or not proof.claims.visits:
        raise FalseClaim(f"{path} certifies no level, so there is nothing to verify")
    if proof.check.generator > GENERATOR:
        raise BadInput(f"{path} was made by a later playproof; upgrade this one")
    progress("Generating the Lean afresh")
    try:
        file = in_worker(_regenerate, run.model, run.record, proof.claims)
    except BadInput as error:
        raise FalseClaim(f"the archive's claims cannot be stated: {error}") from None
    compared = proof.check.generator == GENERATOR
    if compared:
        _compare_lean(proof.lean, file.text)
    summary = summarise(run, proof, file.replayed)
    _compare_summary(files, summary)
    if proof.check.sha256 != sha256(proof.lean.encode()):
        raise FalseClaim(f"{names.CHECK} records the check of another {names.LEAN}")
    if source:
        progress("Replaying the actions on the game")
        _compare_game(run, source)
    progress(f"Lean is checking {len(file.theorems)} theorems, and leanchecker is replaying them")
    result = check_file(ensure_toolchain(), file, replay=True)
    if compared:
        _compare_check(proof, result)
    return VerifyResult(
        summary=summary,
        theorems=tuple(f"{theorem.name} : {theorem.statement}" for theorem in file.theorems),
        axioms=result.axioms,
        lean_compared=compared,
        replayed_on_game=source is not None,
        cpu_seconds=result.cpu_seconds,
        peak_megabytes=result.peak_megabytes,
    )


def _regenerate(source: str, record: Record, claims: Claims) -> GameFile:
    """Lean would reject a wrong step too, but Python can say which and why."""
    file = generate(source, record, claims)
    if wrong := file.replayed.first_wrong:
        raise FalseClaim(f"the model and the record disagree at {wrong}")
    _compare_starts(record, claims)
    excluding = [f for f in claims.findings if f.verdict != "winnable" or f.minimum is not None]
    theories = fitting_theories(load(source), record, file.replayed.visits) if excluding else []
    if theories is None:
        raise FalseClaim("wins are ruled out, but the model has too many rivals for that to be checked")
    for finding in excluding:
        for theory in theories:
            if theory.rivals not in (argument.rivals for argument in finding.arguments):
                raise FalseClaim(f"not proved under {theory}, which fits the record too: {finding.statement}")
    return file


def _compare_starts(record: Record, claims: Claims) -> None:
    """A board may hold facts that no pixel shows. They must not change from one theorem to the next."""
    openings = {(play, visit.level): visit.opening for play, visit in record.visits()}
    boards: dict[tuple[int, bytes], Start] = {}
    for visit in claims.visits:
        first = boards.setdefault((visit.level, openings[visit.play, visit.level]), visit.start)
        if (first.board, first.fresh) != (visit.start.board, visit.start.fresh):
            raise FalseClaim(f"two plays give level {visit.level} different boards for one screen")
    starts = {visit.level: visit.start for visit in reversed(claims.visits)}
    for finding in claims.findings:
        level = finding.question.level
        if finding.question.screen is None and finding.start != starts.get(level, finding.start):
            raise FalseClaim(f"a theorem about level {level} does not begin at that level's certified start")


def _compare_lean(shipped: str, generated: str) -> None:
    for number, (one, other) in enumerate(zip_longest(shipped.split("\n"), generated.split("\n")), 1):
        if one == other:
            continue
        if one and other and other.startswith("SHA-256 of the ") and one.split(":")[0] == other.split(":")[0]:
            what = other.removeprefix("SHA-256 of ").split(":")[0]
            raise FalseClaim(f"{names.LEAN} was not generated from this archive: {what} changed since")
        raise FalseClaim(
            f"{names.LEAN} is not what the archive's data generates: line {number} is {one!r:.160}, "
            f"and should be {other!r:.160}"
        )


def _compare_summary(files: Mapping[str, bytes], summary: Summary) -> None:
    try:
        shipped = dict(json.loads(files[names.SUMMARY]))
    except (KeyError, ValueError, TypeError, RecursionError):
        raise FalseClaim(f"{names.SUMMARY} is missing or is not a JSON object") from None
    for key, value in json.loads(to_json(summary)).items():
        if shipped.get(key) != value:
            raise FalseClaim(
                f"{names.SUMMARY} gives {key} as {shipped.get(key)!r:.100}, but the run gives {value!r:.100}"
            )


def _compare_check(proof: Proof, result: LeanCheck) -> None:
    claimed = proof.check.result
    if claimed.axioms != result.axioms:
        raise FalseClaim(
            f"the archive lists the axioms {list(claimed.axioms)}, but Lean used {list(result.axioms)}"
        )
    if claimed.output != result.output:
        raise FalseClaim(f"{names.CHECK} misquotes the guard hits and axioms. Lean printed:\n{result.output}")


def _compare_game(run: Run, source: GameSource) -> None:
    for number, play in enumerate(run.record.plays, 1):
        if difference := first_difference(source, run.about.seed, play):
            raise FalseClaim(f"play {number} is not what {source.id} does: {difference}")
    if run.about.baselines not in (None, source.baselines):
        raise FalseClaim(f"the score rests on other human baselines than those of {source.id}")
