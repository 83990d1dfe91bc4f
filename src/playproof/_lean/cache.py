"""The user's cache folder. It holds the Lean that we install, and is trusted as that is."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "playproof")
    return Path(os.path.expanduser(os.environ.get("PLAYPROOF_CACHE") or default)).absolute()


def cached_module(inputs: Iterable[bytes], make: Callable[[], bytes]) -> bytes:
    """What `make` gave for the same inputs, on this run or an earlier one."""
    key = hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in inputs)).hexdigest()
    path = cache_folder() / "modules" / f"{key}.olean"
    with suppress(OSError):
        return path.read_bytes()
    made = make()
    with suppress(OSError):  # A cache that can't be written only costs time.
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            with Path(folder, path.name).open("wb") as file:
                file.write(made)
                file.flush()
                os.fsync(file)
            Path(file.name).replace(path)
    return made
