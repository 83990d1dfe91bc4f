"""A snippet in braces, in a batch, clicks what the model names."""

import pytest
from bench_models import EXAMPLE, started

from playproof import Action, BadInput, Workbench
from playproof._workbench.aiming import read_aimed_batch

STILL = """
from playproof.model import Picture, board, stack, state

@board
class Board:
    x: int

@state
class State:
    spent: int

def read(screen: Picture, level: int) -> tuple[Board, State]:
    return Board(3), State(0)

def draw(board: Board, state: State) -> Picture:
    return stack(())
"""


@pytest.fixture
def bench(tmp_path):
    with started(tmp_path / "run") as bench:
        bench.write(EXAMPLE)
        yield bench


def aimed(bench, text):
    return read_aimed_batch(text, EXAMPLE, bench.keeper.assessed(EXAMPLE).position)


def test_a_snippet_sees_the_state_after_the_earlier_actions(bench):
    assert aimed(bench, "{state.porter} 2 4x2 { state.porter } reset{state.porter}") == (
        Action(6, 20, 27),
        *map(Action, (2, 4, 4)),
        Action(6, 32, 33),
        Action(0),
        Action(6, 20, 27),
    )


def test_a_snippet_gives_a_pixel_or_several_places(bench):
    assert aimed(bench, "{(3, 4)}") == (Action(6, 3, 4),)
    assert aimed(bench, "{tuple((x, 9) for x in range(2))}") == (Action(6, 0, 9), Action(6, 1, 9))
    assert aimed(bench, "{(Box(0, 0, 3, 3), Box(8, 8, 1, 1))}") == (Action(6, 1, 1), Action(6, 8, 8))


@pytest.mark.parametrize(
    "text, cause",
    [
        ("4 {(3, 64)}", r"\(3, 64\), which is off the screen"),
        ("4 {state.spent}", "gives int, not a Box"),
        ("4 {state.nothing}", "nothing"),
        ("{state.crates[:0]}", "nothing to click"),
        ("{tuple((1, 1) for x in range(1001))}", "from 1 to 1,000 actions"),
        ("4 {state.porter", "cannot read the action"),
    ],
)
def test_a_bad_snippet_sends_nothing(bench, text, cause):
    with pytest.raises(BadInput, match=cause):
        bench.act(text)
    assert not bench.live.play.steps


def test_a_click_by_name_needs_a_model_and_reaches_the_game(tmp_path):
    with Workbench.start("lanterns", tmp_path / "run") as bench:
        with pytest.raises(BadInput, match="needs a model"):
            bench.act("{(5, 6)}")
        bench.write(STILL)
        bench.act("{(board.x + 2, 6)}")
        assert list(bench.actions()) == [Action(6, 5, 6)]
