"""Builds C into a library and loads it. The C compiler is the one in the `ziglang` wheel."""

import ctypes
import os
import subprocess
import tempfile
import time
from functools import cache
from importlib.resources import files
from math import inf
from pathlib import Path

from playproof._native.status import NeedsPython

_MOST_TEXT = 8 << 20
_MOST_SECONDS = 120
_LIBRARIES_KEPT = 32
_COMPILE = ("cc", "-c", "-O2", "-g0", "-w", "-fPIC", "-fno-strict-aliasing", "-fno-sanitize=all")
_SMALLER = ("-fno-vectorize", "-fno-slp-vectorize", "-fno-stack-protector")
# Nothing is linked in, so nothing else has to be built: the C library is the one that Python has loaded.
_LINK = ("build-lib", "-dynamic", "-OReleaseFast", "-fno-compiler-rt", "-fallow-shlib-undefined")

_libraries: dict[str, ctypes.CDLL] = {}


@cache
def header(name: str) -> str:
    return (files("playproof._native") / "c" / name).read_text()


def build(text: str, deadline: float = inf) -> ctypes.CDLL:
    """Raises `TimeoutError` past the deadline, a reading of `time.monotonic`."""
    if len(text) > _MOST_TEXT:
        raise NeedsPython(f"the model and its board come to more than {_MOST_TEXT >> 20} MB of C")
    if text not in _libraries:
        if len(_libraries) == _LIBRARIES_KEPT:
            del _libraries[next(iter(_libraries))]
        with tempfile.TemporaryDirectory(prefix="playproof-") as name:
            folder = Path(name)
            (folder / "model.c").write_text(text)
            _zig(folder, deadline, *_COMPILE, *_SMALLER, "model.c", "-o", "model.o")
            _zig(folder, deadline, *_LINK, "model.o", "-femit-bin=model.so")
            try:
                _libraries[text] = ctypes.CDLL(str(folder / "model.so"))
            except OSError as error:
                raise NeedsPython(
                    f"machine code cannot be loaded from the temporary folder ({error})"
                ) from None
    return _libraries[text]


def _zig(folder: Path, deadline: float, *arguments: str) -> None:
    caches = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), str(folder))
    try:
        done = subprocess.run(
            [str(files("ziglang") / "zig"), *arguments],
            cwd=folder,
            env=os.environ | caches,
            capture_output=True,
            text=True,
            timeout=min(deadline - time.monotonic(), _MOST_SECONDS),
        )
    except (ModuleNotFoundError, OSError) as error:
        raise NeedsPython(f"the C compiler of the `ziglang` package cannot be run ({error})") from None
    except subprocess.TimeoutExpired:
        if time.monotonic() >= deadline:
            raise TimeoutError from None
        raise NeedsPython(f"the C compiler took more than {_MOST_SECONDS} s") from None
    if done.returncode:
        raise NeedsPython(f"the C compiler failed: {done.stderr[:300] or done.returncode}")
