"""`gallery`: build a gallery's site, verify its archives, and move runs in and out of it."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from playproof._errors import BadInput, FalseClaim
from playproof._gallery.entries import restore, store, stored_files
from playproof._inputs import warn
from playproof._language.worker import one_worker
from playproof._page.preparing import PreparedRun, prepare
from playproof._page.site import add_to_site, refuse_foreign_folder
from playproof._progress import Progress
from playproof._record.lines import read_file
from playproof._store import run as names
from playproof._store.folder import parse_run, refuse_if_used, run_files, write_file
from playproof._store.run import from_json
from playproof._verify.check import VerifyResult
from playproof._verifying import verify

SHIPPED = Path(__file__).parents[3] / "gallery"
LABELS = "labels.json"


@dataclass(frozen=True)
class GalleryLabels:
    """`note` stands beside every score, and `credit` at the foot of every page."""

    note: str = ""
    credit: str = ""


def entries_of(gallery: Path, ids: Sequence[str] = ()) -> list[Path]:
    """Each id may leave out the game's version."""
    found = sorted(path.parent for path in gallery.glob(f"*/{names.ABOUT}"))
    if not found:
        raise BadInput(f"{gallery} holds no runs. The shipped gallery is in a clone; --from names another")
    known = {name: path for path in found for name in (path.name.partition("-")[0], path.name)}
    if unknown := [name for name in ids if name not in known]:
        raise BadInput(f"{gallery} has no game {unknown[0]!r:.60}")
    return list(dict.fromkeys(known[name] for name in ids)) or found


def build_site(gallery: Path, ids: Sequence[str], out: Path, progress: Progress) -> list[Path]:
    """Gives each game's folder in the site. It needs no Lean, game or network."""
    folders, path = entries_of(gallery, ids), gallery / LABELS
    labels = from_json(GalleryLabels, read_file(path), str(path)) if path.exists() else GalleryLabels()
    refuse_foreign_folder(out)
    runs = []
    with ProcessPoolExecutor(min(len(folders), os.cpu_count() or 1)) as pool:
        for folder, prepared in zip(folders, pool.map(_prepared, folders)):
            progress(f"Rebuilt {folder.name}")
            runs.append((folder.name, prepared))
    return add_to_site(out, runs, False, labels.note, labels.credit)


def verify_site(folders: Sequence[Path], games: Path | None, progress: Progress) -> Iterator[VerifyResult]:
    """With `games`, each archive is also replayed on the game that its folder is named for."""
    for folder in folders:
        progress(f"Verifying {folder.name}")
        try:
            yield verify(folder / names.ARCHIVE, game=folder.name if games else None, games=games)
        except FalseClaim as error:
            raise FalseClaim(f"{folder.name}: {error}") from None


def add_run(gallery: Path, run_folder: Path) -> Path:
    """A game's first play is never replaced by another."""
    files = run_files(run_folder)
    run = parse_run(files, str(run_folder), warn)
    if run.proof is None:
        raise BadInput(f"{run_folder} is not certified as it stands: run `playproof certify {run_folder}`")
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", run.about.game):
        raise BadInput(f"the game's id, {run.about.game!r:.60}, cannot name a folder")
    folder = gallery / run.about.game
    if (folder / names.ABOUT).exists():
        kept = parse_run(stored_files(folder), str(folder), warn).record.plays[0].steps
        if run.record.plays[0].steps[: len(kept)] != kept:
            raise BadInput(f"{folder} holds another first play of this game; delete it to replace it")
    store(files, folder)
    return folder


def open_run(gallery: Path, name: str, out: Path) -> None:
    """Its claims come along, so that certifying it answers the same questions."""
    refuse_if_used(out)
    for file, data in stored_files(entries_of(gallery, [name])[0]).items():
        write_file(out / file, data)


def _prepared(folder: Path) -> PreparedRun:
    with one_worker():
        prepared = prepare(*restore(folder))
    if prepared.false_claim:
        raise FalseClaim(f"{folder}: {prepared.false_claim}")
    return prepared
