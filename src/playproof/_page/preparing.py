"""Works out all that a run's summary, archive and page are made from."""

import io
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from playproof._errors import BadInput, FalseClaim
from playproof._inputs import warn
from playproof._language.worker import in_worker
from playproof._page.analysis import ModelAnalysis, analyse
from playproof._prove.game_file import GameFile, generate
from playproof._record.lines import read_file
from playproof._store import run as names
from playproof._store.packing import pack
from playproof._store.run import Run, sha256, to_json
from playproof._store.summary import Summary, summarise


@dataclass(frozen=True)
class PreparedRun:
    """`failure` says why a run with a model has no `analysis`. A stale proof is left out of the rest.

    So is one with a `false_claim`, which its own data contradicts.
    """

    run: Run
    summary: Summary
    archive: bytes
    archived_files: int
    analysis: ModelAnalysis | None
    file: GameFile | None
    failure: str
    has_stale_proof: bool
    false_claim: str


def prepare(run: Run, files: Mapping[str, bytes]) -> PreparedRun:
    false_claim = ""
    try:
        analysis, file, failure = _analysed(run)
    except FalseClaim as error:
        warn(false_claim := str(error))
        analysis, file, failure = _analysed(replace(run, stored_proof=None))
    is_stale = file is None and names.LEAN in files
    run = run if file else replace(run, stored_proof=None)
    summary = summarise(run, run.proof, file.coverage if file else None)
    kept = {name: data for name, data in files.items() if file or name not in names.PROOF_FILES}
    kept[names.SUMMARY] = to_json(summary)
    if is_stale:  # The proof may have been the only sign that the model was edited.
        kept[names.ABOUT] = to_json(run.about)
    return PreparedRun(
        run, summary, pack(kept), len(kept) + 1, analysis, file, failure, is_stale, false_claim
    )


def archives_for(folder: Path, prepared: PreparedRun) -> dict[str, bytes]:
    """The new archive. If only the old one has a proof, it is kept too: nothing else may have its model."""
    path, kept = folder / names.ARCHIVE, {}
    if not prepared.run.proof and path.is_file():
        old = read_file(path)
        with suppress(zipfile.BadZipFile):
            if names.LEAN in zipfile.ZipFile(io.BytesIO(old)).namelist():
                kept[f"earlier/archive-{sha256(old)[:8]}.zip"] = old
    return kept | {names.ARCHIVE: prepared.archive}


def _analysed(run: Run) -> tuple[ModelAnalysis | None, GameFile | None, str]:
    """A model that fails on an uncertified level costs the page its model, and the run nothing."""
    claims = run.proof.claims if run.proof else None
    if run.model is None:
        return None, None, ""
    try:
        return *in_worker(analyse, run.model, run.record, claims), ""
    except BadInput as error:
        failure = str(error)
    warn(f"the page cannot show the model: {failure}")
    try:
        return None, in_worker(generate, run.model, run.record, claims) if claims else None, failure
    except BadInput:
        return None, None, failure
