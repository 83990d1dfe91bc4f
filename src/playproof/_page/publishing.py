"""Writes what runs show the world: each one's summary, archive and page, and a site of several."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from playproof._errors import BadInput, FalseClaim
from playproof._inputs import Place, open_record, stored_files, warn
from playproof._language.worker import in_worker
from playproof._page.analysis import ModelAnalysis, analyse
from playproof._page.html import SIGNATURE, PreparedRun, gallery_page, listing_of, run_page
from playproof._page.images import replay_gif
from playproof._progress import Progress, silent
from playproof._prove.game_file import GameFile, generate
from playproof._record.writing import encode_play
from playproof._store import run as names
from playproof._store.archive import pack
from playproof._store.folder import RunFolder, parse_run, run_files, write_file
from playproof._store.run import Run, later_play, to_json
from playproof._store.summary import Summary, summarise

GIF = "replay.gif"

_LONGEST_FOLDER_NAME = 60


@dataclass(frozen=True, kw_only=True)
class PublishResult:
    """`pages` and `gifs` are in the order of the runs. `index` is the gallery, if there is one."""

    index: Path | None
    pages: tuple[Path, ...]
    gifs: tuple[Path, ...]


def publish(
    *runs: Place,
    out: Place | None = None,
    gif: bool = False,
    game: Place | None = None,
    games: Place | None = None,
    progress: Progress = silent,
) -> PublishResult:
    """Rewrite the pages of run folders, or with `out` write a site of folders, archives and recordings."""
    paths, index = [Path(run) for run in runs], None
    if not paths:
        raise BadInput("name at least one run to publish")
    if out is None:
        if game is not None:
            raise BadInput("--game needs --out")
        folders = _in_place(paths, gif, progress)
    else:
        folders, index = _site(paths, Path(out), gif, game, games, progress), Path(out, names.PAGE).absolute()
    return PublishResult(
        index=index,
        pages=tuple((folder / names.PAGE).absolute() for folder in folders),
        gifs=tuple((folder / GIF).absolute() for folder in folders if gif),
    )


def refresh(folder: RunFolder, run: Run) -> Summary:
    """Bring the derived files up to date with the run. A stale proof stays out of all of them."""
    prepared = _prepared(run, run_files(folder.path))
    folder.write(names.SUMMARY, to_json(prepared.summary))
    if not run.proof:
        folder.remove(names.LEAN, names.TOOLCHAIN, names.CHECK)
    folder.write(names.ARCHIVE, prepared.archive)
    folder.write(names.PAGE, run_page(prepared))
    return prepared.summary


def _in_place(paths: Sequence[Path], gif: bool, progress: Progress) -> Sequence[Path]:
    for path in paths:
        if path.is_file():
            raise BadInput(f"{path} is not a run folder, so publishing it needs --out")
    for path in paths:
        progress(f"Publishing {path}")
        with RunFolder(path) as folder:
            run = folder.read(warn)
            refresh(folder, run)
            if gif:
                folder.write(GIF, replay_gif(run.record))
    return paths


def _site(
    paths: Sequence[Path], out: Path, gif: bool, game: Place | None, games: Place | None, progress: Progress
) -> Sequence[Path]:
    _refuse_to_overwrite(out)
    folders: list[Path] = []
    listings = []
    for path in paths:
        progress(f"Publishing {path}")
        run, files = _opened(path, game, games)
        prepared, folder = _prepared(run, files), _free_folder(out, run.about.game, folders)
        _refuse_to_overwrite(folder)
        write_file(folder / names.PAGE, run_page(prepared, in_gallery=True))
        write_file(folder / names.ARCHIVE, prepared.archive)
        if gif:
            write_file(folder / GIF, replay_gif(run.record))
        folders.append(folder)
        listings.append(listing_of(prepared, folder.name, gif))
    write_file(out / names.PAGE, gallery_page(listings))
    return folders


def _opened(path: Path, game: Place | None, games: Place | None) -> tuple[Run, Mapping[str, bytes]]:
    """A run and the files of its archive."""
    if (files := stored_files(path)) is not None:
        return parse_run(files, str(path), warn), files
    run = open_record(path, game, games)
    first, *later = (encode_play(run.about.game, play) for play in run.record.plays)
    plays = {later_play(number): data for number, data in enumerate(later, 2)}
    return run, {names.ABOUT: to_json(run.about), names.RECORDING: first, **plays}


def _prepared(run: Run, files: Mapping[str, bytes]) -> PreparedRun:
    found, file, failure = _analysed(run)
    run = run if file else replace(run, stored_proof=None)
    summary = summarise(run, run.proof, file.coverage if file else None)
    kept = {name: data for name, data in files.items() if file or name not in names.PROOF_FILES}
    kept[names.SUMMARY] = to_json(summary)
    return PreparedRun(run, summary, pack(kept), len(kept) + 1, found, file, failure)


def _analysed(run: Run) -> tuple[ModelAnalysis | None, GameFile | None, str]:
    """A model that fails on an uncertified level costs the page its model, and the run nothing."""
    claims = run.proof.claims if run.proof else None
    if run.model is None:
        return None, None, ""
    try:
        return *in_worker(analyse, run.model, run.record, claims), ""
    except (BadInput, FalseClaim) as error:
        failure = str(error)
    warn(f"the page cannot show the model: {failure}")
    try:
        return None, in_worker(generate, run.model, run.record, claims) if claims else None, failure
    except (BadInput, FalseClaim):
        return None, None, failure


def _free_folder(out: Path, game: str, taken: Sequence[Path]) -> Path:
    stem = "-".join(re.findall(r"[a-z0-9]+", game.lower()))[:_LONGEST_FOLDER_NAME] or "game"
    folders = (out / (stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(folder for folder in folders if folder not in taken)


def _refuse_to_overwrite(folder: Path) -> None:
    """A site may replace an earlier one, and nothing else."""
    page = folder / names.PAGE
    if (folder / names.ABOUT).exists():
        raise BadInput(f"{folder} is a run folder; choose another place for the site")
    if page.is_file() and SIGNATURE.encode() not in page.read_bytes():
        raise BadInput(f"{page} was not written by playproof; choose another place for the site")
