"""The figures of a run, as summary.json gives them."""

from dataclasses import dataclass

from playproof._games.score import actions_per_level, official_score
from playproof._store.claims import Claims, Json
from playproof._store.grades import Coverage, Grade, grade_of
from playproof._store.run import FORMAT, Proof, Run, sha256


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
    grades: tuple[Grade, ...]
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


def summarise(run: Run, proof: Proof | None, coverage: Coverage | None) -> Summary:
    first, *later = run.record.plays
    levels, claims = range(1, first.opening.win_levels + 1), proof.claims if proof else Claims()
    minima = {f.question.level: f.minimum for f in claims.findings if f.question.screen is None and f.minimum}
    score = official_score(first, run.about.baselines)
    return Summary(
        format=FORMAT,
        game=run.about.game,
        author=run.author,
        levels=len(levels),
        levels_cleared=sum(visit.cleared for visit in first.visits),
        levels_certified=len(claims.levels),
        certified_levels=claims.levels,
        grades=tuple(grade_in(run, claims, level) for level in levels),
        actions=len(first.steps),
        actions_per_level=actions_per_level(first),
        score=None if score is None else round(score, 2),
        pixels_drawn=_share(coverage.share) if coverage else 0.0,
        changed_pixels_drawn=_share(coverage.changed_share) if coverage else 0.0,
        minima=tuple(minima.get(level) for level in levels),
        axioms=proof.check.result.axioms if proof else (),
        later_plays=len(later),
        later_actions=sum(len(play.steps) for play in later),
        facts=run.about.facts,
    )


def grade_in(run: Run, claims: Claims, level: int) -> Grade:
    cleared = any(p.latest.state == "WIN" or p.latest.levels_completed >= level for p in run.record.plays)
    model = sha256((run.model or "").encode())
    trials = (trial for trial in run.about.trials if trial.model_sha256 == model)
    return grade_of(level, cleared=cleared, certified=level in claims.levels, trials=trials)


def _share(share: float) -> float:
    """Rounded down, so that only every pixel gives 1."""
    return int(share * 10_000) / 10_000
