"""A model's declarations as the page lists them, each with its code and what the record says of it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from playproof._check import Report, StepVerdict, Truth
from playproof._language import tree
from playproof._language.program import Program, library_type
from playproof._language.types import Declared, RecordType, Type, components
from playproof._lean.names import docstring
from playproof._lean.to_lean import Compiled
from playproof._record.steps import Outcome

type Role = Literal["kind", "board", "state", "rule", "law", "goal", "loss", "rival", "hook", "helper"]

_DOCSTRING = re.compile(r':\n +"""(?:(?!""").)*"""\n+', re.DOTALL)
_SENTENCE = re.compile(r"[^.!?]*[.!?]?")
_ON_COVERAGE = re.compile(r"not\s+(yet\s+)?understood|left\s+undrawn")


@dataclass(frozen=True)
class Declaration:
    """`steps` counts the recorded steps that it explains, and `certified` those of them that Lean checked."""

    name: str
    role: Role
    doc: str
    python: str
    lean: str
    in_library: bool
    uses: tuple[str, ...]
    rival_of: str
    steps: int
    certified: int
    wrong: int

    @property
    def is_testable(self) -> bool:
        return self.role in ("rule", "law", "goal", "loss")

    @property
    def statuses(self) -> tuple[str, ...]:
        nature = ("Python only",) if not self.lean else () if self.role == "law" else ("definition",)
        if not self.is_testable:
            return nature
        if not self.steps:
            return (*nature, "untested")
        if self.certified and self.lean:
            return (*nature, "checked")
        return tuple(dict.fromkeys((*nature, "Python only")))


def without_coverage_claims(doc: str) -> str:
    """An author's word on what a model leaves out goes stale. The page has that from the check."""
    return "".join(text for text in _SENTENCE.findall(doc) if not _ON_COVERAGE.search(text)).strip()


def explaining(program: Program, step: StepVerdict) -> tuple[str, ...]:
    """The rules that fired, the goal or loss that was met, and the laws in scope."""
    ending = {Outcome.WON: program.wins, Outcome.LOST: program.loses}.get(step.outcome)
    laws = (name for name, truth in step.laws.items() if truth != Truth.NOT_APPLICABLE)
    return (*step.fired, *([ending.name] if ending else []), *laws)


def declarations_of(program: Program, report: Report, certified: tuple[int, ...]) -> tuple[Declaration, ...]:
    compiled = Compiled([program.board, program.state, *program.compiled_roots])
    steps, in_lean, wrong = Counter[str](), Counter[str](), Counter[str]()
    for visit in report.visits:
        for step in visit.steps:
            names = explaining(program, step)
            steps.update(names)
            in_lean.update(names if visit.number in certified else ())
            wrong.update(name for name in names if step.wrong and step.laws.get(name) != Truth.TRUE)
    rivals = {rival.name: rival.of for rival in program.rivals}
    draws_all = report.changed_pixels_drawn == 1
    parts: dict[str, Declaration] = {}
    for role, item, guard in _declarations(program):
        shown = [guard, item] if guard and guard is not item else [item]
        used = (
            used for each in shown if isinstance(each, tree.Function | tree.Constant) for used in each.uses
        )
        name = item.name
        part = Declaration(
            name=name,
            role=role,
            doc=" ".join((without_coverage_claims(item.doc) if draws_all else item.doc).split()),
            python="\n\n".join(_bare(each) if each is item else each.source for each in shown),
            lean=_lean(compiled, shown),
            in_library=item.in_library,
            uses=tuple(dict.fromkeys(each.name for each in used)),
            rival_of=rivals.get(name, ""),
            steps=steps[name],
            certified=in_lean[name],
            wrong=wrong[name],
        )
        parts.setdefault(name, part)
    return tuple(parts.values())


def _bare(item: Declared) -> str:
    """The source without its docstring, which the page gives as the sentence above it."""
    return _DOCSTRING.sub(":\n", item.source, count=1) if item.doc else item.source


def _lean(compiled: Compiled, items: list[Declared]) -> str:
    """Without the docstrings, which the page has already, or a record's instance, which says nothing new."""
    if not all(item in compiled for item in items):
        return ""
    texts = (compiled.declaration(item).removeprefix(docstring(item.doc)).strip() for item in items)
    return "\n\n".join(text.partition("\ninstance ")[0] for text in texts if text)


def _declarations(program: Program) -> Iterator[tuple[Role, Declared, tree.Function | None]]:
    """Each with its guard, if it has one. A declaration that comes twice keeps its first role."""
    yield from (("board", program.board, None), ("state", program.state, None))
    own = [item for item in program.declared if not item.in_library]
    yield from (("kind", item, None) for item in own if isinstance(item, RecordType))
    held = [*_records(program.board), *_records(program.state)]
    yield from (("kind", item, None) for item in held if item is not library_type("Box"))
    yield from (("rule", rule.body, rule.guard) for rule in program.written_rules)
    yield from (("goal", goal, None) for goal in [program.wins] if goal)
    yield from (("loss", loss, None) for loss in [program.loses] if loss)
    yield from (("law", law.body, law.guard) for law in program.laws)
    yield from (("rival", rival.body, rival.guard) for rival in program.rivals)
    hooks = (program.read, program.reveal, program.draw, program.targets, program.enter)
    yield from (("hook", hook, None) for hook in hooks if hook)
    guards = {item.guard for item in program.written_rules + program.laws}
    yield from (("helper", item, None) for item in own if item not in guards)
    borrowed = (item for item in tree.reach(*program.compiled_roots) if item.in_library)
    yield from (
        ("helper", item, None)
        for item in borrowed
        if item not in guards and not getattr(item, "native", None)
    )


def _records(kind: Type) -> Iterator[RecordType]:
    waiting, seen = [kind], {kind}
    for current in waiting:
        if isinstance(current, RecordType):
            yield current
        fresh = [inner for inner in dict.fromkeys(components(current)) if inner not in seen]
        seen.update(fresh)
        waiting += fresh
