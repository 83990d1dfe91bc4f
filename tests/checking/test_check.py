import json
from dataclasses import replace

import pytest
from commands import run_command
from small_models import FIRST, FLIPS, MISS, SECOND, flips_record

import playproof
from playproof._check import Truth, check
from playproof._language.model import load
from playproof._record.steps import RESET, Play, Record
from playproof._record.writing import encode_play

LAW = """
@law(when=is_click)
def last_cell_kept(board: Board, before: State, action: Action, after: State) -> bool:
    return before.cells[2] == after.cells[2]
"""


def saved(tmp_path, source, record):
    (tmp_path / "model.py").write_text(source)
    (tmp_path / "row.jsonl.gz").write_bytes(encode_play("row", record.plays[0]))
    return tmp_path / "row.jsonl.gz", tmp_path / "model.py"


def test_a_right_model_gets_every_step_with_its_hits():
    report = check(load(FLIPS), flips_record())
    assert (report.steps, report.steps_right, report.first_wrong) == (5, 5, None)
    assert report.rule_hits == {"spend": 4, "flip": 3}
    assert (report.pixels_drawn, report.changed_pixels_drawn, report.explained_levels) == (1, 1, (1,))


def test_a_loss_stays_until_a_reset():
    record = flips_record([MISS] * 9 + [RESET, FIRST, SECOND])
    outcomes = [step.outcome for step in check(load(FLIPS), record).each_step()]
    assert outcomes[8:] == ["lost", "playing", "playing", "won"]


def test_the_first_wrong_step_names_its_rules_and_cells(tmp_path):
    wrong = FLIPS.replace("action.target + 1)", ")")
    result = playproof.check(*saved(tmp_path, wrong, flips_record()))
    assert (result.first_wrong.step, result.first_wrong.rules) == (1, ("spend", "flip"))
    assert result.first_wrong.cells == ((1, 0, 0, 1),)
    # The miss after it is right, because the state was read from the screen again.
    assert result.verdicts == {"spend": "ft-ff", "flip": "f--ff"}


def test_a_wrong_outcome_is_wrong_even_where_nothing_is_drawn():
    blind = FLIPS.replace("return stack((fill(Box(0, 0, 64, 64), 15),) + dots)", "return stack(())")
    assert check(load(blind), flips_record()).pixels_drawn == 0
    report = check(load(blind.replace("return meets(", "return False and meets(")), flips_record())
    assert "the model says playing, the game says won" in str(report.first_wrong)
    assert report.explained_levels == ()


def test_a_law_is_true_false_or_not_applicable():
    report = check(load(FLIPS + LAW), flips_record())
    verdicts = [step.laws["last_cell_kept"] for step in report.each_step()]
    assert verdicts == [Truth.TRUE, Truth.TRUE, Truth.NOT_APPLICABLE, Truth.TRUE, Truth.FALSE]
    assert "the law last_cell_kept is false" in str(report.first_wrong)


def test_a_law_that_outgrows_the_machine_is_an_error(tmp_path):
    greedy = LAW.replace("before.cells[2] == after.cells[2]", "len(before.cells * 100000000000000000000) > 0")
    assert (
        playproof.check(*saved(tmp_path, FLIPS + greedy, flips_record())).verdicts["last_cell_kept"]
        == "ee-ee"
    )


def test_a_later_play_can_spoil_a_level():
    first = flips_record().plays[0]
    later = Play(first.opening).then(MISS, replace(first.steps[0].after))
    report = check(load(FLIPS), Record("row", (first, later)))
    assert (report.first_wrong.play, report.explained_levels) == (2, ())


def test_the_command_exits_1_with_the_contracts_keys(tmp_path):
    record, model = saved(tmp_path, FLIPS + LAW, flips_record())
    done = run_command("check", record, "--model", model, "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["steps"], found["steps_right"], found["first_wrong"]["step"]) == (
        1,
        5,
        4,
        5,
    )
    assert found["first_wrong"]["action"] == {"id": 6, "x": 1, "y": 0}


@pytest.mark.parametrize(
    ("effect", "cause"),
    [
        ("sum(range(1000000000000))", "ran for 10 s on one step"),
        ("len((0,) * 100000000000)", "more than 4096 MB"),
    ],
)
def test_a_model_that_runs_away_is_stopped(tmp_path, effect, cause):
    record, model = saved(tmp_path, FLIPS.replace("state.spent + 1", effect), flips_record())
    done = run_command("check", record, "--model", model)
    assert done.returncode == 2 and cause in done.stderr and "Traceback" not in done.stderr
