"""Measures `verify` on a recording, and on one about ten times as long.

    python benchmarks/verify_cost.py RECORDING GAME [--against FILE.lean]

The long one plays the recording's wins, each after as many seeded random steps as it takes.
With --against, plain `lean` on that file is measured too.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import playproof
from playproof._challenge.sampling import random_trials
from playproof._games.find import find_game
from playproof._games.replay import replay
from playproof._language.model import load
from playproof._lean.toolchain import ensure_toolchain
from playproof._record.steps import RESET
from playproof._record.writing import encode_play
from playproof._store.folder import read_run


def measure(label, command):
    """CPU is of the command and all that it starts. Memory is the peak of the largest process."""
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    print(
        f"{label}: {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss // 1024} MB", flush=True
    )


def longer_play(run, game, times):
    model, first, actions = load(run.model), run.record.plays[0], []
    levels = tuple(visit.level for visit in first.visits)
    trials = random_trials(run.model, run.record, levels, times * len(first.steps) // len(levels), 0)
    for visit in first.visits:
        level = model.read(visit.opening, visit.level)
        for trial in (trial for trial in trials if trial.level == visit.level):
            wins = model.wins(level.board, model.run(level, level.fresh, trial.actions))
            actions += [*trial.actions[: -1 if wins else None], RESET]
        actions += [step.action for step in visit.last_attempt]
    return replay(game, 0, actions)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("game")
    parser.add_argument("--against", type=Path)
    options = parser.parse_args()
    verify = [sys.executable, "-m", "playproof", "verify"]
    with tempfile.TemporaryDirectory() as name:
        short, long, game = Path(name, "short"), Path(name, "long"), find_game(options.game)
        steps = playproof.learn(options.recording, short).actions
        measure(f"verify, {steps} steps", [*verify, short])
        if options.against:
            measure(f"lean {options.against.name}", [ensure_toolchain().lean, options.against])
        recording = Path(name, "long.jsonl.gz")
        recording.write_bytes(encode_play(game.id, longer_play(read_run(short, print), game, 10)))
        summary = playproof.certify(recording, short / "model.py", long)
        measure(f"verify, {summary.actions} steps, {summary.levels_certified} levels", [*verify, long])


if __name__ == "__main__":
    main()
