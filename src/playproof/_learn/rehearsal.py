"""Before the first plan is followed, tries each sort of action about which the rules only presume."""

import random
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playproof._learn.evidence import Evidence, Stay
from playproof._learn.theory import Theory
from playproof._record.screens import SIDE, as_grid
from playproof._record.steps import CLICK_ID, RESET, Action, Outcome

_LONGEST = 16
_LAST_LEVEL = 2
_CLICKS_OF_A_SORT = 2
_MARGIN = 6
_LEAST_PIXELS = 9


class _Sort(NamedTuple):
    """`colour` is what a click lands on, and `stirs` says that the rules expect a change."""

    id: int
    colour: int
    stirs: bool


class Rehearsal:
    """Held once a game and early, when actions cost the least score. A short win would test too little."""

    def __init__(self, evidence: Evidence, seed: int) -> None:
        self._evidence, self._chance = evidence, random.Random(f"rehearse {seed}")
        self._left = _LONGEST

    def choose(self, theory: Theory) -> Action | None:
        stay = self._evidence.stay
        if self._left <= 0 or stay.level > _LAST_LEVEL:
            return None
        tried = Counter(
            _sort(theory, earlier, position, trial.action)
            for earlier in self._evidence.stays
            for position, trial in earlier.moves()
        )
        for action in self._candidates(stay):
            after = theory.foreseen(stay, len(stay.trials), action)
            wanted = _CLICKS_OF_A_SORT if action.id == CLICK_ID else 1
            if (
                after is not None
                and theory.outcome(stay, after) == Outcome.PLAYING
                and tried[_sort(theory, stay, len(stay.trials), action)] < wanted
            ):
                self._left -= 1
                return action
        self._left = 0
        return None

    def _candidates(self, stay: Stay) -> Iterator[Action]:
        """A click on each colour, clear of the displays at the screen's edge, and then each key."""
        inner = as_grid(stay.now)[_MARGIN : SIDE - _MARGIN, _MARGIN : SIDE - _MARGIN]
        for colour in np.unique(inner).tolist() if CLICK_ID in self._evidence.offered else ():
            if len(places := np.argwhere(inner == colour)) >= _LEAST_PIXELS:
                y, x = (places[self._chance.randrange(len(places))] + _MARGIN).tolist()
                yield Action(CLICK_ID, x, y)
        yield from (Action(key) for key in self._evidence.offered if key not in (CLICK_ID, RESET.id))


def _sort(theory: Theory, stay: Stay, position: int, action: Action) -> _Sort:
    colour = int(as_grid(stay.screen(position))[action.y, action.x]) if action.id == CLICK_ID else -1
    return _Sort(action.id, colour, theory.foreseen(stay, position, action) != theory.seen(stay, position))
