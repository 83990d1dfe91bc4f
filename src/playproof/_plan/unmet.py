"""A rough distance that any goal gives for free: how many of its conditions fail."""

from dataclasses import replace
from functools import lru_cache

from playproof._language import tree
from playproof._language.types import BOOL, INT, Fixed, Many

_COUNTS = ("len", "count", "sum")


@lru_cache(maxsize=256)
def unmet_conditions(goal: tree.Function) -> tree.Function:
    """A function with the goal's parameters, which is 0 just where the goal holds."""
    return replace(goal, name=tree.derived_name(goal, "unmet"), result=INT, body=_counting(goal.body))


def _counting(block: tree.Block) -> tree.Block:
    def changed(statement: tree.Statement) -> tree.Statement:
        match statement:
            case tree.Return(test):
                return tree.Return(_unmet(test))
            case tree.If(_, then, otherwise):
                return replace(statement, then=_counting(then), otherwise=_counting(otherwise))
            case tree.For(_, _, body):
                return replace(statement, body=_counting(body))
        return statement

    return tuple(map(changed, block))


def _unmet(test: tree.Expression) -> tree.Expression:
    match test:
        case tree.Primitive(_, "and" | "or" as name, sides):
            return _number("+" if name == "and" else "min", *map(_unmet, sides))
        case tree.Primitive(_, "all", (tree.Comprehension(_, element, clauses),)):
            return _number("sum", tree.Comprehension(Many(INT), _unmet(element), clauses))
        case tree.Primitive(_, "==", (left, right)) if isinstance(left.type, Many):
            return _differences(left, right, left.type)
        case tree.Primitive(_, "==", sides) if any(getattr(side, "name", "") in _COUNTS for side in sides):
            if sides[0].type == INT:
                return _number("abs", _number("-", *sides))
        case tree.Call(_, function, arguments) if function.result == BOOL and not function.native:
            return tree.Call(INT, unmet_conditions(function), arguments)
    return _number("int", tree.Primitive(BOOL, "not", (test,)))


def _differences(left: tree.Expression, right: tree.Expression, kind: Many) -> tree.Expression:
    pair = Fixed((kind.item, kind.item))
    sides = tuple(tree.Field(kind.item, tree.Local(pair, "pair"), position) for position in (0, 1))
    pairs = tree.Primitive(Many(pair), "zip", (left, right))
    clause = tree.Clause(tree.Pattern(pair, "pair"), pairs, (tree.Primitive(BOOL, "!=", sides),))
    differing = _number("sum", tree.Comprehension(Many(INT), tree.Literal(INT, 1), (clause,)))
    return _number("+", differing, _number("abs", _number("-", _number("len", left), _number("len", right))))


def _number(name: str, *arguments: tree.Expression) -> tree.Expression:
    return tree.Primitive(INT, name, arguments)
