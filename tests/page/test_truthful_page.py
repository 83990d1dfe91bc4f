"""Statements that a page could get wrong, each on a run that tempts it to."""

from dataclasses import replace

from small_models import FIRST, FLIPS, SECOND, flips_record
from toy_run import MODEL, RIGHT, observed, play_of, saved, toy_run

import playproof
from playproof._page.html import run_page
from playproof._page.preparing import prepare
from playproof._record.steps import Record
from playproof._store.claims import Argument
from playproof._store.folder import read_run, run_files
from playproof._store.grades import ModelTrial
from playproof._store.run import LEARNER, About, Run, sha256

RIVALS = '''
@rival(of=walks_right)
def leaps(board: Board, state: State, action: Action) -> State:
    """The block leaps."""
    return replace(state, block=state.block + 2)

@rival(of=walks_left)
def runs_left(board: Board, state: State, action: Action) -> State:
    """The block runs left."""
    return replace(state, block=state.block - 2)
'''
BOOKKEEPING = '''
@rule(when=always)
def begin_turn(board: Board, state: State, action: Action) -> State:
    """The turn has begun."""
    return replace(state, busy=True)

@rule(when=always)
def end_turn(board: Board, state: State, action: Action) -> State:
    """The turn is over."""
    return replace(state, busy=False)
'''


def shown(visit, run, folder, address=""):
    (folder / "index.html").write_bytes(run_page(prepare(run, {})))
    return visit(folder, address)


def test_a_refuted_rival_is_not_among_the_open_ones(visit, tmp_path):
    page = shown(visit, toy_run(model=MODEL.replace(" rule,", " rival, rule,") + RIVALS), tmp_path)
    assert (page.texts("#open-rivals h4"), page.texts("#refuted-rivals h4")) == (["runs_left"], ["leaps"])
    assert "wrong at step 1" in page.text("#part-leaps")


def test_what_is_left_undrawn_comes_from_the_check(visit, tmp_path):
    claim = "A row of cells. Parts of the screen change in ways that are not understood."
    run = Run(About("row", "a test"), flips_record(), FLIPS.replace("A row of cells.", claim))
    page = shown(visit, run, tmp_path)
    assert "not understood" not in page.text("main") and "draws 100% of the pixels" in page.text("#rests-on")


def test_how_it_plays_leaves_out_bookkeeping_and_keeps_guesses_apart(visit, tmp_path):
    model = MODEL.replace(" board, fill,", " always, board, fill,").replace("// 4)", "// 4, False)")
    model = model.replace("    block: int\n", "    block: int\n    busy: bool\n") + BOOKKEEPING
    page = shown(visit, toy_run(model=model), tmp_path)
    assert page.text("#aim li") == "The block is above the gate."
    assert "→ ACTION4 The block walks right." in page.texts(".control")
    assert page.texts("#untested li") == ["The block walks left."]
    assert page.text("#ways-to-lose li") == "The model knows of none."
    assert "turn" not in page.text("#how-it-plays") and "walks left" not in page.text("#the-controls")


def test_each_arm_of_an_or_is_tested_or_not(visit, tmp_path):
    model = MODEL.replace("state.block == 3", "state.block == 3 or state.block == -5")
    page = shown(visit, toy_run(model=model), tmp_path)
    assert page.texts("#aim .arms p") == ["state.block == 3 tested by 2 steps", "state.block == -5 untested"]


def test_a_blank_winning_screen_is_pointed_out(visit, tmp_path):
    play = play_of([RIGHT, RIGHT])
    play = play.then(RIGHT, observed([bytes(4096), play.opening.screen], 1))
    page = shown(visit, replace(toy_run(), record=Record("toy", (play,))), tmp_path, "#step-3")
    assert all(
        "is blank, so it shows nothing about the goal" in page.text(p)
        for p in ("#remarks", "#aim", ".levels")
    )


def test_a_tested_level_says_on_what(visit, demo_run, tmp_path):
    run = read_run(demo_run, print)
    trial = ModelTrial(2, sha256(run.model.encode()), 120, "chosen at random")
    run = replace(run, about=replace(run.about, trials=(trial,)))
    (tmp_path / "index.html").write_bytes(run_page(prepare(run, run_files(demo_run))))
    page = visit(tmp_path, "#try-level-2")
    assert page.texts(".levels .grade") == ["certified", "tested", *["certified"] * 3]
    assert "Right on 120 unseen steps: chosen at random." in page.tab.inner_text("#caveat")
    assert "Level 2 also got the grade tested: right on 120 steps" in page.text("#rests-on")
    assert "publisher’s word" in page.text("#not-established")


def test_shortest_by_search_is_not_called_proved(visit, demo_run, tmp_path):
    run = read_run(demo_run, print)
    first, *others = run.proof.claims.findings
    searched = replace(
        first, minimum=None, arguments=(Argument((), first.win, None),), shortest_by_search=True
    )
    proof = replace(run.proof, claims=replace(run.proof.claims, findings=(searched, *others)))
    page = shown(visit, replace(run, stored_proof=proof), tmp_path, "#try-level-1")
    assert (page.text("#minimum"), page.text("#minimum-kind")) == (str(len(first.win)), "shortest by search")
    assert page.texts(".levels li:first-child dt") == ["played", "baseline", "shortest by search"]
    assert "win levels 2 to 5, under this model" in page.text("#what-was-proved")


def test_levels_that_only_later_play_cleared_are_counted_apart(visit, tmp_path):
    run = replace(toy_run(), record=Record("toy", (play_of([RIGHT]), play_of([RIGHT] * 6))))
    playproof.publish(saved(run, tmp_path / "run"), out=tmp_path / "site")
    assert visit(tmp_path / "site").texts("tbody td")[0] == "0 of 52 more in later play"
    top = visit(tmp_path / "site/toy").text("#how-well")
    assert "0 of 5 levels cleared" in top and "unscored play cleared levels 1 and 2" in top


def test_the_learner_has_the_credit_only_for_what_it_wrote(visit, tmp_path):
    recording = saved(Run(About("row", "nobody"), flips_record([FIRST, SECOND])), tmp_path / "given")
    run = tmp_path / "run"
    assert playproof.learn(recording, run, proof=False).author == LEARNER
    learned = (run / "model.py").read_text()
    for model, author in [(f"{learned}\n# Mine.\n", f"{LEARNER}, then edited"), (learned, LEARNER)]:
        (run / "model.py").write_text(model)
        playproof.publish(run)
        page = visit(run)
        assert f"Author: {author}." in page.text("#counts")
        assert ("learner worked out" in page.text(".lead")) == (author == LEARNER)
