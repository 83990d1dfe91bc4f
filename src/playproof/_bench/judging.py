"""From a played run to its figures. Nothing here counts towards the play's budget."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from playproof._bench.results import LevelResult, PlayResult
from playproof._certify.certifying import finish
from playproof._certify.checking import report_of
from playproof._errors import PlayproofError
from playproof._fresh_steps.sampling import sample
from playproof._fresh_steps.trials import TrialRunner
from playproof._games.game import GameSource
from playproof._games.score import official_score
from playproof._play.players import described
from playproof._store import run as names
from playproof._store.facts import Facts
from playproof._store.folder import RunFolder
from playproof._store.run import Run

FRESH_STEPS_PER_LEVEL = 60
STRICT_SHARE = 0.9


def judged(result: PlayResult, source: GameSource, path: Path, proof: bool) -> PlayResult:
    """Each stage keeps the figures of those before it, whatever goes wrong. Runs in a child process."""
    if not (path / names.RECORDING).exists():
        return result
    errors = [result.error] if result.error else []
    with RunFolder(path) as folder:
        run = folder.read(lambda _: None)
        faults = Facts.of(run.about).faults
        errors += [f"the learner failed while {doing}: {fault}" for doing, fault in faults.items()]
        result, certified = _counted(result, run), tuple[int, ...]()
        with _noting(errors, "certifying"):
            to_prove = proof and run.model is not None and bool(result.cleared)
            certified = finish(folder, run, proof=to_prove).certified_levels
    levels = {level.level: replace(level, certified=level.level in certified) for level in result.cleared}
    with _noting(errors, "testing the model"):
        for level in _tested(run, source, dict(levels), proof):
            levels[level.level] = level
    return replace(result, cleared=tuple(levels.values()), error="; ".join(errors) or None)


def is_strict(level: LevelResult, proof: bool) -> bool:
    return (
        (level.certified if proof else level.explained)
        and level.changed_pixels_drawn >= STRICT_SHARE
        and level.fresh_steps_right >= STRICT_SHARE * level.fresh_steps > 0
    )


def _counted(result: PlayResult, run: Run) -> PlayResult:
    play, facts = run.record.plays[0], Facts.of(run.about)
    score, predicted = official_score(play, run.about.baselines), facts.steps_predicted
    return replace(
        result,
        levels=play.opening.win_levels,
        cleared=tuple(LevelResult(level=v.level, actions=len(v.steps)) for v in play.visits if v.cleared),
        actions=len(play.steps),
        score=None if score is None else round(score, 2),
        predicted=round(predicted / len(play.steps), 4) if predicted is not None and play.steps else None,
        stopped=facts.stopped or "",
        stop_cause=facts.stop_cause,
        obstacle=facts.obstacle,
    )


def _tested(
    run: Run, source: GameSource, levels: dict[int, LevelResult], proof: bool
) -> Iterator[LevelResult]:
    """Each explained level, and then each again with the verdict of fresh steps."""
    if run.model is None or not levels:
        return
    report = report_of(run.model, run.record)
    explained = [
        replace(level, explained=True, changed_pixels_drawn=report.on_levels((number,)).changed_pixels_drawn)
        for number, level in levels.items()
        if number in report.explained_levels
    ]
    yield from explained
    runner = TrialRunner(source, run.about.seed, run.record)
    for level in explained:
        if level.changed_pixels_drawn >= STRICT_SHARE:
            fresh = sample(
                run.model, run.record, runner, [level.level], FRESH_STEPS_PER_LEVEL, run.about.seed
            ).total
            level = replace(level, fresh_steps=fresh.changing, fresh_steps_right=fresh.changing_right)
            yield replace(level, strict=is_strict(level, proof))


@contextmanager
def _noting(errors: list[str], stage: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        errors.append(f"{stage} failed: {error if isinstance(error, PlayproofError) else described(error)}")
