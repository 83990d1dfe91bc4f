"""What goes wrong in `play` gets a clear message and its exit code, and what was recorded stays usable."""

import json
import resource
import signal
import subprocess
import sys

import pytest
from outside_kit import COMMAND, Scripted, agent_named, keys_of, run_command, stairs

import playproof


def _refused(result, reason, code=2):
    assert reason in result.stderr and "Traceback" not in result.stderr
    assert result.returncode == code


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["nowhere"], "there is no game 'nowhere'"),
        (["crates", "--max-actions", "-1"], "a limit of 0 to 50,000 actions"),
        (["crates", "--agent", "absent_module:make"], "No module named 'absent_module'"),
        (["crates", "--competition"], "need --online"),
        (["crates", "--max-cost", "1"], "need --llm"),
        (["crates", "--llm", "test", "--agent", "random"], "can't be used with"),
    ],
)
def test_a_play_that_cannot_begin_leaves_no_folder(tmp_path, arguments, reason):
    result = run_command("play", *arguments, "--out", tmp_path / "run", "--json")
    _refused(result, reason)
    assert json.loads(result.stdout)["exit_code"] == 2
    assert not (tmp_path / "run").exists()


def test_an_existing_folder_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    _refused(run_command("play", "crates", "--out", tmp_path), "already exists")
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("key_4", "reason", "saved"),
    [
        ("1 / 0", "the game stairs-v1 crashed: ZeroDivisionError", [3, 1]),
        (
            "self.camera.background = 1 + os.path.exists(f := __file__ + '.ran'); open(f, 'w')",
            "stairs-v1 is not deterministic: given the same actions again, at step 3",
            [3, 1, 4, 3],
        ),
    ],
)
def test_a_bad_game_is_named_and_its_steps_are_kept(tmp_path, key_4, reason, saved):
    run = tmp_path / "run"
    result = run_command(
        "play", stairs(tmp_path, key_4), "--agent", agent_named("three_then_four"), "--out", run
    )
    _refused(result, reason)
    assert keys_of(run) == saved
    assert json.loads((run / "summary.json").read_text())["levels_cleared"] == 1


def test_a_hanging_game_is_stopped(tmp_path):
    impatient = (
        "from playproof._games.local import LocalSource; from playproof._cli import main;"
        "LocalSource.__init__.__defaults__ = (60, 2); main()"
    )
    game, run = stairs(tmp_path, "time.sleep(600)"), tmp_path / "run"
    arguments = ["play", game, "--agent", agent_named("three_then_four"), "--out", run]
    result = subprocess.run([sys.executable, "-c", impatient, *arguments], capture_output=True, text=True)
    _refused(result, "the game stairs-v1 gave no answer in 2 s")
    assert keys_of(run) == [3, 1]


def test_a_full_disk_keeps_the_steps_that_fitted(tmp_path):
    def fill_disk():  # Past this size a write fails, perhaps halfway, as it does on a full disk.
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    arguments = ["play", "crates", "--agent", "random", "--max-actions", 30, "--out", tmp_path]
    result = run_command(*arguments, preexec_fn=fill_disk, env={"PYTHONDONTWRITEBYTECODE": "1"})
    _refused(result, "cannot write to")
    saved = keys_of(tmp_path)
    assert 0 < len(saved) < 30 and f"The {len(saved)} steps played are saved" in result.stderr
    playproof.play("crates", tmp_path, agent="random", max_actions=30, resume=True)
    assert keys_of(tmp_path)[: len(saved)] == saved and len(keys_of(tmp_path)) == 30


def test_ctrl_c_saves_the_run(tmp_path):
    with subprocess.Popen(
        [*COMMAND, "play", "carousel", "--out", tmp_path],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any(line.startswith("Level 2") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert process.returncode == 2 and "Traceback" not in said
    assert f"interrupted\nThe {len(keys_of(tmp_path))} steps played are saved" in said and "--resume" in said


def test_from_python_an_interrupt_stays_an_interrupt(tmp_path):
    def interrupt(message):
        if "action 3" in message:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt, match="The 2 steps played are saved"):
        playproof.play("crates", tmp_path, agent=Scripted(1, 2, 3, 4), progress=interrupt)


def test_without_lean_the_run_is_saved(tmp_path):
    result = run_command(
        "play", "lanterns", "--max-actions", 24, "--out", tmp_path, env={"PLAYPROOF_LEAN": "/none"}
    )
    _refused(result, f"playproof certify {tmp_path}", code=4)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["levels_cleared"] >= 1 and summary["levels_certified"] == 0
    assert (tmp_path / "model.py").exists() and (tmp_path / "index.html").exists()
