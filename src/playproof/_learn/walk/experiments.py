"""What is worth trying on a grid when there is no plan: new kinds, the edges, and the action key."""

from collections import Counter
from collections.abc import Callable
from itertools import takewhile

from playproof._learn.walk.findings import Findings
from playproof._learn.walk.meetings import ACTION_KEY, OFF_GRID
from playproof._record.steps import Action
from playproof.model import cell_towards

_CROSSINGS = 2

type Route = tuple[Action, ...]
type Doors = dict[int, int]
"""Cells to go to, and the key to press on each."""


class Experiments:
    """`places` has the player's cell at each position of this stay. `way_through` finds the nearest door."""

    def __init__(
        self,
        found: Findings,
        terrain: tuple[int, ...],
        places: list[int],
        way_through: Callable[[Doors], Route],
    ) -> None:
        self._found, self._terrain, self._way_through = found, terrain, way_through
        stay = self._stay = found.evidence.stay
        self._tried = Counter((places[position], trial.action.id) for position, trial in stay.moves())
        self._attempt = set(takewhile(lambda trial: not trial.is_reset, reversed(stay.trials)))
        counts = Counter(terrain)
        self._rare = {kind for kind in counts if counts[kind] < len(terrain) / 8} - found.habits.restless

    def into_new_kind(self) -> Route:
        return self._into(self._rare - self._found.habits.met, retries=0)

    def over_edge(self) -> Route:
        """The grid's edges may be joined. If they are, each is crossed twice, as a goal may count that."""
        sight, meetings = self._found.sight, self._found.meetings
        grid, arrows = sight.grids[self._stay.level], sight.headings
        if sight.wraps:
            crossed = Counter(m.trial.action.id for m in meetings if m.wrapped and m.trial in self._attempt)
            keys = [key for key in arrows if crossed[key] < _CROSSINGS]
        else:
            keys = [] if any(m.heading and m.ahead == OFF_GRID for m in meetings) else list(arrows)
        cells = range(len(self._terrain))
        return self._way_through(
            {
                cell: key
                for cell in cells
                for key in keys
                if cell_towards(grid, cell, *arrows[key]) == OFF_GRID
            }
        )

    def with_action_key(self) -> Route:
        """Press it before walking into a rare kind that was in the way."""
        found, habits = self._found, self._found.habits
        if ACTION_KEY not in found.evidence.offered:
            return ()
        toggled = sum(trial.action.id == ACTION_KEY for trial in self._attempt) % 2
        tested = {meeting.kind for meeting in found.meetings if meeting.toggles % 2 != toggled}
        way = self._into(self._rare & habits.met - habits.open.keys() - tested, retries=1)
        return way and (*way[:-1], Action(ACTION_KEY), way[-1])

    def _into(self, kinds: set[int], retries: int) -> Route:
        sight = self._found.sight
        return self._way_through(
            {
                cell: key
                for cell in range(len(self._terrain) if kinds else 0)
                for key in sight.headings
                if (ahead := sight.onward(self._stay.level, cell, key)) >= 0
                and self._terrain[ahead] in kinds
                and self._tried[cell, key] <= retries
            }
        )
