"""A model's values from JSON. Each is checked against its type, since an archive may hold anything."""

from playproof._errors import BadInput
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
)
from playproof._record.screens import PIXELS
from playproof._store.claims import Json
from playproof.model._pictures import _nonzero_digits


def decode(kind: Type, data: Json) -> Value:
    match kind, data:
        case Many(item), list():
            return tuple(decode(item, each) for each in data)
        case Fixed(items), list() if len(data) == len(items):
            return tuple(map(decode, items, data))
        case Maybe(item), _:
            return None if data is None else decode(item, data)
        case RecordType(), dict() if data.keys() == kind.fields.keys():
            return tuple(decode(field, data[name]) for name, field in kind.fields.items())
        case EnumType(), str() if data in kind.members:
            return kind.members.index(data)
        case _, [str(), str()] if kind == PICTURE:
            mask, colours = map(_number, data)
            if not mask >> 4 * PIXELS and mask == 15 * _nonzero_digits(mask) and colours & mask == colours:
                return mask, colours
        case _, bool() if kind == BOOL:
            return data
        case _, int() | str() if kind == INT and not isinstance(data, bool):
            return data if isinstance(data, int) else _number(data)
    raise BadInput(f"a stored start state does not fit the model: expected {kind}, found {str(data)[:40]}")


def _number(text: str) -> int:
    try:
        return int(text, 16)
    except ValueError:
        raise BadInput(f"a stored start state has {text[:40]!r} in place of a number") from None
