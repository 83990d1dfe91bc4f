"""The background process that keeps one run, its game and its model in memory between commands.

The folder stays the only truth: each command locks it and notices changes, so this may end at any time.
"""

import io
import json
import os
import select
import signal
import socket
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path

from playproof._cli.background import READY
from playproof._cli.commands import run_command
from playproof._cli.workbench import kept_run
from playproof._progress import silent
from playproof._workbench.kept_run import KeptRun

_SECONDS_BETWEEN_CHECKS = 2


def serve(run: str, idle_seconds: str) -> None:
    """Standard input is the listening socket. It ends when idle, or when the run or the socket is gone."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job inherits it ignored.
    with socket.socket(fileno=0) as listener, closing(KeptRun(Path(run), silent)) as kept:
        kept_run.set(kept)
        path, last = listener.getsockname(), time.monotonic()
        ours = _identity(path)
        try:
            while _identity(path) == ours and os.path.isdir(run):
                if select.select([listener], [], [], min(_SECONDS_BETWEEN_CHECKS, int(idle_seconds)))[0]:
                    with listener.accept()[0] as link, suppress(ConnectionError):
                        _answer(link, listener)
                    last = time.monotonic()
                elif time.monotonic() - last >= int(idle_seconds):
                    break
        finally:
            if ours and _identity(path) == ours:
                os.unlink(path)


def _identity(path: str) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_ino, status.st_ctime_ns
    return None


def _answer(link: socket.socket, listener: socket.socket) -> None:
    link.sendall(READY)
    with link.makefile("rb") as requests:
        request = requests.readline()
    if not request.endswith(b"\n"):
        return
    folder, arguments = json.loads(request)
    code: object = 0
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        try:
            os.chdir(folder)
            with _watched(link, listener):
                run_command(arguments)
        except SystemExit as end:
            code = end.code or 0
        except Exception:
            code = 1
            traceback.print_exc()
    os.chdir("/")
    link.sendall(json.dumps([code, output.getvalue(), errors.getvalue()]).encode())


@contextmanager
def _watched(link: socket.socket, listener: socket.socket) -> Iterator[None]:
    """Interrupt the block if the command goes away. Others that come meanwhile are left to run alone."""
    done, finishing = socket.socketpair()
    main = threading.get_ident()

    def watch() -> None:
        while done not in (ready := select.select([done, link, listener], [], [])[0]):
            if link in ready:
                signal.pthread_kill(main, signal.SIGINT)
                return
            listener.accept()[0].close()

    watcher = threading.Thread(target=watch, daemon=True)
    with done:
        try:
            with finishing:
                watcher.start()
                yield
        finally:
            watcher.join()
