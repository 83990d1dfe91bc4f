"""Reads an archive: a run's files and their SHA-256 sums in one zip. It is never unpacked to disk."""

import re
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from playproof._errors import BadInput, FalseClaim
from playproof._store.run import ABOUT, ARCHIVE, is_run_file, sha256

SUMS = "SHA256SUMS"
MAX_BYTES = 512 << 20  # Packed, and again once unpacked.
MAX_FILES = 10_000

_SUM_LINE = re.compile(r"([0-9a-f]{64}) [ *](?:\./)?(.+)")
_DESKTOP_FILE = re.compile(
    r"(^|/)(__MACOSX/|\._|(\.DS_Store|Thumbs\.db|desktop\.ini|\.directory)$)", re.IGNORECASE
)


def unpack(path: Path) -> dict[str, bytes]:
    """The files of an archive, zipped or not, or of a run folder's, once their sums are right."""
    try:
        files = _in_folder(path) if path.is_dir() else _in_zip(path)
    except OSError as error:
        raise BadInput(f"cannot read {error.filename or path}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise BadInput(f"{path} is cut short, damaged or not a zip archive ({error})") from None
    _check_sums(files, path)
    del files[SUMS]
    return files


def _in_folder(folder: Path) -> dict[str, bytes]:
    """Lean and its user leave files in an unzipped archive. Those that are no part of a run are not read."""
    if not (folder / SUMS).is_file():
        inner = [] if (folder / ABOUT).exists() else list(folder.glob(f"*/{SUMS}"))
        return _in_folder(inner[0].parent) if len(inner) == 1 else _in_zip(folder / ARCHIVE)
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    listed = {SUMS, *_listed(_bytes_of([found[SUMS]])[0])}
    wanted = [name for name in found if name in listed or is_run_file(name)]
    return dict(zip(wanted, _bytes_of([found[name] for name in wanted])))


def _bytes_of(paths: list[Path]) -> list[bytes]:
    if sum(path.stat().st_size for path in paths) > MAX_BYTES:
        raise BadInput(f"{paths[0]} is in an archive larger than the limit of {MAX_BYTES >> 20} MB")
    return [path.read_bytes() for path in paths]


def _in_zip(path: Path) -> dict[str, bytes]:
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB")
    with zipfile.ZipFile(path) as archive:
        files = {
            name: data for name, data in _members(archive, path).items() if not _DESKTOP_FILE.search(name)
        }
    # Zipping an unpacked archive again often puts it in a folder.
    top = min(
        (name.removesuffix(ABOUT) for name in files if PurePosixPath(name).name == ABOUT), key=len, default=""
    )
    return {name.removeprefix(top): data for name, data in files.items() if name.startswith(top)}


def _members(archive: zipfile.ZipFile, path: Path) -> dict[str, bytes]:
    members = archive.infolist()
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_BYTES:
        raise BadInput(
            f"{path} unpacks to more than the limit of {MAX_FILES:,} files and {MAX_BYTES >> 20} MB"
        )
    # Some Windows tools write backslashes.
    named = {member.filename.replace("\\", "/").removeprefix("./"): member for member in members}
    for name, member in named.items():
        if name.startswith("/") or ".." in name.split("/") or ":" in name:
            raise BadInput(f"{path} holds a path outside its folder: {name!r:.100}")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadInput(f"{path} packs {name!r:.100} by a method other than deflate")
    if len(named) < len(members):
        raise BadInput(f"{path} holds two files with one name")
    # Reading just the stated size keeps a member that lies about it from filling memory.
    return {name: archive.open(m).read(m.file_size + 1) for name, m in named.items() if name[-1:] not in "/"}


def _listed(sums: bytes) -> dict[str, str]:
    lines = map(_SUM_LINE.fullmatch, sums.decode(errors="replace").splitlines())
    return {found[2]: found[1] for found in lines if found}


def _check_sums(files: Mapping[str, bytes], path: Path) -> None:
    if SUMS not in files:
        raise BadInput(f"{path} is not a playproof archive: it has no {SUMS}. Unzip it if it holds one")
    listed = _listed(files[SUMS])
    for name in sorted((listed.keys() | files.keys()) - {SUMS}):
        if name not in files or name not in listed:
            raise FalseClaim(
                f"{name!r:.100} is {'not in the archive' if name in listed else f'not in {SUMS}'}"
            )
        if sha256(files[name]) != listed[name]:
            raise FalseClaim(f"the SHA-256 of {name} is not the one in {SUMS}")
