"""Replaces several files of a folder at once, so that a failure or a kill leaves all old or all new."""

import ctypes
import fcntl
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from playproof._errors import BadInput

MOST_ENTRIES = 20_000

_HERE, _EXCHANGE = -100, 2  # AT_FDCWD, and both Linux's RENAME_EXCHANGE and macOS's RENAME_SWAP.
_PARTIAL = ".partial"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder if need be. Two commands that write it take turns."""
    while True:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        except OSError as error:
            raise BadInput(f"cannot write {folder}: {error.strerror}") from None
        try:
            with suppress(OSError):  # Some network file systems have no locks.
                fcntl.flock(lock, fcntl.LOCK_EX)
            if os.path.samestat(os.fstat(lock), folder.stat()):  # Or it was swapped while we waited.
                yield
                return
        finally:
            os.close(lock)


def replace_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Every other file stays. The caller holds the folder's lock.

    A copy made of hard links takes the folder's place in one step. Where the system cannot do that,
    all files are written first and then renamed in order, so only a kill in that instant mixes them.
    """
    folder = folder.resolve()
    copy = folder.parent / f".{folder.name}.playproof{_PARTIAL}"
    try:
        if not (_link_copy(folder, copy) and _swap_in(folder, copy, files)):
            _write_all(folder, files)
    except OSError as error:
        raise BadInput(f"cannot write {folder}: {error.strerror}. What was there is intact") from None
    finally:
        shutil.rmtree(copy, ignore_errors=True)


def _link_copy(folder: Path, copy: Path) -> bool:
    shutil.rmtree(copy, ignore_errors=True)
    entries = list(islice(folder.rglob("*"), MOST_ENTRIES + 1))
    # A write through a linked folder would reach the live site at once.
    if len(entries) > MOST_ENTRIES or any(entry.is_symlink() and entry.is_dir() for entry in entries):
        return False
    try:
        shutil.copytree(folder, copy, symlinks=True, copy_function=os.link)
    except OSError:
        return False
    return True


def _swap_in(folder: Path, copy: Path, files: Mapping[str, bytes]) -> bool:
    with locked(copy):
        _write_all(copy, files)
        if not _exchange(folder, copy):
            return False
        # Shells and servers may stand in the original folder, so it catches up and goes back.
        with suppress(OSError):
            _write_all(copy, files)
            _exchange(folder, copy)
    return True


def _write_all(folder: Path, files: Mapping[str, bytes]) -> None:
    staged = {folder / (name + _PARTIAL): folder / name for name in files}
    try:
        for partial, data in zip(staged, files.values()):
            partial.parent.mkdir(parents=True, exist_ok=True)
            partial.unlink(missing_ok=True)
            partial.write_bytes(data)
        for partial, path in staged.items():
            partial.replace(path)
    except OSError:
        for partial in staged:
            with suppress(OSError):
                partial.unlink()
        raise


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, if the system can."""
    library = ctypes.CDLL(None)
    if sys.platform == "darwin":
        return not library.renamex_np(bytes(first), bytes(second), _EXCHANGE)
    rename = getattr(library, "renameat2", None)
    return rename is not None and not rename(_HERE, bytes(first), _HERE, bytes(second), _EXCHANGE)
