"""Wins that leave a blank screen. A model can be right about one whatever its goal says of the board."""

from collections.abc import Iterable, Sequence

from playproof._record.screens import as_grid
from playproof._record.steps import Outcome, Play, Step


def blank_wins(plays: Iterable[Play]) -> tuple[int, ...]:
    """The levels that have one."""
    return tuple(sorted({step.level for play in plays for step in play.steps if is_blank_win(step)}))


def is_blank_win(step: Step) -> bool:
    """The win left one colour, but for counters at the edge."""
    if step.outcome != Outcome.WON:
        return False
    before, after = ({*as_grid(shown)[3:-3, 3:-3].flat} for shown in (step.before.screen, step.settled))
    return len(before) > len(after) == 1


def blank_wins_note(levels: Sequence[int]) -> str:
    which = f"level{'s' * (len(levels) > 1)} {', '.join(map(str, levels))}"
    return f"the winning screen of {which} is blank, so it shows nothing about the goal"
