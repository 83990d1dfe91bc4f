"""Rules as the author wrote them, and as the back ends run them."""

from dataclasses import dataclass

from playproof._language import tree


@dataclass(frozen=True)
class Guarded:
    """A rule with its guard, or a law with its scope.

    `ticks` bounds the loop that a tick rule runs in. A generated rule has the written ones that it
    `stands_for`, which are none if it only keeps the undo history.
    """

    body: tree.Function
    guard: tree.Function
    ticks: int = 0
    stands_for: tuple["Guarded", ...] | None = None

    @property
    def written(self) -> tuple["Guarded", ...]:
        return (self,) if self.stands_for is None else self.stands_for

    @property
    def name(self) -> str:
        return self.written[0].body.name if len(self.written) == 1 else self.body.name


@dataclass(frozen=True)
class Undo:
    """The rule under `@undo`, whose body takes the earlier state in place of the action."""

    rule: Guarded
    key: int
    remembers: tree.Function | None
