"""What a search may spend, and the three ways it can end."""

import time
from dataclasses import dataclass, field
from math import inf
from typing import Literal, Self

from playproof._record.steps import Action

type Resource = Literal["successors", "time", "memory", "width"]


@dataclass(frozen=True)
class Limits:
    """`successors` bounds the work in a repeatable way; `seconds` of CPU are a backstop.

    `deadline` is a reading of `time.monotonic`, and `memory` is the bytes that the seen states may take.
    Compiling may put the deadline off by up to `slack` seconds.
    """

    successors: int = 1_000_000
    seconds: float = 60.0
    deadline: float = inf
    memory: int = 2 << 30
    slack: float = 0

    @classmethod
    def until(cls, deadline: float, share: float = 1) -> Self:
        """Only the clock and memory bound the work: it may take this share of the time to the deadline.

        Compiling is not cut short at the end of the share, since the next search would begin it again.
        """
        now = time.monotonic()
        left = max(deadline - now, 0)
        return cls(1 << 62, inf, now + share * left, slack=(1 - share) * left if share < 1 else 0)


@dataclass(frozen=True)
class Statistics:
    """How far a search came.

    `nearest` is the least estimate of any state and `approach` leads there. `variety` has, for each field
    of a model's state, how many values it took in a sample of the states. `why_python` says what kept
    a large search from running as machine code.
    """

    states: int = 0
    successors: int = 0
    depth: int = 0
    nearest: float = inf
    approach: tuple[Action, ...] = ()
    variety: tuple[tuple[str, int], ...] = ()
    why_python: str = ""


@dataclass(frozen=True)
class Found:
    """`shortest` says that the search ruled out any shorter way."""

    actions: tuple[Action, ...]
    shortest: bool = field(default=False, compare=False)
    statistics: Statistics = field(default=Statistics(), compare=False)


@dataclass(frozen=True)
class ShortestWin(Found):
    """Every shorter sequence of actions was ruled out, on the `assumptions`. Lean has not checked that."""

    assumptions: tuple[str, ...] = ()

    def __str__(self) -> str:
        count = len(self.actions)
        return f"shortest by search: {count} action{'s' * (count != 1)} ({', '.join(self.assumptions)})"


@dataclass(frozen=True)
class Exhausted:
    """Nothing that can be reached without a reset or an undo is a goal. This is not a proof."""

    statistics: Statistics = field(default=Statistics(), compare=False)


@dataclass(frozen=True)
class OutOfBudget:
    """The limits ran out first. `lacking` is "width" when a beam ran dry after dropping states."""

    lacking: Resource = field(default="successors", compare=False)
    statistics: Statistics = field(default=Statistics(), compare=False)


type Result = Found | Exhausted | OutOfBudget
