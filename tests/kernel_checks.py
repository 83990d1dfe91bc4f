"""Ways for tests to put text before the real Lean, with the runtime compiled once."""

from playproof._check import Report
from playproof._lean.toolchain import ensure_toolchain
from playproof._prove.checking import check_file
from playproof._prove.game_file import GameFile, generate, generate_part
from playproof._store.grades import Coverage
from playproof._verify.evidence import Witnesses


def check_text(body):
    """Raises `Rejected` unless Lean accepts the text, placed after the runtime."""
    body += "\ntheorem everything : True := trivial\n#print axioms everything\n"
    file = GameFile("", "", body, (), (), Witnesses({}, ()), Report((), (), ()), Coverage())
    return check_file(ensure_toolchain().lean, file)


def check_claims(source, record, claims):
    file = (generate if claims.visits else generate_part)(source, record, claims)
    return check_file(ensure_toolchain().lean, file)
