"""`Agent`, agents of one's own, the Kaggle adapter, and the examples of each."""

import os
import runpy
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType

import numpy as np
import pytest
from arcengine import ActionInput, FrameData, GameAction
from outside_kit import EXAMPLES, Scripted, Unguarded, keys_of, stairs

import playproof
from playproof import Action, BadInput
from playproof._games.practice import lanterns
from playproof._play.agent import PlayTracker
from playproof._play.author import Author
from playproof._play.bounded_memory import BoundedPlayer
from playproof._play.built_in import LearningPlayer, RandomPlayer
from playproof._play.time_limits import TimeLimitedPlayer
from playproof._record.steps import RESET, Play, Record
from playproof.kaggle import KaggleAgent


def _example(name, *arguments):
    result = subprocess.run([sys.executable, EXAMPLES / name, *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_example_of_an_own_loop(tmp_path):
    (model := tmp_path / "model.py").write_text(_example("own_loop.py", lanterns.__file__, "Lanterns"))
    assert "# 5 of 5 levels cleared" in model.read_text()
    assert playproof.load_model(model).rules


def test_the_example_of_an_own_agent(tmp_path):
    said = _example("own_agent.py", tmp_path)
    assert "Recorded 40 actions" in said and "of 40 right" in said
    benched = next(tmp_path.glob("bench/*Wanderer*/crates/seed-0"))
    assert keys_of(benched) == keys_of(tmp_path / "played")


def test_the_example_from_play_to_proof(tmp_path):
    said = _example("from_play_to_proof.py", tmp_path)
    assert "Lean certified levels (1" in said and "level 1 is winnable in 2 actions" in said
    assert "The archive is verified" in said and (tmp_path / "site" / "index.html").exists()


class _Echo(Author):
    def choose(self, play):
        return Action(1)


def test_every_form_of_a_frame_is_read_alike():
    expected = Unguarded("lanterns").start(0).opening
    raw, nested = (lanterns.Lanterns().perform_action(ActionInput(), raw=raw) for raw in (True, False))
    for form in (expected, raw, nested, nested.model_dump(mode="json")):
        tracker = PlayTracker(_Echo)
        tracker.act(form)
        assert tracker.play == Play(expected)


@pytest.mark.parametrize(
    ("frame", "reason"),
    [(None, "neither an Observation nor"), ({"frame": [[[1]]], "state": "WIN"}, "not 64 by 64")],
)
def test_what_is_not_a_frame_is_refused(frame, reason):
    with pytest.raises(BadInput, match=reason):
        playproof.Agent().act(frame)


def test_an_agent_follows_what_its_caller_did():
    game, tracker = Unguarded("crates").start(0), PlayTracker(_Echo)
    assert tracker.act(FrameData()) == RESET
    tracker.act(game.opening)
    tracker.act(game.act(Action(1)))
    tracker.act(game.act(Action(3)), Action(3))
    tracker.act(game.act(RESET), RESET)
    assert [step.action.id for step in tracker.play.steps] == [1, 3, 0]
    first = tracker.player
    tracker.act(game.opening, RESET)  # A second RESET restarts the game.
    assert tracker.play == Play(game.opening) and tracker.player is not first


def test_actions_that_would_restart_or_go_unheard_are_not_sent(tmp_path):
    agent = Scripted(0, 2, 3, 0, 0, 1, 0, np.int64(1), 1)
    summary = playproof.play(stairs(tmp_path), tmp_path / "run", agent=agent)
    assert keys_of(tmp_path / "run") == [2, 0, 1, 1, 1]
    assert (summary.levels_cleared, summary.levels_certified, summary.facts["player"]) == (3, 0, "Scripted")


def test_an_agent_that_only_resets_is_stopped(tmp_path):
    summary = playproof.play(Unguarded("crates"), tmp_path, agent=Scripted(*[0] * 1000))
    assert summary.actions == 0 and "100 actions in a row were refused" in summary.facts["stopped"]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (lambda: 1 / 0, r"raised ZeroDivisionError: division by zero \(test_agents.py, line"),
        (lambda: "up", "answered 'up', which is not an Action"),
        (lambda: Action(6, 64, 0), "which is not an Action"),
        (lambda: Action(6, 1.5, 0), "which is not an Action"),
    ],
)
def test_an_agent_at_fault_is_named(tmp_path, answer, reason):
    class Faulty(Scripted):
        def act(self, observation):
            return super().act(observation) or answer()

    with pytest.raises(BadInput, match=f"the agent Faulty .*{reason}"):
        playproof.play(Unguarded("crates"), tmp_path, agent=Faulty(1, 2))
    assert keys_of(tmp_path) == [1, 2]


def test_the_explorer_stands_in_while_a_player_thinks():
    class Slow(Author):
        writes_model = True
        ready, asked = threading.Event(), 0

        def choose(self, play):
            self.asked += 1
            self.ready.wait()
            return Action(7)

    slow, play = Slow(), Play(Unguarded("crates").start(0).opening)
    limited = TimeLimitedPlayer(slow, 0.01, seed=0)
    assert {limited.choose(play).id, limited.choose(play).id} <= {1, 2, 3, 4}
    slow.ready.set()
    limited.conclude(Record("crates", (play,)), print)
    assert slow.asked == 1
    assert TimeLimitedPlayer(slow, 60, seed=0).choose(play) == Action(7)


class Framework:
    """The loop of the competition's `Agent`. With a barrier, all threads choose before any sends."""

    MAX_ACTIONS = 80

    def __init__(self, barrier=None):
        self.game, self.barrier, self.sent = lanterns.Lanterns(), barrier, []

    def main(self):
        frames, latest = [FrameData()], self.game.perform_action(ActionInput())
        while not self.is_done(frames, frames[-1]) and len(self.sent) <= self.MAX_ACTIONS:
            action = self.choose_action(frames, latest)
            if self.barrier:
                self.barrier.wait(120)
            data = action.action_data.model_dump()
            latest = self.game.perform_action(ActionInput(id=action, data=data))
            frames.append(latest)
            self.sent.append((action.value, data.get("x"), data.get("y")))
        return latest


class Entry(KaggleAgent, Framework):
    MAX_ACTIONS = 5


def test_the_kaggle_example_wins_without_lean(monkeypatch):
    framework = ModuleType("agents.agent")
    framework.Agent = Framework
    monkeypatch.setitem(sys.modules, "agents", ModuleType("agents"))
    monkeypatch.setitem(sys.modules, "agents.agent", framework)
    monkeypatch.setenv("PLAYPROOF_LEAN", os.devnull)
    agent = runpy.run_path(str(EXAMPLES / "kaggle_agent.py"))["MyAgent"]()
    assert agent.main().state.name == "WIN"


def test_kaggle_threads_keep_their_own_clicks():
    barrier = threading.Barrier(2)

    class Clicker(Entry):
        def choose_action(self, frames, latest_frame):
            action = super().choose_action(frames, latest_frame)
            action.set_data({"x": self.column, "y": 0})
            return action

    agents = [Clicker(barrier), Clicker(barrier)]
    agents[0].column, agents[1].column = 1, 2
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(Framework.main, agents))
    assert [agent.sent for agent in agents] == [[(6, 1, 0)] * 5, [(6, 2, 0)] * 5]
    assert GameAction.from_id(6) is GameAction.ACTION6


def test_a_kaggle_learner_that_overruns_gives_way_to_the_explorer(capsys):
    agent = Entry()
    agent.MOVE_SECONDS = 1e-6
    agent.main()
    assert len(agent.sent) == 5
    assert capsys.readouterr().err.count("the explorer takes over") == 1


def test_a_kaggle_agent_is_done_when_time_is_up(monkeypatch):
    agent = Entry()
    assert not agent.is_done([], FrameData())
    monkeypatch.setattr("playproof.kaggle._IMPORTED", time.monotonic() - agent.MAX_SECONDS)
    assert agent.is_done([], FrameData())


def test_a_kaggle_agents_memory_stays_flat(monkeypatch):
    monkeypatch.setattr("playproof._child.Child.call", lambda *_, seconds: Action(1))
    agent, frames, held, chance = Entry(), [], [], np.random.default_rng(0)
    tracemalloc.start()
    for _ in range(300):
        frame = chance.integers(16, size=(2, 64, 64)).tolist()
        frames.append({"frame": frame, "state": "NOT_FINISHED", "levels_completed": 0, "win_levels": 2})
        agent.choose_action(frames, frames[-1])
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[-1] - held[50] < 100_000  # The frames between them take 2 MB even as bytes.


def test_a_full_memory_is_emptied_at_a_levels_start_and_the_learner_plays_on(monkeypatch):
    monkeypatch.setattr("playproof._play.bounded_memory.MAX_HELD", 40)
    plays = []

    class Watched(LearningPlayer):
        def choose(self, play):
            plays.append(play)
            assert not self.facts().faults
            return super().choose(play)

    game = Unguarded("lanterns").start(0)
    tracker, seen = PlayTracker(lambda: BoundedPlayer(lambda: Watched(0)), latest_only=True), game.opening
    for _ in range(50):
        seen = game.act(tracker.act(seen))
    openings = [play.opening for play in plays if not play.steps]
    assert len(tracker.play.steps) == 1 and max(len(play.steps) for play in plays) < 40
    assert len(openings) > 1 and openings[-1].levels_completed > 0


def test_an_agent_resets_a_play_that_is_not_started():
    game, tracker = Unguarded("crates").start(0), PlayTracker(lambda: RandomPlayer(0))
    ended = {"frame": [], "state": "NOT_STARTED", "levels_completed": 0}
    assert tracker.act(ended) == RESET
    tracker.act(game.opening)
    assert tracker.act(ended) == tracker.act(ended) == RESET
    assert [step.outcome for step in tracker.play.steps] == ["lost"]
