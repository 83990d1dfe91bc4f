"""Turns a checked model into JavaScript. assets/runtime.js has the operations that it calls.

Only checked names, numbers and hexadecimal digits reach the generated text.
"""

from collections.abc import Iterable
from itertools import count

from playproof._language import tree
from playproof._language.program import Program
from playproof._language.rules import Guarded
from playproof._language.types import (
    BOOL,
    INT,
    PICTURE,
    EnumType,
    Fixed,
    Maybe,
    RecordType,
    Type,
    Value,
    as_tuple,
    blank,
)
from playproof._page.values import LARGEST_EXACT, picture_text, typed_items

_ARITHMETIC = ("abs", "min", "max", "sum", "negate", "range", "stride")
_ON_TUPLES = ("count", "index", "concatenate", "repeat", "reversed", "sorted", "enumerate", "zip", "slice")
_FASTER_BY_HAND = ("tile_cells",)
_TEMPLATES = {
    **{name: f"({{0}} {name} {{1}})" for name in ("<", "<=", ">", ">=")},
    "+": "add({0}, {1})",
    "-": "subtract({0}, {1})",
    "*": "multiply({0}, {1})",
    "//": "quotient({0}, {1})",
    "%": "remainder({0}, {1})",
    "==": "same({0}, {1})",
    "!=": "(!same({0}, {1}))",
    "in": "has({0}, {1})",
    "and": "({0} && {1})",
    "or": "({0} || {1})",
    "not": "(!{0})",
    "if": "({0} ? {1} : {2})",
    "int": "Number({0})",
    "len": "{0}.length",
    "nonempty": "({0}.length > 0)",
    "all": "(!{0}.includes(false))",
    "any": "{0}.includes(true)",
    "absent": "({0} === null)",
    "some": "{0}",
    "unwrap": "{0}",
    "drop": "slice({0}, {1}, Infinity)",
    "take": "slice({0}, 0, {1})",
    "first": "item({0}, 0, null)",
    "next": "item({0}, 0, {1})",
}
# What a loop does with each item of a comprehension, and what it gives at its end.
_CONSUMERS = {
    "all": ("if (!{}) return false;", "true"),
    "any": ("if ({}) return true;", "false"),
    "first": ("return {};", "null"),
    "next": ("return {};", "fallback"),
}


def model_script(program: Program) -> str:
    """Defines `compiledModel()`, which gives the model's functions by their roles."""
    hooks = {
        "draw": program.draw,
        "targets": program.targets,
        "enter": program.enter,
        "wins": program.wins,
        "loses": program.loses,
    }
    present = {role: function for role, function in hooks.items() if function}
    roles = [f"{role}: {name_of(function)}" for role, function in present.items()]
    roles.append(f"rules: {_array(map(_rule, program.rules))}")
    roles.append(f"undoKey: {program.undo.key if program.undo else 'null'}")
    roots = [*present.values(), *(function for rule in program.rules for function in (rule.guard, rule.body))]
    body = f"{definitions(roots, program.board)}\nreturn {{{', '.join(roles)}}};"
    return f"function compiledModel() {{\n{body}\n}}\n"


def _rule(rule: Guarded) -> str:
    """With the written rules that it stands for, so that a move can name them."""
    ticks = rule.written[0].ticks if rule.written else 0
    written = (f'{{name: "{each.name}"{f", {_functions(each)}" * bool(ticks)}}}' for each in rule.written)
    return f"{{{_functions(rule)}, ticks: {ticks}, written: {_array(written)}}}"


def _functions(rule: Guarded) -> str:
    return f"guard: {name_of(rule.guard)}, body: {name_of(rule.body)}"


def definitions(roots: Iterable[tree.Function], board: Type | None = None) -> str:
    """These functions and all that they use. A function of the `board` alone remembers its last answer."""
    compiler = _ScriptWriter(board)
    texts = [f"const {name_of(item)} = {compiler.definition(item)};" for item in tree.reach(*roots)]
    pictures = [f'const {name} = sprite("{text}");' for text, name in compiler.pictures.items()]
    return "\n".join(pictures + texts)


def name_of(item: tree.Function | tree.Constant) -> str:
    return f"{'library' if item.in_library else 'model'}_{item.name}"


class _ScriptWriter:
    def __init__(self, board: Type | None) -> None:
        self._board = board
        self._numbers = count()
        self.pictures: dict[str, str] = {}

    def definition(self, item: tree.Function | tree.Constant) -> str:
        if isinstance(item, tree.Constant):
            return self._expression(item.value)
        if item.native or (item.in_library and item.name in _FASTER_BY_HAND):
            return f"natives.{item.name}"
        # As in Python, a variable belongs to its whole function.
        statements = (node for node in tree.walk(item.body) if isinstance(node, tree.Assign | tree.For))
        assigned = {name for statement in statements for name in statement.pattern.names}
        head = _declared(sorted(assigned - item.parameters.keys()))
        text = f"({_variables(item.parameters)}) => {{ {head}{self._block(item.body)} }}"
        return f"rememberLast({text})" if list(item.parameters.values()) == [self._board] else text

    def _block(self, block: tree.Block) -> str:
        return " ".join(map(self._statement, block))

    def _statement(self, statement: tree.Statement) -> str:
        match statement:
            case tree.Assign(pattern, value):
                return self._assignment(pattern, self._expression(value))
            case tree.If(test, then, otherwise):
                rest = f" else {{ {self._block(otherwise)} }}" if otherwise else ""
                return f"if ({self._expression(test)}) {{ {self._block(then)} }}{rest}"
            case tree.For(pattern, source, body):
                return self._loop(pattern, source, "", self._block(body))
            case tree.Return(value):
                return f"return {self._expression(value)};"
        return "break;" if isinstance(statement, tree.Break) else "continue;"

    def _assignment(self, pattern: tree.Pattern, value: str) -> str:
        """A tuple of unknown length is padded with blanks as it is unpacked."""
        if pattern.name:
            return f"v_{pattern.name} = {value};"
        whole, parts = f"whole{next(self._numbers)}", []
        for position, part in enumerate(pattern.items):
            exact = isinstance(pattern.type, Fixed)
            item = f"{whole}[{position}]" if exact else f"item({whole}, {position}, {self._blank(part.type)})"
            parts.append(self._assignment(part, item))
        return f"const {whole} = {value}; {' '.join(parts)}"

    def _loop(self, pattern: tree.Pattern, source: tree.Expression, declared: str, body: str) -> str:
        each = f"each{next(self._numbers)}"
        if isinstance(source, tree.Primitive) and source.name == "range":
            start, stop = map(self._expression, source.arguments)
            head = f"let {each} = {start}, stop = {stop}; {each} < stop; {each} = add({each}, 1)"
        else:
            head = f"const {each} of {self._expression(source)}"
        return f"for ({head}) {{ spend(1); {declared}{self._assignment(pattern, each)} {body} }}"

    def _loops(self, comprehension: tree.Comprehension, use: str) -> str:
        body = use.format(self._expression(comprehension.element))
        for clause in reversed(comprehension.clauses):
            tests = "".join(f"if (!{self._expression(test)}) continue; " for test in clause.conditions)
            body = self._loop(clause.pattern, clause.source, _declared(clause.pattern.names), tests + body)
        return body

    def _expression(self, expression: tree.Expression) -> str:
        match expression:
            case tree.Literal(kind, value):
                return self._literal(kind, value)
            case tree.Local(_, name):
                return f"v_{name}"
            case tree.Global(_, constant):
                return name_of(constant)
            case tree.Field(_, base, position):
                return f"{self._expression(base)}[{position}]"
            case tree.Build(_, items):
                return _array(map(self._expression, items))
            case tree.Replace(RecordType() as record, base, changes):
                text = self._expression(base)
                for name, new in changes:
                    text += f".with({record.position(name)}, {self._expression(new)})"
                return text
            case tree.Call(_, function, arguments):
                return f"{name_of(function)}({', '.join(map(self._expression, arguments))})"
            case tree.Comprehension():
                return f"((items) => {{ {self._loops(expression, 'items.push({});')} return items; }})([])"
        assert isinstance(expression, tree.Primitive)
        return self._primitive(expression)

    def _primitive(self, primitive: tree.Primitive) -> str:
        name, (first, *rest) = primitive.name, primitive.arguments
        others = list(map(self._expression, rest))
        if name in _CONSUMERS and isinstance(first, tree.Comprehension):
            use, end = _CONSUMERS[name]
            return f"((fallback) => {{ {self._loops(first, use)} return {end}; }})({''.join(others)})"
        arguments = [self._expression(first), *others]
        if name == "get":
            return f"item({', '.join(arguments)}, {self._blank(primitive.type)})"
        if name in ("==", "!=") and (first.type in (INT, BOOL) or isinstance(first.type, EnumType)):
            return f"({arguments[0]} {name}= {arguments[1]})"
        if name in _ARITHMETIC + _ON_TUPLES:
            return f"{name}({', '.join(arguments)})"
        return _TEMPLATES[name].format(*arguments)

    def _blank(self, kind: Type) -> str:
        return self._literal(kind, blank(kind))

    def _literal(self, kind: Type, value: Value) -> str:
        if value is None:
            return "null"
        kind = kind.item if isinstance(kind, Maybe) else kind
        if kind == PICTURE:
            return self.pictures.setdefault(picture_text(as_tuple(value)), f"picture{len(self.pictures)}")
        if isinstance(value, tuple):
            return _array(self._literal(*pair) for pair in typed_items(kind, value))
        if kind == BOOL:
            return "true" if value else "false"
        return f"({value:d})" if abs(value) <= LARGEST_EXACT else f"({value:#x}n)"


def _variables(names: Iterable[str]) -> str:
    return ", ".join(f"v_{name}" for name in names)


def _declared(names: Iterable[str]) -> str:
    return f"let {listed}; " if (listed := _variables(names)) else ""


def _array(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"
