"""A model against the engine: the grade Exhaustive, and what takes it away."""

import pytest
from corridors import MODEL, write_corridors

import playproof
from playproof import Action, FalseClaim, Undecided
from playproof._audit.grading import repeat_exhaustive
from playproof._games.find import find_game
from playproof._store.folder import read_run

LEFT, RIGHT = Action(3), Action(4)
ROWS = ["k.P.DG", "P.G"]
WORN_DOOR = ["is_shut = is_shut and self.used != 9"]
"""No witness and no short play meets this bug."""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    (path := tmp_path_factory.mktemp("model") / "model.py").write_text(MODEL)
    return path


def test_a_difference_is_shown_by_a_shortest_play(tmp_path, model):
    result = playproof.audit(write_corridors(tmp_path, ROWS, WORN_DOOR), model=model)
    first, second = (level.model for level in result.levels)
    assert (first.verdict, len(first.actions), first.actions[-1]) == ("differs", 10, RIGHT)
    assert (second.verdict, second.action_ids, result.exit_code) == ("exhaustive", (3, 4), 1)


def test_exhaustive_is_certified_and_then_repeated_by_verify(tmp_path, model):
    game = write_corridors(tmp_path / "game", ROWS[:1])
    result = playproof.audit(game, model=model, out=tmp_path / "report")
    assert result.exit_code == 0
    [grade] = playproof.certify(result.run).grades
    assert (grade.name, grade.chosen) == ("exhaustive", "actions 3, 4 in every state that they reach")
    with pytest.raises(FalseClaim, match="level 1 is graded exhaustive, but the model differs"):
        playproof.verify(result.run, game=write_corridors(tmp_path / "worn", ROWS[:1], WORN_DOOR))

    run = read_run(result.run, print)
    repeat_exhaustive(find_game(game), run, [grade], print)
    with pytest.raises(Undecided, match=r"could not be repeated: .* the module time"):
        clocked = write_corridors(tmp_path / "clocked", ROWS[:1], ["time.time()"])
        repeat_exhaustive(find_game(clocked), run, [grade], print)


def test_challenge_finds_the_play_that_differs_and_grades_the_other_level(tmp_path, model):
    game = write_corridors(tmp_path / "game", ROWS, WORN_DOOR)
    playproof.play(game, tmp_path / "run", model=model, proof=False)
    result = playproof.challenge(tmp_path / "run", game, random_steps=0, proof=False)
    assert [level.comparison.verdict for level in result.by_level] == ["differs", "exhaustive"]
    assert [(found.level, found.step) for found in result.counterexamples] == [(1, 10)]
    assert not result.explained
    assert [(t.level, t.exhaustive) for t in read_run(tmp_path / "run", print).about.trials] == [(2, True)]


def test_the_model_decides_where_the_engine_is_too_large(tmp_path, model):
    noise = ["self.noise = getattr(self, 'noise', ()) + (key,)"] + ["sum(range(20_000))"]
    result = playproof.audit(write_corridors(tmp_path, ["P..DkG"], noise), model=model, seconds=1.5)
    [level] = result.levels
    assert (level.verdict, level.under_model, level.model.verdict) == ("unwinnable", True, "unfinished")
