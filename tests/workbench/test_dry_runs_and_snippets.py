"""`predict` and `eval` ask the model, and cost nothing in the game."""

import numpy as np
import pytest
from bench_models import EXAMPLE, LEVEL_ONE, SPENDS_DOUBLE, started

from playproof import BadInput


@pytest.fixture
def bench(tmp_path):
    with started(tmp_path / "run") as bench:
        bench.write(EXAMPLE)
        yield bench


def files(bench):
    return {file.name: file.read_bytes() for file in bench.live.folder.path.iterdir() if file.is_file()}


def test_a_dry_run_sends_nothing_and_foresees_the_screen(bench):
    before = files(bench)
    dry = bench.predict("2 4x2", ("state", "tiles", "changes"))
    assert files(bench) == before
    assert (dry.data["played"], dry.data["outcome"]) == (3, "playing")
    assert dry.data["fired"] == (("walk", "spend"), ("walk", "spend"), ("push", "walk", "spend"))
    assert dry.data["fields"]["porter"] == {"x": 29, "y": 30, "width": 6, "height": 6}
    assert "1. ACTION2, fires walk, spend: porter.y = 30; spent = 1" in dry.text
    assert "crates = (Box(35, 30, 6, 6),)" in dry.text
    assert np.array_equal(dry.pixels, bench.act("2 4x2").pixels)


@pytest.mark.parametrize(
    "actions, played, outcome",
    [(f"{LEVEL_ONE} 1 1", 4, "won"), ("3x40", 32, "lost"), (f"3x32 reset {LEVEL_ONE}", 37, "won")],
)
def test_a_dry_run_ends_at_a_win_or_at_a_loss_with_no_reset(bench, actions, played, outcome):
    assert [bench.predict(actions).data[key] for key in ("played", "outcome")] == [played, outcome]


def test_a_dry_run_starts_from_any_moment(bench):
    bench.act(LEVEL_ONE)
    assert bench.predict("4", step=3).data["outcome"] == "won"
    assert bench.predict(LEVEL_ONE, level=1).data["outcome"] == "won"
    assert bench.predict("1").data == bench.predict("1", level=2).data != bench.predict("1", level=1).data
    bench.plan()
    assert bench.predict("plan").data["outcome"] == "won"


def test_a_dry_run_goes_by_the_model_even_behind_a_closed_gate(bench):
    bench.act("4")
    assert bench.write(SPENDS_DOUBLE).data["refuted"]
    assert bench.predict("3 3", step=0).data["fields"]["spent"] == 4


def test_a_snippet_sees_the_screens_and_the_model_at_any_moment(bench):
    bench.act(LEVEL_ONE)

    def value(code, **moment):
        return bench.eval(code, **moment).data["value"]

    assert value("(before.porter.x, state.porter.x, action.id, level)", step=2) == [17, 23, 4, 1]
    assert value("(find(previous, PORTER)[0].y, find(screen, PORTER)[0].y)", step=1) == [24, 30]
    assert value("can_push(board, before, action)", step=3) is True
    assert value("(len(frames), pads_covered(board, state))", step=4) == [2, True]
    assert value("(level, state.spent, action.id)") == [2, 0, 0]
    assert value("total = 0\nfor pad in board.pads:\n    total += pad.x\ntotal", level=1) == 42


def test_a_snippet_needs_no_model_and_shows_a_picture_as_digits(tmp_path):
    with started(tmp_path) as bench:
        reply = bench.eval("crop(screen, Box(17, 24, 6, 1))")
        assert reply.data["type"] == "Picture" and reply.text.endswith("24    199991")
        assert (reply.pixels[24, 18], reply.pixels[0, 0]) == (9, -1)
        with pytest.raises(BadInput, match="there is no model yet"):
            bench.predict("1")


@pytest.mark.parametrize(
    "code, reason",
    [
        ("", "end with an expression"),
        ("x = 1", "line 1: end with an expression"),
        ("1\n(", "line 2: this is not Python"),
        ("return 1\n2", "leave out `return`"),
        ("def f() -> int:\n    return 1\nf()", "cannot define a function"),
        ("state.ghost", "ghost"),
        ("open('model.py')", "the snippet, line 1"),
        ("import os\n1", "the snippet, line 1"),
    ],
)
def test_a_snippet_outside_the_language_is_refused(bench, code, reason):
    with pytest.raises(BadInput, match=reason):
        bench.eval(code)
