"""Mechanics that the learner has no code for are learned from toy games, out of its effects and atoms."""

import random
from dataclasses import replace

import numpy as np
import pytest
import tile_toys
import toys
from kernel_checks import check_claims
from learning import played, scripted, studied

from playproof._check import check
from playproof._learn import Explorer, Learner
from playproof._prove.prover import claims_of
from playproof._record.screens import as_grid
from playproof._record.steps import Record


def learned(toy, limit=500):
    learner = Learner()
    play = played(learner, toy(), limit=limit)
    model, report = studied(play, learner=learner)
    return play, model, report


def words(model):
    return " ".join(model.program.source.split())


@pytest.mark.parametrize(
    ("toy", "said"),
    [
        (toys.Hazards, "The player is on red hazard"),
        (toys.Keys, "turns to black floor if every cell with yellow"),
        (toys.Coins, "Every cell with yellow goal is on the player"),
        (toys.Ice, "Again and again, the player moves ahead"),
        (toys.Portals, "the player jumps to pink"),
        (toys.Phasing, "key 5 presses"),
        (toys.Pits, "crate moves ahead if it has the player behind"),
        (toys.Chaser, "heading for the player"),
        (toys.Twin, "follower moves ahead"),
        (toys.Bomb, "palette"),
        (toys.Strides, "The player moves 2 cells ahead if it has a cell with no wall ahead."),
        (tile_toys.Lights, "next colour of the level's palette if it is next to the clicked cell"),
    ],
)
def test_a_toy_is_cleared_and_its_twist_is_stated(toy, said):
    play, model, report = learned(toy)
    assert play.latest.state == "WIN"
    assert said in words(model)
    assert (report.first_wrong, report.pixels_drawn) == (None, 1)


@pytest.mark.parametrize("toy", [toys.Gate, toys.Switch, toys.Crumbling, toys.Mirrored, toys.Sentry])
def test_a_toy_is_cleared_and_explained(toy):
    play, _, report = learned(toy)
    assert (play.latest.state, report.first_wrong, report.pixels_drawn) == ("WIN", None, 1)


def test_mechanics_combine_and_hold_on_fresh_steps():
    play, model, report = learned(toys.Avalanche)
    assert (play.latest.state, report.first_wrong) == ("WIN", None)
    assert all(said in words(model) for said in ("are_pushed", "crate moves 1 cell down", "player_slides"))
    chance = random.Random(0)
    walks = [scripted(toys.Avalanche(), *chance.choices((1, 2, 3, 4, 4), k=12)) for _ in range(10)]
    fresh = check(model, Record("fresh", tuple(walks)))
    assert fresh.steps_right >= 0.95 * fresh.steps


def test_a_timetable_foretells_steps_beyond_the_record():
    model, report = studied(scripted(toys.Flicker(), *(1,) * 16, *(4,) * 6, *(1,) * 12))
    assert report.first_wrong is None and "timetable says" in words(model)
    longer = scripted(toys.Flicker(), *(3,) * 31, *(4,) * 6, *(4,) * 27)
    assert check(model, Record("fresh", (longer,))).first_wrong is None


def test_places_that_never_repeat_make_no_timetable():
    class Restless(toys.Flicker):
        rounds = (random.Random(0).choices([(x, y) for x in range(7) for y in (1, 2)], k=99),)

    model, report = studied(scripted(Restless(), *(1,) * 40))
    assert report.first_wrong and "timetable" not in words(model)


def test_specks_at_one_spot_of_many_cells_are_left_undrawn():
    play, model, report = learned(tile_toys.Speckled)
    assert (play.latest.state, report.first_wrong) == ("WIN", None)
    assert "`spot`" in words(model) and 0.95 < report.pixels_drawn < 1


def test_one_level_with_another_goal_leaves_the_rest_explained():
    _, report = studied(scripted(toys.Fickle(), 2, 1, 4, 4, 4, 4, 1, 3, 3, 3, 3, 4, 4, 4, 4, 2))
    assert {1, 2} <= set(report.explained_levels)


def test_the_mark_that_a_click_leaves_is_drawn():
    play, model, report = learned(tile_toys.Rippling)
    assert play.latest.state == "WIN" and "A click marks its cell" in model.program.source
    assert report.first_wrong is None and report.pixels_drawn > 0.98


def test_a_partial_model_says_which_levels_it_gets_wrong():
    class Jumpy(toys.Toy):
        """On the last level the player lands anywhere."""

        levels = ("@...G .....", "@.... ....G", "@...... ....... ....... #######  G......")
        chance = random.Random(0)

        def arrive(self, dx, dy):
            self.player = self.chance.choice(self.find(".")[:21]) if self._level == 2 else self.player

    first = (4, 2, 1, 3, 4, 4, 4, 4, 4, 4, 4, 4, 2)
    model, report = studied(scripted(Jumpy(), *first, *(4, 2, 3, 1) * 10))
    assert report.explained_levels == (1, 2)
    assert "they get some recorded steps of level 3 wrong" in words(model)


@pytest.mark.parametrize("turns", [0, 1])
def test_a_display_may_grow_longer_than_it_was_seen_to(turns):
    class Turned(toys.Tallied):
        def _draw(self):
            return np.rot90(as_grid(super()._draw()), turns).tobytes()

    model, _ = studied(scripted(Turned(), 2, 4, 1, 3, 4, 4, 4, 4, 4))
    report = check(model, Record("fresh", (scripted(Turned(), 2, 4, 4, 4, 4, 4, 4),)))
    assert report.first_wrong is None and 0.98 < report.pixels_drawn < 1


def test_a_sprite_turns_with_its_moves_and_not_with_a_bump():
    model, _ = studied(scripted(toys.Facing(), 4, 2, 3, 3, 4, 1, 1))
    assert check(model, Record("fresh", (scripted(toys.Facing(), 4, 1),))).first_wrong is None


def test_a_goal_that_differs_from_level_to_level_is_no_goal():
    class Whimsical(toys.Pilgrimage):
        levels = toys.Pilgrimage.levels * 3

        def won(self):
            return self.presses == 2 + self._level

    visits = [(*[4] * 6, *(3, 4) * (count - 1)) for count in (2, 3, 4)]
    model, report = studied(scripted(Whimsical(), *sum(visits, ())))
    assert len(report.explained_levels) <= 1 and "The rules are partial" in words(model)


def test_wandering_wins_where_the_screen_hides_all_progress():
    assert played(Learner(), toys.Pilgrimage(), limit=300).latest.state == "WIN"
    assert played(Explorer(), toys.Pilgrimage(), limit=300).latest.state != "WIN"


@pytest.mark.parametrize("toy", [toys.Avalanche, toys.Chaser, tile_toys.Rippling])
def test_lean_certifies_what_was_learned(toy):
    play, model, _ = learned(toy)
    source, record = model.program.source, Record("game", (play,))
    claims = replace(claims_of(source, record, ())[1], findings=())
    assert len(claims.levels) == len(toy.levels)
    check_claims(source, record, claims)
