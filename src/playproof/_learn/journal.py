"""Writes the concept book by comparing each model with the one before it."""

from collections.abc import Iterator
from typing import NamedTuple

from playproof._language import tree
from playproof._language.program import Program
from playproof._learn.evidence import Trial
from playproof._record.book import Book, Entry, Event, Moment
from playproof._record.steps import Outcome


class _Concept(NamedTuple):
    role: str
    doc: str
    text: str


class Journal:
    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._surprises: list[Moment] = []
        self._concepts: dict[str, _Concept] = {}
        self._bare: set[str] = set()
        self._finishing: set[str] = set()

    def book(self) -> Book:
        return Book(tuple(self._entries), tuple(self._surprises))

    def surprised(self, trial: Trial) -> None:
        self._surprises.append(trial.at)

    def note(self, program: Program, latest: Trial | None, *, whole: bool = True) -> None:
        """Enter what differs in a model made after the trial `latest`. Only a `whole` one has the counter."""
        own = dict(_concepts(program))
        concepts = (
            own if whole else {**{name: self._concepts[name] for name in sorted(self._finishing)}, **own}
        )
        self._finishing = concepts.keys() - (self._bare if whole else own.keys())
        self._bare = self._bare if whole else set(own)
        at = latest.at if latest else Moment(1, 0)
        surprise = self._surprises[-1] if self._surprises else None
        blamed = surprise is not None and (not self._entries or surprise > self._entries[-1].at)
        occasion = _occasion(latest)

        def enter(name: str, event: Event, text: str, moment: Moment = at) -> None:
            self._entries.append(Entry(name, event, text, moment))

        for name, old in self._concepts.items():
            if name in concepts:
                continue
            if surprise and blamed and old.role != "kind":
                enter(name, "refuted", f"A model that had it did not predict step {surprise.step}.", surprise)
            enter(name, "withdrawn", f"{occasion}, the record is better explained without it.")
        for name, new in concepts.items():
            if name not in self._concepts:
                enter(name, "proposed", f"{occasion}, this {new.role} fits the record: {new.doc}")
            elif new != self._concepts[name]:
                enter(name, "revised", f"{occasion}, this {new.role} now says: {new.doc}")
        self._concepts = concepts


def _occasion(trial: Trial | None) -> str:
    if trial is None:
        return "On the opening screen"
    result = {Outcome.WON: "won the level", Outcome.LOST: "lost the level"}.get(trial.outcome)
    change = "changed nothing" if trial.before == trial.after else "changed the screen"
    return f"After {trial.action} {result or change}"


def _concepts(program: Program) -> Iterator[tuple[str, _Concept]]:
    roles: list[tuple[str, tree.Function | None]] = [("rule", rule.body) for rule in program.rules]
    roles += [("goal", program.wins), ("way to lose", program.loses)]
    roles += [("rival", rival.body) for rival in program.rivals]
    for role, function in roles:
        if function:
            yield function.name, _Concept(role, " ".join(function.doc.split()), function.source)
    for declared in program.declared:
        if declared.source.startswith("@kind"):
            yield declared.name, _Concept("kind", declared.doc, declared.source)
