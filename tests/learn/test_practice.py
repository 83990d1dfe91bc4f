"""The learner on our own games: it must clear them from nothing and explain every pixel."""

import pytest
from learning import played, studied

import playproof
from playproof._games.disguise import disguised
from playproof._games.find import find_game
from playproof._learn import Learner


@pytest.mark.parametrize("disguise", [False, True])
@pytest.mark.parametrize("name", ["lanterns", "carousel", "crates"])
def test_a_practice_game_is_cleared_and_explained(name, disguise):
    source = disguised(find_game(name), seed=1) if disguise else find_game(name)
    learner = Learner()
    play = played(learner, source.start(0))
    _, report = studied(play, learner=learner)
    assert (play.latest.state, learner.stopped_by) == ("WIN", None)
    assert (report.explained_levels, report.pixels_drawn) == ((1, 2, 3, 4, 5), 1)
    assert learner.predicted + len(learner.book().surprises) == len(play.steps)


@pytest.mark.parametrize("name", ["carousel", "crates"])  # The demo's own tests certify lanterns.
def test_lean_certifies_every_level_of_a_practice_game(name, tmp_path):
    summary = playproof.play(name, tmp_path)
    assert (summary.certified_levels, summary.pixels_drawn) == ((1, 2, 3, 4, 5), 1)
