"""Writes what runs show the world: each one's summary, archive and page, and a site of several."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from playproof._errors import BadInput
from playproof._inputs import Place, open_record, stored_files, warn
from playproof._language.worker import one_worker
from playproof._page.html import run_page
from playproof._page.images import GIF, replay_gif
from playproof._page.preparing import PreparedRun, archives_for, prepare
from playproof._page.site import add_to_site, refuse_foreign_folder
from playproof._progress import Progress, silent
from playproof._record.writing import encode_play
from playproof._store import run as names
from playproof._store.folder import RunFolder, later_play, run_files
from playproof._store.run import Run, to_json
from playproof._store.summary import Summary

MAX_NOTE_LETTERS = 300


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
    note: str | None = None,
    progress: Progress = silent,
) -> PublishResult:
    """Rewrite the pages of run folders, or with `out` add folders, archives and recordings to a site.

    `game` gives the runs its baselines, and a recording its missing frames. On a site, `note` stands
    beside their scores. Nothing is written until every run has been read.
    """
    paths = [Path(run) for run in runs]
    _refuse_bad_request(paths, out, note)
    with ExitStack() as stack:
        stack.enter_context(one_worker())
        distinct = {path.resolve(): path for path in paths}.values()
        locked = {path: stack.enter_context(RunFolder(path)) for path in distinct if out is None}
        prepared = {}
        for path in dict.fromkeys(paths):
            progress(f"Publishing {path}")
            prepared[path] = prepare(*_opened(path, game, games))
            if prepared[path].has_stale_proof:
                warn(f"the proof in {path} is stale, so the page claims none; `playproof certify` renews it")
        for path, folder in locked.items():
            if game is not None or prepared[path].has_stale_proof:
                folder.save_about(prepared[path].run.about)
            _write_derived_files(folder, prepared[path])
            if gif:
                folder.write(GIF, replay_gif(prepared[path].run.record))
    added = [(_run_name(path), prepared[path]) for path in paths]
    folders = paths if out is None else add_to_site(Path(out), added, gif, note)
    return PublishResult(
        index=None if out is None else Path(out, names.PAGE).absolute(),
        pages=tuple((folder / names.PAGE).absolute() for folder in folders),
        gifs=tuple((folder / GIF).absolute() for folder in folders if gif),
    )


def refresh(folder: RunFolder, run: Run) -> Summary:
    """Bring the derived files up to date with the run."""
    prepared = prepare(run, run_files(folder.path))
    _write_derived_files(folder, prepared)
    return prepared.summary


def _refuse_bad_request(paths: Sequence[Path], out: Place | None, note: str | None) -> None:
    if not paths:
        raise BadInput("name at least one run to publish")
    if note and len(note) > MAX_NOTE_LETTERS:
        raise BadInput(f"a note may have at most {MAX_NOTE_LETTERS} characters")
    if out is not None:
        refuse_foreign_folder(Path(out))
    elif note is not None:
        raise BadInput("a note is kept by a site, so --note needs --out")
    elif file := next(filter(Path.is_file, paths), None):
        raise BadInput(f"{file} is not a run folder, so publishing it needs --out")


def _write_derived_files(folder: RunFolder, prepared: PreparedRun) -> None:
    files = archives_for(folder.path, prepared)
    files |= {names.SUMMARY: to_json(prepared.summary), names.PAGE: run_page(prepared)}
    for name, data in files.items():
        folder.write(name, data)


def _opened(path: Path, game: Place | None, games: Place | None) -> tuple[Run, Mapping[str, bytes]]:
    """A run and the files of its archive."""
    run = open_record(path, game, games)
    about = {names.ABOUT: to_json(run.about)}
    if (files := stored_files(path)) is not None:
        return run, files if game is None else {**files, **about}
    first, *later = (encode_play(run.about.game, play) for play in run.record.plays)
    plays = {later_play(number): data for number, data in enumerate(later, 2)}
    return run, {**about, names.RECORDING: first, **plays}


def _run_name(path: Path) -> str:
    path = path.resolve()
    return (path.parent if path.name == names.ARCHIVE else path).name
