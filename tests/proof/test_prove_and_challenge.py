"""`prove` and `challenge` as a user runs them, on the demo's game."""

import json
import shutil

import numpy as np
import pytest
from commands import run_command
from PIL import Image

import playproof
from playproof import BadInput
from playproof._games.engine import EngineGame
from playproof._games.practice.lanterns import LanternLevel, Lanterns
from playproof._inputs import read_screen
from playproof._language.model import load
from playproof._record.palette import PALETTE
from playproof._record.screens import as_grid
from playproof._store.folder import read_run

CLASHING = LanternLevel((15, 11), ("00000", "0A0B0"), {"A": "??? ?1= ???", "B": "??? =0? ???"})


def opening(level):
    return EngineGame(Lanterns([level])).opening.screen


def save_png(path, screen, scale):
    colours = np.array([list(bytes.fromhex(colour)) for colour in PALETTE], dtype=np.uint8)
    Image.fromarray(colours[as_grid(screen)].repeat(scale, 0).repeat(scale, 1)).save(path)
    return path


@pytest.fixture
def run(demo_run, tmp_path):
    return shutil.copytree(demo_run, tmp_path / "run")


def test_an_impossibility_is_explained_and_joins_the_run(run, tmp_path):
    screen = save_png(tmp_path / "scene.png", opening(CLASHING), 7)
    done = run_command("prove", run, "--level", 1, "--screen", screen, "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["verdict"], found["actions"], found["minimum"]) == (
        0,
        "unwinnable",
        None,
        None,
    )
    assert found["reason"].count("he clue at") == 2 and "disagree about the cell at" in found["reason"]
    assert [premise["tested"] for premise in found["premises"] if premise["role"] == "goal"] == [5]
    proof = read_run(run, print).proof
    assert proof.check.later == 1 and all(theorem in proof.lean for theorem in found["theorems"])


def test_too_few_actions_and_enough(run):
    assert playproof.prove(run, 2, within=8).verdict == "none_within"
    enough = playproof.prove(run, 2, within=9)
    assert (enough.verdict, enough.minimum, len(enough.actions)) == ("winnable", 9, 9)


def test_bad_questions_are_refused(run, tmp_path):
    (tmp_path / "noise.json").write_text(json.dumps([[(x * y) % 16 for x in range(64)] for y in range(64)]))
    with pytest.raises(BadInput, match="never reaches level 6"):
        playproof.prove(run, 6)
    with pytest.raises(BadInput, match="cannot draw this screen"):
        playproof.prove(run, 1, screen=tmp_path / "noise.json")


def test_screens_that_are_not_screens(tmp_path):
    screen = opening(CLASHING)
    assert read_screen(save_png(tmp_path / "one.png", screen, 1)) == screen
    Image.open(tmp_path / "one.png").resize((128, 128), Image.Resampling.BILINEAR).save(
        tmp_path / "smooth.png"
    )
    Image.new("RGB", (64, 64), (1, 2, 3)).save(tmp_path / "odd.png")
    Image.new("RGB", (100, 100)).save(tmp_path / "size.png")
    (tmp_path / "short.json").write_text("[[1, 2], [3, 4]]")
    (tmp_path / "cut.png").write_bytes((tmp_path / "one.png").read_bytes()[:60])
    causes = {"smooth.png": "without smoothing", "odd.png": "#010203", "size.png": "100 x 100"}
    for name, cause in (
        causes | {"short.json": "64 by 64", "cut.png": "damaged", "none": "cannot read"}
    ).items():
        with pytest.raises(BadInput, match=cause):
            read_screen(tmp_path / name)


def test_challenge_refutes_a_goal_that_is_too_strict_and_repairs_the_model(run):
    # This goal takes only the very boards that won in the record.
    before = read_run(run, print)
    won = {visit.level: visit.steps[-1].settled for visit in before.record.plays[0].visits}
    goal = next(line for line in before.model.splitlines() if "return meets(" in line)
    strict = before.model.replace(goal, f"{goal} and state.tiles in SEEN_TO_WIN")
    boards = tuple(load(before.model).read(screen, level).fresh[0] for level, screen in won.items())
    (run / "model.py").write_text(f"{strict}\nSEEN_TO_WIN: tuple[tuple[int, ...], ...] = {boards}\n")
    score = json.loads((run / "summary.json").read_text())["score"]

    result = playproof.challenge(run, "lanterns", random_steps=50, compare_seconds=0, proof=False)

    assert "the model says playing, the game says won" in result.counterexamples[0].message
    assert result.repaired and result.explained and "SEEN_TO_WIN" not in (run / "model.py").read_text()
    assert (result.random_steps_right, result.summary.score) == (result.random_steps, score)
    charged = result.summary.facts["challenge_actions"] - before.about.facts["challenge_actions"]
    assert result.actions == charged > result.summary.later_actions > 0
    after = read_run(run, print)
    assert after.record.plays[0] == before.record.plays[0]
    assert {entry.event for entry in after.book.entries if entry.at.play > 1} >= {"refuted", "revised"}
    # The old theorems were about another record and model, so none of them is shown any more.
    assert after.proof is None and result.summary.levels_certified == 0


def test_challenge_refuses_another_game(run):
    with pytest.raises(BadInput, match="crates is not the recorded game"):
        playproof.challenge(run, "crates")
