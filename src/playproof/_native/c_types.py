"""The C type of each type of the model language, and C text for its values."""

from playproof._language.types import (
    PICTURE,
    Fixed,
    Many,
    Maybe,
    RecordType,
    Type,
    Value,
    Variable,
    as_tuple,
    components,
)
from playproof._native.packing import drawn_part, machine_number

_IN_HEADERS = {
    ("record", "num", "num", "num", "num"): "Box",
    ("tuple", "Box"): "Boxes",
    ("tuple", "num"): "Numbers",
    ("tuple", "Numbers"): "Rows",
    ("tuple", "Picture"): "Pictures",
}


class CTypes:
    """Types with one layout share a name. Each has the functions `_equal`, `_pack` and `_unpack`."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, ...], str] = dict(_IN_HEADERS)
        self._known: dict[Type, str] = {}
        self.definitions: list[str] = []

    def name(self, kind: Type) -> str:
        if kind not in self._known:
            self._known[kind] = self._declare(kind)
        return self._known[kind]

    def initializer(self, kind: Type, value: Value) -> str:
        """For a variable outside any function."""
        if isinstance(kind, Many):
            items = [self.initializer(kind.item, item) for item in as_tuple(value)]
            return (
                f"{{(const {self.name(kind.item)}[]){{{', '.join(items)}}}, {len(items)}}}" if items else "{}"
            )
        if isinstance(kind, Maybe):
            return "{}" if value is None else f"{{1, {self.initializer(kind.item, value)}}}"
        if isinstance(kind, Fixed | RecordType):
            return f"{{{', '.join(map(self.initializer, components(kind), as_tuple(value)))}}}"
        if kind == PICTURE:
            (x, y, width, height), pixels = drawn_part(value)
            escaped = "".join(f"\\{pixel:o}" for pixel in pixels)
            return f'{{(const byte *)"{escaped}", {x}, {y}, {width}, {height}, {width}}}'
        return f"{machine_number(value)}"

    def _declare(self, kind: Type) -> str:
        assert not isinstance(kind, Variable)
        if not isinstance(kind, Many | Maybe | Fixed | RecordType):
            return "Picture" if kind == PICTURE else "num"
        parts = [self.name(part) for part in components(kind)]
        shape = "tuple" if isinstance(kind, Many) else "maybe" if isinstance(kind, Maybe) else "record"
        if (layout := (shape, *parts)) not in self._names:
            name = self._names[layout] = f"{shape.title()}{len(self._names)}"
            define = {"tuple": _tuple, "maybe": _maybe, "record": _record}[shape]
            self.definitions.append(define(name, parts))
        return self._names[layout]


def is_passed_by_value(kind: Type) -> bool:
    """It fits in registers. Other arguments are passed as pointers."""
    return kind != PICTURE and not isinstance(kind, Maybe | Fixed | RecordType)


def _tuple(name: str, parts: list[str]) -> str:
    return f"TUPLE({name}, {parts[0]})"


def _maybe(name: str, parts: list[str]) -> str:
    (item,) = parts
    return _struct(
        name,
        f"num present; {item} value;",
        f"a->present == b->present && (!a->present || {item}_equal(m, &a->value, &b->value))",
        f"num_pack(out, &a->present); if (a->present) {item}_pack(out, &a->value);",
        f"*a = ({name}){{}}; num_unpack(in, &a->present); if (a->present) {item}_unpack(in, &a->value);",
    )


def _record(name: str, parts: list[str]) -> str:
    fields = [(part, f"f{position}") for position, part in enumerate(parts)]
    return _struct(
        name,
        " ".join(f"{part} {field};" for part, field in fields),
        " && ".join(f"{part}_equal(m, &a->{field}, &b->{field})" for part, field in fields) or "true",
        " ".join(f"{part}_pack(out, &a->{field});" for part, field in fields),
        " ".join(f"{part}_unpack(in, &a->{field});" for part, field in fields),
    )


def _struct(name: str, fields: str, equal: str, pack: str, unpack: str) -> str:
    return f"""typedef struct {{ {fields} }} {name};
static inline bool {name}_equal(Machine *m, const {name} *a, const {name} *b) {{ return {equal}; }}
INLINE void {name}_pack(Packer *out, const {name} *a) {{ {pack} }}
INLINE void {name}_unpack(Unpacker *in, {name} *a) {{ {unpack} }}"""
