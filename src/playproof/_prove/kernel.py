"""Runs Lean on text that we generated, and reads what it says."""

import hashlib
import os
import re
import signal
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from playproof._errors import FalseClaim, LeanUnavailable, Undecided
from playproof._lean.toolchain import LEAN_VERSION, Toolchain, cache_folder
from playproof._prove.game_file import EVERYTHING, GameFile, lean_file, runtime

ALLOWED_AXIOMS = ("propext", "Classical.choice", "Quot.sound")
"""In the order that Lean prints them."""

_SECONDS = 3600
_MEGABYTES = 8192
_ERROR = re.compile(r"^Game\.lean:(\d+):\d+: error[^:]*: (.*(?:\n(?!Game\.lean:|').*){0,12})", re.MULTILINE)
_AXIOMS = re.compile(
    rf"^'{EVERYTHING}' (?:depends on axioms: \[([^]]*)\]|does not depend on any axioms)$", re.MULTILINE
)


@dataclass(frozen=True)
class LeanCheck:
    """One successful run of Lean: what it printed, the CPU time that it took and its peak memory."""

    output: str
    axioms: tuple[str, ...]
    cpu_seconds: float
    peak_megabytes: int


class Rejected(FalseClaim):
    """Lean found errors. `owners` are the sections that they are in."""

    def __init__(
        self, message: str, owners: frozenset[tuple[str, int]] = frozenset(), errors: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.owners, self.errors = owners, errors


@dataclass(frozen=True)
class _Exit:
    code: int
    output: str
    cpu_seconds: float
    peak_megabytes: int


def check_file(toolchain: Toolchain, file: GameFile, *, replay: bool = False) -> LeanCheck:
    """Check the whole file. With `replay`, leanchecker then runs the kernel again on what Lean stored."""
    with tempfile.TemporaryDirectory(prefix="playproof-") as name:
        folder = Path(name)
        options = ["-o", "Game.olean"] if replay else []
        check = _judged(_lean(toolchain, folder, file.text, options), file, file.header + file.runtime)
        if not replay:
            return check
        again = _run([toolchain.leanchecker, "Game"], folder, toolchain, folder)
        if again.code:
            raise Rejected(f"leanchecker rejects what Lean accepted: {again.output.strip()[:400]}")
        seconds, peak = check.cpu_seconds + again.cpu_seconds, max(check.peak_megabytes, again.peak_megabytes)
        return LeanCheck(check.output, check.axioms, round(seconds, 2), peak)


def check_body(toolchain: Toolchain, file: GameFile) -> LeanCheck:
    """As `check_file`, but seconds quicker: the runtime is compiled once and kept in the user's cache."""
    if (compiled := compiled_runtime(toolchain)) is None:
        return check_file(toolchain, file)
    head = f"import {compiled.stem}\n{lean_file('Options')}open Py (Value)\n"
    with tempfile.TemporaryDirectory(prefix="playproof-") as name:
        return _judged(_lean(toolchain, Path(name), head + file.body, [], compiled.parent), file, head)


def axioms_line(axioms: Sequence[str]) -> str:
    listed = ", ".join(axiom for axiom in ALLOWED_AXIOMS if axiom in axioms)
    return f"'{EVERYTHING}' " + (
        f"depends on axioms: [{listed}]" if listed else "does not depend on any axioms"
    )


def compiled_runtime(toolchain: Toolchain) -> Path | None:
    """The whole runtime in the user's cache, compiled now if need be. None if the cache cannot be written."""
    key = hashlib.sha256(f"{LEAN_VERSION} {toolchain.lean}\n{runtime()}".encode()).hexdigest()[:24]
    path = cache_folder() / "runtime" / f"Runtime{key}.olean"
    if not path.is_file():
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as name:
                if not _lean(toolchain, Path(name), runtime(), ["-o", path.name]).code:
                    Path(name, path.name).replace(path)
    return path if path.is_file() else None


def _lean(
    toolchain: Toolchain, folder: Path, text: str, options: list[str], imports: Path | None = None
) -> _Exit:
    (folder / "Game.lean").write_text(text, encoding="utf-8")
    return _run([toolchain.lean, f"--memory={_MEGABYTES}", *options, "Game.lean"], folder, toolchain, imports)


def _judged(result: _Exit, file: GameFile, before_body: str) -> LeanCheck:
    errors = [(int(line) - before_body.count("\n"), text) for line, text in _ERROR.findall(result.output)]
    if "excessive memory consumption" in result.output or (result.code and not errors):
        raise Undecided(
            f"Lean stopped with status {result.code} and no verdict (its limits are {_SECONDS} s and "
            f"{_MEGABYTES} MB): {result.output.strip()[-300:]}"
        )
    if errors:
        line, text = errors[0]
        above = "\n".join(file.body.split("\n")[: max(line, 0)])
        names = re.findall(r"^(?:theorem|def|instance|structure) (\S+)", above, re.MULTILINE) or [
            "its runtime"
        ]
        owners = frozenset(file.owner(line) for line, _ in errors) - {("summary", 0)}
        raise Rejected(
            f"Lean rejects {names[-1]}: {' '.join(text.split())[:400]}", owners, [text for _, text in errors]
        )
    if (found := _AXIOMS.search(result.output)) is None:
        raise Rejected("Lean did not list the axioms that the theorems use")
    axioms = tuple(re.findall(r"[^\s,]+", found[1] or ""))
    if forbidden := [axiom for axiom in axioms if axiom not in ALLOWED_AXIOMS]:
        raise Rejected(f"the theorems use axioms that are not allowed: {', '.join(forbidden)}")
    return LeanCheck(result.output, axioms, round(result.cpu_seconds, 2), result.peak_megabytes)


def _run(command: list[str | Path], folder: Path, toolchain: Toolchain, imports: Path | None) -> _Exit:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LEAN_")}
    environment["PATH"] = os.pathsep.join([str(toolchain.lean.parent), *os.get_exec_path()])
    environment |= {"LEAN_PATH": str(imports)} if imports else {}
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        except OSError as error:
            raise LeanUnavailable(f"cannot run {command[0]}: {error.strerror}") from None
        timer = threading.Timer(_SECONDS, os.kill, (process.pid, signal.SIGKILL))
        timer.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)  # Popen's own wait does not give the memory.
            process.returncode = os.waitstatus_to_exitcode(status)
        finally:
            timer.cancel()
            with suppress(ProcessLookupError):
                process.kill()
            process.wait()
        output.seek(0)
        kilobytes = usage.ru_maxrss // 1024 if os.uname().sysname == "Darwin" else usage.ru_maxrss
        text = output.read().decode(errors="replace")
        return _Exit(process.returncode, text, usage.ru_utime + usage.ru_stime, kilobytes // 1024)
