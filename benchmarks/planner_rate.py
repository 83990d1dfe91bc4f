"""Measures the planner's successors a second beside the engine's steps a second, on the same level.

    python benchmarks/planner_rate.py RUN GAME [RUN GAME ...]

The level is the last one of the run that its model explains. Both get the same kinds of action.
"""

import argparse
import random
import time
from pathlib import Path

from arcengine import ActionInput, GameAction

from playproof._check import check
from playproof._games.engine import EngineGame
from playproof._games.find import find_game
from playproof._language.model import load
from playproof._plan import Limits
from playproof._plan.moves import Moves
from playproof._plan.search import breadth_first
from playproof._record.steps import RESET
from playproof._store.folder import read_run

SECONDS = 2


def planner_rate(model, level, moves):
    """A search for a goal that never holds, with its tests of winning, losing and states seen before."""
    count, started = 0, time.process_time()

    def counted(state):
        nonlocal count
        count += len(found := moves(state))
        return found

    while time.process_time() < started + SECONDS:
        breadth_first(model, level.board, level.fresh, counted, Limits(50_000), lambda state: False)
    return count / (time.process_time() - started)


def engine_rate(source, seed, prefix, choices):
    """Only the engine's own call is timed. It is put back on the level after each win or loss."""
    rng, count, spent = random.Random(0), 0, 0.0
    while spent < SECONDS:
        engine = source.build(seed)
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="+", metavar="RUN GAME")
    pairs = parser.parse_args().pairs
    for path, name in zip(pairs[::2], pairs[1::2], strict=True):
        run, source = read_run(Path(path), print), find_game(name)
        model, play = load(run.model), run.record.plays[0]
        explained = check(model, run.record).explained_levels
        visit = [visit for visit in play.visits if visit.cleared and visit.level in explained][-1]
        level = model.read(visit.opening, visit.level)
        moves = Moves(model, level.board, play.opening.available_actions)
        prefix = [step.action for earlier in play.visits[: visit.level - 1] for step in earlier.steps]
        ours = planner_rate(model, level, moves)
        theirs = engine_rate(source, run.about.seed, prefix, moves(level.fresh))
        print(
            f"{source.id}, level {visit.level}: {ours:,.0f} against {theirs:,.0f}, {ours / theirs:.0f} times"
        )


if __name__ == "__main__":
    main()
