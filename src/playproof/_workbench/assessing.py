"""A model against the record, kept up to date a step at a time. These functions run in the worker."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from playproof._check import StepVerdict, Truth, Wrong, check_visit
from playproof._check.blame import Blame, Misprediction
from playproof._check.judge import check_step
from playproof._check.levels import levels_of, revealed
from playproof._child import watchdog
from playproof._language.model import Level, Model, load
from playproof._language.types import Fields
from playproof._record.screens import PIXELS
from playproof._record.steps import RESET, Outcome, Record, Step, Visit

_MOST_FAULTS = 20


class Position(NamedTuple):
    """Where the model has a play. `level` is what a reset goes back to."""

    level: Level
    now: tuple[Level, Fields]


class Fault(NamedTuple):
    """A wrong step or opening screen, and the parts of the model that own it."""

    wrong: Wrong
    blames: tuple[Blame, ...]


class Mistakes(NamedTuple):
    """The first few of some wrong steps, each as where it is, and how many there are."""

    places: tuple[str, ...] = ()
    total: int = 0

    def plus(self, wrong: Wrong) -> "Mistakes":
        return Mistakes((*self.places, place_text(wrong))[:_MOST_FAULTS], self.total + 1)


@dataclass
class Assessment:
    """Its size does not grow with the record, so one more step costs the same at any length."""

    parts: tuple[str, ...]
    """The rules, laws and goals."""
    position: Position = field(init=False)
    steps: int = 0
    steps_right: int = 0
    step_number: int = 0
    screens: int = 0
    drawn: int = 0
    changed: int = 0
    changed_drawn: int = 0
    held: Counter[str] = field(default_factory=Counter)
    refuted: dict[str, Fault] = field(default_factory=dict)
    """The parts that close the gate, each with its first fault."""
    first: Fault | None = None
    reported: Mistakes = field(default_factory=Mistakes)
    doubtful: Mistakes = field(default_factory=Mistakes)
    """Wrong steps from a state that an earlier fault may have spoiled. They count against nothing new."""
    spoiled_by: Fault | None = None
    latest: StepVerdict | None = None
    before: Fields = ()
    """The state from which the latest step was predicted."""
    latest_fault: Fault | None = None
    """Of the latest step, or of the opening screen if the level has no step yet."""
    before_level: "Assessment | None" = None
    entered_from: Fields | None = None
    """The state in which the level before was won."""

    @property
    def first_wrong(self) -> Wrong | None:
        return self.first.wrong if self.first else None

    @property
    def untested(self) -> tuple[str, ...]:
        return tuple(name for name in self.parts if name not in self.held)

    @property
    def pixels_drawn(self) -> float:
        return self.drawn / (PIXELS * self.screens)

    @property
    def changed_pixels_drawn(self) -> float:
        return self.changed_drawn / self.changed if self.changed else self.pixels_drawn

    def copied(self) -> "Assessment":
        twin = copy(self)
        twin.held, twin.refuted, twin.before_level = self.held.copy(), self.refuted.copy(), None
        return twin


def place_text(wrong: Wrong) -> str:
    play = f"play {wrong.play} " if wrong.play > 1 else ""
    return play + (f"step {wrong.step}" if wrong.action else f"the opening of level {wrong.level}")


def assess(source: str, record: Record, until: int | None = None, opening: bool = False) -> Assessment:
    """It ends with the first play, which is the one that goes on; with `until`, after that step of it.

    If `until` wins a level, the next one is opened only with `opening`.
    """
    model = load(source)
    program = model.program
    goals = (goal.name for goal in (program.wins, program.loses) if goal)
    found = Assessment((*(part.name for part in (*program.written_rules, *program.laws)), *goals))
    visits = sorted(zip(record.visits(), levels_of(model, record)), key=lambda item: -item[0][0])
    for (play, visit), level in visits:
        judge = _Judge(model, found, play)
        judge.open(visit, level)
        for step in visit.steps:
            if play == 1 and until is not None and step.number > until:
                return found
            judge.add(step, diagnose=play == 1 and step.number == until)
        if play == 1 and visit.steps and visit.steps[-1].number == until and not opening:
            break
    return found


def with_step(source: str, found: Assessment, step: Step) -> Assessment | tuple[Level, Fields]:
    """One more step of the first play.

    If it reveals more of the board, gives that level, for `with_visit`, and the state that was expected.
    """
    model, (level, state) = load(source), found.position.now
    if model.program.reveal and (shown := revealed(model, level, state, [step])[0]) != level:
        with watchdog():
            return shown, model.step(level, state, step.action)[0]
    _Judge(model, found, 1).add(step, diagnose=True)
    return found


def with_visit(source: str, found: Assessment, visit: Visit, level: Level | None) -> Assessment:
    """The level that has just opened, or the present one judged anew on the `level` now known."""
    model = load(source)
    if level is None:
        with watchdog():
            level = model.read(visit.opening, visit.level)
    elif found.before_level:
        found = found.before_level
    judge = _Judge(model, found, 1)
    judge.open(visit, level)
    for step in visit.steps:
        judge.add(step, diagnose=step is visit.steps[-1])
    return found


@dataclass(frozen=True)
class _Judge:
    """Adds one play's screens to an assessment."""

    model: Model
    found: Assessment
    play: int

    def open(self, visit: Visit, level: Level) -> None:
        found, model = self.found, self.model
        found.before_level = found.copied()
        with watchdog():
            previous = found.entered_from if visit.level > 1 else None
            start = level.fresh if previous is None else model.enter(*level, previous)
        opening = check_visit(
            model, self.play, Visit(visit.level, visit.opening, ()), level, start, reread=False
        )
        found.position = Position(level, (level, start))
        found.screens, found.drawn = found.screens + 1, found.drawn + opening.opening_drawn
        found.latest = found.latest_fault = found.spoiled_by = None
        if wrong := opening.opening_wrong:
            wrong = replace(wrong, step=found.step_number if visit.level > 1 else 0)
            found.latest_fault = found.spoiled_by = Fault(wrong, (self._opening_blame(visit, level, wrong),))
            self._report(found.spoiled_by)

    def add(self, step: Step, *, diagnose: bool) -> None:
        """Unless asked to `diagnose`, it looks for the owners of only the first few faults."""
        found, (level, before) = self.found, self.found.position.now
        level = found.position.level if step.action == RESET else level
        with watchdog():
            verdict = check_step(self.model, self.play, step, level, before, reread=True)
            found.before = before
            self._count(step, verdict)
            if step.action == RESET and verdict.predicted:
                found.spoiled_by = None
            if verdict.wrong:
                self._add_wrong(
                    Misprediction(self.model, step, level, before, verdict), verdict.wrong, diagnose
                )

    def _count(self, step: Step, verdict: StepVerdict) -> None:
        found = self.found
        found.steps, found.screens = found.steps + 1, found.screens + 1
        found.step_number = step.number
        found.steps_right += verdict.wrong is None
        found.drawn += verdict.drawn
        found.changed += verdict.changed
        found.changed_drawn += verdict.changed_drawn
        found.latest, found.latest_fault, found.entered_from = verdict, None, verdict.state
        found.position = Position(found.position.level, verdict.now)
        for name, holds in self._tested(step, verdict):
            found.held[name] += holds

    def _add_wrong(self, slip: Misprediction, wrong: Wrong, diagnose: bool) -> None:
        found, verdict, cause = self.found, slip.verdict, self.found.spoiled_by
        false = [name for name, holds in self._tested(slip.step, verdict) if not holds]
        laws = [Blame(name, "is false or fails") for name in false if name in verdict.laws]
        blames = [Blame(name, "misjudges the outcome") for name in false if name not in verdict.laws]
        against_rules = bool(blames)
        if wrong.cells:
            is_listed = not cause and found.reported.total < _MOST_FAULTS
            blames = slip.blames() if diagnose or is_listed or (against_rules and not found.refuted) else []
        found.latest_fault = fault = Fault(wrong, (*blames, *laws))
        if cause:
            found.doubtful = found.doubtful.plus(wrong)
        else:
            self._report(fault)
        if against_rules:
            # A wrong outcome with no goal to blame cannot be the cause that closes the gate.
            self._refute(cause if cause and cause.blames else fault)
        if laws and not (cause and found.refuted):
            self._refute(Fault(wrong, tuple(laws)))
        if not verdict.predicted:
            level, state, certain = slip.recovery
            found.position = Position(found.position.level, (level, state))
            found.spoiled_by = None if certain and not cause else cause or fault

    def _report(self, fault: Fault) -> None:
        found = self.found
        found.reported = found.reported.plus(fault.wrong)
        if found.first is None or fault.wrong.play < found.first.wrong.play:
            found.first = fault

    def _refute(self, fault: Fault) -> None:
        for blame in fault.blames:
            earlier = self.found.refuted.get(blame.part)
            if earlier is None or fault.wrong.play < earlier.wrong.play:
                self.found.refuted[blame.part] = fault

    def _opening_blame(self, visit: Visit, level: Level, wrong: Wrong) -> Blame:
        program = self.model.program
        goal = program.wins if self.model.wins(level.board, self.found.position.now[1]) else program.loses
        if goal and not wrong.cells:
            return Blame(goal.name, "holds before the first action")
        if program.enter and self.model.shows(*level, visit.opening):
            return Blame("enter", "carries over something that the game does not")
        return Blame("draw", "does not give back the opening screen from what `read` made of it")

    def _tested(self, step: Step, verdict: StepVerdict) -> Iterator[tuple[str, bool]]:
        """The rules, laws and goals that a step tests, and whether it bears each out."""
        program, drawn_right = self.model.program, not (verdict.wrong and verdict.wrong.cells)
        yield from ((name, drawn_right) for name in verdict.fired)
        for name, truth in verdict.laws.items():
            if truth != Truth.NOT_APPLICABLE:
                yield name, truth == Truth.TRUE
        outcomes = (step.outcome, verdict.outcome)
        if drawn_right and (
            goal := program.wins if Outcome.WON in outcomes else Outcome.LOST in outcomes and program.loses
        ):
            yield goal.name, step.outcome == verdict.outcome
