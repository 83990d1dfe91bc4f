"""What changed between two versions of a model, as entries for the concept book."""

from playproof._language.program import Program
from playproof._language.tree import reach
from playproof._language.types import RecordType
from playproof._record.book import Entry, Moment


def revisions(old: Program | None, new: Program, at: Moment, evidence: str) -> tuple[Entry, ...]:
    before, after = _concepts(old) if old else {}, _concepts(new)
    return (
        *(Entry(name, "withdrawn", evidence, at) for name in before if name not in after),
        *(
            Entry(name, "revised" if name in before else "proposed", evidence, at)
            for name, text in after.items()
            if before.get(name) != text
        ),
    )


def _concepts(program: Program) -> dict[str, set[str]]:
    """Each concept with all the text that it rests on, so a change to a guard or helper revises its users."""
    hooks = (
        program.read,
        program.reveal,
        program.draw,
        program.targets,
        program.enter,
        program.wins,
        program.loses,
    )
    pairs = [(item.body, item.guard) for item in program.written_rules + program.laws]
    pairs += [(rival.body, rival.guard or rival.body) for rival in program.rivals]
    pairs += [(hook, hook) for hook in hooks if hook]
    if program.undo and program.undo.remembers:
        pairs.append((program.undo.rule.body, program.undo.remembers))
    kinds = {item.name: {item.source} for item in program.declared if isinstance(item, RecordType)}
    return kinds | {body.name: {used.source for used in reach(body, guard)} for body, guard in pairs}
