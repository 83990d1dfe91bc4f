"""What a prover hands over. None of it is believed: it goes into statements, or before the kernel."""

from collections.abc import Mapping
from dataclasses import dataclass

from playproof._store.claims import Json, Start


@dataclass(frozen=True)
class Trace:
    """What the model is said to do on one visit to a level.

    `start` is used only if the archive stores none. `restart` is the state after the last reset. `drawn`
    has the mask of the opening and of each step, and `fired` the positions of each step's rules.
    """

    start: Start
    restart: Json
    finish: Json
    drawn: tuple[int, ...]
    fired: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Witnesses:
    """`traces` are by play and level. `drawn` has the mask of each finding's start."""

    traces: Mapping[tuple[int, int], Trace]
    drawn: tuple[int, ...]


@dataclass(frozen=True)
class Evidence:
    """Lean text: `lemmas` follow the prelude, and `proofs` has a theorem of the same name for each claim."""

    witnesses: Witnesses
    lemmas: str
    proofs: str
