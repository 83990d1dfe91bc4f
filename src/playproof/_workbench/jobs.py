"""Everything that the tools ask of a model. These functions run in the worker."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from playproof._check import StepVerdict, Truth, VisitVerdict, Wrong, check, check_visit
from playproof._language.model import Level, load, picture_of
from playproof._language.program import Program
from playproof._language.types import Fields
from playproof._record.screens import Screen
from playproof._record.steps import RESET, Outcome, Play, Record, Step, Visit
from playproof._workbench.spelling import fields_text
from playproof.model import Picture, stack
from playproof.model._pictures import _unpack

_LONGEST_FIELD = 1500


@dataclass(frozen=True)
class Position:
    """Where the model has the first play. `level` is what a reset goes back to."""

    level: Level
    now: tuple[Level, Fields]


@dataclass(frozen=True)
class Assessment:
    """`refuted` has the first step against each rule, law or goal that is false or fails on the record."""

    steps: int
    steps_right: int
    first_wrong: Wrong | None
    wrong_steps: tuple[Wrong, ...]
    refuted: dict[str, Wrong]
    held: Counter[str]
    untested: tuple[str, ...]
    pixels_drawn: float
    changed_pixels_drawn: float
    position: Position


@dataclass(frozen=True)
class Followed:
    """One new step, judged."""

    wrong: Wrong | None
    refuted: tuple[str, ...]
    position: Position


@dataclass(frozen=True)
class Inside:
    """The model at one step. `drawn` is its picture, with the recorded screen where it draws nothing."""

    lines: tuple[str, ...]
    drawn: Screen


def assess(source: str, record: Record) -> Assessment:
    model = load(source)
    report = check(model, record)
    refuted: dict[str, Wrong] = {}
    held: Counter[str] = Counter()
    wrongs: list[Wrong] = []
    for (_, visit), verdicts in zip(record.visits(), report.visits):
        wrongs += filter(None, [verdicts.opening_wrong, *(step.wrong for step in verdicts.steps)])
        for step, verdict in zip(visit.steps, verdicts.steps):
            for name, holds in _judged(model.program, step, verdict):
                held[name] += holds
                if verdict.wrong and not holds:
                    refuted.setdefault(name, verdict.wrong)
    goals = (goal.name for goal in (model.program.wins, model.program.loses) if goal)
    last = report.visits[len(record.plays[0].visits) - 1]
    return Assessment(
        report.steps,
        report.steps_right,
        report.first_wrong,
        tuple(wrongs),
        refuted,
        held,
        tuple(name for name in (*report.rules, *report.laws, *goals) if name not in held),
        report.pixels_drawn,
        report.changed_pixels_drawn,
        Position(last.level, last.now),
    )


def follow(source: str, position: Position, step: Step) -> Followed:
    model, (level, state) = load(source), position.now
    level = position.level if step.action == RESET else level
    visit = check_visit(model, 1, Visit(step.level, step.before.screen, (step,)), level, state, reread=True)
    refuted = tuple(name for name, holds in _judged(model.program, step, visit.steps[0]) if not holds)
    return Followed(visit.steps[0].wrong, refuted, Position(position.level, visit.now))


def inside(source: str, play: Play, opening: bool) -> Inside:
    """The model after the play's last step, or with `opening` on the first screen of its last level."""
    model = load(source)
    visits: tuple[VisitVerdict, ...] = check(model, Record("", (play,))).visits
    if opening:
        board, state, wrong, screen = (
            visits[-1].level.board,
            visits[-1].start,
            visits[-1].opening_wrong,
            play.latest.screen,
        )
        lines = ["The model's board:", *fields_text(model.program.board, board, _LONGEST_FIELD)]
    else:
        verdict = [step for visit in visits for step in visit.steps][-1]
        board, state, wrong, screen = verdict.board, verdict.state, verdict.wrong, play.steps[-1].settled
        lines = [f"Rules fired: {', '.join(verdict.fired) or 'none'}. The model says {verdict.outcome}."]
    lines += ["The model's state:", *fields_text(model.program.state, state, _LONGEST_FIELD)]
    lines.append(f"Wrong: {wrong.cause}." if wrong else "The model is right here.")
    drawn = Picture(*model.draw(board, state))
    return Inside(tuple(lines), _unpack(stack((picture_of(screen), drawn)).colours))


def _judged(program: Program, step: Step, verdict: StepVerdict) -> Iterator[tuple[str, bool]]:
    """The rules, laws and goals that a step tests, and whether each holds.

    Wrong pixels count against the rules that fired, and a wrong outcome against the goal that is in question.
    """
    drawn_right = not (verdict.wrong and verdict.wrong.cells)
    yield from ((name, drawn_right) for name in verdict.fired)
    for name, truth in verdict.laws.items():
        if truth != Truth.NOT_APPLICABLE:
            yield name, truth == Truth.TRUE
    outcomes = (step.outcome, verdict.outcome)
    if drawn_right and (
        goal := program.wins if Outcome.WON in outcomes else Outcome.LOST in outcomes and program.loses
    ):
        yield goal.name, step.outcome == verdict.outcome
