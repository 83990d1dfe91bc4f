"""Turns fresh steps into the trials that earn a level the grade "tested"."""

from collections.abc import Sequence
from dataclasses import replace

from playproof._certify.checking import report_of
from playproof._errors import BadInput
from playproof._fresh_steps.sampling import JudgedPlay, Sample, judged_again, sample
from playproof._fresh_steps.trials import TrialRunner
from playproof._fresh_steps.wrong_steps import WRONG_STEPS, Counterexample, save_wrong_steps, saved_plays
from playproof._games.game import GameSource
from playproof._inputs import warn
from playproof._language.worker import in_worker
from playproof._progress import Progress
from playproof._record.steps import Play
from playproof._store.facts import Facts
from playproof._store.folder import RunFolder
from playproof._store.grades import ModelTrial
from playproof._store.run import Run, sha256

_STEPS_PER_LEVEL = 30


def graded(
    folder: RunFolder, run: Run, fresh: list[JudgedPlay], earlier: Sequence[Play], seed: int
) -> tuple[Run, tuple[Counterexample, ...]]:
    """A level is tested only if no step is known to be wrong, so another seed cannot hide one."""
    model = run.model or ""
    judged = [*fresh, *judged_again(model, run.record, earlier)]
    refuted, digest = {play.level for play in judged if play.wrong}, sha256(model.encode())
    trials = [trial for trial in run.about.trials if trial.model_sha256 == digest]
    for level in {play.level for play in fresh}:
        if (found := Sample(fresh).on_level(level)).changing:
            chosen = f"random walks from recorded moments, seed {seed}; {found.changing:,} changed the board"
            trials.append(ModelTrial(level, digest, found.steps, chosen))
    best = {t.level: t for t in sorted(trials, key=lambda t: (t.level, t.exhaustive, t.steps))}
    kept = tuple(trial for level, trial in best.items() if level not in refuted)
    return replace(run, about=replace(run.about, trials=kept)), save_wrong_steps(folder, run.record, judged)


def charged(folder: RunFolder, run: Run, runner: TrialRunner) -> Run:
    about = Facts(challenge_actions=Facts.of(run.about).challenge_actions + runner.actions).added_to(
        run.about
    )
    folder.save_about(about)
    return replace(run, about=about)


def tried_afresh(folder: RunFolder, run: Run, source: GameSource, progress: Progress) -> Run:
    """The run, once its model has been tried on each cleared level that it explains."""
    model, record, seed = run.model or "", run.record, run.about.seed
    explained = in_worker(report_of, model, record).explained_levels
    levels = [visit.level for visit in record.plays[0].visits if visit.cleared and visit.level in explained]
    if not levels:
        return run
    runner = TrialRunner(source, seed, record)
    try:
        measured = sample(model, record, runner, levels, _STEPS_PER_LEVEL * len(levels), seed, progress)
        run, wrong = graded(folder, run, measured.plays, saved_plays(folder, record), seed)
    except BadInput as error:  # The play itself is whole, and can still be certified.
        warn(f"the model could not be tried on fresh steps: {error}")
    else:
        if wrong:
            warn(f"{folder.path / WRONG_STEPS} has fresh steps that the model gets wrong; try `challenge`")
    return charged(folder, run, runner)
