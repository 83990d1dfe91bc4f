"""How the fields of a state bear on a function's result. Every answer errs towards more influence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from playproof._language import tree
from playproof._language.types import RecordType, as_int

type Signs = frozenset[tuple[int, int]]
"""Pairs of a field's position and 1 or -1, if a result may rise or fall as the field rises.

A field that bears on it in any other way is there with both signs. False counts as less than True.
"""


@dataclass(frozen=True, eq=False)
class Leaf:
    """A value other than a state. One object stands for one value, so a field passed on is known by it."""

    signs: Signs = frozenset()


type Traced = Leaf | tuple[Leaf, ...]
"""A state is traced field by field."""
type _Variables = dict[str, Traced]

_DIRECTIONS = {
    **dict.fromkeys(("+", "min", "max", "and", "or"), (1, 1)),
    **dict.fromkeys(("-", ">", ">="), (1, -1)),
    **dict.fromkeys(("<", "<="), (-1, 1)),
    **dict.fromkeys(("negate", "not"), (-1,)),
    "int": (1,),
}


def given_state(state: RecordType) -> tuple[Leaf, ...]:
    return tuple(Leaf(frozenset({(position, 1)})) for position in range(len(state.fields)))


def signs_of(value: Traced) -> Signs:
    return value.signs if isinstance(value, Leaf) else mixed([value])


def mixed(values: Iterable[Traced]) -> Signs:
    parts = [part for value in values for part in ((value,) if isinstance(value, Leaf) else value)]
    return frozenset((position, sign) for part in parts for position, _ in part.signs for sign in (1, -1))


def either(control: Signs, options: Sequence[Traced]) -> Traced:
    """One of the options, as `control` decides. What is the same in all of them does not depend on that."""
    if all(option is options[0] for option in options):
        return options[0]
    if not (states := [option for option in options if isinstance(option, tuple)]):
        return Leaf(control.union(*map(signs_of, options)))
    columns = zip(*(_fields(option, len(states[0])) for option in options))
    return tuple(_part(either(control, column)) for column in columns)


def trace(function: tree.Function, arguments: Sequence[Traced], state: RecordType) -> Traced:
    if function.native or not (function.result is state or any(isinstance(a, tuple) for a in arguments)):
        return Leaf(mixed(arguments))
    return _Tracer(state).result(function, arguments)


def _part(value: Traced) -> Leaf:
    return value if isinstance(value, Leaf) else Leaf(mixed([value]))


def _fields(value: Traced, count: int) -> tuple[Leaf, ...]:
    return value if isinstance(value, tuple) else tuple(Leaf(mixed([value])) for _ in range(count))


class _Tracer:
    """Follows one call. `_control` holds all that decides whether a `return`, `break` or `continue` runs."""

    def __init__(self, state: RecordType) -> None:
        self._state = state
        self._control: Signs = frozenset()
        self._returned: list[Traced] = []

    def result(self, function: tree.Function, arguments: Sequence[Traced]) -> Traced:
        self._block(function.body, dict(zip(function.parameters, arguments)), [])
        return either(self._control, self._returned)

    def _block(self, block: tree.Block, variables: _Variables, jumps: list[_Variables]) -> _Variables:
        """The variables at its end. Those at each `break` and `continue` join `jumps`."""
        for statement in block:
            match statement:
                case tree.Assign(pattern, value):
                    variables = variables | _bound(pattern, self._value(value, variables))
                case tree.If():
                    variables = self._if(statement, variables, jumps)
                case tree.For():
                    variables = self._for(statement, variables)
                case tree.Return(value):
                    self._returned.append(self._value(value, variables))
                case _:
                    jumps.append(variables)
        return variables

    def _if(self, statement: tree.If, variables: _Variables, jumps: list[_Variables]) -> _Variables:
        test = self._decider(statement, statement.condition, variables)
        branches = [
            (way, self._block(way, variables, jumps)) for way in (statement.then, statement.otherwise)
        ]
        ends = [end for way, end in branches if tree.falls_through(way)] or [variables]
        return {name: either(test, [end[name] for end in ends]) for name in ends[0] if name in ends[-1]}

    def _for(self, statement: tree.For, before: _Variables) -> _Variables:
        source, now = self._decider(statement, statement.source, before), before
        while True:
            ends: list[_Variables] = [now]
            known = self._control, _summary(now, before)
            ends.append(self._block(statement.body, now | _bound(statement.pattern, Leaf(source)), ends))
            now = {name: either(source | self._control, [end[name] for end in ends]) for name in before}
            if known == (self._control, _summary(now, before)):
                return now

    def _decider(self, statement: tree.Statement, node: tree.Expression, variables: _Variables) -> Signs:
        signs = mixed([self._value(node, variables)])
        if any(isinstance(inner, tree.Return | tree.Break | tree.Continue) for inner in tree.walk(statement)):
            self._control |= signs
        return signs

    def _value(self, node: tree.Expression, variables: _Variables) -> Traced:
        def of(parts: Iterable[tree.Expression]) -> list[Traced]:
            return [self._value(part, variables) for part in parts]

        match node:
            case tree.Local(_, name):
                return variables[name]
            case tree.Field(_, base, position):
                (whole,) = of([base])
                return whole[position] if isinstance(whole, tuple) else Leaf(mixed([whole]))
            case tree.Build(kind, items):
                return tuple(map(_part, of(items))) if kind is self._state else Leaf(mixed(of(items)))
            case tree.Replace(kind, base, changes):
                whole, *new = of([base, *(value for _, value in changes)])
                if kind is not self._state:
                    return Leaf(mixed([whole, *new]))
                parts = dict(zip(self._state.fields, _fields(whole, len(self._state.fields))))
                return tuple((parts | dict(zip(dict(changes), map(_part, new)))).values())
            case tree.Call(_, function, arguments):
                return trace(function, of(arguments), self._state)
            case tree.Primitive(_, "if", (test, *branches)):
                return either(mixed(of([test])), of(branches))
            case tree.Primitive(_, name, arguments):
                return _operated(_directions(name, arguments), of(arguments))
            case tree.Comprehension():
                return Leaf(self._comprehension(node, variables))
        return Leaf()

    def _comprehension(self, node: tree.Comprehension, variables: _Variables) -> Signs:
        signs: Signs = frozenset()
        for clause in node.clauses:
            signs |= mixed([self._value(clause.source, variables)])
            variables = variables | _bound(clause.pattern, Leaf(signs))
            signs |= mixed(self._value(condition, variables) for condition in clause.conditions)
        return signs | mixed([self._value(node.element, variables)])


def _bound(pattern: tree.Pattern, value: Traced) -> _Variables:
    return {pattern.name: value} if pattern.name else {name: Leaf(mixed([value])) for name in pattern.names}


def _summary(variables: _Variables, before: _Variables) -> list[tuple[Signs, bool]]:
    """All that is known of each variable: what bears on it, and whether it is still as it was."""
    summary: list[tuple[Signs, bool]] = []
    for name, value in variables.items():
        parts, old = ([whole] if isinstance(whole, Leaf) else whole for whole in (value, before[name]))
        summary += [(part.signs, part is old[min(at, len(old) - 1)]) for at, part in enumerate(parts)]
    return summary


def _directions(name: str, arguments: Sequence[tree.Expression]) -> tuple[int, ...] | None:
    """For each argument, whether the result rises or falls with it."""
    factors = {"*": arguments, "//": arguments[1:]}.get(name, ())
    if any(isinstance(factor, tree.Literal) and as_int(factor.value) > 0 for factor in factors):
        return 1, 1
    return _DIRECTIONS.get(name)


def _operated(directions: tuple[int, ...] | None, values: list[Traced]) -> Leaf:
    if directions is None:
        return Leaf(mixed(values))
    pairs = zip(directions, values)
    return Leaf(frozenset((field, sign * way) for way, value in pairs for field, sign in signs_of(value)))
