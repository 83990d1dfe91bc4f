"""The record as the learner keeps it: growing a step at a time, and sorted by level."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from playproof._learn.echoes import Echoes
from playproof._learn.gauges import Gauges
from playproof._learn.lattices import Edges, edges_of, enlarged_grid, is_enlarged
from playproof._record.book import Moment
from playproof._record.screens import Screen, distance
from playproof._record.steps import CLICK_ID, RESET, Action, Observation, Outcome, Step
from playproof.model import Grid

_SPECTACLE = 40


@dataclass(frozen=True, eq=False)
class Trial:
    """One step. `after` is its settled screen, and `animated` says that much else was shown on the way.

    An action that empties the bar and only costs a life is kept in `fatal`, and counts as a reset.
    """

    at: Moment
    before: Screen
    action: Action
    after: Screen
    outcome: Outcome
    animated: bool
    fatal: Action | None = None

    @property
    def is_click(self) -> bool:
        return self.action.id == CLICK_ID

    @property
    def is_reset(self) -> bool:
        return self.action == RESET


@dataclass(eq=False)
class Stay:
    """One play's stay on one level. Position `n` in it is the moment after `n` trials."""

    level: int
    opening: Screen
    trials: list[Trial] = field(default_factory=list)

    def screen(self, position: int) -> Screen:
        return self.trials[position - 1].after if position else self.opening

    @property
    def now(self) -> Screen:
        return self.screen(len(self.trials))

    @property
    def cleared(self) -> bool:
        return bool(self.trials) and self.trials[-1].outcome == Outcome.WON

    @property
    def is_fresh(self) -> bool:
        """Nothing was done since the level opened or was reset, so a reset is not allowed."""
        return not self.trials or self.trials[-1].is_reset

    def moves(self) -> Iterator[tuple[int, Trial]]:
        """Each trial other than a reset, with the position that it starts from."""
        return ((position, trial) for position, trial in enumerate(self.trials) if not trial.is_reset)


class Evidence:
    """All that has been seen. `stay` is the level now being played."""

    def __init__(self) -> None:
        self.stays: list[Stay] = []
        self.openings: dict[int, Screen] = {}
        self.offered: tuple[int, ...] = ()
        self.gauges = Gauges()
        self.echoes = Echoes()
        self._edges: dict[int, Edges] = {}
        self._grids: dict[int, Grid | None] = {}
        self._current: dict[int, Stay] = {}
        self._play = 0

    @property
    def stay(self) -> Stay:
        return self._current[self._play]

    @property
    def levels(self) -> range:
        """Every level up to the highest seen, which is what a table of level facts covers."""
        return range(1, max(self.openings, default=1) + 1)

    @property
    def has_won(self) -> bool:
        return any(stay.cleared for stay in self.stays)

    def on(self, level: int) -> list[Stay]:
        return [stay for stay in self.stays if stay.level == level]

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

    def add(self, step: Step) -> Trial:
        stay = self.stay
        animated = max(distance(frame, step.settled) for frame in step.after.frames[::2]) > _SPECTACLE
        trial = Trial(
            Moment(self._play, step.number), stay.now, step.action, step.settled, step.outcome, animated
        )
        if self._costs_a_life(trial):
            trial = replace(trial, action=RESET, fatal=step.action)
        stay.trials.append(trial)
        if trial.is_reset:
            self.gauges.restart(stay.level)
        else:
            self.gauges.watch(stay.level, trial.before, trial.after)
            self.echoes.watch(trial.before, trial.action, trial.after)
        self._see_edges(stay.level, trial.after)
        self.offered = step.after.available_actions or self.offered
        if step.outcome == Outcome.WON and step.after.state != "WIN":
            self._open(step.after)
        return trial

    def _costs_a_life(self, trial: Trial) -> bool:
        stay = self.stay
        return (
            trial.outcome == Outcome.PLAYING
            and not trial.is_reset
            and self.gauges.ran_out(stay.level, trial.before)
            and not self.gauges.ran_out(stay.level, trial.after)
            and distance(trial.after, stay.opening) <= _SPECTACLE
        )

    def _open(self, observation: Observation) -> None:
        stay = self._current[self._play] = Stay(observation.levels_completed + 1, observation.screen)
        self.stays.append(stay)
        self.openings.setdefault(stay.level, stay.opening)
        self.offered = observation.available_actions or self.offered
        self.gauges.open(stay.level, stay.opening)
        self._see_edges(stay.level, stay.opening)

    def _see_edges(self, level: int, screen: Screen) -> None:
        edges = np.maximum(self._edges.get(level, 0), edges_of(screen))
        if level not in self._edges or (edges != self._edges[level]).any():
            self._edges[level] = edges
            self._grids.pop(level, None)
