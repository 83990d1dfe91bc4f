"""The command line on an odd system: streams that are closed, packages that are missing, and Windows."""

import json
import os
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from commands import run_command

from playproof import BadInput, _installation

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
PLAYPROOF = [sys.executable, "-m", "playproof"]
AS_ON_WINDOWS = "import sys; sys.modules.update(fcntl=None, resource=None, termios=None, pwd=None); "


@pytest.fixture
def unread():
    """A pipe whose reader has gone."""
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_the_version_is_the_projects():
    assert run_command("--version").stdout == f"playproof {PROJECT['version']}\n"


@pytest.mark.parametrize("closing", ["", "<&- >&- 2>&-"], ids=["no reader", "no streams"])
def test_a_play_is_finished_though_nobody_reads(tmp_path, unread, closing):
    play = [*PLAYPROOF, "play", "crates", "--agent", "random", "--max-actions", "5", "--out", "run"]
    ended = subprocess.run(
        f"{shlex.join(play)} {closing}", shell=True, stdout=unread, stderr=unread, cwd=tmp_path
    )
    assert ended.returncode == 0
    assert json.loads((tmp_path / "run/summary.json").read_text())["actions"] == 5
    assert (tmp_path / "run/index.html").is_file()


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [("--help", 0, ""), ("games --games none --json", 2, "playproof: none is not a folder\n")],
)
def test_a_closed_output_changes_neither_exit_code_nor_message(unread, arguments, code, said):
    ended = subprocess.run([*PLAYPROOF, *arguments.split()], stdout=unread, stderr=subprocess.PIPE, text=True)
    assert (ended.returncode, ended.stderr) == (code, said)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_result_that_a_full_disk_loses_is_a_failure():
    with open("/dev/full", "w") as full:
        ended = subprocess.run([*PLAYPROOF, "games"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ended.returncode, ended.stderr) == (2, "playproof: standard output: No space left on device\n")


@pytest.mark.parametrize(
    "program",
    [
        "sys.argv[1:] = ['doctor']; import playproof.__main__",
        "import playproof.model; from playproof import Action, play",
        "import playproof.kaggle",
    ],
)
def test_windows_is_pointed_to_wsl(program):
    ended = subprocess.run([sys.executable, "-c", AS_ON_WINDOWS + program], capture_output=True, text=True)
    assert "inside WSL" in ended.stderr.splitlines()[-1]
    assert "ModuleNotFoundError" not in ended.stderr


def test_the_extras_are_the_projects():
    declared = {extra: needs for extra, needs in PROJECT["optional-dependencies"].items() if extra != "dev"}
    assert declared.keys() == _installation.EXTRAS.keys()
    assert all(requirement in declared[extra] for extra, requirement in _installation.EXTRAS.items())


@pytest.mark.parametrize(
    ("pip", "installer"),
    [
        (True, [sys.executable, "-m", "pip", "install"]),
        (None, ["uv", "pip", "install", "--python", sys.executable]),
    ],
)
def test_a_missing_extra_is_installed_by_its_own_name_into_this_python(monkeypatch, pip, installer):
    monkeypatch.setattr(_installation, "find_spec", lambda _: pip)
    with pytest.raises(BadInput) as refusal, _installation.needing("dask"):
        raise ImportError("no distributed")
    assert shlex.split(str(refusal.value).split("Run: ")[1]) == [*installer, _installation.EXTRAS["dask"]]
