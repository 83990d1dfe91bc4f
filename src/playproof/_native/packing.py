"""Values as bytes, in the format of values.h and pictures.h."""

import io

import numpy as np

from playproof._language.types import (
    PICTURE,
    Fixed,
    Many,
    Maybe,
    RecordType,
    Type,
    Value,
    as_int,
    as_ints,
    as_tuple,
    components,
)
from playproof._native.status import TOO_LARGE, NeedsPython
from playproof._record.screens import SIDE
from playproof.model._pictures import _pack, _unpack

_UNDRAWN = 255


def machine_number(value: Value) -> int:
    if not -(1 << 63) < (number := int(as_int(value))) < 1 << 63:
        raise NeedsPython(TOO_LARGE)
    return number


def pack(kind: Type, value: Value) -> bytes:
    if isinstance(kind, Many):
        items = as_tuple(value)
        return _number(len(items)) + b"".join(pack(kind.item, item) for item in items)
    if isinstance(kind, Maybe):
        return _number(0) if value is None else _number(1) + pack(kind.item, value)
    if isinstance(kind, Fixed | RecordType):
        return b"".join(map(pack, components(kind), as_tuple(value)))
    if kind == PICTURE:
        box, pixels = drawn_part(value)
        return b"".join(map(_number, box)) + pixels
    return _number(machine_number(value))


def unpack(kind: Type, stream: io.BytesIO) -> Value:
    if isinstance(kind, Many):
        return tuple(unpack(kind.item, stream) for _ in range(_read_number(stream)))
    if isinstance(kind, Maybe):
        return unpack(kind.item, stream) if _read_number(stream) else None
    if isinstance(kind, Fixed | RecordType):
        return tuple(unpack(part, stream) for part in components(kind))
    return _read_picture(stream) if kind == PICTURE else _read_number(stream)


def drawn_part(picture: Value) -> tuple[tuple[int, int, int, int], bytes]:
    """The least box that holds all that is drawn, and its pixels row by row."""
    mask, colours = (np.frombuffer(_unpack(part), np.uint8).reshape(SIDE, SIDE) for part in as_ints(picture))
    rows, columns = np.nonzero(mask)
    if not len(rows):
        return (0, 0, 0, 0), b""
    left, top, right, bottom = map(int, (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1))
    pixels = np.where(mask, colours, np.uint8(_UNDRAWN))[top:bottom, left:right]
    return (left, top, right - left, bottom - top), pixels.tobytes()


def _read_picture(stream: io.BytesIO) -> Value:
    x, y, width, height = (_read_number(stream) for _ in range(4))
    screen = np.full((SIDE, SIDE), _UNDRAWN, np.uint8)
    pixels = np.frombuffer(stream.read(width * height), np.uint8)
    screen[y : y + height, x : x + width] = pixels.reshape(height, width)
    mask = (screen != _UNDRAWN) * np.uint8(15)
    return _pack(mask.tobytes()), _pack((screen & mask).tobytes())


def _number(number: int) -> bytes:
    bits, packed = number << 1 ^ number >> 63, bytearray()
    while bits > 127:
        packed.append(bits & 127 | 128)
        bits >>= 7
    return bytes([*packed, bits])


def _read_number(stream: io.BytesIO) -> int:
    bits = shift = 0
    while (byte := stream.read(1)[0]) > 127:
        bits, shift = bits | (byte & 127) << shift, shift + 7
    bits |= byte << shift
    return bits >> 1 ^ -(bits & 1)
