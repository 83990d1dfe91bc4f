"""Each mechanism of the vocabulary is learned from a toy game that has it."""

import numpy as np
import piece_toys
import pytest
import tile_toys
import toys
from kernel_checks import check_claims
from learning import played, scripted, studied

from playproof._check import check
from playproof._learn import Explorer, Learner
from playproof._prove.prover import claims_of
from playproof._record.screens import as_grid
from playproof._record.steps import Outcome, Record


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
        (toys.Laps, "counts to 2, by one each time that the player goes over the edge going right"),
        (toys.Turntable, "the grid turns a quarter clockwise"),
        (toys.Satellite, "goes clockwise round the obstacle"),
        (toys.Bomb, "go off, and clear orange within 1 step"),
        (tile_toys.Spreading, "The number of green tiles is exactly the level's quota"),
        (tile_toys.Sandpile, "comes round to the first colour steps those beside it"),
        (tile_toys.Guards, "Each white line ends on a green tile"),
        (tile_toys.Sliding, "The tiles are in one order"),
        (tile_toys.Swapping, "as the small picture of them shows"),
        (tile_toys.Slotting, "in their order, and they are submitted"),
        (tile_toys.Printing, "The canvas is the same as the reference picture"),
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
    ("toy", "said"),
    [
        (piece_toys.Pieces, "Action 5 chooses the next piece"),
        (piece_toys.Reflected, "their reflections"),
        (piece_toys.Undoable, "takes back the latest move"),
        (piece_toys.Undoable, "Clicking a piece chooses it"),
    ],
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
    play = played(learner, tile_toys.Rippling(), limit=100)
    model, report = studied(play, learner=learner)
    assert play.latest.state == "WIN" and "A click marks its cell" in model.program.source
    assert report.first_wrong is None and report.pixels_drawn > 0.99


def test_one_level_with_another_goal_leaves_the_rest_explained():
    learner = Learner()
    play = played(learner, toys.Fickle(), limit=100)
    _, report = studied(play, learner=learner)
    assert (play.latest.state, report.explained_levels) == ("WIN", (1, 2))


@pytest.mark.parametrize("turns", [0, 1])
def test_a_display_may_grow_longer_than_it_was_seen_to(turns):
    class Turned(toys.Tallied):
        def _draw(self):
            return np.rot90(as_grid(super()._draw()), turns).tobytes()

    model, _ = studied(scripted(Turned(), 2, 4, 1, 3, 4, 4, 4, 4, 4))
    report = check(model, Record("fresh", (scripted(Turned(), 2, 4, 4, 4, 4, 4, 4),)))
    assert report.first_wrong is None and 0.98 < report.pixels_drawn < 1


@pytest.mark.parametrize(
    ("toy", "life", "said"),
    [
        (toys.Bruising, (4, 4, 4), "Stepping onto red costs one of 3 lives"),
        (toys.Breathless, (4, 2, 4, 1, 4, 2, 3, 1, 3), "Running out costs one of 3 lives"),
    ],
)
def test_lives_are_counted_and_the_last_one_loses(toy, life, said):
    play = scripted(toy(), *life * 3, 0, *life, 2, 2, *[4] * 6, 0, 2, 2, 0)
    assert [step.number for step in play.steps if step.outcome == Outcome.LOST] == [3 * len(life)]
    model, report = studied(play)
    assert said in model.program.source
    assert (report.first_wrong, report.pixels_drawn) == (None, 1)


def test_a_bump_turns_the_player_only_if_one_was_seen_to():
    # The only bump is in the way that the player already faces.
    model, _ = studied(scripted(toys.Facing(), 4, 2, 3, 3, 4, 1, 1))
    assert check(model, Record("fresh", (scripted(toys.Facing(), 4, 1),))).first_wrong is None


def test_a_count_that_ended_a_short_climb_is_not_taken_for_a_goal():
    learner = Learner()
    play = played(learner, tile_toys.Hasty(), limit=100)
    model, report = studied(play, learner=learner)
    assert play.latest.state == "WIN" and "stamps it with green" in model.program.source
    assert (model.program.wins, report.explained_levels) == (None, ())


def test_a_tally_that_differs_from_level_to_level_is_not_taken_for_a_goal():
    class Whimsical(toys.Pilgrimage):
        levels = toys.Pilgrimage.levels * 3

        def won(self):
            return self.presses == 2 + self._level

    visits = [(*[4] * 6, *(3, 4) * (count - 1)) for count in (2, 3, 4)]
    assert "tally counts to 2" in studied(scripted(Whimsical(), *visits[0]))[0].program.source
    model, report = studied(scripted(Whimsical(), *sum(visits, ())))
    assert "tally" not in model.program.source and report.explained_levels == ()


def test_wandering_wins_where_the_screen_hides_all_progress():
    assert played(Learner(), toys.Pilgrimage(), limit=200).latest.state == "WIN"
    assert played(Explorer(), toys.Pilgrimage(), limit=200).latest.state != "WIN"


@pytest.mark.parametrize(
    "toy",
    [
        *(toys.Twin, toys.Sentry, toys.Carrying, toys.Turntable, toys.Satellite, toys.Bomb, toys.Laps),
        *(piece_toys.Reflected, piece_toys.Undoable),
        *(
            tile_toys.Rippling,
            tile_toys.Sandpile,
            tile_toys.Guards,
            tile_toys.Sliding,
            tile_toys.Slotting,
            tile_toys.Printing,
        ),
    ],
)
def test_lean_certifies_what_was_learned(toy):
    learner = Learner()
    play = played(learner, toy(), limit=500)
    source, record = studied(play, learner=learner)[0].program.source, Record("game", (play,))
    claims = claims_of(source, record, ())[1]
    assert len(claims.levels) == len(toy.levels)
    check_claims(source, record, claims)
