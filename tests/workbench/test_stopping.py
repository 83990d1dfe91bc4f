"""`act` tells a script why it stopped, goes on with the rest, and does no work for the steps before."""

import json
from dataclasses import replace

import mine
import pytest
from bench_models import EXAMPLE, LEVEL_ONE, SPENDS_DOUBLE, Crates, Scripted, edited, started
from typer.testing import CliRunner

from playproof import BadInput, FalseClaim
from playproof._cli.commands import app
from playproof._language.worker import in_worker
from playproof._workbench import bookkeeping, live_run
from playproof._workbench.spelling import batch_text
from playproof._workbench.starting import StartOptions, reopen, start

FOREVER = "sum(n % 7 for n in range(99999999999))"


@pytest.fixture
def act(tmp_path, monkeypatch):
    """The command, on a new run with the guide's model."""
    monkeypatch.setattr(live_run, "open_game", lambda *_: Crates())
    with start("crates", tmp_path, StartOptions()) as bench:
        bench.write(EXAMPLE)

    def act(*words):
        result = CliRunner().invoke(app, ["act", str(tmp_path), *words, "--json"], catch_exceptions=False)
        data = json.loads(result.stdout)
        return result.exit_code, data["stopped"], data["sent"], [action["id"] for action in data["rest"]]

    return act


@pytest.mark.parametrize(
    "actions, code, stopped, sent, rest",
    [
        ("2 4", 0, None, 2, []),
        (LEVEL_ONE, 0, "won", 4, []),
        (f"{LEVEL_ONE} 1 2", 11, "won", 4, [1, 2]),
        ("3x33", 12, "lost", 32, [3]),
        ("3 reset reset 4", 13, "refused", 2, [0, 4]),
    ],
)
@pytest.mark.parametrize("strict", [True, False])
def test_only_strict_puts_the_reason_in_the_exit_code(act, strict, actions, code, stopped, sent, rest):
    assert act(actions, *["--strict"] * strict) == (code * strict, stopped, sent, rest)


def test_the_rest_of_a_batch_is_sent_once_the_model_is_mended(act, tmp_path):
    (tmp_path / "model.py").write_text(SPENDS_DOUBLE)
    assert act(LEVEL_ONE, "--strict") == (10, "surprise", 1, [4, 4, 4])
    with pytest.raises(FalseClaim, match="gate is closed"):
        act("rest", "--strict")
    (tmp_path / "model.py").write_text(EXAMPLE)
    assert act("rest", "--strict") == (0, "won", 3, [])
    with pytest.raises(BadInput, match="left nothing unsent"):
        act("rest")


def test_a_step_into_the_unseen_stops_the_batch(tmp_path, monkeypatch):
    actions = [mine.RIGHT] * 5 + [mine.LEFT]
    game = Scripted(mine.played(actions).plays[0])
    with start(game, tmp_path, StartOptions()) as bench:
        bench.write(mine.MODEL)
        bench.live.save_notes(replace(bench.live.notes, game="mine"))
    monkeypatch.setattr(live_run, "open_game", lambda *_: game)
    result = CliRunner().invoke(app, ["act", str(tmp_path), batch_text(actions), "--strict", "--json"])
    data = json.loads(result.stdout)
    assert (result.exit_code, data["stopped"], data["sent"]) == (14, "revealed", 5)
    with reopen(tmp_path) as bench:
        assert "Level 1 is won, as the model said" in bench.act("rest").text


def test_act_judges_only_the_new_step_and_agrees_with_a_whole_check(tmp_path, monkeypatch):
    jobs = []

    def noted(function, *arguments, seconds):
        jobs.append(function.__name__)
        return in_worker(function, *arguments, seconds=seconds)

    with started(tmp_path, gate=False) as bench:
        bench.write(edited("ahead(c, action) if c == cell", "moved(c, 6, -6) if c == cell"))
        monkeypatch.setattr(bookkeeping, "in_worker", noted)
        for actions in ("3x5 reset 2 4 4", "4", "1 2"):
            bench.act(actions)
        kept = bench.status().text
        assert jobs == ["with_step"] * 10 + ["with_visit"] + ["with_step"] * 2
    with reopen(tmp_path) as bench:
        assert bench.status().text == kept


def impatient():
    in_worker(exec, "import playproof._child; playproof._child._WATCHDOG_SECONDS = 0.3", {})


def test_a_model_that_runs_away_ends_with_a_message_and_leaves_the_run_intact(tmp_path):
    runs_away = edited("state.spent + 1", f"state.spent + (1 if action.id != 4 else {FOREVER})")
    with started(tmp_path) as bench:
        bench.write(runs_away)
        impatient()
        with pytest.raises(BadInput, match="on one step and was stopped"):
            bench.predict("4")
        impatient()
        reply = bench.act(LEVEL_ONE)
        assert (reply.data["stopped"], reply.data["sent"]) == ("surprise", 2)
        assert "on one step and was stopped" in reply.text

        bench.write(EXAMPLE)
        impatient()
        with pytest.raises(BadInput, match="on one step and was stopped"):
            bench.write(runs_away)
        assert (tmp_path / "model.py").read_text() == EXAMPLE
        assert bench.act("rest").data["levels_cleared"] == 1
