"""Small recordings, built row by row."""

import json

from playproof._record.reading import parse_recording


def screen(colour):
    return [[colour] * 64 for _ in range(64)]


def row(action, *colours, at=None, **fields):
    data = {
        "game_id": "toy-1",
        "state": "NOT_FINISHED",
        "levels_completed": 0,
        "win_levels": 2,
        "action_input": {"id": action, "data": dict(zip("xy", at or ()))},
        "guid": "a",
        "full_reset": False,
        "available_actions": [1, 6],
        "frame": [screen(colour) for colour in colours],
    }
    return {"timestamp": "2026-01-01T00:00:00+00:00", "data": data | fields}


def whole_game():
    """A click, a loss, a reset, a level-up and a win."""
    return [
        row("RESET", 0),
        row("ACTION6", 1, at=(3, 63)),
        row("ACTION1", 2, 3, state="GAME_OVER"),
        row("RESET", 0),
        row("ACTION1", 4, 10, levels_completed=1),
        row("ACTION7", 15, levels_completed=2, state="WIN"),
    ]


def text_of(rows, **style):
    return "".join(json.dumps(item, **style) + "\n" for item in rows).encode()


def parse(data):
    """The record of some rows or bytes, which must give no warning."""
    warnings = []
    record = parse_recording(data if isinstance(data, bytes) else text_of(data), "toy", warn=warnings.append)
    assert warnings == []
    return record
