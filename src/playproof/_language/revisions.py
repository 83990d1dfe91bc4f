"""What changed between two versions of a model, as entries for the concept book."""

from playproof._language.program import Program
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


def _concepts(program: Program) -> dict[str, str]:
    bodies = [item.body for item in (*program.rules, *program.laws)] + [
        rival.body for rival in program.rivals
    ]
    kinds = [item for item in program.declared if isinstance(item, RecordType)]
    return {item.name: item.source for item in (*kinds, *bodies, program.wins, program.loses) if item}
