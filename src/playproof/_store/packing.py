"""Writes an archive."""

import io
import zipfile
from collections.abc import Mapping

from playproof._store.archive import SUMS
from playproof._store.run import sha256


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
