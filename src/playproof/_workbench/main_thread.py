"""Runs calls on the main thread for an event loop in another, so that a signal can cancel them.

A cancelled call is unwound as Ctrl-C would unwind it, which stops Lean and the worker wherever it waits.
"""

import signal
import subprocess
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from queue import SimpleQueue
from types import FrameType
from typing import Any

import anyio

_POLL_SECONDS = 0.01
_CANCEL = signal.SIGUSR1


class Cancelled(KeyboardInterrupt):
    """Raised inside a call whose caller no longer waits for it."""


@dataclass
class _QueuedCall[R]:
    function: Callable[[], R]
    result: Future[R] = field(default_factory=Future)
    cancelled: bool = False


class MainThread:
    """Calls run one at a time, in the order in which they came."""

    def __init__(self) -> None:
        self._queue: SimpleQueue[_QueuedCall[Any] | None] = SimpleQueue()
        self._interruptible: _QueuedCall[Any] | None = None

    def serve(self, event_loop: Callable[[], None]) -> None:
        """Start the event loop in a thread, and run its calls here until it ends."""
        signal.signal(_CANCEL, self._interrupt)
        loop = _QueuedCall(event_loop)
        loop.result.add_done_callback(lambda _: self._queue.put(None))
        threading.Thread(target=_settle, args=(loop.result, loop.function), daemon=True).start()
        while call := self._queue.get():
            if call.result.set_running_or_notify_cancel():
                self._run(call)
        loop.result.result()

    async def call[R](self, function: Callable[[], R]) -> R:
        """If the awaiting task is cancelled, so is the function, and this ends once it has stopped."""
        call = _QueuedCall(function)
        self._queue.put(call)
        try:
            while not call.result.done():
                await anyio.sleep(_POLL_SECONDS)
        finally:
            call.cancelled = True
            call.result.cancel()
            with anyio.CancelScope(shield=True):
                while not call.result.done():
                    signal.pthread_kill(threading.main_thread().ident or 0, _CANCEL)
                    await anyio.sleep(_POLL_SECONDS)
        return call.result.result()

    def _run(self, call: _QueuedCall[Any]) -> None:
        def interruptible() -> Any:
            try:
                self._interruptible = call
                return call.function()
            finally:
                self._interruptible = None

        _settle(call.result, interruptible)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        call = self._interruptible
        if call and call.cancelled and not _must_finish(frame):
            self._interruptible = None  # A second interruption would cut the cleaning up short.
            raise Cancelled


def _settle[R](result: Future[R], function: Callable[[], R]) -> None:
    try:
        result.set_result(function())
    except (Exception, Cancelled) as error:
        result.set_exception(error)


def _must_finish(frame: FrameType | None) -> bool:
    """Half an import can break a package for good, and half a launch leaves a process that nobody stops."""
    return any(
        (each.f_code.co_name == "<module>" and each.f_globals["__name__"] != "__main__")
        or each.f_code is subprocess.Popen.__init__.__code__
        for each, _ in traceback.walk_stack(frame)
    )
