"""The gate names the part that owns the wrong pixels, and one wrong step counts once."""

import mine
import pytest
from bench_models import SPENDS_DOUBLE, Scripted, edited, started

from playproof import FalseClaim
from playproof._check import check
from playproof._language.model import load
from playproof._workbench.spelling import batch_text
from playproof._workbench.starting import StartOptions, start

PUSH = "ahead(c, action) if c == cell"
WALK_GUARD = "return is_free(board, state, ahead(state.porter, action))"
# The bar is drawn from a count that `read` cannot see.
HIDDEN_COUNT = edited("read_bar(screen, BAR, budget))", "0)")


@pytest.fixture
def bench(tmp_path):
    with started(tmp_path / "run") as bench:
        yield bench


@pytest.mark.parametrize(
    "source, part, step, why",
    [
        (SPENDS_DOUBLE, "spend", 1, "changed `spent`"),
        (edited(PUSH, "moved(c, 6, -6) if c == cell"), "push", 3, "changed `crates`"),
        (edited(WALK_GUARD, WALK_GUARD.replace("return", "return action.id != 2 and")), "walk", 1, "guard"),
        (
            edited("stack((board.scenery,", "stack((board.scenery, fill(Box(0, 0, 1, state.spent // 3), 8),"),
            "spend",
            3,
            "changed `spent`",
        ),
    ],
    ids=["a counter", "one of three that fired", "a guard", "a drawing of a field"],
)
def test_only_the_owner_of_the_wrong_pixels_is_blamed(bench, source, part, step, why):
    bench.act("2 4x2")
    assert bench.write(source).data["refuted"] == {part: step}
    with pytest.raises(FalseClaim, match=f"`{part}` [^\n]*{why}"):
        bench.act("4")
    assert [entry.concept for entry in bench.live.run.book.entries if entry.event == "refuted"] == [part]


def test_two_faults_in_one_step_have_two_owners(bench):
    bench.act("2 4x2")
    source = edited(
        "state.spent + 1", "state.spent + 1 + state.spent // 2", edited(PUSH, "moved(c, 6, -6) if c == cell")
    )
    assert bench.write(source).data["refuted"] == {"push": 3, "spend": 3}


def test_one_wrong_step_does_not_cascade_from_lost_hidden_state(bench):
    bench.act("2 4x2 3 3 1 4 4")
    source = edited(PUSH, "moved(c, 6, -6) if c == cell", HIDDEN_COUNT)
    written = bench.write(source)
    assert (written.data["steps_right"], written.data["refuted"]) == (7, {"push": 3})
    assert "Also wrong" not in written.text and "Perhaps" not in written.text
    assert bench.eval("state.spent").data["value"] == 8


def test_a_later_fault_of_its_own_is_still_reported(bench):
    bench.act("2 4x2 3 1")
    source = edited(PUSH, "moved(c, 6, -6) if c == cell")
    source = edited(WALK_GUARD, WALK_GUARD.replace("return", "return action.id != 1 and"), source)
    written = bench.write(source)
    assert written.data["refuted"] == {"push": 3, "walk": 5}
    assert "Also wrong: step 5." in written.text


def test_steps_after_a_state_that_no_screen_confirms_blame_nothing_new(tmp_path):
    actions = [mine.RIGHT] * 4
    with start(Scripted(mine.played(actions).plays[0]), tmp_path, StartOptions()) as bench:
        bench.act(batch_text(actions))
        source = edited("state.spent + 1", "state.spent + 1 + 3 * (1 if state.spent == 0 else 0)", mine.MODEL)
        written = bench.write(source)
        assert written.data["refuted"] == {"spend": 1}
        assert "Also wrong" not in written.text
        assert "Perhaps only as a result, so mend the above first: step 2, step 3." in written.text
        assert check(load(source), bench.live.run.record).steps_right == 0
