"""The official ARC-AGI-3 score of one play."""

from collections.abc import Sequence
from itertools import pairwise

from playproof._record.steps import Play

_LEVEL_CAP = 115.0
_LAST_ACTION_ID = 7


def actions_per_level(play: Play) -> tuple[int, ...]:
    """The actions spent on each level reached, failed attempts and resets included."""
    return tuple(len(visit.steps) for visit in play.visits)


def official_score(play: Play, baselines: Sequence[int] | None) -> float | None:
    """From 0 to 100. None unless there is a believable baseline for each level."""
    usable = usable_baselines(baselines)
    if usable is None or len(usable) != play.opening.win_levels:
        return None
    # The nth level-up is scored as level n, even if one action skipped a level, and weighs n.
    counts = [len(visit.steps) for visit in play.visits if visit.cleared]
    levels = list(enumerate(zip(usable, counts), 1))
    earned = sum(level * min(_LEVEL_CAP, 100 * (human / ours) ** 2) for level, (human, ours) in levels)
    ceiling = 100.0 * sum(level for level, _ in levels)
    return min(earned, ceiling) / sum(range(1, len(usable) + 1))


def usable_baselines(values: object) -> tuple[int, ...] | None:
    """Positive counts, unless they look like placeholders: all alike, or a list of action ids."""
    if not isinstance(values, list | tuple) or not values:
        return None
    if not all(type(value) is int and 0 < value < 1 << 32 for value in values):
        return None
    all_alike = len(values) > 2 and len(set(values)) == 1
    action_ids = len(values) > 1 and values[-1] <= _LAST_ACTION_ID and all(a < b for a, b in pairwise(values))
    return None if all_alike or action_ids else tuple(values)
