"""The tutorial's commands work, and print what it quotes."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_tutorial_ends_in_a_verified_archive(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYPROOF_IDLE_SECONDS", "30")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "run").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m playproof "$@"\n')
    (tmp_path / "run").chmod(0o755)
    printed = ""
    for kind, text in re.findall(
        r"```(sh|text)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL
    ):
        if kind == "sh":
            done = subprocess.run(["sh", "-ec", text], cwd=tmp_path, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            printed = done.stdout
        else:
            assert [line for line in text.splitlines() if line not in printed] == [], printed
    assert "Verified: " in printed
