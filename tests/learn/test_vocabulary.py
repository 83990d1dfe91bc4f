"""Each mechanism of the vocabulary is learned from a toy game that has it."""

import pytest
import toys
from kernel_checks import check_claims
from learning import played, studied

from playproof._check import check
from playproof._learn import Explorer, Learner
from playproof._proof.prover.prover import claims_of
from playproof._record.steps import Action, Play, Record


@pytest.mark.parametrize(
    ("toy", "said"),
    [
        (toys.Hazards, "dies on red"),
        (toys.Keys, "turns orange black"),
        (toys.Gate, "orange when no yellow cell is left"),
        (toys.Coins, "No yellow cell is left"),
        (toys.Ice, "slides on cyan"),
        (toys.Portals, "pink portals"),
        (toys.Switch, "Stepping onto purple turns"),
        (toys.Phasing, "orange when action 5"),
        (toys.Crumbling, "Stepping off grey turns it slate"),
        (toys.Pits, "pushed into orange is gone"),
        (toys.Chaser, "steps towards the player"),
        (toys.Mirrored, "left and right are exchanged"),
        (toys.Sentry, "a beat of its own"),
        (toys.Twin, "and a creature is on"),
        (toys.Carrying, "A held thing moves with the player"),
    ],
)
def test_a_toy_is_cleared_and_its_twist_is_stated(toy, said):
    learner = Learner()
    play = played(learner, toy(), limit=500)
    model, report = studied(play, learner=learner)
    assert play.latest.state == "WIN"
    assert said in " ".join(model.program.source.split())
    assert (report.first_wrong, report.pixels_drawn) == (None, 1)


@pytest.mark.parametrize(
    ("toy", "said"), [(toys.Pieces, "Action 5 chooses the next piece"), (toys.Reflected, "their reflections")]
)
def test_pieces_are_learned_but_for_their_overlaps(toy, said):
    learner = Learner()
    play = played(learner, toy(), limit=100)
    model, report = studied(play, learner=learner)
    assert play.latest.state == "WIN"
    assert said in model.program.source and "All that is yellow is covered" in model.program.source
    assert report.first_wrong is None and report.pixels_drawn > 0.99


def test_the_mark_that_a_click_leaves_is_drawn():
    learner = Learner()
    play = played(learner, toys.Rippling(), limit=100)
    model, report = studied(play, learner=learner)
    assert play.latest.state == "WIN" and "A click marks its cell" in model.program.source
    assert report.first_wrong is None and report.pixels_drawn > 0.99


def test_one_level_with_another_goal_leaves_the_rest_explained():
    learner = Learner()
    play = played(learner, toys.Fickle(), limit=100)
    _, report = studied(play, learner=learner)
    assert (play.latest.state, report.explained_levels) == ("WIN", (1, 2))


def test_a_display_may_grow_longer_than_it_was_seen_to():
    learner = Learner()
    model, _ = studied(played(learner, toys.Tallied(), limit=100), learner=learner)
    game = toys.Tallied()
    play = Play(game.opening)
    for action in map(Action, (2, 4, 4, 4, 4, 4, 4)):
        play = play.then(action, game.act(action))
    report = check(model, Record("fresh", (play,)))
    assert report.first_wrong is None and 0.98 < report.pixels_drawn < 1


def test_wandering_wins_where_the_screen_hides_all_progress():
    assert played(Learner(), toys.Pilgrimage(), limit=200).latest.state == "WIN"
    assert played(Explorer(), toys.Pilgrimage(), limit=200).latest.state != "WIN"


@pytest.mark.parametrize("toy", [toys.Twin, toys.Sentry, toys.Carrying, toys.Reflected, toys.Rippling])
def test_lean_certifies_what_was_learned(toy):
    learner = Learner()
    play = played(learner, toy(), limit=500)
    source, record = studied(play, learner=learner)[0].program.source, Record("game", (play,))
    claims = claims_of(source, record, ())[1]
    assert len(claims.levels) == len(toy.levels)
    check_claims(source, record, claims)
