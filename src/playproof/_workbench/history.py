"""Concept-book entries for what an outside author changes, each with its evidence."""

from dataclasses import replace

from playproof._language.program import Program
from playproof._language.revisions import revisions
from playproof._record.book import Entry, Moment
from playproof._workbench.jobs import Assessment
from playproof._workbench.reply import counted

_LONGEST_REASON = 500


def entries_for(old: Program | None, new: Program, found: Assessment, why: str, at: Moment) -> list[Entry]:
    reason = " ".join(why.split())[:_LONGEST_REASON]
    return [
        replace(entry, text=_evidence(entry.concept, found) + f" The author says: {reason}" * bool(reason))
        for entry in revisions(old, new, at, "")
    ]


def _evidence(name: str, found: Assessment) -> str:
    if name in found.untested:
        return "No recorded step tests it yet."
    if name in found.held:
        return f"It holds on {counted(found.held[name], 'step')}."
    return f"The model now gets {found.steps_right:,} of {counted(found.steps, 'step')} right."
