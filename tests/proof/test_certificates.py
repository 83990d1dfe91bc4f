"""Each kind of certificate is accepted where it is true, and rejected by the kernel where it is not."""

from dataclasses import replace

import pytest
from kernel_checks import check_claims
from small_models import FIRST, FLIPS, SECOND, TURNS, flips_record, screen, turns_record

from playproof._prove.certificates import Reason, certificate_of, stored
from playproof._prove.checking import Rejected
from playproof._prove.prover import Prover, claims_of
from playproof._prove.tables import _packed
from playproof._prove.values import screen_digits
from playproof._store.claims import Argument, Claims, Derived, Question

BY_PIXEL = FLIPS.replace("(action.target, action.target + 1)", "(action.x, action.x + 1)").replace(
    ">= 9", ">= 2"
)
RECORDS = {FLIPS: flips_record, TURNS: turns_record}
FALSE = "proved that the proposition.*is false"


def answered(source, opening, within=None, plain=False):
    return Prover(source, RECORDS[source]()).answer(Question(1, screen_digits(opening), within), plain=plain)


def checked(source, *findings):
    return check_claims(source, RECORDS[source](), Claims(findings=findings))


def certificate(finding):
    return certificate_of(finding.arguments[0])


def moved_to(finding, other):
    """The first finding's verdict and evidence, claimed of the other's start."""
    return replace(
        finding, question=replace(other.question, within=finding.question.within), start=other.start
    )


def with_certificate(finding, **changes):
    argument = finding.arguments[0]
    return replace(
        finding,
        arguments=(replace(argument, certificate=stored(replace(certificate_of(argument), **changes))),),
    )


@pytest.fixture(scope="module")
def flips():
    return {
        "shortest": answered(FLIPS, screen((0, 0, 0), (1, 0, 1))),
        "easy": answered(FLIPS, screen((0, 0, 0), (1, 1, 0))),
        "within": answered(FLIPS, screen((0, 0, 0), (1, 0, 1)), within=1),
        "parity": answered(FLIPS, screen((0, 0, 0), (1, 0, 0))),
        "clash": answered(FLIPS, screen((0, 0, 0), (1, 0, 1), also=0)),
        "never": answered(FLIPS, screen((0, 0, 0), (1, 0, 5))),
        "closed": answered(FLIPS, screen((0, 0, 0), (1, 0, 0)), plain=True),
        "depths": answered(FLIPS, screen((0, 0, 0), (1, 0, 1)), plain=True),
        "won": answered(FLIPS, screen((1, 0, 1), (1, 0, 1))),
    }


@pytest.fixture(scope="module")
def turns():
    return {
        "shortest": answered(TURNS, screen((1, 2, 3), (2, 3, 1))),
        "shortage": answered(TURNS, screen((1, 2, 3), (1, 1, 2))),
        "order": answered(TURNS, screen((1, 2, 3), (2, 1, 3))),
    }


def test_true_certificates_about_cycles_are_accepted(flips):
    found = {
        name: (f.verdict, f.minimum, certificate(f) and certificate(f).kind) for name, f in flips.items()
    }
    assert found == {
        "shortest": ("winnable", 2, "cycling"),
        "easy": ("winnable", 1, "cycling"),
        "within": ("none_within", None, "cycling"),
        "parity": ("unwinnable", None, "cycling"),
        "clash": ("unwinnable", None, "clash"),
        "never": ("unwinnable", None, "cycling"),
        "closed": ("unwinnable", None, "table"),
        "depths": ("winnable", 2, "table"),
        "won": ("winnable", 0, None),
    }
    assert certificate(flips["parity"]).reason.kind == "invariant"
    assert "the cell at (0, 0)" in flips["clash"].reason and flips["clash"].marks == ((0, 0, 1, 1),)
    assert "sorryAx" not in checked(FLIPS, *flips.values()).axioms


def test_true_certificates_about_permutations_are_accepted(turns):
    assert [(f.verdict, f.minimum) for f in turns.values()] == [("winnable", 2), *[("unwinnable", None)] * 2]
    assert certificate(turns["shortage"]).kind == "shortage" and "the level has 1" in turns["shortage"].reason
    assert (certificate(turns["order"]).forget, certificate(turns["order"]).size) == (("spent",), 3)
    assert "sorryAx" not in checked(TURNS, *turns.values()).axioms


def test_a_model_that_reads_coordinates_is_tried_on_every_click():
    record = flips_record([FIRST, SECOND])
    finding = Prover(BY_PIXEL, record).answer(Question(1, within=1))
    assert (finding.verdict, certificate(finding).kind) == ("none_within", "table")
    check_claims(BY_PIXEL, record, Claims(findings=(finding,)))


def false_claims(flips):
    shortest, easy, parity, closed = (flips[name] for name in ("shortest", "easy", "parity", "closed"))
    detour = (*shortest.win[:1], (6, 9, 9), *shortest.win[1:])

    def too_long(finding):
        return replace(finding, minimum=3, arguments=(replace(finding.arguments[0], win=detour),))

    return {
        "a win that does not win": replace(shortest, minimum=None, arguments=(Argument((), easy.win, None),)),
        "a screen that the start does not draw": replace(shortest, question=easy.question),
        "a clash": moved_to(flips["clash"], shortest),
        "an invariant of another board": moved_to(parity, shortest),
        "an invariant that a move breaks": with_certificate(
            parity, reason=Reason("invariant", terms=((0, 1, 1),))
        ),
        "a move left out": with_certificate(
            parity, moves=((),), reason=Reason("invariant", terms=((0, 1, 1),))
        ),
        "a lower bound": too_long(shortest),
        "a missing case": with_certificate(
            parity, reason=Reason("move", 1, cases=(certificate(parity).reason,))
        ),
        "a closed set with a win in it": moved_to(closed, shortest),
        "a set that is not closed": with_certificate(closed, size=certificate(closed).size - 1),
        "depth labels that stop short": too_long(flips["depths"]),
        "depth labels that are too deep": with_certificate(
            moved_to(replace(flips["depths"], minimum=2), shortest),
            depths=_packed([5] * certificate(closed).size),
        ),
    }


def test_the_kernel_rejects_each_false_certificate(flips):
    claims = false_claims(flips)
    with pytest.raises(Rejected, match=FALSE) as rejection:
        checked(FLIPS, *flips.values(), *claims.values())
    # The true ones come first and hold the shared lemmas, so an error in a later section is that claim's own.
    assert rejection.value.owners == {("finding", len(flips) + number) for number in range(len(claims))}
    assert all("is false" in error for error in rejection.value.errors)


def test_the_kernel_rejects_a_false_count_and_a_false_forgetting(turns):
    forgets_the_cells = with_certificate(
        moved_to(turns["order"], turns["shortest"]), forget=("cells", "spent")
    )
    with pytest.raises(Rejected, match=FALSE) as rejection:
        checked(TURNS, *turns.values(), moved_to(turns["shortage"], turns["shortest"]), forgets_the_cells)
    assert rejection.value.owners == {("finding", 3), ("finding", 4)}


def test_a_count_is_not_accepted_of_rules_that_change_it(turns):
    shortage = replace(answered(FLIPS, screen((0, 0, 0), (1, 1, 0))), verdict="unwinnable", minimum=None)
    shortage = replace(shortage, arguments=turns["shortage"].arguments)
    with pytest.raises(Rejected, match="game_conserves0"):
        checked(FLIPS, shortage)


def test_derived_theorems_are_proved_and_false_ones_are_not():
    _, claims = claims_of(TURNS, turns_record(), ())
    assert set(claims.derived) >= {
        Derived("rule", "spend", ("cells",)),
        Derived("rule", "turn", ("spent",)),
        Derived("action", "action1", ("cells",)),
        Derived("action", "miss", ("cells",)),
        Derived("conserved", "counts", ("cells",)),
    }
    false = (Derived("action", "click", ("cells",)), Derived("action", "action2", ("spent",)))
    with pytest.raises(Rejected, match=r"unchangedBy\.click") as rejection:
        check_claims(TURNS, turns_record(), Claims(derived=claims.derived + false))
    assert rejection.value.owners == {("derived", len(claims.derived) + number) for number in range(2)}
