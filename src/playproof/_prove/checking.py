"""Runs plain Lean on text that we generated, and finds the sections that it rejects."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from playproof._errors import BadInput
from playproof._lean import LEAN_VERSION
from playproof._lean.prelude import after_import, prelude
from playproof._lean.toolchain import cache_folder
from playproof._prove.game_file import EVERYTHING, SUMMARY, GameFile
from playproof._prove.proof_text import LEMMA_NEEDS, lemma_file
from playproof._store.folder import write_file
from playproof._store.run import LeanCheck
from playproof._verify.kernel import ALLOWED_AXIOMS, LeanRun, OwnLeanFault, allowed, run_lean
from playproof._verify.statements import Owner

_ERROR = re.compile(r"^Game\.lean:(\d+):\d+: error[^:]*: (.*(?:\n(?!Game\.lean:|').*){0,12})", re.MULTILINE)
_DECLARATION = re.compile(r"^(?:protected )?(?:theorem|def|instance|structure) (\S+)", re.MULTILINE)
_AXIOMS = re.compile(
    rf"^'{EVERYTHING}' (?:depends on axioms: \[([^]]*)\]|does not depend on any axioms)$", re.MULTILINE
)


class Rejected(OwnLeanFault):
    """Lean found errors in what Python had found true. `owners` are the sections that they are in."""

    def __init__(
        self, message: str, owners: frozenset[Owner] = frozenset(), errors: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.owners, self.errors = owners, errors


def check_file(lean: Path, file: GameFile) -> LeanCheck:
    return _judged(run_lean(lean, file.text), file.text, file)


def check_body(lean: Path, file: GameFile) -> LeanCheck:
    """As `check_file`, but seconds quicker: the prelude and the lemmas are compiled once, and cached."""
    text = after_import("Runtime") + file.statements + file.proofs
    return _judged(run_lean(lean, text, modules={"Runtime.olean": compiled_runtime(lean)}), text, file)


def compiled_runtime(lean: Path) -> bytes:
    text = prelude() + "".join(map(lemma_file, LEMMA_NEEDS))
    key = hashlib.sha256(f"{LEAN_VERSION} {lean}\n{text}".encode()).hexdigest()[:24]
    path = cache_folder() / "runtime" / f"Runtime{key}.olean"
    with suppress(OSError):
        return path.read_bytes()
    made = run_lean(lean, text, ["-o", "Game.olean"])
    if made.failed:
        raise Rejected(f"Lean rejects the runtime: {made.output[:400]}")
    with suppress(BadInput):  # A cache that can't be written only costs time.
        write_file(path, made.compiled)
    return made.compiled


def axioms_line(axioms: Sequence[str]) -> str:
    listed = ", ".join(axiom for axiom in ALLOWED_AXIOMS if axiom in axioms)
    return f"'{EVERYTHING}' " + (
        f"depends on axioms: [{listed}]" if listed else "does not depend on any axioms"
    )


def _judged(result: LeanRun, text: str, file: GameFile) -> LeanCheck:
    if errors := [(int(line), message) for line, message in _ERROR.findall(result.output)]:
        line, message = errors[0]
        names = _DECLARATION.findall("\n".join(text.split("\n")[:line])) or ["its options"]
        before_proofs = text.count("\n") - file.proofs.count("\n")
        owners = frozenset(file.owner(line - before_proofs) for line, _ in errors) - {SUMMARY}
        reason = f"Lean rejects {names[-1]}: {' '.join(message.split())[:400]}"
        raise Rejected(reason, owners, [message for _, message in errors])
    if result.failed or (found := _AXIOMS.search(result.output)) is None:
        raise Rejected(f"Lean did not list the axioms that the theorems use: {result.output[-300:]}")
    axioms = allowed(re.findall(r"[^\s,]+", found[1] or ""))
    return LeanCheck(result.output, axioms, round(result.cpu_seconds, 2), result.peak_megabytes)
