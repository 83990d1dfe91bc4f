"""Writes the concept book by comparing each model with the one before it."""

from collections.abc import Iterator
from dataclasses import replace

from playproof._language.program import Program
from playproof._language.revisions import revisions
from playproof._learn.evidence import Trial
from playproof._record.book import Book, Entry, Moment
from playproof._record.steps import Outcome

_PLUMBING = {"read", "draw", "targets", "Board", "State"}


class Journal:
    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._surprises: list[Moment] = []
        self._program: Program | None = None
        self._unanswered: Moment | None = None

    def surprised(self, trial: Trial) -> None:
        self._surprises.append(trial.at)
        self._unanswered = self._unanswered or trial.at

    def note(self, program: Program, latest: Trial | None) -> None:
        """Enter what differs in a model that was made after the trial `latest`."""
        self._entries += self._differences(program, latest)
        self._program, self._unanswered = program, None

    def book(self, finished: Program, latest: Trial | None) -> Book:
        """The book so far, ending with what only a finished model has: its counter."""
        return Book((*self._entries, *self._differences(finished, latest)), tuple(self._surprises))

    def _differences(self, program: Program, latest: Trial | None) -> Iterator[Entry]:
        occasion = _occasion(latest)
        docs = {item.name: " ".join(item.doc.split()) for item in program.declared}
        for entry in revisions(self._program, program, latest.at if latest else Moment(1, 0), occasion):
            if entry.concept in _PLUMBING:
                continue
            if entry.event != "withdrawn":
                yield replace(entry, text=f"{occasion}, this fits the record: {docs[entry.concept]}")
                continue
            if surprise := self._unanswered:
                yield Entry(
                    entry.concept, "refuted", "The model that had it did not predict this step.", surprise
                )
            yield replace(entry, text=f"{occasion}, the record is better explained without it.")


def _occasion(trial: Trial | None) -> str:
    if trial is None:
        return "On the opening screen"
    result = {Outcome.WON: "won the level", Outcome.LOST: "lost the level"}.get(trial.outcome)
    change = "changed nothing" if trial.before == trial.after else "changed the screen"
    return f"After {trial.action} {result or change}"
