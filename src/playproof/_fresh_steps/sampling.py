"""Measures a model on fresh steps: seeded random ones, in situations that no recorded step was in."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field, replace

from playproof._check import Wrong
from playproof._check.judge import check_visit
from playproof._check.levels import levels_of
from playproof._child import watchdog
from playproof._fresh_steps.trials import Trial, TrialPlay, TrialRunner, furthest_play
from playproof._fresh_steps.walks import BOARD, LevelWalker, Situation, situation
from playproof._language.model import Level, Model, load, picture_of
from playproof._language.types import Fields
from playproof._language.worker import in_worker
from playproof._progress import Progress, silent
from playproof._record.steps import RESET, UNDO_ID, Outcome, Play, Record, Step, Visit
from playproof._store.run import sha256

_ROUNDS = 4
_LEAST_TOP_UP = 15


@dataclass(frozen=True)
class Accuracy:
    """Counts of fresh steps. `changing` ones changed the screen more than 3 pixels from its edge."""

    steps: int = 0
    right: int = 0
    changing: int = 0
    changing_right: int = 0
    resets: int = 0
    undos: int = 0
    losses: int = 0

    def __add__(self, other: "Accuracy") -> "Accuracy":
        return Accuracy(*map(sum, zip(astuple(self), astuple(other))))


@dataclass(frozen=True)
class JudgedPlay:
    """The last level of a play. `wrong` has the first wrong step of each attempt, so none is an echo."""

    tried: TrialPlay
    level: int
    accuracy: Accuracy
    wrong: tuple[Wrong, ...]


@dataclass(frozen=True)
class Sample:
    plays: list[JudgedPlay] = field(default_factory=list)

    @property
    def total(self) -> Accuracy:
        return sum((play.accuracy for play in self.plays), Accuracy())

    def on_level(self, level: int) -> Accuracy:
        return Sample([play for play in self.plays if play.level == level]).total


def sample(
    source: str,
    record: Record,
    runner: TrialRunner,
    levels: Sequence[int],
    steps: int,
    seed: int,
    progress: Progress = silent,
) -> Sample:
    """Spread `steps` over the levels. What one level cannot give is asked of the others."""
    found, seen = Sample(), in_worker(_recorded_situations, source, record)
    # An author has seen the steps that an earlier model got wrong, so each model gets its own.
    salt = f"{seed} {sha256(source.encode())}"
    for number in range(_ROUNDS):
        if (missing := steps - found.total.steps) <= 0 or not levels:
            break
        # Each level costs a new play, so a small shortfall goes to the few levels that have had least.
        chosen = sorted(levels, key=lambda level: found.on_level(level).steps)
        chosen = chosen[: 1 + missing // _LEAST_TOP_UP] if number else chosen
        each, more = divmod(missing, len(chosen))
        shares = {level: each + (index < more) for index, level in enumerate(chosen)}
        tried = []
        for play in runner.run(in_worker(_walks, source, record, shares, seen, f"{salt} {number}")):
            progress(f"Playing fresh steps on level {play.play.steps[-1].level}")
            tried.append(play)
        verdicts, seen = in_worker(_judged, source, record, tried, seen)
        judged = [JudgedPlay(play, *verdict) for play, verdict in zip(tried, verdicts)]
        found.plays.extend(judged)
        levels = [level for level in levels if not shares.get(level) or Sample(judged).on_level(level).steps]
    return found


def judged_again(source: str, record: Record, plays: Sequence[Play]) -> list[JudgedPlay]:
    """Plays of an earlier sample. None of their steps is fresh any more."""
    tried = [TrialPlay(play, ()) for play in plays]
    verdicts, _ = in_worker(_judged, source, record, tried, set())
    return [JudgedPlay(play, level, Accuracy(), wrong) for play, (level, _, wrong) in zip(tried, verdicts)]


def _recorded_situations(source: str, record: Record) -> set[Situation]:
    model, seen = load(source), set[Situation]()
    for visits in _threaded(model, record):
        for visit, _, states in visits:
            seen.update(situation(model, s.level, state, s.action) for s, state in zip(visit.steps, states))
    return seen


def _walks(
    source: str, record: Record, shares: dict[int, int], seen: set[Situation], seed: str
) -> list[Trial]:
    model, guide, trials = load(source), furthest_play(record), []
    for visit, level, states in _threaded(model, record)[record.plays.index(guide)]:
        offered = (visit.steps[0].before if visit.steps else guide.latest).available_actions
        rng = random.Random(f"{seed} {visit.level}")
        walker = LevelWalker(model, visit, level, states[0], offered, seen, rng)
        trials += walker.walks(shares[visit.level]) if shares.get(visit.level) else []
    return trials


def _judged(
    source: str, record: Record, plays: list[TrialPlay], seen: set[Situation]
) -> tuple[list[tuple[int, Accuracy, tuple[Wrong, ...]]], set[Situation]]:
    """The record comes along because a board holds all that any play reveals of it."""
    model, results = load(source), []
    together = replace(record, plays=(*record.plays, *(tried.play for tried in plays)))
    for tried, visits in zip(plays, _threaded(model, together)[len(record.plays) :]):
        visit, level, states = visits[tried.play.steps[-1].level - 1]
        fresh = {number for trial, span in tried.spans for number in span[trial.lead :]}
        verdicts = check_visit(model, 1, visit, level, states[0], reread=False).steps
        accuracy, wrong, astray = Accuracy(), list[Wrong](), False
        for step, state, verdict in zip(visit.steps, states, verdicts):
            taken = situation(model, visit.level, state, step.action)
            # A step that leads up to a walk earns nothing when right, but counts when wrong.
            if not astray and (verdict.wrong or (step.number in fresh and taken not in seen)):
                seen.add(taken)
                accuracy += _counted(step, right=verdict.wrong is None)
                wrong += filter(None, [verdict.wrong])
            astray = step.action != RESET and (astray or verdict.wrong is not None)
        results.append((visit.level, accuracy, tuple(wrong)))
    return results, seen


def _threaded(model: Model, record: Record) -> list[list[tuple[Visit, Level, list[Fields]]]]:
    """For each visit of each play, the state at its start and after each step. Nothing is drawn."""
    plays: list[list[tuple[Visit, Level, list[Fields]]]] = [[] for _ in record.plays]
    for (number, visit), level in zip(record.visits(), levels_of(model, record)):
        earlier = plays[number - 1]
        with watchdog():
            start = model.enter(*level, earlier[-1][2][-1]) if earlier else level.fresh
        earlier.append((visit, level, list(_states(model, level, start, visit.steps))))
    return plays


def _states(model: Model, level: Level, state: Fields, steps: Iterable[Step]) -> Iterator[Fields]:
    yield state
    for step in steps:
        with watchdog():
            state, _ = model.step(level, state, step.action)
        yield state


def _counted(step: Step, *, right: bool) -> Accuracy:
    changing = bool((picture_of(step.before.screen).colours ^ picture_of(step.settled).colours) & BOARD)
    kinds = step.action == RESET, step.action.id == UNDO_ID, step.outcome == Outcome.LOST
    return Accuracy(1, right, changing, changing and right, *kinds)
