"""Actions as other tools spell them."""

import re

from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, KEY_IDS, RESET_ID, UNDO_ID, Action
from playproof._record.values import Malformed, shown, whole_number, with_plain_keys

ACTION_KEYS = ("action_id", "action", "action_name", "id")

_IDS = {
    "reset": RESET_ID,
    **{name: key for key, name in enumerate(("up", "down", "left", "right", "space"), 1)},
    "click": CLICK_ID,
    "mouse": CLICK_ID,
    "undo": UNDO_ID,
    **{f"{prefix}{key}": key for key in (RESET_ID, CLICK_ID, *KEY_IDS) for prefix in ("", "action")},
}
_OFFICIAL = re.compile(r"(gameaction\.)?(action|reset|[0-7]$)", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\s,;()]+")
_SPACED_NAME = re.compile(r"^action[ _-](?=[0-7]\b)", re.IGNORECASE)
_LABELLED = re.compile(r"\b(x|y|row|col|column) ?[=:] ?([^\s,;()]+)", re.IGNORECASE)


def action_id(value: object) -> int:
    """From a number, or a name in any letter case."""
    name = value.strip().lower().removeprefix("gameaction.") if isinstance(value, str) else ""
    number = whole_number(value)
    key = _SPACED_NAME.sub("action", name) if number is None else str(number)
    if key not in _IDS:
        raise Malformed(f"{shown(value)} is not an action: expected RESET, ACTION1 to ACTION7, or 0 to 7")
    return _IDS[key]


def parse_action(value: object) -> Action:
    """From `3`, `"ACTION6 4 5"`, `"MOUSE(row=5, col=4)"`, `[6, 4, 5]` or `{"id": 6, "x": 4, "y": 5}`."""
    if isinstance(value, dict):
        return _from_fields(with_plain_keys(value))
    if isinstance(value, str):
        words = _SEPARATORS.split(_SPACED_NAME.sub("action", value.strip()).strip(" ,;()"), maxsplit=3)
        if labelled := _LABELLED.findall(value):
            return _from_fields(with_plain_keys(dict(labelled)) | {"id": words[0]})
        value = words
    match value:
        case [name, x, y] if action_id(name) == CLICK_ID or all(value in (0, "0", None) for value in (x, y)):
            return _action(name, x, y)
        case [name]:
            return _action(name, None, None)
        case [name, *_]:
            action_id(name)  # An unknown name is the better reason.
            raise Malformed("expected one action, with x and y only if it is a click")
    return _action(value, None, None)


def _from_fields(fields: dict[str, object]) -> Action:
    data = fields.get("data", fields.get("action_data"))
    place = with_plain_keys(data) if isinstance(data, dict) else fields
    names = [fields[key] for key in ACTION_KEYS if key in fields]
    if not names:
        raise Malformed("an object with no id is not an action")
    # Beside a key that says ACTION3 or 3, an `id` only numbers the entry. Other words may only describe it.
    name = next((name for name in names if _OFFICIAL.match(str(name))), fields.get("id", names[0]))
    x, y = place.get("x", place.get("col", place.get("column"))), place.get("y", place.get("row"))
    return parse_action(name) if x is None and y is None else _action(name, x, y)


def _action(name: object, x: object, y: object) -> Action:
    number = action_id(name)
    return Action(number, _coordinate(x, "x"), _coordinate(y, "y")) if number == CLICK_ID else Action(number)


def _coordinate(value: object, axis: str) -> int:
    if value is None:
        raise Malformed(f"a click has no {axis}")
    if (number := whole_number(value)) is None or not 0 <= number < SIDE:
        raise Malformed(f"a click's {axis} is {shown(value)}, not a whole number from 0 to {SIDE - 1}")
    return number
