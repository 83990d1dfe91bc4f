"""Steering changes what is searched and nothing else, and a failed search says what it saw."""

import re
import time

import pytest
from bench_models import EXAMPLE, edited, started
from commands import run_command

from playproof import BadInput
from playproof._language.model import load
from playproof._language.program import parse_model
from playproof._plan import Limits
from playproof._plan.guidance import Guidance
from playproof._plan.level import Attempt
from playproof._plan.planner import winning
from playproof._plan.portfolio import search_by
from playproof._plan.shortening import shortened
from playproof._workbench import planning
from playproof._workbench.guide import guide
from playproof._workbench.spelling import batch_text

OF_STATE = "(board: Board, state: State)"
ENDLESS = edited(
    "return all(any(",
    "return state.trail == -1 and all(any(",
    edited("    spent: int\n", "    spent: int\n    trail: int\n"),
)
ENDLESS = edited("spent=state.spent + 1", "trail=(5 * state.trail + action.id) % 999999999989", ENDLESS)
ENDLESS = edited("read_bar(screen, BAR, budget))", "0, 0)", ENDLESS)


@pytest.fixture
def bench(tmp_path):
    with started(tmp_path / "run") as bench:
        bench.write(EXAMPLE)
        yield bench


def keys(reply, name="actions"):
    return [action.id for action in reply.data[name]]


def opening_problem(bench, source):
    model = load(source)
    level = model.read(bench.live.play.opening.screen, 1)
    return winning(model, level, level.fresh, (1, 2, 3, 4))


def test_only_an_unnarrowed_breadth_first_plan_is_called_shortest(bench):
    plain = bench.plan()
    assert keys(plain) == [2, 4, 4, 4] and plain.data["shortest"] and "shortest by search" in plain.text
    for reply in (bench.plan(only=(2, 4)), bench.plan(order="beam")):
        assert keys(reply) == keys(plain) and not reply.data["shortest"] and "shortest" not in reply.text


def test_candidate_moves_may_depend_on_the_state(bench):
    chosen = "(press(2), press(4)) if state.spent else (press(1), press(9), click_at(1, 1))"
    assert keys(bench.plan(steer=f"def moves{OF_STATE} -> tuple[Action, ...]:\n    return {chosen}"))[0] == 1
    assert (bench.live.folder.path / "model.py").read_text() == EXAMPLE


def test_subgoals_are_reached_in_order_and_the_last_one_reached_can_be_played(bench):
    steer = f"def subgoal_wait{OF_STATE} -> bool:\n    return state.spent == 2\n"
    assert len(keys(bench.plan(steer=steer))) > 4
    failed = bench.plan(steer=f"{steer}def subgoal_never{OF_STATE} -> bool:\n    return state.porter.x < 0")
    assert (failed.exit_code, len(keys(failed, "to_subgoal"))) == (3, 2)
    assert "No way to `subgoal_never` can be reached within the steering" in failed.text
    assert "Sent 2 of 2" in bench.act("plan").text


def test_what_steering_hides_is_not_taken_for_no_win(bench):
    dead_ends = (
        f"def distance{OF_STATE} -> int | None:\n    return None if state.spent > 2 else 9 - state.spent"
    )
    for reply in (bench.plan(steer=dead_ends), bench.plan(only=(1, 3))):
        assert (reply.data["result"], reply.exit_code) == ("exhausted", 3) and "Loosen" in reply.text
    assert "a `distance` of 7" in bench.plan(steer=dead_ends).text


@pytest.mark.parametrize(
    ("steer", "reason"),
    [
        ("def moves(", "this is not Python"),
        ("import os", "line 1"),
        ("X = 1", "none of `moves`, `distance` and `subgoal`"),
        (f"def distance{OF_STATE} -> bool:\n    return True", r"write `def distance\(board: Board"),
        (f"def subgoal{OF_STATE} -> bool:\n    return state.nothing", "line 2.*nothing"),
        (f"def subgoal{OF_STATE} -> bool:\n    return len(parts(board.scenery)) > 0", "perception helper"),
        (f"@wins\ndef subgoal{OF_STATE} -> bool:\n    return True", "belong in the model"),
    ],
)
def test_bad_steering_is_refused_with_its_line(bench, steer, reason):
    with pytest.raises(BadInput, match=reason):
        bench.plan(steer=steer)


def test_bad_options_are_refused(bench, tmp_path):
    for options in ({"only": (5,)}, {"only": ()}, {"order": "depth"}, {"seconds": 0}):
        with pytest.raises(BadInput):
            bench.plan(**options)
    result = run_command("plan", tmp_path / "run", "--only", "up")
    assert result.returncode == 2 and "--only takes action ids" in result.stderr


def test_steering_that_runs_away_leaves_the_run_intact(bench):
    bench.plan()
    steer = f"def distance{OF_STATE} -> int:\n    return sum(n % 7 for n in range(99999999999))"
    with pytest.raises(BadInput, match=r"was stopped\. The steering runs with the model"):
        bench.plan(0.2, steer)
    assert "Level 1 is won" in bench.act("plan").text


def test_a_search_that_fills_its_memory_names_the_field_that_multiplies(bench, monkeypatch):
    until = Limits.until
    monkeypatch.setattr(Limits, "until", lambda *given: Limits(1 << 62, 60, until(*given).deadline, 12 << 20))
    result = search_by(time.monotonic() + 120, opening_problem(bench, ENDLESS), "breadth")
    assert result.lacking == "memory" and result.statistics.variety[0][0] == "trail"
    reply = planning._failure(Attempt(result), parse_model(ENDLESS), None)
    assert reply.exit_code == 3 and "before the states filled" in reply.text
    assert re.search(
        r"It saw [\d,]{7} states, up to \d+ actions deep.\nThe nearest had 1 condition", reply.text
    )


def test_seconds_bound_the_whole_wait(bench):
    bench.write(ENDLESS)
    began = time.monotonic()
    reply = bench.plan(1.5)
    assert reply.data["result"] == "out_of_budget" and time.monotonic() - began < 1.5 + 2


def test_detours_are_taken_out_of_a_plan(bench):
    problem, direct = opening_problem(bench, EXAMPLE), bench.plan().data["actions"]
    left, right = direct[0]._replace(id=3), direct[0]._replace(id=4)
    wandering = (right, left, right, direct[0]._replace(id=1), direct[0], left, *direct)
    assert problem.is_goal(problem.after(wandering))
    assert batch_text(shortened(problem, wandering, time.monotonic() + 60)) == "2 4x3"
    assert shortened(problem, wandering, 0) == wandering


def test_the_guides_steering_checks():
    (steer,) = re.findall(r"```\n(def moves.*?)```", guide(), re.DOTALL)
    steering = Guidance(steer).steering_for(parse_model(EXAMPLE))
    assert steering.moves and steering.distance and steering.subgoals
