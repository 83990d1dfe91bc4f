"""The figures of a run, as summary.json gives them."""

from dataclasses import dataclass

from playproof._check import Report
from playproof._games.score import actions_per_level, official_score
from playproof._store.claims import Json
from playproof._store.run import FORMAT, Proof, Run


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Actions and the score are the first play's. The shares of pixels are over the certified levels."""

    format: int
    game: str
    author: str
    levels: int
    levels_cleared: int
    levels_certified: int
    certified_levels: tuple[int, ...]
    actions: int
    actions_per_level: tuple[int, ...]
    score: float | None
    pixels_drawn: float
    changed_pixels_drawn: float
    minima: tuple[int | None, ...]
    axioms: tuple[str, ...]
    later_plays: int
    later_actions: int
    facts: dict[str, Json]


def summarise(run: Run, proof: Proof | None, certified: Report | None) -> Summary:
    first, *later = run.record.plays
    levels, claims = first.opening.win_levels, proof.claims if proof else None
    findings = claims.findings if claims else ()
    minima = {
        f.question.level: f.minimum for f in findings if f.question.screen is None and f.minimum is not None
    }
    score = official_score(first, run.about.baselines)
    return Summary(
        format=FORMAT,
        game=run.about.game,
        author=run.about.author,
        levels=levels,
        levels_cleared=sum(visit.cleared for visit in first.visits),
        levels_certified=len(claims.levels) if claims else 0,
        certified_levels=claims.levels if claims else (),
        actions=len(first.steps),
        actions_per_level=actions_per_level(first),
        score=None if score is None else round(score, 2),
        pixels_drawn=_share(certified.pixels_drawn) if certified else 0.0,
        changed_pixels_drawn=_share(certified.changed_pixels_drawn) if certified else 0.0,
        minima=tuple(minima.get(level) for level in range(1, levels + 1)),
        axioms=proof.check.result.axioms if proof else (),
        later_plays=len(later),
        later_actions=sum(len(play.steps) for play in later),
        facts=run.about.facts,
    )


def _share(share: float) -> float:
    """Rounded down, so that only every pixel gives 1."""
    return int(share * 10_000) / 10_000
