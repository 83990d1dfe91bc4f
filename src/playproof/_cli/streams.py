"""Standard streams whose reader may go away, as in `playproof ... | head`, while the command goes on."""

import errno
import io
import os
import sys
from collections.abc import Buffer
from typing import TextIO

_READER_GONE = (errno.EPIPE, errno.EIO, errno.ECONNRESET)  # A pipe, a terminal and a socket.


class _Output(io.FileIO):
    """After a write fails, the descriptor leads nowhere, for child processes too."""

    def write(self, data: Buffer, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            _discard(self.fileno())
            # A result that a full disk lost is a failure. Lost progress is not.
            if error.errno not in _READER_GONE and self.fileno() == 1:
                raise OSError(error.errno, error.strerror, "standard output") from None
            return super().write(data)


def outlive_readers() -> None:
    """Make writing to a closed standard output or error do nothing."""
    # Python gives None for a stream that was closed from the start. A run's file must not get its number.
    for descriptor, stream in enumerate((sys.__stdin__, sys.__stdout__, sys.__stderr__)):
        if stream is None:
            _discard(descriptor)
    if sys.stdin is None:
        sys.stdin = io.TextIOWrapper(io.BufferedReader(io.FileIO(0, closefd=False)))
    if sys.stdout is sys.__stdout__:  # A caller may have put a stream of its own there.
        sys.stdout = _opened(1, sys.stdout)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _opened(2, sys.stderr)


def _opened(descriptor: int, original: TextIO | None) -> TextIO:
    return io.TextIOWrapper(
        io.BufferedWriter(_Output(descriptor, "w", closefd=False)),
        encoding=original.encoding if original else "utf-8",
        errors="backslashreplace",
        line_buffering=True,
    )


def _discard(descriptor: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    if nothing != descriptor:
        os.dup2(nothing, descriptor)
        os.close(nothing)
    os.set_inheritable(descriptor, True)
