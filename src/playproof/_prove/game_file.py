"""Generates Game.lean from a model, a record and claims. The same three always give the same bytes."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from playproof._check import Report, VisitVerdict, check_visit
from playproof._errors import BadInput
from playproof._language.model import Model, load
from playproof._language.module import library
from playproof._language.types import Declared
from playproof._lean.to_lean import Compiled
from playproof._lean.toolchain import LEAN_VERSION
from playproof._lean.values import loaded_start, screen_of
from playproof._prove.derived import write_derived
from playproof._prove.document import Document, Theorem, game_text
from playproof._prove.finding_text import write_finding
from playproof._prove.replay_text import write_replay
from playproof._record.screens import Screen
from playproof._record.steps import Record, Visit
from playproof._store.claims import Claims, Question

GENERATOR = 1
"""Raised whenever the same archive would give other bytes."""

EVERYTHING = "everything"

_ALWAYS = ("Options", "Py", "Picture", "Game", "Replay")
_LEMMA_NEEDS = {
    "Runs": (),
    "Tables": ("Runs",),
    "Cells": ("Runs",),
    "Rings": ("Cells",),
    "Cycles": ("Cells",),
}
_WITH_LEMMAS = ("meets", "advance", "permute")


@dataclass(frozen=True)
class GameFile:
    """`text` is header, runtime and body. `owners` has each section's first line within the body."""

    header: str
    runtime: str
    body: str
    theorems: tuple[Theorem, ...]
    owners: tuple[tuple[int, tuple[str, int]], ...]
    replayed: Report

    @property
    def text(self) -> str:
        return self.header + self.runtime + self.body

    def owner(self, body_line: int) -> tuple[str, int]:
        return next((owner for first, owner in reversed(self.owners) if first <= body_line), ("model", 0))


def generate(source: str, record: Record, claims: Claims) -> GameFile:
    """Runs the model's rules, but never its `read`. False claims are written out for Lean to reject."""
    model = load(source)
    document = Document(model.program)
    visits = _replayed(model, record, claims)
    if visits:
        write_replay(document, model, visits)
    for index, derived in enumerate(claims.derived):
        document.begin("derived", index)
        write_derived(document, model, derived)
    labels: Counter[str] = Counter()
    for index, finding in enumerate(claims.findings):
        question = finding.question
        label = f"level{question.level}" + ("" if question.screen is None else ".scene")
        labels[label] += 1
        number = "" if question.screen is None and labels[label] == 1 else f"_{labels[label]}"
        document.begin("finding", index)
        write_finding(document, model, finding, screen_asked(record, question), label + number)
    lemmas = _closed(document.lemmas)
    body, owners = _body(document, compiled(document.roots))
    names = [rule.name for rule in model.program.written_rules], [law.name for law in model.laws]
    report = Report(tuple(names[0]), tuple(names[1]), tuple(verdict for _, verdict in visits))
    return GameFile(_header(source, record), runtime(lemmas), body, tuple(document.theorems), owners, report)


def screen_asked(record: Record, question: Question) -> Screen:
    if question.screen is not None:
        return screen_of(question.screen)
    for _, visit in record.visits():
        if visit.level == question.level:
            return visit.opening
    levels = record.plays[0].opening.win_levels
    raise BadInput(f"the record never reaches level {question.level}; the game has {levels}")


@cache
def runtime(lemmas: tuple[str, ...] = tuple(_LEMMA_NEEDS)) -> str:
    """What comes before the model, with these files of lemmas. The default is all of them."""
    return "\n".join(
        [*map(lean_file, _ALWAYS), _lemma_library().library() + "\n", *map(lean_file, lemmas), ""]
    )


def compiled(roots: Iterable[Declared]) -> Compiled:
    """The roots as Lean that follows the runtime."""
    return Compiled(roots, _lemma_library())


def lean_file(name: str) -> str:
    folder = "_lean/runtime" if name in _ALWAYS[:-1] else "_prove/lemmas"
    return files("playproof").joinpath(folder, f"{name}.lean").read_text(encoding="utf-8")


@cache
def _lemma_library() -> Compiled:
    return Compiled(item for item in map(library, _WITH_LEMMAS) if isinstance(item, Declared))


def _closed(lemmas: set[str]) -> tuple[str, ...]:
    needed = set(lemmas)
    for name in reversed(_LEMMA_NEEDS):
        needed.update(_LEMMA_NEEDS[name] if name in needed else ())
    return tuple(name for name in _LEMMA_NEEDS if name in needed)


def _replayed(model: Model, record: Record, claims: Claims) -> list[tuple[Visit, VisitVerdict]]:
    """Every play's visit to a claimed level, so that no awkward one can be left out."""
    starts = {(visit.play, visit.level): visit.start for visit in claims.visits}
    visits = [(play, visit) for play, visit in record.visits() if visit.level in claims.levels]
    if [(play, visit.level) for play, visit in visits] != [
        (visit.play, visit.level) for visit in claims.visits
    ]:
        raise BadInput("the stored start states are not those of the record's visits to the certified levels")
    if uncleared := set(claims.levels) - {visit.level for _, visit in visits if visit.cleared}:
        raise BadInput(f"level {min(uncleared)} is called certified, but the record never clears it")
    return [
        (
            visit,
            check_visit(
                model, play, visit, *loaded_start(model.program, starts[play, visit.level]), reread=False
            ),
        )
        for play, visit in visits
    ]


def _body(document: Document, model: Compiled) -> tuple[str, tuple[tuple[int, tuple[str, int]], ...]]:
    paragraphs = [
        "/-! ## The model, compiled from model.py -/",
        model.library(),
        model.model(),
        f"def game : {game_text(document.program)}",
        "/-! ## Screens, boards and states -/",
        "\n".join(document.data),
    ]
    text = "".join(paragraph + "\n\n" for paragraph in paragraphs)
    owners = []
    for owner, section in document.sections.items():
        owners.append((text.count("\n") + 1, owner))
        text += "".join(paragraph + "\n\n" for paragraph in section)
    owners.append((text.count("\n") + 1, ("summary", 0)))
    names = [theorem.name for theorem in document.theorems]
    statement = " ∧\n    ".join([*(f"type_of% {name}" for name in names), "True"])
    proof = f"⟨{', '.join(names)}, trivial⟩" if names else "trivial"
    text += f"/-- All of the above, so that one line lists the axioms. -/\ntheorem {EVERYTHING} :\n"
    text += f"    {statement} :=\n  {proof}\n\n"
    return text + "".join(f"{line}\n" for line in [*document.printed, f"#print axioms {EVERYTHING}"]), tuple(
        owners
    )


def _header(source: str, record: Record) -> str:
    return (
        f"/-! # A game, certified\n\nGenerated by playproof (generator {GENERATOR}) for Lean {LEAN_VERSION}. "
        "Check it with `lean Game.lean`.\n"
        'The claims are defined under "Games, and what is claimed of them", and stated at the end.\n\n'
        f"{fingerprint(source, record)} -/\n\n"
    )


def fingerprint(source: str, record: Record) -> str:
    """The header's lines that name the model and the record. Every generator writes them alike."""
    digest = hashlib.sha256()
    for play in record.plays:
        for action, seen in [((), play.opening), *((tuple(step.action), step.after) for step in play.steps)]:
            facts = (action, len(seen.frames), seen.state, seen.levels_completed, seen.win_levels)
            digest.update(repr(facts).encode() + b"".join(seen.frames))
    return (
        f"SHA-256 of the model: {hashlib.sha256(source.encode()).hexdigest()}\n"
        f"SHA-256 of the record's actions and frames: {digest.hexdigest()}"
    )
