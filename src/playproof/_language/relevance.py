"""Which parts of the state a win depends on."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import lru_cache

from playproof._language import flow, tree
from playproof._language.program import Program
from playproof._language.types import RecordType


@lru_cache(maxsize=64)
def irrelevant_fields(program: Program) -> tuple[str, ...]:
    """The fields that neither the goal nor the targets depend on, however indirectly."""
    needed = fields_behind(program, filter(None, [program.wins]))
    return tuple(name for name in program.state.fields if name not in needed)


def fields_behind(
    program: Program, tests: Iterable[tree.Function], also: Iterable[str] = ()
) -> frozenset[str]:
    """The fields that the tests, the targets and the fields in `also` depend on, however indirectly."""
    needed, fixed_roots = set(also), [*tests, program.targets, program.enter]
    while True:
        writers = [rule for rule in program.rules if not all(flow.keeps(rule.body, name) for name in needed)]
        roots = fixed_roots + [function for rule in writers for function in (rule.guard, rule.body)]
        bodies = [item.body for item in tree.reach(*filter(None, roots)) if isinstance(item, tree.Function)]
        read = set(_fields_read(tuple(bodies), program.state, needed))
        if read <= needed:
            return frozenset(needed)
        needed |= read


def _fields_read(root: object, state: RecordType, needed: set[str]) -> Iterator[str]:
    match root:
        case tree.Replace(kind, base, changes) if kind is state:
            yield from _fields_read((base, *(new for name, new in changes if name in needed)), state, needed)
        case tree.Build(kind, items) if kind is state:
            kept = tuple(item for name, item in zip(state.fields, items) if name in needed)
            yield from _fields_read(kept, state, needed)
        case tree.Node() if not isinstance(root, tree.Literal):
            if isinstance(root, tree.Field) and root.base.type is state:
                yield list(state.fields)[root.position]
            yield from _fields_read(tuple(getattr(root, item.name) for item in fields(root)), state, needed)
        case tuple():
            yield from (name for item in root for name in _fields_read(item, state, needed))
