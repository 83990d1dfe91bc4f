"""Why a certified level has no proved minimum, and what would give it one."""

from playproof._language.program import Program
from playproof._plan.moves import ignores_coordinates
from playproof._prove.decide import PARTLY_SEEN
from playproof._prove.effort import ASKED
from playproof._prove.table_cost import NO_ROOM
from playproof._store.claims import Finding


def why_no_minimum(program: Program, level: int, finding: Finding | None) -> str:
    """`finding` is the best answer for the level, or None if there was no time to look for one."""
    prove = f"`prove --level {level}`"
    if finding is None:
        return f"The time for unasked minima ran out before this level. {prove} looks for one."
    if finding.reason.endswith(PARTLY_SEEN):
        return f"{PARTLY_SEEN} A minimum needs a level on which `@reveals` adds nothing to what `read` gives."
    if finding.reason.endswith(NO_ROOM):
        return finding.reason
    if finding.experiment:
        return f"A rival stands in the way. {finding.experiment} `challenge` does so."
    if not ignores_coordinates(program):
        return (
            "The rules read a click's `x` or `y`, so a proof must try 4,096 clicks in each state. "
            "List what can be clicked in `targets`, and read only `action.target`."
        )
    if not finding.asked:
        return f"{finding.reason} {prove} allows {ASKED.table_edges:,} pairs."
    return (
        f"{finding.reason} Keep less in the state, in one order, or use `advance` or `permute` in the "
        "rules and `meets` in the goal."
    )
