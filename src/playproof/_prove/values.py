"""A model's values as the JSON that claims hold."""

from playproof._language.model import Level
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
from playproof._verify.values import decode
from playproof.model._pictures import _TO_DIGITS

_LARGEST_PLAIN_BITS = 53


def stored_start(program: Program, level: Level, state: Fields) -> Start:
    return Start(*map(encode, (program.board, program.state, program.state), (*level, state)))


def loaded_start(program: Program, start: Start) -> tuple[Level, Fields]:
    level = Level(as_tuple(decode(program.board, start.board)), as_tuple(decode(program.state, start.fresh)))
    return level, as_tuple(decode(program.state, start.state))


def screen_digits(screen: Screen) -> str:
    return screen.translate(_TO_DIGITS).decode()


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
