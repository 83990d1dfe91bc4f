"""`challenge`: test a model's premises against the game, in fresh plays that never touch the score."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from playproof._audit.findings import ModelComparison
from playproof._audit.grading import compare_levels, trial_of
from playproof._certify.certifying import finish, replace_model
from playproof._certify.checking import report_of
from playproof._challenge.experiments import deciding_trials, fitting_rivals, near_misses, untouched_things
from playproof._check import Report, Wrong
from playproof._errors import BadInput
from playproof._fresh_steps.grading import charged, graded
from playproof._fresh_steps.sampling import Accuracy, Sample, judged_again, sample
from playproof._fresh_steps.trials import Trial, TrialPlay, TrialRunner, furthest_play
from playproof._fresh_steps.wrong_steps import Counterexample, saved_plays
from playproof._games.game import GameSource
from playproof._inputs import Place, open_game, warn
from playproof._language.program import Program, parse_model
from playproof._language.revisions import revisions
from playproof._language.worker import in_worker, new_worker, one_worker
from playproof._progress import Progress, silent
from playproof._record.book import Entry, Moment
from playproof._record.steps import Outcome, Play, Record
from playproof._store import run as names
from playproof._store.folder import RunFolder
from playproof._store.run import Run
from playproof._store.summary import Summary

_ROUNDS = 4
_REPAIR_SECONDS = 60
_REPAIR = "The built-in learner repaired the model after a counterexample."


@dataclass(frozen=True, kw_only=True)
class LevelSample:
    """Counts of one level's fresh steps, and the last comparison of all its states with the engine."""

    level: int
    steps: int
    right: int
    changing: int
    resets: int
    undos: int
    losses: int
    comparison: ModelComparison | None = None


@dataclass(frozen=True, kw_only=True)
class ChallengeResult:
    """`actions` counts all that were sent. `explained` means that the final model fits the new plays.

    `counterexamples` are in the run's record. `wrong_steps` are in its file wrong-steps.jsonl.gz.
    """

    counterexamples: tuple[Counterexample, ...]
    rivals_refuted: tuple[str, ...]
    repaired: bool
    explained: bool
    experiments: int
    actions: int
    random_steps: int
    random_steps_right: int
    random_steps_changing: int
    by_level: tuple[LevelSample, ...]
    wrong_steps: tuple[Counterexample, ...]
    summary: Summary


def challenge(
    run: Place,
    game: Place,
    *,
    games: Place | None = None,
    random_steps: int = 300,
    compare_seconds: float = 30,
    seed: int = 0,
    measure_only: bool = False,
    proof: bool = True,
    progress: Progress = silent,
) -> ChallengeResult:
    """Experiment on the game. Plays that refute or settle something join the record and its certificate.

    `compare_seconds` is CPU for comparing the model with a local game's engine, state by state.
    With `measure_only` there are only the random steps, and the record, model and proof stay as they are.
    """
    if not 0 <= random_steps <= 20_000:
        raise BadInput("the number of random steps must be from 0 to 20,000")
    if not 0 <= compare_seconds <= 86_400:
        raise BadInput("the seconds for comparing must be from 0 to 86,400")
    source = open_game(game, games)
    with RunFolder(Path(run)) as folder, one_worker():
        before = folder.read(warn)
        if before.model is None:
            raise BadInput(f"{run} has no model to challenge; use `learn` first")
        session = _Challenge(folder, before, source, progress)
        known_wrong = set() if measure_only else set(session.spoiled)
        if not measure_only:
            session.experiment(seed)
            session.compare(compare_seconds)
        measured = session.sample(random_steps, seed)
        if not measure_only:
            session.learn_from(measured)
        wrong_steps = session.grade(measured, seed)
        after = session.counted()
        visits = session.report(after.record).visits if session.counterexamples else ()
        unexplained = [v for v in visits if v.play > len(before.record.plays) and v.first_wrong]
        proof = proof and not measure_only and after.proof is None
        return ChallengeResult(
            counterexamples=tuple(session.counterexamples),
            rivals_refuted=tuple(session.rivals_refuted),
            repaired=after.model != before.model,
            explained=not unexplained and all(wrong.level in known_wrong for wrong in wrong_steps),
            experiments=session.experiments,
            actions=session.runner.actions,
            random_steps=measured.total.steps,
            random_steps_right=measured.total.right,
            random_steps_changing=measured.total.changing,
            by_level=tuple(
                _level_sample(n, measured.on_level(n), session.compared.get(n)) for n in session.levels
            ),
            wrong_steps=wrong_steps,
            summary=finish(folder, after, proof=proof, progress=progress),
        )


class _Challenge:
    def __init__(self, folder: RunFolder, run: Run, source: GameSource, progress: Progress) -> None:
        self._folder, self._run, self._source, self._progress = folder, run, source, progress
        self.runner = TrialRunner(source, run.about.seed, run.record)
        self.levels = [visit.level for visit in furthest_play(run.record).visits]
        self._earlier = saved_plays(folder, run.record)
        self._sampled_model = run.model
        self.counterexamples: list[Counterexample] = []
        self.rivals_refuted: list[str] = []
        self.compared: dict[int, ModelComparison] = {}
        self.experiments = 0
        self._done: set[Trial] = set()
        self._is_beyond_learner = False
        # A level that the model is already known to get wrong has no premise left to test.
        self.spoiled = {visit.number for visit in self.report(run.record).visits if visit.first_wrong}

    def experiment(self, seed: int) -> None:
        """Each repair of the model may raise new questions, so this goes round a few times."""
        for _ in range(_ROUNDS):
            model = self._run.model
            for design, keep in ((deciding_trials, True), (near_misses, False), (untouched_things, False)):
                if self._run.model == model:
                    trials = in_worker(design, model, self._run.record, seed)
                    self._try([trial for trial in trials if trial not in self._done], keep=keep)
            if self._run.model == model:
                return

    def compare(self, seconds: float) -> None:
        """A play that differs is one more experiment. A repaired model is compared afresh."""
        for _ in range(_ROUNDS if seconds else 0):
            model, levels = self._run.model or "", [n for n in self.levels if n not in self.spoiled]
            self.compared = dict(compare_levels(self._source, self._run, levels, seconds, self._progress))
            trials = [
                Trial(level, found.actions, "was found by comparing every state with the engine")
                for level, found in self.compared.items()
                if found.actions
            ]
            earned = (
                trial_of(n, model, one) for n, one in self.compared.items() if one.verdict == "exhaustive"
            )
            about = replace(self._run.about, trials=(*self._run.about.trials, *earned))
            self._run = replace(self._run, about=about)
            self._try(trials, keep=False)
            if self._run.model == model:
                return

    def sample(self, steps: int, seed: int) -> Sample:
        model = self._sampled_model = self._run.model or ""
        return sample(model, self._run.record, self.runner, self.levels, steps, seed, self._progress)

    def learn_from(self, measured: Sample) -> None:
        for play in measured.plays:
            if play.wrong:
                self._learn_from(play.tried)

    def grade(self, measured: Sample, seed: int) -> tuple[Counterexample, ...]:
        fresh = measured.plays
        if (model := self._run.model or "") != self._sampled_model:
            fresh = judged_again(model, self._run.record, [play.tried.play for play in fresh])
        self._run, wrong_steps = graded(self._folder, self._run, fresh, self._earlier, seed)
        return wrong_steps

    def counted(self) -> Run:
        return charged(self._folder, self._run, self.runner)

    def report(self, record: Record) -> Report:
        return in_worker(report_of, self._run.model, record)

    def _try(self, trials: list[Trial], *, keep: bool) -> None:
        model = self._run.model
        trials = [trial for trial in trials if trial.level not in self.spoiled]
        for tried in self.runner.run(trials):
            self.experiments += len(tried.spans)
            self._done.update(trial for trial, _ in tried.spans)
            self._progress(
                f"Experiments: {self.experiments} done, {len(self.counterexamples)} counterexamples"
            )
            if not self._learn_from(tried) and keep:
                self._keep(tried.play)
            if self._run.model != model:
                return

    def _learn_from(self, tried: TrialPlay) -> bool:
        """Keep any counterexample, by itself if its trial alone shows it too, and repair the model."""
        if (wrong := self._first_wrong(tried.play)) is None:
            return False
        play = tried.play
        trial, span = next(
            ((trial, span) for trial, span in tried.spans if wrong.step <= span.stop), tried.spans[-1]
        )
        if len(tried.spans) > 1:
            alone = next(
                self.runner.run(
                    [replace(trial, actions=trial.actions[: max(1, wrong.step - span.start + 1)])]
                )
            )
            if again := self._first_wrong(alone.play):
                play, wrong = alone.play, again
        wrong = replace(wrong, play=len(self._run.record.plays) + 1)
        self.counterexamples.append(
            Counterexample(play=wrong.play, step=wrong.step, level=wrong.level, message=str(wrong))
        )
        blamed = _blamed(parse_model(self._run.model or ""), wrong)
        at, text = Moment(wrong.play, wrong.step), f"A play that {trial.purpose} showed that {wrong.cause}."
        self._keep(play, tuple(Entry(name, "refuted", text, at) for name in blamed), (at,))
        if not self._repair():
            self.spoiled.add(wrong.level)
        return True

    def _first_wrong(self, play: Play) -> Wrong | None:
        visits = self.report(Record("", (play,))).visits
        return next((v.first_wrong for v in visits if v.first_wrong and v.number not in self.spoiled), None)

    def _keep(self, play: Play, entries: tuple[Entry, ...] = (), surprises: tuple[Moment, ...] = ()) -> None:
        run, number = self._run, len(self._run.record.plays) + 1
        record = replace(run.record, plays=(*run.record.plays, play))
        if not entries:
            fitted, fits = (in_worker(fitting_rivals, run.model, r) for r in (run.record, record))
            refuted = [name for name in fitted if name not in fits]
            self.rivals_refuted += refuted
            at = Moment(number, len(play.steps))
            entries = tuple(
                Entry(name, "refuted", "The game did as the model says, not as this rival does.", at)
                for name in refuted
            )
        book = replace(run.book, entries=run.book.entries + entries, surprises=run.book.surprises + surprises)
        self._run = replace(run, record=record, book=book)
        self._folder.save_play(number, run.about.game, play)
        self._folder.save_book(book)

    def _repair(self) -> bool:
        """The built-in learner's model takes over only if it explains more of the record.

        Where it has once failed to better another author's model, the game is taken to be beyond it.
        """
        run, is_its_own = self._run, self._run.about.author == names.LEARNER
        if self._is_beyond_learner:
            return False
        self._progress("Repairing the model")
        self._is_beyond_learner = not is_its_own
        if (repaired := _learned(run) if is_its_own else _learned_in_time(run)) is None:
            return False
        old = self.report(run.record)
        new = in_worker(report_of, repaired, run.record)
        if not set(new.explained_levels) > set(old.explained_levels) or new.pixels_drawn < old.pixels_drawn:
            return False
        at = Moment(len(run.record.plays), len(run.record.plays[-1].steps))
        entries = revisions(parse_model(run.model or ""), parse_model(repaired), at, _REPAIR)
        run = replace(run, book=replace(run.book, entries=run.book.entries + entries))
        self._run = replace_model(self._folder, run, repaired, names.LEARNER)
        self._folder.save_book(run.book)
        self._is_beyond_learner = False
        return True


def _learned(run: Run) -> str:
    from playproof._play.built_in import LearningPlayer

    return LearningPlayer(run.about.seed).model_for(run.record)


def _learned_in_time(run: Run) -> str | None:
    with suppress(BadInput), new_worker() as worker:
        return worker.call(_learned, run, seconds=_REPAIR_SECONDS)
    return None


def _level_sample(level: int, found: Accuracy, comparison: ModelComparison | None) -> LevelSample:
    counts = {name: int(count) for name, count in vars(found).items() if name != "changing_right"}
    return LevelSample(level=level, comparison=comparison, **counts)


def _blamed(program: Program, wrong: Wrong) -> tuple[str, ...]:
    """The goal or loss that misjudged the step, or else the rules that fired."""
    judge = program.wins if Outcome.WON in wrong.outcomes else program.loses
    if judge and len(set(wrong.outcomes)) > 1:
        return (judge.name,)
    return wrong.rules or (program.draw.name,)
