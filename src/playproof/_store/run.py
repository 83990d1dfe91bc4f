"""A run as one value, and as the files that hold it. Folders and archives hold the same files."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from pydantic import PositiveInt, TypeAdapter, ValidationError

from playproof._errors import BadInput
from playproof._lean import LEAN_VERSION
from playproof._record.book import Book
from playproof._record.steps import Play, Record
from playproof._store.claims import Claims, Json
from playproof._store.grades import ModelTrial

FORMAT = 1

ABOUT, RECORDING, MODEL, BOOK = "run.json", "recording.jsonl.gz", "model.py", "book.json"
CLAIMS, LEAN, TOOLCHAIN, CHECK = "claims.json", "Game.lean", "lean-toolchain", "check.json"
SUMMARY, ARCHIVE, PAGE = "summary.json", "archive.zip", "index.html"
PROOF_FILES = (CLAIMS, LEAN, TOOLCHAIN, CHECK)
TOOLCHAIN_TEXT = f"leanprover/lean4:v{LEAN_VERSION}\n".encode()
LATER_PLAY = re.compile(r"plays/([1-9][0-9]{0,3})\.jsonl\.gz")

LEARNER = "the built-in learner"
GIVEN = "a given model"


@dataclass(frozen=True)
class About:
    """`author` says who wrote the model. `facts` go into the summary as they are, and are not verified.

    `learned_sha256` is that of the model as the built-in learner wrote it.
    """

    game: str
    author: str
    seed: int = 0
    baselines: tuple[PositiveInt, ...] | None = None
    facts: dict[str, Json] = field(default_factory=dict)
    format: int = FORMAT
    trials: tuple[ModelTrial, ...] = ()
    learned_sha256: str | None = None


@dataclass(frozen=True)
class LeanCheck:
    """One successful run of Lean: what it printed, the CPU time that it took and its peak memory."""

    output: str
    axioms: tuple[str, ...]
    cpu_seconds: float
    peak_megabytes: int


@dataclass(frozen=True)
class OwnCheck:
    """Our last check of the whole file. `later` counts answers of `prove`, checked since by themselves."""

    generator: PositiveInt
    lean_version: str
    sha256: str
    result: LeanCheck
    later: int = 0


@dataclass(frozen=True)
class Proof:
    claims: Claims
    lean: str
    check: OwnCheck


@dataclass(frozen=True)
class Run:
    about: About
    record: Record
    model: str | None = None
    book: Book = field(default_factory=Book)
    stored_proof: Proof | None = None

    @property
    def author(self) -> str:
        """The learner has the credit only for the text that it wrote."""
        is_edited = self.about.learned_sha256 not in (None, sha256((self.model or "").encode()))
        return f"{LEARNER}, then edited" if self.about.author == LEARNER and is_edited else self.about.author

    @cached_property
    def proof(self) -> Proof | None:
        """The stored proof, unless the model or the record has changed since it was made."""
        proof = self.stored_proof
        if proof is None or self.model is None or proof.check.sha256 != sha256(proof.lean.encode()):
            return None
        return proof if fingerprint(self.model, self.record) in proof.lean else None


def is_run_file(name: str) -> bool:
    """The file belongs in an archive."""
    return name in (ABOUT, RECORDING, MODEL, BOOK, SUMMARY, *PROOF_FILES) or bool(LATER_PLAY.fullmatch(name))


def fingerprint(source: str, record: Record) -> str:
    """The lines of Game.lean's header that name the model and the record."""
    digest = hashlib.sha256()
    for play in record.plays:
        for action, seen in [((), play.opening), *((tuple(step.action), step.after) for step in play.steps)]:
            facts = (action, len(seen.frames), seen.state, seen.levels_completed, seen.win_levels)
            digest.update(repr(facts).encode() + b"".join(seen.frames))
    return (
        f"SHA-256 of the model: {sha256(source.encode())}\n"
        f"SHA-256 of the record's actions and frames: {digest.hexdigest()}"
    )


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def to_json(value: object, *, indent: int | None = 2) -> bytes:
    return _adapter(type(value)).dump_json(value, indent=indent) + b"\n"


def from_json[T](kind: type[T], data: bytes, name: str) -> T:
    try:
        value: T = _adapter(kind).validate_json(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][:8]))
        raise BadInput(f"{name} is damaged: {where and f'at {where}, '}{first['msg']}") from None
    return value


def assemble_run(
    files: Mapping[str, bytes], place: str, read: Callable[[bytes, str, str], Iterable[Play]]
) -> Run:
    """`read` gives the plays in a recording, from its bytes, its name and the game's."""
    for name in (ABOUT, RECORDING):
        if name not in files:
            raise BadInput(f"{place} is not a playproof run: it has no {name}")
    _check_format(files[ABOUT], place)

    def parsed[T](name: str, kind: type[T]) -> T:
        return from_json(kind, files[name], f"{place}: {name}")

    def text(name: str) -> str:
        try:
            return files[name].decode()
        except UnicodeDecodeError:
            raise BadInput(f"{place}: {name} is not UTF-8 text") from None

    about = parsed(ABOUT, About)
    later = sorted(filter(LATER_PLAY.fullmatch, files), key=lambda name: (len(name), name))
    recordings = (read(files[name], f"{place}: {name}", about.game) for name in [RECORDING, *later])
    record = Record(about.game, tuple(play for plays in recordings for play in plays))
    proof = None
    if files.keys() >= {CLAIMS, LEAN, CHECK}:
        proof = Proof(parsed(CLAIMS, Claims), text(LEAN), parsed(CHECK, OwnCheck))
    book = parsed(BOOK, Book) if BOOK in files else Book()
    return Run(about, record, text(MODEL) if MODEL in files else None, book, proof)


def _check_format(about: bytes, place: str) -> None:
    try:
        version = json.loads(about)["format"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadInput(f"{place}: {ABOUT} is damaged: it does not give its format") from None
    if version != FORMAT:
        raise BadInput(
            f"{place} has format {version!r:.20}, and this playproof reads format {FORMAT}; upgrade it"
        )


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
