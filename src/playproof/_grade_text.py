"""Grades as the terminal shows them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The command line imports this module, and starts quickly.
    from playproof._store.grades import Grade


def grade_lines(grades: Iterable["Grade"]) -> list[str]:
    """One line for each grade, with the levels that have it."""
    levels: dict[str, list[str]] = {}
    for grade in grades:
        levels.setdefault(str(grade), []).append(str(grade.level))
    return [
        f"Grade of level{'s' * (len(some) > 1)} {', '.join(some)}: {grade}." for grade, some in levels.items()
    ]
