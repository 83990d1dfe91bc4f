"""Measures the planner's successors a second, beside an earlier release's and the engine's steps a second.

    python benchmarks/planner_rate.py [--games DIR] [--baseline SRC] MODEL RECORDING GAME [MODEL ...]

The level is the last one that the recording clears. Both searches are breadth-first, for a goal that never
holds, and start again when they run out of states. All three get the same kinds of action.
Rates are for a second of CPU, so a second core adds nothing. SRC is the `src` folder
of a release that searched in Python; without it, the baseline is this one's Python runner.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import time
from dataclasses import replace
from math import inf
from pathlib import Path
from statistics import geometric_mean

from playproof._language.model import load
from playproof._plan import Limits
from playproof._plan.moves import Moves
from playproof._plan.search import breadth_first
from playproof._record.reading import read_recording
from playproof._record.steps import RESET

SECONDS = 2


class Case:
    def __init__(self, model, recording):
        self.model = load(Path(model).read_text())
        self.play = read_recording(Path(recording), warn=lambda text: None).plays[0]
        self.visit = [visit for visit in self.play.visits if visit.cleared][-1]
        self.level = self.model.read(self.visit.opening, self.visit.level)
        self.offered = self.play.opening.available_actions
        self.moves = Moves(self.model, self.level.board, self.offered)


def python_rate(case):
    """It uses only what every release has."""
    (board, start), count, started = case.level, 0, time.process_time()

    def counted(state):
        nonlocal count
        count += len(found := case.moves(state))
        return found

    while time.process_time() < started + SECONDS:
        breadth_first(case.model, board, start, counted, Limits(50_000), lambda state: False)
    return count / (time.process_time() - started)


def baseline_rate(source, model, recording):
    command = [sys.executable, __file__, "--python-only", model, recording, "-"]
    return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": source}))


def native_rate(case):
    """The rate once the model is compiled, and the seconds of CPU that compiling took."""
    from playproof._native import NativeSearch
    from playproof._plan.planner import winning
    from playproof._plan.steering import parse_steering
    from playproof._plan.unmet import unmet_conditions

    whole = winning(case.model, case.level, case.level.fresh, case.offered)
    program = whole.model.program
    never = f"def subgoal(board: {program.board}, state: {program.state}) -> bool:\n    return False"
    (goal,) = parse_steering(never, program).subgoals
    problem = replace(whole, goal=goal, distance=unmet_conditions(whole.goal))
    task = problem.task(problem.roles.exact_key())

    def successors(seconds):
        limits = {"width": 0, "memory": Limits.memory, "deadline": inf, "seconds": seconds}
        with NativeSearch(task, problem.model.runner, "breadth", **limits) as search:
            search.run(problem.start, 1 << 62)
            return search.counts.successors

    began = cpu_with_children()
    successors(0)
    count, started = 0, cpu_with_children()
    while (left := started + SECONDS - cpu_with_children()) > 0:
        count += successors(left)
    return count / (cpu_with_children() - started), started - began


def cpu_with_children():
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def engine_rate(case, name, games):
    """Only the engine's own call is timed. It is put back on the level after each win or loss."""
    from arcengine import ActionInput, GameAction

    from playproof._games.engine import EngineGame
    from playproof._games.find import find_game

    source, choices = find_game(name, games), case.moves(case.level.fresh)
    prefix = [step.action for earlier in case.play.visits[: case.visit.level - 1] for step in earlier.steps]
    rng, count, spent = random.Random(0), 0, 0.0
    while spent < SECONDS:
        engine = source.build(0)
        game = EngineGame(engine)
        completed = [game.opening, *map(game.act, prefix)][-1].levels_completed
        while spent < SECONDS:
            move = rng.choice(choices)
            action = ActionInput(id=GameAction.from_id(move.id), data={"x": move.x, "y": move.y})
            started = time.process_time()
            answer = engine.perform_action(action, raw=True)
            count, spent = count + 1, spent + time.process_time() - started
            if answer.levels_completed != completed:
                break
            if answer.state.name == "GAME_OVER":
                engine.perform_action(ActionInput(id=GameAction.from_id(RESET.id)), raw=True)
    return count / spent


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="+", metavar="MODEL RECORDING GAME")
    parser.add_argument("--games", type=Path, metavar="DIR")
    parser.add_argument("--baseline", metavar="SRC")
    parser.add_argument("--python-only", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if len(options.cases) % 3:
        parser.error("each case is a model, a recording and a game")
    if options.python_only:
        print(python_rate(Case(*options.cases[:2])))
        return
    print("| Game and level | Compiling, s | Machine code | Baseline | Ratio | Engine | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    ratios = []
    for model, recording, name in zip(*[iter(options.cases)] * 3):
        case = Case(model, recording)
        ours, compiling = native_rate(case)
        before = baseline_rate(options.baseline, model, recording) if options.baseline else python_rate(case)
        engine = engine_rate(case, name, options.games)
        ratios.append((ours / before, ours / engine))
        numbers = " | ".join(f"{n:,.0f}" for n in (ours, before, ours / before, engine, ours / engine))
        print(f"| {name}, {case.visit.level} | {compiling:.1f} | {numbers} |", flush=True)
    print("| Geometric mean | | | | {:,.0f} | | {:,.0f} |".format(*map(geometric_mean, zip(*ratios))))


if __name__ == "__main__":
    main()
