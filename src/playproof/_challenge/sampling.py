"""Seeded random steps that a model has not seen, to measure how well it predicts."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from playproof._challenge.trials import Trial, TrialPlay
from playproof._check import VisitVerdict, check
from playproof._language.model import Model, load
from playproof._language.relevance import irrelevant_fields
from playproof._plan.moves import Moves, as_action
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, Action, Outcome, Record

RANDOM = "tries random actions"

_AIMED_SHARE = 0.75
_LONGEST_WALK = 60
_MOVES_LOOKED_AT = 12


@dataclass(frozen=True)
class Accuracy:
    """`changing` counts the steps that changed more of the screen than a counter would."""

    steps: int = 0
    right: int = 0
    changing: int = 0
    changing_right: int = 0

    def __add__(self, other: "Accuracy") -> "Accuracy":
        return Accuracy(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values())))


def random_trials(source: str, record: Record, levels: tuple[int, ...], steps: int, seed: int) -> list[Trial]:
    """About `steps` actions on each of these levels of the first play. Runs in the worker."""
    model, first = load(source), record.plays[0]
    trials = []
    for visit in check(model, Record(record.game, (first,))).visits:
        left, rng = steps if visit.number in levels else 0, random.Random(f"{seed} {visit.number}")
        while left > 0:
            actions = tuple(
                walk(model, visit, first.opening.available_actions, min(left, _LONGEST_WALK), rng)
            )
            trials.append(Trial(visit.number, actions, RANDOM))
            left -= max(1, len(actions))
    return trials


def accuracy(source: str, tried: TrialPlay) -> Accuracy:
    """How the model does on a play's random steps. Runs in the worker."""
    numbers = {number for trial, span in tried.spans if trial.purpose == RANDOM for number in span}
    verdicts = [
        step for step in check(load(source), Record("", (tried.play,))).each_step() if step.number in numbers
    ]
    changing = [step for step in verdicts if _changes_the_board(tried, step.number)]
    right = [sum(step.wrong is None for step in steps) for steps in (verdicts, changing)]
    return Accuracy(len(verdicts), right[0], len(changing), right[1])


def walk(
    model: Model, visit: VisitVerdict, offered: tuple[int, ...], length: int, rng: random.Random
) -> Iterator[Action]:
    """Mostly actions that the model says change more than a counter. It ends early at a win or a loss."""
    program, level, state = model.program, visit.level, visit.start
    counters = [n for n, name in enumerate(program.state.fields) if name in irrelevant_fields(program)]
    watched = [n for n in range(len(state)) if n not in counters] or counters
    moves = Moves(model, level.board, offered)
    for _ in range(length):
        action = _any_action(offered, rng)
        if rng.random() < _AIMED_SHARE:
            for move in rng.sample(moves(state), min(_MOVES_LOOKED_AT, len(moves(state)))):
                after = model.apply(level.board, state, move)
                if any(after[n] != state[n] for n in watched):
                    action = as_action(move)
                    break
        yield action
        state, _fired = model.step(level, state, action)
        if model.outcome(level.board, state) != Outcome.PLAYING:
            return


def _any_action(offered: tuple[int, ...], rng: random.Random) -> Action:
    number = rng.choice([number for number in offered if number] or [CLICK_ID])
    return Action(number, rng.randrange(SIDE), rng.randrange(SIDE)) if number == CLICK_ID else Action(number)


def _changes_the_board(tried: TrialPlay, number: int) -> bool:
    """Counter bars lie along the edges, so this looks at the screen less a margin."""
    step, margin = tried.play.steps[number - 1], 3
    rows = (slice(y * SIDE + margin, (y + 1) * SIDE - margin) for y in range(margin, SIDE - margin))
    return any(step.before.screen[row] != step.settled[row] for row in rows)
