"""The second fallback: roams without resetting, for games whose progress the screen does not show."""

import random
from collections.abc import Hashable
from typing import NamedTuple

from playproof._learn.evidence import Evidence
from playproof._learn.options import options_on
from playproof._record.steps import CLICK_ID, Action

_WHIM = 0.1
_MOMENTUM = 0.5
_SLACK = 6


class Outing(NamedTuple):
    """The way to a place, and how much the place appeals."""

    route: tuple[Action, ...]
    appeal: float


class Wanderer:
    """Goes from one place to another, picked at random by appeal. With none known, it acts at random."""

    def __init__(self, evidence: Evidence, seed: int) -> None:
        self._evidence, self._chance = evidence, random.Random(f"wander {seed}")
        self._bound_for: Hashable = None
        self._patience = 0

    def choose(self, outings: dict[Hashable, Outing]) -> Action | None:
        if not outings or self._chance.random() < _WHIM:
            return self._any_action()
        if self._bound_for not in outings or self._patience <= 0:
            appeals = [outing.appeal for outing in outings.values()]
            (self._bound_for,) = self._chance.choices(list(outings), appeals)
            self._patience = len(outings[self._bound_for].route) + _SLACK
        route = outings[self._bound_for].route
        self._patience = self._patience - 1 if len(route) > 1 else 0
        return route[0]

    def _any_action(self) -> Action | None:
        evidence, stay = self._evidence, self._evidence.stay
        last = stay.trials[-1] if stay.trials else None
        if last and not last.is_reset and last.before != last.after and self._chance.random() < _MOMENTUM:
            return last.action
        options, _ = options_on(stay.now, evidence.offered, evidence.grid(stay.level), self._chance)
        clicks = sum(option.prior for option in options if option.action.id == CLICK_ID)
        weights = [option.prior * (2 / clicks if option.action.id == CLICK_ID else 1) for option in options]
        return self._chance.choices(options, weights)[0].action if options else None
