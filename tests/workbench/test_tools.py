import io
import json
import zipfile

import pytest
from bench_models import EXAMPLE, LEVEL_ONE, SPENDS_DOUBLE, edited, started
from PIL import Image
from typer.testing import CliRunner

import playproof.model
from playproof._cli.commands import app
from playproof._errors import BadInput, FalseClaim
from playproof._games.practice import crates
from playproof._inputs import read_screen
from playproof._record.steps import RESET, Action
from playproof._workbench.guide import guide
from playproof._workbench.spelling import batch_text, read_batch
from playproof._workbench.starting import StartOptions, reopen, start


@pytest.fixture
def bench(tmp_path):
    with started(tmp_path / "run") as bench:
        yield bench


def events(bench, concept):
    return [entry.event for entry in bench.live.run.book.entries if entry.concept == concept]


def test_the_guides_example_wins_crates_by_planning_and_draws_every_pixel(bench):
    bench.write(EXAMPLE)
    for _ in range(3):
        assert bench.plan().data["result"] == "found"
        assert bench.act("plan").data["stopped"] == "won"
    assert "25 of 25 steps right, drawing 100.00% of pixels" in bench.status().text
    with pytest.raises(BadInput, match="no plan from where the play stands"):
        bench.act("plan")


def test_the_guide_lists_the_whole_library():
    assert [name for name in playproof.model.__all__ if f"`{name}" not in guide()] == []


def test_a_batch_stops_at_a_level_change_and_at_a_loss(bench):
    assert bench.act(f"{LEVEL_ONE} 1 1").data["sent"] == 4
    lost = bench.act("3x40").data
    assert (lost["sent"], lost["stopped"], lost["state"]) == (32, "lost", "GAME_OVER")
    with pytest.raises(BadInput, match="only RESET goes on"):
        bench.act("1")
    bench.write(EXAMPLE)
    assert bench.plan().data["actions"][0] == RESET
    assert bench.act("plan").data["levels_cleared"] == 2


def test_a_surprise_stops_the_batch_and_closes_the_gate_until_the_rule_is_revised(bench):
    bench.write(SPENDS_DOUBLE, "a guess")
    surprise = bench.act("3 3 3")
    assert (surprise.data["sent"], surprise.data["stopped"]) == (1, "surprise")
    assert len(surprise.text) < 800
    with pytest.raises(FalseClaim, match=r"(?s)gate is closed.*spend: wrong at step 1 .*\(60, 62\) is 11"):
        bench.act("4")
    assert len(bench.live.play.steps) == 1

    assert bench.write("state.spent + 1", "one a key", replacing="state.spent + 2").exit_code == 0
    assert bench.act("4").data["sent"] == 1
    assert events(bench, "spend") == ["proposed", "refuted", "revised"]
    assert bench.live.run.book.entries[-1].text == "It holds on 1 step. The author says: one a key"
    assert bench.live.run.book.surprises == ((1, 1),)


def test_a_missing_rule_is_not_blamed_on_the_rules_that_fired(bench):
    start = EXAMPLE.index("@rule(when=can_walk)")
    bench.write(EXAMPLE[:start] + EXAMPLE[EXAMPLE.index("@rule(when=always)") :])
    text = bench.act("4").text
    assert "`State.porter` should have changed at `porter.x`: a rule may be missing" in text
    assert "closed by State.porter." in text
    bench.write(EXAMPLE)
    assert events(bench, "spend") == ["proposed"]


def test_a_batch_with_an_action_not_on_offer_costs_nothing(bench):
    with pytest.raises(BadInput, match="ACTION5 is not on offer"):
        bench.act("4 5")
    assert not bench.live.play.steps


def test_a_false_law_closes_the_gate_until_it_is_withdrawn(bench):
    bench.act("4")
    written = bench.write(edited("len(after.crates) == len(before.crates)", "after.porter == before.porter"))
    assert written.data["refuted"] == {"no_crate_vanishes": 1}
    with pytest.raises(FalseClaim, match="the law no_crate_vanishes is false"):
        bench.act("4")
    bench.write(EXAMPLE[: EXAMPLE.index("@law")])
    assert bench.act("4").data["sent"] == 1
    assert events(bench, "no_crate_vanishes") == ["proposed", "refuted", "withdrawn"]


def test_a_wrong_outcome_counts_against_the_goal_alone(bench):
    bench.act(LEVEL_ONE)
    assert bench.write(edited("return all(any(", "return False and all(any(")).data["refuted"] == {
        "pads_covered": 4
    }


def test_undrawn_pixels_are_not_judged(bench):
    bench.act("4 4")
    source = edited(
        "(board.scenery, *crates, porter, draw_bar(BAR, state.spent, board.budget))",
        "(porter,)",
        SPENDS_DOUBLE,
    )
    assert "2 of 2 steps right, drawing 0.73% of pixels" in bench.write(source).text


def test_the_summary_records_a_gate_that_was_ever_off(tmp_path):
    with started(tmp_path, gate=False) as bench:
        bench.write(SPENDS_DOUBLE)
        assert [bench.act("4 4").data["sent"] for _ in range(2)] == [1, 1]
    with started(tmp_path, resume=True) as bench:
        assert bench.publish(proof=False).facts["gate"] is False


def test_a_play_that_its_game_no_longer_repeats_cannot_go_on(tmp_path, monkeypatch):
    with started(tmp_path) as bench:
        bench.act("4")
    monkeypatch.setitem(crates.DIRECTIONS, 4, (0, 1))
    with started(tmp_path, resume=True) as bench:
        with pytest.raises(BadInput, match="no longer repeats it: at step 1"):
            bench.act("4")
        assert len(bench.live.play.steps) == 1


def test_a_model_outside_the_language_leaves_the_saved_one(bench):
    bench.write(EXAMPLE)
    with pytest.raises(BadInput, match=r"line \d+: a list is outside the model language; use a tuple"):
        bench.write(edited("(32, 32, 32, 64, 64)", "[32]"))
    with pytest.raises(BadInput, match="0 times, not once"):
        bench.write("", replacing="no such text")
    assert (bench.live.folder.path / "model.py").read_text() == EXAMPLE


def test_an_edit_made_straight_to_the_file_is_booked_and_gated(tmp_path):
    with started(tmp_path) as bench:
        bench.write(EXAMPLE)
        bench.act("3")
    (tmp_path / "model.py").write_text(SPENDS_DOUBLE)
    with reopen(tmp_path) as bench:
        with pytest.raises(FalseClaim, match="spend: wrong at step 1"):
            bench.act("4")
        assert events(bench, "spend") == ["proposed", "revised", "refuted"]


def test_a_plan_tells_no_win_from_no_time(bench):
    bench.write(edited("(32, 32, 32, 64, 64)", "(3,)"))
    assert bench.plan().data["result"] == "exhausted"
    bench.write(EXAMPLE)
    assert bench.plan(0.00001).data["result"] == "out_of_budget"


def test_the_screen_is_exact_as_text_and_as_an_image(bench, tmp_path):
    reply, rows = bench.look(("screen", "png")), []
    for span, digits in map(str.split, reply.text.splitlines()[3:]):
        first, _, last = span.partition("-")
        rows += [digits] * (int(last or first) - int(first) + 1)
    (tmp_path / "screen.png").write_bytes(reply.png)
    screen = bench.live.play.opening.screen
    assert bytes(int(digit, 16) for digit in "".join(rows)) == screen == read_screen(tmp_path / "screen.png")
    assert Image.open(io.BytesIO(bench.look(("png",), region="0,0,16,8").png)).size == (512, 256)


def test_any_past_step_can_be_looked_at(bench):
    bench.act(LEVEL_ONE)
    bench.write(SPENDS_DOUBLE)
    assert "2x2 at (62,62) 4px b>4; y, before, after:\n  62 bb 44" in bench.look(("changes",), step=1).text
    assert "y, the model, the game:\n  62 44 bb" in bench.look(("model",), step=1).text
    assert "colour 14 (e), 4x4, solid: (42,31)" in bench.look(("objects",), step=0).text
    assert "This is the won board" in bench.look(step=4).text
    assert "frame 2:" in bench.look(("animation",), step=4).text
    assert "budget = 32" in bench.look(("model",), level=2).text
    assert "Level 1: steps 1-4, cleared" in bench.look(("history",)).text
    for wrong, reason in [
        ({"step": 5}, "no step 5"),
        ({"level": 3}, "reaches level 2"),
        ({"frame": 3}, "no frame 3"),
        ({"region": "70,0,1,1"}, "not a region"),
        ({"show": ("code",)}, "no view 'code'"),
    ]:
        with pytest.raises(BadInput, match=reason):
            bench.look(**wrong)


def test_batches_are_read_as_they_are_written():
    batch = (Action(1), Action(4), Action(4), Action(6, 10, 20), RESET)
    assert read_batch(batch_text(batch)) == read_batch(", ".join(map(str, batch))) == batch
    for text, reason in [("", "from 1 to"), ("1x9999", "from 1 to"), ("6", "no x"), ("6,64,0", "0 to 63")]:
        with pytest.raises(BadInput, match=reason):
            read_batch(text)


def test_a_run_is_locked_and_belongs_to_its_game(tmp_path):
    with started(tmp_path), pytest.raises(BadInput, match="being written by another process"):
        reopen(tmp_path)
    with pytest.raises(BadInput, match="already exists"):
        started(tmp_path)
    with pytest.raises(BadInput, match="a run of crates, not of lanterns"):
        start("lanterns", tmp_path, StartOptions(resume=True))


def test_a_replayed_record_is_charged_and_the_learner_can_leave_a_draft(bench, tmp_path):
    bench.act(LEVEL_ONE)
    bench.act("4 4")
    with started(tmp_path / "late", replay=bench.live.folder.path, to_level=2, draft=2) as late:
        assert late.live.play.steps[:4] == bench.live.play.steps[:4]
        assert events(late, "player_moves")[0] == "proposed"
        assert "def player_moves" in late.look(("source",)).text
        summary = late.publish(proof=False)
    assert (summary.actions, summary.facts["replayed_actions"], summary.facts["draft_actions"]) == (6, 4, 2)
    with pytest.raises(BadInput, match="a program, not a record"):
        started(tmp_path / "other", replay="game.py")


def test_the_verbs_carry_a_run_from_start_to_finish(tmp_path):
    run, model = tmp_path / "run", tmp_path / "model.py"

    def verb(*words, code=0):
        result = CliRunner().invoke(app, [*map(str, words), "--json"], catch_exceptions=False)
        assert result.exit_code == code
        return json.loads(result.stdout)

    verb("start", "crates", "--out", run, "--author", "a script")
    verb("act", run, "2", "4")
    model.write_text(SPENDS_DOUBLE)
    assert verb("write", run, model, code=1)["first_wrong"]["step"] == 1
    model.write_text(EXAMPLE)
    verb("write", run, model)
    assert len(verb("plan", run)["actions"]) == 2
    assert verb("act", run, "plan")["levels_cleared"] == 1
    assert (
        "Rules fired: walk" in verb("look", run / "recording.jsonl.gz", "--step", 1, "--model", model)["text"]
    )
    assert verb("simplify", run)["idle_rules"] == []
    summary = verb("finish", run, "--no-proof")
    assert (summary["author"], summary["actions"], summary["facts"]) == ("a script", 4, {"gate": True})
    assert "workbench.json" not in zipfile.ZipFile(run / "archive.zip").namelist()
