"""The numbered lines of a file that may be gzipped, oversized or cut short."""

import codecs
import stat
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from playproof._errors import BadInput
from playproof._record import limits

_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_WINDOW = 16 + zlib.MAX_WBITS
_MAX_TRAILER_ZEROS = 9
# Deflate expands at most about a thousandfold, so one chunk unpacks to about 16 MB at worst.
_CHUNK_BYTES = 1 << 14


class Line(NamedTuple):
    """`ended` is false for a last line with no line break, which may have been cut short."""

    number: int
    text: bytes
    ended: bool


class Unpacked:
    """The text of a file. Its size is checked at once, so a gzip bomb is refused before any parsing."""

    def __init__(self, data: bytes, name: str) -> None:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # As PowerShell saves text.
            data = data.decode("utf-16", errors="replace").encode()
        if b"\n" not in data and not data.startswith(_GZIP_MAGIC):  # As spreadsheets on a Mac end lines.
            data = data.replace(b"\r", b"\n")
        self._data, self._name = data, name
        self.gzipped = data.startswith(_GZIP_MAGIC)
        self.whole_members_end = 0
        self.size = breaks = 0
        for chunk in self._chunks():
            self.size += len(chunk)
            breaks += chunk.count(b"\n")
            if self.size > limits.MAX_BYTES:
                raise BadInput(f"{name} holds more than the limit of {limits.MAX_BYTES >> 20} MB of text")
            if breaks > limits.MAX_LINES:
                raise BadInput(f"{name} has more than the limit of {limits.MAX_LINES:,} lines")

    @property
    def torn(self) -> bool:
        """Whether the gzip data stops inside a member."""
        return self.gzipped and self.whole_members_end < len(self._data.rstrip(b"\0"))

    def lines(self) -> Iterator[Line]:
        """The lines that are not blank, stripped of white space and byte order marks."""
        number, pending = 1, bytearray()
        for chunk in self._chunks():
            *finished, rest = chunk.split(b"\n")
            for part in finished:
                if text := self._tidy(pending + part, number):
                    yield Line(number, text, ended=True)
                number, pending = number + 1, bytearray()
            pending += rest
            self._check_length(pending, number)
        if text := self._tidy(pending.rstrip(b"\0"), number):
            yield Line(number, text, ended=False)

    def _tidy(self, text: bytearray, number: int) -> bytes:
        self._check_length(text, number)
        return bytes(text.removeprefix(codecs.BOM_UTF8).strip())

    def _check_length(self, text: bytearray, number: int) -> None:
        if len(text) > limits.MAX_LINE_BYTES:
            raise BadInput(
                f"{self._name}, line {number}: longer than the limit of {limits.MAX_LINE_BYTES >> 20} MB"
            )

    def _chunks(self) -> Iterator[bytes]:
        if self.gzipped:
            return self._members()
        return (self._data[start : start + _CHUNK_BYTES] for start in range(0, len(self._data), _CHUNK_BYTES))

    def _members(self) -> Iterator[bytes]:
        # A power cut can leave zeros where the last write should have been. A whole member ends in
        # a few zeros too, so the padding is known only once a member has ended.
        zeros = len(self._data.rstrip(b"\0"))
        data = memoryview(self._data)[: zeros + _MAX_TRAILER_ZEROS]
        position = member_start = members = 0
        member = zlib.decompressobj(_GZIP_WINDOW)
        while position < (zeros if member_start == position else len(data)):
            packed = data[position : position + _CHUNK_BYTES]
            try:
                yield member.decompress(packed)
            except zlib.error as error:
                if len(data) < len(self._data) and position + len(packed) > zeros:
                    return
                raise BadInput(
                    f"{self._name}: the gzip data after byte {position:,} is damaged ({error})"
                ) from None
            position += len(packed) - len(member.unused_data)
            if member.eof:
                self.whole_members_end = max(self.whole_members_end, position)
                member_start, members, member = position, members + 1, zlib.decompressobj(_GZIP_WINDOW)
            if members > limits.MAX_LINES:
                raise BadInput(f"{self._name} has more than the limit of {limits.MAX_LINES:,} gzip members")


def read_file(path: Path) -> bytes:
    """The bytes of an ordinary file within the limit of size."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadInput(f"{path} is not a file")
        if status.st_size > limits.MAX_BYTES:
            raise BadInput(f"{path} is larger than the limit of {limits.MAX_BYTES >> 20} MB")
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
