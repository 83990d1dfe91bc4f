"""Measures the CPU time of `playproof act` on a record, and on one ten times as long. Linux only.

    python benchmarks/act_cost.py GAME MODEL [--steps N] [--baseline SRC]

The game must take keys. The records are seeded random keys, with a reset after each loss. With --baseline,
the playproof in that source folder is measured on the same records.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from playproof import Workbench

REPEATS = 10


def make_run(path, game, model, steps):
    choose = random.Random(0).choice
    with Workbench.start(game, path, gate=False) as bench:
        status = bench.status().data
        while status["step"] < steps or status["state"] == "GAME_OVER":
            keys = [key for key in status["available_actions"] if key != 6]
            status = bench.act("reset" if status["state"] == "GAME_OVER" else [choose(keys)]).data
        bench.write(model)
    return keys[0]


def background_seconds(run):
    """Of the run's background process and its children."""
    rows = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            words, fields = (
                (folder / "cmdline").read_bytes(),
                (folder / "stat").read_text().rpartition(")")[2],
            )
            rows[folder.name] = (b"background_server" in words and bytes(run) in words, fields.split())
    servers = {pid for pid, (is_server, _) in rows.items() if is_server}
    ticks = [map(int, row[11:15]) for pid, (_, row) in rows.items() if servers & {pid, row[1]}]
    return sum(map(sum, ticks)) / os.sysconf("SC_CLK_TCK")


def act_seconds(run, words, **environment):
    """The mean over one command for each of `words`."""
    before = sum(os.times()[2:4]) + background_seconds(run)
    for word in words:
        command = [sys.executable, "-m", "playproof", "act", run, word]
        subprocess.run(command, env=os.environ | environment, stdout=subprocess.DEVNULL, check=True)
    return (sum(os.times()[2:4]) + background_seconds(run) - before) / len(words)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("model", type=Path)
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--baseline", metavar="SRC")
    given = parser.parse_args()
    for steps in (given.steps, 10 * given.steps):
        with tempfile.TemporaryDirectory() as folder:
            run, copy = Path(folder).resolve() / "run", Path(folder) / "copy"
            key = str(make_run(run, given.game, given.model, steps))
            shutil.copytree(run, copy)
            first = act_seconds(run, [key], PLAYPROOF_IDLE_SECONDS="60")
            later = act_seconds(run, ["reset", *[key] * (REPEATS - 1)], PLAYPROOF_IDLE_SECONDS="60")
            line = f"{steps:,} steps: the first act {first:.2f} s, later ones {later:.3f} s"
            if given.baseline:
                line += f", baseline {act_seconds(copy, [key], PYTHONPATH=given.baseline):.2f} s"
            print(line, flush=True)


if __name__ == "__main__":
    main()
