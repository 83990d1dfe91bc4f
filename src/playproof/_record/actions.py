"""Actions as other tools spell them, and plain lists of them."""

import re
from collections.abc import Iterable, Iterator

from playproof._errors import BadInput
from playproof._record import limits
from playproof._record.lines import Line
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, KEY_IDS, RESET_ID, Action
from playproof._record.values import Malformed, located, parse_json, shown

_IDS = {
    "reset": RESET_ID,
    "click": CLICK_ID,
    **{f"{prefix}{key}": key for key in (RESET_ID, CLICK_ID, *KEY_IDS) for prefix in ("", "action")},
}
_SEPARATORS = re.compile(r"[\s,;()]+")


def action_id(value: object) -> int:
    """From a number, or a name in any letter case."""
    name = str(value).strip().lower().removeprefix("gameaction.") if isinstance(value, int | str) else ""
    if name not in _IDS:
        raise Malformed(f"{shown(value)} is not an action: expected RESET, ACTION1 to ACTION7, or 0 to 7")
    return _IDS[name]


def parse_action(value: object) -> Action:
    """From `3`, `"ACTION6 4 5"`, `[6, 4, 5]`, `{"id": 6, "x": 4, "y": 5}` or the toolkit's `action_input`."""
    if isinstance(value, dict):
        place = value["data"] if isinstance(value.get("data"), dict) else value
        if "action_input" in place:
            raise Malformed("this is a row of a recording, and those must stand one to a line")
        if not value.keys() & {"id", "action"}:
            raise Malformed("an object with no id is not an action")
        return _action(value.get("id", value.get("action")), place.get("x"), place.get("y"))
    if isinstance(value, str):
        value = _SEPARATORS.split(value.strip(" ,;()"), maxsplit=3)
    match value:
        case [name, x, y] if action_id(name) == CLICK_ID or all(value in (0, "0", None) for value in (x, y)):
            return _action(name, x, y)
        case [name]:
            return _action(name, None, None)
        case [name, *_]:
            action_id(name)  # An unknown name is the better reason.
            raise Malformed("expected one action, with x and y only if it is a click")
    return _action(value, None, None)


def parse_list(lines: Iterable[Line], name: str) -> list[Action]:
    """A JSON array, an object that holds one as `actions`, or one action to a line."""
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        if (size := size + len(line.text)) > limits.MAX_LINE_BYTES:
            raise BadInput(f"{name} is neither a recording nor a list of actions of a usual size")
    actions = []
    for place, item in _items(kept, name):
        with located(f"{name}, {place}"):
            actions.append(parse_action(_line_value(item) if isinstance(item, Line) else item))
        if len(actions) > limits.MAX_STEPS:
            raise BadInput(f"{name} has more than the limit of {limits.MAX_STEPS:,} actions")
    return actions


def _items(lines: list[Line], name: str) -> Iterator[tuple[str, object]]:
    """Each entry of a list, with its place."""
    document = None
    if lines[0].text.startswith((b"[", b"{")):
        gaps = (
            line.number - previous for previous, line in zip([1, *(line.number for line in lines)], lines)
        )
        try:
            document = parse_json(b"".join(b"\n" * gap + line.text for gap, line in zip(gaps, lines)))
        except Malformed as error:
            if not lines[0].text.endswith((b"]", b"}")):  # So it is not one JSON value to a line either.
                raise BadInput(f"{name}, line {error.line}: {error}") from None
    items = document.get("actions") if isinstance(document, dict) else document
    if isinstance(items, list):
        return ((f"item {number}", item) for number, item in enumerate(items, 1))
    return ((f"line {line.number}", line) for line in lines)


def _line_value(line: Line) -> object:
    return (
        parse_json(line.text)
        if line.text.startswith((b"{", b"[", b'"'))
        else line.text.decode(errors="replace")
    )


def _action(name: object, x: object, y: object) -> Action:
    number = action_id(name)
    return Action(number, _coordinate(x, "x"), _coordinate(y, "y")) if number == CLICK_ID else Action(number)


def _coordinate(value: object, axis: str) -> int:
    if value is None:
        raise Malformed(f"a click has no {axis}")
    if isinstance(value, str) and re.fullmatch("[0-9]{1,2}", value):
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or value not in range(SIDE):
        raise Malformed(f"a click's {axis} is {shown(value)}, not a whole number from 0 to {SIDE - 1}")
    return int(value)
