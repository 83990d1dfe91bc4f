"""The theory to beat: the screen is all scenery, and nothing changes."""

from playproof._learn.draft import Draft
from playproof._learn.evidence import Evidence, Stay, Trial
from playproof._learn.theory import Advice, Theory
from playproof._learn.values import Value
from playproof._record.screens import as_grid


class Blank(Theory):
    def __init__(self, evidence: Evidence) -> None:
        super().__init__(evidence, Draft())

    @property
    def draft(self) -> Draft:
        return self.mechanics

    def seen(self, stay: Stay, position: int) -> Value | None:
        return ()

    def misses(self, stay: Stay, position: int, trial: Trial) -> int:
        changed = as_grid(trial.before) != as_grid(trial.after)
        return int((changed & ~self.evidence.gauges.mask(stay.level)).sum())

    def advise(self, effort: int) -> Advice:
        return Advice(obstacle="perception")
