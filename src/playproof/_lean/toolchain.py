"""Find the one version of Lean that we generate for, or install it into the user's cache."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO

from playproof._errors import LeanUnavailable
from playproof._lean import LEAN_VERSION, download
from playproof._lean.cache import cache_folder

CHANNEL = "conda-forge"

_DISK_BYTES = 3_700_000_000
_VERSION_SECONDS = 30
_COMPLETE = ".complete"
_ELSEWHERE = "PLAYPROOF_CACHE can name another folder."
_ADVICE = f"Install Lean {LEAN_VERSION} yourself, with elan for example, or set PLAYPROOF_LEAN to its `lean`."


@dataclass(frozen=True)
class Toolchain:
    lean: Path


def find_toolchain() -> Toolchain | None:
    """The one that PLAYPROOF_LEAN names if that is set, or else the first in our cache, PATH or elan."""
    if setting := os.environ.get("PLAYPROOF_LEAN"):
        return _matching(_named_lean(setting))
    return _installed() or next(filter(None, map(_matching, _other_leans())), None)


def ensure_toolchain() -> Toolchain:
    """Find Lean, or install it with progress on standard error."""
    if toolchain := find_toolchain():
        return toolchain
    if setting := os.environ.get("PLAYPROOF_LEAN"):
        raise LeanUnavailable(f"PLAYPROOF_LEAN is {setting}, but {_fault(_named_lean(setting))}. {_ADVICE}")
    if os.environ.get("PLAYPROOF_NO_INSTALL", "") not in ("", "0"):
        raise LeanUnavailable(
            f"Lean was not found, and PLAYPROOF_NO_INSTALL forbids installing it. {_ADVICE}"
        )
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        with (cache_folder() / "install.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                print("Waiting for another process to finish installing Lean.", file=sys.stderr)
                fcntl.flock(lock, fcntl.LOCK_EX)
            return _installed() or _install(lock)
    except OSError as error:
        raise LeanUnavailable(
            f"cannot install Lean into {cache_folder()}: {error.strerror}. {_ELSEWHERE}"
        ) from None


def _prefix() -> Path:
    return cache_folder() / f"lean-{LEAN_VERSION}"


def _installed() -> Toolchain | None:
    """Our own install was checked before it was marked complete, so finding it starts no process."""
    lean = _prefix() / "bin" / "lean"
    return Toolchain(lean) if os.path.isfile(_prefix() / _COMPLETE) and os.path.isfile(lean) else None


def _named_lean(setting: str) -> Path:
    """The setting may name the program, its folder or the folder above."""
    path = Path(os.path.expanduser(shutil.which(setting) or setting)).absolute()
    return next((lean for lean in (path / "lean", path / "bin" / "lean") if os.path.isfile(lean)), path)


def _other_leans() -> Iterator[Path]:
    for folder in filter(os.path.isabs, os.get_exec_path()):
        lean, elan = Path(folder, "lean"), Path(folder, "elan")
        # elan's stand-in picks a version by the working directory, and may start to download one.
        if os.path.isfile(lean) and not (os.path.isfile(elan) and lean.stat().st_size == elan.stat().st_size):
            yield lean
    elan_home = Path(os.path.expanduser(os.environ.get("ELAN_HOME") or "~/.elan"))
    yield elan_home / "toolchains" / f"leanprover--lean4---v{LEAN_VERSION}" / "bin" / "lean"


def _matching(lean: Path) -> Toolchain | None:
    return None if _fault(lean) else Toolchain(lean.resolve())


def _fault(lean: Path) -> str | None:
    if not os.path.isfile(lean):
        return "there is no such program"
    if not (banner := _banner(lean, lean.stat().st_mtime_ns)):
        return "it does not run"
    if f"(version {LEAN_VERSION}," not in banner:
        return f"it is not version {LEAN_VERSION}: it says {banner[:80]!r}"
    return None


@cache
def _banner(lean: Path, _modified: int) -> str:
    try:
        answer = subprocess.run(
            [lean, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=_VERSION_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return answer.stdout.decode(errors="replace").strip()


def _install(lock: IO[str]) -> Toolchain:
    """Whatever an interrupted install left is cleared, except the packages that it had fetched whole."""
    prefix, downloads = _prefix(), cache_folder() / "downloads"
    shutil.rmtree(prefix, ignore_errors=True)
    if not downloads.exists() and (free := shutil.disk_usage(cache_folder()).free) < _DISK_BYTES:
        raise LeanUnavailable(
            f"Lean needs {_DISK_BYTES / 1e9:.1f} GB in {cache_folder()}, and {free / 1e9:.1f} GB is free. "
            + _ELSEWHERE
        )
    arguments = (CHANNEL, LEAN_VERSION, str(prefix), str(downloads), str(_DISK_BYTES))
    # It holds the lock as its input, so that no second install starts if it outlives us.
    fetched = subprocess.run(
        [sys.executable, "-P", download.__file__, *arguments], stdin=lock, stdout=subprocess.PIPE
    )
    if fetched.returncode:
        reason = " ".join(fetched.stdout.decode(errors="replace").split()) or f"status {fetched.returncode}"
        raise LeanUnavailable(f"cannot install Lean {LEAN_VERSION} from {CHANNEL}: {reason}. {_ADVICE}")
    shutil.rmtree(downloads, ignore_errors=True)
    if fault := _fault(prefix / "bin" / "lean"):
        raise LeanUnavailable(f"Lean was installed into {prefix}, but {fault}. {_ADVICE}")
    (prefix / _COMPLETE).touch()
    print(f"Lean {LEAN_VERSION} is installed.", file=sys.stderr)
    return Toolchain(prefix / "bin" / "lean")
