"""`bench`: its figures, its files, and what it survives."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from outside_kit import COMMAND, Unguarded, agent_named, keys_of, recorded, run_command, stairs, winner

import playproof
from playproof import BadInput
from playproof._bench import job
from playproof._bench.judging import is_strict, judged
from playproof._bench.results import LevelResult, PlayResult, totals_of
from playproof._games.find import find_game

# Dask finds its own address by aiming a socket at a public one, so the tests answer for it.
_WORKER = """
import distributed.utils
distributed.utils._get_ip = lambda *_, **__: "127.0.0.1"
from distributed.cli.dask_worker import main
main()
"""


def _wait_for(file, alive):
    while not (file.exists() and file.read_text()):
        assert alive()
        time.sleep(0.05)


def test_the_learner_beside_a_baseline_in_disguise(tmp_path):
    arguments = ["lanterns", "--agent", "learner", "--agent", "random", "--max-actions", 24, "--disguise"]
    result = json.loads(run_command("bench", *arguments, "--out", tmp_path, "--json").stdout)
    assert result == json.loads((tmp_path / "results.json").read_text())
    (learner, random), play = result["totals"], result["plays"][0]
    assert learner["cleared"] >= learner["explained"] == learner["certified"] >= learner["strict"] >= 1
    assert random["explained"] == 0 and random["actions"] == 24 and random["predicted"] is None
    assert 0 < play["predicted"] < 1 and play["cpu_seconds"] > 0 and play["peak_megabytes"] > 0
    assert play["cleared"][0]["fresh_steps"] > 0 and play["error"] is None

    run = tmp_path / play["run"]
    summary = json.loads((run / "summary.json").read_text())
    assert (summary["levels_certified"], summary["score"]) == (learner["certified"], learner["score"])
    assert summary["game"] != "lanterns" and recorded(run).opening != Unguarded("lanterns").start(0).opening
    assert f"learner: {learner['cleared']:g}" in "".join(
        ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()
    )
    assert "| lanterns | random " in (tmp_path / "results.md").read_text()


def test_a_model_that_fails_on_fresh_steps_is_not_strict(tmp_path):
    """The second game opens as the recorded one does, but every third click lands where the last did."""
    playproof.play(Unguarded("lanterns"), tmp_path, max_actions=24, proof=False)

    class Fickle(Unguarded):
        def start(self, seed):
            game, clicks = super().start(seed), []
            act = game.act

            def stutter(action):
                clicks.extend([action] * (action.id == 6))
                return act(clicks[-2] if action.id == 6 and len(clicks) % 3 == 0 else action)

            game.act = stutter
            return game

    blank = PlayResult(agent="learner", game="lanterns", seed=0, run="")
    true, fickle = (
        judged(blank, kind("lanterns"), tmp_path, False).cleared[0] for kind in (Unguarded, Fickle)
    )
    assert true.explained and true.strict and true.fresh_steps_right == true.fresh_steps > 0
    assert fickle.explained and not fickle.strict and fickle.fresh_steps_right < 0.9 * fickle.fresh_steps


@pytest.mark.parametrize(
    "flaw",
    [
        {"certified": False},
        {"changed_pixels_drawn": 0.89},
        {"fresh_steps_right": 8},
        {"fresh_steps": 0, "fresh_steps_right": 0},
    ],
)
def test_each_condition_of_strictness_counts(flaw):
    level = LevelResult(
        level=1,
        actions=5,
        explained=True,
        certified=True,
        changed_pixels_drawn=0.9,
        fresh_steps=10,
        fresh_steps_right=9,
    )
    assert is_strict(level, proof=True) and not is_strict(replace(level, **flaw), proof=True)


def test_totals_add_over_games_and_average_over_seeds():
    def play(game, seed, score, *actions):
        cleared = tuple(LevelResult(level=n, actions=a, certified=n == 1) for n, a in enumerate(actions, 1))
        return PlayResult(agent="a", game=game, seed=seed, run="", levels=4, cleared=cleared, score=score)

    totals = totals_of(
        [play("x", 0, 30, 5, 100), play("x", 1, 0), play("y", 0, None, 7), play("y", 1, None, 9, 50)]
    )
    assert (totals.levels, totals.cleared, totals.certified) == (8, 2.5, 1.5)
    assert (totals.score, totals.median_actions_per_cleared_level) == (15, 9)


def test_bad_games_and_agents_cost_only_their_own_plays(tmp_path, monkeypatch):
    monkeypatch.setattr(job, "_WALL_SECONDS_PER_CPU_SECOND", 600)
    crashing, hanging = stairs(tmp_path, "1 / 0"), stairs(tmp_path, "time.sleep(600)", "sleepy")
    hanging = replace(find_game(hanging), step_seconds=2)
    monkeypatch.setattr(
        "playproof._bench.benching.find_games", lambda name, _: [find_game(name) if name else hanging]
    )
    limits = {"max_seconds": 0.2, "max_megabytes": 1024, "proof": False}
    names = map(agent_named, ["three_then_four", "glutton", "quitter", "spinner"])
    plays = playproof.bench(crashing, tmp_path / "a", agents=names, **limits).plays
    plays += playproof.bench("", tmp_path / "b", agents=agent_named("three_then_four"), **limits).plays
    reasons = [
        "crashed: ZeroDivisionError",
        "more than 1024 MB",
        "ended with status 7",
        "far past its time",
        "no answer in 2 s",
    ]
    for play, reason, cleared in zip(plays, reasons, [1, 0, 1, 1, 1], strict=True):
        assert reason in play.error and len(play.cleared) == cleared and play.levels == 3
    assert keys_of(tmp_path / "a" / plays[2].run) == [1]


def test_an_interrupted_benchmark_keeps_its_finished_plays(tmp_path):
    out, mark = tmp_path / "bench", tmp_path / "mark"
    arguments = [
        "bench",
        stairs(tmp_path),
        "--agent",
        agent_named("stalling"),
        "--seeds",
        "0-1",
        "--jobs",
        "1",
        "--out",
        out,
    ]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        env=os.environ | {"STALL_MARK": str(mark)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        _wait_for(mark, lambda: process.poll() is None)
        process.send_signal(signal.SIGINT)
        assert "interrupted" in process.stderr.read()
    assert process.returncode == 2
    (first,) = out.glob("*/*/*/bench.json")
    written = first.stat().st_mtime_ns
    resumed = run_command(*arguments, "--resume", "--json", env={"STALL_MARK": str(mark)})
    assert [play["actions"] for play in json.loads(resumed.stdout)["plays"]] == [4, 5]
    assert first.stat().st_mtime_ns == written
    with pytest.raises(BadInput, match="its max_actions is 2000, not 9"):
        playproof.bench("crates", out, agents="random", max_actions=9, resume=True)
    with pytest.raises(BadInput, match="already exists"):
        playproof.bench("crates", out, agents="random")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"agents": ["clever"]}, "there is no agent 'clever'"),
        ({"agents": [agent_named("absent")]}, "has no function or class absent"),
        ({"agents": [lambda seed: winner(seed)]}, "can't be made in another process"),
        ({"seeds": []}, "needs an agent and a seed"),
        ({"jobs": 0}, "at least one job"),
    ],
)
def test_a_mistake_is_refused_before_any_play(tmp_path, options, reason):
    with pytest.raises(BadInput, match=reason):
        playproof.bench("crates", tmp_path / "bench", **options)
    assert not (tmp_path / "bench").exists()


def test_a_cluster_finishes_though_a_worker_is_killed(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("distributed.utils._get_ip", lambda *_, **__: "127.0.0.1")
    mark, workers = tmp_path / "mark", []
    on_loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, **on_loopback) as cluster, ThreadPoolExecutor(1) as pool:

        def add_worker():
            command = [sys.executable, "-c", _WORKER, cluster.scheduler_address]
            command += [
                "--host=127.0.0.1",
                "--dashboard-address=127.0.0.1:0",
                "--no-dashboard",
                "--no-nanny",
                "--nthreads=1",
            ]
            env = os.environ | {"STALL_MARK": str(mark), "TMPDIR": str(tmp_path)}
            workers.append(subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL))

        try:
            add_worker()
            options = {
                "agents": agent_named("stalling"),
                "seeds": [0, 1],
                "scheduler": cluster.scheduler_address,
            }
            benching = pool.submit(playproof.bench, stairs(tmp_path), tmp_path / "bench", **options)
            _wait_for(mark, lambda: not benching.done() or benching.result())
            workers[0].kill()
            add_worker()
            plays = benching.result(timeout=300).plays
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert [(len(play.cleared), play.actions, play.error) for play in plays] == [(3, 4, None), (3, 5, None)]
    assert keys_of(tmp_path / "bench" / plays[1].run) == [3, 1, 3, 1, 1]
