"""The record as the learner keeps it: growing a step at a time, and sorted by level."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from playproof._learn.seeing.bars import BarFinder
from playproof._learn.seeing.click_marks import ClickMarkFinder
from playproof._learn.seeing.lattices import Edges, edges_of, enlarged_grid, is_enlarged
from playproof._record.book import Moment
from playproof._record.screens import PIXELS, Screen, as_grid, distance
from playproof._record.steps import CLICK_ID, RESET, Action, Observation, Outcome, Step
from playproof.model import Grid

_SPECTACLE = 40
_OLDEST_MARK = 18


@dataclass(frozen=True, eq=False)
class Transition:
    """One step. `after` is its settled screen, and `animated` says that much else was shown on the way.

    `clicks_showing` are those whose marks may show on its screens. `ran_out` is a loss on an empty bar.
    An action that empties the bar and only costs a life is kept in `fatal`, and counts as a reset.
    """

    at: Moment
    before: Screen
    action: Action
    after: Screen
    outcome: Outcome
    animated: bool
    clicks_showing: tuple[Action, ...]
    ran_out: bool
    fatal: Action | None = None

    @cached_property
    def is_cut(self) -> bool:
        """The level ended on a screen that shows something else than its board."""
        return self.outcome != Outcome.PLAYING and distance(self.before, self.after) > PIXELS // 2

    @property
    def is_click(self) -> bool:
        return self.action.id == CLICK_ID

    @property
    def is_reset(self) -> bool:
        return self.action == RESET


@dataclass(eq=False)
class LevelLog:
    """One play's time on one level. Position `n` in it is the moment after `n` transitions.

    `changing` has the positions from which an action other than a reset changed the board.
    """

    level: int
    opening: Screen
    earlier: "LevelLog | None"
    transitions: list[Transition] = field(default_factory=list)
    changing: list[int] = field(default_factory=list)

    def screen(self, position: int) -> Screen:
        return self.transitions[position - 1].after if position else self.opening

    @property
    def now(self) -> Screen:
        return self.screen(len(self.transitions))

    @property
    def cleared(self) -> bool:
        return bool(self.transitions) and self.transitions[-1].outcome == Outcome.WON

    @property
    def is_fresh(self) -> bool:
        """Nothing was done since the level opened or was reset, so a reset is not allowed."""
        return not self.transitions or self.transitions[-1].is_reset

    def moves(self) -> Iterator[tuple[int, Transition]]:
        """Each transition other than a reset, with the position that it starts from."""
        return (
            (position, transition)
            for position, transition in enumerate(self.transitions)
            if not transition.is_reset
        )


class History:
    """All that has been seen. `log` is the level now being played."""

    def __init__(self) -> None:
        self.logs: list[LevelLog] = []
        self.openings: dict[int, Screen] = {}
        self.offered: tuple[int, ...] = ()
        self.bars = BarFinder()
        self.click_marks = ClickMarkFinder()
        self._edges: dict[int, Edges] = {}
        self._grids: dict[int, Grid | None] = {}
        self._current: dict[int, LevelLog] = {}
        self._recent = defaultdict[int, deque[Action]](lambda: deque(maxlen=_OLDEST_MARK))
        self._play = 0

    @property
    def log(self) -> LevelLog:
        return self._current[self._play]

    @property
    def levels(self) -> range:
        """Every level up to the highest seen, which is what a table of level facts covers."""
        return range(1, max(self.openings, default=1) + 1)

    def on(self, level: int) -> list[LevelLog]:
        return [log for log in self.logs if log.level == level]

    def grid(self, level: int) -> Grid | None:
        """The level's cells, if its screens are enlargements of a small picture.

        A bare screen fits coarse grids by chance, so the last level's is kept while it fits.
        """
        if level not in self._edges:
            return None
        if level not in self._grids:
            edges, last = self._edges[level], self.grid(level - 1)
            self._grids[level] = last if last and is_enlarged(edges, last) else enlarged_grid(edges)
        return self._grids[level]

    def turn_to(self, play: int, opening: Observation) -> None:
        self._play = play
        if play not in self._current:
            self._open(opening)

    def add(self, step: Step) -> Transition:
        log = self.log
        animated = max(distance(frame, step.settled) for frame in step.after.frames[::2]) > _SPECTACLE
        at, recent = Moment(self._play, step.number), self._recent[self._play]
        recent.append(step.action)
        clicks = tuple(action for action in recent if action.id == CLICK_ID)[-2:]
        ran_out = step.outcome == Outcome.LOST and self.bars.ran_out(log.level, step.settled)
        transition = Transition(
            at, log.now, step.action, step.settled, step.outcome, animated, clicks, ran_out
        )
        if self._costs_a_life(transition):
            transition = replace(transition, action=RESET, fatal=step.action)
        log.transitions.append(transition)
        if transition.is_reset:
            self.bars.restart(log.level)
        else:
            changed = (as_grid(transition.before) != as_grid(transition.after))[3:-3, 3:-3].any()
            log.changing += [len(log.transitions) - 1] * (bool(changed) and not transition.is_cut)
            self.bars.watch(log.level, transition.before, transition.after)
            self.click_marks.watch(transition.before, transition.action, transition.after)
        self._see_edges(log.level, transition.after)
        self.offered = step.after.available_actions or self.offered
        if step.outcome == Outcome.WON and step.after.state != "WIN":
            self._open(step.after)
        return transition

    def _costs_a_life(self, transition: Transition) -> bool:
        log = self.log
        return (
            transition.outcome == Outcome.PLAYING
            and not transition.is_reset
            and self.bars.ran_out(log.level, transition.before)
            and not self.bars.ran_out(log.level, transition.after)
            and distance(transition.after, log.opening) <= _SPECTACLE
        )

    def _open(self, observation: Observation) -> None:
        log = LevelLog(observation.levels_completed + 1, observation.screen, self._current.get(self._play))
        self._current[self._play] = log
        self.logs.append(log)
        self.openings.setdefault(log.level, log.opening)
        self.offered = observation.available_actions or self.offered
        self.bars.open(log.level, log.opening)
        self._see_edges(log.level, log.opening)

    def _see_edges(self, level: int, screen: Screen) -> None:
        edges = np.maximum(self._edges.get(level, 0), edges_of(screen))
        if level not in self._edges or (edges != self._edges[level]).any():
            self._edges[level] = edges
            self._grids.pop(level, None)
