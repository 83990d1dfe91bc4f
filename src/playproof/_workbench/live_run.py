"""A run folder in use, and its game. The game is started only when needed, and brought back by replay."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import AliasChoices, Field

from playproof._errors import BadInput
from playproof._games.comparing import follow
from playproof._games.game import Game, GameSource, Refused
from playproof._games.practice import PRACTICE_GAMES
from playproof._inputs import Place, open_game, warn
from playproof._record.book import Entry, Moment
from playproof._record.lines import read_file
from playproof._record.steps import Action, Play, Step
from playproof._record.writing import RecordingWriter
from playproof._store import run as names
from playproof._store.facts import Facts
from playproof._store.folder import RunFolder, refuse_if_used, run_files
from playproof._store.run import About, Run, from_json, to_json

NOTES = "workbench.json"  # It holds a local path, so it stays out of the archive.
_LATER_PLAYS = "plays"
_OLD_OR_NEW_KEY = AliasChoices("booked", "model_in_book")


@dataclass(frozen=True)
class Notes:
    """What a command leaves for the next. `model_in_book` is the model at the book's first `entries`."""

    game: str | None = None
    games: str | None = None
    model_in_book: Annotated[str | None, Field(validation_alias=_OLD_OR_NEW_KEY)] = None
    entries: int = 0
    plan: tuple[Action, ...] = ()
    batch: tuple[Action, ...] = ()
    batch_after: int = 0
    """The step after which the last `batch` began. The record says how far it got, even after a kill."""


class LiveRun:
    """Holds the folder's lock until it is closed. `run` is always what the folder holds."""

    def __init__(self, folder: RunFolder, game: Game | None = None) -> None:
        self.folder, self._game = folder, game
        self._take_in(folder.read(warn))
        self._source: GameSource | None = None
        self._writer: RecordingWriter | None = None
        self._released: dict[str, tuple[int, ...]] | None = None

    @classmethod
    def new(cls, path: Path, source: GameSource, author: str, seed: int) -> "LiveRun":
        refuse_if_used(path)
        with ExitStack() as undo:
            game = undo.enter_context(source.start(seed))
            folder = undo.enter_context(
                RunFolder.create(path, About(source.id, author, seed, source.baselines))
            )
            RecordingWriter.create(path / names.RECORDING, source.id, game.opening).close()
            live = cls(folder, game)
            undo.pop_all()
            return live

    @classmethod
    def open(cls, path: Path) -> "LiveRun":
        with ExitStack() as undo:
            live = cls(undo.enter_context(RunFolder(path)))
            undo.pop_all()
            return live

    def close(self) -> None:
        self._stop_game()
        if self._released is None:
            self.release()

    def release(self) -> None:
        """Give up the locks, but keep the game and the record in memory for `retake`."""
        self._released = _stamps(self.folder.path)
        if self._writer:
            self._writer.close()
        self.folder.close()

    def retake(self) -> None:
        """Lock the folder again, and read what another process has changed since `release`."""
        with ExitStack() as undo:
            path = self.folder.path
            self.folder = undo.enter_context(RunFolder(path))
            then, now = self._released or {}, _stamps(path)
            changed = {name for name in then | now if then.get(name) != now.get(name)}
            # An editor takes no lock, so it may have saved the model during the last call.
            if names.MODEL in now and read_file(path / names.MODEL) != (self.run.model or "").encode():
                changed.add(names.MODEL)
            self._read_changes(changed)
            self._writer, self._released = self._writer and self._writer.reopened(), None
            undo.pop_all()

    def _read_changes(self, changed: set[str]) -> None:
        if names.RECORDING in changed:
            self._stop_game()
            self._writer = None
        path, place = self.folder.path, (self.notes.game, self.notes.games)
        if changed & {names.RECORDING, _LATER_PLAYS}:
            self._take_in(self.folder.read(warn))
        elif changed:
            without_plays = names.assemble_run(run_files(path), str(path), lambda *_: ())
            self._take_in(replace(without_plays, record=self.run.record))
        if place != (self.notes.game, self.notes.games):
            self._source = None

    def _take_in(self, run: Run) -> None:
        file = self.folder.path / NOTES
        self.notes = from_json(Notes, read_file(file), str(file)) if file.is_file() else Notes()
        self.run: Run = run
        # Commands such as `challenge` book their own changes. Anything else was an edit to model.py.
        later = run.book.entries[self.notes.entries :]
        if run.model != self.notes.model_in_book and any(entry.event != "refuted" for entry in later):
            self.mark_model_in_book()

    @property
    def play(self) -> Play:
        return self.run.record.plays[0]

    @property
    def now(self) -> Moment:
        return Moment(1, len(self.play.steps))

    @property
    def unsent(self) -> tuple[Action, ...]:
        """What is left of the last batch, unless the play has gone another way since."""
        sent = tuple(step.action for step in self.play.steps[self.notes.batch_after :])
        return self.notes.batch[len(sent) :] if self.notes.batch[: len(sent)] == sent else ()

    def use(self, source: GameSource, game: Place | GameSource, games: Place | None) -> None:
        """Play on with this game, and note where later commands can find it."""
        if source.id != self.run.about.game:
            raise BadInput(f"{self.folder.path} is a run of {self.run.about.game}, not of {source.id}")
        self._source = source
        if isinstance(game, str | Path):
            is_path = game not in PRACTICE_GAMES and Path(game).expanduser().exists()
            place = str(Path(game).expanduser().absolute() if is_path else game)
            self.save_notes(
                replace(self.notes, game=place, games=(games and str(Path(games).absolute())) or None)
            )

    def send(self, action: Action) -> Step:
        if self._writer is None:
            self._writer = RecordingWriter.reopen(self.folder.path / names.RECORDING, warn=warn)
        try:
            self._writer.append(action, self._live().act(action))
        except Refused:
            raise
        except BaseException:
            self._stop_game()  # It may be a step ahead of the record.
            raise
        record = replace(self.run.record, plays=(self._writer.play, *self.run.record.plays[1:]))
        self.run = replace(self.run, record=record)
        return self.play.steps[-1]

    def reload(self) -> None:
        self.run = self.folder.read(warn)

    def save_notes(self, notes: Notes) -> None:
        if notes != self.notes:
            self.folder.write(NOTES, to_json(notes))
            self.notes = notes

    def mark_model_in_book(self) -> None:
        self.save_notes(
            replace(self.notes, model_in_book=self.run.model, entries=len(self.run.book.entries), plan=())
        )

    @property
    def facts(self) -> Facts:
        return Facts.of(self.run.about)

    def state_facts(self, facts: Facts) -> None:
        self.run = replace(self.run, about=facts.added_to(self.run.about))
        self.folder.save_about(self.run.about)

    def add_to_book(self, entries: list[Entry], surprises: tuple[Moment, ...] = ()) -> None:
        book = self.run.book
        if entries or surprises:
            book = replace(book, entries=(*book.entries, *entries), surprises=book.surprises + surprises)
            self.folder.save_book(book)
            self.run = replace(self.run, book=book)

    def _live(self) -> Game:
        if self._game is None:
            if self._source is None:
                if self.notes.game is None:
                    raise BadInput(
                        f"{self.folder.path} does not say where its game is: `start` it with --resume"
                    )
                self._source = open_game(self.notes.game, self.notes.games)
            self._game = self._source.start(self.run.about.seed)
            if difference := follow(self._game, self.play):
                raise BadInput(f"the play cannot go on, since the game no longer repeats it: {difference}")
        return self._game

    def _stop_game(self) -> None:
        if self._game:
            self._game.close()
        self._game = None


def _stamps(path: Path) -> dict[str, tuple[int, ...]]:
    """Enough to tell that a file of the run has changed, without reading it."""
    stamps: dict[str, tuple[int, ...]] = {}
    for name in (
        names.ABOUT,
        names.RECORDING,
        names.MODEL,
        names.BOOK,
        NOTES,
        _LATER_PLAYS,
        *names.PROOF_FILES,
    ):
        with suppress(OSError):
            status = (path / name).stat()
            stamps[name] = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return stamps
