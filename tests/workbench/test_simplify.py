import shutil

import pytest
from bench_models import EXAMPLE, LEVEL_ONE, SPENDS_DOUBLE, edited, started

import playproof
from playproof._errors import FalseClaim
from playproof._inputs import ModelFile, open_record
from playproof._plan import Limits
from playproof._record.book import Book
from playproof._simplify.rewrites import Behaviour, pruned
from playproof._simplify.trimming import size_of
from playproof._workbench.starting import reopen

PADDED = (
    edited("Action, Bar,", "Action, is_click, Bar,")
    + """
FAR = 99

def far_away(board: Board, state: State, action: Action) -> bool:
    return is_click(board, state, action) and state.porter.x > FAR

@rule(when=far_away)
def never_fires(board: Board, state: State, action: Action) -> State:
    return replace(state, spent=0)

@rule(when=always)
def changes_nothing(board: Board, state: State, action: Action) -> State:
    return replace(state, spent=state.spent + 0)
"""
)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with started(tmp_path_factory.mktemp("played")) as bench:
        bench.act(f"1 3 {LEVEL_ONE}")
        bench.write(EXAMPLE)
        return bench.live.folder.path


@pytest.fixture
def run(played, tmp_path):
    return shutil.copytree(played, tmp_path / "run")


def test_rules_that_add_nothing_go_with_all_that_only_they_used(run):
    with reopen(run) as bench:
        bench.write(PADDED)
    result = playproof.simplify(run)
    assert result.idle_rules == ("never_fires", "changes_nothing")
    assert (result.size_before, result.size_after) == (size_of(PADDED), size_of(EXAMPLE))
    assert result.rejected_after == result.rejected_before > 20
    source = (run / "model.py").read_text()
    assert source.partition("\n)\n")[2].rstrip() == EXAMPLE.partition("\n)\n")[2].rstrip()
    assert "is_click" not in source
    with reopen(run) as bench:
        bench.status()
        entries = [entry for entry in bench.live.run.book.entries if entry.concept == "never_fires"]
    assert [entry.event for entry in entries] == ["proposed", "withdrawn"]
    assert entries[1].text.startswith("Simplified from size")


def test_a_rewrite_that_says_as_much_is_accepted(run):
    rewrite = edited(
        "dx, dy = HEADINGS[action.id]\n    return moved(box, dx, dy)",
        "return moved(box, HEADINGS[action.id][0], HEADINGS[action.id][1])",
    )
    with reopen(run) as bench:
        assert bench.simplify(rewrite).text.startswith("Accepted: size")
    assert (run / "model.py").read_text() == rewrite


@pytest.mark.parametrize(
    ("rewrite", "reason"),
    [
        (SPENDS_DOUBLE, "changes the verdict on step 1"),
        (
            edited("(board.scenery, *crates, porter,", "(*crates, porter,"),
            r"lets through \d+ .* pixel recoloured",
        ),
        (
            edited("return len(after.crates) == len(before.crates)", "return True"),
            "lets through .* corrupted steps",
        ),
        (edited("@law(when=always)", "@law(when=can_walk)"), "no_crate_vanishes is not applicable, not true"),
        (edited("@loses\n", ""), "drops a goal or a rival"),
        (
            edited(
                "stack((screen, *",
                "stack((erase(screen, fill(Box(1, 1, 1, 1), 0)), *",
                edited("Bar, Box", "Bar, erase, Box"),
            ),
            "draws 4,095 pixels on step 1, down from 4,096",
        ),
    ],
    ids=["wrong", "draws less", "weaker law", "narrower law", "no loss", "one pixel fewer"],
)
def test_a_rewrite_that_says_less_is_refused(run, rewrite, reason):
    with pytest.raises(FalseClaim, match=reason):
        playproof.simplify(run, ModelFile(rewrite, "rewrite"))
    assert (run / "model.py").read_text() == EXAMPLE


def test_pruning_spares_rivalled_rules_and_hidden_counters(played):
    hidden = edited(
        ", draw_bar(BAR, state.spent, board.budget)", "", edited("(board.scenery, *", "(*", PADDED)
    )
    source = (
        edited("Bar, Box", "Bar, rival, Box", hidden)
        + """
@rival(of=never_fires)
def never_fires_either(board: Board, state: State, action: Action) -> State:
    return state
"""
    )
    shorter, book = pruned(source, open_record(played).record, Book())
    assert ModelFile(shorter, "model").rules == ("push", "walk", "spend", "never_fires")
    assert [(entry.concept, entry.event) for entry in book.entries] == [("changes_nothing", "withdrawn")]


def test_the_learners_model_is_pruned(played, tmp_path, monkeypatch):
    monkeypatch.setattr("playproof._learn.Learner.source", lambda learner: PADDED)
    playproof.learn(played, tmp_path, proof=False)
    assert playproof.load_model(tmp_path / "model.py").rules == ("push", "walk", "spend")


def _with_rule(guard, body="return replace(state, spent=0)"):
    return f"""{EXAMPLE}
def applies(board: Board, state: State, action: Action) -> bool:
    return {guard}

@rule(when=applies)
def extra(board: Board, state: State, action: Action) -> State:
    {body}
"""


LATE = "state.spent == 20"  # No recorded attempt is that long.


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        (_with_rule(LATE), True),
        (_with_rule("True", f"return replace(state, spent=0) if {LATE} else state"), True),
        (_with_rule("state == replace(state, spent=20)"), True),
        (_with_rule("state.spent > board.budget + 1"), False),
        (_with_rule("action.id == 7"), False),
    ],
    ids=["guard can hold", "body can act", "whole states compared", "lost before", "action not offered"],
)
def test_an_untested_rule_is_kept_if_it_can_act(played, source, kept):
    pruning = Behaviour(source, open_record(played).record, 0).pruned(Limits(50_000))
    assert (pruning.untested, pruning.dropped) == ((("extra",), ()) if kept else ((), ("extra",)))
    assert ("def extra" in pruning.shorter.source) == kept


def test_a_rule_that_never_fired_is_kept_if_the_search_runs_out(played):
    behaviour = Behaviour(_with_rule("state.spent > board.budget + 1"), open_record(played).record, 0)
    assert behaviour.pruned(Limits(20)).untested == ("extra",)


def test_an_untested_rule_is_named_and_no_rewrite_may_lose_it(run):
    source = _with_rule("state.spent == 3 and action.id == 1")
    (run / "model.py").write_text(source)
    result = playproof.simplify(run)
    assert (result.changed, result.untested_rules) == (False, ("extra",))
    assert "kept, since they may act: extra" in str(result)
    with pytest.raises(FalseClaim, match="changes what the untested rule extra does on level"):
        playproof.simplify(run, ModelFile(EXAMPLE, "rewrite"))
    renamed = playproof.simplify(run, ModelFile(source.replace("def extra", "def refund"), "rewrite"))
    assert (renamed.changed, renamed.untested_rules) == (True, ("refund",))
