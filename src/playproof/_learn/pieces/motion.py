"""Finds what slid in a step, and from that which way each key points."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from playproof._learn.evidence import Evidence, Trial
from playproof._learn.pixels import Mask
from playproof._learn.walk.steering import USUAL_HEADINGS, Heading, completed
from playproof._record.screens import as_grid
from playproof._record.steps import Outcome

_LONGEST = 8
_LEAST_PIXELS = 4
_AGREEMENT = 0.75
_PRESSES_SAMPLED = 40
_RIVALS = 2
_WAYS = [(heading, length) for length in range(1, _LONGEST + 1) for heading in USUAL_HEADINGS.values()]
_SHIFTS = np.array([(dx * length, dy * length) for (dx, dy), length in _WAYS])


class Slide(NamedTuple):
    """Pixels of one colour that moved together, and the colour that they left behind."""

    colour: int
    heading: Heading
    length: int
    behind: int


@dataclass(frozen=True)
class Controls:
    """`lead` is the colour that was seen to follow the keys."""

    lead: int
    headings: dict[int, Heading] = field(hash=False)


@lru_cache(maxsize=4096)
def slides(trial: Trial) -> list[Slide]:
    before, after = as_grid(trial.before), as_grid(trial.after)
    changed, found = before != after, []
    for colour in set(before[changed].tolist()) - {int(np.bincount(before.ravel()).argmax())}:
        old, new = before == colour, after == colour
        left, reached = changed & old, changed & new
        if min(left.sum(), reached.sum()) >= _LEAST_PIXELS:
            shares = (_landing(left, new, 1) + _landing(reached, old, -1)) / 2
            best = int(np.argmax(shares >= shares.max() - 0.05))
            if shares[best] >= _AGREEMENT:
                found.append(Slide(colour, *_WAYS[best], int(np.bincount(after[left]).argmax())))
    return sorted(found)


def rival_controls(evidence: Evidence) -> list[Controls]:
    """A shape and its reflection follow the keys equally well, so there may be two readings."""
    votes: dict[int, Counter[tuple[int, Heading]]] = {}
    for level in evidence.openings:
        for trial in presses(evidence, level):
            for slide in slides(trial):
                votes.setdefault(slide.colour, Counter())[trial.action.id, slide.heading] += 1
    readings = {colour: completed(_likeliest(own), evidence.offered) for colour, own in votes.items()}

    def obedience(colour: int) -> int:
        """A reflection may move more often than its shape, but it goes against the keys at times."""
        own = readings[colour].items()
        return sum(count if vote in own else -count for vote, count in votes[colour].items())

    found: list[Controls] = []
    busiest = sorted(votes, key=lambda colour: -votes[colour].total())[:_RIVALS]
    for colour in sorted(busiest, key=obedience, reverse=True):
        if all(readings[colour] != other.headings for other in found):
            found.append(Controls(colour, readings[colour]))
    return sorted(found, key=lambda controls: not controls.headings.items() <= USUAL_HEADINGS.items())


def _likeliest(votes: Counter[tuple[int, Heading]]) -> dict[int, Heading]:
    seen: dict[int, Heading] = {}
    for (key, heading), _ in votes.most_common():
        if key not in seen and heading not in seen.values():
            seen[key] = heading
    return seen


def presses(evidence: Evidence, level: int) -> Iterator[Trial]:
    trials = (trial for stay in evidence.on(level) for trial in stay.trials)
    arrows = (t for t in trials if t.action.id in USUAL_HEADINGS and t.outcome == Outcome.PLAYING)
    return islice(arrows, _PRESSES_SAMPLED)


def _landing(origins: Mask, wanted: Mask, sign: int) -> np.ndarray:
    """For each shift, the share of the origins that it takes to wanted pixels. Off the screen counts half."""
    rows, columns = np.nonzero(origins)
    padded = np.pad(wanted.astype(np.float32), _LONGEST, constant_values=0.5)
    shifts = _LONGEST + sign * _SHIFTS
    shares: np.ndarray = padded[rows + shifts[:, 1:], columns + shifts[:, :1]].mean(axis=1)
    return shares
