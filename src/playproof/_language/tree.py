"""A model after type checking: what the runner and the compiler to Lean both start from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property

from playproof._language.types import Declared, Type, Value, Variable


@dataclass(frozen=True)
class Node:
    """An expression, a statement or a part of one."""


@dataclass(frozen=True)
class Expression(Node):
    type: Type


@dataclass(frozen=True)
class Literal(Expression):
    value: Value


@dataclass(frozen=True)
class Local(Expression):
    name: str


@dataclass(frozen=True)
class Global(Expression):
    constant: "Constant"


@dataclass(frozen=True)
class Field(Expression):
    """A field of a record, or an item of a fixed tuple."""

    base: Expression
    position: int


@dataclass(frozen=True)
class Build(Expression):
    """A record or a tuple, from its items."""

    items: tuple[Expression, ...]


@dataclass(frozen=True)
class Replace(Expression):
    base: Expression
    changes: tuple[tuple[str, Expression], ...]


@dataclass(frozen=True)
class Call(Expression):
    function: "Function"
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Primitive(Expression):
    """An operator or built-in function. Each back end has a table of them by name."""

    name: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Pattern(Node):
    """What a value is bound to: a name, or one pattern for each item of a tuple."""

    type: Type
    name: str = ""
    items: tuple["Pattern", ...] = ()

    @property
    def names(self) -> dict[str, Type]:
        if self.name:
            return {self.name: self.type}
        return {name: kind for item in self.items for name, kind in item.names.items()}


@dataclass(frozen=True)
class Clause(Node):
    pattern: Pattern
    source: Expression
    conditions: tuple[Expression, ...]


@dataclass(frozen=True)
class Comprehension(Expression):
    element: Expression
    clauses: tuple[Clause, ...]


@dataclass(frozen=True)
class Assign(Node):
    pattern: Pattern
    value: Expression


@dataclass(frozen=True)
class If(Node):
    """`changed` holds the variables that a branch assigns and that are still defined after it."""

    condition: Expression
    then: "Block"
    otherwise: "Block"
    changed: tuple[Local, ...]


@dataclass(frozen=True)
class For(Node):
    """`changed` holds the variables that the loop carries from turn to turn."""

    pattern: Pattern
    source: Expression
    body: "Block"
    changed: tuple[Local, ...]


@dataclass(frozen=True)
class Return(Node):
    value: Expression


@dataclass(frozen=True)
class Break(Node):
    pass


@dataclass(frozen=True)
class Continue(Node):
    pass


type Statement = Assign | If | For | Return | Break | Continue
type Block = tuple[Statement, ...]


@dataclass(frozen=True, eq=False)
class Constant(Declared):
    value: Expression

    @cached_property
    def uses(self) -> tuple["Function | Constant", ...]:
        return _named_in(self.value)


@dataclass(frozen=True, eq=False)
class Function(Declared):
    """A function with a body, or a `native` one that is written in Python."""

    type_parameters: tuple[Variable, ...]
    parameters: dict[str, Type]
    result: Type
    body: Block
    native: Callable[..., Value] | None = None
    perceives: bool = False

    @cached_property
    def python_only(self) -> bool:
        """It rests on a perception helper, which Lean does not have."""
        return self.perceives or any(isinstance(used, Function) and used.perceives for used in reach(self))

    @cached_property
    def uses(self) -> tuple["Function | Constant", ...]:
        return _named_in(self.body)


def walk(root: object) -> Iterator[Node]:
    """Every node at or under `root`, without entering the functions that it calls."""
    if isinstance(root, tuple):
        for item in root:
            yield from walk(item)
    elif isinstance(root, Node):
        yield root
        if not isinstance(root, Literal):
            for field in fields(root):
                yield from walk(getattr(root, field.name))


def reach(*roots: Function | Constant) -> list[Function | Constant]:
    """The roots and all that they use, each after the things that it uses."""
    ordered: dict[Function | Constant, None] = {}

    def visit(item: Function | Constant) -> None:
        if item not in ordered:
            for used in item.uses:
                visit(used)
            ordered[item] = None

    for root in roots:
        visit(root)
    return list(ordered)


def falls_through(block: Block) -> bool:
    """Can running the block reach its end?"""
    last = block[-1] if block else None
    if isinstance(last, If):
        return falls_through(last.then) or falls_through(last.otherwise)
    return not isinstance(last, Return | Break | Continue)


def _named_in(root: object) -> tuple[Function | Constant, ...]:
    nodes = [node for node in walk(root) if isinstance(node, Call | Global)]
    return tuple(dict.fromkeys(node.function if isinstance(node, Call) else node.constant for node in nodes))


def derived_name(function: Function, role: str) -> str:
    """For a function that we make from a model's. No Python name begins with a digit, so it is unused."""
    return f"0{function.name}__{role}"
