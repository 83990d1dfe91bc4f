import pickle
from dataclasses import replace

import numpy as np
import pytest
from practice_routes import LEVELS, winning_actions
from toy_games import InProcess

from playproof._errors import BadInput
from playproof._games.comparing import first_difference
from playproof._games.disguise import disguised
from playproof._games.matching import rebuild
from playproof._games.replay import replay
from playproof._record.rows import Row
from playproof._record.screens import as_grid
from playproof._record.steps import RESET, Action, Play

CRATES = InProcess("crates")
ROUTE = winning_actions("crates")
UP = Action(1)


def test_replay_names_an_action_that_cannot_be_sent():
    with pytest.raises(BadInput, match="action 3: RESET was not sent"):
        replay(CRATES, 0, [UP, RESET, RESET])


def test_rebuilding_follows_the_toolkit_through_losses_and_restarts():
    loss = [UP] * LEVELS["crates"][0].budget
    sent = [RESET, *loss, UP, UP, RESET, UP, RESET, RESET, *ROUTE, UP, RESET]
    plays = replay(CRATES, 0, [*loss, RESET, UP, RESET]), replay(CRATES, 0, ROUTE)
    assert rebuild(CRATES, 0, [Row("", action) for action in sent], "").plays == plays
    assert rebuild(CRATES, 0, [Row("", RESET)], "").plays == (replay(CRATES, 0, []),)


def test_the_first_difference_is_found_and_described():
    play = replay(CRATES, 0, ROUTE[:4])
    *earlier, last = play.steps

    def ending_in(step):
        return str(first_difference(CRATES, 0, Play(play.opening, (*earlier, step))))

    assert first_difference(CRATES, 0, play) is None
    assert first_difference(InProcess("lanterns"), 0, play).step == 0
    assert ending_in(replace(last, action=UP)).startswith("at step 4, the game's screen differs")
    assert "state is NOT_FINISHED" in ending_in(replace(last, after=replace(last.after, state="WIN")))
    assert "won board" in ending_in(replace(last, after=replace(last.after, frames=(last.after.screen,))))
    sparks = replace(last.after, frames=(bytes(4096), *last.after.frames))
    assert ending_in(replace(last, after=sparks)) == "None"
    assert "would restart" in str(first_difference(CRATES, 0, play.then(RESET, play.latest)))


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("name", ["lanterns", "crates"])
def test_a_disguised_game_is_won_by_the_disguised_route(name, turns):
    disguise = pickle.loads(pickle.dumps(disguised(InProcess(name), seed=turns, turns=turns)))
    assert name not in disguise.id
    assert replay(disguise, 0, map(disguise.hide, winning_actions(name))).latest.state == "WIN"


@pytest.mark.parametrize("turns", range(4))
def test_a_click_lands_on_the_pixel_that_the_player_sees(turns):
    disguise = disguised(InProcess("lanterns"), seed=1, turns=turns)
    real, shown = (as_grid(replay(source, 0, []).opening.screen) for source in (disguise.source, disguise))
    clicks = [[disguise.reveal(Action(6, x, y)) for x in range(64)] for y in range(64)]
    assert np.array_equal(shown, [[disguise.colours[real[y, x]] for _, x, y in line] for line in clicks])


def test_a_disguise_depends_on_its_seed_and_defeats_a_remembered_route():
    assert disguised(CRATES, 1) == disguised(CRATES, 1) != disguised(CRATES, 2)
    assert {disguised(CRATES, seed).turns for seed in range(20)} == {1, 2, 3}
    assert replay(disguised(CRATES, 1), 0, ROUTE[:4]).latest.levels_completed == 0
