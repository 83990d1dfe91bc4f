"""Turns bonds into prices for the explorer, and moves on to another set of them when one leads nowhere."""

from playproof._learn.affinity import Affinity, Bond, Gap
from playproof._record.screens import Screen
from playproof._record.steps import Action

_PATIENCE = 120
_PER_PIXEL = 1.0
_FORESIGHT = 1.5
_DEAREST = 60.0


class Hunches:
    """Tries all the bonds together, then none, then each alone, for longer in each round."""

    def __init__(self, opening: Screen) -> None:
        self._affinity = Affinity(opening)
        self._gaps: dict[tuple[Bond, Screen], Gap] = {}
        self._screens = [opening]
        self._bonds: list[Bond] = []
        self._totals: dict[Screen, float] = {}
        self._turn = self._idle = 0
        self._least = 0.0

    def watch(self, before: Screen, action: Action, after: Screen, *, is_new: bool) -> None:
        known = self._affinity.bonds
        self._affinity.watch(before, action, after)
        self._screens += [after] * is_new
        self._idle += 1
        rounds = self._turn // (len(known) + 2)
        if self._affinity.bonds is not known:
            self._gaps.clear()
            self._take_turn(0)
        elif self._idle > _PATIENCE << rounds:
            self._take_turn(self._turn + 1)
        elif self._total(after) < self._least:
            self._least, self._idle = self._total(after), 0

    def of_screen(self, screen: Screen) -> float:
        """What a screen costs for being further from closing the bonds than the best so far."""
        return min(_PER_PIXEL * (self._total(screen) - self._least), _DEAREST) if self._bonds else 0.0

    def of_action(self, screen: Screen, action: Action) -> float:
        """What an action costs for being expected to widen the gaps, or less to narrow them."""
        if not self._bonds:
            return 0.0
        shifts = self._affinity.shifts.get(action, {})
        change = sum(self._gap(bond, screen).after(shifts.get(bond.colour, (0, 0))) for bond in self._bonds)
        return _FORESIGHT * (2 + max(-2.0, min(change - self._total(screen), 4.0)))

    def _take_turn(self, turn: int) -> None:
        bonds = self._affinity.bonds
        choices = [bonds, [], *([bond] for bond in bonds)]
        self._turn, self._idle, self._bonds = turn, 0, choices[turn % len(choices)]
        self._totals.clear()
        self._least = min(map(self._total, self._screens))

    def _total(self, screen: Screen) -> float:
        if screen not in self._totals:
            self._totals[screen] = sum(self._gap(bond, screen).after((0, 0)) for bond in self._bonds)
        return self._totals[screen]

    def _gap(self, bond: Bond, screen: Screen) -> Gap:
        if (bond, screen) not in self._gaps:
            self._gaps[bond, screen] = Gap(bond, screen)
        return self._gaps[bond, screen]
