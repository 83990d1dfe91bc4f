"""One screen, from a JSON grid or an image."""

import io
import json

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from playproof._errors import BadInput
from playproof._record.layouts import in_toolkit_layout
from playproof._record.palette import PALETTE
from playproof._record.rows import parse_screen
from playproof._record.screens import COLOURS, SIDE, Screen
from playproof._record.values import located

_FORMATS = ("PNG", "GIF", "BMP", "WEBP", "TIFF", "JPEG")
_MAX_SCALE = 64

type _Pixels = NDArray[np.uint32]


def parse_screen_file(data: bytes, name: str) -> Screen:
    """An image has the official palette, at any whole scale. Of several frames in JSON, the last is taken."""
    try:
        pixels = _pixels(Image.open(io.BytesIO(data), formats=_FORMATS), name)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        if isinstance(error, UnidentifiedImageError) and not data.startswith(b"\x89PNG"):
            return _from_json(data, name)
        raise BadInput(f"{name} is a damaged PNG or other image ({error})") from None
    if (cells := _cells(pixels)) is None:
        raise BadInput(f"{name} {_fault(pixels)}")
    codes = [f"{colour:06X}" for colour in cells.ravel().tolist()]
    if stranger := next((code for code in codes if code not in PALETTE), None):
        y, x = divmod(codes.index(stranger), SIDE)
        raise BadInput(
            f"{name} has the colour #{stranger} at x {x}, y {y}, which is not in the ARC-AGI-3 palette"
        )
    return bytes(map(PALETTE.index, codes))


def _from_json(data: bytes, name: str) -> Screen:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError) as error:
        reason = error if isinstance(error, json.JSONDecodeError) else "it is not text of a usual kind"
        raise BadInput(f"{name} is neither a PNG nor JSON ({reason})") from None
    with located(f"{name} is not a screen"):
        frames = in_toolkit_layout(value if isinstance(value, dict) else {"frame": value}).get("frame")
        return parse_screen(frames[-1] if frames and isinstance(frames, list) else frames)


def _pixels(image: Image.Image, name: str) -> _Pixels:
    """Each as 0xRRGGBB."""
    if image.format in ("JPEG", "MPO"):
        raise BadInput(
            f"{name} is a JPEG, whose compression changes colours: save the screen itself as a PNG"
        )
    if max(image.size) > _MAX_SCALE * SIDE:
        raise BadInput(f"{name} {_wrong_size(*image.size)}")
    if (count := getattr(image, "n_frames", 1)) > 1 and image.format != "PNG":
        raise BadInput(f"{name} is an animation of {count} frames: save one of them as a PNG")
    channels = np.asarray(image.convert("RGB"), dtype=np.uint32)
    pixels: _Pixels = channels @ np.array([1 << 16, 1 << 8, 1], dtype=np.uint32)
    return pixels


def _cells(pixels: _Pixels) -> _Pixels | None:
    """None unless the image is 64 by 64 plain squares."""
    scale = len(pixels) // SIDE
    if not scale or pixels.shape != (scale * SIDE,) * 2:
        return None
    cells = pixels[::scale, ::scale]
    return cells if (pixels.reshape(SIDE, scale, SIDE, scale) == cells[:, None, :, None]).all() else None


def _fault(pixels: _Pixels) -> str:
    height, width = pixels.shape
    if found := _within_border(pixels):
        left, top, side = found
        size = f"of {left} pixels " if left == top == width - side - left == height - side - top else ""
        return f"has a border {size}round the screen: crop it to {side} x {side}, from x {left}, y {top}"
    if width != height or width % SIDE:
        return _wrong_size(width, height)
    scale = width // SIDE
    if len(np.unique(pixels)) > 2 * COLOURS:
        cause = "its colours are blended, so scale it without smoothing, and never save it as a JPEG"
    else:
        cause = "save it without smoothing, a border, grid lines or text"
    return f"is not made of plain {scale} x {scale} squares: {cause}"


def _within_border(pixels: _Pixels) -> tuple[int, int, int] | None:
    """The left, top and side of a screen that a plain border surrounds.

    A screen's own edge may have the border's colour, so the middle of the image is tried too.
    """
    height, width = pixels.shape
    inked = pixels != pixels[0, 0]
    rows, columns = np.flatnonzero(inked.any(1)), np.flatnonzero(inked.any(0))
    if not len(rows):
        return None
    for side in range(min(height, width) // SIDE * SIDE, 0, -SIDE):
        for left, top in ((width - side) // 2, (height - side) // 2), (int(columns[0]), int(rows[0])):
            holds_all = (
                left <= columns[0] <= columns[-1] < left + side and top <= rows[0] <= rows[-1] < top + side
            )
            if holds_all and _cells(pixels[top : top + side, left : left + side]) is not None:
                return (left, top, side) if left + side <= width and top + side <= height else None
    return None


def _wrong_size(width: int, height: int) -> str:
    return (
        f"is {width} x {height}: expected a square of 1 to {_MAX_SCALE} times {SIDE} pixels, "
        "with no border, grid lines or text"
    )
