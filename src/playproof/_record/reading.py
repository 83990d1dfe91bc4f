"""Open a recording, whoever wrote it."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from playproof._errors import BadInput
from playproof._record import limits
from playproof._record.actions import parse_list
from playproof._record.lines import Line, Unpacked, read_file
from playproof._record.plays import split_plays
from playproof._record.rows import Row, parse_row
from playproof._record.screens import Screen
from playproof._record.steps import RESET, Action, Record
from playproof._record.values import Malformed, located, parse_json

type Warn = Callable[[str], object]

_ROW = re.compile(rb'\{.*"(timestamp|action_input|frame)"')


class NeedsGame(BadInput):
    """A file holds the actions but not every screen, so only a replay on its game can rebuild it."""


def read_recording(path: Path, *, warn: Warn) -> Record:
    """The plays in a file. `warn` hears of a last line that was cut short."""
    return parse_recording(read_file(path), str(path), warn=warn)


def parse_recording(data: bytes, name: str, *, warn: Warn) -> Record:
    """The plays in the bytes of a file, plain or gzipped. `name` stands in messages."""
    rows = _parse(data, name, warn)
    if isinstance(rows, tuple):
        raise NeedsGame(f"{name} is a list of actions with no frames: give the game to replay them on")
    if bare := next((row for row in rows if not row.frames_recorded), None):
        raise NeedsGame(f"{name}, line {bare.line}: no frames were recorded: give the game to replay it on")
    first = next((row for row in rows if row.observation), None)
    if first is None:
        raise NeedsGame(
            f"{name}, line {rows[0].line}: every row's frames are empty: give the game to replay it on"
        )
    if first.action != RESET:
        raise NeedsGame(
            f"{name}, line {first.line}: the opening screen is missing: give the game to replay it on"
        )
    game = next((row.game for row in rows if row.game), "unnamed")
    if other := next((row for row in rows if row.game not in ("", game)), None):
        raise BadInput(f"{name}, line {other.line}: a second game, {other.game}, follows {game}")
    return Record(game, split_plays(rows, name))


def read_actions(path: Path, *, warn: Warn = lambda _: None) -> tuple[Action, ...]:
    """Every action in a recording or a plain list, as sent: an opening RESET and restarts included."""
    rows = _parse(read_file(path), str(path), warn)
    return rows if isinstance(rows, tuple) else tuple(row.action for row in rows)


def _parse(data: bytes, name: str, warn: Warn) -> list[Row] | tuple[Action, ...]:
    """The rows of a recording, or the actions of a plain list. There is at least one."""
    text = Unpacked(data, name)
    lines = text.lines()
    if (first := next(lines, None)) is None:
        raise BadInput(f"{name} is cut short before its first line" if text.torn else f"{name} is empty")
    if not _ROW.match(first.text):
        if text.torn:
            raise BadInput(f"{name} is cut short, and what is left of it is not a recording")
        if actions := tuple(parse_list(chain([first], lines), name)):
            return actions
        raise BadInput(f"{name} is a list with no actions")
    rows = list(_rows(chain([first], lines), name, warn, torn=text.torn))
    if not rows:
        raise BadInput(f"{name} has no row with an action_input, so it records no play")
    if len(rows) > 1 and all(row.action == RESET for row in rows):
        raise BadInput(
            f"{name}, line {rows[1].line}: every action is logged as RESET, so the real actions are lost. "
            "The Agents framework writes such files: record with the toolkit's save_recording instead"
        )
    return rows


def _rows(lines: Iterable[Line], name: str, warn: Warn, *, torn: bool) -> Iterator[Row]:
    screens: dict[Screen, Screen] = {}
    count = 0
    for line in lines:
        with located(f"{name}, line {line.number}"):
            try:
                value = parse_json(line.text)
            except Malformed:
                if line.ended or not count:
                    raise
                warn(f"{name}, line {line.number}: the last line is cut short and was left out")
                return
            if (row := parse_row(value, line.number, screens)) is None:
                continue
            if count > limits.MAX_STEPS:
                raise Malformed(f"more than the limit of {limits.MAX_STEPS:,} steps")
        count += 1
        yield row
    if torn:
        warn(f"{name}: the gzip data is cut short; the {count:,} whole rows before the cut were read")
