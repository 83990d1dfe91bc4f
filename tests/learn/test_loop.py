"""The loop's promises, whatever the game."""

import random

import numpy as np
import pytest
import toys
from learning import played, scripted, studied

import playproof
from playproof._bench.judging import judged
from playproof._bench.results import PlayResult
from playproof._check import check
from playproof._games.find import find_game
from playproof._language.model import load
from playproof._learn import Explorer, Learner
from playproof._learn.acting.advice import Advice
from playproof._record.steps import RESET, Observation, Play, Record


class Noise(toys.Toy):
    """Blocks appear, vanish and move at random, and levels end for no reason."""

    def __init__(self, seed):
        self._chance = chance = random.Random(seed)
        self._pitch, self._level = chance.choice((2, 3, 5, 8)), 0
        self._gap = chance.choice((0, 0, 1))
        self._keys = chance.choice(((1, 2, 3, 4), (6,), (1, 2, 3, 4, 5, 6, 7), (3, 4, 6)))
        self._blocks = {}
        self.opening = self._observe("NOT_FINISHED", fresh=True)

    def act(self, action):
        chance = self._chance
        dx, dy = toys.WAYS.get(action.id, (0, 0))
        self._blocks = {
            (x + dx, y + dy) if colour == 9 or chance.random() < 0.05 else (x, y): colour
            for (x, y), colour in self._blocks.items()
        }
        if action.id == 6:
            self._blocks[action.x // self._pitch, action.y // self._pitch] = chance.choice((8, 11, 14))
        won = action != RESET and chance.random() < 0.06
        lost = action != RESET and not won and chance.random() < 0.05
        self._level += won
        return self._observe("GAME_OVER" if lost else "NOT_FINISHED", fresh=won or action == RESET)

    def _observe(self, state, fresh):
        chance, pitch = self._chance, self._pitch
        if fresh:
            colours = [
                *chance.choices((3, 8, 11, 14), k=chance.randrange(12)),
                *[9] * (chance.random() < 0.9),
            ]
            self._blocks = {tuple(chance.choices(range(64 // pitch), k=2)): colour for colour in colours}
        screen = np.full((64, 64), 5, dtype=np.uint8)
        for (x, y), colour in self._blocks.items():
            screen[max(y, 0) * pitch :, max(x, 0) * pitch :][: pitch - self._gap, : pitch - self._gap] = (
                colour
            )
        return Observation((screen.tobytes(),), state, self._level, 99, self._keys)


@pytest.mark.parametrize("seed", range(4))
def test_a_senseless_game_still_gets_legal_actions_and_a_valid_model(seed):
    learner = Learner(seed, seconds=10)
    play = played(learner, Noise(seed), limit=20)
    model, _ = studied(play, learner=learner)
    assert len(play.steps) == 20
    # A short record of noise can be fitted, but the fit foretells nothing.
    assert check(model, Record("fresh", (played(Explorer(seed + 1), Noise(seed), limit=20),))).first_wrong
    assert learner.stopped_by is not None
    for step in play.steps:
        restarts = Play(play.opening, play.steps[: step.number - 1]).reset_would_restart
        assert not restarts if step.action == RESET else step.action.id in step.before.available_actions


def test_a_learner_that_has_seen_nothing_prints_a_model_with_no_rules():
    assert load(Learner().source()).rules == ()


def test_the_same_seed_gives_the_same_play_and_model():
    learners = Learner(3), Learner(3)
    plays = [played(learner, toys.Keys()) for learner in learners]
    assert plays[0] == plays[1]
    assert learners[0].source() == learners[1].source()


def test_the_explorer_alone_clears_a_maze():
    assert played(Explorer(), toys.Hazards()).latest.state == "WIN"


def test_a_learner_out_of_time_goes_on_exploring():
    learner = Learner(seconds=0)
    assert played(learner, toys.Hazards()).latest.state == "WIN"
    assert load(learner.source()).rules == ()


def test_a_later_play_repairs_the_model_and_the_book_says_so():
    careful, careless = scripted(toys.Hazards(), 2, 2, 4, 4, 4, 4, 1, 1), scripted(toys.Hazards(), 4, 4)
    learner = Learner()
    model, _ = studied(careful, learner=learner)
    assert model.program.loses is None
    _, report = studied(careful, careless, learner=learner)
    assert report.first_wrong is None
    book = learner.book()
    assert (2, 2) in book.surprises
    assert ("level_is_lost", "proposed", (2, 2)) in [(e.concept, e.event, e.at) for e in book.entries]


def test_a_play_is_resumed_from_its_record():
    game, first = find_game("lanterns").start(0), Learner()
    play = Play(game.opening)
    for _ in range(12):
        action = first.choose(play)
        play = play.then(action, game.act(action))
    second = Learner()
    second.study(Record("game", (play,)))
    with game:
        while len(play.steps) < 80 and (action := second.choose(play)):
            play = play.then(action, game.act(action))
    assert play.latest.state == "WIN"


def test_a_loss_that_bars_every_way_is_tried():
    class Harmless(toys.Hazards):
        """x kills on the first level alone, and on the second it lies across the only way."""

        levels = (toys.Hazards.levels[0], "@.x.G ..x..")

        def arrive(self, dx, dy):
            self.lost = self.cells[self.player] == "x" and self._level == 0

    game, learner = Harmless(), Learner()
    play, said = scripted(game, 4, 4, RESET, 2, 2, 4, 4, 4, 4, 1, 1), []
    while len(said) < 30 and (action := learner.choose(play)):
        play = play.then(action, game.act(action))
        said.append(learner.status)
    assert any("trying a way that should lose" in status for status in said)


def test_the_explorer_is_quicker_with_a_theory_too_wrong_to_plan_with(monkeypatch):
    class Halls(toys.Toy):
        levels = ("@...G .#...", "......G .#####. ....... .#####. ....... .#####. @......")

    monkeypatch.setattr("playproof._learn.acting.advice.Adviser.advise", lambda *_: Advice())
    monkeypatch.setattr("playproof._learn.exploring.fallbacks.Fallbacks.wander", lambda _: None)

    def actions_on_level_2(player):
        play = scripted(game := Halls(), 1, 2, 4, 3, 1, 4, 2, 4, 2, 4, 4, 3, 1, 4)
        while action := player.choose(play):
            play = play.then(action, game.act(action))
        return len(play.visits[1].steps)

    assert actions_on_level_2(Learner()) == 12 < actions_on_level_2(Explorer())


def test_keys_that_no_win_needs_are_tried():
    class Corridors(toys.Toy):
        levels = ("@.G ...", "@...G .....", "@...G .....")
        keys = (1, 2, 3, 4, 5)

    *early, _ = played(Learner(), Corridors()).visits
    assert {step.action.id for visit in early for step in visit.steps} >= set(Corridors.keys)


@pytest.mark.parametrize(
    ("broken", "doing"),
    [
        ("rules.theory.LearnedTheory.revise", "fitting the rules"),
        ("rules.theory.LearnedTheory.foresaw", "predicting a step"),
        ("acting.advice.Adviser.advise", "planning"),
        ("learner.finished", "printing the model"),
    ],
)
@pytest.mark.parametrize("error", [TypeError, AttributeError, KeyError])
def test_a_bug_is_reported_and_the_play_goes_on(broken, doing, error, monkeypatch):
    def fail(*arguments):
        raise error(0)

    monkeypatch.setattr(f"playproof._learn.{broken}", fail)
    learner, game, said = Learner(), toys.Hazards(), set()
    play = Play(game.opening)
    while len(play.steps) < 400 and (action := learner.choose(play)):
        play = play.then(action, game.act(action))
        said.add("after a fault" in learner.status)
    assert play.latest.state == "WIN"
    load(learner.source())
    assert learner.faults[doing] == f"{error.__name__}: 0"
    assert (True in said) == (doing != "printing the model")


def test_a_bug_shows_in_bench(tmp_path, monkeypatch):
    monkeypatch.setattr("playproof._learn.acting.advice.Adviser.advise", lambda *_: None + 1)
    playproof.play("lanterns", tmp_path, max_actions=5, proof=False)
    blank = PlayResult(agent="learner", game="lanterns", seed=0, run="", levels=5)
    assert (
        "the learner failed while planning: TypeError"
        in judged(blank, find_game("lanterns"), tmp_path, False).error
    )


def test_every_rival_that_is_printed_fits_the_record():
    learner = Learner()
    play = played(learner, toys.Chaser())
    model, _ = studied(play, learner=learner)
    assert model.program.rivals
    for rival in model.program.rivals:
        assert check(model.under(rival), Record("game", (play,))).first_wrong is None, rival.name
