"""One run in a gallery: the files of its archive, less those that follow from the others."""

import gzip
import lzma
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from playproof._errors import BadInput, FalseClaim
from playproof._inputs import warn
from playproof._language.worker import in_worker
from playproof._prove.game_file import generate
from playproof._record.lines import read_file
from playproof._record.steps import Record
from playproof._store import run as names
from playproof._store.archive import MAX_BYTES
from playproof._store.claims import Claims
from playproof._store.folder import parse_run, write_file
from playproof._store.run import OwnCheck, Proof, Run, from_json, sha256

_DERIVED = (names.LEAN, names.TOOLCHAIN, names.SUMMARY)
_XZ = ".xz"


def store(files: Mapping[str, bytes], folder: Path) -> None:
    """xz finds the likeness between screens that gzip's small window misses."""
    kept = {}
    for name, data in files.items():
        if name.endswith(".gz"):
            kept[name.removesuffix(".gz") + _XZ] = lzma.compress(gzip.decompress(data))
        elif name == names.CLAIMS:
            kept[name + _XZ] = lzma.compress(data)
        elif name not in _DERIVED:
            kept[name] = data
    shutil.rmtree(folder / "plays", ignore_errors=True)
    for name, data in kept.items():
        write_file(folder / name, data)


def stored_files(folder: Path) -> dict[str, bytes]:
    files = {}
    for path in sorted([*folder.glob("*.*"), *folder.glob("plays/*")]):
        name, data = path.relative_to(folder).as_posix(), read_file(path)
        if name.endswith(_XZ):
            name, data = name.removesuffix(_XZ), _decompressed(data, path)
        if name.endswith(".jsonl"):
            name, data = name + ".gz", gzip.compress(data, compresslevel=6, mtime=0)
        if names.is_run_file(name):
            files[name] = data
    return files


def restore(folder: Path) -> tuple[Run, dict[str, bytes]]:
    """The run and its archive's files but the summary. Game.lean must come out as Lean once checked it."""
    files = stored_files(folder)
    run = parse_run(files, str(folder), warn)
    if run.model is None or not files.keys() >= {names.CLAIMS, names.CHECK}:
        raise BadInput(f"{folder} lacks its model, its claims or its check")
    claims = from_json(Claims, files[names.CLAIMS], str(folder / names.CLAIMS))
    check = from_json(OwnCheck, files[names.CHECK], str(folder / names.CHECK))
    lean = in_worker(_lean_text, run.model, run.record, claims)
    if sha256(lean.encode()) != check.sha256:
        raise FalseClaim(
            f"{folder} no longer gives the {names.LEAN} that was checked. "
            "`gallery --open` makes it a run again: certify that, and add it anew"
        )
    files |= {names.LEAN: lean.encode(), names.TOOLCHAIN: names.TOOLCHAIN_TEXT}
    return replace(run, stored_proof=Proof(claims, lean, check)), files


def _lean_text(source: str, record: Record, claims: Claims) -> str:
    return generate(source, record, claims).text


def _decompressed(data: bytes, path: Path) -> bytes:
    reader = lzma.LZMADecompressor()
    try:
        text = reader.decompress(data, MAX_BYTES)
    except lzma.LZMAError as error:
        raise BadInput(f"{path} is damaged: {error}") from None
    if not reader.eof:
        raise BadInput(f"{path} is cut short, or unpacks to more than {MAX_BYTES >> 20} MB")
    return text
