import os
from dataclasses import replace
from pathlib import Path

import pytest

from playproof._games.comparing import first_difference
from playproof._games.find import find_game
from playproof._games.matching import rebuild
from playproof._games.score import actions_per_level, official_score
from playproof._record.reading import read_recording, read_rows
from playproof._record.steps import Action, Observation, Play

RECORDINGS = Path(__file__).parents[3] / "shared" / "recordings"
GAMES = os.environ.get("PLAYPROOF_TEST_GAMES")
needs_recordings = pytest.mark.skipif(not RECORDINGS.is_dir(), reason="the real recordings are absent")


def play_of(*cleared, then=0):
    """A play of three levels with these numbers of actions."""

    def seen(completed):
        return Observation((bytes(4096),), "WIN" if completed == 3 else "NOT_FINISHED", completed, 3, (1,))

    play = Play(seen(0))
    for level, actions in enumerate(cleared):
        for completed in [level] * (actions - 1) + [level + 1]:
            play = play.then(Action(1), seen(completed))
    for _ in range(then):
        play = play.then(Action(1), play.latest)
    return play


@pytest.mark.parametrize(
    ("play", "score"),
    [
        (play_of(10, 20, 8), 100),
        (play_of(1, 1, 1), 100),
        (play_of(20, 40, 16), 25),
        (play_of(20, 1, 8), (25 + 2 * 115 + 3 * 100) / 6),
        (play_of(1, then=5), 100 / 6),
        (play_of(then=5), 0),
    ],
)
def test_score(play, score):
    assert official_score(play, (10, 20, 8)) == pytest.approx(score)


@pytest.mark.parametrize("baselines", [None, (), (10, 20), (10, 0, 8), (1, 2, 3), (1, 2, 6), (15, 15, 15)])
def test_doubtful_baselines_give_no_score(baselines):
    assert official_score(play_of(10, 20, 8), baselines) is None


def test_a_level_up_that_skips_a_level_is_scored_as_one():
    play = Play(play_of().opening)
    for completed in (2, 2, 3):
        play = play.then(Action(1), replace(play.opening, levels_completed=completed))
    assert official_score(play, (1, 1, 8)) == pytest.approx((100 + 2 * 25) / 6)


def test_actions_are_counted_on_an_uncleared_level_too():
    assert actions_per_level(play_of(4, then=5)) == (4, 5)


@needs_recordings
@pytest.mark.parametrize(
    ("game", "baselines", "score"),
    [
        ("ar25", (32, 50, 75, 37, 89, 159, 233, 73), 87.28),
        ("cd82", (55, 8, 41, 21, 23, 23), 24.45),
        ("ft09", (43, 12, 23, 28, 65, 37), 52.75),
        ("sc25", (36, 6, 32, 83, 143, 50), 65.55),
        ("sp80", (39, 58, 25, 148, 96, 152), 100),
        ("wa30", (71, 119, 183, 98, 368, 68, 79, 442, 415), 99.89),
    ],
)
def test_scores_match_the_toolkits(game, baselines, score):
    (play,) = read_recording(RECORDINGS / f"{game}-wander.jsonl.gz", warn=pytest.fail).plays
    assert round(official_score(play, baselines), 2) == score


@needs_recordings
@pytest.mark.skipif(not GAMES, reason="PLAYPROOF_TEST_GAMES is not set")
def test_an_official_game_answers_as_it_did_in_the_toolkit():
    source = find_game("ft09", Path(GAMES))
    loss, win = (
        read_recording(RECORDINGS / f"ft09-{name}.jsonl.gz", warn=pytest.fail) for name in ("loss", "win")
    )
    assert first_difference(source, 0, loss.plays[0]) is None
    assert (
        rebuild(
            source,
            0,
            read_rows(RECORDINGS / "formats" / "toolkit-no-frames-ft09.jsonl.gz", warn=pytest.fail),
            "",
        )
        == win
    )
