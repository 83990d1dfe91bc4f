"""The concept book: how each kind, rule, law and goal came to be, whoever wrote the model."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

type Event = Literal["proposed", "refuted", "revised", "withdrawn"]


class Moment(NamedTuple):
    """A step of a play. Both count from 1, and step 0 is the play's opening screen."""

    play: int
    step: int


@dataclass(frozen=True)
class Entry:
    """One event in the life of `concept`, a name in the model. `text` is a plain sentence of evidence."""

    concept: str
    event: Event
    text: str
    at: Moment


@dataclass(frozen=True)
class Book:
    """`surprises` are the steps that the model of the time did not predict."""

    entries: tuple[Entry, ...] = ()
    surprises: tuple[Moment, ...] = ()
