"""The toolkit's answers as observations, whichever of its forms they take."""

from collections.abc import Mapping
from dataclasses import replace

from playproof._errors import BadInput
from playproof._record.rows import parse_row
from playproof._record.steps import RESET_ID, Observation
from playproof._record.values import located

_FIELDS = ("frame", "state", "levels_completed", "score", "win_levels", "win_score", "available_actions")


def observation_of(answer: object, name: str) -> Observation | None:
    """Of a `FrameData`, a `FrameDataRaw` or the service's JSON. None if its list of frames is empty."""
    data = {key: _plain(value) for key in _FIELDS if (value := field_of(answer, key)) is not None}
    if "frame" not in data:
        raise BadInput(f"{name} is neither an Observation nor one of the toolkit's frames: {answer!r:.80}")
    with located(name):
        row = parse_row(data | {"action_input": {"id": RESET_ID}}, "", {})
    return row.observation if row else None


def ended_observation(answer: object, name: str, before: Observation) -> Observation:
    """Of an answer that says NOT_STARTED, which may have no frame, and may have stopped counting levels."""
    seen = observation_of(answer, name) or replace(before, frames=(before.screen,), state="GAME_OVER")
    return replace(seen, levels_completed=max(seen.levels_completed, before.levels_completed))


def field_of(answer: object, key: str) -> object:
    return answer.get(key) if isinstance(answer, Mapping) else getattr(answer, key, None)


def _plain(value: object) -> object:
    """Enums and arrays as JSON has them. Only the top of a list is looked at."""

    def item(part: object) -> object:
        return part.tolist() if hasattr(part, "tolist") else getattr(part, "value", part)

    return list(map(item, value)) if isinstance(value, list | tuple) else item(value)
