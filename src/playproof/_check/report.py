"""What checking a model against a record found."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from playproof._language.model import Level
from playproof._language.types import Fields
from playproof._record.screens import PIXELS
from playproof._record.steps import Action, Outcome

_CELLS_IN_A_SENTENCE = 6


class Truth(StrEnum):
    """What one step says of one rule or law."""

    TRUE = "true"
    FALSE = "false"
    NOT_APPLICABLE = "not applicable"
    ERROR = "error"


@dataclass(frozen=True)
class Wrong:
    """A step that the model gets wrong. `action` is None for a level's opening screen."""

    play: int
    step: int
    level: int
    action: Action | None
    rules: tuple[str, ...]
    cause: str
    cells: tuple[tuple[int, int, int, int], ...] = ()
    """Each differing pixel: x, y, the model's colour and the recorded colour."""
    outcomes: tuple[Outcome, ...] = ()
    """The model's and the game's."""

    def __str__(self) -> str:
        play = f"play {self.play}, " if self.play > 1 else ""
        if self.action is None:
            head = f"{play}the opening screen of level {self.level} (after step {self.step})"
        else:
            fired = ", ".join(self.rules) or "no rule"
            head = f"{play}step {self.step} (level {self.level}, {self.action}; {fired} fired)"
        shown = [f"({x}, {y}) is {seen}, not {drawn}" for x, y, drawn, seen in self.cells]
        more = ["..."] * (len(shown) > _CELLS_IN_A_SENTENCE)
        return f"{head}: {'; '.join([self.cause, *shown[:_CELLS_IN_A_SENTENCE], *more])}"


@dataclass(frozen=True)
class StepVerdict:
    """`state` is the model's prediction. `drawn`, `changed` and `changed_drawn` count pixels."""

    number: int
    board: Fields
    state: Fields
    outcome: Outcome
    fired: tuple[str, ...]
    laws: dict[str, Truth]
    predicted: bool
    wrong: Wrong | None
    drawn: int
    changed: int
    changed_drawn: int
    now: tuple[Level, Fields]
    """Where the check goes on from: the prediction, or after a wrong step what was read from the screen."""
    positions: tuple[int, ...]
    """Those of `Program.rules` that fired, as Lean checks them. `fired` names the written rules instead."""
    firings: tuple[str, ...]
    """As `fired`, with a tick rule once for each tick on which it fired."""

    def of_rule(self, name: str) -> Truth:
        if name not in self.fired:
            return Truth.NOT_APPLICABLE
        return Truth.TRUE if self.predicted else Truth.FALSE


@dataclass(frozen=True)
class VisitVerdict:
    """One play's stay on one level, threaded from `start`."""

    play: int
    number: int
    level: Level
    start: Fields
    opening_wrong: Wrong | None
    opening_drawn: int
    steps: tuple[StepVerdict, ...]
    now: tuple[Level, Fields]
    """The best idea of where the visit ends. After a wrong last step, it is read from the screen."""

    @property
    def first_wrong(self) -> Wrong | None:
        return self.opening_wrong or next((step.wrong for step in self.steps if step.wrong), None)

    @property
    def end(self) -> Fields:
        return self.steps[-1].state if self.steps else self.start


@dataclass(frozen=True)
class Report:
    rules: tuple[str, ...]
    laws: tuple[str, ...]
    visits: tuple[VisitVerdict, ...]

    def each_step(self) -> Iterator[StepVerdict]:
        return (step for visit in self.visits for step in visit.steps)

    @property
    def steps(self) -> int:
        return sum(len(visit.steps) for visit in self.visits)

    @property
    def steps_right(self) -> int:
        return sum(step.wrong is None for step in self.each_step())

    @property
    def first_wrong(self) -> Wrong | None:
        return next((visit.first_wrong for visit in self.visits if visit.first_wrong), None)

    @property
    def rule_hits(self) -> dict[str, int]:
        hits = Counter(name for step in self.each_step() for name in step.fired)
        return {name: hits[name] for name in self.rules}

    @property
    def law_verdicts(self) -> dict[str, Counter[Truth]]:
        return {name: Counter(step.laws[name] for step in self.each_step()) for name in self.laws}

    @property
    def explained_levels(self) -> tuple[int, ...]:
        """The levels with at least one step and nothing wrong, in any play."""
        spoiled = {visit.number for visit in self.visits if visit.first_wrong}
        return tuple(sorted({visit.number for visit in self.visits if visit.steps} - spoiled))

    def on_levels(self, levels: tuple[int, ...]) -> "Report":
        return Report(self.rules, self.laws, tuple(visit for visit in self.visits if visit.number in levels))

    @property
    def pixels_drawn(self) -> float:
        drawn = sum(visit.opening_drawn for visit in self.visits) + sum(s.drawn for s in self.each_step())
        return drawn / (PIXELS * (len(self.visits) + self.steps)) if self.visits else 0.0

    @property
    def changed_pixels_drawn(self) -> float:
        changed = sum(step.changed for step in self.each_step())
        return (
            sum(step.changed_drawn for step in self.each_step()) / changed if changed else self.pixels_drawn
        )
