"""`challenge --measure-only`: fresh steps, the grade that they earn, and the wrong ones."""

import json
import random
import shutil
from pathlib import Path

import pytest
from commands import run_command
from practice_routes import level_routes, winning_actions

import playproof
from playproof._fresh_steps.walks import LevelWalker
from playproof._games.engine import EngineGame
from playproof._games.practice.carousel import Carousel
from playproof._language.model import load
from playproof._play.author import WrittenModel
from playproof._play.built_in import LearningPlayer
from playproof._record.book import Book
from playproof._record.steps import RESET, Action, Outcome, Play, Visit
from playproof._store.archive import unpack
from playproof._store.folder import RunFolder, read_run
from playproof._store.run import About

TRUE = (Path(__file__).parents[2] / "examples/models/carousel.py").read_text()
# The record never presses the first level's forward button, so this model fits it.
ONE_WAY = TRUE.replace("places[::-1] if action.target % 2 else places", "places[::-1]")

CORRIDOR = '''
from playproof.model import Action, Box, Picture, board, fill, loses, replace, rule, state, wins

@board
class Board:
    end: int

@state
class State:
    x: int
    spent: int

def read(screen: Picture, level: int) -> tuple[Board, State]:
    return Board(40), State(5, 0)

def draw(board: Board, state: State) -> Picture:
    return fill(Box(state.x, 9, 1, 1), 3)

def clicks(board: Board, state: State, action: Action) -> bool:
    return action.id == 6

@rule(when=clicks)
def hop(board: Board, state: State, action: Action) -> State:
    """A click on the dot moves it on. Every click is counted."""
    hit = action.x == state.x and action.y == 9
    return replace(state, x=state.x + (1 if hit else 0), spent=state.spent + 1)

@wins
def arrived(board: Board, state: State) -> bool:
    """The dot is at the end."""
    return state.x == board.end

@loses
def spent(board: Board, state: State) -> bool:
    """The clicks are used up."""
    return state.spent == 90
'''


class InProcess:
    id, baselines = "carousel", None

    def start(self, seed):
        return EngineGame(Carousel())


def played(actions):
    game = InProcess().start(0)
    play = Play(game.opening)
    for action in actions:
        play = play.then(action, game.act(action))
    return play


def carousel_run(path, model, *lengths):
    with RunFolder.create(path, About("carousel", "a test")) as folder:
        for number, length in enumerate(lengths, 1):
            folder.save_play(number, "carousel", played(winning_actions("carousel")[:length]))
        folder.save_model(model)
    return path


def measure(run, steps, **options):
    return playproof.challenge(run, InProcess(), random_steps=steps, measure_only=True, **options)


def test_fresh_steps_earn_the_grade_tested_and_leave_the_proof(demo_run, tmp_path):
    run = shutil.copytree(demo_run, tmp_path / "run")
    before, checked = read_run(run, print), (run / "check.json").stat().st_mtime_ns
    done = run_command("challenge", run, "--game", "lanterns", "--random-steps", 175, "--measure-only")
    assert done.returncode == 0 and "175 of 175 unseen" in done.stdout and "Level 5: 35 of 35" in done.stdout
    assert "tested (right on 35 unseen steps: random walks" in done.stdout
    grades = json.loads(unpack(run / "archive.zip")["summary.json"])["grades"]
    assert [(grade["name"], grade["unseen_steps"]) for grade in grades] == [("tested", 35)] * 5
    assert read_run(run, print).record == before.record
    assert (run / "check.json").stat().st_mtime_ns == checked


def test_a_wrong_step_is_kept_beside_the_run_until_the_model_is_mended(tmp_path):
    run = carousel_run(tmp_path / "run", ONE_WAY, 3)
    assert playproof.check(run, run / "model.py").first_wrong is None
    result, file = measure(run, 20), run / "wrong-steps.jsonl.gz"
    wrong = result.wrong_steps[0]
    assert not result.explained and result.summary.later_plays == 0
    assert result.random_steps - result.random_steps_right >= len(result.wrong_steps) > 0
    assert playproof.check(file, run / "model.py").first_wrong.message == wrong.message
    shown = run_command("look", file, "--play", wrong.play, "--step", wrong.step, "--model", run / "model.py")
    assert shown.returncode == 0 and "the game" in shown.stdout

    # Another seed, with too few steps to meet the fault, does not hide it.
    again = measure(run, 0, seed=1)
    assert again.wrong_steps and not again.explained and read_run(run, print).about.trials == ()

    (run / "model.py").write_text(TRUE)
    assert playproof.check(file, run / "model.py").first_wrong is None
    assert measure(run, 8).explained and not file.exists()
    assert [trial.level for trial in read_run(run, print).about.trials] == [1]


def test_levels_of_later_plays_are_tested_and_an_edit_voids_the_trials(tmp_path):
    run = carousel_run(tmp_path / "run", TRUE, 2, 20)
    (run / "wrong-steps.jsonl.gz").write_bytes(b"not a recording")
    result = measure(run, 150)
    assert (result.random_steps, result.random_steps_right) == (150, 150)
    assert [level.steps for level in result.by_level] == [50] * 3
    assert all(level.resets and level.changing >= 25 for level in result.by_level)
    assert [trial.steps for trial in read_run(run, print).about.trials] == [n.steps for n in result.by_level]
    (run / "model.py").write_text(TRUE + "\n")
    measure(run, 0)
    assert read_run(run, print).about.trials == ()


@pytest.mark.parametrize("seed", range(3))
def test_walks_find_one_live_pixel_late_moments_and_a_loss(seed):
    model, blank = load(CORRIDOR), played([]).opening
    level, play = model.read(blank.screen, 1), Play(blank)
    for x in range(5, 39):
        play = play.then(Action(6, x, 9), blank)
    visit = Visit(1, blank.screen, play.steps)
    trials = LevelWalker(model, visit, level, level.fresh, (6,), set(), random.Random(seed)).walks(70)
    steps = [
        [model.run(level, level.fresh, trial.actions[:end]) for end in (index, index + 1)]
        for trial in trials
        for index in range(trial.lead, len(trial.actions))
    ]
    assert sum(before[0] != after[0] for before, after in steps) >= len(steps) / 2 >= 35
    assert {0, 34} <= {trial.lead for trial in trials} and all(t.actions[-1] == RESET for t in trials[:-1])
    assert {model.outcome(level.board, after) for _, after in steps} == set(Outcome)


def test_the_learner_gets_one_bounded_try_at_another_authors_model(tmp_path, monkeypatch):
    monkeypatch.setattr("playproof._challenge.challenging._REPAIR_SECONDS", 0.01)
    run, said = carousel_run(tmp_path / "run", ONE_WAY, 3, 20), []
    options = {"random_steps": 60, "compare_seconds": 0, "proof": False, "progress": said.append}
    result = playproof.challenge(run, InProcess(), **options)
    assert len(result.counterexamples) > said.count("Repairing the model") == 1
    assert not result.repaired and (run / "model.py").read_text() == ONE_WAY


def test_a_play_by_the_learner_earns_its_grade_and_is_charged_for_it(demo_run):
    run = read_run(demo_run, print)
    assert [(trial.level, trial.steps) for trial in run.about.trials] == [(n, 30) for n in range(1, 6)]
    assert run.about.facts["challenge_actions"] >= 150 and len(run.record.plays) == 1


def test_a_play_whose_model_fails_a_fresh_step_is_only_certified(tmp_path, monkeypatch, capsys):
    written = WrittenModel(ONE_WAY, Book())
    monkeypatch.setattr(LearningPlayer, "conclude", lambda *_: None)
    monkeypatch.setattr(LearningPlayer, "written_model", lambda _: written)
    route = iter(level_routes("carousel")[0])
    monkeypatch.setattr(LearningPlayer, "choose", lambda *_: next(route, None))
    summary = playproof.play("carousel", tmp_path)
    assert (summary.certified_levels, summary.grades[0].name) == ((1,), "certified")
    assert "has fresh steps that the model gets wrong" in capsys.readouterr().err
