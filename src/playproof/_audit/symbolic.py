"""Numbers that notice how they are used, so that one run of a game stands for many inputs.

A click's coordinate or a counter is handed to the game as a `Symbolic`. Arithmetic on it gives another.
Any other use, such as a comparison or an index, narrows its `Unknown` to the inputs that would have given
the same answer. When the run ends, every input that is left would have taken the same path through the code.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

type Choices = int
"""A set of positions in a variable's range, as bits."""
type Region = tuple[Choices, ...]
"""One set of choices for each of several variables."""

_MOST_DERIVED = 512


class Tabulation:
    """An expression's value for each input. `shift` is k if the expression is the input plus k."""

    def __init__(self, values: Sequence[Any], shift: int | None = 0) -> None:
        self.values, self.shift = values, shift
        self.everything = (1 << len(values)) - 1
        self._derived: dict[tuple[object, ...], Tabulation] = {}
        self._choices: dict[object, Choices] = {}

    def derive(self, function: Callable[..., Any], *constants: Any) -> "Tabulation":
        key = (function, *constants, *map(type, constants))
        if (table := self._derived.get(key)) is None:
            if len(self._derived) > _MOST_DERIVED:
                self._derived.clear()
            shift = None
            if self.shift is not None and function in _SHIFTS and all(type(c) is int for c in constants):
                shift = function(self.shift, *constants)
            table = self._derived[key] = Tabulation(
                [function(value, *constants) for value in self.values], shift
            )
        return table

    def giving(self, result: object) -> Choices:
        if (choices := self._choices.get(result)) is None:
            bits = "".join("1" if value == result else "0" for value in reversed(self.values))
            choices = self._choices[result] = int(bits, 2)
        return choices


class Unknown:
    """One input of one run: the position that it has, and those that the run has not told from it."""

    __slots__ = ("alike", "position")

    def __init__(self, position: int, among: Choices) -> None:
        self.position, self.alike = position, among


class Symbolic:
    """Not a subclass of int, since C code would read one of those unnoticed."""

    __slots__ = ("table", "variable")

    def __init__(self, variable: Unknown, table: Tabulation) -> None:
        self.variable, self.table = variable, table

    def observe(self, function: Callable[..., Any] | None = None, *constants: Any) -> Any:
        """The plain value, or a function of it. The variable keeps only the inputs that give the same."""
        table = self.table.derive(function, *constants) if function else self.table
        result = table.values[self.variable.position]
        self.variable.alike &= table.giving(result)
        return result

    def apply(self, function: Callable[..., Any], *constants: Any) -> Any:
        try:
            return Symbolic(self.variable, self.table.derive(function, *constants))
        except (ArithmeticError, TypeError, ValueError):  # It fails for some input, so go on with this one.
            return function(self.observe(), *constants)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.table.values[self.variable.position])

    def __bool__(self) -> bool:
        return bool(self.observe(bool))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.observe(), name)

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        return np.array(self.observe(), dtype)

    def __reduce_ex__(self, protocol: object) -> Any:
        return self.__class__, (self.observe(),)

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return divmod(other, self.observe())


def plain(value: Any) -> Any:
    return value.observe() if type(value) is Symbolic else value


def first(choices: Choices) -> int:
    return (choices & -choices).bit_length() - 1


def members(choices: Choices) -> list[int]:
    return [position for position in range(choices.bit_length()) if choices >> position & 1]


def subtract(region: Region, part: Region) -> Iterator[Region]:
    """Regions that do not overlap, and with `part` make up `region`."""
    for axis, (whole, taken) in enumerate(zip(region, part)):
        if whole != taken:
            yield (*part[:axis], whole & ~taken, *region[axis + 1 :])


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda right, left: function(left, right)


def _binary(function: Callable[[Any, Any], Any], method: Callable[..., Any]) -> Callable[..., Any]:
    def run(self: Symbolic, other: Any) -> Any:
        other = plain(other)
        if type(other) in (int, float, bool):
            return method(self, function, other)
        return function(self.observe(), other)

    return run


def _unary(function: Callable[..., Any], method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *constants: method(self, function, *map(plain, constants))


def _on_plain(self: Symbolic, function: Callable[..., Any], *constants: Any) -> Any:
    return function(self.observe(), *constants)


def _define_operators() -> None:
    methods: dict[str, Callable[..., Any]] = {}
    for name in ("add", "sub", "mul", "floordiv", "truediv", "mod", "and", "or", "xor", "rshift"):
        function = getattr(operator, f"__{name}__")
        methods[name] = _binary(function, Symbolic.apply)
        methods[f"r{name}"] = _binary(function if name == "add" else _reflected(function), Symbolic.apply)
    for name in ("pow", "lshift"):  # Their tables could be huge.
        function = getattr(operator, name)
        methods[name], methods[f"r{name}"] = (
            _binary(function, _on_plain),
            _binary(_reflected(function), _on_plain),
        )
    for name in ("eq", "ne", "lt", "le", "gt", "ge"):
        methods[name] = _binary(getattr(operator, name), Symbolic.observe)
    for function in (
        operator.neg,
        operator.pos,
        operator.invert,
        abs,
        round,
        math.floor,
        math.ceil,
        math.trunc,
    ):
        methods[function.__name__] = _unary(function, Symbolic.apply)
    for function in (float, complex, operator.index, hash, str, repr, format):
        methods[function.__name__] = _unary(function, _on_plain)
    methods["int"] = _unary(int, Symbolic.observe)
    for name, method in methods.items():
        setattr(Symbolic, f"__{name}__", method)


_SHIFTS = (operator.add, operator.sub, int)
_define_operators()
