"""What a level's grade says, and what stands in the way of a higher one."""

from dataclasses import replace

import pytest
from small_models import FIRST, FLIPS, MISS, SECOND, flips_record, played, screen

import playproof
from playproof import BadInput, FalseClaim, Undecided
from playproof._certify.altering import altered_screen
from playproof._lean.toolchain import ensure_toolchain
from playproof._plan import Limits
from playproof._prove import checking
from playproof._prove.effort import UNASKED, Effort
from playproof._prove.game_file import generate
from playproof._prove.prover import Prover, claims_of
from playproof._record.steps import Play, Record
from playproof._record.writing import encode_play
from playproof._store.claims import Question
from playproof._store.folder import RunFolder, read_claims
from playproof._store.grades import ModelTrial, grade_of
from playproof._store.run import About
from playproof._verify.kernel import judge

BLANK = FLIPS.replace("stack((fill(Box(0, 0, 64, 64), 15),) + dots)", "stack(dots[:0])")
TRIAL = ModelTrial(1, "", 50, "at random")


@pytest.mark.parametrize(
    ("cleared", "certified", "trials", "words"),
    [
        (False, False, [TRIAL], "not cleared"),
        (True, False, [TRIAL], "cleared, not certified"),
        (True, True, [replace(TRIAL, level=2)], "certified"),
        (True, True, [TRIAL], "tested (right on 50 unseen steps: at random)"),
        (True, True, [TRIAL, ModelTrial(1, "", 9, "all", True)], "exhaustive (right on 9 unseen steps: all)"),
    ],
)
def test_grades(cleared, certified, trials, words):
    assert str(grade_of(1, cleared=cleared, certified=certified, trials=trials)) == words


def test_a_model_that_draws_nothing_certifies_nothing():
    remarks, claims = claims_of(BLANK, flips_record(), ())
    assert not claims.visits and "draws only 0% of the pixels that changed" in remarks[0]
    assert Prover(BLANK, flips_record()).answer(Question(1)).verdict == "unknown"
    with pytest.raises(FalseClaim, match="level 1 is cleared, not certified"):
        generate(BLANK, flips_record(), claims_of(FLIPS, flips_record(), ())[1])


def test_each_arm_of_a_loss_is_counted_apart():
    source = FLIPS.replace("state.spent >= 9", "state.spent >= 9 or state.cells[0] > 5")
    lost = played(source, screen((0, 0, 0), (1, 0, 1)), [MISS] * 9).plays
    record = Record("row", (*flips_record().plays, *lost))
    arms = [p for p in Prover(source, record).answer(Question(1)).premises if p.role == "arm"]
    assert [(arm.name, arm.evidence) for arm in arms] == [
        ("tired: state.spent >= 9", "tested by 1 recorded step"),
        ("tired: state.cells[0] > 5", "untested"),
    ]


def test_a_level_with_no_minimum_says_what_would_give_it_one():
    source = FLIPS.replace("when=hits_target", "when=near").replace(
        "@wins",
        "def near(b: Board, s: State, a: Action) -> bool:\n    return a.target >= 0 and a.y < 1\n@wins",
    )
    assert "List what can be clicked in `targets`" in claims_of(source, flips_record(), ())[1].open_minima[1]


def test_the_kernel_ties_a_verdict_on_an_uncertified_level_to_its_recorded_steps():
    """The goal is out of reach on a forged board, whose extra demand no pixel shows."""
    source = FLIPS.replace("board.wanted, (board.also,)", "board.wanted, (15,)")
    first = flips_record((FIRST, SECOND)).plays[0]
    ended = replace(first.latest, frames=(first.latest.screen, first.opening.screen), state="NOT_FINISHED")
    play = Play(first.opening).then(FIRST, first.steps[0].after).then(SECOND, ended)
    for step in first.steps:
        play = play.then(step.action, replace(step.after, levels_completed=step.after.levels_completed + 1))
    record = Record("row", (play,))
    _, claims = claims_of(source, record, ())
    prover = Prover(source, record)
    forged = prover.model.read(screen((0, 0, 0), (1, 0, 1), also=0), 2)
    false = prover._finding(Question(2), forged, forged.fresh, UNASKED)
    assert false.verdict == "unwinnable"
    file = generate(source, record, replace(claims, visits=claims.visits[:1], findings=(false,), derived=()))
    names = [theorem.name for theorem in file.theorems]
    with pytest.raises(FalseClaim, match=r"kernel refuses a proof.*play1\.level2"):
        judge(ensure_toolchain().lean, file.statements, file.evidence.lemmas, file.proofs, names)


def test_a_fault_in_our_own_lean_is_no_false_claim_and_leaves_the_page(tmp_path, monkeypatch):
    (tmp_path / "row.jsonl.gz").write_bytes(encode_play("row", flips_record().plays[0]))
    (tmp_path / "model.py").write_text(FLIPS)
    monkeypatch.setattr(checking, "lemmas", lambda: "def broken : Nat := true\n")
    with pytest.raises(Undecided, match="a fault in the Lean that playproof writes"):
        playproof.certify(tmp_path / "row.jsonl.gz", tmp_path / "model.py", tmp_path / "run")
    assert all((tmp_path / "run" / name).is_file() for name in ("index.html", "model.py", "summary.json"))


def test_alterations_fill_and_copy_from_the_unaltered_screen():
    swapped = altered_screen(screen((1, 2, 3), (4, 5, 6)), ["0,0,3,1=0,1", "0,1,3,1=0,0", "0,2,1,1=7"])
    assert swapped == screen((4, 5, 6), (1, 2, 3), also=7)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2,3", "cannot read"),
        ("60,0,5,1=1", "leaves"),
        ("0,0,5,1=60,0", "leaves"),
        ("0,0,1,1=16", "no colour"),
    ],
)
def test_bad_alterations_are_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        altered_screen(screen((0, 0, 0), (0, 0, 0)), [text])


def test_a_question_asked_without_lean_claims_nothing_until_the_run_is_certified(tmp_path):
    run = tmp_path / "run"
    with RunFolder.create(run, About("row", "a test")) as folder:
        folder.save_play(1, "row", flips_record().plays[0])
        folder.save_model(FLIPS)
    answer = playproof.prove(run, 1, alter=["0,2,1,1=9"], proof=False)
    assert (answer.verdict, answer.theorems) == ("unwinnable", ()) and not (run / "claims.json").exists()
    assert playproof.prove(run, 1, proof=False).minimum is None
    playproof.certify(run)
    asked = [finding.verdict for finding in read_claims(run).findings if finding.asked]
    assert asked == ["unwinnable", "winnable"] and not (run / "questions.json").exists()


@pytest.mark.parametrize(("successors", "is_shortest", "length"), [(10_000, True, 2), (1, False, 3)])
def test_only_an_exhausted_search_is_called_shortest_by_search(successors, is_shortest, length):
    """The goal is written out, so that no algebra applies, and no table fits."""
    source = FLIPS.replace("meets(state.cells, demands(board))", "state.cells == board.wanted")
    prover = Prover(source, flips_record((MISS, FIRST, SECOND)))
    visit, effort = prover.report.visits[0], Effort(1, 1, Limits(successors))
    finding = prover._finding(Question(1), visit.level, visit.start, effort)
    assert (finding.minimum, finding.shortest_by_search, len(finding.win)) == (None, is_shortest, length)
    assert ("shortest by search" in finding.reason) == is_shortest
