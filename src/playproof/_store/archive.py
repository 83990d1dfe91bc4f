"""The archive: a run's files and their SHA-256 sums in one zip. It is read into memory, never unpacked."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from playproof._errors import BadInput, FalseClaim
from playproof._store.run import ABOUT, sha256

SUMS = "SHA256SUMS"
MAX_BYTES = 512 << 20  # Packed, and again once unpacked.
MAX_FILES = 10_000

_SUM_LINE = re.compile(r"([0-9a-f]{64}) [ *](?:\./)?(.+)")


def pack(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    sums = "".join(f"{sha256(data)}  {name}\n" for name, data in sorted(files.items()))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted({**files, SUMS: sums.encode()}.items()):
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unpack(path: Path) -> dict[str, bytes]:
    """The archive's files, once their sums are right."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB")
        with zipfile.ZipFile(path) as archive:
            files = _members(archive, path)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise BadInput(f"{path} is cut short, damaged or not a zip archive ({error})") from None
    # Zipping an unpacked archive again often puts it in a folder.
    top = min(
        (name.removesuffix(ABOUT) for name in files if PurePosixPath(name).name == ABOUT), key=len, default=""
    )
    files = {name.removeprefix(top): data for name, data in files.items() if name.startswith(top)}
    _check_sums(files, path)
    del files[SUMS]
    return files


def _members(archive: zipfile.ZipFile, path: Path) -> dict[str, bytes]:
    members = archive.infolist()
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_BYTES:
        raise BadInput(
            f"{path} unpacks to more than the limit of {MAX_FILES:,} files and {MAX_BYTES >> 20} MB"
        )
    for member in members:
        name = member.filename
        if name.startswith("/") or ".." in name.split("/") or re.search(r"[\\:]", name):
            raise BadInput(f"{path} holds a path outside its folder: {name!r:.100}")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadInput(f"{path} packs {name!r:.100} by a method other than deflate")
    if len({member.filename for member in members}) < len(members):
        raise BadInput(f"{path} holds two files with one name")
    # Reading just the stated size keeps a member that lies about it from filling memory.
    return {m.filename: archive.open(m).read(m.file_size + 1) for m in members if not m.is_dir()}


def _check_sums(files: Mapping[str, bytes], path: Path) -> None:
    if SUMS not in files:
        raise BadInput(f"{path} is not a playproof archive: it has no {SUMS}")
    lines = map(_SUM_LINE.fullmatch, files[SUMS].decode(errors="replace").splitlines())
    listed = {found[2]: found[1] for found in lines if found}
    for name in sorted((listed.keys() | files.keys()) - {SUMS}):
        if name not in files or name not in listed:
            raise FalseClaim(
                f"{name!r:.100} is {'not in the archive' if name in listed else f'not in {SUMS}'}"
            )
        if sha256(files[name]) != listed[name]:
            raise FalseClaim(f"the SHA-256 of {name} is not the one in {SUMS}")
