"""Each key press retold in cells: what the player met, what became of it, and what else changed."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from playproof._learn.evidence import Evidence, Stay, Trial
from playproof._learn.walk.sight import Sight, View
from playproof._learn.walk.steering import Heading
from playproof._record.steps import Outcome
from playproof.model import Grid, cell_round, cell_towards

OFF_GRID = -1
ACTION_KEY = 5


@dataclass(frozen=True, eq=False)
class Meeting:
    """`first` is the level's opening view, and `killed` a loss other than by running out of budget.

    `toggles` counts the presses of the action key so far in this attempt.
    """

    stay: Stay
    position: int
    trial: Trial
    grid: Grid
    heading: Heading | None
    stride: int
    wraps: bool
    first: View
    before: View
    after: View
    killed: bool
    toggles: int

    def along(self, moves: int) -> int:
        """The cell so many moves on from where the player stood."""
        dx, dy = self.heading or (0, 0)
        towards = cell_round if self.wraps else cell_towards
        return towards(self.grid, self.before.player, dx * self.stride * moves, dy * self.stride * moves)

    def kind_at(self, cell: int) -> int:
        return self.before.cells[cell] if cell >= 0 else OFF_GRID

    @cached_property
    def ahead(self) -> int:
        return self.along(1) if self.heading else OFF_GRID

    @cached_property
    def kind(self) -> int:
        return self.kind_at(self.ahead)

    @cached_property
    def passage(self) -> int:
        """What a move of several cells crosses first."""
        return self.kind_at(cell_towards(self.grid, self.before.player, *(self.heading or (0, 0))))

    @property
    def won(self) -> bool:
        return self.trial.outcome == Outcome.WON

    @property
    def moved(self) -> bool:
        """A game need not show the move that wins or kills."""
        return self.after.player != self.before.player or self.won or self.killed

    @property
    def wrapped(self) -> bool:
        """The player went over one edge of the grid and came in at the other."""
        move = (self.grid, self.before.player, *(self.heading or (0, 0)))
        return (
            cell_towards(*move) == OFF_GRID and self.after.player == cell_round(*move) != self.before.player
        )

    @cached_property
    def travelled(self) -> int | None:
        """How many moves along its heading the player ended up, if it stayed in line."""
        longest = max(self.grid.columns, self.grid.rows) if self.heading and self.after.player >= 0 else 0
        return next((moves for moves in range(longest) if self.along(moves) == self.after.player), None)

    @cached_property
    def changes(self) -> dict[int, tuple[int, int]]:
        """Each cell that changed, other than the player's two, with its old and new colour."""
        own = (self.before.player, self.after.player)
        pairs = enumerate(zip(self.before.cells, self.after.cells))
        return {cell: (old, new) for cell, (old, new) in pairs if old != new and cell not in own}

    @cached_property
    def arrivals(self) -> dict[int, int]:
        """Each cell that shows a new colour other than the player's, even where the player should be."""
        arrived = {cell: new for cell, (_, new) in self.changes.items()}
        cell = self.after.player
        if self.after.hidden and self.after.cells[cell] != self.before.cells[cell]:
            arrived[cell] = self.after.cells[cell]
        return arrived

    @cached_property
    def counts(self) -> Counter[int]:
        return Counter(self.before.cells)


def meetings_of(evidence: Evidence, sight: Sight) -> list[Meeting]:
    found = []
    for stay in evidence.stays:
        views, grid = _with_hindsight(stay, sight), sight.grids[stay.level]
        toggles = 0
        for position, trial in enumerate(stay.trials):
            before, after = views[position : position + 2]
            toggles = 0 if trial.is_reset else toggles + (trial.action.id == ACTION_KEY)
            if before.player >= 0 and not trial.is_reset:
                killed = trial.outcome == Outcome.LOST and not evidence.gauges.ran_out(
                    stay.level, trial.after
                )
                heading = sight.heading(stay.level, before.player, trial.action.id)
                found.append(
                    Meeting(
                        stay,
                        position,
                        trial,
                        grid,
                        heading,
                        sight.stride,
                        sight.wraps,
                        views[0],
                        before,
                        after,
                        killed,
                        toggles,
                    )
                )
    return found


def attempts_of(meetings: list[Meeting]) -> list[list[Meeting]]:
    """The meetings after each opening or reset."""
    attempts: list[list[Meeting]] = []
    for meeting in meetings:
        if not meeting.position or meeting.stay.trials[meeting.position - 1].is_reset:
            attempts.append([])
        if attempts:
            attempts[-1].append(meeting)
    return attempts


def next_view(sight: Sight, stay: Stay, position: int, previous: View) -> View:
    """A player that goes out of sight is presumed to be under the cell that it walked into."""
    view = sight.view(stay.level, stay.screen(position))
    if view.player >= 0 or previous.player < 0:
        return view
    ahead = sight.onward(stay.level, previous.player, stay.trials[position - 1].action.id)
    under = ahead >= 0 and view.cells[ahead] != sight.floor
    if (
        previous.hidden
        and view.cells[previous.player] != sight.floor
        and not (under and view.cells[ahead] == view.cells[previous.player])
        and stay.trials[position - 1].outcome == Outcome.PLAYING
    ):
        return View(previous.player, view.cells, hidden=True)
    return View(ahead, view.cells, hidden=True) if under else view


def _with_hindsight(stay: Stay, sight: Sight) -> list[View]:
    """Where a hidden player comes out shows where it really was."""
    views = [sight.view(stay.level, stay.opening)]
    for position, trial in enumerate(stay.trials, 1):
        previous = views[-1]
        views.append(view := next_view(sight, stay, position, previous))
        if previous.hidden and not view.hidden and view.player >= 0:
            origin = sight.onward(stay.level, view.player, trial.action.id, -1)
            if origin >= 0 and previous.cells[origin] != sight.floor:
                _put_right(views, stay, sight, origin)
    return views


def _put_right(views: list[View], stay: Stay, sight: Sight, origin: int) -> None:
    """The player got to `origin` on the first hidden move that led there, or else as it went under."""
    presumed, cells, _ = views[-2]
    first = len(views) - 2
    while views[first - 1].hidden and views[first - 1].player == presumed:
        first -= 1
    hidden = range(first, len(views) - 1)
    led = [
        n for n in hidden[1:] if sight.onward(stay.level, presumed, stay.trials[n - 1].action.id) == origin
    ]
    for position in hidden[led[0] - first :] if led else hidden if cells[origin] == cells[presumed] else ():
        views[position] = views[position]._replace(player=origin)
