"""Reads a play as playproof stores it: gzipped JSON lines, the opening and then one row for each action."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import BaseModel, Field, JsonValue, ValidationError

from playproof._errors import BadInput, FalseClaim
from playproof._record import limits
from playproof._record.screens import COLOURS, SIDE, Screen
from playproof._record.steps import CLICK_ID, RESET, Action, Observation, Play, Step
from playproof._store.claims import Coordinate

type _Line = Annotated[list[Annotated[int, Field(ge=0, lt=COLOURS)]], Field(min_length=SIDE, max_length=SIDE)]
type _Frame = Annotated[list[_Line], Field(min_length=SIDE, max_length=SIDE)]
type _LevelCount = Annotated[int, Field(ge=0, le=limits.MAX_LEVELS)]


class _StoredAction(BaseModel, strict=True, extra="forbid"):
    id: Annotated[str, Field(pattern="^(RESET|ACTION[1-7])$")]
    data: dict[Literal["x", "y"], Coordinate]
    reasoning: JsonValue


class _StoredAnswer(BaseModel, strict=True, extra="forbid"):
    game_id: str
    state: Literal["NOT_FINISHED", "WIN", "GAME_OVER"]
    levels_completed: _LevelCount
    win_levels: _LevelCount
    action_input: _StoredAction
    guid: str | None
    full_reset: bool
    available_actions: tuple[int, ...]
    frame: Annotated[list[_Frame], Field(min_length=1, max_length=limits.MAX_FRAMES_PER_STEP)]


class _StoredRow(BaseModel, strict=True, extra="forbid"):
    timestamp: str
    data: _StoredAnswer


def read_play(data: bytes, name: str, game: str) -> Play:
    screens: dict[Screen, Screen] = {}  # Equal frames share their memory.
    sent, seen = list[Action](), list[Observation]()
    for number, row in enumerate(_rows(data, name), 1):
        if row.game_id != game:
            raise FalseClaim(
                f"{name}, line {number}, is of the game {row.game_id!r:.80}, not of {game!r:.80}"
            )
        action, place = row.action_input, row.action_input.data
        key = 0 if action.id == "RESET" else int(action.id[-1])
        if len(place) != 2 * (key == CLICK_ID) or row.full_reset != (number == 1):
            raise FalseClaim(f"{name}, line {number}, is not an action within one play")
        frames = (b"".join(map(bytes, frame)) for frame in row.frame)
        shared = tuple(screens.setdefault(frame, frame) for frame in frames)
        sent.append(Action(key, place.get("x", 0), place.get("y", 0)))
        seen.append(
            Observation(shared, row.state, row.levels_completed, row.win_levels, row.available_actions)
        )
    if sent[:1] != [RESET] or seen[0].levels_completed or seen[0].state != "NOT_FINISHED":
        raise FalseClaim(f"{name} does not open with a fresh game")
    return Play(seen[0], tuple(Step(n, seen[n - 1], sent[n], seen[n]) for n in range(1, len(seen))))


def _rows(data: bytes, name: str) -> Iterator[_StoredAnswer]:
    text, count = gzip.GzipFile(fileobj=io.BytesIO(data)), 0
    try:
        with suppress(EOFError):  # A kill can tear the last row.
            while line := text.readline(limits.MAX_LINE_BYTES):
                if (count := count + 1) > limits.MAX_STEPS + 1 or text.tell() > limits.MAX_BYTES:
                    raise BadInput(f"{name} is past the limits on a recording")
                yield _StoredRow.model_validate_json(line).data
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        raise BadInput(f"{name}, line {count}, is damaged: at {where}, {error.errors()[0]['msg']}") from None
    except (OSError, zlib.error) as error:
        raise BadInput(f"{name} is damaged: {error}") from None
