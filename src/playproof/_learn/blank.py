"""The theory to beat: the screen is all scenery, and nothing changes."""

from playproof._language.types import Value
from playproof._learn.draft import Draft
from playproof._learn.evidence import Evidence, Stay
from playproof._learn.theory import Advice, Theory


class Blank(Theory):
    def __init__(self, evidence: Evidence) -> None:
        super().__init__(evidence, Draft())

    @property
    def draft(self) -> Draft:
        return self.mechanics

    def seen(self, stay: Stay, position: int) -> Value | None:
        return ()

    def advise(self, effort: int) -> Advice:
        return Advice(obstacle="perception")
