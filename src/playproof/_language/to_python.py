"""Turns checked functions into Python that runs on plain tuples and never raises.

Only checked names and numbers reach the generated text, and it sees only the helpers below.
"""

from collections.abc import Callable, Iterable
from dataclasses import astuple, is_dataclass
from typing import Any

from playproof._language import tree
from playproof._language.types import BOOL, INT, Fixed, Many, RecordType, Type, Value, blank
from playproof.model._tile_arrays import tile_cells

_TEMPLATES = {
    **{
        name: f"({{0}} {name} {{1}})"
        for name in ("+", "-", "*", "<", "<=", ">", ">=", "==", "!=", "and", "or", "in")
    },
    **{name: f"{name}({{0}})" for name in ("abs", "int", "len", "all", "any", "sum")},
    **{name: f"{name}({{0}}, {{1}})" for name in ("min", "max", "index")},
    "//": "quotient({0}, {1})",
    "%": "remainder({0}, {1})",
    "negate": "(-{0})",
    "not": "(not {0})",
    "if": "({1} if {0} else {2})",
    "nonempty": "({0} != ())",
    "absent": "({0} is None)",
    "some": "{0}",
    "unwrap": "{0}",
    "concatenate": "({0} + {1})",
    "repeat": "({0} * {1})",
    "slice": "{0}[{1}:{2}]",
    "drop": "{0}[{1}:]",
    "take": "{0}[:{1}]",
    "reversed": "{0}[::-1]",
    "count": "{0}.count({1})",
    "first": "next(iter({0}), None)",
    "next": "next(iter({0}), {1})",
    "sorted": "by_rank({0})",
}
_LAZY_TEMPLATES = {
    "enumerate": "enumerate({0})",
    "zip": "zip({0}, {1})",
    "range": "range({0}, {1})",
    "stride": "stride({0}, {1}, {2})",
}
_CONSUMERS = ("all", "any", "sum", "first", "next", "sorted", "enumerate", "zip")
_MOST_LOOKUPS = 16_384


def _get(items: tuple[Value, ...], position: int, otherwise: Value) -> Value:
    try:
        return items[position]
    except IndexError:
        return otherwise


def _giving_tuples(helper: Callable[..., Any]) -> Callable[..., Value]:
    """A helper may return one of the library's dataclasses, which the runner holds as tuples."""

    def call(*arguments: Value) -> Any:
        found = helper(*arguments)
        return astuple(found) if is_dataclass(found) and not isinstance(found, type) else found

    return call


def _remember_last(function: Callable[[Value], Value]) -> Callable[[Value], Value]:
    """Hashing a board costs more than most functions of it, so this goes by identity."""
    last: tuple[object, Value] = (object(), None)

    def remembering(board: Value) -> Value:
        nonlocal last
        known = last
        if known[0] is not board:
            known = last = (board, function(board))
        return known[1]

    return remembering


def _remember_lookups(function: Callable[..., Value]) -> Callable[..., Value]:
    """As `_remember_last`, for a function whose other arguments are quick to hash."""
    last: tuple[object, dict[tuple[Value, ...], Value]] = (object(), {})

    def remembering(fixed: Value, *others: Value) -> Value:
        nonlocal last
        owner, known = last
        if owner is fixed and (answer := known.get(others)) is not None:
            return answer
        if owner is not fixed or len(known) > _MOST_LOOKUPS:
            _, known = last = (fixed, {})
        answer = known[others] = function(fixed, *others)
        return answer

    return remembering


_HELPERS: dict[str, Any] = {
    **{helper.__name__: helper for helper in (abs, all, any, enumerate, int, iter, len, max, min, next)},
    **{helper.__name__: helper for helper in (range, sum, tuple, zip)},
    "library_tile_cells": tile_cells,
    "get": _get,
    "remember_last": _remember_last,
    "remember_lookups": _remember_lookups,
    "quotient": lambda left, right: left // right if right else 0,
    "remainder": lambda left, right: left % right if right else left,
    "index": lambda items, item: items.index(item) if item in items else -1,
    "stride": lambda start, stop, step: range(start, stop, step) if step else (),
    "by_rank": lambda pairs: tuple(item for _, item in sorted(pairs, key=lambda pair: pair[0])),
    "padded": lambda items, size, filler: (items + (filler,) * size)[:size],
}


class Runner:
    """Compiles functions and constants on demand. What depends on no state is remembered."""

    def __init__(self, board: Type | None = None) -> None:
        self._board = board
        self._space: dict[str, Any] = {"__builtins__": {}, **_HELPERS}

    def function(self, function: tree.Function) -> Callable[..., Any]:
        """The caller says which type it returns, from the signature that the type checker confirmed."""
        if _name(function) not in self._space:
            self._define([function])
        compiled: Callable[..., Value] = self._space[_name(function)]
        return compiled

    def constant(self, constant: tree.Constant) -> Value:
        self._define([constant])
        value: Value = self._space[_name(constant)]
        return value

    def _define(self, roots: Iterable[tree.Function | tree.Constant]) -> None:
        for item in tree.reach(*roots):
            if _name(item) in self._space:
                continue
            if isinstance(item, tree.Constant):
                exec(f"{_name(item)} = {_expression(item.value)}", self._space)
            elif item.native:
                self._space[_name(item)] = _giving_tuples(item.native) if item.perceives else item.native
            else:
                lines = self._decorators(item)
                lines.append(f"def {_name(item)}({', '.join(f'v_{name}' for name in item.parameters)}):")
                exec("\n".join(lines + _block(item.body)), self._space)

    def _decorators(self, function: tree.Function) -> list[str]:
        """A lookup asks a number of the board, or of a record in it, such as the cell next to another."""
        kinds = list(function.parameters.values())
        if not kinds or not isinstance(self._board, RecordType):
            return []
        if kinds == [self._board]:
            return ["@remember_last"]
        is_lookup = (
            isinstance(kinds[0], RecordType)
            and kinds[0] in (self._board, *self._board.fields.values())
            and all(map(_is_numbers, kinds[1:]))
            and function.result in (INT, BOOL)
            and any(isinstance(used, tree.Function) for used in function.uses)
        )
        return ["@remember_lookups"] * is_lookup


def _is_numbers(kind: Type) -> bool:
    return kind == INT or (isinstance(kind, RecordType) and set(kind.fields.values()) == {INT})


def _name(item: tree.Function | tree.Constant) -> str:
    return f"{'library' if item.in_library else 'model'}_{item.name}"


def _block(block: tree.Block) -> list[str]:
    return ["    " + line for statement in block for line in _statement(statement)] or ["    pass"]


def _statement(statement: tree.Statement) -> list[str]:
    match statement:
        case tree.Assign(pattern, value):
            return [f"{target} = {source}" for target, source in _bindings(pattern, _expression(value))]
        case tree.If(test, then, otherwise):
            head = [f"if {_expression(test)}:", *_block(then)]
            if len(otherwise) == 1 and isinstance(otherwise[0], tree.If):
                first, *rest = _statement(otherwise[0])
                return [*head, "el" + first, *rest]
            return [*head, "else:", *_block(otherwise)] if otherwise else head
        case tree.For(pattern, source, body):
            (target, _), *padded = _bindings(pattern, "")
            unpacking = [f"    {name} = {value}" for name, value in padded]
            return [f"for {target} in {_iterable(source)}:", *unpacking, *_block(body)]
        case tree.Return(value):
            return [f"return {_expression(value)}"]
    return ["break" if isinstance(statement, tree.Break) else "continue"]


def _bindings(pattern: tree.Pattern, value: str) -> list[tuple[str, str]]:
    """Targets and their values, in order. A tuple of unknown length is padded before it is unpacked."""
    later: list[tuple[str, str]] = []

    def target(part: tree.Pattern) -> str:
        if part.name:
            return f"v_{part.name}"
        position = len(later)
        names = "(" + "".join(f"{target(item)}, " for item in part.items) + ")"
        if isinstance(part.type, Fixed):
            return names
        assert isinstance(part.type, Many)
        whole = f"whole_{len(later)}"
        later.insert(position, (names, f"padded({whole}, {len(part.items)}, {blank(part.type.item)!r})"))
        return whole

    return [(target(pattern), value), *later]


def _iterable(source: tree.Expression) -> str:
    """As `_expression`, but lazy where the items are only looped over."""
    if isinstance(source, tree.Comprehension):
        return f"({_generator(source)})"
    if isinstance(source, tree.Primitive) and source.name in _LAZY_TEMPLATES:
        return _LAZY_TEMPLATES[source.name].format(*map(_iterable, source.arguments))
    return _expression(source)


def _generator(comprehension: tree.Comprehension) -> str:
    words = [_expression(comprehension.element)]
    for clause in comprehension.clauses:
        (target, _), *rest = _bindings(clause.pattern, "")
        words.append(f"for {target} in {_iterable(clause.source)}")
        words += [f"for {name} in ({value},)" for name, value in rest]
        words += [f"if {_expression(test)}" for test in clause.conditions]
    return " ".join(words)


def _expression(expression: tree.Expression) -> str:
    match expression:
        case tree.Literal(_, value):
            return _literal(value)
        case tree.Local(_, name):
            return f"v_{name}"
        case tree.Global(_, constant):
            return _name(constant)
        case tree.Field(_, base, position):
            return f"{_expression(base)}[{position}]"
        case tree.Build(_, items):
            return _tuple(map(_expression, items))
        case tree.Replace(RecordType() as record, base, changes):
            changed = {name: _expression(value) for name, value in changes}
            whole = _expression(base) if isinstance(base, tree.Local) else "old"
            built = _tuple(
                changed.get(name, f"{whole}[{position}]") for position, name in enumerate(record.fields)
            )
            return built if isinstance(base, tree.Local) else f"(lambda old: {built})({_expression(base)})"
        case tree.Call(_, function, arguments):
            return f"{_name(function)}({', '.join(map(_expression, arguments))})"
        case tree.Comprehension():
            return f"tuple([{_generator(expression)}])"
    assert isinstance(expression, tree.Primitive)
    return _primitive(expression)


def _primitive(primitive: tree.Primitive) -> str:
    name, arguments = primitive.name, primitive.arguments
    if name in _LAZY_TEMPLATES:
        return f"tuple({_iterable(primitive)})"
    first, *rest = [
        (_iterable if name in _CONSUMERS else _expression)(arguments[0]),
        *map(_expression, arguments[1:]),
    ]
    plain = all(map(_is_plain, arguments))
    if name == "get":
        safely = f"get({first}, {rest[0]}, {blank(primitive.type)!r})"
        return f"({first}[{rest[0]}] if 0 <= {rest[0]} < len({first}) else {safely})" if plain else safely
    if name in ("//", "%") and isinstance(arguments[1], tree.Literal) and arguments[1].value:
        return f"({first} {name} {rest[0]})"
    if name in ("//", "%") and plain:
        return f"({first} {name} {rest[0]} if {rest[0]} else {first if name == '%' else 0})"
    return _TEMPLATES[name].format(first, *rest)


def _is_plain(expression: tree.Expression) -> bool:
    """Cheap enough to write out twice, which saves a call in the planner's inner loop."""
    if isinstance(expression, tree.Field):
        return _is_plain(expression.base)
    return isinstance(expression, tree.Local | tree.Global)


def _literal(value: Value) -> str:
    if isinstance(value, tuple):
        return _tuple(map(_literal, value))
    # Python refuses to read or write long numbers in decimal.
    return f"({value:#x})" if type(value) is int else repr(value)


def _tuple(items: Iterable[str]) -> str:
    return "(" + "".join(f"{item}, " for item in items) + ")"
