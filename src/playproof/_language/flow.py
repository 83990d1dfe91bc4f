"""What functions read and write. Every answer errs on the safe side, and Lean re-checks any that it uses."""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from functools import cache

from playproof._language import tree
from playproof._language.types import RecordType, Type

WHOLE = "*"
_REARRANGING = ("swap", "rotate", "permute")


@cache
def reads(function: tree.Function, position: int) -> frozenset[str]:
    """The fields read from one parameter, with WHOLE if it is also used in some other way."""
    if function.native:
        return frozenset({WHOLE})
    return frozenset(_reads(function.body, list(function.parameters)[position]))


def _reads(root: object, name: str) -> Iterator[str]:
    match root:
        case tree.Field(_, tree.Local(RecordType() as record, found), position) if found == name:
            yield list(record.fields)[position]
        case tree.Local(_, found) if found == name:
            yield WHOLE
        case tree.Call(_, callee, arguments):
            for position, argument in enumerate(arguments):
                is_whole = isinstance(argument, tree.Local) and argument.name == name
                yield from reads(callee, position) if is_whole else _reads(argument, name)
        case tree.Literal():
            pass
        case tree.Node():
            for field in fields(root):
                yield from _reads(getattr(root, field.name), name)
        case tuple():
            for item in root:
                yield from _reads(item, name)


def result(function: tree.Function) -> tree.Expression | None:
    """What a function returns, if it only assigns new names and then returns."""
    *assignments, last = function.body or (None,)
    names = [name for item in assignments if isinstance(item, tree.Assign) for name in item.pattern.names]
    straight = all(isinstance(item, tree.Assign) for item in assignments)
    if straight and isinstance(last, tree.Return) and not set(names) & function.parameters.keys():
        return last.value
    return None


def excerpt(function: tree.Function, part: tree.Expression, name: str) -> tree.Function:
    """A function with the same parameters that returns just a part of `result(function)`."""
    body: tree.Block = (tree.Return(part),)
    for statement in reversed(function.body[:-1]):
        assert isinstance(statement, tree.Assign)
        if statement.pattern.names.keys() & {n.name for n in tree.walk(body) if isinstance(n, tree.Local)}:
            body = (statement, *body)
    return replace(function, name=tree.derived_name(function, name), doc="", result=part.type, body=body)


def chained(test: tree.Expression, connective: str = "and") -> list[tree.Expression]:
    """The tests of a chain `a and b and c`."""
    if isinstance(test, tree.Primitive) and test.name == connective:
        return [test.arguments[0], *chained(test.arguments[1], connective)]
    return [test]


def library_call(expression: tree.Expression, *names: str) -> tuple[tree.Expression, ...]:
    """The arguments, if this calls one of these library functions."""
    if isinstance(expression, tree.Call) and expression.function.in_library:
        return expression.arguments if expression.function.name in names else ()
    return ()


def keeps(rule: tree.Function, field: str, position: int = 1) -> bool:
    """The rule never changes this field of the state that it is given at this position."""
    return _Follower(rule.result, field, rearranged=False).function(rule, {list(rule.parameters)[position]})


def rearranges(rule: tree.Function, field: str) -> bool:
    """The rule at most reorders this field of the state."""
    return _Follower(rule.result, field, rearranged=True).function(rule, {list(rule.parameters)[1]})


class _Follower:
    """Follows one field through a function. `good` names the states and tuples that still hold it."""

    def __init__(self, state: Type, field: str, *, rearranged: bool) -> None:
        self._state, self._field = state, field
        self._rearranged = rearranged

    def function(self, function: tree.Function, good: set[str]) -> bool:
        return not function.native and self._block(function.body, good) is not None

    def _block(self, block: tree.Block, good: set[str]) -> set[str] | None:
        """The good names at the block's end, or None if it may return a state without the field."""
        for statement in block:
            match statement:
                case tree.Assign(pattern, value):
                    holds = pattern.name and self._holds(value, good)
                    good = good | {pattern.name} if holds else good - pattern.names.keys()
                case tree.Return(value) if not self._holds(value, good):
                    return None
                case tree.If(_, then, otherwise, changed):
                    first, second = self._block(then, good), self._block(otherwise, good)
                    if first is None or second is None:
                        return None
                    ends = [
                        end for end, way in ((first, then), (second, otherwise)) if tree.falls_through(way)
                    ]
                    good = set.intersection(*ends) if ends else good
                    if len(changed) > 1 and len(ends) > 1:
                        good = good - {variable.name for variable in changed}
                case tree.For(_, _, body, changed):
                    if any(isinstance(node, tree.Return) for node in tree.walk(body)):
                        return None
                    good = good - {variable.name for variable in changed}
        return good

    def _holds(self, value: tree.Expression, good: set[str]) -> bool:
        holds: Callable[[tree.Expression], bool] = lambda part: self._holds(part, good)  # noqa: E731
        match value:
            case tree.Local(_, name):
                return name in good
            case tree.Field(_, base, position) if isinstance(base.type, RecordType):
                is_ours = base.type == self._state and list(base.type.fields)[position] == self._field
                return is_ours and holds(base)
            case tree.Replace(kind, base, changes) if kind == self._state:
                return holds(base) and holds(dict(changes).get(self._field, base))
            case tree.Build(RecordType() as record, items) if record == self._state:
                return holds(items[record.position(self._field)])
            case tree.Primitive(_, "if", (_, then, otherwise)):
                return holds(then) and holds(otherwise)
            case tree.Call(_, function, arguments) if not function.in_library:
                passed = {name for name, argument in zip(function.parameters, arguments) if holds(argument)}
                return bool(passed) and self.function(function, passed)
        moved = library_call(value, *_REARRANGING)
        return self._rearranged and bool(moved) and holds(moved[0])
