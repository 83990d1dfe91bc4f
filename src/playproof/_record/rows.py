"""One row of a recording, as the toolkit and the preview service write it."""

from dataclasses import dataclass
from typing import Any, Literal

from playproof._record import limits
from playproof._record.actions import action_id, parse_action
from playproof._record.screens import PALETTE, SIDE, Screen
from playproof._record.steps import Action, Observation
from playproof._record.values import Malformed, shown

_COLOURS = bytes(range(len(PALETTE)))
_MAX_ID_LENGTH = 200
_STATES: dict[str, Literal["NOT_FINISHED", "WIN", "GAME_OVER"]] = {
    "NOT_PLAYED": "NOT_FINISHED",
    "NOT_FINISHED": "NOT_FINISHED",
    "WIN": "WIN",
    "GAME_OVER": "GAME_OVER",
}


@dataclass(frozen=True)
class Row:
    """An action and its answer. `observation` is None if the frames are empty or were not recorded."""

    line: int
    action: Action
    observation: Observation | None
    frames_recorded: bool
    game: str
    session: str
    full_reset: bool


def parse_row(value: object, line: int, screens: dict[Screen, Screen]) -> Row | None:
    """None for a row about something else, such as a scorecard. Equal frames share one of `screens`."""
    if not isinstance(value, dict):
        raise Malformed(f"expected a JSON object, found {shown(value)}")
    data = value["data"] if isinstance(value.get("data"), dict) else value
    frames = data.get("frame")
    if data.get("action_input") is None:
        if frames:
            raise Malformed("the row has frames but no action_input")
        return None
    return Row(
        line=line,
        action=parse_action(data["action_input"]),
        observation=None if frames in (None, []) else _observation(data, screens),
        frames_recorded=frames is not None,
        game=_name(data, "game_id"),
        session=_name(data, "guid"),
        full_reset=data.get("full_reset") is True,
    )


def _observation(data: dict[str, Any], screens: dict[Screen, Screen]) -> Observation:
    frames, state, offered = data["frame"], data.get("state"), data.get("available_actions") or []
    if not isinstance(frames, list):
        raise Malformed(f"frame is {shown(frames)}, not a list of screens")
    if len(frames) > limits.MAX_FRAMES_PER_STEP:
        raise Malformed(f"more than the limit of {limits.MAX_FRAMES_PER_STEP:,} frames for one action")
    if not isinstance(state, str) or state.upper() not in _STATES:
        raise Malformed(f"state is {shown(state)}, not one of {', '.join(_STATES)}")
    if not isinstance(offered, list):
        raise Malformed(f"available_actions is {shown(offered)}, not a list")
    return Observation(
        frames=tuple(screens.setdefault(screen, screen) for screen in map(_screen, frames)),
        state=_STATES[state.upper()],
        levels_completed=_count("levels_completed", data.get("levels_completed", data.get("score"))),
        win_levels=_count("win_levels", data.get("win_levels", data.get("win_score", 0))),
        available_actions=tuple(dict.fromkeys(map(action_id, offered))),
    )


def _screen(frame: Any) -> Screen:
    try:
        if len(frame) != SIDE or set(map(len, frame)) != {SIDE}:
            raise Malformed(f"a frame is not {SIDE} by {SIDE} pixels")
        screen = b"".join(map(bytes, frame))
    except (TypeError, ValueError):
        screen = b""
    if not screen or screen.translate(None, _COLOURS):
        raise Malformed(f"a frame is not a grid of colours from 0 to {len(PALETTE) - 1}")
    return screen


def _count(field: str, value: object) -> int:
    if type(value) is not int or not 0 <= value <= limits.MAX_LEVELS:
        raise Malformed(f"{field} is {shown(value)}, not a whole number from 0 to {limits.MAX_LEVELS}")
    return value


def _name(data: dict[str, Any], field: str) -> str:
    value = data.get(field) or ""
    if not isinstance(value, str) or len(value) > _MAX_ID_LENGTH or not value.isprintable():
        raise Malformed(f"{field} is {shown(value)}, not printable text of up to {_MAX_ID_LENGTH} characters")
    return value
