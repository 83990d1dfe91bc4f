"""Ways for tests to put text before the real Lean, with the runtime compiled once."""

from playproof._check import Report
from playproof._lean.toolchain import ensure_toolchain
from playproof._prove.game_file import GameFile, generate, runtime
from playproof._prove.kernel import check_body


def check_text(body):
    """Raises `Rejected` unless Lean accepts the text, placed after the runtime."""
    body += "\ntheorem everything : True := trivial\n#print axioms everything\n"
    return check_body(ensure_toolchain(), GameFile("", runtime(), body, (), (), Report((), (), ())))


def check_claims(source, record, claims):
    return check_body(ensure_toolchain(), generate(source, record, claims))
