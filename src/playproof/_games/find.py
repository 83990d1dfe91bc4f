"""From what a user calls a game to a source of plays. Nothing here runs a game's code."""

import os
import re
from pathlib import Path

from playproof._errors import BadInput
from playproof._games.game import GameSource
from playproof._games.local import LocalSource
from playproof._games.metadata import METADATA, Metadata, counts_of, read_metadata
from playproof._games.missing_imports import ExplainedGameFile
from playproof._games.practice import PRACTICE_GAMES
from playproof._games.score import usable_baselines
from playproof._record.reading import Warn

_MAX_DEPTH = 3  # Enough for environment_files/<id>/<version>.
_MAX_FOLDERS = 20_000
_SIDE_FILE = re.compile(r"[._].*|test_.*|.*_test|conftest|setup")


def find_game(name: str | Path, games_dir: Path | None = None, warn: Warn = lambda _: None) -> GameSource:
    """An id under `games_dir`, a practice game, or the path of a game's file or of a folder above it."""
    text = str(name)
    if games_dir is not None and (files := _files_called(text, games_dir)):
        return _source(_only(files, f"{games_dir} holds several versions of {text}"), warn)
    if isinstance(name, str) and name in PRACTICE_GAMES:
        return PRACTICE_GAMES[name]
    path = Path(os.path.expanduser(text))
    if text and os.path.isdir(path):
        if files := game_files(path) or _game_file_in(path):
            return _source(_only(files, f"{path} holds several games"), warn)
        if others := _main_files(_python_files(path)):
            raise BadInput(f"{path} holds no game that its name or a {METADATA} names: {_name_one(others)}")
        raise BadInput(f"{path} holds no game: expected <id>.py beside a {METADATA}")
    if os.path.isfile(path):
        if path.suffix.lower() != ".py":
            raise BadInput(f"{path} is not a game: expected a .py file or a folder")
        return _source(path, warn)
    searched = "" if games_dir is None else f", an id under {games_dir}"
    raise BadInput(
        f"there is no game {text!r}: it is not a file, a folder{searched} "
        f"or a practice game ({', '.join(PRACTICE_GAMES)})"
    )


def find_games(name: str | Path, games_dir: Path | None = None) -> tuple[GameSource, ...]:
    """As `find_game`, but a folder may hold many."""
    is_folder = os.path.isdir(name) and not (isinstance(name, str) and name in PRACTICE_GAMES)
    return (list_games(Path(name)) if is_folder else ()) or (find_game(name, games_dir),)


def list_games(games_dir: Path) -> tuple[GameSource, ...]:
    """Every game in the toolkit's layout under a folder, in order of id."""
    return tuple(sorted(map(_source, game_files(games_dir)), key=lambda source: source.id))


def _only(files: list[Path], problem: str) -> Path:
    if len(files) > 1:
        raise BadInput(f"{problem}: {_name_one(files)}")
    return files[0]


def _name_one(files: list[Path]) -> str:
    return f"name one of {', '.join(map(str, files[:3]))}{', ...' if len(files) > 3 else ''}"


def _files_called(name: str, root: Path) -> list[Path]:
    """By file name or id. Failing that, in any letter case, and with the id's version left out."""
    names = {
        file: (file.stem, _readable_metadata(file.parent).game_id or file.stem) for file in game_files(root)
    }
    return [file for file, known in names.items() if name in known] or [
        file
        for file, (stem, game_id) in names.items()
        if name.casefold() in map(str.casefold, (stem, game_id, game_id.partition("-")[0]))
    ]


def game_files(root: Path) -> list[Path]:
    if not os.path.isdir(root):
        raise BadInput(f"{root} is not a folder")
    files: list[Path] = []
    for count, (walked, below, names) in enumerate(os.walk(root, followlinks=True)):
        folder = Path(walked)
        if count > _MAX_FOLDERS:
            raise BadInput(f"{root} has more than {_MAX_FOLDERS:,} folders: name one nearer to the games")
        found = _game_file_in(folder) if METADATA in map(str.lower, names) else []
        files += found
        deepest = bool(found) or len(folder.relative_to(root).parts) == _MAX_DEPTH
        below[:] = [] if deepest else sorted(name for name in below if not name.startswith((".", "__")))
    return files


def _game_file_in(folder: Path) -> list[Path]:
    """The file that the metadata names, or that is named after the folder's parent or the folder.

    Failing those, it is the only one, tests and other side files apart.
    """
    metadata, files, here = _readable_metadata(folder), _python_files(folder), folder.absolute()
    game_id = metadata.game_id
    by_id = (game_id, game_id.partition("-")[0], game_id[:4])  # The toolkit takes four letters.
    for stem in (metadata.class_name, *by_id, here.parent.name, here.name):
        if named := [file for file in files if _letters(file.stem) == _letters(stem)]:
            return [min(named, key=lambda file: file.stem not in (stem, stem.lower()))]
    files = _main_files(files) or files
    return files if len(files) == 1 else []


def _main_files(files: list[Path]) -> list[Path]:
    return [file for file in files if not _SIDE_FILE.fullmatch(file.stem)]


def _letters(name: str) -> str:
    """So that the class `MyGame` and the id `my-game` both name my_game.py."""
    return name[:1].casefold() + re.sub("[-_ ]", "", name[1:]).casefold()


def _python_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.py", case_sensitive=False))


def _readable_metadata(folder: Path) -> Metadata:
    try:
        return read_metadata(folder)
    except BadInput:  # One game's broken metadata must not hide the others.
        return Metadata()


def _source(file: Path, warn: Warn = lambda _: None) -> LocalSource:
    metadata = read_metadata(file.parent)
    game_id, counts = metadata.game_id or file.stem, counts_of(metadata.baselines)
    if not game_id.isprintable():
        raise BadInput(f"the name of {file} is not printable text, so it cannot be the game's id")
    if metadata.baselines and counts is None:
        warn(f"baseline_actions beside {file} is not a list of whole numbers, so there is no score")
    build = ExplainedGameFile(file.absolute(), metadata.class_name or file.stem.capitalize())
    return LocalSource(game_id, usable_baselines(counts), build)
