"""The types of the model language, and how their values are held.

At run time a record or tuple is a plain tuple, an enum member is its position, and a picture is
a pair of numbers. So values hash, compare and travel between processes with no help.
"""

from dataclasses import dataclass

type Value = int | tuple[Value, ...] | None
type Fields = tuple[Value, ...]
"""The value of a record, such as a board or a state: its fields, in the order of their declaration."""
type Drawing = tuple[int, int]
"""The value of a picture: its mask and its colours."""
type Boxes = tuple[tuple[int, int, int, int], ...]


def as_int(value: Value) -> int:
    """The value of something that the type checker knows to be a number, a bool or an enum member."""
    assert isinstance(value, int)
    return value


def as_tuple(value: Value) -> tuple[Value, ...]:
    """The value of something that the type checker knows to be a tuple, a record or a picture."""
    assert isinstance(value, tuple)
    return value


def as_ints(value: Value) -> tuple[int, ...]:
    return tuple(map(as_int, as_tuple(value)))


@dataclass(frozen=True)
class Basic:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Variable(Basic):
    """A type parameter of a generic function."""


@dataclass(frozen=True)
class Many:
    """`tuple[item, ...]`"""

    item: "Type"

    def __str__(self) -> str:
        return f"tuple[{self.item}, ...]"


@dataclass(frozen=True)
class Fixed:
    """`tuple[first, second]`, with two or more items."""

    items: tuple["Type", ...]

    def __str__(self) -> str:
        return f"tuple[{', '.join(map(str, self.items))}]"


@dataclass(frozen=True)
class Maybe:
    """`item | None`"""

    item: "Type"

    def __str__(self) -> str:
        return f"{self.item} | None"


@dataclass(frozen=True, eq=False)
class Declared:
    """Something that a model or the library gives a name to."""

    name: str
    doc: str
    source: str
    in_library: bool

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class RecordType(Declared):
    fields: dict[str, "Type"]
    history: str = ""
    """The name of the last field, if that is the undo history, which the model's own text never sees."""

    @property
    def written_fields(self) -> dict[str, "Type"]:
        return {name: kind for name, kind in self.fields.items() if name != self.history}

    def position(self, field: str) -> int:
        return list(self.fields).index(field)


@dataclass(frozen=True, eq=False)
class EnumType(Declared):
    members: tuple[str, ...]


type Type = Basic | Many | Fixed | Maybe | RecordType | EnumType

INT = Basic("int")
BOOL = Basic("bool")
PICTURE = Basic("Picture")


def components(kind: Type) -> tuple[Type, ...]:
    """The types directly inside this one."""
    match kind:
        case Many(item) | Maybe(item):
            return (item,)
        case Fixed(items):
            return items
        case RecordType():
            return tuple(kind.fields.values())
    return ()


def is_generic(kind: Type) -> bool:
    return isinstance(kind, Variable) or any(map(is_generic, components(kind)))


def blank(kind: Type) -> Value:
    """What stands in for a missing value, such as an item out of range."""
    if isinstance(kind, Variable):
        raise LookupError(kind.name)
    if isinstance(kind, Fixed | RecordType):
        return tuple(map(blank, components(kind)))
    if isinstance(kind, Many | Maybe):
        return () if isinstance(kind, Many) else None
    return (0, 0) if kind == PICTURE else False if kind == BOOL else 0


def bind(pattern: Type, actual: Type, bound: dict[Variable, Type]) -> None:
    """Note what the type parameters in `pattern` stand for. Mismatches are left to the caller."""
    if isinstance(pattern, Variable):
        bound.setdefault(pattern, actual)
    elif isinstance(pattern, Many | Maybe | Fixed) and type(pattern) is type(actual):
        for inner, found in zip(components(pattern), components(actual)):
            bind(inner, found, bound)


def substitute(kind: Type, bound: dict[Variable, Type]) -> Type:
    match kind:
        case Variable():
            return bound.get(kind, kind)
        case Many(item):
            return Many(substitute(item, bound))
        case Maybe(item):
            return Maybe(substitute(item, bound))
        case Fixed(items):
            return Fixed(tuple(substitute(item, bound) for item in items))
    return kind
