"""A child process that runs functions for us, so that a crash or a hang stays its own."""

import os
import pickle
import resource
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import IO, Any, Self, cast

from playproof._errors import BadInput, PlayproofError

_HEADER_BYTES = 8
_WATCHDOG_SECONDS = 10
_serving = False
_SERVE = "import sys; sys.path.append(sys.argv[1]); from playproof._child import _serve; _serve()"


class Child:
    """Calls module-level functions in one long-lived process. `subject` names it in errors."""

    def __init__(self, subject: str, *, memory_bytes: int) -> None:
        self._subject = subject
        self._memory_bytes = memory_bytes
        self._process: subprocess.Popen[bytes] | None = None

    def call[R](self, function: Callable[..., R], *arguments: object, seconds: float) -> R:
        """The function's result. Any failure, in the function or of the process, is a `PlayproofError`."""
        requests, replies = self._pipes()
        try:
            _send(requests, (function, arguments))
            status, value = _receive(replies.fileno(), time.monotonic() + seconds)
        except TimeoutError:
            self.close()
            raise BadInput(f"{self._subject} gave no answer in {seconds:g} s and was stopped") from None
        except (EOFError, BrokenPipeError):
            code = self.close()
            if code == -signal.SIGPROF:
                raise BadInput(
                    f"{self._subject} ran for {_WATCHDOG_SECONDS} s on one step and was stopped"
                ) from None
            raise BadInput(f"{self._subject} crashed: its process ended with status {code}") from None
        except BaseException:
            self.close()  # Its answer would be taken for that of the next call.
            raise
        if status == "returned":
            return cast(R, value)
        if status == "refused":
            raise value
        if status == "memory":
            raise BadInput(f"{self._subject} needed more than {self._memory_bytes >> 20} MB of memory")
        raise BadInput(f"{self._subject} crashed: {value}")

    def close(self) -> int | None:
        """Stop the process and whatever it started, and give its exit status."""
        process, self._process = self._process, None
        if process is None:
            return None
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        with suppress(BrokenPipeError):
            process.communicate()
        return process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        if self._process is None:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _SERVE, str(Path(__file__).parents[1]), str(self._memory_bytes)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # Each BLAS thread reserves address space, which would count against the cap.
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,
            )
        assert self._process.stdin and self._process.stdout
        return self._process.stdin, self._process.stdout


@contextmanager
def watchdog() -> Iterator[None]:
    """In a child, end the process if the block runs away. The signal kills even inside a C loop."""
    if _serving:
        signal.setitimer(signal.ITIMER_PROF, _WATCHDOG_SECONDS)
    try:
        yield
    finally:
        if _serving:
            signal.setitimer(signal.ITIMER_PROF, 0)


def stop_watchdog() -> None:
    """For a fork that times its own calls, and needs the watchdog's timer to do it."""
    global _serving
    _serving = False


def _send(stream: IO[bytes], message: object) -> None:
    body = pickle.dumps(message)
    stream.write(len(body).to_bytes(_HEADER_BYTES) + body)
    stream.flush()


def _receive(descriptor: int, deadline: float | None) -> Any:
    def read(size: int) -> bytearray:
        data = bytearray()
        while len(data) < size:
            wait = None if deadline is None else max(0.0, deadline - time.monotonic())
            if not select.select([descriptor], [], [], wait)[0]:
                raise TimeoutError
            if not (part := os.read(descriptor, min(size - len(data), 1 << 20))):
                raise EOFError
            data += part
        return data

    return pickle.loads(read(int.from_bytes(read(_HEADER_BYTES))))


def _serve() -> None:
    global _serving
    _serving = True
    # The code that we run may print or read, so the pipes move off the standard streams.
    requests, replies = os.dup(0), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    with suppress(ValueError, OSError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[2]),) * 2)
    parent = os.getppid()
    # A parent killed outright cannot stop a child that hangs, so the child looks for itself.
    signal.signal(signal.SIGVTALRM, lambda *_: os.getppid() == parent or os._exit(1))
    signal.setitimer(signal.ITIMER_VIRTUAL, 1, 1)
    while True:
        try:
            function, arguments = _receive(requests, None)
        except EOFError:
            return
        try:
            _send(replies, ("returned", function(*arguments)))
        except PlayproofError as error:
            _send(replies, ("refused", error))
        except MemoryError:
            _send(replies, ("memory", None))
        except Exception as error:
            _send(replies, ("raised", f"{type(error).__name__}: {error}"))
