"""Open a recording, whoever wrote it."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from playproof._errors import BadInput
from playproof._record import limits
from playproof._record.lines import Line, Unpacked, read_file
from playproof._record.lists import parse_list
from playproof._record.plays import split_plays
from playproof._record.rows import UNNAMED, Row, parse_row
from playproof._record.screens import Screen
from playproof._record.steps import RESET, Record
from playproof._record.values import Malformed, located, parse_json

type Warn = Callable[[str], object]

_ROW = re.compile(rb'\{.*"(timestamp|action_?input|frames?|board|grid)"', re.IGNORECASE)
_ACTIONS = re.compile(rb'"(actions?|steps|events)"', re.IGNORECASE)


class NeedsGame(BadInput):
    """A file holds the actions but not every screen, so only a replay on its game can rebuild it."""


def read_recording(path: Path, *, warn: Warn) -> Record:
    """The plays in a file. `warn` hears of a last line that was cut short."""
    return parse_recording(read_file(path), str(path), warn=warn)


def parse_recording(data: bytes, name: str, *, warn: Warn) -> Record:
    """The plays in the bytes of a file, plain or gzipped. `name` stands in messages."""
    return record_of(_parse(data, name, warn), name)


def read_rows(path: Path, *, warn: Warn) -> list[Row]:
    """Every action in a recording or a plain list, as sent: an opening RESET and restarts included."""
    return _parse(read_file(path), str(path), warn)


def record_of(rows: list[Row], name: str) -> Record:
    """Raises `NeedsGame` unless the rows hold every screen."""
    advice = "give the game to replay it on"
    if bare := next((row for row in rows if not row.frames_recorded), None):
        raise NeedsGame(f"{name}, {bare.place}: no frames were recorded, only the action: {advice}")
    first = next((row for row in rows if row.observation and not row.ended), None)
    if first is None:
        raise NeedsGame(f"{name}, {rows[0].place}: every row's frames are empty: {advice}")
    if first.action != RESET:
        raise NeedsGame(f"{name}, {first.place}: the opening screen is missing: {advice}")
    return Record(next((row.game for row in rows if row.game), UNNAMED), split_plays(rows, name))


def _parse(data: bytes, name: str, warn: Warn) -> list[Row]:
    """There is at least one row, and all are of one game."""
    text = Unpacked(data, name)
    if (first := next(text.lines(), None)) is None:
        raise BadInput(f"{name} is cut short before its first line" if text.torn else f"{name} is empty")
    is_recording = _ROW.match(first.text)
    rows = list(_rows(text.lines(), name, warn, torn=text.torn)) if is_recording else []
    if not rows and text.torn:
        raise BadInput(f"{name} is cut short, and what is left of it is not a recording")
    if not rows and is_recording and not _ACTIONS.search(first.text):
        raise BadInput(f"{name} has no row with an action_input, so it records no play")
    if not (rows := rows or parse_list(text.lines(), name)):
        raise BadInput(f"{name} is a list with no actions")
    if (
        len(rows) > 1
        and all(row.action == RESET for row in rows)
        and (is_recording or rows[0].frames_recorded)
    ):
        raise BadInput(
            f"{name}, {rows[1].place}: every action is logged as RESET, so the real actions are lost. "
            "The Agents framework writes such files: record with the toolkit's save_recording instead"
        )
    game = next((row.game for row in rows if row.game), "")
    if other := next((row for row in rows if row.game not in ("", game)), None):
        raise BadInput(f"{name}, {other.place}: a second game, {other.game}, follows {game}")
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
            if (row := parse_row(value, f"line {line.number}", screens)) is None:
                continue
            if count > limits.MAX_STEPS:
                raise Malformed(f"more than the limit of {limits.MAX_STEPS:,} steps")
        count += 1
        yield row
    if torn:
        warn(f"{name}: the gzip data is cut short; the {count:,} whole rows before the cut were read")
