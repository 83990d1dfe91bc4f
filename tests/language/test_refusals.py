"""A file outside the model language is refused with its line and a way to say the same thing."""

import random

import pytest
from small_models import FLIPS, MISS, screen

from playproof import BadInput, load_model
from playproof._language.model import load
from playproof._language.program import MAX_MODEL_BYTES, parse_model

LINES = FLIPS.count("\n")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("import os", 1, "import names from `playproof.model`"),
        ("from playproof.model import _core", 1, "cannot import `_core`"),
        (
            "def f(n: int) -> int:\n    while n:\n        n -= 1\n    return n",
            2,
            "use `for _ in range(limit):`",
        ),
        ("def f(n: int) -> int:\n    return f(n)", 2, "recursion"),
        ("def f(n: int) -> int:\n    return n / 2", 2, "use `//`"),
        ("def f(n: int) -> int:\n    return len([n])", 2, "use a tuple"),
        ("def f(n: int) -> int:\n    return open(n)", 2, "`open` is not defined"),
        ("def f(n: int) -> int:\n    return n.__class__", 2, "has no field `__class__`"),
        ("def f(n: int) -> bool:\n    return n", 2, "expected bool, found int"),
        ("def f(n: int | None) -> int:\n    return n + 1", 2, "None"),
        ("def f(n: int) -> int:\n    if n:\n        return 1", 1, "can end without a `return`"),
        ("def f(n):\n    return n", 1, "needs a type"),
        ("def f(s: State) -> State:\n    s.spent = 1\n    return s", 2, "`replace` or `put`"),
        (
            "@rule(when=always)\ndef f(n: int) -> int:\n    return n",
            1,
            "must be a function (Board, State, Action)",
        ),
        ("@wins\ndef f(b: Board, s: State) -> bool:\n    return True", 1, "one `@wins`"),
        ("A, B = 0, 1, 2", 1, "2 names cannot take 3 values"),
        ("A = B = 0", 1, "write `A = 0`"),
        ("def f(:", 1, "this is not Python"),
    ],
)
def test_the_line_and_the_cause_are_named(text, line, words):
    with pytest.raises(BadInput) as refusal:
        parse_model(FLIPS + text, "mine.py")
    assert f"mine.py, line {LINES + line}: " in str(refusal.value) and words in str(refusal.value)


def test_a_constant_of_two_numbers_serves_as_a_pair():
    source = FLIPS + "UP = (0, -1)\nWAYS: tuple[tuple[int, int], ...] = (UP, (1, 0))\n"
    model = load(source.replace("state.spent + 1", "WAYS[0][1]"))
    level = model.read(screen((0, 0, 0), (1, 0, 1)), 1)
    assert model.run(level, level.fresh, [MISS])[1] == -1


def test_perception_cannot_reach_lean():
    source = FLIPS.replace(" pixel,", " parts, pixel,").replace(
        "state.spent + 1", "len(parts(draw(board, state)))"
    )
    with pytest.raises(BadInput, match="goes to Lean, so it cannot use `parts`"):
        parse_model(source)


def test_a_perception_call_in_a_helper_is_named_at_its_own_line():
    source = FLIPS.replace(" pixel,", " parts, pixel,").replace("state.spent + 1", "pieces(board, state)")
    source += "def pieces(board: Board, state: State) -> int:\n    shown = draw(board, state)\n"
    line = source.count("\n") + 1
    with pytest.raises(BadInput, match=f"line {line}: `spend` goes to Lean.*even through `pieces`"):
        parse_model(source + "    return len(parts(shown))\n")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#" * MAX_MODEL_BYTES, "larger than the limit"),
        ("X = " + "1 + " * 50_000 + "1", "nests too deeply"),
        ("X = " + "-" * 150 + "len((1,))", "nests too deeply"),
        ("X = 1\0", "not Python"),
    ],
    ids=["size", "long sum", "deep", "null"],
)
def test_limits(text, words):
    with pytest.raises(BadInput, match=words):
        load(FLIPS.replace("state.spent + 1", "X") + text.replace("-" * 150, "- " * 250))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_model(tmp_path, encoding):
    (tmp_path / "model.py").write_bytes(FLIPS.replace("\n", "\r\n").encode(encoding))
    assert load_model(tmp_path / "model.py").source == FLIPS


def test_mutated_models_load_or_are_refused_but_never_crash():
    rng, words = random.Random(0), FLIPS.replace("(", " ( ").replace(")", " ) ").split()
    words += [
        "None",
        "()",
        "*",
        "lambda: 0",
        "[0]",
        "[::2]",
        "if",
        "_",
        "''",
        "1.5",
        "not",
        "is",
        "tuple[()]",
    ]
    loaded = 0
    for _ in range(600):
        start = rng.randrange(len(FLIPS))
        while FLIPS[start - 1].isalnum():
            start -= 1
        end = next((n for n in range(start + 1, len(FLIPS)) if not FLIPS[n].isalnum()), len(FLIPS))
        try:
            model = load(FLIPS[:start] + rng.choice(words) + FLIPS[end:])
            model.draw(*model.read(bytes(4096), 1))
            loaded += 1
        except BadInput as refusal:
            assert "line " in str(refusal)
    assert 20 < loaded < 400
