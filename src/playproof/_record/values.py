"""JSON from other people's files: parsing it quickly, and saying what is wrong with it."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from playproof._errors import BadInput

_FRAMES = re.compile(rb'"frame": ?(\[\[\[)[0-9]+(, ?)')
_WHOLE = re.compile(r"([+-]?[0-9]{1,18})(\.0*)?")
_WORD_BREAK = re.compile(r"[ -]|(?<=[a-z])(?=[A-Z])")
_MAX_CACHED_BYTES = 256


class Malformed(Exception):
    """A value is not what the format asks for. The caller knows where it stands."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line  # Within a JSON text of several lines.


@contextmanager
def located(place: str) -> Iterator[None]:
    """Turn a `Malformed` into a refusal that says where."""
    try:
        yield
    except Malformed as error:
        raise BadInput(f"{place}: {error}") from None


def shown(value: object) -> str:
    """Someone else's value, short and safe to print."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    text = ascii(value[:40] if isinstance(value, str) else value)
    return text if len(text) <= 40 else f"{text[:37]}..."


def whole_number(value: object) -> int | None:
    """From 43, 43.0, "43" or "43.0". None for anything else."""
    if isinstance(value, str):
        return int(found[1]) if (found := _WHOLE.fullmatch(value.strip())) else None
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    return value if type(value) is int else None


def with_plain_keys(fields: dict[str, Any]) -> dict[str, Any]:
    """`gameId`, `Game ID` and `GAME_ID` all become `game_id`. A key that is already plain comes first."""
    return {_plain_key(key): value for key, value in fields.items()} | fields


@lru_cache(maxsize=256)
def _plain_key(key: str) -> str:
    return _WORD_BREAK.sub("_", key.strip()).lower()


def parse_json(text: bytes) -> object:
    """Like `json.loads`, but the rows of pixels in a frame may come back as bytes."""
    try:
        return _with_lifted_frames(text)
    except (RecursionError, TypeError, ValueError):
        pass  # The plain parser decides, and names the right column.
    try:
        return json.loads(text.decode())
    except UnicodeDecodeError:
        raise Malformed("not UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise Malformed(
            f"not JSON ({error.msg.removesuffix(' at')} at column {error.colno})", error.lineno
        ) from None
    except (RecursionError, ValueError):
        raise Malformed("JSON that is nested too deeply or holds a huge number") from None


def _with_lifted_frames(text: bytes) -> object:
    """Nearly all of a recording is rows of pixels that it has shown before, so each is parsed once.

    The frames are cut out, and a NaN holds their place. Raises if the text is not laid out as usual.
    """
    if (found := _FRAMES.search(text)) is None:
        raise ValueError
    end, comma = text.index(b"]]]", found.end()), found[2]
    head, tail = text[: found.start(1)], text[end + 3 :]
    if b"NaN" in head or b"NaN" in tail:
        raise ValueError
    frames = [
        list(map(_pixel_row, frame.split(b"]%b[" % comma)))
        for frame in text[found.end(1) : end].split(b"]]%b[[" % comma)
    ]
    return json.loads(
        (head + b"NaN" + tail).decode(), parse_constant=lambda name: frames if name == "NaN" else float(name)
    )


@lru_cache(maxsize=1 << 15)
def _pixel_row(text: bytes) -> bytes:
    if len(text) > _MAX_CACHED_BYTES:
        raise ValueError
    return bytes(json.loads(f"[{text.decode()}]"))
