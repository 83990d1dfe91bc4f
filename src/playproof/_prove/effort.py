"""How much a search for evidence may spend. The counts also bound the kernel's work on what it finds."""

from dataclasses import dataclass

from playproof._plan import Limits


@dataclass(frozen=True)
class Effort:
    table_edges: int
    reason_nodes: int
    planning: Limits


UNASKED = Effort(table_edges=1_500, reason_nodes=150, planning=Limits(successors=50_000, seconds=5))
ASKED = Effort(table_edges=100_000, reason_nodes=1_500, planning=Limits(successors=20_000_000, seconds=60))
