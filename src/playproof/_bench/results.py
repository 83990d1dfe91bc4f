"""The figures of a benchmark: of each play, and of each agent over all its plays."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from playproof._store.facts import StopCause


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What every play of one benchmark shares. `max_seconds` are of CPU."""

    max_actions: int
    max_seconds: float
    max_megabytes: int
    proof: bool
    disguise: bool


@dataclass(frozen=True, kw_only=True)
class LevelResult:
    """One cleared level. `explained` means that the model gets all its steps right, in Python.

    `strict` means that it is certified (with no proof, explained), that 90% of its changed pixels are
    drawn, and that 90% of the `fresh_steps`, which are random and changed the board, are predicted.
    """

    level: int
    actions: int
    explained: bool = False
    certified: bool = False
    strict: bool = False
    changed_pixels_drawn: float = 0.0
    fresh_steps: int = 0
    fresh_steps_right: int = 0


@dataclass(frozen=True, kw_only=True)
class PlayResult:
    """`predicted` is the share of steps that the learner foresaw, and `obstacle` what held it up last."""

    agent: str
    game: str
    seed: int
    run: str
    levels: int = 0
    cleared: tuple[LevelResult, ...] = ()
    actions: int = 0
    score: float | None = None
    predicted: float | None = None
    cpu_seconds: float | None = None
    peak_megabytes: int | None = None
    stopped: str = ""
    stop_cause: StopCause | None = None
    obstacle: str | None = None
    error: str | None = None


@dataclass(frozen=True, kw_only=True)
class Totals:
    """Counts are summed over games and averaged over seeds. The score and the CPU are means over plays."""

    agent: str
    levels: int
    cleared: float
    explained: float
    certified: float
    strict: float
    actions: float
    score: float | None
    median_actions_per_cleared_level: float | None
    predicted: float | None
    cpu_seconds: float | None
    peak_megabytes: int | None
    errors: int


@dataclass(frozen=True, kw_only=True)
class BenchResult:
    settings: Settings
    totals: tuple[Totals, ...]
    plays: tuple[PlayResult, ...]


def grouped[K](plays: Iterable[PlayResult], key: Callable[[PlayResult], K]) -> dict[K, list[PlayResult]]:
    groups = defaultdict(list)
    for play in plays:
        groups[key(play)].append(play)
    return groups


def totals_of(plays: Sequence[PlayResult]) -> Totals:
    """Of one agent's plays."""
    seeds = len({play.seed for play in plays})
    cleared = [level for play in plays for level in play.cleared]
    games = grouped(plays, lambda play: play.game).values()
    foreseeing = [
        (play.predicted, play.actions) for play in plays if play.predicted is not None and play.actions
    ]
    return Totals(
        agent=plays[0].agent,
        levels=sum(max(play.levels for play in game) for game in games),
        cleared=round(len(cleared) / seeds, 2),
        explained=round(sum(level.explained for level in cleared) / seeds, 2),
        certified=round(sum(level.certified for level in cleared) / seeds, 2),
        strict=round(sum(level.strict for level in cleared) / seeds, 2),
        actions=round(sum(play.actions for play in plays) / seeds, 2),
        score=_mean(play.score for play in plays),
        median_actions_per_cleared_level=median(level.actions for level in cleared) if cleared else None,
        predicted=round(fmean(*zip(*foreseeing)), 4) if foreseeing else None,
        cpu_seconds=_mean(play.cpu_seconds for play in plays),
        peak_megabytes=max((play.peak_megabytes for play in plays if play.peak_megabytes), default=None),
        errors=sum(play.error is not None for play in plays),
    )


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), 2) if known else None
