"""However the guide grows, its parts stay small and lose nothing."""

import re

import pytest
from bench_models import EXAMPLE

from playproof._workbench.guide import guide
from playproof._workbench.guide_parts import guide_part, split


@pytest.mark.parametrize(
    "growth",
    [
        "",
        "".join(f"## Topic {number}\n\nA line.\n\n" for number in range(1500)),
        "### One module\n" + "- `function(x: int) -> int` Does a thing.\n" * 900,
        "é" * 9000,
    ],
    ids=["today", "many sections", "a long list", "a long line"],
)
def test_parts_are_under_ten_kilobytes_and_join_to_the_whole(growth):
    text = guide() + growth
    bodies = split(text)
    assert "".join(bodies) == text
    for number, body in enumerate(bodies, 1):
        part = guide_part(text, number)
        assert part.startswith(body) and len(part.encode()) < 10_000
        assert (f"Read part {number + 1} next" in part) == (number < len(bodies))


def test_examples_stay_whole_and_each_part_lists_the_sections():
    bodies = split(guide())
    assert any(EXAMPLE in body for body in bodies)
    assert all(body.count("```") % 2 == 0 for body in bodies)
    contents = guide_part(guide(), 2).removeprefix(bodies[1])
    assert [title for title in re.findall(r"(?m)^## (.*)", guide()) if title not in contents] == []
