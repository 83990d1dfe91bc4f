"""The run folder. One process writes it at a time, and each file is replaced whole or not at all."""

import fcntl
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import Self

from playproof._errors import BadInput
from playproof._record.book import Book
from playproof._record.lines import read_file
from playproof._record.reading import Warn, parse_recording
from playproof._record.steps import Play
from playproof._record.writing import encode_play
from playproof._store import run as names
from playproof._store.archive import SUMS
from playproof._store.claims import Claims
from playproof._store.run import About, Proof, Run, assemble_run, from_json, sha256, to_json

_PARTIAL = ".partial"
_PROVED_MODEL = re.compile(r"SHA-256 of the model: (\w+)")


def run_files(path: Path) -> dict[str, bytes]:
    """The files of a run folder that go into its archive."""
    if not path.is_dir():
        raise BadInput(f"there is no run folder {path}")
    plays = sorted(f"plays/{file.name}" for file in (path / "plays").glob("*"))
    wanted = [
        names.ABOUT,
        names.RECORDING,
        *filter(names.LATER_PLAY.fullmatch, plays),
        names.MODEL,
        names.BOOK,
    ]
    wanted += [*names.PROOF_FILES, names.SUMMARY]
    return {name: read_file(path / name) for name in wanted if (path / name).is_file()}


def parse_run(files: Mapping[str, bytes], place: str, warn: Warn) -> Run:
    run = assemble_run(files, place, lambda data, name, _: parse_recording(data, name, warn=warn).plays)
    # In a run by an older playproof, only a stale proof still shows which model the learner wrote.
    is_unsigned = run.about.author == names.LEARNER and run.about.learned_sha256 is None
    if is_unsigned and run.stored_proof and (found := _PROVED_MODEL.search(run.stored_proof.lean)):
        signed = replace(run, about=replace(run.about, learned_sha256=found[1]))
        return run if signed.author == run.author else signed
    return run


def read_run(path: Path, warn: Warn) -> Run:
    return parse_run(run_files(path), str(path), warn)


def written_by(author: str, model: str, run: Run) -> Run:
    learned = sha256(model.encode()) if author == names.LEARNER else None
    return replace(run, model=model, about=replace(run.about, author=author, learned_sha256=learned))


def read_claims(path: Path) -> Claims:
    """What was last proved. It outlives a stale proof, so that its questions are answered again."""
    file = path / names.CLAIMS
    return from_json(Claims, read_file(file), str(file)) if file.is_file() else Claims()


def refuse_if_used(path: Path) -> None:
    try:
        used = os.path.lexists(path) and (
            not path.is_dir() or any(p.suffix != _PARTIAL for p in path.iterdir())
        )
    except OSError as error:
        raise BadInput(f"cannot use {path}: {error.strerror}") from None
    if used:
        raise BadInput(f"{path} already exists and is not an empty folder; choose another place for the run")


def write_file(path: Path, data: bytes) -> None:
    partial = path.with_name(path.name + _PARTIAL)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise BadInput(f"cannot write {path}: {error.strerror}. What was saved before is intact") from None


class RunFolder:
    """A run folder, locked for writing until it is closed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._lock = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
        except OSError as error:
            raise BadInput(f"cannot open the run folder {path}: {error.strerror}") from None
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise BadInput(f"{path} is being written by another process") from None
        except OSError:
            pass  # Some network file systems have no locks.

    @classmethod
    def create(cls, path: Path, about: About) -> Self:
        try:
            path.mkdir(parents=True, exist_ok=True)
        except FileExistsError:
            refuse_if_used(path)
        except OSError as error:
            raise BadInput(f"cannot create {path}: {error.strerror}") from None
        folder = cls(path)
        try:
            refuse_if_used(path)
            folder.save_about(about)
        except BaseException:
            folder.close()
            raise
        return folder

    def read(self, warn: Warn) -> Run:
        return read_run(self.path, warn)

    def write(self, name: str, data: bytes) -> None:
        write_file(self.path / name, data)
        if name == names.ARCHIVE:
            self.remove(SUMS)  # An unzipped archive has become a run folder, and its sums are out of date.

    def remove(self, *files: str) -> None:
        for name in files:
            try:
                (self.path / name).unlink(missing_ok=True)
            except OSError as error:
                raise BadInput(f"cannot remove {self.path / name}: {error.strerror}") from None

    def save_about(self, about: About) -> None:
        self.write(names.ABOUT, to_json(about))

    def save_model(self, source: str) -> None:
        self.write(names.MODEL, source.encode())

    def save_book(self, book: Book) -> None:
        self.write(names.BOOK, to_json(book))

    def save_play(self, number: int, game: str, play: Play) -> None:
        self.write(names.RECORDING if number == 1 else later_play(number), encode_play(game, play))

    def save_proof(self, proof: Proof) -> None:
        """The check goes last and names the Lean's hash, so a proof that is half written is seen as stale."""
        self.write(names.LEAN, proof.lean.encode())
        self.write(names.CLAIMS, to_json(proof.claims, indent=None))
        self.write(names.TOOLCHAIN, names.TOOLCHAIN_TEXT)
        self.write(names.CHECK, to_json(proof.check))

    def close(self) -> None:
        os.close(self._lock)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()


def later_play(number: int) -> str:
    return f"plays/{number}.jsonl.gz"
