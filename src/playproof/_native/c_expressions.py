"""Expressions as C. Loops inside them use the statement expressions of GNU C, `({ ...; value; })`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from playproof._language import tree
from playproof._language.to_python import Runner
from playproof._language.types import (
    Fields,
    Many,
    RecordType,
    Type,
    Value,
    Variable,
    as_tuple,
    substitute,
)
from playproof._native.c_types import CTypes, is_passed_by_value
from playproof._native.packing import machine_number

type Names = dict[tuple[str, str], str]
"""The C for each variable, by its name and C type."""
type Turn = Callable[[str], str]
"""Writes a loop's body, given the C for an item. It is called once."""

_TEMPLATES = {
    **{name: f"(num)({{0}} {name} {{1}})" for name in ("<", "<=", ">", ">=")},
    "+": "add(m, {0}, {1})",
    "-": "subtract(m, {0}, {1})",
    "*": "multiply(m, {0}, {1})",
    "//": "quotient(m, {0}, {1})",
    "%": "modulo({0}, {1})",
    "negate": "subtract(m, 0, {0})",
    "abs": "absolute(m, {0})",
    "min": "least({0}, {1})",
    "max": "most({0}, {1})",
    "int": "{0}",
    "and": "(num)({0} && {1})",
    "or": "(num)({0} || {1})",
    "not": "(num)!{0}",
    "if": "({0} ? {1} : {2})",
    "len": "{0}.size",
    "nonempty": "(num)({0}.size != 0)",
    "absent": "(num)!{0}.present",
    "some": "(({type}){{1, {0}}})",
    "unwrap": "{0}.value",
    "get": "(*{first}_at({0}, {1}))",
    "slice": "{type}_slice({0}, {1}, {2})",
    "drop": "{type}_slice({0}, {1}, INT64_MAX)",
    "take": "{type}_slice({0}, 0, {1})",
    "repeat": "{type}_repeat(m, {0}, {1})",
}
_PRODUCERS = ("range", "stride", "enumerate", "zip", "reversed")

# How each consumer of items starts its `result`, and what it does with an `item`.
_CONSUMERS = {
    "all": ("1", "if (!{item}) {{ {result} = 0; goto {end}; }}"),
    "any": ("0", "if ({item}) {{ {result} = 1; goto {end}; }}"),
    "sum": ("0", "{result} = add(m, {result}, {item});"),
    "in": ("0", "if ({same}) {{ {result} = 1; goto {end}; }}"),
    "count": ("0", "{result} += {same};"),
    "index": ("-1", "if ({same}) {{ {result} = {position}; goto {end}; }} {position}++;"),
    "first": ("{}", "{result}.present = 1; {result}.value = {item}; goto {end};"),
}


class File(Protocol):
    """What all the functions of one C file share."""

    types: CTypes
    runner: Runner
    board: tuple[RecordType, Fields] | None
    numbers: Iterator[int]

    def constant(self, kind: Type, value: Value) -> str: ...

    def function(self, function: tree.Function, arguments: Sequence[Type]) -> str: ...


class Expressions:
    """Writes the expressions of one function. `bound` says what its type parameters stand for."""

    def __init__(self, file: File, bound: dict[Variable, Type]) -> None:
        self._file, self._bound = file, bound

    def actual(self, kind: Type) -> Type:
        return substitute(kind, self._bound) if self._bound else kind

    def type(self, kind: Type) -> str:
        return self._file.types.name(self.actual(kind))

    def fresh(self, word: str) -> str:
        return f"{word}{next(self._file.numbers)}"

    def value(self, node: tree.Expression, names: Names) -> str:
        kind = self.type(node.type)
        if known := self._known(node):
            return f"(num){machine_number(known[0])}" if kind == "num" else self._constant(node, known[0])
        match node:
            case tree.Local(_, name):
                return names[name, kind]
            case tree.Field(_, base, position):
                return f"{self.value(base, names)}.f{position}"
            case tree.Build(Many(item), items):
                listed = f"({self.type(item)}[]){{{self._listed(items, names)}}}"
                return f"{kind}_join(m, &({kind}){{{listed}, {len(items)}}}, 1)"
            case tree.Build(_, items):
                return f"(({kind}){{{self._listed(items, names)}}})"
            case tree.Replace(RecordType() as record, base, changes):
                copy = self.fresh("copy")
                lines = (
                    f"{copy}.f{record.position(name)} = {self.value(new, names)};" for name, new in changes
                )
                return f"({{ {kind} {copy} = {self.value(base, names)}; {' '.join(lines)} {copy}; }})"
            case tree.Call(_, function, arguments):
                name = self._file.function(function, [self.actual(item.type) for item in arguments])
                return f"{name}({', '.join(['m', *(self._argument(item, names) for item in arguments)])})"
            case tree.Primitive(_, name) if name not in _PRODUCERS:
                return self._primitive(node, names)
        return self._collected(node, names)

    def unpacked(self, pattern: tree.Pattern, whole: str) -> Iterator[tuple[str, Type, str]]:
        """Each name of a pattern, with its type and the C for its part of the value."""
        if pattern.name:
            yield pattern.name, pattern.type, whole
        for index, item in enumerate(pattern.items):
            is_many = isinstance(pattern.type, Many)
            part = f"(*{self.type(pattern.type)}_at({whole}, {index}))" if is_many else f"{whole}.f{index}"
            yield from self.unpacked(item, part)

    def each(self, source: tree.Expression, names: Names, turn: Turn) -> str:
        """A loop over the items, which builds no tuple of them if it can help it."""
        match source:
            case tree.Comprehension(_, element, clauses):
                return self._clauses(clauses, names, lambda inner: turn(self.value(element, inner)))
            case tree.Primitive(_, "range" | "stride", bounds):
                at, stop, step = self.fresh("at"), self.fresh("stop"), self.fresh("step")
                start, end, stride = [*(self.value(bound, names) for bound in bounds), "1"][:3]
                head = f"num {at} = {start}, {stop} = {end}, {step} = {stride}"
                test = f"{step} > 0 ? {at} < {stop} : {step} < 0 && {at} > {stop}"
                return f"for ({head}; {test}; {at} = add(m, {at}, {step})) {{ burn(m, 1); {turn(at)} }}"
            case tree.Primitive(Many(pair), "enumerate", (items,)):
                at, kind = self.fresh("at"), self.type(pair)
                loop = self.each(items, names, lambda item: f"{at}++; " + turn(f"(({kind}){{{at}, {item}}})"))
                return f"{{ num {at} = -1; {loop} }}"
            case tree.Primitive(Many(pair), "zip", sides):
                return self._indexed(sides, names, lambda items: turn(f"(({self.type(pair)}){{{items}}})"))
            case tree.Primitive(_, "reversed", sides):
                return self._indexed(sides, names, turn, backwards=True)
        return self.each_stored(source, names, turn)

    def each_stored(self, source: tree.Expression, names: Names, turn: Turn) -> str:
        return self._indexed([source], names, turn)

    def _indexed(
        self, sides: Sequence[tree.Expression], names: Names, turn: Turn, *, backwards: bool = False
    ) -> str:
        tuples, size, at = [self.fresh("tuple") for _ in sides], self.fresh("size"), self.fresh("at")
        lines = [
            f"{self.type(side.type)} {name} = {self._view(side, names)};" for name, side in zip(tuples, sides)
        ]
        lines.append(f"num {size} = least({tuples[0]}.size, {tuples[-1]}.size); burn(m, {size});")
        index = f"{size} - 1 - {at}" if backwards else at
        body = turn(", ".join(f"{name}.items[{index}]" for name in tuples))
        return f"{{ {' '.join(lines)}\nfor (num {at} = 0; {at} < {size}; {at}++) {{ {body} }} }}"

    def _clauses(self, clauses: Sequence[tree.Clause], names: Names, last: Callable[[Names], str]) -> str:
        if not clauses:
            return last(names)
        clause, whole = clauses[0], self.fresh("item")

        def turn(item: str) -> str:
            parts = self.unpacked(clause.pattern, whole)
            inner = names | {(name, self.type(kind)): part for name, kind, part in parts}
            test = " && ".join(self.value(condition, inner) for condition in clause.conditions) or "1"
            rest = self._clauses(clauses[1:], inner, last)
            return f"{self.type(clause.pattern.type)} {whole} = {item}; if ({test}) {{ {rest} }}"

        return self.each(clause.source, names, turn)

    def _collected(self, node: tree.Expression, names: Names) -> str:
        assert isinstance(node.type, Many)
        kind, items, new = self.type(node.type), self.fresh("items"), self.fresh("new")
        item_type = self.type(node.type.item)
        loop = self.each(
            node, names, lambda item: f"{item_type} {new} = {item}; *{kind}_append(m, &{items}) = {new};"
        )
        start = f"{kind}_Growing {items} = {kind}_reserve(m, 16);"
        return f"({{ {start} {loop} ({kind}){{{items}.items, {items}.size}}; }})"

    def _primitive(self, node: tree.Primitive, names: Names) -> str:
        name, arguments, kind = node.name, node.arguments, self.type(node.type)
        first = self.type(arguments[0].type)
        if name in _TEMPLATES:
            return _TEMPLATES[name].format(
                *(self.value(item, names) for item in arguments), type=kind, first=first
            )
        if name in ("==", "!="):
            same = f"{first}_equal(m, {', '.join(self._address(item, names) for item in arguments)})"
            return f"(num){'!' * (name == '!=')}{same}"
        if name == "concatenate":
            parts = [self._view(part, names) for part in _concatenated(node)]
            return f"{kind}_join(m, ({kind}[]){{{', '.join(parts)}}}, {len(parts)})"
        if name == "sorted":
            return self._sorted(node, names)
        return self._next(node, names) if name == "next" else self._consumed(node, names)

    def _consumed(self, node: tree.Primitive, names: Names) -> str:
        source, *sought = node.arguments[::-1] if node.name == "in" else node.arguments
        words = {word: self.fresh(word) for word in ("result", "end", "position", "wanted")}
        start, template = _CONSUMERS[node.name]
        head, kind = f"{self.type(node.type)} {words['result']} = {start};", "num"
        if sought:
            kind = self.type(sought[0].type)
            head += (
                f" num {words['position']} = 0; {kind} {words['wanted']} = {self.value(sought[0], names)};"
            )

        def turn(item: str) -> str:
            same = f"{kind}_equal(m, &{words['wanted']}, ({kind}[]){{{item}}})"
            return template.format(item=item, same=same, **words)

        return f"({{ {head} {self.each(source, names, turn)} {words['end']}:; {words['result']}; }})"

    def _next(self, node: tree.Primitive, names: Names) -> str:
        """The first of sorted items, which is how `min` and `max` are written, needs no sorting."""
        source, default = node.arguments
        kind, result, end = self.type(node.type), self.fresh("result"), self.fresh("end")
        otherwise = f"{result} = {self.value(default, names)};"
        if not (isinstance(source, tree.Primitive) and source.name == "sorted"):
            loop = self.each(source, names, lambda item: f"{result} = {item}; goto {end};")
            return f"({{ {kind} {result}; {loop} {otherwise} {end}:; {result}; }})"
        found, rank, pair = self.fresh("found"), self.fresh("rank"), self.fresh("pair")
        keep = f"if (!{found} || {pair}.f0 < {rank}) {found} = 1, {rank} = {pair}.f0, {result} = {pair}.f1;"
        loop = self.each(source.arguments[0], names, lambda item: f"__auto_type {pair} = {item}; {keep}")
        head = f"{kind} {result}; num {found} = 0, {rank} = 0;"
        return f"({{ {head} {loop} if (!{found}) {otherwise} {result}; }})"

    def _sorted(self, node: tree.Primitive, names: Names) -> str:
        assert isinstance(node.type, Many)
        ranked, pairs, items = node.arguments[0], self.fresh("pairs"), self.fresh("items")
        return f"""({{ {self.type(ranked.type)} {pairs} = {self._collected(ranked, names)};
            merge_sort(m, (void *){pairs}.items, {pairs}.size, sizeof *{pairs}.items);
            {self.type(node.type.item)} *{items} = allocate(m, {pairs}.size, sizeof *{items});
            for (num i = 0; i < {pairs}.size; i++) {items}[i] = {pairs}.items[i].f1;
            ({self.type(node.type)}){{{items}, {pairs}.size}}; }})"""

    def _view(self, node: tree.Expression, names: Names) -> str:
        """A tuple that is read at once, so that its items may lie on the stack."""
        if isinstance(node, tree.Build) and isinstance(node.type, Many) and not self._known(node):
            items = f"({self.type(node.type.item)}[]){{{self._listed(node.items, names)}}}"
            return f"(({self.type(node.type)}){{{items}, {len(node.items)}}})"
        return self.value(node, names)

    def _listed(self, items: Sequence[tree.Expression], names: Names) -> str:
        return ", ".join(self.value(item, names) for item in items)

    def _argument(self, node: tree.Expression, names: Names) -> str:
        return (
            self.value(node, names)
            if is_passed_by_value(self.actual(node.type))
            else self._address(node, names)
        )

    def _address(self, node: tree.Expression, names: Names) -> str:
        kind, value = self.type(node.type), self.value(node, names)
        return f"&{value}" if kind != "num" and _is_stored(node) else f"({kind}[]){{{value}}}"

    def _constant(self, node: tree.Expression, value: Value) -> str:
        return self._file.constant(self.actual(node.type), value)

    def _known(self, node: tree.Expression) -> tuple[Value] | None:
        """The value, if it is the same on every step: a constant, the board, or a function of the board."""
        runner, board = self._file.runner, self._file.board
        match node:
            case tree.Literal(_, value):
                return (value,)
            case tree.Global(_, constant):
                return (runner.constant(constant),)
            case tree.Local(kind) if board and kind is board[0]:
                return (board[1],)
            case tree.Call(_, function, (tree.Local(kind),)) if board and kind is board[0]:
                return (runner.function(function)(board[1]),)
            case tree.Field(_, base, position) if known := self._known(base):
                return (as_tuple(known[0])[position],)
            case tree.Build(_, items) if all(parts := [self._known(item) for item in items]):
                return (tuple(part[0] for part in parts if part),)
        return None


def _concatenated(node: tree.Expression) -> list[tree.Expression]:
    if isinstance(node, tree.Primitive) and node.name == "concatenate":
        return [part for argument in node.arguments for part in _concatenated(argument)]
    return [node]


def _is_stored(node: tree.Expression) -> bool:
    """Its C has an address."""
    if isinstance(node, tree.Field):
        return _is_stored(node.base)
    is_item = isinstance(node, tree.Primitive) and node.name == "get"
    return is_item or isinstance(node, tree.Local | tree.Global | tree.Literal)
