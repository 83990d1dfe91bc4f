"""A killed play loses no finished step, and goes on from the last."""

import itertools
import json
import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys

import pytest
from outside_kit import COMMAND, Scripted, Unguarded, keys_of, recorded, run_command, stairs

import playproof
from playproof import BadInput
from playproof._games.comparing import first_difference
from playproof._store.folder import RunFolder

GAME, ACTIONS, KILLS = Unguarded("crates"), 6, 20
DISK_CALLS = {"mkdir", "open", "write", "close", "__exit__", "replace", "unlink", "flock"}


def _play(path, agent="random", **options):
    return playproof.play(GAME, path, **{"agent": agent, "max_actions": ACTIONS, "proof": False} | options)


def _play_until_killed(path, agent, moment, begun):
    """Dies just before or after its nth touch of the run's files. `begun` counts the actions chosen."""
    touches = itertools.count()

    def watch(frame, event, function):
        touching = event in ("c_call", "c_return") and function.__name__ in DISK_CALLS
        while touching and frame and "playproof" not in frame.f_globals.get("__name__", ""):
            frame = frame.f_back
        in_store = touching and frame and frame.f_code.co_filename.endswith(("folder.py", "writing.py"))
        if in_store and next(touches) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    def progress(message):
        begun.value += message.startswith("Level")

    sys.setprofile(watch)
    _play(path, agent, progress=progress)
    sys.setprofile(None)
    begun.value = next(touches)


def _killed(path, agent, moment):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["playproof._play.playing", "playproof._games.practice.crates", "pytest"])
    begun = context.RawValue("i", 0)
    process = context.Process(target=_play_until_killed, args=(path, agent, moment, begun))
    process.start()
    process.join()
    assert process.exitcode == (0 if moment is None else -signal.SIGKILL)
    return begun.value


def _steps_saved(path):
    try:
        return recorded(path).steps
    except BadInput:
        return None


def test_a_play_killed_at_twenty_random_moments_is_resumed(tmp_path):
    touches, chance, stages = _killed(tmp_path / "whole", "random", None), random.Random(0), set()
    spans = itertools.pairwise(touches * n // (KILLS - 1) for n in range(KILLS))
    for number, moment in enumerate([0, *(chance.randrange(*span) for span in spans)]):
        path, agent = tmp_path / str(number), "learner" if number in (8, 13) else "random"
        begun = _killed(path, agent, moment)
        before = _steps_saved(path)
        assert len(before or ()) >= begun - 1
        stages.add((path.exists(), before and len(before) == ACTIONS, (path / "summary.json").exists()))

        summary = _play(path, agent, resume=True)
        after = recorded(path)
        assert summary.actions == len(after.steps) == ACTIONS
        assert after.steps[: len(before or ())] == (before or ())
        assert first_difference(GAME, 0, after) is None
        assert (path / "index.html").exists() and (path / "model.py").exists() == (agent == "learner")
    no_folder, no_recording = (False, None, False), (True, None, False)
    midway, played, published = (True, False, False), (True, True, False), (True, True, True)
    assert stages >= {no_folder, no_recording, midway, played, published}


@pytest.mark.parametrize("kept", [0, 1, 20, -7])
def test_a_torn_row_is_played_again(tmp_path, kept):
    _play(tmp_path, max_actions=3)
    file = tmp_path / "recording.jsonl.gz"
    file.write_bytes(file.read_bytes()[:kept])
    (tmp_path / "run.json").write_text(
        json.dumps(json.loads((tmp_path / "run.json").read_text()) | {"facts": {"player": "random"}})
    )
    assert _play(tmp_path, resume=True).actions == ACTIONS
    assert first_difference(GAME, 0, recorded(tmp_path)) is None


def test_a_play_killed_during_lean_is_certified_without_another_action(tmp_path):
    arguments = ["play", "lanterns", "--out", str(tmp_path), "--max-actions", "24", "--resume", "--json"]
    with subprocess.Popen(
        [*COMMAND, *arguments], stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        assert any(line.startswith("Lean is checking") for line in process.stderr)
        os.killpg(process.pid, signal.SIGKILL)
    before = (tmp_path / "recording.jsonl.gz").read_bytes()
    assert not (tmp_path / "check.json").exists()
    resumed = run_command(*arguments)
    assert json.loads(resumed.stdout)["levels_certified"] >= 1
    assert (tmp_path / "recording.jsonl.gz").read_bytes() == before


def test_a_finished_run_keeps_its_proof(demo_run, tmp_path, monkeypatch):
    run = shutil.copytree(demo_run, tmp_path / "run")
    monkeypatch.setenv("PLAYPROOF_LEAN", "/none")
    assert playproof.play("lanterns", run, resume=True).levels_certified == 5


def test_a_larger_limit_plays_on(tmp_path):
    _play(tmp_path, max_actions=2)
    assert _play(tmp_path, resume=True).actions == ACTIONS


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"seed": 4}, "its seed is 0, not 4"), ({"agent": "explorer"}, "its player is random, not explorer")],
)
def test_another_play_is_not_taken_for_this_one(tmp_path, change, reason):
    _play(tmp_path, max_actions=2)
    with pytest.raises(BadInput, match=reason):
        _play(tmp_path, resume=True, **change)
    with pytest.raises(BadInput, match="its game is crates, not lanterns"):
        playproof.play("lanterns", tmp_path, agent="random", resume=True)
    assert len(keys_of(tmp_path)) == 2


def test_a_game_that_has_changed_is_not_resumed(tmp_path):
    game, run = stairs(tmp_path), tmp_path / "run"
    playproof.play(game, run, agent=Scripted(4))
    game.write_text(game.read_text().replace("pass", "self.lose()"))
    with pytest.raises(BadInput, match="now answers otherwise: at step 1, the game's state is GAME_OVER"):
        playproof.play(game, run, agent=Scripted(1), resume=True)
    assert keys_of(run) == [4]


def test_a_folder_of_other_things_is_not_resumed(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(BadInput, match="already exists"):
        _play(tmp_path, resume=True)


def test_two_processes_cannot_write_one_run(tmp_path):
    _play(tmp_path, max_actions=2)
    with RunFolder(tmp_path):
        second = run_command("play", "crates", "--agent", "random", "--out", tmp_path, "--resume")
    assert second.returncode == 2 and "is being written by another process" in second.stderr
    assert len(keys_of(tmp_path)) == 2
