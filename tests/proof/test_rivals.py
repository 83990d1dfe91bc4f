"""An impossibility or a minimum is given only if it holds under every rival that fits the record."""

from dataclasses import replace

import pytest
from kernel_checks import check_claims
from small_models import FIRST, FLIPS, MISS, SECOND, flips_record, played, screen

from playproof import FalseClaim
from playproof._prove import prover, rivals
from playproof._prove.checking import Rejected
from playproof._prove.diagnosis import evidence_for
from playproof._prove.game_file import generate
from playproof._prove.prover import Prover, claims_of
from playproof._prove.values import screen_digits
from playproof._store.claims import Claims, Question

LOOSE = (
    FLIPS
    + '''
@rival(of=rows_match)
def first_two_match(board: Board, state: State) -> bool:
    """The last cell may be anything."""
    return meets(state.cells, demands(board)[:2])
'''
)
PARITY = Question(1, screen_digits(screen((0, 0, 0), (1, 0, 0))))


def test_a_rival_that_fits_blocks_an_impossibility_and_names_the_experiment():
    finding = Prover(LOOSE, flips_record()).answer(PARITY)
    assert finding.verdict == "unknown"
    assert "first_two_match" in finding.experiment and "click (0, 0), click (1, 0)" in finding.experiment
    alone = Prover(FLIPS, flips_record()).answer(PARITY)
    assert (alone.verdict, rivals.scope_of(alone)) == ("unwinnable", "under this model alone")


def test_a_rival_that_the_record_refutes_blocks_nothing():
    # Here the first two cells match after one click, and the game goes on.
    first = played(FLIPS, screen((0, 0, 0), (1, 1, 1)), [FIRST, MISS]).plays[0]
    record = replace(flips_record(), plays=(*flips_record().plays, first))
    _, claims = claims_of(LOOSE, record, (PARITY,))
    assert (claims.findings[-1].verdict, rivals.scope_of(claims.findings[-1])) == (
        "unwinnable",
        "under this model alone",
    )
    assert "rival1.Refuted record" in generate(LOOSE, record, claims).statements
    check_claims(LOOSE, record, replace(claims, derived=(), findings=claims.findings[-1:]))


def test_the_kernel_does_not_take_a_rival_that_fits_for_refuted(monkeypatch):
    _, claims = claims_of(FLIPS, flips_record(), (PARITY,))
    monkeypatch.setattr(rivals, "_misses", lambda *_: [(1, 0)])
    with pytest.raises(Rejected, match=r"refuted\.rival1.*is false"):
        check_claims(LOOSE, flips_record(), replace(claims, derived=(), findings=claims.findings[-1:]))


def test_a_minimum_is_proved_under_each_theory_or_left_out():
    both = Prover(LOOSE, flips_record()).answer(Question(1))
    assert (both.minimum, [a.rivals for a in both.arguments]) == (2, [(), ("first_two_match",)])
    assert {(p.name, p.tested) for p in both.premises} >= {("flip", 3), ("rows_match", 1), ("tired", 0)}
    check_claims(LOOSE, flips_record(), Claims(findings=(both,)))
    quicker = FLIPS + LOOSE.removeprefix(FLIPS).replace("demands(board)[:2]", "demands(board)[2:]")
    doubted = Prover(quicker, flips_record([FIRST, SECOND])).answer(Question(1))
    assert (doubted.verdict, doubted.minimum) == (
        "winnable",
        None,
    ) and "first_two_match" in doubted.experiment


def test_verify_notices_a_rival_that_was_left_out():
    _, claims = claims_of(LOOSE, flips_record(), ())
    evidence_for(LOOSE, flips_record(), claims)
    alone = Prover(FLIPS, flips_record()).answer(PARITY)
    with pytest.raises(FalseClaim, match="not under the rival first_two_match, which fits"):
        evidence_for(LOOSE, flips_record(), replace(claims, findings=(alone,)))


def test_verify_notices_a_theorem_about_another_board():
    _, claims = claims_of(FLIPS, flips_record(), ())
    other = replace(Prover(FLIPS, flips_record()).answer(PARITY), question=Question(1))
    with pytest.raises(FalseClaim, match="does not begin at its level's recorded start"):
        evidence_for(FLIPS, flips_record(), replace(claims, findings=(other,)))


def test_a_failed_search_is_not_a_proof(monkeypatch):
    monkeypatch.setattr(prover, "ASKED", prover.UNASKED)
    endless = FLIPS.replace(
        "return meets(state.cells, demands(board))", "return state.cells == board.wanted or state.spent < 0"
    )
    endless = endless.replace("state.spent >= 9", "False")
    assert Prover(endless, flips_record()).answer(PARITY).verdict == "unknown"


def test_nothing_is_proved_of_a_level_that_the_model_gets_wrong():
    finding = Prover(FLIPS.replace("spent + 1", "spent + 2"), flips_record()).answer(Question(1))
    assert finding.verdict == "unknown" and "wrong on this level, at step 1" in finding.reason
