"""Runs plain Lean on text that we generated, and finds the sections that it rejects."""

import re
from collections.abc import Sequence
from pathlib import Path

from playproof._lean.prelude import after_import
from playproof._prove.game_file import EVERYTHING, SUMMARY, GameFile
from playproof._prove.proof_text import lemmas
from playproof._store.run import LeanCheck
from playproof._verify.kernel import ALLOWED_AXIOMS, LeanRun, OwnLeanFault, allowed, run_lean, shared_modules
from playproof._verify.statements import Owner

_ERROR = re.compile(r"^Game\.lean:(\d+):\d+: error[^:]*: (.*(?:\n(?!Game\.lean:|').*){0,12})", re.MULTILINE)
_DECLARATION = re.compile(
    r"^(?:protected |noncomputable )?(?:theorem|def|instance|structure) (\S+)", re.MULTILINE
)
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
    """The prelude and the lemmas are imported, and not compiled again."""
    text = after_import("Lemmas") + file.statements + file.proofs
    return _judged(run_lean(lean, text, modules=shared_modules(lean, lemmas())), text, file)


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
