"""Has Lean's kernel confirm that proofs prove exactly the statements, with only the allowed axioms."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from playproof._errors import FalseClaim, LeanUnavailable, Undecided
from playproof._lean import LEAN_VERSION
from playproof._lean.cache import cached_module
from playproof._lean.prelude import after_import, prelude
from playproof._store.run import LeanCheck

ALLOWED_AXIOMS = ("propext", "Classical.choice", "Quot.sound")

_SECONDS = 3600
_MEGABYTES = 8192
# Lean is killed once its standard input closes, as that does however this process ends.
_TIED_TO_US = 'exec 3<&0; (read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-'
_PROVED = re.compile(rf"proved by Lean {re.escape(LEAN_VERSION)} with the axioms:(.*)\n")


class OwnLeanFault(Undecided):
    """Lean does not accept text that playproof wrote, for a reason that says nothing about any claim."""

    def __str__(self) -> str:
        return (
            f"this is a fault in the Lean that playproof writes, and no verdict on the model: {self.args[0]}"
        )


@dataclass(frozen=True)
class LeanRun:
    """`compiled` is the `.olean` file, if one was asked for and made."""

    failed: bool
    output: str
    compiled: bytes
    cpu_seconds: float
    peak_megabytes: int


def judge(lean: Path, statements: str, lemmas: str, proofs: str, claims: Sequence[str]) -> LeanCheck:
    """Three runs of Lean, each in a new folder. The `output` is what the proofs printed."""
    modules = shared_modules(lean, lemmas)
    stated = _compiled(lean, after_import("Prelude") + statements, modules)
    modules["Statements.olean"] = stated.compiled
    # The judge runs the kernel on every proof, so it need not run twice.
    options = ["-Ddebug.skipKernelTC=true", "-o", "Game.olean"]
    proved = run_lean(lean, after_import("Statements", "Lemmas") + proofs, options, modules)
    if proved.failed:
        raise FalseClaim(f"Lean rejects the proofs: {_shortened(proved.output)}")
    program = files("playproof._verify").joinpath("Judge.lean").read_text(encoding="utf-8")
    modules |= {"Proofs.olean": proved.compiled, "Judge.olean": _compiled_once(lean, program)}
    judged = run_lean(lean, "import Judge", ["--run"], modules, claims)
    if judged.output.startswith("rejected: "):
        raise FalseClaim(_shortened(judged.output.removeprefix("rejected: ")))
    if judged.failed or not (verdict := _PROVED.fullmatch(judged.output)):
        raise OwnLeanFault(_shortened(judged.output))
    runs = (stated, proved, judged)
    seconds, peak = sum(run.cpu_seconds for run in runs), max(run.peak_megabytes for run in runs)
    return LeanCheck(proved.output, allowed(verdict[1].split()), round(seconds, 2), peak)


def shared_modules(lean: Path, lemmas: str) -> dict[str, bytes]:
    """What is the same for every archive."""
    first = {"Prelude.olean": _compiled_once(lean, prelude())}
    return first | {"Lemmas.olean": _compiled_once(lean, after_import("Prelude") + lemmas, first)}


def _compiled_once(lean: Path, text: str, modules: Mapping[str, bytes] = {}) -> bytes:
    inputs = [f"{LEAN_VERSION} {lean}".encode(), text.encode(), *modules.values()]
    return cached_module(inputs, lambda: _compiled(lean, text, modules).compiled)


def _compiled(lean: Path, text: str, modules: Mapping[str, bytes]) -> LeanRun:
    if (run := run_lean(lean, text, ["-o", "Game.olean"], modules)).failed:
        raise OwnLeanFault(_shortened(run.output))
    return run


def allowed(axioms: Sequence[str]) -> tuple[str, ...]:
    if forbidden := [axiom for axiom in axioms if axiom not in ALLOWED_AXIOMS]:
        raise FalseClaim(f"the theorems use axioms that are not allowed: {', '.join(forbidden)}")
    return tuple(axiom for axiom in ALLOWED_AXIOMS if axiom in axioms)


def run_lean(
    lean: Path,
    text: str,
    options: Sequence[str] = (),
    modules: Mapping[str, bytes] = {},
    arguments: Sequence[str] = (),
) -> LeanRun:
    """Runs Lean on the text as `Game.lean`, with the modules beside it."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LEAN_")}
    environment["PATH"] = os.pathsep.join([str(lean.parent), *os.get_exec_path()])
    command = [str(lean), f"--memory={_MEGABYTES}", *options, "Game.lean", *arguments]
    with tempfile.TemporaryDirectory(prefix="playproof-") as folder, tempfile.TemporaryFile() as printed:
        for file, data in {**modules, "Game.lean": text.encode()}.items():
            Path(folder, file).write_bytes(data)
        with subprocess.Popen(
            ["/bin/sh", "-c", f"ulimit -t {_SECONDS} 2>/dev/null; {_TIED_TO_US}", "sh", *command],
            cwd=folder,
            env=environment | {"LEAN_PATH": folder},
            stdin=subprocess.PIPE,
            stdout=printed,
            stderr=printed,
            start_new_session=True,
        ) as process:
            _, waited, usage = os.wait4(process.pid, 0)  # Popen's own wait does not give the memory.
            status = process.returncode = os.waitstatus_to_exitcode(waited)
        printed.seek(0)
        output, module = printed.read().decode(errors="replace"), Path(folder, "Game.olean")
        compiled = module.read_bytes() if module.exists() else b""
    if status in (126, 127):
        raise LeanUnavailable(f"cannot run {lean}: {_shortened(output)}")
    if status not in (0, 1) or "excessive memory consumption" in output:
        raise Undecided(
            f"Lean stopped with status {status} and no verdict (its limits are {_SECONDS} s of CPU and "
            f"{_MEGABYTES} MB): {output.strip()[-300:]}"
        )
    megabytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return LeanRun(status != 0, output, compiled, usage.ru_utime + usage.ru_stime, megabytes)


def _shortened(output: str) -> str:
    return " ".join(output[max(0, output.find("error")) :].split())[:400]
