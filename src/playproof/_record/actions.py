"""Actions as other tools spell them, and plain lists of them."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from playproof._errors import BadInput
from playproof._record import limits
from playproof._record.lines import Line
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, KEY_IDS, RESET_ID, Action

_IDS = {
    "reset": RESET_ID,
    "click": CLICK_ID,
    **{f"{prefix}{key}": key for key in (RESET_ID, CLICK_ID, *KEY_IDS) for prefix in ("", "action")},
}
_SEPARATORS = re.compile(r"[\s,()]+")


class Malformed(Exception):
    """A value is not what the format asks for. The caller knows where it stands."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Turn a `Malformed` into a refusal that says where."""
    try:
        yield
    except Malformed as error:
        raise BadInput(f"{place}: {error}") from None


def shown(value: object) -> str:
    """Someone else's value, short and safe to print."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    text = ascii(value[:40] if isinstance(value, str) else value)
    return text if len(text) <= 40 else f"{text[:37]}..."


def parse_json(text: bytes) -> object:
    try:
        return json.loads(text.decode())
    except UnicodeDecodeError:
        raise Malformed("not UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise Malformed(f"not JSON ({error.msg.removesuffix(' at')} at column {error.colno})") from None
    except (RecursionError, ValueError):
        raise Malformed("JSON that is nested too deeply or holds a huge number") from None


def action_id(value: object) -> int:
    """From a number, or a name in any letter case."""
    name = str(value).lower().removeprefix("gameaction.") if isinstance(value, int | str) else ""
    if name not in _IDS:
        raise Malformed(f"{shown(value)} is not an action: expected RESET, ACTION1 to ACTION7, or 0 to 7")
    return _IDS[name]


def parse_action(value: object) -> Action:
    """From `3`, `"ACTION6 4 5"`, `[6, 4, 5]`, `{"id": 6, "x": 4, "y": 5}` or the toolkit's `action_input`."""
    if isinstance(value, dict):
        place = value["data"] if isinstance(value.get("data"), dict) else value
        return _action(value.get("id", value.get("action")), place.get("x"), place.get("y"))
    if isinstance(value, str):
        value = _SEPARATORS.split(value.strip(" ,()"), maxsplit=3)
    match value:
        case [name, x, y] if action_id(name) == CLICK_ID:
            return _action(name, x, y)
        case [name]:
            return _action(name, None, None)
        case list():
            raise Malformed("expected one action, with x and y only if it is a click")
    return _action(value, None, None)


def parse_list(lines: Iterable[Line], name: str) -> list[Action]:
    """A JSON array, an object that holds one as `actions`, or one action to a line."""
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        if (size := size + len(line.text)) > limits.MAX_LINE_BYTES:
            raise BadInput(f"{name} is neither a recording nor a list of actions of a usual size")
    items = _json_array(b"\n".join(line.text for line in kept))
    if len(kept if items is None else items) > limits.MAX_STEPS:
        raise BadInput(f"{name} has more than the limit of {limits.MAX_STEPS:,} actions")
    actions = []
    for number, item in enumerate(items or (), 1):
        with located(f"{name}, item {number}"):
            actions.append(parse_action(item))
    for line in kept if items is None else ():
        with located(f"{name}, line {line.number}"):
            is_json = line.text.startswith((b"{", b"[", b'"'))
            actions.append(
                parse_action(parse_json(line.text) if is_json else line.text.decode(errors="replace"))
            )
    return actions


def _json_array(text: bytes) -> list[object] | None:
    try:
        document = parse_json(text)
    except Malformed:
        return None
    items = document.get("actions") if isinstance(document, dict) else document
    return items if isinstance(items, list) else None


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
