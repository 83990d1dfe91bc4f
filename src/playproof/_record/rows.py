"""One row of a recording, as the toolkit, the service or a harness writes it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from playproof._record import limits
from playproof._record.actions import action_id, parse_action
from playproof._record.layouts import in_toolkit_layout
from playproof._record.screens import COLOURS, SIDE, Screen
from playproof._record.steps import Action, Observation
from playproof._record.values import Malformed, shown, whole_number

type _State = Literal["NOT_FINISHED", "WIN", "GAME_OVER"]

UNNAMED = "unnamed"
ENDED = "NOT_STARTED"
"""The service's word for a play that has been won or lost, and needs RESET."""

_COLOURS = bytes(range(COLOURS))
_MAX_ID_LENGTH = 200
_STATES: dict[str, _State] = {
    "NOT_PLAYED": "NOT_FINISHED",
    "NOT_FINISHED": "NOT_FINISHED",
    ENDED: "GAME_OVER",
    "WIN": "WIN",
    "GAME_OVER": "GAME_OVER",
}


@dataclass(frozen=True)
class Row:
    """An action, and what is known of its answer. `place` is where it stands, such as "line 3".

    `observation` is None if the frames are empty or were not recorded.
    """

    place: str
    action: Action
    game: str = ""
    observation: Observation | None = None
    frames_recorded: bool = False
    levels_completed: int | None = None
    ended: bool = False
    session: str = ""
    full_reset: bool = False

    @property
    def ignored(self) -> bool:
        """The service took no action, as the play had ended."""
        return self.ended and self.frames_recorded and self.observation is None


def parse_row(value: object, place: str, screens: dict[Screen, Screen]) -> Row | None:
    """None for a row about something else, such as a scorecard. Equal frames share one of `screens`."""
    if not isinstance(value, dict):
        raise Malformed(f"expected a JSON object, found {shown(value)}")
    data = in_toolkit_layout(value)
    frames = data.get("frame")
    if data.get("action_input") is None:
        if frames:
            raise Malformed("the row has frames but no action_input")
        return None
    return Row(
        place=place,
        action=parse_action(data["action_input"]),
        game=game_named(data),
        observation=None if frames in (None, []) else _observation(data, screens),
        frames_recorded=frames is not None,
        levels_completed=whole_number(data.get("levels_completed")) if frames is None else None,
        ended=state_word(data.get("state")) == ENDED,
        session=_name(data, "guid"),
        full_reset=data.get("full_reset") is True,
    )


def game_named(data: dict[str, Any]) -> str:
    return _name(data, "game_id")


def state_word(value: object) -> str:
    """`GameState.GAME_OVER` and `game over` are both GAME_OVER."""
    text = value.strip().upper() if isinstance(value, str) else ""
    return text.removeprefix("GAMESTATE.").replace(" ", "_").replace("-", "_")


def parse_screen(frame: Any) -> Screen:
    """From 64 rows of 64 colours."""
    rows = frame if isinstance(frame, list | tuple) else ()
    are_rows = all(issubclass(kind, bytes | list | tuple) for kind in set(map(type, rows)))
    if len(rows) != SIDE or not are_rows or set(map(len, rows)) != {SIDE}:
        raise Malformed(f"a frame is not {SIDE} by {SIDE} pixels")
    with suppress(TypeError, ValueError):
        if not (screen := b"".join(map(bytes, rows))).translate(None, _COLOURS):
            return screen
    return bytes(_colour(value, x, y) for y, row in enumerate(rows) for x, value in enumerate(row))


def _colour(value: object, x: int, y: int) -> int:
    if (colour := whole_number(value)) is None or not 0 <= colour < COLOURS:
        raise Malformed(
            f"a frame has {shown(value)} at x {x}, y {y}: expected colours from 0 to {COLOURS - 1}"
        )
    return colour


def _observation(data: dict[str, Any], screens: dict[Screen, Screen]) -> Observation:
    frames, state, offered = data["frame"], state_word(data.get("state")), data.get("available_actions") or []
    if not isinstance(frames, list):
        raise Malformed(f"frame is {shown(frames)}, not a list of screens")
    if len(frames) > limits.MAX_FRAMES_PER_STEP:
        raise Malformed(f"more than the limit of {limits.MAX_FRAMES_PER_STEP:,} frames for one action")
    if state not in _STATES:
        raise Malformed(f"state is {shown(data.get('state'))}, not one of {', '.join(_STATES)}")
    if not isinstance(offered, list):
        raise Malformed(f"available_actions is {shown(offered)}, not a list")
    seen = tuple(screens.setdefault(screen, screen) for screen in map(parse_screen, frames))
    completed = _count("levels_completed", data.get("levels_completed", data.get("score")))
    levels = _count("win_levels", data.get("win_levels", data.get("win_score", 0)))
    return Observation(
        frames=seen,
        state="WIN" if state == ENDED and 0 < levels <= completed else _STATES[state],
        levels_completed=completed,
        win_levels=levels,
        available_actions=tuple(dict.fromkeys(map(action_id, offered))),
    )


def _count(field: str, value: object) -> int:
    if (count := whole_number(value)) is None or not 0 <= count <= limits.MAX_LEVELS:
        raise Malformed(f"{field} is {shown(value)}, not a whole number from 0 to {limits.MAX_LEVELS}")
    return count


def _name(data: dict[str, Any], field: str) -> str:
    value = data.get(field) or ""
    if not isinstance(value, str) or len(value) > _MAX_ID_LENGTH or not value.isprintable():
        raise Malformed(f"{field} is {shown(value)}, not printable text of up to {_MAX_ID_LENGTH} characters")
    return value
