"""A model's boards and states, as the page's scripts read them."""

from collections.abc import Iterable
from itertools import repeat

from playproof._language.types import BOOL, PICTURE, Many, Maybe, Type, Value, as_ints, components
from playproof._record.screens import PIXELS, SIDE
from playproof.model._pictures import _unpack

LARGEST_EXACT = 2**53 - 1
"""JavaScript's numbers are exact up to here. Larger ones are held as BigInt."""

type TableRow = int | str | tuple[int, ...] | None


class ValueTable:
    """Each distinct value is one row, and a tuple lists its items' rows. `readValues` reverses this.

    So a long record costs little, even if each state holds all the earlier ones for undo.
    """

    def __init__(self) -> None:
        self._numbers: dict[tuple[type, TableRow], int] = {}
        # Steps share most of their tuples, and to hash one is to walk all of it.
        self._seen: dict[tuple[int, Type], tuple[Value, int]] = {}

    @property
    def rows(self) -> list[TableRow]:
        return [row for _, row in self._numbers]

    def add(self, kind: Type, value: Value) -> int:
        key = id(value), kind
        if key not in self._seen:
            row = self._row(kind, value)
            self._seen[key] = value, self._numbers.setdefault((type(row), row), len(self._numbers))
        return self._seen[key][1]

    def _row(self, kind: Type, value: Value) -> TableRow:
        if value is None:
            return None
        kind = kind.item if isinstance(kind, Maybe) else kind
        if isinstance(value, tuple):
            if kind == PICTURE:
                return picture_text(value)
            return tuple(self.add(*pair) for pair in typed_items(kind, value))
        if kind == BOOL:
            return bool(value)
        return int(value) if abs(value) <= LARGEST_EXACT else f"{value:+#x}"


def typed_items(kind: Type, items: tuple[Value, ...]) -> Iterable[tuple[Type, Value]]:
    return zip(repeat(kind.item) if isinstance(kind, Many) else components(kind), items)


def picture_text(picture: tuple[Value, ...]) -> str:
    """Its rows as `sprite` takes them, joined by slashes."""
    mask, colours = map(_unpack, as_ints(picture))
    digits = "".join(f"{colour:x}" if drawn else "." for drawn, colour in zip(mask, colours))
    return "/".join(digits[at : at + SIDE].rstrip(".") for at in range(0, PIXELS, SIDE)).rstrip("/")
