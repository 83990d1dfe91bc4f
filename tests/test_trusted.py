"""The docs list what `verify` really rests on, and it stays short enough to read."""

from pathlib import Path

from trusted_files import REST, lines_in, table, trusted_files


def test_the_docs_list_the_trusted_files():
    docs = (Path(__file__).parents[1] / "docs/proofs.md").read_text()
    assert table() in docs, "paste the output of `python tests/trusted_files.py` into docs/proofs.md"


def test_the_check_is_short_and_imports_no_prover():
    names = trusted_files()[REST]
    assert lines_in(names) <= 2000
    assert not [name for name in names if name.startswith(("_prove/", "_plan/", "_learn/", "_check/"))]
