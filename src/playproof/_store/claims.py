"""Everything that Game.lean is generated from, apart from the model and the record. All of it is data."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

type Json = Any
type Hex = Annotated[str, Field(pattern=r"^[0-9a-f]+$")]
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
class Clash:
    """The demands of test number `test` of the goal leave `cell` no value."""

    test: NonNegativeInt
    cell: int
    kind: Literal["clash"] = "clash"


@dataclass(frozen=True)
class Shortage:
    """More cells need one of `values` than there are of them."""

    test: NonNegativeInt
    values: tuple[int, ...]
    kind: Literal["shortage"] = "shortage"


@dataclass(frozen=True)
class Reason:
    """A step of an argument about commuting moves; `Cycles.lean` explains the four kinds.

    `number` is a bound's cap, or the move or cell to take cases on. A term is a cell, a weight and a need.
    """

    kind: Literal["bound", "invariant", "move", "cell"]
    number: NonNegativeInt = 0
    terms: tuple[tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt], ...] = ()
    cases: tuple["Reason", ...] = ()


@dataclass(frozen=True)
class Cycling:
    period: PositiveInt
    phases: tuple[NonNegativeInt, ...]
    moves: tuple[tuple[int, ...], ...]
    demands: tuple[tuple[int, tuple[int, ...]], ...]
    reason: Reason
    kind: Literal["cycling"] = "cycling"


@dataclass(frozen=True)
class Packed:
    """Numbers of `bits` bits each, `per_page` to a page, lowest first."""

    bits: PositiveInt
    per_page: PositiveInt
    pages: tuple[Hex, ...]


@dataclass(frozen=True)
class Table:
    """States, less the fields in `forget`, with their depths and `fanout` successors each."""

    size: PositiveInt
    fanout: PositiveInt
    width: PositiveInt
    forget: tuple[str, ...]
    states: Packed
    depths: Packed
    successors: Packed
    kind: Literal["table"] = "table"


type Certificate = Annotated[Clash | Shortage | Cycling | Table, Field(discriminator="kind")]


@dataclass(frozen=True)
class Argument:
    """The evidence under one theory: the model with these rivals in place."""

    rivals: tuple[str, ...]
    win: tuple[Input, ...] | None
    certificate: Certificate | None


@dataclass(frozen=True)
class Premise:
    """Something that a theorem rests on, and how many recorded steps tested it."""

    name: str
    role: Literal["rule", "goal", "loss", "board", "rival"]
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

    @property
    def win(self) -> tuple[Input, ...] | None:
        return self.arguments[0].win if self.arguments else None

    @property
    def scope(self) -> str:
        rivals = dict.fromkeys(name for argument in self.arguments for name in argument.rivals)
        if not rivals:
            return "under this model alone"
        return f"under this model and each rival that fits the record ({', '.join(rivals)})"

    @property
    def statement(self) -> str:
        subject = f"{'An altered screen of level' if self.question.screen else 'Level'} {self.question.level}"
        if self.verdict == "winnable":
            fewest = "" if self.minimum is None else f" in {self.minimum} actions and no fewer"
            return f"{subject} can be won{fewest}."
        within = f" within {self.question.within} actions" if self.verdict == "none_within" else ""
        return f"{subject} {'is undecided' if self.verdict == 'unknown' else 'cannot be won'}{within}."


@dataclass(frozen=True)
class Claims:
    visits: tuple[Replayed, ...] = ()
    derived: tuple[Derived, ...] = ()
    findings: tuple[Finding, ...] = ()

    @property
    def levels(self) -> tuple[int, ...]:
        return tuple(sorted({visit.level for visit in self.visits}))
