"""Many 64 x 64 pictures, kept small by storing each distinct row once."""

import base64
import struct
import zlib

import numpy as np

from playproof._language.types import Drawing
from playproof._record.screens import COLOURS, SIDE
from playproof.model._pictures import _unpack

UNDRAWN = COLOURS

_ROWS = struct.Struct(f"{SIDE}s" * SIDE)


class _Numbering[Key](dict[Key, int]):
    def __missing__(self, key: Key) -> int:
        self[key] = len(self)
        return self[key]


class PictureTable:
    """A picture has one byte a pixel. The page looks up any of them without decoding the others."""

    def __init__(self) -> None:
        self._rows, self._pictures = _Numbering[bytes](), _Numbering[tuple[int, ...]]()

    def __copy__(self) -> "PictureTable":
        other = PictureTable()
        other._rows, other._pictures = _Numbering(self._rows), _Numbering(self._pictures)
        return other

    def add(self, picture: bytes) -> int:
        return self._pictures[tuple(map(self._rows.__getitem__, _ROWS.unpack(picture)))]

    def packed(self) -> dict[str, str]:
        """The rows, and each picture's 64 row numbers, deflated and in base 64."""
        parts = {"rows": b"".join(self._rows), "pictures": np.array(list(self._pictures), "<u4").tobytes()}
        return {name: deflated(data) for name, data in parts.items()}


def deflated(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data)).decode()


def pixels_of(picture: Drawing) -> bytes:
    """A model's drawing, with `UNDRAWN` where it has no colour."""
    mask, colours = (np.frombuffer(_unpack(number), np.uint8) for number in picture)
    return np.where(mask, colours, UNDRAWN).astype(np.uint8).tobytes()
