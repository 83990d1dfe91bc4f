"""`verify`: hands an archive, the prover, Lean and the game to the trusted check."""

from functools import partial
from pathlib import Path

from playproof._audit.grading import repeat_exhaustive
from playproof._errors import FalseClaim
from playproof._inputs import Place, open_game, warn
from playproof._language.worker import in_worker
from playproof._lean.toolchain import ensure_toolchain
from playproof._progress import Progress, silent
from playproof._prove.diagnosis import evidence_for
from playproof._store.archive import unpack
from playproof._store.folder import parse_run
from playproof._store.run import Run
from playproof._verify.check import VerifyResult, check_archive
from playproof._verify.evidence import Evidence
from playproof._verify.of_game import compare_with


def verify(
    archive: Place, *, game: Place | None = None, games: Place | None = None, progress: Progress = silent
) -> VerifyResult:
    """Re-check an archive, zipped or not, or a run folder's. Raises `FalseClaim` unless all of it holds."""
    files, source = unpack(Path(archive)), None if game is None else open_game(game, games)
    on_game = partial(compare_with, source) if source else None

    def prove(run: Run) -> Evidence:
        assert run.stored_proof
        if parse_run(files, str(archive), warn).record != run.record:
            raise FalseClaim("the recordings hold a restart or an ignored action, so each is not one play")
        return in_worker(evidence_for, run.model, run.record, run.stored_proof.claims)

    result = check_archive(files, str(archive), prove, lambda: ensure_toolchain().lean, on_game, progress)
    if source:
        repeat_exhaustive(source, parse_run(files, str(archive), warn), result.summary.grades, progress)
    return result
