"""What a search may spend, and the three ways it can end."""

from dataclasses import dataclass

from playproof._record.steps import Action


@dataclass(frozen=True)
class Limits:
    """`successors` bounds the work in a repeatable way; `seconds` of CPU are a backstop."""

    successors: int = 1_000_000
    seconds: float = 60.0


@dataclass(frozen=True)
class Found:
    actions: tuple[Action, ...]


@dataclass(frozen=True)
class Exhausted:
    """Nothing that can be reached without a reset is a win. This is not a proof."""


@dataclass(frozen=True)
class OutOfBudget:
    """The limits ran out first."""


type Result = Found | Exhausted | OutOfBudget
