"""From what a user calls a game to a source of plays. Nothing here runs a game's code."""

import json
import os
from pathlib import Path
from typing import Any

from playproof._errors import BadInput
from playproof._games.game import GameSource
from playproof._games.hosted import GameFile
from playproof._games.local import LocalSource
from playproof._games.practice import PRACTICE_GAMES
from playproof._games.score import usable_baselines

_METADATA = "metadata.json"
_MAX_METADATA_BYTES = 1 << 20
_MAX_DEPTH = 3  # Enough for environment_files/<id>/<version>.
_MAX_FOLDERS = 20_000
_MAX_ID_LENGTH = 200


def find_game(name: str | Path, games_dir: Path | None = None) -> GameSource:
    """An id under `games_dir`, a practice game, or the path of a game's file or of a folder above it."""
    text = str(name)
    if games_dir is not None:
        files = [file for file in _game_files(games_dir) if text in _names(file)]
        if files:
            return _only(files, f"{games_dir} holds several versions of {text}")
    if isinstance(name, str) and name in PRACTICE_GAMES:
        return PRACTICE_GAMES[name]
    path = Path(os.path.expanduser(text))
    if text and os.path.isdir(path):
        if files := _game_files(path) or _lone_python_file(path):
            return _only(files, f"{path} holds several games")
        raise BadInput(f"{path} holds no game: expected <id>.py beside a {_METADATA}")
    if os.path.isfile(path):
        if path.suffix != ".py":
            raise BadInput(f"{path} is not a game: expected a .py file or a folder")
        return _source(path)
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
    return tuple(sorted(map(_source, _game_files(games_dir)), key=lambda source: source.id))


def _only(files: list[Path], problem: str) -> GameSource:
    if len(files) > 1:
        some = ", ".join(map(str, files[:3])) + (", ..." if len(files) > 3 else "")
        raise BadInput(f"{problem}: name one of {some}")
    return _source(files[0])


def _game_files(root: Path) -> list[Path]:
    if not os.path.isdir(root):
        raise BadInput(f"{root} is not a folder")
    files: list[Path] = []
    for count, (walked, below, names) in enumerate(os.walk(root, followlinks=True)):
        folder = Path(walked)
        if count > _MAX_FOLDERS:
            raise BadInput(f"{root} has more than {_MAX_FOLDERS:,} folders: name one nearer to the games")
        found = _game_file_in(folder, names)
        files += found
        deepest = bool(found) or len(folder.relative_to(root).parts) == _MAX_DEPTH
        below[:] = [] if deepest else sorted(name for name in below if not name.startswith("."))
    return files


def _game_file_in(folder: Path, names: list[str]) -> list[Path]:
    """The file named after the folder or its parent, or else the only one beside the metadata."""
    if _METADATA not in names:
        return []
    for stem in (folder.absolute().parent.name, folder.absolute().name):
        if f"{stem}.py" in names:
            return [folder / f"{stem}.py"]
    return _lone_python_file(folder)


def _lone_python_file(folder: Path) -> list[Path]:
    files = list(folder.glob("*.py"))
    return files if len(files) == 1 else []


def _names(file: Path) -> set[str]:
    try:
        return {file.stem, _source(file).id}
    except BadInput:  # One game's broken metadata must not hide the others.
        return {file.stem}


def _source(file: Path) -> LocalSource:
    metadata = _metadata(file.with_name(_METADATA))
    game_id = metadata.get("game_id") or file.stem
    if not isinstance(game_id, str) or not game_id.isprintable() or len(game_id) > _MAX_ID_LENGTH:
        raise BadInput(f"the id of {file} is not printable text of up to {_MAX_ID_LENGTH} characters")
    class_name = str(metadata.get("class_name") or file.stem.capitalize())
    baselines = usable_baselines(metadata.get("baseline_actions"))
    return LocalSource(game_id, baselines, GameFile(file.absolute(), class_name))


def _metadata(path: Path) -> dict[str, Any]:
    if not os.path.isfile(path):
        return {}
    try:
        if path.stat().st_size > _MAX_METADATA_BYTES:
            raise BadInput(f"{path} is larger than the limit of {_MAX_METADATA_BYTES >> 20} MB")
        metadata = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise BadInput(f"cannot read {path}: {error}") from None
    if not isinstance(metadata, dict):
        raise BadInput(f"{path} is not a JSON object")
    return metadata
