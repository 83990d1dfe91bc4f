"""Opens what a user names: records, games, models and screens."""

import io
import json
import sys
from dataclasses import replace
from os import PathLike
from pathlib import Path

from playproof._errors import BadInput
from playproof._games.find import find_game
from playproof._games.game import GameSource
from playproof._games.replay import rebuild
from playproof._language.program import MAX_MODEL_BYTES, parse_model
from playproof._record.reading import NeedsGame, read_actions, read_recording
from playproof._record.screens import PALETTE, SIDE, Screen
from playproof._store.archive import unpack
from playproof._store.folder import parse_run, read_run
from playproof._store.run import About, Run

type Place = str | PathLike[str]

_MAX_SCREEN_BYTES = 16 << 20
_MAX_SCALE = 64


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
            game if isinstance(game, str) else Path(game), None if games is None else Path(games)
        )
    return game


def open_record(record: Place, game: Place | GameSource | None = None, games: Place | None = None) -> Run:
    """A run folder, an archive or a recording. With the game, one needs no frames and gets a score."""
    path, source = Path(record), None if game is None else open_game(game, games)
    if path.is_dir():
        run = read_run(path, warn)
    elif path.suffix == ".zip":
        run = parse_run(unpack(path), str(path), warn)
    else:
        try:
            found = read_recording(path, warn=warn)
        except NeedsGame:
            if source is None:
                raise
            found = rebuild(source, 0, read_actions(path, warn=warn))
        run = Run(About(found.game, "nobody"), found)
    return replace(run, about=replace(run.about, baselines=source.baselines)) if source else run


def read_screen(path: Place) -> Screen:
    """A JSON grid of 64 rows, or a PNG in the official palette at any whole scale."""
    data = _read(Path(path), _MAX_SCREEN_BYTES)
    if data.startswith(b"\x89PNG"):
        return _png_screen(data, path)
    try:
        rows = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is neither a PNG nor JSON ({error})") from None
    if isinstance(rows, list) and len(rows) == 1:  # A frame as the toolkit gives it.
        rows = rows[0]
    shaped = (
        isinstance(rows, list)
        and len(rows) == SIDE
        and all(isinstance(r, list) and len(r) == SIDE for r in rows)
    )
    if not shaped or not all(
        type(colour) is int and 0 <= colour < len(PALETTE) for r in rows for colour in r
    ):
        raise BadInput(f"{path} is not a screen: expected {SIDE} rows of {SIDE} colours from 0 to 15")
    return bytes(colour for row in rows for colour in row)


def _png_screen(data: bytes, path: Place) -> Screen:
    import numpy as np
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data))
        scale, rest = divmod(image.width, SIDE)
        if rest or image.height != image.width or not 0 < scale <= _MAX_SCALE:
            size = f"{image.width} x {image.height}"
            raise BadInput(f"{path} is {size}: expected a square of 1 to {_MAX_SCALE} times {SIDE} pixels")
        pixels = np.asarray(image.convert("RGB"), dtype=np.uint32) @ np.array(
            [1 << 16, 1 << 8, 1], dtype=np.uint32
        )
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise BadInput(f"{path} is a damaged PNG ({error})") from None
    cells = pixels[::scale, ::scale]
    if (pixels != cells.repeat(scale, 0).repeat(scale, 1)).any():
        raise BadInput(f"{path} is not made of plain {scale} x {scale} squares; scale it without smoothing")
    codes = [f"{colour:06X}" for colour in cells.ravel().tolist()]
    if strangers := set(codes) - set(PALETTE):
        raise BadInput(f"{path} has the colour #{min(strangers)}, which is not in the ARC-AGI-3 palette")
    return bytes(map(PALETTE.index, codes))


def _read(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise BadInput(f"{path} is larger than the limit of {limit >> 20} MB")
    return data
