"""Finds what each pixel is to a model: the type of object there, and the field that it is drawn from."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from playproof._language.model import Model
from playproof._language.program import library_type
from playproof._language.types import (
    INT,
    Drawing,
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
from playproof._record.screens import SIDE, Grid, as_grid
from playproof.model import Box
from playproof.model._pictures import _nonzero_digits, _unpack

_MAX_LABELS = 255
_OFF_SCREEN = -4096


@dataclass(frozen=True)
class PixelLabel:
    """`kind` is a record's name, or empty. `field` is spelled as in the model: `state.player`."""

    kind: str
    field: str


class Labeller:
    """Maps hold a label's number for each pixel, or 0 for none."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._box = library_type("Box")
        self._numbers = {PixelLabel("", ""): 0}
        self._board: Fields | None = None

    @property
    def labels(self) -> tuple[PixelLabel, ...]:
        return tuple(self._numbers)

    def maps(self, board: Fields, state: Fields, drawn: Drawing) -> tuple[bytes, bytes]:
        """One map of the boxes that the model holds, and one of the fields that its drawing depends on."""
        program, draw = self._model.program, self._model.draw
        if board is not self._board:
            self._board, self._board_boxes = board, list(self._held("board", program.board, board))
            changes = [
                (label, draw(other, state)) for label, other in _without("board", program.board, board)
            ]
            self._board_fields = self._traced(drawn, changes, np.zeros((SIDE, SIDE), np.uint8))
        boxes = np.zeros((SIDE, SIDE), np.uint8)
        held = [*self._board_boxes, *self._held("state", program.state, state)]
        for label, (x, y, width, height) in sorted(held, key=lambda item: -item[1].width * item[1].height):
            boxes[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)] = self._number(label)
        changes = [(label, draw(board, other)) for label, other in _without("state", program.state, state)]
        return boxes.tobytes(), self._traced(drawn, changes, self._board_fields.copy()).tobytes()

    def _traced(self, drawn: Drawing, changes: list[tuple[PixelLabel, Drawing]], grid: Grid) -> Grid:
        """Gives each drawn pixel to the field that changes it and the fewest others."""
        mask, colours = drawn
        changed = [
            (label, _nonzero_digits((mask ^ other[0] | colours ^ other[1]) & mask))
            for label, other in changes
        ]
        for label, digits in sorted(changed, key=lambda item: -item[1].bit_count()):
            if digits:
                grid[as_grid(_unpack(digits)) > 0] = self._number(label)
        return grid

    def _held(self, role: str, record: RecordType, value: Fields) -> Iterator[tuple[PixelLabel, Box]]:
        for (name, kind), item in zip(record.fields.items(), value):
            yield from self._boxes(kind, item, PixelLabel("", f"{role}.{name}"))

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


def _without(role: str, record: RecordType, value: Fields) -> Iterator[tuple[PixelLabel, Fields]]:
    """The value with each field in turn emptied, or moved off the screen. A model can draw any value."""
    for position, (name, kind) in enumerate(record.fields.items()):
        item = kind.item if isinstance(kind, Many | Maybe) else kind
        named = isinstance(item, RecordType) and item is not library_type("Box")
        other = (*value[:position], _absent(kind), *value[position + 1 :])
        yield PixelLabel(str(item) if named else "", f"{role}.{name}"), other


def _absent(kind: Type) -> Value:
    if isinstance(kind, Fixed | RecordType):
        return tuple(map(_absent, components(kind)))
    return _OFF_SCREEN if kind == INT else blank(kind)
