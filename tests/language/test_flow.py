"""What a rule is said to leave unchanged."""

import pytest

from playproof._language import flow
from playproof._language.module import Module

SOURCE = """
from playproof.model import Action, Box, kind, replace

@kind
class State:
    hero: Box
    spent: int

def nudged(box: Box) -> Box:
    return replace(box, x=box.x + 1)

def same(box: Box) -> Box:
    return box

def act(board: int, state: State, action: Action) -> State:
    return {}
"""


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("replace(state, spent=0)", ["hero"]),
        ("State(same(state.hero), state.spent)", ["hero", "spent"]),
        ("replace(state, hero=replace(state.hero, x=0))", ["spent"]),
        ("replace(state, hero=nudged(state.hero))", ["spent"]),
    ],
)
def test_a_change_inside_a_field_changes_the_field(body, kept):
    rule = Module(SOURCE.format(body)).meaning("act", None)
    assert [field for field in ("hero", "spent") if flow.keeps(rule, field)] == kept
