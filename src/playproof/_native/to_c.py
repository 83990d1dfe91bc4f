"""Turns checked functions into C. Only checked names and numbers reach the text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from playproof._language import tree
from playproof._language.to_python import Runner
from playproof._language.types import Fields, RecordType, Type, Value, Variable, bind, components
from playproof._native.c_expressions import Expressions, Names
from playproof._native.c_types import CTypes, is_passed_by_value
from playproof._native.status import NeedsPython

IN_HEADERS = frozenset(
    {"crop", "erase", "fill", "only", "permute", "pixel", "rotate", "shift", "stack", "tint"},
)
"""The library functions that the headers define, as `library_` and the name."""


class Translation:
    """One C file: the functions asked for and all that they use, a copy for each use of a generic one.

    Given the one board that the functions will ever see, it writes that in as a constant. The C compiler
    then unrolls loops over it and divides by its numbers with no division.
    """

    def __init__(self, runner: Runner, board: tuple[RecordType, Fields] | None = None) -> None:
        self.types, self.runner, self.board = CTypes(), runner, board
        self.numbers: Iterator[int] = count()
        self._constants: dict[tuple[str, Value], str] = {}
        self._functions: dict[tuple[tree.Function, tuple[Type, ...]], str] = {}
        self._definitions: list[str] = []

    def text(self) -> str:
        return "\n".join([*self.types.definitions, *self._definitions])

    def constant(self, kind: Type, value: Value) -> str:
        if (key := (self.types.name(kind), value)) not in self._constants:
            name = self._constants[key] = f"constant{next(self.numbers)}"
            self._definitions.append(f"static const {key[0]} {name} = {self.types.initializer(kind, value)};")
        return self._constants[key]

    def function(self, function: tree.Function, arguments: Sequence[Type]) -> str:
        """The C name of the function, as called with arguments of these types."""
        if function.in_library and function.name in IN_HEADERS:
            return f"library_{function.name}"
        if function.native:
            raise NeedsPython(f"`{function.name}` is written in Python")
        if (key := (function, tuple(arguments))) not in self._functions:
            name = self._functions[key] = f"f{next(self.numbers)}_{function.name}"
            self._definitions.append(_FunctionWriter(self, function, arguments).definition(name))
        return self._functions[key]


def makes_no_board(functions: Iterable[tree.Function], board: RecordType) -> bool:
    """The functions only pass on the board that they are given."""

    def holds_board(kind: Type) -> bool:
        return any(part is board or holds_board(part) for part in components(kind))

    bodies = tuple(item.body for item in tree.reach(*functions) if isinstance(item, tree.Function))
    values = [node for node in tree.walk(bodies) if isinstance(node, tree.Expression)]
    if any(value.type is board and not isinstance(value, tree.Local) for value in values):
        return False
    return not any(map(holds_board, {value.type for value in values}))


@dataclass(frozen=True)
class _Loop:
    """The labels that `continue` and `break` go to. One loop of the model may be several in C."""

    next_turn: str = ""
    end: str = ""


class _FunctionWriter:
    def __init__(self, translation: Translation, function: tree.Function, arguments: Sequence[Type]) -> None:
        bound: dict[Variable, Type] = {}
        for pattern, actual in zip(function.parameters.values(), arguments):
            bind(pattern, actual, bound)
        self._function, self._c = function, Expressions(translation, bound)
        self._names: Names = {}

    def definition(self, name: str) -> str:
        c, function = self._c, self._function
        statements = [node for node in tree.walk(function.body) if isinstance(node, tree.Assign | tree.For)]
        assigned = dict.fromkeys(
            (part.name, c.type(part.type))
            for statement in statements
            for part in tree.walk(statement.pattern)
            if isinstance(part, tree.Pattern) and part.name
        )
        self._names = {key: c.fresh(f"v_{key[0]}_") for key in assigned}
        lines = [f"{kind} {variable};" for (_, kind), variable in self._names.items()]
        parameters = ["Machine *m"]
        for parameter, kind in function.parameters.items():
            by_value, key = is_passed_by_value(c.actual(kind)), (parameter, c.type(kind))
            parameters.append(f"{key[1]} p_{parameter}" if by_value else f"const {key[1]} *p_{parameter}")
            value = f"p_{parameter}" if by_value else f"(*p_{parameter})"
            lines += [f"{self._names[key]} = {value};"] if key in assigned else []
            self._names.setdefault(key, value)
        body = "\n".join([*lines, self._block(function.body, _Loop())])
        return f"static inline {c.type(function.result)} {name}({', '.join(parameters)}) {{\n{body}\n}}"

    def _block(self, block: tree.Block, loop: _Loop) -> str:
        return "\n".join(self._statement(statement, loop) for statement in block)

    def _statement(self, statement: tree.Statement, loop: _Loop) -> str:
        c, names = self._c, self._names
        match statement:
            case tree.Assign(pattern, value):
                return self._assign(pattern, c.value(value, names))
            case tree.If(test, then, otherwise):
                branches = self._block(then, loop), self._block(otherwise, loop)
                return f"if ({c.value(test, names)}) {{\n{branches[0]}\n}} else {{\n{branches[1]}\n}}"
            case tree.For():
                return self._for(statement)
            case tree.Return(value):
                return f"return {c.value(value, names)};"
        return f"goto {loop.end if isinstance(statement, tree.Break) else loop.next_turn};"

    def _assign(self, pattern: tree.Pattern, value: str) -> str:
        c, whole = self._c, self._c.fresh("whole")
        parts = c.unpacked(pattern, whole)
        lines = " ".join(f"{self._names[name, c.type(kind)]} = {part};" for name, kind, part in parts)
        return f"{{ {c.type(pattern.type)} {whole} = {value}; {lines} }}"

    def _for(self, statement: tree.For) -> str:
        c = self._c
        loop = _Loop(c.fresh("next"), c.fresh("end"))

        def turn(item: str) -> str:
            body = self._block(statement.body, loop)
            return f"{self._assign(statement.pattern, item)}\n{body}\n{loop.next_turn}:;"

        # Items are worked out as the loop goes, unless its body changes what they are worked out from.
        read = {node.name for node in tree.walk(statement.source) if isinstance(node, tree.Local)}
        is_stable = read.isdisjoint(variable.name for variable in statement.changed)
        return (
            f"{(c.each if is_stable else c.each_stored)(statement.source, self._names, turn)}\n{loop.end}:;"
        )
