"""Rows as other harnesses lay them out, put into the toolkit's layout."""

from typing import Any

from playproof._record.actions import action_id
from playproof._record.steps import CLICK_ID, RESET_ID
from playproof._record.values import with_plain_keys

_SCREEN_KEYS = ("frame", "frames", "board", "grid")
_OPENING, _ACTING = ("initial", "reset"), ("action", "step")


def in_toolkit_layout(row: dict[str, Any]) -> dict[str, Any]:
    """The row's fields, with a list of screens as `frame` and the action as `action_input`."""
    data = with_plain_keys(row)
    data = (
        with_plain_keys(data["data"])
        if isinstance(data.get("data"), dict) and not _has_screen(data)
        else data
    )
    frames = next((data[key] for key in _SCREEN_KEYS if data.get(key) is not None), None)
    match frames:
        case [[int() | float() | str() | None, *_], *_]:  # One screen, and not a list of them.
            frames = [frames]
    if data.get("action_input") is not None or not frames:
        return data | {"frame": frames}
    if (action := _event_action(data)) is not None:
        return data | {"frame": frames, "action_input": action}
    # An event of another type, such as a model's thoughts, only repeats the screen.
    return data | {"frame": frames} if _kind(data) in _ACTING else {}


def _has_screen(data: dict[str, Any]) -> bool:
    return any(isinstance(data.get(key), list) for key in _SCREEN_KEYS)


def _kind(event: dict[str, Any]) -> str:
    """An event that names an action is one, whatever its harness calls it: skipping it would lose a step."""
    kind = str(event.get("type", "action")).strip().lower()
    return "action" if kind not in _OPENING and event.get("action_name") else kind


def _event_action(event: dict[str, Any]) -> object:
    """An event log names the action, and gives a click's place only in the text that it displays."""
    if _kind(event) in _OPENING:
        return RESET_ID
    if _kind(event) not in _ACTING:
        return None
    name, displayed = event.get("action_name", event.get("action")), event.get("action_display")
    if name is None:
        return displayed
    if event.keys() & {"x", "col"}:
        return {**event, "id": name}
    return displayed if displayed and action_id(name) == CLICK_ID else name
