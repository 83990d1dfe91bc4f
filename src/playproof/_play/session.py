"""One session at a game: a player's actions go to the game, and each answer goes to the run folder."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from playproof._certify.certifying import finish
from playproof._errors import BadInput, PlayproofError
from playproof._games.comparing import first_difference
from playproof._games.game import Game, GameSource
from playproof._inputs import warn
from playproof._play.author import Author
from playproof._play.resuming import open_recording, stored_about, was_begun
from playproof._play.time_limits import TimeLimitedPlayer
from playproof._progress import Progress, silent
from playproof._record.limits import MAX_STEPS
from playproof._record.steps import Play, Record
from playproof._record.writing import RecordingWriter
from playproof._store.facts import Facts, Stop, StopCause, reopened
from playproof._store.folder import RunFolder, refuse_if_used, written_by
from playproof._store.run import About, Run


@dataclass(frozen=True)
class Budget:
    """`actions` are for the whole play, and `seconds` on the `clock` for this sitting."""

    actions: int
    seconds: float
    clock: Callable[[], float] = time.monotonic

    def __post_init__(self) -> None:
        if not 0 <= self.actions <= MAX_STEPS or not self.seconds > 0:
            raise BadInput(f"a play needs a limit of 0 to {MAX_STEPS:,} actions, and of more than 0 seconds")


@dataclass(frozen=True)
class Session:
    """`name` is the player's. `replayed` checks that the game is deterministic.

    `thinking_seconds` is the longest wait between actions. `final_facts` is asked as play ends.
    """

    source: GameSource
    seed: int
    author: Author
    name: str
    budget: Budget
    replayed: bool = True
    thinking_seconds: float | None = None
    final_facts: Callable[[], Facts] = Facts
    progress: Progress = silent

    @contextmanager
    def played(self, path: Path, *, resume: bool = False) -> Iterator[tuple[RunFolder, Run]]:
        """Play to the end, then give the folder, still locked, and the run that is saved in it."""
        model = self.author.given_model
        about = About(self.source.id, self.author.credit, self.seed, self.source.baselines)
        about = Facts(player=self.name).added_to(about)
        with ExitStack() as stack:
            if resume and was_begun(path):
                folder = stack.enter_context(RunFolder(path))
                stored = stored_about(folder, about, model)
                if run := self._ended(folder, Facts.of(stored)):
                    yield folder, run
                    return
                about = reopened(replace(about, facts=stored.facts))
                game = stack.enter_context(self.source.start(self.seed))
            else:
                refuse_if_used(path)
                game = stack.enter_context(self.source.start(self.seed))
                folder = stack.enter_context(RunFolder.create(path, about))
            if model is not None:
                folder.save_model(model)
            with game, open_recording(folder, self.source.id, game) as writer:
                folder.save_about(about)
                run = self._recorded(folder, about, game, writer)
            yield folder, run

    def _ended(self, folder: RunFolder, facts: Facts) -> Run | None:
        """The stored run, if it was played out and saved whole."""
        if facts.stopped is None or facts.cut_short:
            return None
        run = folder.read(warn)
        play = run.record.plays[0]
        return run if play.latest.state == "WIN" or len(play.steps) >= self.budget.actions else None

    def _recorded(self, folder: RunFolder, about: About, game: Game, writer: RecordingWriter) -> Run:
        author, facts = self.author, Facts()
        if self.thinking_seconds:
            author = TimeLimitedPlayer(author, self.thinking_seconds, self.seed)
        try:
            try:
                facts = self._play_on(game, writer, author).facts
            finally:
                facts |= self.final_facts()
            if self.replayed and (difference := first_difference(self.source, self.seed, writer.play)):
                raise BadInput(
                    f"{self.source.id} is not deterministic: given the same actions again, {difference}"
                )
            author.conclude(Record(self.source.id, (writer.play,)), self.progress)
        except (PlayproofError, KeyboardInterrupt) as error:
            stop = Stop(StopCause.ERROR, str(error))
            facts |= stop.facts | Facts(cut_short=True)
            # The disk may be full, or the learner stopped halfway through a thought.
            with suppress(Exception):
                finish(folder, self._saved(folder, facts.added_to(about), writer.play), proof=False)
            message = f"{stop}\nThe {len(writer.play.steps):,} steps played are saved in {folder.path}"
            kind = KeyboardInterrupt if isinstance(error, KeyboardInterrupt) else BadInput
            raise kind(message) from error.__cause__
        return self._saved(folder, facts.added_to(about), writer.play)

    def _play_on(self, game: Game, writer: RecordingWriter, author: Author) -> Stop:
        deadline = self.budget.clock() + self.budget.seconds
        while (latest := writer.play.latest).state != "WIN":
            count = len(writer.play.steps)
            if count >= self.budget.actions:
                return Stop(StopCause.ACTIONS)
            if self.budget.clock() > deadline:
                return Stop(StopCause.TIME)
            if (action := author.choose(writer.play)) is None:
                return author.why_it_gave_up()
            where = f"Level {latest.levels_completed + 1} of {latest.win_levels}: action {count + 1}"
            self.progress(f"{where}, {author.status or action}")
            writer.append(action, game.act(action))
        return Stop(StopCause.WON)

    def _saved(self, folder: RunFolder, about: About, play: Play) -> Run:
        """run.json goes last, so one that says why the play stopped vouches for the other files."""
        about = self.author.facts().added_to(about)
        run = Run(about, Record(about.game, (play,)), self.author.given_model)
        if written := self.author.written_model():
            run = written_by(about.author, written.source, replace(run, book=written.book))
            folder.save_model(written.source)
            folder.save_book(written.book)
        folder.save_about(run.about)
        return run
