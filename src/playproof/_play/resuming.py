"""Opens the run that a play goes into: a new one, or one that was stopped at any moment."""

from dataclasses import replace
from pathlib import Path

from playproof._errors import BadInput
from playproof._games.comparing import follow
from playproof._games.game import Game
from playproof._inputs import warn
from playproof._record.lines import Unpacked, read_file
from playproof._record.writing import RecordingWriter
from playproof._store import run as names
from playproof._store.facts import Facts
from playproof._store.folder import RunFolder, later_play
from playproof._store.run import About, from_json


def was_begun(path: Path) -> bool:
    return (path / names.ABOUT).is_file()


def stored_about(folder: RunFolder, about: About, model: str | None) -> About:
    """What the folder says of itself. It must be a run of the play that `about` and `model` describe."""
    path = folder.path
    stored = from_json(About, read_file(path / names.ABOUT), str(path / names.ABOUT))
    stored_model = read_file(path / names.MODEL) if (path / names.MODEL).is_file() else None
    contrasts = {
        "format": (stored.format, about.format),
        "game": (stored.game, about.game),
        "seed": (stored.seed, about.seed),
        "player": (Facts.of(stored).player or "not known", Facts.of(about).player),
        "model's author": (stored.author, about.author),
    }
    for what, (then, now) in contrasts.items():
        if then != now:
            raise BadInput(f"{path} cannot be resumed: its {what} is {then}, not {now}")
    if model is not None and stored_model not in (None, model.encode()):
        raise BadInput(f"{path} cannot be resumed: it was played with another model")
    if (path / later_play(2)).exists():
        raise BadInput(f"{path} cannot be resumed: later plays have been added to it")
    return replace(stored, baselines=about.baselines)


def open_recording(folder: RunFolder, game_id: str, fresh: Game) -> RecordingWriter:
    """The folder's recording, begun if there is none. The game is brought to where the recording ends."""
    path = folder.path / names.RECORDING
    if not path.exists() or _lacks_opening(path):
        folder.remove(names.RECORDING)
        return RecordingWriter.create(path, game_id, fresh.opening)
    writer = RecordingWriter.reopen(path, warn=warn)
    try:
        if difference := follow(fresh, writer.play):
            raise BadInput(
                f"{folder.path} cannot be resumed, as the game now answers otherwise: {difference}"
            )
    except BaseException:
        writer.close()
        raise
    return writer


def _lacks_opening(path: Path) -> bool:
    data = read_file(path)
    text = Unpacked(data, str(path))
    return len(data) < 2 or (text.gzipped and not text.whole_members_end)
