"""How far a model is known to be right on each level."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic import PositiveInt

from playproof._record.screens import PIXELS

LEAST_CHANGED_SHARE = 0.5
"""A level is certified only if the model draws this share of the pixels that changed on it."""

type GradeName = Literal["not cleared", "cleared", "certified", "tested", "exhaustive"]


class Coverage(NamedTuple):
    """How many pixels a model draws on some screens, of them all and of those that a step changed."""

    screens: int = 0
    drawn: int = 0
    changed: int = 0
    changed_drawn: int = 0

    @property
    def share(self) -> float:
        return self.drawn / (PIXELS * self.screens) if self.screens else 0.0

    @property
    def changed_share(self) -> float:
        return self.changed_drawn / self.changed if self.changed else self.share


@dataclass(frozen=True)
class ModelTrial:
    """The model was right on all of `steps` steps of the game that its author never saw.

    `chosen` says how they were chosen. An `exhaustive` trial covered every reachable state.
    """

    level: PositiveInt
    model_sha256: str
    steps: PositiveInt
    chosen: str
    exhaustive: bool = False


@dataclass(frozen=True)
class Grade:
    """`unseen_steps` and `chosen` are those of the trial that earned a grade above certified."""

    level: int
    name: GradeName
    unseen_steps: int = 0
    chosen: str = ""

    def __str__(self) -> str:
        if self.unseen_steps:
            return f"{self.name} (right on {self.unseen_steps:,} unseen steps: {self.chosen})"
        return "cleared, not certified" if self.name == "cleared" else self.name


def grade_of(level: int, *, cleared: bool, certified: bool, trials: Iterable[ModelTrial]) -> Grade:
    """The trials must be those of the present model."""
    if not certified:
        return Grade(level, "cleared" if cleared else "not cleared")
    ours = (trial for trial in trials if trial.level == level)
    if best := max(ours, key=lambda trial: (trial.exhaustive, trial.steps), default=None):
        return Grade(level, "exhaustive" if best.exhaustive else "tested", best.steps, best.chosen)
    return Grade(level, "certified")
