"""Drawing. `Picture.lean` defines the same operations on the same two numbers.

The runner passes records as plain tuples, so these functions unpack instead of naming fields.
"""

from functools import lru_cache
from typing import NamedTuple

from playproof.model._core import Box, Colour

_SIDE = 64
_ROW_BITS = 4 * _SIDE
_ONES = ((1 << _ROW_BITS * _SIDE) - 1) // 15
_TO_DIGITS = bytes.maketrans(bytes(range(16)), b"0123456789abcdef")
_FROM_DIGITS = bytes.maketrans(b"0123456789abcdef", bytes(range(16)))


class Picture(NamedTuple):
    """A screen, perhaps partly undrawn. Pixel (x, y) is hexadecimal digit 64 y + x of both numbers."""

    mask: int
    colours: int


def fill(box: Box, colour: Colour) -> Picture:
    """A rectangle of one colour, clipped to the screen. A colour outside 0 to 15 draws nothing."""
    return _painted(_ones(*box), colour)


def stack(layers: tuple[Picture, ...]) -> Picture:
    """The layers drawn in order, so the last ends up on top."""
    mask = colours = 0
    for layer_mask, layer_colours in layers:
        mask |= layer_mask
        colours = (colours | layer_mask) ^ layer_mask | layer_colours
    return Picture(mask, colours)


def crop(picture: Picture, box: Box) -> Picture:
    """The part of the picture inside the box, left where it is."""
    return _within(picture, _ones(*box) * 15)


def shift(picture: Picture, dx: int, dy: int) -> Picture:
    """The picture moved right by `dx` and down by `dy`. What leaves the screen is lost."""
    mask, colours = crop(picture, Box(-dx, -dy, _SIDE, _SIDE))
    if not mask:
        return Picture(0, 0)
    bits = 4 * dx + _ROW_BITS * dy
    return Picture(mask << bits, colours << bits) if bits >= 0 else Picture(mask >> -bits, colours >> -bits)


def erase(picture: Picture, cover: Picture) -> Picture:
    """The picture, undrawn wherever `cover` is drawn."""
    return _within(picture, _ONES * 15 ^ cover[0])


def only(picture: Picture, colour: Colour) -> Picture:
    """The pixels of the picture that have this colour."""
    if not 0 <= colour < 16:
        return Picture(0, 0)
    return _within(picture, (_ONES ^ _nonzero_digits(picture[1] ^ _ONES * colour)) * 15)


def tint(picture: Picture, colour: Colour) -> Picture:
    """The picture's shape in one colour."""
    return _painted(picture[0] & _ONES, colour)


def pixel(picture: Picture, x: int, y: int) -> Colour:
    """The colour at a pixel, or -1 where it is undrawn or off the screen."""
    if not (0 <= x < _SIDE and 0 <= y < _SIDE):
        return -1
    mask, colours = picture
    bits = 4 * x + _ROW_BITS * y
    return colours >> bits & 15 if mask >> bits & 15 else -1


def sprite(*rows: str) -> Picture:
    """A picture at the top left: a string a row, a hexadecimal digit a pixel, and `.` for undrawn."""
    if len(rows) > _SIDE or any(
        len(row) > _SIDE or set(row) - set("0123456789abcdefABCDEF.") for row in rows
    ):
        raise ValueError("a sprite is at most 64 rows of at most 64 hexadecimal digits or dots")
    digits = "".join(row.ljust(_SIDE, ".") for row in rows)[::-1] or "."
    mask = "".join("0" if digit == "." else "f" for digit in digits)
    return Picture(int(mask, 16), int(digits.replace(".", "0"), 16))


def _painted(ones: int, colour: Colour) -> Picture:
    return Picture(ones * 15, ones * colour) if 0 <= colour < 16 else Picture(0, 0)


def _within(picture: Picture, mask: int) -> Picture:
    return Picture(picture[0] & mask, picture[1] & mask)


@lru_cache(maxsize=8192)
def _ones(x: int, y: int, width: int, height: int) -> int:
    left, top, right, bottom = (min(max(edge, 0), _SIDE) for edge in (x, y, x + width, y + height))
    if right <= left or bottom <= top:
        return 0
    row = ((1 << 4 * right) - (1 << 4 * left)) // 15
    return row * (((1 << _ROW_BITS * bottom) - (1 << _ROW_BITS * top)) // ((1 << _ROW_BITS) - 1))


def _nonzero_digits(number: int) -> int:
    return (number | number >> 1 | number >> 2 | number >> 3) & _ONES


def _pack(digits: bytes) -> int:
    return int(digits.translate(_TO_DIGITS)[::-1], 16)


def _unpack(number: int) -> bytes:
    return f"{number:0{_SIDE * _SIDE}x}".encode()[::-1].translate(_FROM_DIGITS)
