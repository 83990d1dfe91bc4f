"""Theorems about official games, when their files are at hand. These take some minutes."""

import json
from itertools import chain

import pytest
from official_games import SHARED, official, official_folder, recorded, recording

import playproof
from playproof._gallery.building import SHIPPED, entries_of
from playproof._games.replay import replay
from playproof._language.model import load
from playproof._plan import Limits, plan
from playproof._record.steps import CLICK_ID
from playproof._record.writing import encode_play
from playproof.model import pixel

MINIMA = (4, 7, 14, 16, 21, 13)
STRICT_RIVAL = '''

@rival(of=goal_is_met)
def one_colour_a_clue(board: Board, state: State) -> bool:
    """The tiles that differ from a clue also share one colour."""
'''


@pytest.fixture(scope="module")
def challenged(tmp_path_factory):
    run = tmp_path_factory.mktemp("ft09")
    playproof.play("ft09", run, games=official_folder(), proof=False)
    return run, playproof.challenge(run, "ft09", games=official_folder())


@pytest.fixture(scope="module")
def one_colour_a_clue(tmp_path_factory):
    """A run that wins level 4 with one colour for all that differs from a clue, and models that ask that."""
    folder, game, first = tmp_path_factory.mktemp("strict"), official("ft09"), recorded("ft09-win")
    actions = [[step.action for step in visit.steps] for visit in first.visits]
    playproof.play("ft09", folder / "loose", games=official_folder(), proof=False)
    loose = (folder / "loose" / "model.py").read_text()
    goal = next(line for line in loose.splitlines() if "return meets(" in line)
    groups = "tuple(tuple(d.cell for d in clue.demands if len(d.allowed) > 1) for clue in board.clues)"
    strict_goal, loose = (
        f"{goal} and alike(state.tiles, {groups})",
        loose.replace("advance,", "advance, alike,", 1),
    )
    (folder / "strict.py").write_text(loose.replace(goal, strict_goal))
    (folder / "undecided.py").write_text(loose + STRICT_RIVAL + strict_goal + "\n")
    model = load((folder / "strict.py").read_text())
    level = model.read(first.visits[3].opening, 4)
    actions[3] = list(plan(model, level, level.fresh, [CLICK_ID], Limits()).actions)
    assert len(actions[3]) == 21
    (folder / "play.jsonl.gz").write_bytes(encode_play(game.id, replay(game, 0, list(chain(*actions)))))
    assert (
        playproof.certify(folder / "play.jsonl.gz", folder / "undecided.py", folder / "run").levels_certified
        == 6
    )
    return folder


def gallery_model(game):
    return entries_of(SHIPPED, [game])[0] / "model.py"


def scenes():
    answers = SHARED / "scenes" / "answers.json"
    if not answers.exists():
        pytest.skip("the altered screens are not at hand")
    return json.loads(answers.read_text())


def test_the_minima_are_proved_after_a_challenge(challenged):
    _, result = challenged
    assert (tuple(result.summary.minima), result.counterexamples) == (MINIMA, ())
    assert result.random_steps_right == result.random_steps <= 2 * result.random_steps_changing


def test_each_altered_screen_gets_its_verdict_and_minimum(challenged):
    for scene in scenes():
        answer = playproof.prove(challenged[0], scene["level"], screen=SHARED / "scenes" / scene["file"])
        assert (answer.verdict, answer.minimum) == (scene["verdict"], scene.get("minimum"))


def test_a_record_that_cannot_tell_two_goals_apart_rules_nothing_out(one_colour_a_clue):
    run = one_colour_a_clue / "run"
    answer = playproof.prove(run, 4)
    assert (answer.verdict, answer.minimum) == ("winnable", None) and answer.experiment
    mixed = [scene for scene in scenes() if "mixed" in scene["file"]]
    assert len(mixed) == 2
    for scene in mixed:
        answer = playproof.prove(run, scene["level"], screen=SHARED / "scenes" / scene["file"])
        assert answer.verdict != "unwinnable" and answer.minimum in (None, scene["minimum"])


def test_the_game_refutes_a_goal_that_is_too_strict(one_colour_a_clue, tmp_path):
    summary = playproof.certify(
        one_colour_a_clue / "play.jsonl.gz", one_colour_a_clue / "strict.py", tmp_path
    )
    assert summary.levels_certified == 6
    result = playproof.challenge(tmp_path, "ft09", games=official_folder())
    assert any("the model says playing, the game says won" in it.message for it in result.counterexamples)
    assert result.repaired and tuple(result.summary.minima) == MINIMA


@pytest.mark.parametrize("kind", ["win", "wander"])
@pytest.mark.parametrize("game", ["lp85", "ls20", "sc25", "tu93"])
def test_a_gallery_model_gets_every_pixel_of_another_play(game, kind):
    report = playproof.check(recording(f"{game}-{kind}"), gallery_model(game))
    assert (report.first_wrong, report.pixels_drawn) == (None, 1)


def test_a_recoloured_level_is_unwinnable_by_a_conserved_count(tmp_path):
    playproof.play(
        "lp85", tmp_path / "run", games=official_folder(), model=gallery_model("lp85"), proof=False
    )
    model = load(gallery_model("lp85").read_text())
    board, (tiles, spent) = model.read(recorded("lp85-win").visits[2].opening, 3)
    lost, gained = (colour for _, (colour,) in board[model.program.board.position("frames")])
    picture = model.draw(board, (tuple(gained if tile == lost else tile for tile in tiles), spent))
    rows = [[pixel(picture, x, y) for x in range(64)] for y in range(64)]
    (tmp_path / "screen.json").write_text(json.dumps(rows))
    answer = playproof.prove(tmp_path / "run", 3, screen=tmp_path / "screen.json")
    assert answer.verdict == "unwinnable" and "rearrange" in answer.reason
