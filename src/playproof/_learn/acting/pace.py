"""Shares one level's steps between thinking and exploring. What keeps failing is tried less often."""

_FREE_REVISIONS = 14
_FREE_STUMBLES = 20


class Pace:
    """`is_broken` says that the learner's own code failed on this level."""

    def __init__(self) -> None:
        self.is_broken = False
        self.fruitless = 0
        self._is_stale = True
        self._revisions = 0.0
        self._stumbles = self._restarts = 0
        self._until_revision = self._until_planning = 0

    @property
    def revision_due(self) -> bool:
        return self._is_stale and self._until_revision <= 0 and not self.is_broken

    @property
    def may_plan(self) -> bool:
        return self._until_planning <= 0 and not self.is_broken

    @property
    def is_dogged(self) -> bool:
        """Surprises have become so common that a route is worth going on with after most of them."""
        return self._stumbles > _FREE_STUMBLES and self._stumbles % 4 > 0

    def may_restart(self) -> bool:
        self._restarts += 1
        return self._restarts & (self._restarts - 1) == 0

    def tick(self) -> None:
        self._until_revision -= 1
        self._until_planning -= 1

    def surprised(self, *, on_route: bool) -> None:
        self._is_stale = True
        self._stumbles += on_route
        if on_route and self._stumbles % 80 == 0:
            self._until_planning = self._stumbles

    def revised(self, *, changed: bool, exact: bool) -> None:
        self._is_stale = False
        self._revisions += 1 if not exact else 0.4 if changed else 0.1
        self._until_revision = int(max(0, self._revisions - _FREE_REVISIONS) ** 2 / 3)
        if changed and self._revisions <= _FREE_REVISIONS:
            self._until_planning = 0

    def advised(self, usefully: bool, *, teaches: bool = True) -> None:
        if usefully:
            self._is_stale |= teaches
        else:
            self.fruitless += 1
            self._until_planning = 4 * self.fruitless**2
