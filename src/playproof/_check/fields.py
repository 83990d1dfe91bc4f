"""The innermost fields of a state, such as `porter.x`, read and replaced one at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from playproof._language.types import Fields, RecordType, Type, Value, as_tuple


class FieldPath(NamedTuple):
    names: tuple[str, ...]
    positions: tuple[int, ...]
    type: Type

    def __str__(self) -> str:
        return ".".join(self.names)

    def of(self, state: Fields) -> Value:
        value: Value = state
        for position in self.positions:
            value = as_tuple(value)[position]
        return value

    def replaced(self, state: Fields, value: Value) -> Fields:
        first, *rest = self.positions
        if rest:
            value = self._replace(positions=tuple(rest)).replaced(as_tuple(state[first]), value)
        return (*state[:first], value, *state[first + 1 :])


def field_paths(record: RecordType) -> Iterator[FieldPath]:
    for position, (name, kind) in enumerate(record.written_fields.items()):
        if isinstance(kind, RecordType):
            for inner in field_paths(kind):
                yield FieldPath((name, *inner.names), (position, *inner.positions), inner.type)
        else:
            yield FieldPath((name,), (position,), kind)
