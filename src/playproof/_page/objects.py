"""Finds what each pixel is to a model: the type of object there, and the field that it is drawn from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playproof._language.program import Program, library_type
from playproof._language.types import (
    INT,
    Fields,
    Fixed,
    Many,
    Maybe,
    RecordType,
    Type,
    Value,
    as_ints,
    as_tuple,
    blank,
    components,
)
from playproof._page.values import ValueTable
from playproof._record.screens import SIDE
from playproof.model import Box

_MAX_LABELS = 255
_OFF_SCREEN = -4096


class PixelLabel(NamedTuple):
    """`kind` is a record's name, or empty. `field` is spelled as in the model: `state.player`."""

    kind: str
    field: str


class EmptiedField(NamedTuple):
    """The page draws the model with this value in one field, to see which pixels come from that field."""

    role: str
    position: int
    value_row: int
    label: int


class Labeller:
    """Maps hold a label's number for each pixel, or 0 for none."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._box = library_type("Box")
        self._numbers = {PixelLabel("", ""): 0}
        self._latest: dict[str, tuple[Value, list[tuple[PixelLabel, Box]]]] = {}
        self._map: tuple[list[tuple[PixelLabel, Box]], bytes] = [], bytes(SIDE * SIDE)

    @property
    def labels(self) -> tuple[PixelLabel, ...]:
        return tuple(self._numbers)

    def boxes(self, board: Fields, state: Fields) -> bytes:
        """A map of the boxes that the model holds, the smallest on top."""
        program = self._program
        held = [*self._held("board", program.board, board), *self._held("state", program.state, state)]
        if held != self._map[0]:
            boxes = np.zeros((SIDE, SIDE), np.uint8)
            for label, (x, y, width, height) in sorted(
                held, key=lambda item: -item[1].width * item[1].height
            ):
                boxes[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)] = self._number(label)
            self._map = held, boxes.tobytes()
        return self._map[1]

    def emptied(self, values: ValueTable) -> Iterator[EmptiedField]:
        for role, record in (("board", self._program.board), ("state", self._program.state)):
            for position, (name, kind) in enumerate(record.written_fields.items()):
                item = kind.item if isinstance(kind, Many | Maybe) else kind
                named = isinstance(item, RecordType) and item is not self._box
                label = self._number(PixelLabel(str(item) if named else "", f"{role}.{name}"))
                yield EmptiedField(role, position, values.add(kind, _absent(kind)), label)

    def _held(self, role: str, record: RecordType, value: Fields) -> Iterator[tuple[PixelLabel, Box]]:
        """Most fields are as they were at the step before."""
        for (name, kind), item in zip(record.written_fields.items(), value):
            field = f"{role}.{name}"
            if field not in self._latest or self._latest[field][0] != item:
                self._latest[field] = item, list(self._boxes(kind, item, PixelLabel("", field)))
            yield from self._latest[field][1]

    def _boxes(self, kind: Type, value: Value, label: PixelLabel) -> Iterator[tuple[PixelLabel, Box]]:
        if kind is self._box:
            yield label, Box(*as_ints(value))
        elif isinstance(kind, Maybe) and value is not None:
            yield from self._boxes(kind.item, value, label)
        elif isinstance(kind, Many) and components(kind.item):
            for item in as_tuple(value):
                yield from self._boxes(kind.item, item, label)
        elif isinstance(kind, Fixed | RecordType):
            inner = PixelLabel(kind.name, label.field) if isinstance(kind, RecordType) else label
            for part, item in zip(components(kind), as_tuple(value)):
                yield from self._boxes(part, item, inner)

    def _number(self, label: PixelLabel) -> int:
        if len(self._numbers) <= _MAX_LABELS:
            self._numbers.setdefault(label, len(self._numbers))
        return self._numbers.get(label, 0)


def _absent(kind: Type) -> Value:
    """Empty, or off the screen. A model can draw any value."""
    if isinstance(kind, Fixed | RecordType):
        return tuple(map(_absent, components(kind)))
    return _OFF_SCREEN if kind == INT else blank(kind)
