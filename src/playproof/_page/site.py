"""A site: an index of runs, and a folder for each with its page and its archive."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from playproof._errors import BadInput, FalseClaim
from playproof._inputs import warn
from playproof._page.html import SIGNATURE, index_page, run_page
from playproof._page.images import GIF, replay_gif
from playproof._page.index_rows import IndexRow, index_row
from playproof._page.preparing import PreparedRun, archives_for, prepare
from playproof._page.replacing import locked, replace_files
from playproof._record.lines import read_file
from playproof._store import run as names
from playproof._store.archive import unpack
from playproof._store.folder import parse_run
from playproof._store.run import Run, from_json, to_json

CONTENTS = "site.json"

_LONGEST_FOLDER_NAME = 60


@dataclass(frozen=True)
class SiteContents:
    """The index's rows, so that adding a run need not open the others."""

    rows: tuple[IndexRow, ...]


def add_to_site(
    out: Path, runs: Sequence[tuple[str, PreparedRun]], gif: bool, note: str | None, credit: str | None = None
) -> list[Path]:
    """Each run comes with the name of the folder or file that it is from. Gives their folders in the site.

    `note` stands beside their scores and `credit` at the foot. With None, a run keeps the one that it had.
    """
    with locked(out):
        rows, files, folders = _present_rows(out), dict[str, bytes](), list[str]()
        for source, prepared in runs:
            folder = _folder_for(out, source, prepared, rows, folders)
            old = rows.get(folder)
            row = replace(
                index_row(prepared, folder),
                source=source,
                note=note if note is not None else old.note if old else "",
                credit=credit if credit is not None else old.credit if old else "",
                has_gif=gif or bool(old and old.has_gif),
            )
            files |= {f"{folder}/{name}": data for name, data in _run_files(out, prepared, row).items()}
            rows[folder] = row
            folders.append(folder)
        files[names.PAGE] = index_page(list(rows.values()))
        files[CONTENTS] = to_json(SiteContents(tuple(rows.values())))
        replace_files(out, files)
    return [out / folder for folder in folders]


def refuse_foreign_folder(folder: Path) -> None:
    """A site may replace its own pages, and nothing else."""
    if (folder / names.ABOUT).exists():
        raise BadInput(f"{folder} is a run folder; choose another place for the site")
    if not _has_our_page(folder):
        for path in (folder / names.PAGE, folder / CONTENTS):
            if path.exists():
                raise BadInput(f"{path} was not written by playproof; choose another place for the site")


def _run_files(out: Path, prepared: PreparedRun, row: IndexRow) -> dict[str, bytes]:
    page = {names.PAGE: run_page(prepared, in_site=True, note=row.note, credit=row.credit)}
    gif = {GIF: replay_gif(prepared.run.record)} if row.has_gif else {}
    return page | archives_for(out / row.folder, prepared) | gif


def _has_our_page(folder: Path) -> bool:
    page = folder / names.PAGE
    return page.is_file() and SIGNATURE.encode() in read_file(page)


def _present_rows(out: Path) -> dict[str, IndexRow]:
    """A folder that is not listed, as in a site by an older playproof, is read from its archive."""
    folders = [archive.parent for archive in sorted(out.glob(f"*/{names.ARCHIVE}"))]
    ours = [path.name for path in folders if _has_our_page(path) and not (path / names.ABOUT).exists()]
    rows = {}
    with suppress(BadInput):
        listed = from_json(SiteContents, read_file(out / CONTENTS), CONTENTS).rows
        rows = {row.folder: row for row in listed if row.folder in ours}
    for name in (name for name in ours if name not in rows):
        if found := _published(out / name):
            rows[name] = replace(index_row(prepare(*found), name), has_gif=(out / name / GIF).exists())
    return rows


def _published(folder: Path) -> tuple[Run, dict[str, bytes]] | None:
    try:
        files = unpack(folder / names.ARCHIVE)
        return parse_run(files, str(folder), warn), files
    except (BadInput, FalseClaim) as error:
        warn(f"{folder} is left as it is, since its archive cannot be read: {error}")
        return None


def _folder_for(
    out: Path, source: str, prepared: PreparedRun, rows: dict[str, IndexRow], taken: Sequence[str]
) -> str:
    """The folder that this run was published in before, or else a new one."""
    run = prepared.run
    for row in rows.values():
        if row.game == run.about.game and row.folder not in taken:
            if read_file(out / row.folder / names.ARCHIVE) == prepared.archive:
                return row.folder
            old = _published(out / row.folder)
            if old and _continues(run, old[0]) and (row.source in (source, "") or old[0].model == run.model):
                return row.folder
    stem = "-".join(re.findall(r"[a-z0-9]+", run.about.game.lower()))[:_LONGEST_FOLDER_NAME] or "game"
    for name in (stem if number == 1 else f"{stem}-{number}" for number in count(1)):
        if name not in rows:
            refuse_foreign_folder(out / name)
            if not (out / name / names.ARCHIVE).exists():
                break
    return name


def _continues(run: Run, old: Run) -> bool:
    """It has every step that the old one has, so nothing that was played is lost."""
    return len(run.record.plays) >= len(old.record.plays) and all(
        play.opening == earlier.opening and play.steps[: len(earlier.steps)] == earlier.steps
        for play, earlier in zip(run.record.plays, old.record.plays)
    )
