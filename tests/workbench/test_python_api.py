"""`playproof.Workbench`, as a notebook uses it."""

import json
import tarfile
from pathlib import Path

import mine
import numpy as np
import pytest
from bench_models import EXAMPLE, LEVEL_ONE, SPENDS_DOUBLE, Crates

from playproof import Action, BadInput, FalseClaim, Workbench
from playproof._prove.prover import claims_of
from playproof._workbench.tools import TOOLS


@pytest.fixture
def bench(tmp_path):
    with Workbench.start(Crates(), tmp_path / "run", author="a notebook") as bench:
        yield bench


def test_every_verb_is_there():
    assert [tool.__name__ for tool in TOOLS if not hasattr(Workbench, tool.__name__)] == []
    assert "@rule" in Workbench.guide().text


def test_a_level_from_start_to_finish_with_screens_as_arrays(bench, tmp_path):
    opening = bench.screen()
    assert opening.shape == (64, 64) and opening[24, 18] == 9
    opening[:] = 0  # It is the caller's own copy.
    assert np.array_equal(bench.act([2, np.int64(4)]).pixels, bench.screen())
    assert bench.screen(step=0)[24, 18] == 9
    assert bench.look(region=(17, 30, 12, 6)).pixels.shape == (6, 12)
    assert repr(bench.look("motion")) == bench.look("motion").text

    assert bench.write(SPENDS_DOUBLE).exit_code == 1
    with pytest.raises(FalseClaim, match="gate is closed"):
        bench.act(4)
    (tmp_path / "model.py").write_text(EXAMPLE)
    assert bench.write(tmp_path / "model.py", why="one a key").exit_code == 0
    assert bench.eval("state.spent", step=1).data["value"] == 1
    won = bench.predict([4, 4])
    assert bench.act(bench.plan(only=[4]).data["actions"]).data["stopped"] == "won"
    assert bench.frames().shape == (2, 64, 64) and np.array_equal(bench.frames()[0], won.pixels)
    assert np.array_equal(bench.screen(level=2), bench.screen())
    assert bench.actions() == (Action(2), Action(4), Action(4), Action(4))
    assert bench.simplify().exit_code == 0

    done = bench.finish(proof=False)
    assert (done.data["author"], done.data["levels_cleared"]) == ("a notebook", 1)
    assert "No proved minimum for level 1. Lean has not checked this run." in done.text


def test_bad_input_is_refused_and_nothing_is_sent(bench, tmp_path):
    for call, reason in [
        (lambda: bench.act([4, 9]), "not an action"),
        (lambda: bench.act([(6, 1, 2)]), r"Action\(6, x, y\) for a click"),
        (lambda: bench.act([]), "from 1 to"),
        (lambda: bench.screen(step=1), "no step 1"),
        (lambda: bench.write("missing.py"), "cannot read missing.py"),
        (lambda: bench.prove(1, screen=np.full((64, 64), 16)), "from 0 to 15"),
        (lambda: Workbench(tmp_path), "not a playproof run"),
    ]:
        with pytest.raises(BadInput, match=reason):
            call()
    assert bench.actions() == ()


def test_a_level_can_be_altered_and_decided(bench, tmp_path):
    bench.write(EXAMPLE)
    bench.act(LEVEL_ONE)
    walled = bench.prove(1, alter="29,30,6,6=29,24", screen=bench.screen(level=1), proof=False)
    assert walled.data["verdict"] == "unwinnable" and "Not proved yet" in walled.text
    moved = bench.prove(1, alter=["17,24,6,6=23,30", "23,30,6,6=17,24"], proof=False)
    assert moved.data["actions"] == (Action(4), Action(4))
    assert len(json.loads((tmp_path / "run" / "questions.json").read_text())["questions"]) == 2


def test_finish_says_what_each_level_lacks_for_a_minimum(bench):
    bench.act(LEVEL_ONE)
    assert bench.finish().data["open_minima"] == {1: "There is no model. `write` one, and finish again."}
    assert "`@reveals` adds nothing" in claims_of(mine.MODEL, mine.played(), ())[1].open_minima[1]


def test_finish_passes_on_the_provers_reason(tmp_path):
    with tarfile.open(min((Path(__file__).parents[1] / "stored").glob("format-*.tar.gz"))) as packed:
        packed.extractall(tmp_path, filter="data")
    claims = json.loads((tmp_path / "claims.json").read_text())
    claims |= {"findings": [], "open_minima": {"1": "The table was too large."}}
    (tmp_path / "claims.json").write_text(json.dumps(claims))
    with Workbench(tmp_path) as bench:
        assert "No proved minimum for level 1. The table was too large." in bench.finish().text
