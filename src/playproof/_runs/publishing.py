"""Writes what a run folder shows the world: its summary, its archive and its page."""

from playproof._language.worker import in_worker
from playproof._proof.game_file import generate
from playproof._store import run as names
from playproof._store.archive import pack
from playproof._store.folder import RunFolder, run_files
from playproof._store.run import Run, to_json
from playproof._store.summary import Summary, summarise


def refresh(folder: RunFolder, run: Run) -> Summary:
    """Bring the derived files up to date with the run. A stale proof stays out of all of them."""
    proof = run.proof
    file = in_worker(generate, run.model, run.record, proof.claims) if proof else None
    summary = summarise(run, proof, file.replayed if file else None)
    folder.write(names.SUMMARY, to_json(summary))
    if not proof:
        folder.remove(names.LEAN, names.TOOLCHAIN, names.CHECK)
    files = {name: data for name, data in run_files(folder.path).items() if proof or name != names.CLAIMS}
    folder.write(names.ARCHIVE, pack(files))
    return summary
