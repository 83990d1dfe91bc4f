"""Write a play in the toolkit's format: the opening row, then one row per action."""

import fcntl
import gzip
import io
import json
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from types import TracebackType
from typing import Self

from playproof._errors import BadInput
from playproof._record import limits
from playproof._record.lines import Unpacked, read_file
from playproof._record.reading import Warn, parse_recording
from playproof._record.screens import PIXELS, SIDE, Screen
from playproof._record.steps import CLICK_ID, RESET, Action, Observation, Play

_EPOCH = datetime.fromtimestamp(0, UTC)


class RecordingWriter:
    """Appends each row as its own gzip member, unbuffered, so a killed process loses no finished step.

    The file is locked for as long as it is open. `play` is what it holds.
    """

    def __init__(self, file: io.FileIO, game_id: str, play: Play, text_bytes: int) -> None:
        self._file, self._text_bytes = file, text_bytes
        self.game_id, self.play = game_id, play

    @classmethod
    def create(cls, path: Path, game_id: str, opening: Observation) -> Self:
        """Begin a recording. An existing file is never overwritten."""
        row = _row(game_id, RESET, opening, datetime.now(UTC), opens=True)
        writer = cls(_open_locked(path), game_id, Play(opening), 0)
        try:
            if writer._file.seek(0, io.SEEK_END):
                raise BadInput(f"{path} already exists")
            writer._write(row)
        except BaseException:
            writer.close()
            raise
        return writer

    @classmethod
    def reopen(cls, path: Path, *, warn: Warn) -> Self:
        """Go on with a recording, after dropping a row that was torn by a kill."""
        if not path.is_file():
            raise BadInput(f"{path} does not exist, so there is no recording to continue")
        file = _open_locked(path)
        try:
            data = read_file(path)
            whole = data[: Unpacked(data, str(path)).whole_members_end]
            if not whole:
                raise BadInput(f"{path} cannot be continued: it has no whole gzipped row")
            record = parse_recording(whole, str(path), warn=warn)
            if len(record.plays) > 1:
                raise BadInput(f"{path} cannot be continued: it holds more than one play")
            if len(whole) < len(data):
                warn(f"{path}: a last row that was cut short has been dropped")
                file.truncate(len(whole))
        except BaseException:
            file.close()
            raise
        return cls(file, record.game, record.plays[0], Unpacked(whole, str(path)).size)

    def reopened(self) -> Self:
        """After `close`, a writer for the same file, which the caller knows to be unchanged."""
        return type(self)(_open_locked(Path(str(self._file.name))), self.game_id, self.play, self._text_bytes)

    def append(self, action: Action, observation: Observation) -> None:
        """Add one step. If that fails, the file still holds every earlier one."""
        if len(self.play.steps) >= limits.MAX_STEPS:
            raise BadInput(f"{self._file.name} has reached the limit of {limits.MAX_STEPS:,} steps")
        self._write(_row(self.game_id, action, observation, datetime.now(UTC), opens=False))
        self.play = self.play.then(action, observation)

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def _write(self, row: bytes) -> None:
        if self._text_bytes + len(row) > limits.MAX_BYTES:
            raise BadInput(f"{self._file.name} has reached the limit of {limits.MAX_BYTES >> 20} MB of text")
        end, member = self._file.seek(0, io.SEEK_END), _packed(row)
        try:
            while member:
                member = member[self._file.write(member) :]
        except OSError as error:
            with suppress(OSError):  # The reader copes with a torn row that cannot be removed.
                self._file.truncate(end)
            raise BadInput(
                f"cannot write to {self._file.name}: {error.strerror}. "
                f"The {len(self.play.steps):,} steps before this one are saved"
            ) from None
        self._text_bytes += len(row)


def encode_play(game_id: str, play: Play) -> bytes:
    """A gzipped recording without clock times, so the same play always gives the same bytes."""
    rows = [_packed(_row(game_id, RESET, play.opening, _EPOCH, opens=True))]
    rows += (_packed(_row(game_id, step.action, step.after, _EPOCH, opens=False)) for step in play.steps)
    return b"".join(rows)


def _open_locked(path: Path) -> io.FileIO:
    try:
        file = io.FileIO(str(path), "a")
    except OSError as error:
        raise BadInput(f"cannot write to {path}: {error.strerror}") from None
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        raise BadInput(f"{path} is being written by another process") from None
    except OSError:
        pass  # Some network file systems have no locks. Recording there matters more than the lock.
    return file


def _packed(row: bytes) -> bytes:
    return gzip.compress(row, compresslevel=6, mtime=0)


def _row(game_id: str, action: Action, observation: Observation, time: datetime, *, opens: bool) -> bytes:
    data = {
        "game_id": game_id,
        "state": observation.state,
        "levels_completed": observation.levels_completed,
        "win_levels": observation.win_levels,
        "action_input": {
            "id": "RESET" if action == RESET else f"ACTION{action.id}",
            "data": {"x": int(action.x), "y": int(action.y)} if action.id == CLICK_ID else {},
            "reasoning": None,
        },
        "guid": None,
        "full_reset": opens,
        "available_actions": observation.available_actions,
    }
    text = json.dumps({"timestamp": time.isoformat(), "data": data}, separators=(",", ":"))
    frames = ",".join(map(_frame_text, observation.frames))
    return f'{text.removesuffix("}}")},"frame":[{frames}]}}}}\n'.encode()


def _frame_text(screen: Screen) -> str:
    return f"[{','.join(_pixel_row_text(screen[start : start + SIDE]) for start in range(0, PIXELS, SIDE))}]"


@lru_cache(maxsize=1 << 14)
def _pixel_row_text(pixels: bytes) -> str:
    return f"[{','.join(map(str, pixels))}]"
