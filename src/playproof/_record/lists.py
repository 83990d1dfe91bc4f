"""Files that are not JSON lines of a recording: a JSON document, a table, or one action to a line."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import replace

from playproof._errors import BadInput
from playproof._record import limits
from playproof._record.actions import ACTION_KEYS, parse_action
from playproof._record.layouts import in_toolkit_layout
from playproof._record.lines import Line
from playproof._record.rows import Row, game_named, parse_row
from playproof._record.screens import Screen
from playproof._record.values import Malformed, located, parse_json, with_plain_keys

type _Entries = Iterator[tuple[str, object]]

_LIST_KEYS = ("actions", "steps", "events")
_MAX_TITLE_LINES = 5


def parse_list(lines: Iterable[Line], name: str) -> list[Row]:
    """The entries are actions, or whole rows of a recording."""
    kept, size = [], 0
    for line in lines:
        if (size := size + len(line.text)) > limits.MAX_LINE_BYTES:
            raise BadInput(f"{name} is neither a recording nor a list of actions of a usual size")
        if not line.text.startswith(b"#") and line.text.strip(b",;"):
            kept.append(line)
    game, entries = _document(kept, name) or ("", _table(kept, name) or _one_to_a_line(kept, name))
    rows: list[Row] = []
    screens: dict[Screen, Screen] = {}
    for place, entry in entries:
        with located(f"{name}, {place}"):
            recorded = any(row.frames_recorded for row in rows[:1]) or _is_row(entry)
            if row := parse_row(entry, place, screens) if recorded else Row(place, parse_action(entry)):
                rows.append(replace(row, game=row.game or game))
        if len(rows) > limits.MAX_STEPS:
            raise BadInput(f"{name} has more than the limit of {limits.MAX_STEPS:,} actions")
    return rows


def _is_row(entry: object) -> bool:
    return isinstance(entry, dict) and "action_input" in in_toolkit_layout(entry)


def _document(lines: list[Line], name: str) -> tuple[str, _Entries] | None:
    """The game's id and the entries of a JSON array, or of an object that holds one."""
    if not lines or not lines[0].text.startswith((b"[", b"{")):
        return None
    gaps = (line.number - previous for previous, line in zip([1, *(line.number for line in lines)], lines))
    try:
        document = parse_json(b"".join(b"\n" * gap + line.text for gap, line in zip(gaps, lines)))
    except Malformed as error:
        if lines[0].text.endswith((b"]", b"}")):  # So it may be one JSON value to a line.
            return None
        raise BadInput(f"{name}, line {error.line}: {error}") from None
    fields = with_plain_keys(document) if isinstance(document, dict) else {"actions": document}
    items = next((fields[key] for key in _LIST_KEYS if isinstance(fields.get(key), list)), None)
    if not isinstance(items, list):
        return None
    with located(name):
        return game_named(fields), ((f"item {number}", item) for number, item in enumerate(items, 1))


def _table(lines: list[Line], name: str) -> _Entries | None:
    """Comma, semicolon or tab separated, under a header that has a column for the action."""
    for index, line in enumerate(lines[: _MAX_TITLE_LINES + 1]):
        text = line.text.decode(errors="replace")
        delimiter = max(",;\t", key=text.count)
        header = [cell.strip('" ') for cell in text.split(delimiter)]
        if with_plain_keys(dict.fromkeys(header)).keys() & ACTION_KEYS and text[0] not in "[{":
            return _table_entries(header, lines[index + 1 :], delimiter, name)
    return None


def _table_entries(header: list[str], lines: list[Line], delimiter: str, name: str) -> _Entries:
    for line in lines:
        try:
            (cells,) = csv.reader(
                [line.text.decode(errors="replace")], delimiter=delimiter, skipinitialspace=True
            )
        except csv.Error as error:
            raise BadInput(f"{name}, line {line.number}: {error}") from None
        yield f"line {line.number}", {key: cell for key, cell in zip(header, cells) if cell.strip()}


def _one_to_a_line(lines: list[Line], name: str) -> _Entries:
    for line in lines:
        with located(f"{name}, line {line.number}"):
            is_json = line.text.startswith((b"{", b"[", b'"'))
            entry = parse_json(line.text) if is_json else line.text.decode(errors="replace").partition("#")[0]
        yield f"line {line.number}", entry
