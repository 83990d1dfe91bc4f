"""Writes the concept book by comparing each model with the one before it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from playproof._language.program import Program, parse_model
from playproof._language.revisions import revisions
from playproof._learn.history import Transition
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.writing.model_file import mechanics
from playproof._record.book import Book, Entry, Moment
from playproof._record.steps import Outcome

_PLUMBING = {"read", "draw", "targets", "Board", "State"}
_MOST_NOTES_A_LEVEL = 6


class Journal:
    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._surprises: list[Moment] = []
        self._program: Program | None = None
        self._unanswered: Moment | None = None
        self._notes = Counter[int]()

    def surprised(self, transition: Transition) -> None:
        self._surprises.append(transition.at)
        self._unanswered = self._unanswered or transition.at

    def note(self, theory: LearnedTheory | None, latest: Transition | None) -> None:
        """Enter what differs in a theory that was fitted after `latest`. Printing is slow, so not
        every time.
        """
        if theory and self._notes[level := theory.history.log.level] < _MOST_NOTES_A_LEVEL:
            self._notes[level] += 1
            program = parse_model(mechanics(theory))
            self._entries += self._differences(program, latest)
            self._program, self._unanswered = program, None

    def book(self, finished: str, latest: Transition | None) -> Book:
        """The book so far, ending with what only the finished model has."""
        return Book(
            (*self._entries, *self._differences(parse_model(finished), latest)), tuple(self._surprises)
        )

    def _differences(self, program: Program, latest: Transition | None) -> Iterator[Entry]:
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


def _occasion(transition: Transition | None) -> str:
    if transition is None:
        return "On the opening screen"
    result = {Outcome.WON: "won the level", Outcome.LOST: "lost the level"}.get(transition.outcome)
    change = "changed nothing" if transition.before == transition.after else "changed the screen"
    return f"After {transition.action} {result or change}"
