"""Actions, regions and a model's values as the short text that authors type and read."""

import re
from collections.abc import Iterable
from itertools import groupby

import numpy as np

from playproof._errors import BadInput
from playproof._language.types import (
    PICTURE,
    Drawing,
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
from playproof._record.actions import parse_action
from playproof._record.screens import PIXELS, SIDE, Screen
from playproof._record.steps import CLICK_ID, RESET, Action
from playproof._record.values import Malformed
from playproof._workbench.reply import UNKNOWN, Pixels
from playproof.model import Box
from playproof.model._pictures import _unpack

MAX_BATCH = 1000
WHOLE_SCREEN = Box(0, 0, SIDE, SIDE)

_CLICK = re.compile(r"\b(?:click|action6|6)[\s,(]+(\d+)[\s,]+(\d+)\)?", re.IGNORECASE)
_REPEATED = re.compile(r"(.+)x([1-9][0-9]{0,3})")


def read_batch(text: str) -> tuple[Action, ...]:
    """From `1 4x3 6,10,20 reset`. What `check` prints, such as `ACTION1, click (10, 20)`, is read too."""
    batch: list[Action] = []
    for word in filter(None, (word.strip(",;") for word in _CLICK.sub(r"6,\1,\2", text).split())):
        repeated = _REPEATED.fullmatch(word)
        try:
            batch += [parse_action(repeated[1] if repeated else word)] * (int(repeated[2]) if repeated else 1)
        except Malformed as error:
            raise BadInput(
                f"cannot read the action {word!r:.40}: {error}. Write them as in `1 4x3 6,10,20 reset`"
            ) from None
        if len(batch) > MAX_BATCH:
            break
    if not 0 < len(batch) <= MAX_BATCH:
        raise BadInput(f"a batch has from 1 to {MAX_BATCH:,} actions")
    return tuple(batch)


def batch_text(actions: Iterable[Action]) -> str:
    words = []
    for action, run in groupby(actions):
        word = f"6,{action.x},{action.y}" if action.id == CLICK_ID else str(action.id)
        times = len(list(run))
        words.append(("reset" if action == RESET else word) + (f"x{times}" if times > 1 else ""))
    return " ".join(words)


def read_region(text: str | None) -> Box:
    if not text:
        return WHOLE_SCREEN
    if found := re.fullmatch(r"\s*" + r"[\s,]+".join([r"([0-9]{1,3})"] * 4) + r"\s*", text):
        x, y, width, height = map(int, found.groups())
        if x < SIDE and y < SIDE and width and height:
            return Box(x, y, min(width, SIDE - x), min(height, SIDE - y))
    raise BadInput(f"{text!r:.40} is not a region of the screen: write x,y,width,height, as in 8,8,16,16")


def read_digits(text: str) -> Screen:
    digits = "".join(text.split())
    if not re.fullmatch(f"[0-9a-fA-F]{{{PIXELS}}}", digits):
        raise BadInput(f"a screen is {SIDE} lines of {SIDE} hexadecimal digits")
    return bytes(int(digit, 16) for digit in digits)


def as_pixels(screen: Screen) -> Pixels:
    return np.frombuffer(screen, np.int8).reshape(SIDE, SIDE)


def drawn_pixels(picture: Drawing) -> Pixels:
    mask, colours = (as_pixels(_unpack(number)) for number in picture)
    return np.where(mask, colours, np.int8(UNKNOWN))


def pixel_rows(pixels: Pixels) -> list[str]:
    """A hexadecimal digit a pixel, and a dot where it is unknown, as `sprite` takes them."""
    return ["".join("0123456789abcdef."[colour] for colour in row) for row in pixels.tolist()]


def value_text(kind: Type, value: Value) -> str:
    """As the model would write it. A picture gives only its size."""
    match kind:
        case Maybe(item) if value is not None:
            return value_text(item, value)
        case Many(item):
            return _tuple_text([value_text(item, each) for each in as_tuple(value)])
        case Fixed(items):
            return _tuple_text(list(map(value_text, items, as_tuple(value))))
        case RecordType():
            return f"{kind.name}({', '.join(map(value_text, kind.written_fields.values(), as_tuple(value)))})"
        case EnumType():
            return f"{kind.name}.{kind.members[as_int(value)]}"
    if kind == PICTURE:
        return f"<{as_ints(value)[0].bit_count() // 4} pixels>"
    return hex(value) if isinstance(value, int) and value.bit_length() > 64 else str(value)


def _tuple_text(items: list[str]) -> str:
    return f"({', '.join(items)}{',' * (len(items) == 1)})"


def value_data(kind: Type, value: Value) -> object:
    """For JSON: a record by its fields, an enum member by its name, and a picture as rows of digits."""
    match kind:
        case Maybe(item) if value is not None:
            return value_data(item, value)
        case Many(item):
            return [value_data(item, each) for each in as_tuple(value)]
        case Fixed(items):
            return list(map(value_data, items, as_tuple(value)))
        case RecordType():
            return dict(
                zip(kind.written_fields, map(value_data, kind.written_fields.values(), as_tuple(value)))
            )
        case EnumType():
            return kind.members[as_int(value)]
    if kind == PICTURE:
        mask, colours = as_ints(value)
        return pixel_rows(drawn_pixels((mask, colours)))
    return hex(value) if isinstance(value, int) and value.bit_length() > 64 else value


def fields_text(record: RecordType, value: Fields, limit: int) -> list[str]:
    lines = (
        f"  {name} = {value_text(kind, item)}"
        for (name, kind), item in zip(record.written_fields.items(), value)
    )
    return [line if len(line) <= limit else f"{line[:limit]} ..." for line in lines]
