"""A world that is revealed by play, with a fall for each tick and an undo key."""

from dataclasses import replace
from functools import cache

import pytest
from kernel_checks import check_claims
from mine import CAVE, MODEL, RIGHT, WIN, played
from small_models import FLIPS, flips_record

from playproof._check import check
from playproof._language.model import load
from playproof._language.module import library
from playproof._prove.checking import Rejected
from playproof._prove.prover import answer, claims_of
from playproof._record.steps import Record
from playproof._store.claims import Question

record = cache(played)


def rows_known(report):
    tile_at = load(MODEL).runner.function(library("tile_at"))
    (cave,) = report.visits[0].level.board
    return [
        "".join(".#*?"[tile_at(cave, column, row - 8)] for column in range(16)) for row in range(len(CAVE))
    ]


def test_every_step_is_right_on_the_board_that_the_play_revealed():
    report = check(load(MODEL), record())
    assert (report.first_wrong, report.steps_right) == (None, len(WIN))
    assert rows_known(report) == ["?" * 16, *CAVE[1:45], *["?" * 16] * (len(CAVE) - 45)]


def test_without_the_hook_the_model_misses_the_win_beyond_the_first_screen():
    assert check(load(MODEL.replace("@reveals\n", "")), record()).first_wrong.step == len(WIN)


def test_unseen_cells_stay_undrawn():
    report = check(load(MODEL), played([RIGHT]))
    assert report.first_wrong is None
    assert rows_known(report)[16:] == ["?" * 16] * (len(CAVE) - 16)


def test_all_plays_of_a_level_share_what_any_of_them_revealed():
    short, whole = check(load(MODEL), Record("mine", (*played([RIGHT]).plays, *record().plays))).visits
    assert short.level == whole.level == check(load(MODEL), record()).visits[0].level


def test_revealing_does_not_excuse_a_wrong_rule():
    wrong = check(load(MODEL.replace("ticks=64", "ticks=1")), record()).first_wrong
    assert (wrong.step, wrong.rules) == (7, ("walk", "fall", "spend"))


def test_each_tick_rule_shows_on_its_own():
    report = check(load(MODEL), record())
    assert report.rule_hits == {"take_back": 2, "walk": 12, "fall": 5, "collect": 3, "spend": 15}
    long_fall = report.visits[0].steps[14]
    assert long_fall.fired == ("walk", "fall", "collect", "spend")
    assert (long_fall.firings.count("fall"), long_fall.firings.count("collect")) == (25, 5)


def test_the_kernel_checks_the_revealed_board_and_no_win_is_ruled_out():
    _, claims = claims_of(MODEL, record(), ())
    assert claims.levels == (1,) and claims.derived
    assert all(finding.verdict == "winnable" and finding.minimum is None for finding in claims.findings)
    check_claims(MODEL, record(), claims)
    with pytest.raises(Rejected, match="explained"):
        check_claims(
            MODEL.replace("ticks=64", "ticks=24"), record(), replace(claims, derived=(), findings=())
        )


def test_a_question_about_a_revealed_world_says_why_it_has_no_bound():
    for question in (Question(1), Question(1, within=2)):
        finding = answer(MODEL, record(), question, False)
        assert finding.verdict in ("winnable", "unknown") and finding.minimum is None
        assert "unseen" in finding.reason


def test_a_level_on_which_nothing_was_revealed_gets_its_minimum():
    source = (
        FLIPS
        + """
from playproof.model import reveals

@reveals
def nothing(board: Board, before: State, frames: tuple[Picture, ...], after: State) -> Board:
    return board
"""
    )
    minimum = answer(source, flips_record(), Question(1), False).minimum
    assert minimum and minimum == answer(FLIPS, flips_record(), Question(1), False).minimum
