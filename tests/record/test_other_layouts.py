"""Recordings, lists and screens as other tools and people write them."""

import io
import json

import numpy as np
import pytest
from PIL import Image, ImageOps
from sample_rows import parse, row, screen, text_of, whole_game

from playproof._errors import BadInput
from playproof._record.palette import PALETTE
from playproof._record.reading import read_rows
from playproof._record.screen_files import parse_screen_file
from playproof._record.steps import RESET, Action, Outcome

GRID = np.pad(np.random.default_rng(0).integers(0, 16, (58, 58), dtype=np.uint8), 3)


def event(kind, colour, **fields):
    return {"board": screen(colour), "score": 0, "state": "NOT_FINISHED", "type": kind, **fields}


@pytest.mark.parametrize(
    "click",
    [
        {"action_name": "ACTION6", "action_display": "MOUSE(row=40, col=2)"},
        {"action_name": "action6", "action_display": "mouse(col = 2, row = 40)"},
        {"action_display": "CLICK(x=2, y=40)"},
        {"action": "ACTION6", "x": 2, "y": 40},
        {"action": 6, "row": 40, "col": 2},
        {"action": "click 2 40"},
        {"action": {"id": 6, "data": {"x": 2, "y": 40}}},
    ],
)
def test_an_event_log_is_a_recording(click):
    events = [
        event("initial", 0, action_display="RESET"),
        event("analysis", 0, transcript="hmm"),
        event("Move ", 1, action_name="ACTION3", action_display="LEFT"),
        event("action", 2, **click),
    ]
    for data in (events, json.dumps({"events": events}, indent=1).encode()):
        (play,) = parse(data).plays
        assert [(step.action, step.settled[0]) for step in play.steps] == [
            (Action(3), 1),
            (Action(6, 2, 40), 2),
        ]


def respelled(item):
    data = item["data"]
    return {
        "gameId": data["game_id"],
        "State": f"GameState.{data['state']}".lower(),
        "levelsCompleted": str(data["levels_completed"]),
        "WIN_LEVELS": 2.0,
        "actionInput": data["action_input"],
        "available_actions": [1.0, "6"],
        "frames": np.array(data["frame"], dtype=float).tolist(),
    }


def test_other_spellings_of_a_recording_are_read_alike():
    usual = parse(whole_game())
    assert parse(list(map(respelled, whole_game()))) == usual
    assert parse(json.dumps(whole_game()).encode()) == usual


def test_not_started_is_a_play_that_has_ended():
    rows = whole_game()
    for ended in (rows[2], rows[5]):
        ended["data"]["state"] = "NOT_STARTED"
    ignored = [row("ACTION1", state="NOT_STARTED"), row("ACTION1", 9, state="NOT_STARTED")]
    assert parse([*ignored, *rows[:2], ignored[0], rows[2], *ignored, *rows[3:], *ignored]) == parse(
        whole_game()
    )
    late = parse([*rows[:5], ignored[1]]).plays[0].steps[-1]
    assert (late.outcome, late.after.levels_completed) == (Outcome.LOST, 1)


@pytest.mark.parametrize(
    "text",
    [
        "# my route\nUp\nMOUSE(row=40, col=2)  # the switch\nreset",
        "Action 1\nACTION_6 x=2 y=40\n0.0",
        "My route\n\nstep;Action;X;Y\n1;ACTION1;;\n;;;\n2;ACTION6;2;40\n3;RESET;;",
        'id,action,x,y\n1,"1",,\n2,"6",2.0,40.0\n3,"0",,',
        '{"Actions": [{"id": 3, "Action": "ACTION1"}, {"ID": 6, "X": "2", "Y": 40}, '
        '{"id": 0, "action": "undo it"}]}',
    ],
)
def test_other_spellings_of_a_list_are_read_alike(tmp_path, text):
    (tmp_path / "list").write_text(text)
    actions = [entry.action for entry in read_rows(tmp_path / "list", warn=pytest.fail)]
    assert actions == [Action(1), Action(6, 2, 40), RESET]


def picture(scale=4):
    colours = np.array([tuple(bytes.fromhex(code)) for code in PALETTE], dtype=np.uint8)
    return Image.fromarray(colours[GRID].repeat(scale, 0).repeat(scale, 1))


def saved(image, form="PNG", **options):
    file = io.BytesIO()
    image.save(file, form, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        saved(picture(), "BMP"),
        saved(picture(), "GIF"),
        saved(picture(), "WEBP", lossless=True),
        text_of([GRID.astype(float).tolist()]),
        text_of([[screen(3), GRID.tolist()]]),
        text_of([row("RESET", frame=[GRID.tolist()])]),
    ],
    ids=["bmp", "gif", "webp", "floats", "frames", "row"],
)
def test_other_forms_of_a_screen_are_read_alike(data):
    assert parse_screen_file(data, "screen") == GRID.tobytes()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (saved(ImageOps.expand(picture(), 32, "red")), "border of 32 pixels .* 256 x 256, from x 32, y 32"),
        (saved(ImageOps.expand(picture(), 5, "white")), "border of 5 pixels"),
        (saved(ImageOps.expand(picture(), (1, 20, 3, 4), "red")), "has a border round .* from x 1, y 20"),
        (saved(picture(), "JPEG"), "is a JPEG"),
        (
            saved(picture(1).resize((256, 256), Image.Resampling.BICUBIC)),
            "blended, so scale it without smoothing",
        ),
        (saved(picture().crop((0, 0, 250, 256))), "is 250 x 256"),
        (
            saved(picture(), "GIF", save_all=True, append_images=[picture().rotate(90)]),
            "animation of 2 frames",
        ),
        (saved(picture())[:200], "damaged"),
        (b"\xff\x00\x81" * 9, "neither a PNG nor JSON"),
        (text_of([screen(16)]), "has 16 at x 0, y 0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_screen_that_cannot_be_read_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        parse_screen_file(data, "screen")


def test_lines_may_end_in_a_carriage_return(tmp_path):
    (tmp_path / "table.csv").write_bytes(b"action,x,y\r2,,\r6,7,8\r")
    rows = read_rows(tmp_path / "table.csv", warn=print)
    assert [row.action for row in rows] == [Action(2), Action(6, 7, 8)]
