"""One sitting at a game: a player's actions go to the game, and each answer goes to the run folder."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from playproof._certify.certifying import finish
from playproof._errors import BadInput, PlayproofError
from playproof._games.game import Game, GameSource
from playproof._games.replay import first_difference
from playproof._inputs import warn
from playproof._learn import Learner
from playproof._play.players import Player
from playproof._play.resuming import open_recording, stored_about, was_begun
from playproof._play.sheltered import Punctual
from playproof._progress import Progress, silent
from playproof._record.limits import MAX_STEPS
from playproof._record.steps import Play, Record
from playproof._record.writing import RecordingWriter
from playproof._simplify.rewrites import pruned
from playproof._store import run as names
from playproof._store.claims import Json
from playproof._store.folder import RunFolder, refuse_if_used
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
    """`model` is the one that the player was given. `replayed` checks that the game is deterministic.

    `patience` is the longest wait between actions. `on_leaving` gives facts for the run, as play ends.
    """

    source: GameSource
    seed: int
    player: Player
    name: str
    budget: Budget
    model: str | None = None
    replayed: bool = True
    patience: float | None = None
    on_leaving: Callable[[], dict[str, Json]] = dict
    progress: Progress = silent

    @property
    def about(self) -> About:
        author = names.LEARNER if isinstance(self.player, Learner) else "nobody"
        author = author if self.model is None else names.GIVEN
        return About(self.source.id, author, self.seed, self.source.baselines, {"player": self.name})

    @contextmanager
    def played(self, path: Path, *, resume: bool = False) -> Iterator[tuple[RunFolder, Run]]:
        """Play to the end, then give the folder, still locked, and the run that is saved in it."""
        with ExitStack() as stack:
            if resume and was_begun(path):
                folder = stack.enter_context(RunFolder(path))
                if run := self._ended(folder):
                    yield folder, run
                    return
                game = stack.enter_context(self.source.start(self.seed))
            else:
                refuse_if_used(path)
                game = stack.enter_context(self.source.start(self.seed))
                folder = stack.enter_context(RunFolder.create(path, self.about))
            if self.model is not None:
                folder.save_model(self.model)
            with game, open_recording(folder, self.source.id, game) as writer:
                folder.save_about(self.about)
                run = self._recorded(folder, game, writer)
            yield folder, run

    def _ended(self, folder: RunFolder) -> Run | None:
        """The stored run, if it was played out and saved whole."""
        facts = stored_about(folder, self.about, self.model).facts
        if "stopped" not in facts or facts.get("cut_short"):
            return None
        run = folder.read(warn)
        play = run.record.plays[0]
        return run if play.latest.state == "WIN" or len(play.steps) >= self.budget.actions else None

    def _recorded(self, folder: RunFolder, game: Game, writer: RecordingWriter) -> Run:
        punctual = Punctual(self.player, self.patience, self.seed) if self.patience else None
        facts: dict[str, Json] = {}
        try:
            try:
                facts["stopped"] = self._play_on(game, writer, punctual or self.player)
            finally:
                facts |= self.on_leaving()
            if self.replayed and (difference := first_difference(self.source, self.seed, writer.play)):
                raise BadInput(
                    f"{self.source.id} is not deterministic: given the same actions again, {difference}"
                )
            if isinstance(self.player, Learner):
                self.progress("Writing the model")
                if punctual:
                    punctual.settle()
                self.player.study(Record(self.source.id, (writer.play,)))
        except (PlayproofError, KeyboardInterrupt) as error:
            cause = str(error) or "interrupted"
            with suppress(
                Exception
            ):  # The disk may be full, or the learner stopped halfway through a thought.
                run = self._saved(folder, writer.play, facts | {"stopped": cause, "cut_short": True})
                finish(folder, run, proof=False)
            message = f"{cause}\nThe {len(writer.play.steps):,} steps played are saved in {folder.path}"
            kind = KeyboardInterrupt if isinstance(error, KeyboardInterrupt) else BadInput
            raise kind(message) from error.__cause__
        return self._saved(folder, writer.play, facts)

    def _play_on(self, game: Game, writer: RecordingWriter, chooser: Player) -> str:
        """Why it stopped."""
        deadline = self.budget.clock() + self.budget.seconds
        while (latest := writer.play.latest).state != "WIN":
            count = len(writer.play.steps)
            if count >= self.budget.actions:
                return "the limit on actions was reached"
            if self.budget.clock() > deadline:
                return "the limit on time was reached"
            action = chooser.choose(writer.play)
            status = getattr(self.player, "status", "")
            if action is None:
                return status if status and not isinstance(self.player, Learner) else "the player gave up"
            where = f"Level {latest.levels_completed + 1} of {latest.win_levels}: action {count + 1}"
            self.progress(f"{where}, {status.split(': ')[-1] or action}")
            writer.append(action, game.act(action))
        return "the game was won"

    def _saved(self, folder: RunFolder, play: Play, facts: dict[str, Json]) -> Run:
        """run.json goes last, so one that says why the play stopped vouches for the other files."""
        about = self.about
        run = Run(about, Record(about.game, (play,)), self.model)
        if isinstance(self.player, Learner):
            facts = facts | {"steps_predicted": self.player.predicted, "obstacle": self.player.stopped_by}
            facts |= {"faults": self.player.faults} if self.player.faults else {}
            model, book = self.player.source(), self.player.book()
            if not facts.get("cut_short"):
                with suppress(BadInput):  # A model that can't be pruned is still the model.
                    model, book = pruned(model, run.record, book)
            run = replace(run, model=model, book=book)
            folder.save_model(model)
            folder.save_book(run.book)
        run = replace(run, about=replace(about, facts=about.facts | facts))
        folder.save_about(run.about)
        return run
