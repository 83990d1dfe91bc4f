"""A model's values as JSON. Reading checks the type, since an archive may hold anything."""

from playproof._errors import BadInput
from playproof._language.model import EVERY_PIXEL, Level
from playproof._language.program import Program
from playproof._language.types import (
    BOOL,
    PICTURE,
    EnumType,
    Fields,
    Fixed,
    Many,
    Maybe,
    RecordType,
    Type,
    Value,
    as_int,
    as_ints,
    as_tuple,
)
from playproof._record.screens import Screen
from playproof._store.claims import Json, Start
from playproof.model._pictures import _FROM_DIGITS, _TO_DIGITS, _nonzero_digits

_LARGEST_PLAIN_BITS = 53


def stored_start(program: Program, level: Level, state: Fields) -> Start:
    return Start(*map(encode, (program.board, program.state, program.state), (*level, state)))


def loaded_start(program: Program, start: Start) -> tuple[Level, Fields]:
    level = Level(as_tuple(decode(program.board, start.board)), as_tuple(decode(program.state, start.fresh)))
    return level, as_tuple(decode(program.state, start.state))


def screen_digits(screen: Screen) -> str:
    return screen.translate(_TO_DIGITS).decode()


def screen_of(digits: str) -> Screen:
    return digits.encode().translate(_FROM_DIGITS)


def encode(kind: Type, value: Value) -> Json:
    match kind:
        case Many(item):
            return [encode(item, each) for each in as_tuple(value)]
        case Fixed(items):
            return list(map(encode, items, as_tuple(value)))
        case Maybe(item):
            return None if value is None else encode(item, value)
        case RecordType():
            return {
                name: encode(field, each) for (name, field), each in zip(kind.fields.items(), as_tuple(value))
            }
        case EnumType():
            return kind.members[as_int(value)]
    if kind == PICTURE:
        return [hex(number) for number in as_ints(value)]
    whole = as_int(value)
    return bool(whole) if kind == BOOL else hex(whole) if whole.bit_length() > _LARGEST_PLAIN_BITS else whole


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
            if 0 <= mask <= EVERY_PIXEL and mask == 15 * _nonzero_digits(mask) and colours & mask == colours:
                return mask, colours
        case _, bool() if kind == BOOL:
            return data
        case _, int() | str() if str(kind) == "int" and not isinstance(data, bool):
            return data if isinstance(data, int) else _number(data)
    raise BadInput(f"a stored start state does not fit the model: expected {kind}, found {str(data)[:40]}")


def _number(text: str) -> int:
    try:
        return int(text, 16)
    except ValueError:
        raise BadInput(f"a stored start state has {text[:40]!r} in place of a number") from None
