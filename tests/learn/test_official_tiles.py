"""The official tile puzzle, when its files are at hand."""

import json
import random

import pytest
from learning import played, studied
from official_games import SHARED, official, recorded

from playproof._check import check
from playproof._games.disguise import disguised
from playproof._games.score import official_score
from playproof._learn import Learner
from playproof._plan import Found, Limits, plan
from playproof._record.steps import CLICK_ID, RESET, Action, Outcome, Play, Record

ALL_SIX = (1, 2, 3, 4, 5, 6)


@pytest.mark.parametrize(("seed", "turns"), [(0, None), (1, None), (2, None), (0, 1), (1, 3)])
def test_it_is_cleared_and_explained_from_nothing(seed, turns):
    source = official("ft09") if turns is None else disguised(official("ft09"), seed, turns)
    learner = Learner(seed)
    play = played(learner, source.start(seed))
    _, report = studied(play, learner=learner)
    assert official_score(play, source.baselines) == 100
    assert (report.explained_levels, report.pixels_drawn) == (ALL_SIX, 1)


@pytest.mark.parametrize("name", ["ft09-win", "ft09-wander", "ft09-loss"])
def test_recordings_are_explained_to_the_pixel(name):
    model, report = studied(recorded(name))
    assert (report.explained_levels, report.pixels_drawn) == (ALL_SIX, 1)
    assert ("never_lost" in [rival.name for rival in model.program.rivals]) == (name != "ft09-loss")


def checked_on_fresh_steps(model):
    chance, random_steps = random.Random(0), []
    with official("ft09").start(0) as game:
        play = Play(game.opening)
        for visit in recorded("ft09-win").visits:
            boxes = model.targets(*model.read(visit.opening, visit.level))
            for _ in range(60):
                x, y, *_ = chance.choice(boxes) if chance.random() < 0.7 else chance.choices(range(64), k=2)
                action = RESET if play.latest.state == "GAME_OVER" else Action(CLICK_ID, x, y)
                play = play.then(action, game.act(action))
                random_steps.append(play.steps[-1])
                if play.steps[-1].outcome == Outcome.WON:
                    break
            else:
                for action in [RESET] * (not play.reset_would_restart) + [
                    step.action for step in visit.steps
                ]:
                    play = play.then(action, game.act(action))
    # The counter bar lies in the last row, which is left out.
    changing = [step for step in random_steps if step.before.screen[:-64] != step.settled[:-64]]
    assert 300 <= len(random_steps) <= 2 * len(changing)
    return check(model, Record("fresh", (play,)))


def test_a_model_learned_by_playing_predicts_fresh_steps():
    learner = Learner(0)
    model, _ = studied(played(learner, official("ft09").start(0)), learner=learner)
    report = checked_on_fresh_steps(model)
    assert report.steps_right == report.steps > 300


def test_a_model_learned_from_wandering_errs_only_where_the_record_is_silent():
    """The recording clicks no tile of the solved example on level 1, and those tiles do not respond."""
    model, _ = studied(recorded("ft09-wander"))
    assert checked_on_fresh_steps(model).explained_levels == ALL_SIX[1:]


def test_altered_screens_are_read_and_solved():
    model, _ = studied(recorded("ft09-wander"))
    for answer in json.loads((SHARED / "scenes" / "answers.json").read_text()):
        screen = bytes(
            colour for row in json.loads((SHARED / "scenes" / answer["file"]).read_text()) for colour in row
        )
        level = model.read(screen, answer["level"])
        result = plan(model, level, level.fresh, [CLICK_ID], Limits())
        assert model.shows(*level, screen)
        assert (len(result.actions) if isinstance(result, Found) else None) == answer.get("minimum")
