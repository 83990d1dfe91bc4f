"""Recognises the mechanisms in a model that allow algebra in place of search."""

from dataclasses import dataclass
from functools import lru_cache

from playproof._language import flow, tree
from playproof._language.program import Program
from playproof._language.types import RecordType
from playproof._plan.moves import ignores_coordinates


@dataclass(frozen=True)
class Wanted:
    """The goal's test `meets(state.field, demands)`, at `position` in a chain of `length` tests."""

    field: str
    demands: tree.Function
    groups: tree.Function | None
    position: int
    length: int

    @property
    def is_whole_goal(self) -> bool:
        return self.length == 1 + (self.groups is not None)


@dataclass(frozen=True)
class Advancing:
    """A rule that is `replace(state, field=advance(state.field, cells, period))`."""

    cells: tree.Function
    period: tree.Function


@dataclass(frozen=True)
class Cyclic:
    """Moves that commute. `rules` has one item for each rule, None where it leaves the field alone."""

    wanted: Wanted
    rules: tuple[Advancing | None, ...]


@lru_cache(maxsize=64)
def wanted_of(program: Program) -> tuple[Wanted, ...]:
    goal = program.wins
    if goal is None or (returned := flow.result(goal)) is None:
        return ()
    tests = flow.chained(returned)

    def parts(name: str) -> list[tuple[int, str, tree.Function]]:
        found = []
        for position, test in enumerate(tests):
            if (arguments := flow.library_call(test, name)) and (field := _state_field(goal, arguments[0])):
                fixed = flow.excerpt(goal, arguments[1], f"{name}_{position}")
                found += [] if flow.reads(fixed, 1) else [(position, field, fixed)]
        return found

    groups = {field: function for _, field, function in parts("alike")}
    return tuple(
        Wanted(field, demands, groups.get(field), position, len(tests))
        for position, field, demands in parts("meets")
    )


@lru_cache(maxsize=64)
def cyclic_of(program: Program) -> Cyclic | None:
    if not ignores_coordinates(program) or (program.targets and flow.reads(program.targets, 1)):
        return None
    for wanted in wanted_of(program):
        writers = [rule for rule in program.rules if not flow.keeps(rule.body, wanted.field)]
        advancing = {rule: _advancing(rule.body, wanted.field) for rule in writers}
        if writers and all(advancing[rule] and not flow.reads(rule.guard, 1) for rule in writers):
            return Cyclic(wanted, tuple(advancing.get(rule) for rule in program.rules))
    return None


def _advancing(rule: tree.Function, field: str) -> Advancing | None:
    returned = flow.result(rule)
    if not isinstance(returned, tree.Replace) or field not in (changes := dict(returned.changes)):
        return None
    arguments = flow.library_call(changes[field], "advance")
    if not arguments or _state_field(rule, arguments[0]) != field:
        return None
    cells = flow.excerpt(rule, arguments[1], f"cells_of_{field}")
    period = flow.excerpt(rule, arguments[2], f"period_of_{field}")
    if flow.reads(cells, 1) or flow.reads(period, 1) or flow.reads(period, 2):
        return None
    return Advancing(cells, period)


def _state_field(function: tree.Function, expression: tree.Expression) -> str | None:
    name, record = list(function.parameters.items())[1]
    assert isinstance(record, RecordType)
    if isinstance(expression, tree.Field) and expression.base == tree.Local(record, name):
        return list(record.fields)[expression.position]
    return None
