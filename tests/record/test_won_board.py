"""Which frame of a level-up is the won board."""

from dataclasses import replace

import pytest

from playproof._record.blank_wins import is_blank_win
from playproof._record.screens import PIXELS
from playproof._record.steps import Action, Observation, Play


def band(start, length=1000):
    return (bytes(start) + b"\x01" * length).ljust(PIXELS, b"\0")


def level_up(before, *frames, completed=1):
    opening = Observation((before,), "NOT_FINISHED", 0, 3, (1,))
    return Play(opening).then(Action(1), Observation(frames, "NOT_FINISHED", completed, 3, (1,))).steps[0]


def test_the_board_at_the_end_of_a_pan_is_the_won_one():
    pan = [band(start) for start in range(100, 1300, 200)]
    step = level_up(band(0), *pan, pan[-1], band(1600))
    assert step.settled == pan[-1]
    assert replace(step, of_generator_1=True).settled == pan[3]


@pytest.mark.parametrize("late", range(4))
def test_frames_of_the_next_level_are_passed_over(late):
    step = level_up(band(0), band(5), band(10), *(band(2000 + 5 * frame) for frame in range(late + 1)))
    assert step.settled == band(10) == replace(step, of_generator_1=True).settled


@pytest.mark.parametrize(
    ("before", "won", "completed", "blank"),
    [
        (band(500), band(0, 0), 1, True),
        (band(500), band(0, 40), 1, True),
        (band(500), band(2000, 1), 1, False),
        (band(0, 30), band(0, 40), 1, False),
        (band(500), band(0, 0), 0, False),
    ],
    ids=["one colour", "with a counter", "one pixel left", "played at the edge", "no win"],
)
def test_a_blank_winning_screen_is_known(before, won, completed, blank):
    frames = (won, band(900)) if completed else (won,)
    assert is_blank_win(level_up(before, *frames, completed=completed)) is blank
