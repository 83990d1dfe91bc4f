import math
import random

import pytest
from practice_routes import LEVELS, level_routes, winning_actions

from playproof._games.engine import EngineGame
from playproof._games.find import find_game
from playproof._games.practice.carousel import TOKENS, CarouselLevel, Ring
from playproof._games.practice.crates import CrateLevel
from playproof._games.practice.lanterns import LanternLevel, Lanterns
from playproof._record.steps import RESET, Action


def in_process(name):
    return EngineGame(find_game(name).build(0))


@pytest.mark.parametrize("name", LEVELS)
def test_every_level_is_won_on_the_engine(name):
    game = in_process(name)
    for level, route in enumerate(level_routes(name), 1):
        answers = [game.act(action) for action in route]
        assert [answer.levels_completed for answer in answers] == [level - 1] * (len(route) - 1) + [level]
    assert (answers[-1].state, answers[-1].win_levels) == ("WIN", 5)


@pytest.mark.parametrize("name", LEVELS)
def test_baselines_follow_from_the_routes(name):
    first, *rest = (math.ceil(1.5 * len(route)) for route in level_routes(name))
    assert find_game(name).baselines == (first + 12, *rest)


@pytest.mark.parametrize("name", ["lanterns", "crates"])
def test_an_empty_bar_loses_and_a_reset_restores_the_level(name):
    game, level = in_process(name), LEVELS[name][0]
    states = [game.act(level.moves[0]).state for _ in range(level.budget)]
    assert states == ["NOT_FINISHED"] * (level.budget - 1) + ["GAME_OVER"]
    assert game.act(RESET) == game.opening


def test_the_last_click_of_the_budget_can_win():
    level = LanternLevel((9, 11), ("0A",), {"A": "??? =1? ???"}, budget=1)
    game = EngineGame(Lanterns([level]))
    assert game.act(Action(6, 0, 0)) == game.opening
    assert game.act(level.moves[0]).state == "WIN"


def test_a_mark_steps_its_neighbour_without_a_chain_reaction():
    level = LanternLevel((9, 11, 12), ("rr2",), {"r": "... .0* ..."})
    assert [level.step(level.start, move) for move in level.moves] == [(1, 1, 2), (0, 1, 0), (0, 0, 0)]


def test_a_clue_asks_for_the_same_any_other_or_nothing():
    level = LanternLevel((9, 11, 12), ("0A0", ".0."), {"A": "??? =1x ???"})
    assert all(level.solved(phases) for phases in [(1, 0, 0), (1, 2, 1)])
    assert not any(level.solved(phases) for phases in [(0, 0, 0), (1, 1, 0)])


def test_a_ring_turns_both_ways():
    level = CarouselLevel(("roA", "ooB"), (Ring(0, 0, 1, 1),), {(1, 0): "r"})
    clockwise, back = (level.step(level.start, move) for move in level.moves)
    assert (clockwise.index(TOKENS["r"]), back.index(TOKENS["r"])) == (1, 2)
    assert level.solved(clockwise) and not level.solved(back)


@pytest.mark.parametrize(
    ("corridor", "moved"), [("@$ ", True), ("@$$ ", False), ("@$#", False), ("@#", False)]
)
def test_a_crate_moves_only_into_free_floor(corridor, moved):
    level = CrateLevel((corridor,), budget=8)
    assert (level.step(level.start, Action(4)) != level.start) == moved


@pytest.mark.parametrize("name", LEVELS)
def test_a_snapshot_brings_back_a_position_even_across_a_level_up(name):
    engine = find_game(name).build(0)
    game, actions = EngineGame(engine), winning_actions(name)[:6]
    actions += random.Random(0).choices(LEVELS[name][1].moves, k=5)
    snapshot, first = engine.snapshot(), [game.act(action) for action in actions]
    assert first[-1].levels_completed >= 1
    engine.restore(snapshot)
    again = EngineGame(engine)
    assert [again.act(action) for action in actions] == first


def test_a_level_too_large_for_the_screen_is_refused():
    with pytest.raises(ValueError, match="does not fit"):
        EngineGame(Lanterns([LanternLevel((9, 11), ("0" * 7,))]))
