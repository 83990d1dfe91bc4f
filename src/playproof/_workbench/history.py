"""Concept-book entries for what an outside author changes, each with its evidence."""

from collections.abc import Iterator

from playproof._language import tree
from playproof._language.program import Program
from playproof._record.book import Entry, Event, Moment
from playproof._workbench.jobs import Assessment
from playproof._workbench.reply import counted

_LONGEST_REASON = 500


def entries_for(
    old: Program | None, new: Program, found: Assessment, why: str, at: Moment
) -> Iterator[Entry]:
    before, after = dict(_concepts(old)) if old else {}, dict(_concepts(new))
    reason = " ".join(why.split())[:_LONGEST_REASON]

    def entry(name: str, event: Event, evidence: str) -> Entry:
        return Entry(name, event, f"{evidence} The author says: {reason}" if reason else evidence, at)

    overall = f"The model now gets {found.steps_right:,} of {counted(found.steps, 'step')} right."
    yield from (entry(name, "withdrawn", overall) for name in before if name not in after)
    for name, text in after.items():
        if before.get(name) == text:
            continue
        event: Event = "revised" if name in before else "proposed"
        if name in found.untested:
            yield entry(name, event, "No recorded step tests it yet.")
        else:
            yield entry(
                name,
                event,
                f"It holds on {counted(found.held[name], 'step')}." if name in found.held else overall,
            )


def _concepts(program: Program) -> Iterator[tuple[str, set[str]]]:
    """Each concept with all the text that it rests on, so that a change to a helper revises its users."""
    hooks = (program.read, program.draw, program.targets, program.enter, program.wins, program.loses)
    pairs = [(hook, hook) for hook in hooks if hook]
    pairs += [(item.body, item.guard) for item in program.rules + program.laws]
    pairs += [(rival.body, rival.guard or rival.body) for rival in program.rivals]
    for body, guard in pairs:
        yield body.name, {used.source for used in tree.reach(body, guard) if not used.in_library}
    for declared in program.declared:
        if declared.source.startswith("@kind"):
            yield declared.name, {declared.source}
