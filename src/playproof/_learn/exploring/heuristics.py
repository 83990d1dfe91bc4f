"""Turns bonds and trends into prices for the explorer, and moves on to others when they lead nowhere."""

from typing import NamedTuple

from playproof._learn.exploring.attraction import Attraction, Bond, Gap, Shift
from playproof._learn.exploring.trends import Trend, counts_of, dwindling, spreading
from playproof._record.screens import Screen
from playproof._record.steps import Action

_SHORT, _LONG = 25, 100
_MOST_GUESSES = 4
_PER_PIXEL = 1.0
_FORESIGHT = 1.5
_DEAREST = 60.0


class _Turn(NamedTuple):
    """Some heuristics to follow, and how many steps they may take to get any closer."""

    bonds: list[Bond]
    trends: list[Trend]
    patience: int


class Heuristics:
    """Tries the likely heuristics together, then each alone, then none, for longer in each round."""

    def __init__(self, opening: Screen, trends: list[Trend]) -> None:
        self._attraction = Attraction(opening)
        self._counts = counts_of(opening)
        self._likely = trends
        self._unlikely: dict[Trend, None] = {}
        self._gaps: dict[tuple[Bond, Screen], Gap] = {}
        self._screens = [opening]
        self._totals: dict[Screen, float] = {}
        self._round = self._idle = 0
        self._least = 0.0
        self._waiting: list[_Turn] = []
        self._next_turn()

    def watch(self, before: Screen, action: Action, after: Screen, *, is_new: bool) -> None:
        known = self._attraction.bonds
        self._attraction.watch(before, action, after)
        if is_new:
            self._screens.append(after)
            self._unlikely |= dict.fromkeys(
                [*dwindling(self._counts, after), *spreading(self._screens[0], after)]
            )
        self._idle += 1
        if self._attraction.bonds is not known and (known or self._attraction.bonds):
            self._gaps.clear()
            self._waiting, self._round = [], max(self._round - 1, 0)
            self._next_turn()
        elif self._idle > self._patience:
            self._next_turn()
        elif self._total(after) < self._least:
            self._least, self._idle = self._total(after), 0

    def of_screen(self, screen: Screen) -> float:
        """What a screen costs for being further from closing the bonds than the best so far."""
        return min(_PER_PIXEL * (self._total(screen) - self._least), _DEAREST)

    def of_action(self, screen: Screen, action: Action) -> float:
        """What an action costs for being expected to widen the gaps, or less to narrow them."""
        if not self._bonds:
            return 0.0
        shifts = self._attraction.shifts.get(action, {})
        change = self._gaps_after(screen, shifts) - self._gaps_after(screen, {}) if shifts else 0.0
        return _FORESIGHT * (2 + max(-2.0, min(change, 4.0)))

    def _next_turn(self) -> None:
        if not self._waiting:
            self._round += 1
            bonds, trends = self._attraction.bonds, self._likely
            alone = [_Turn([], [trend], _SHORT) for trend in (*trends, *list(self._unlikely)[:_MOST_GUESSES])]
            alone += [_Turn([bond], [], _SHORT) for bond in bonds if len(bonds) + len(trends) > 1]
            self._waiting = [_Turn(bonds, trends, _LONG if bonds or trends else _SHORT), *alone]
            self._waiting += [_Turn([], [], _LONG)] * bool(alone or bonds)
        self._bonds, self._trends, patience = self._waiting.pop(0)
        self._patience, self._idle = patience * self._round, 0
        self._totals.clear()
        self._least = min(map(self._total, self._screens))

    def _total(self, screen: Screen) -> float:
        if screen not in self._totals:
            self._totals[screen] = self._gaps_after(screen, {}) + sum(
                trend.gap(screen) for trend in self._trends
            )
        return self._totals[screen]

    def _gaps_after(self, screen: Screen, shifts: dict[int, Shift]) -> float:
        return sum(self._gap(bond, screen).after(shifts.get(bond.colour, (0, 0))) for bond in self._bonds)

    def _gap(self, bond: Bond, screen: Screen) -> Gap:
        if (bond, screen) not in self._gaps:
            self._gaps[bond, screen] = Gap(bond, screen)
        return self._gaps[bond, screen]
