"""The kernel's judge takes proof text from anywhere, and accepts only proofs of its own statements."""

import os
import subprocess
import sys
import time

import pytest

from playproof import FalseClaim
from playproof._lean.toolchain import ensure_toolchain
from playproof._verify.kernel import OwnLeanFault, judge

STATEMENTS = """
def moves : List Nat := [1, 2, 3]
def Short (limit : Nat) : Prop := moves.length ≤ limit
protected def Claim.short : Prop := Short 3
protected def Claim.shorter : Prop := Short 2
"""


def judged(proofs, claim, lemmas=""):
    return judge(ensure_toolchain().lean, STATEMENTS, lemmas, proofs, [claim])


def test_an_honest_proof_is_accepted_with_its_axioms():
    proofs = "theorem short : Short 3 := Classical.byContradiction fun no => no (Nat.le_refl 3)"
    assert judged(proofs, "short").axioms == ("propext", "Classical.choice", "Quot.sound")


@pytest.mark.parametrize(
    ("proofs", "cause"),
    [
        ("theorem shorter : Short 3 := Nat.le_refl 3", "proves another statement"),
        ("theorem other : Short 3 := Nat.le_refl 3", "there is no proof of shorter"),
        ("def moves : List Nat := []\ntheorem shorter : Short 2 := Nat.zero_le 2", "moves.* already"),
        (
            "namespace Mine\ndef Short (_ : Nat) : Prop := True\n"
            "theorem _root_.shorter : Short 2 := trivial\nend Mine",
            "proves another statement",
        ),
        (
            'notation "Short" => fun _ : Nat => True\ntheorem shorter : Short 2 := trivial',
            "another statement",
        ),
        ("axiom cheat : Short 2\ntheorem shorter : Short 2 := cheat", "add the axiom cheat"),
        ("theorem shorter : Short 2 := sorry", "not allowed: sorryAx"),
        ("theorem shorter : Short 2 := by unfold Short; decide +kernel", "the kernel refuses a proof"),
    ],
    ids=["weaker", "missing", "redefined", "shadowed", "notation", "axiom", "sorry", "false"],
)
def test_a_proof_of_anything_else_is_rejected(proofs, cause):
    with pytest.raises(FalseClaim, match=cause):
        judged(proofs, "shorter")


def test_the_lemmas_are_believed_no_more_than_the_proofs():
    lemmas = "set_option debug.skipKernelTC true\ntheorem less : 3 ≤ 2 := by decide +kernel"
    with pytest.raises(FalseClaim, match="the kernel refuses a proof"):
        judged("theorem shorter : Short 2 := less", "shorter", lemmas)


def test_statements_that_do_not_compile_are_our_fault_and_no_false_claim():
    with pytest.raises(OwnLeanFault, match="a fault in the Lean that playproof writes") as raised:
        judge(ensure_toolchain().lean, "def broken : Nat := true", "", "", [])
    assert raised.value.exit_code == 3


def test_lean_dies_with_a_killed_parent(tmp_path):
    endless = f"""#eval show IO Unit from do
        IO.FS.writeFile "{tmp_path}/pid" (toString (← IO.Process.getPID))
        IO.sleep 600000"""
    program = (
        "import sys, pathlib; from playproof._verify.kernel import run_lean; "
        "run_lean(pathlib.Path(sys.argv[1]), sys.argv[2])"
    )
    command = [sys.executable, "-c", program, ensure_toolchain().lean, endless]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as parent:
        pid = wait_for(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        parent.kill()
    wait_for(lambda: not is_running(pid))


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return state[:1] not in ("", "Z")


def wait_for(found):
    deadline = time.monotonic() + 120
    while not (value := found()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value
