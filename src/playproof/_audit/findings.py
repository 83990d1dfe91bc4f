"""What an audit reports. The fields are the keys of its JSON."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from playproof._record.steps import Action

type Route = tuple[Action, ...]
type Winnability = Literal["winnable", "unwinnable", "unknown"]
type Agreement = Literal["exhaustive", "differs", "unfinished"]
type FaultKind = Literal["exception", "hang", "memory", "crash", "frame", "nondeterminism", "reset"]


@dataclass(frozen=True)
class EngineFault:
    """Something that no game should do. `actions` set it off, from the level's start."""

    kind: FaultKind
    message: str
    actions: Route = ()


@dataclass(frozen=True)
class DeadEnds:
    """Of the `states` that are not lost, `dead` have no win. `actions` are a shortest way into one."""

    states: int
    dead: int
    share: float
    actions: Route | None


@dataclass(frozen=True)
class Shortcut:
    """The level as it is for a player who never uses the actions in `without`."""

    without: tuple[int, ...]
    verdict: Winnability
    actions: Route | None = None
    minimum: int | None = None


@dataclass(frozen=True)
class RandomPlay:
    """Each play ended at a win, a loss or `most_actions`."""

    plays: int
    wins: int
    most_actions: int


@dataclass(frozen=True)
class ModelComparison:
    """How a model compares with the engine on `steps` steps. `actions` are a shortest play that differs."""

    verdict: Agreement
    states: int
    steps: int
    reason: str
    actions: Route | None = None
    action_ids: tuple[int, ...] = ()


@dataclass(frozen=True)
class LevelAudit:
    """`actions` win the level, once the game has been set to level `entered_at` and `lead_in` played."""

    game: str
    level: int
    verdict: Winnability = "unknown"
    actions: Route | None = None
    minimum: int | None = None
    under_model: bool = False
    reason: str = ""
    assumptions: tuple[str, ...] = ()
    entered_at: int = 1
    lead_in: Route = ()
    states: int = 0
    dead_ends: DeadEnds | None = None
    shortcut: Shortcut | None = None
    random_play: RandomPlay | None = None
    baseline: int | None = None
    budget: int | None = None
    notes: tuple[str, ...] = ()
    faults: tuple[EngineFault, ...] = ()
    model: ModelComparison | None = None
    seconds: float = 0.0

    @property
    def is_wrong(self) -> bool:
        differs = self.model is not None and self.model.verdict == "differs"
        return self.verdict == "unwinnable" or bool(self.faults) or differs


@dataclass(frozen=True)
class GameAudit:
    """`error` says why the game could not be used at all, and `fault` what it did when it was started."""

    game: str
    levels: int = 0
    fault: EngineFault | None = None
    error: str | None = None


@dataclass(frozen=True)
class Audit:
    """Every level of every game. `broken` has the expectations shown false, `unchecked` those left open.

    `run` is a run folder with the witnesses and the model, for `certify` and `prove`.
    """

    levels: tuple[LevelAudit, ...]
    games: tuple[GameAudit, ...]
    broken: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    run: Path | None = None

    @property
    def exit_code(self) -> int:
        if (
            self.broken
            or any(level.is_wrong for level in self.levels)
            or any(game.fault for game in self.games)
        ):
            return 1
        if any(game.error for game in self.games):
            return 2
        return 3 if self.unchecked or any(level.verdict == "unknown" for level in self.levels) else 0
