"""Opens what a user names: records, games, models and screens."""

import sys
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

from playproof._errors import BadInput
from playproof._games.find import find_game
from playproof._games.game import GameSource
from playproof._games.matching import confirm, is_partial, lacks_won_boards, rebuild
from playproof._language.program import MAX_MODEL_BYTES, parse_model
from playproof._record.reading import NeedsGame, read_rows, record_of
from playproof._record.screens import Screen
from playproof._record.steps import Record
from playproof._store.archive import SUMS, unpack
from playproof._store.folder import parse_run, run_files
from playproof._store.run import ABOUT, ARCHIVE, About, Run

type Place = str | PathLike[str]

_MAX_SCREEN_BYTES = 16 << 20
_ZIP_MAGIC = b"PK\x03\x04"


class ModelFile:
    """A model that is in the model language. `load_model` makes one."""

    def __init__(self, source: str, name: str) -> None:
        program = parse_model(source, name)
        self.source: str = program.source
        self.rules: tuple[str, ...] = tuple(rule.name for rule in program.written_rules)
        self.laws: tuple[str, ...] = tuple(law.name for law in program.laws)
        self.rivals: tuple[str, ...] = tuple(rival.name for rival in program.rivals)


def load_model(path: Place) -> ModelFile:
    """Read a model file and check its types, without running any of it."""
    return ModelFile(read_source(path), str(path))


def read_source(path: Place) -> str:
    """The text of a file in the model language."""
    data = _read(Path(path), MAX_MODEL_BYTES)
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text") from None


def model_source(model: Place | ModelFile) -> str:
    return (model if isinstance(model, ModelFile) else load_model(model)).source


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


def open_game(game: Place | GameSource, games: Place | None) -> GameSource:
    if isinstance(game, str | PathLike):
        return find_game(
            game if isinstance(game, str) else Path(game), None if games is None else Path(games), warn
        )
    return game


def open_record(
    record: Place, game: Place | GameSource | None = None, games: Place | None = None, *, compare: bool = True
) -> Run:
    """A run folder, an archive or a recording. With the game, one needs no frames and gets a score.

    It must then be a record of that game. A caller that replays it anyway may turn `compare` off.
    """
    path, source = Path(record), None if game is None else open_game(game, games)
    if (files := stored_files(path)) is not None:
        run = parse_run(files, str(path), warn)
    else:
        found, rebuilt = _recording(path, source)
        run, compare = Run(About(found.game, "nobody"), found), compare and not rebuilt
    if source is None:
        return run
    if compare:
        confirm(source, run.about.seed, run.record, str(path), warn)
    return replace(run, about=replace(run.about, baselines=source.baselines))


def stored_files(path: Path) -> dict[str, bytes] | None:
    """The files of a run folder, or of an archive under any name, zipped or not. None for any other file."""
    if not path.is_dir():
        return unpack(path) if _is_zip(path) else None
    if (path / ABOUT).exists():
        return run_files(path)
    unzipped = list(path.glob(f"*/{SUMS}"))  # Unzipping often adds a folder.
    if len(unzipped) == 1:
        return run_files(unzipped[0].parent)
    return unpack(path) if (path / ARCHIVE).is_file() else run_files(path)


def _is_zip(path: Path) -> bool:
    """The suffix counts too, so that a damaged archive is not reported as a bad recording."""
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            if file.read(len(_ZIP_MAGIC)) == _ZIP_MAGIC:
                return True
    return path.suffix.lower() == ".zip"


def _recording(path: Path, source: GameSource | None) -> tuple[Record, bool]:
    """The record, and whether the game had to rebuild it."""
    rows = read_rows(path, warn=warn)
    if source is None:
        record = record_of(rows, str(path))
        if not record.plays[0].opening.win_levels:
            warn(f"{path} does not say how many levels there are, so the total shows as 0: give the game")
        if lacks_won_boards(record):
            warn(
                f"{path} has only the next level's screen for a level-up: give the game to get the won board"
            )
        return record, False
    with suppress(NeedsGame):
        record = record_of(rows, str(path))
        if not is_partial(record):
            return record, False
    return rebuild(source, 0, rows, str(path)), True


def read_screen(path: Place) -> Screen:
    """A JSON grid of 64 rows, or an image in the official palette at any whole scale."""
    from playproof._record.screen_files import parse_screen_file

    return parse_screen_file(_read(Path(path), _MAX_SCREEN_BYTES), str(path))


def _read(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise BadInput(f"{path} is larger than the limit of {limit >> 20} MB")
    return data
