"""Types, values and expressions of the model language, as Lean."""

from playproof._language import tree
from playproof._language.types import (
    BOOL,
    INT,
    PICTURE,
    EnumType,
    Fixed,
    Many,
    Maybe,
    RecordType,
    Type,
    Value,
    Variable,
    as_int,
    as_ints,
    as_tuple,
    components,
    is_generic,
)
from playproof._lean.names import Names, safe

# How tightly text binds, on Lean's own scale.
ATOM, APPLICATION, LOOSE = 1024, 1000, 0

# The symbol, and how tightly the result, the left operand and the right operand bind.
_INFIX = {
    **{name: (name, 65, 65, 66) for name in "+-"},
    **{name: (symbol, 70, 70, 71) for name, symbol in (("*", "*"), ("//", "/"), ("%", "%"))},
    **{name: (name, 50, 51, 51) for name in ("<", ">", "==", "!=")},
    **{name: (symbol, 50, 51, 51) for name, symbol in (("<=", "≤"), (">=", "≥"), ("in", "∈"))},
    "concatenate": ("++", 65, 65, 66),
    "and": ("&&", 35, 36, 36),
    "or": ("||", 30, 31, 31),
}
_FUNCTIONS = {"some": "some", "repeat": "Py.times"}

type Text = tuple[str, int]


def tight(text: Text, level: int = ATOM) -> str:
    return text[0] if text[1] >= level else f"({text[0]})"


def item_of(whole: str, position: int, size: int) -> str:
    """An item of a Lean tuple, which is pairs nested to the right."""
    return whole + ".2" * position + (".1" if position < size - 1 else "")


class Terms:
    def __init__(self, names: Names) -> None:
        self.names = names

    def type(self, kind: Type, level: int = LOOSE) -> str:
        match kind:
            case Variable(name):
                return self.names.local(name)
            case Many(item) | Maybe(item):
                head = "List" if isinstance(kind, Many) else "Option"
                return tight((f"{head} {self.type(item, ATOM)}", APPLICATION), level)
            case Fixed(items):
                return tight((" × ".join(self.type(item, APPLICATION) for item in items), 35), level)
            case RecordType() | EnumType():
                return self.names.of(kind)
        return {INT: "Int", BOOL: "Bool", PICTURE: "Picture"}[kind]

    def value(self, kind: Type, value: Value) -> str:
        """Data, for a place where Lean knows its type."""
        match kind:
            case Many(item):
                return f"[{', '.join(self.value(item, each) for each in as_tuple(value))}]"
            case Maybe(item):
                return "none" if value is None else f"(some {self.value(item, value)})"
            case Fixed() | RecordType():
                inner = ", ".join(map(self.value, components(kind), as_tuple(value)))
                return f"({inner})" if isinstance(kind, Fixed) else f"⟨{inner}⟩"
            case EnumType() if value in range(len(kind.members)):
                return f"{self.names.of(kind)}.{safe(kind.members[as_int(value)])}"
        if kind == PICTURE:
            mask, colours = as_ints(value)
            return f"⟨nat_lit {mask:#x}, nat_lit {colours:#x}⟩"
        if kind == BOOL:
            return "true" if value else "false"
        number = as_int(value)
        digits = f"{abs(number):#x}" if number.bit_length() > 64 else str(abs(number))
        return f"(-{digits})" if number < 0 else digits

    def bindings(self, pattern: tree.Pattern, whole: str) -> list[str]:
        """`let` lines that take apart the value named `whole`."""
        if pattern.name:
            return [] if pattern.name == "_" else [f"let {self.names.local(pattern.name)} := {whole}"]
        size = len(pattern.items)
        return [
            line
            for position, item in enumerate(pattern.items)
            for line in self.bindings(
                item,
                item_of(whole, position, size) if isinstance(pattern.type, Fixed) else f"{whole}[{position}]",
            )
        ]

    def binder(self, pattern: tree.Pattern) -> tuple[str, list[str]]:
        """The name to bind a value to, and the lines that then take it apart."""
        parts = [part for part in tree.walk(pattern) if isinstance(part, tree.Pattern)]
        names = [part.name for part in parts if part.name not in ("", "_")]
        if pattern.name:
            return self.names.local(pattern.name), []
        if len(set(names)) == len(names) and all(part.name or isinstance(part.type, Fixed) for part in parts):
            return f"({', '.join(self.binder(item)[0] for item in pattern.items)})", []
        return "items''", self.bindings(pattern, "items''")

    def term(self, expression: tree.Expression, level: int = LOOSE, *, typed: bool = False) -> str:
        """`typed` says that Lean knows the type here, so `[]` and `none` need not repeat it."""
        return tight(self._text(expression, typed), level)

    def _text(self, expression: tree.Expression, typed: bool) -> Text:
        kind = expression.type
        match expression:
            case tree.Literal(_, value):
                plain = typed or kind in (INT, BOOL) or isinstance(kind, EnumType)
                return self._ascribed(self.value(kind, value), kind, plain)
            case tree.Local(_, name):
                return self.names.local(name), ATOM
            case tree.Global(_, constant):
                return self.names.of(constant), ATOM
            case tree.Field(_, base, position):
                whole = self.term(base, ATOM)
                # Lean would take `Array.size` for its own, even if the model has a constant `Array`.
                whole = f"({whole})" if isinstance(base, tree.Global) else whole
                if isinstance(base.type, RecordType):
                    return f"{whole}.{safe(list(base.type.fields)[position])}", ATOM
                return item_of(whole, position, len(components(base.type))), ATOM
            case tree.Build(RecordType() as record, items):
                arguments = [self.term(item, ATOM, typed=True) for item in items]
                return " ".join([f"{self.names.of(record)}.mk", *arguments]), APPLICATION
            case tree.Build(_, items):
                inner = ", ".join(self.term(item, typed=typed) for item in items)
                text = f"[{inner}]" if isinstance(kind, Many) else f"({inner})"
                return self._ascribed(text, kind, typed or bool(items))
            case tree.Replace(_, base, changes):
                fields = [f"{safe(name)} := {self.term(new, typed=True)}" for name, new in changes]
                source = (
                    "" if len(changes) == len(components(kind)) else f"{self.term(base, APPLICATION)} with "
                )
                return self._ascribed(f"{{ {source}{', '.join(fields)} }}", kind, typed)
            case tree.Call(_, tree.Function(name="stack", in_library=True), (layers,)):
                return self._stacked(layers)
            case tree.Call(_, function, arguments):
                pairs = zip(arguments, function.parameters.values())
                words = [self.term(item, ATOM, typed=not is_generic(wanted)) for item, wanted in pairs]
                return " ".join([self.names.of(function), *words]), APPLICATION
            case tree.Comprehension():
                return self._comprehension(expression, "Py.flatMap", "Py.map")
        assert isinstance(expression, tree.Primitive)
        return self._primitive(expression, typed)

    def _stacked(self, layers: tree.Expression) -> Text:
        """`stack`, without building a list that the kernel would only take apart again."""
        match layers:
            case tree.Build(_, items) if items:
                *under, top = (self._text(item, typed=False) for item in items)
            case tree.Primitive(_, "concatenate", parts):
                *under, top = map(self._stacked, parts)
            case tree.Comprehension():
                return self._comprehension(layers, "Picture.each", "Picture.each")
            case _:
                return f"Library.stack {self.term(layers, ATOM, typed=True)}", APPLICATION
        for layer in reversed(under):
            top = f"Picture.over {tight(layer)} <| {top[0]}", LOOSE
        return top

    def _ascribed(self, text: str, kind: Type, plain: bool) -> Text:
        return (text if plain else f"({text} : {self.type(kind)})"), ATOM

    def _primitive(self, primitive: tree.Primitive, typed: bool) -> Text:
        name, arguments = primitive.name, primitive.arguments
        first = arguments[0]
        if name in _INFIX:
            symbol, level, left, right = _INFIX[name]
            return f"{self.term(first, left)} {symbol} {self.term(arguments[1], right)}", level
        match name:
            case "negate":
                return f"(-{self.term(first, ATOM)})", ATOM
            case "not":
                return f"!{self.term(first, ATOM)}", 39
            case "get":
                return f"{self.term(first, ATOM)}[{self.term(arguments[1])}]", ATOM
            case "if":
                then, otherwise = (self.term(branch, 1, typed=typed) for branch in arguments[1:])
                return f"if {self.term(first, 1)} then {then} else {otherwise}", LOOSE
            case "all" | "any" if isinstance(first, tree.Comprehension):
                return self._comprehension(first, f"Py.{name}", f"Py.{name}")
            case "all" | "any":
                return f"Py.{name} {self.term(first, ATOM)} fun test => test", LOOSE
        words = [self.term(argument, ATOM) for argument in arguments]
        return " ".join([_FUNCTIONS.get(name, f"Py.{name}"), *words]), APPLICATION

    def _comprehension(self, comprehension: tree.Comprehension, outer: str, innermost: str) -> Text:
        text = self.term(comprehension.element)
        for depth, clause in enumerate(reversed(comprehension.clauses)):
            name, lines = self.binder(clause.pattern)
            head = f"fun {name} => {''.join(f'{line}; ' for line in lines)}"
            source = self.term(clause.source, ATOM)
            for test in clause.conditions:
                source = f"(Py.filter {source} {head}{self.term(test)})"
            text = f"{outer if depth else innermost} {source} {head}{text}"
        return text, LOOSE
