"""Everything that Game.lean is generated from, apart from the model and the record. All of it is data."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

type Json = Any
type Coordinate = Annotated[int, Field(ge=0, lt=64)]
type Input = tuple[Annotated[int, Field(ge=0, le=7)], Coordinate, Coordinate]
type Rectangle = tuple[int, int, int, int]
type Verdict = Literal["winnable", "unwinnable", "none_within", "unknown"]


@dataclass(frozen=True)
class Start:
    """A level's board, the state that a reset goes to, and the state at its first screen."""

    board: Json
    fresh: Json
    state: Json


@dataclass(frozen=True)
class Replayed:
    """One play's visit to a certified level."""

    play: PositiveInt
    level: PositiveInt
    start: Start


@dataclass(frozen=True)
class Derived:
    """Fields that a rule or an action leaves unchanged, or one whose counts every action conserves."""

    kind: Literal["rule", "action", "conserved"]
    subject: str
    fields: tuple[str, ...]


@dataclass(frozen=True)
class Argument:
    """The evidence under one theory: the model with these rivals in place.

    Only the prover reads `certificate`.
    """

    rivals: tuple[str, ...]
    win: tuple[Input, ...] | None
    certificate: Json


@dataclass(frozen=True)
class Premise:
    """Something that a theorem rests on, and how many recorded steps tested it."""

    name: str
    role: Literal["rule", "goal", "loss", "arm", "board", "rival"]
    tested: int
    text: str

    @property
    def evidence(self) -> str:
        if self.role == "rival":
            return f"which fits all {self.tested:,} certified steps too"
        unit = {"goal": "win", "loss": "loss"}.get(self.role, "step")
        plural = "" if self.tested == 1 else "es" if unit == "loss" else "s"
        return f"tested by {self.tested:,} recorded {unit}{plural}" if self.tested else "untested"


@dataclass(frozen=True)
class Question:
    """A recorded level, or a new `screen` of it with one hexadecimal digit a pixel."""

    level: PositiveInt
    screen: Annotated[str, Field(pattern=r"^[0-9a-f]{4096}$")] | None = None
    within: NonNegativeInt | None = None


@dataclass(frozen=True)
class Finding:
    """The answer to a question. The first argument is under the model itself. `asked` is by a user."""

    question: Question
    start: Start
    verdict: Verdict
    minimum: NonNegativeInt | None
    arguments: tuple[Argument, ...]
    reason: str
    marks: tuple[Rectangle, ...] = ()
    premises: tuple[Premise, ...] = ()
    experiment: str | None = None
    asked: bool = False
    shortest_by_search: bool = False

    @property
    def win(self) -> tuple[Input, ...] | None:
        return self.arguments[0].win if self.arguments else None

    @property
    def rules_out_wins(self) -> bool:
        return self.verdict != "winnable" or self.minimum is not None

    @property
    def statement(self) -> str:
        subject = f"{'An altered screen of level' if self.question.screen else 'Level'} {self.question.level}"
        if self.verdict == "winnable":
            unit = "action" if self.minimum == 1 else "actions"
            fewest = "" if self.minimum is None else f" in {self.minimum} {unit} and no fewer"
            return f"{subject} can be won{fewest}."
        within = f" within {self.question.within} actions" if self.verdict == "none_within" else ""
        return f"{subject} {'is undecided' if self.verdict == 'unknown' else 'cannot be won'}{within}."


@dataclass(frozen=True)
class Claims:
    """`open_minima` says, for each certified level with no proved minimum, why it has none."""

    visits: tuple[Replayed, ...] = ()
    derived: tuple[Derived, ...] = ()
    findings: tuple[Finding, ...] = ()
    open_minima: dict[int, str] = field(default_factory=dict)

    @property
    def levels(self) -> tuple[int, ...]:
        return tuple(sorted({visit.level for visit in self.visits}))
