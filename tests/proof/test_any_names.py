"""A model that is right in Python certifies, whatever its names and however wide its records."""

import builtins
import keyword
import random
import re

import pytest
from kernel_checks import check_claims
from small_models import FLIPS, flips_record

import playproof.model
from playproof._lean.prelude import prelude
from playproof._prove.game_file import generate
from playproof._prove.prover import claims_of


def names_in_our_lean():
    """The identifiers in the statements and proofs that we write, which a model may use too."""
    file = generate(FLIPS, flips_record(), claims_of(FLIPS, flips_record(), ())[1])
    code = re.sub(r"(?s)/-.*?-/", "", prelude() + file.statements + file.proofs)
    taken = {*keyword.kwlist, *dir(builtins), *playproof.model.__all__, *re.findall(r"\w+", FLIPS)}
    found = {re.sub(r"\d+$", "1", name) for name in re.findall(r"\b[A-Za-z]\w*", code, re.ASCII)}
    return sorted(found - taken - {"a", "b", "n", "s", "never", "enter"})


def certified(source):
    _, claims = claims_of(source, flips_record(), ())
    assert claims.levels == (1,) and claims.findings[0].minimum == 2
    check_claims(source, flips_record(), claims)


def with_fields(source, names):
    fields, zeros = "".join(f"    {name}: int\n" for name in names), ", 0" * len(names)
    for old, new in (
        ("    also: int\n", f"    also: int\n{fields}"),
        ("    spent: int\n", f"    spent: int\n{fields}"),
        ("pixel(screen, 0, 2)", f"pixel(screen, 0, 2){zeros}"),
        ("pixel(screen, 0, 3)", f"pixel(screen, 0, 3){zeros}"),
    ):
        source = source.replace(old, new)
    return source


@pytest.mark.parametrize("seed", [0])
def test_names_that_our_own_lean_uses(seed):
    rng, names = random.Random(seed), names_in_our_lean()
    known = ["record", "game", "rfl", "consistent", "everything", "Claim", "Game", "Seen", "Nat", "decide"]
    rest = [name for name in names if name not in known]
    rng.shuffle(rest)
    rules, helpers, constants, kinds = known + rest[:10], rest[10:60], rest[60:120], rest[120:135]
    source = with_fields(FLIPS, known + rest[-30:]).replace("    Action,", "    kind, Action,")
    source += "".join(f"@kind\nclass {name}:\n    {name}: int\n" for name in kinds)
    source += "".join(f"{name} = 0\n" for name in constants)
    source += "".join(f"def {name}(n: int) -> int:\n    return n\n" for name in helpers)
    uses = [*constants, *(f"{name}(0)" for name in helpers), *(f"{name}(0).{name}" for name in kinds)]
    source += "def never(b: Board, s: State, a: Action) -> bool:\n"
    source += "".join(f"    {name} = 0\n" for name in rest[135:200])
    source += f"    return a.id == 5 and sum(({', '.join(uses + rest[135:200])})) > 0\n"
    for name in rules:
        source += f"@rule(when=never)\ndef {name}(b: Board, s: State, a: Action) -> State:\n"
        source += "    return replace(s, spent=s.spent + 1)\n"
    certified(source)


def test_wide_records():
    certified(with_fields(FLIPS, [f"field{number}" for number in range(70)]))
