"""What tables cost the kernel, and how much of that one archive may hold.

Costs are estimated by counting, not by a clock, so that a slow machine proves what a fast one does.
"""

import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from types import FrameType
from typing import Any

from playproof._prove.certificates import Table, certificate_of
from playproof._store.claims import Argument, Finding

MOST_MILLISECONDS = 200_000
NO_ROOM = (
    "A table would prove it, but the archive has no room: with the cheaper tables, `verify` could take "
    "more than 300 s of CPU."
)

_LEAST_MILLISECONDS, _MILLISECONDS_PER_STEP = 30_000, 100
# Fitted to models from the cheapest to the dearest, so as to err on the high side.
_MICROSECONDS_PER_EDGE, _MICROSECONDS_PER_EVENT = 500, 25


def row_microseconds(expand: Callable[[], int]) -> int:
    """`expand` finds one row's successors, and says how many. The kernel's work follows Python's."""
    events = copied = 0

    def count(frame: FrameType, event: str, value: object) -> Callable[..., Any]:
        nonlocal events, copied
        events += 1
        # Python copies a tuple at once, and the kernel an item at a time.
        if event == "return" and frame.f_code.co_name.endswith("_put") and isinstance(value, tuple):
            copied += len(value)
        return count

    expand()  # The count must not depend on what the runner had cached.
    before = sys.gettrace()
    sys.settrace(count)
    try:
        edges = expand()
    finally:
        sys.settrace(before)
    return edges * _MICROSECONDS_PER_EDGE + (events + copied) * _MICROSECONDS_PER_EVENT


def milliseconds(findings: Iterable[Finding]) -> int:
    certificates = (certificate_of(argument) for finding in findings for argument in finding.arguments)
    return sum(table.milliseconds for table in certificates if isinstance(table, Table))


def room_beside(steps: int) -> int:
    """The milliseconds left for tables in an archive that replays this many steps."""
    return max(_LEAST_MILLISECONDS, MOST_MILLISECONDS - steps * _MILLISECONDS_PER_STEP)


def rationed(findings: list[Finding], room: int) -> list[Finding]:
    """The same findings, in which the cheapest keep their tables for as long as there is room."""
    kept = list(findings)
    for cost, index in sorted((milliseconds([finding]), index) for index, finding in enumerate(findings)):
        room -= cost
        if cost and room < 0:
            kept[index] = _without_tables(findings[index])
    return kept


def _without_tables(finding: Finding) -> Finding:
    bare = replace(finding, minimum=None, marks=())
    if finding.win is None:
        return replace(bare, verdict="unknown", arguments=(), reason=f"Search finds no win. {NO_ROOM}")
    reason = f"A win takes {len(finding.win)} actions, and search finds none shorter. {NO_ROOM}"
    return replace(bare, arguments=(Argument((), finding.win, None),), reason=reason)
