"""The decorators and values that every model is built from.

playproof reads a model file itself and never imports it. These definitions make the same file
ordinary Python too, so that editors, type checkers and debuggers work on it.
"""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple, cast, dataclass_transform

type Colour = int
type _Marker = Callable[..., Any]


class Box(NamedTuple):
    """A rectangle of pixels, from its top left corner."""

    x: int
    y: int
    width: int
    height: int


class Action(NamedTuple):
    """What the player did. `target` numbers the first of `targets` under a click, or is -1."""

    id: int
    x: int
    y: int
    target: int


@dataclass_transform(frozen_default=True)
def kind[T](cls: type[T]) -> type[T]:
    """Declare a type of object, or any other record."""
    return dataclasses.dataclass(frozen=True)(cls)


@dataclass_transform(frozen_default=True)
def board[T](cls: type[T]) -> type[T]:
    """Declare the record of all that stays fixed within a level."""
    return kind(cls)


@dataclass_transform(frozen_default=True)
def state[T](cls: type[T]) -> type[T]:
    """Declare the record of all that changes, hidden parts included."""
    return kind(cls)


def rule[F: _Marker](*, when: Callable[..., bool], ticks: int = 0) -> Callable[[F], F]:
    """Declare an effect on the state, applied when its guard holds: once, or once for each tick."""
    return lambda function: function


def undo[F: _Marker](*, key: int, remembers: Callable[..., bool] | None = None) -> Callable[[F], F]:
    """Declare the key that takes a step back, and what it makes of the present state and the earlier one."""
    return lambda function: function


def law[F: _Marker](*, when: Callable[..., bool]) -> Callable[[F], F]:
    """Declare an assertion about each step within a scope."""
    return lambda function: function


def rival[F: _Marker](*, of: _Marker, when: Callable[..., bool] | None = None) -> Callable[[F], F]:
    """Declare another version of a rule or goal that fits the record too."""
    return lambda function: function


def wins[F: _Marker](function: F) -> F:
    """Declare the condition that clears a level."""
    return function


def loses[F: _Marker](function: F) -> F:
    """Declare the condition that loses a level."""
    return function


def reveals[F: _Marker](function: F) -> F:
    """Declare how the frames of a step add to the board, in a world larger than the screen."""
    return function


def replace[T](record: T, /, **changes: object) -> T:
    """A copy of the record with some fields changed."""
    original = cast(Any, record)
    if isinstance(record, tuple):
        return cast(T, original._replace(**changes))
    return cast(T, dataclasses.replace(original, **changes))
