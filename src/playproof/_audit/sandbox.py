"""Runs a game's code in a fork of this process, which starts clean and may hang or die alone."""

import mmap
import os
import pickle
import select
import signal
import struct
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable
from itertools import batched
from pathlib import Path
from typing import NoReturn

from playproof._audit.findings import EngineFault, FaultKind, Route
from playproof._child import stop_watchdog
from playproof._errors import BadInput, PlayproofError
from playproof._record.steps import Action

MEMORY_BYTES = 3 << 30
ACTION_SECONDS, START_SECONDS = 3, 20
WAIT_SECONDS = 30
"""On the clock, for a game that sleeps and so uses no CPU."""
ENDLESS_ACTION = "the action never ends: step() ran 1,000 times without calling complete_action()"

_TICK_SECONDS = 0.25
_HEADER = struct.Struct("QI?")  # How many calls have begun, the length of their route, and whether one runs.
_TRAIL_BYTES = 1 << 20
_NOT_THE_GAME = (*map(sysconfig.get_path, ("stdlib", "purelib")), str(Path(__file__).parent), "<")


class GameFault(Exception):
    def __init__(self, fault: EngineFault) -> None:
        super().__init__(fault)
        self.fault = fault

    def __str__(self) -> str:
        return self.fault.message


class _Overrun(BaseException):
    """Not an Exception, so that a game is unlikely to catch it."""


def pack(actions: Iterable[Action]) -> bytes:
    return b"".join(map(bytes, actions))


def unpack(route: bytes) -> Route:
    return tuple(Action(*action) for action in batched(route, len(Action._fields)))


class _Monitor:
    """Times calls into the game, and keeps their actions where the parent can read them after a crash."""

    def __init__(self) -> None:
        self.trail = mmap.mmap(-1, _TRAIL_BYTES)
        self._calls, self._ticks, self._seconds = 0, 0, 0

    def watch(self) -> None:
        signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
        signal.signal(signal.SIGPROF, self._tick)
        signal.setitimer(signal.ITIMER_PROF, _TICK_SECONDS, _TICK_SECONDS)

    def call[R](self, route: bytes, function: Callable[..., R], *arguments: object, seconds: int) -> R:
        self._calls += 1
        self.trail[_HEADER.size : _HEADER.size + len(route)] = route
        _HEADER.pack_into(self.trail, 0, self._calls, len(route), True)
        try:
            self._ticks, self._seconds = 0, seconds
            return function(*arguments)
        except BaseException as error:
            self._seconds = 0
            raise GameFault(EngineFault(*_diagnose(error, seconds), unpack(route))) from None
        finally:
            self._seconds = 0
            self.trail[_HEADER.size - 1] = False

    def _tick(self, *_: object) -> None:
        # A loop in C never lets this handler run, and then the other timer ends the process.
        signal.setitimer(signal.ITIMER_VIRTUAL, (self._seconds or START_SECONDS) + 1)
        self._ticks += 1
        if self._seconds and (over := self._ticks * _TICK_SECONDS - self._seconds) > 0:
            if over > 1:  # The game caught the interruption.
                signal.raise_signal(signal.SIGVTALRM)
            raise _Overrun


_monitor = _Monitor()


def guarded[R](
    route: bytes, function: Callable[..., R], *arguments: object, seconds: int = ACTION_SECONDS
) -> R:
    """Call into the game, for the last action of `route`. Whatever goes wrong is a `GameFault`."""
    return _monitor.call(route, function, *arguments, seconds=seconds)


def _diagnose(error: BaseException, seconds: int) -> tuple[FaultKind, str]:
    places = [
        f" ({Path(frame.f_code.co_filename).name}, line {line}, in {frame.f_code.co_name})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_code.co_filename.startswith(_NOT_THE_GAME)
    ]
    place = places[-1] if places else ""
    if isinstance(error, _Overrun):
        return "hang", f"it was still running after {seconds} s of CPU"
    if isinstance(error, MemoryError):
        return "memory", f"it needed more than {MEMORY_BYTES >> 30} GB of memory{place}"
    if isinstance(error, BadInput):
        return "frame", str(error)
    if error.args == ("Action took too many frames",):
        return "hang", ENDLESS_ACTION
    return "exception", f"{type(error).__name__}: {error!s:.300}{place}"


def forked[R](function: Callable[..., R], *arguments: object) -> tuple[R | GameFault, float]:
    """The function's result or the game's fault, even one that takes the process down, and the CPU used."""
    reading, writing = os.pipe()
    _HEADER.pack_into(_monitor.trail, 0, 0, 0, False)
    if not (process := os.fork()):
        _serve(writing, function, arguments)
    os.close(writing)
    with open(reading, "rb") as replies:
        slept = _sleeps(process, reading)
        reply = b"" if slept else replies.read()
    os.kill(process, signal.SIGKILL)
    _, status, usage = os.wait4(process, 0)
    code, seconds = os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
    if reply:
        failed, value = pickle.loads(reply)
        if failed:
            raise value
        return value, seconds
    _, length, _ = _HEADER.unpack_from(_monitor.trail)
    actions = unpack(_monitor.trail[_HEADER.size : _HEADER.size + length])
    if slept or code == -signal.SIGVTALRM:
        message = (
            f"it gave no answer in {WAIT_SECONDS} s" if slept else "it ran on, and could not be interrupted"
        )
        return GameFault(EngineFault("hang", message, actions)), seconds
    return GameFault(EngineFault("crash", f"it ended its process, with status {code}", actions)), seconds


def _sleeps(process: int, replies: int) -> bool:
    """Wait for the reply. True if one call into the game sleeps too long first."""
    last, seconds = 0, 0
    while not select.select([replies], [], [], 1)[0]:
        calls, _, running = _HEADER.unpack_from(_monitor.trail)
        if calls != last or not running:
            last, seconds = calls, 0
        elif not _is_runnable(process) and (seconds := seconds + 1) >= WAIT_SECONDS:
            return True
    return False


def _is_runnable(process: int) -> bool:
    """On a busy machine a sound game can wait long for a core, and that is no hang."""
    try:
        return Path(f"/proc/{process}/stat").read_bytes().rpartition(b") ")[2].startswith(b"R")
    except OSError:
        return False


def _serve(replies: int, function: Callable[..., object], arguments: tuple[object, ...]) -> NoReturn:
    try:
        stop_watchdog()
        _monitor.watch()
        try:
            reply = False, function(*arguments)
        except GameFault as error:
            reply = False, GameFault(error.fault)
        except (PlayproofError, MemoryError) as error:
            reply = True, error.with_traceback(None)
        except Exception:
            reply = True, RuntimeError(traceback.format_exception(sys.exception(), limit=-3))
        with open(replies, "wb") as stream:
            pickle.dump(reply, stream)
    finally:
        os._exit(1)
