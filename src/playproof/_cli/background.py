"""Hands a quick workbench command to the background process that keeps its run in memory.

Every command imports this first, so it imports next to nothing. `background_server.py` is the other side.
"""

import hashlib
import json
import os
import socket
import stat
import sys
from contextlib import ExitStack, suppress
from typing import NoReturn

READY = b"\n"
"""What the background process says to a command that it will take."""

# `plan` is left out, so that the memory of a search goes with its process.
_VERBS = ("act", "eval", "look", "predict", "write")
_IDLE_SECONDS = 600
_PACKAGE = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
_SERVE = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from playproof._cli.background_server import serve; serve(*sys.argv[2:])"
)


def answer_from_background(arguments: list[str]) -> int | None:
    """The command's exit code, or None if nothing was done and it must run in this process."""
    if not (idle := _idle_seconds()) or not _suits(arguments):
        return None
    with ExitStack() as closing:
        try:
            link = closing.enter_context(socket.socket(socket.AF_UNIX))
            request = json.dumps([os.getcwd(), arguments]).encode() + b"\n"
            _connect(link, os.path.realpath(arguments[1]), idle)
            if link.recv(len(READY)) != READY:
                return None
            link.sendall(request)
        except OSError:
            return None
        except KeyboardInterrupt:
            _fail("interrupted; what was saved stays usable", arguments)
        try:
            code, output, errors = json.loads(_reply(link))
        except (OSError, ValueError):
            cause = "the run's background process ended before it answered"
            _fail(f"{cause}; `look` with `history` shows what was sent", arguments)
    sys.stderr.write(errors)
    try:
        print(output, end="", flush=True)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}", arguments)
    return int(code)


def socket_path(run: str) -> str:
    """In a folder that only this user can enter. Other code, or another Python, gets another socket."""
    folder = os.path.join(os.environ.get("TMPDIR") or "/tmp", f"playproof-{os.getuid()}")
    with suppress(FileExistsError):
        os.mkdir(folder, 0o700)
    status = os.lstat(folder)
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise PermissionError(f"{folder} is not private")
    identity = ascii((run, sys.executable, _PACKAGE, _last_edit(_PACKAGE)))
    return os.path.join(folder, hashlib.sha256(identity.encode()).hexdigest()[:24])


def _idle_seconds() -> int:
    given = os.environ.get("PLAYPROOF_IDLE_SECONDS", "")
    return int(given[:9]) if given.isdecimal() else _IDLE_SECONDS


def _suits(arguments: list[str]) -> bool:
    """A file such as /dev/stdin means something else in another process."""
    return (
        os.name == "posix"
        and len(arguments) > 1
        and arguments[0] in _VERBS
        and not arguments[1].startswith("-")
        and os.path.isfile(os.path.join(arguments[1], "workbench.json"))
        and not any("/dev/" in word or "/proc/" in word for word in arguments[2:])
    )


def _last_edit(folder: str) -> int:
    return max(
        (
            _last_edit(entry.path) if entry.is_dir() else entry.stat().st_mtime_ns
            for entry in os.scandir(folder)
            if entry.name != "__pycache__"
        ),
        default=0,
    )


def _connect(link: socket.socket, run: str, idle: int) -> None:
    """The socket is made here and handed over, so there is no waiting for the process to be ready."""
    path = socket_path(run)
    with suppress(FileNotFoundError, ConnectionRefusedError):
        link.connect(path)
        return
    import subprocess

    with suppress(FileNotFoundError):
        os.unlink(path)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path)
        listener.listen()
        link.connect(path)
        subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, os.path.dirname(_PACKAGE), run, str(idle)],
            stdin=listener.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )


def _reply(link: socket.socket) -> bytes:
    """Ctrl-C is passed on, and the answer awaited, so that the run is unlocked when this command ends."""
    parts: list[bytes] = []
    with suppress(KeyboardInterrupt):
        while part := link.recv(1 << 16):
            parts.append(part)
        return b"".join(parts)
    link.shutdown(socket.SHUT_WR)
    return b"".join([*parts, *iter(lambda: link.recv(1 << 16), b"")])


def _fail(message: str, arguments: list[str]) -> NoReturn:
    from playproof._cli.output import fail
    from playproof._errors import BadInput

    fail(BadInput(message), as_json="--json" in arguments)
