"""Measures `verify` on a recording, and on one about ten times as long.

    python benchmarks/verify_cost.py RECORDING GAME [--against FILE.lean] [--short]

The long one plays the recording's wins, each after as many seeded random steps as it takes.
With --against, plain `lean` on that file is measured too. --short skips the long recording.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import playproof
from playproof._games.find import find_game
from playproof._games.replay import replay
from playproof._language.model import load
from playproof._lean.toolchain import ensure_toolchain
from playproof._record.steps import CLICK_ID, RESET, Action
from playproof._record.writing import encode_play
from playproof._store.folder import read_run

_WANDER = 30


def measure(label, command):
    """CPU is of the command and all that it starts. Memory is the peak of the largest process."""
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    print(
        f"{label}: {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss // 1024} MB", flush=True
    )


def wandering(model, level, offered, chance):
    """Random actions from a level's start, then a reset. They stop short of a win."""
    state = level.fresh
    for _ in range(_WANDER):
        key = chance.choice(offered)
        action = Action(key, chance.randrange(64), chance.randrange(64)) if key == CLICK_ID else Action(key)
        state, _ = model.step(level, state, action)
        if model.wins(level.board, state):
            break
        yield action
        if model.loses(level.board, state):
            break
    yield RESET


def longer_play(run, game, times):
    model, first, chance, actions = load(run.model), run.record.plays[0], random.Random(0), []
    offered = [key for key in first.opening.available_actions if key != RESET.id]
    for visit in first.visits:
        level = model.read(visit.opening, visit.level)
        enough = len(actions) + times * len(first.steps) // len(first.visits)
        while len(actions) < enough:
            wander = list(wandering(model, level, offered, chance))
            # Two resets in a row would restart the game.
            actions += wander if len(wander) > 1 else []
        actions += [step.action for step in visit.last_attempt]
    return replay(game, 0, actions)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("game")
    parser.add_argument("--against", type=Path)
    parser.add_argument("--short", action="store_true")
    options = parser.parse_args()
    verify = [sys.executable, "-m", "playproof", "verify"]
    with tempfile.TemporaryDirectory() as name:
        short, long, game = Path(name, "short"), Path(name, "long"), find_game(options.game)
        steps = playproof.learn(options.recording, short).actions
        measure(f"verify, {steps} steps", [*verify, short])
        if options.against:
            measure(f"lean {options.against.name}", [ensure_toolchain().lean, options.against])
        if options.short:
            return
        recording = Path(name, "long.jsonl.gz")
        recording.write_bytes(encode_play(game.id, longer_play(read_run(short, print), game, 10)))
        summary = playproof.certify(recording, short / "model.py", long)
        measure(f"verify, {summary.actions} steps, {summary.levels_certified} levels", [*verify, long])


if __name__ == "__main__":
    main()
