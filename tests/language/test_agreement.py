"""The runner, the kernel and CPython give the same values."""

import os
import random

import pytest
from kernel_checks import check_text
from random_programs import Programs

import playproof.model
from playproof._language import tree
from playproof._language.module import Module, library
from playproof._language.to_python import Runner
from playproof._language.types import BOOL, INT, PICTURE, EnumType, Fixed, Many, Maybe, RecordType, components
from playproof._lean.names import qualified
from playproof._lean.prelude import compiled
from playproof._prove.checking import Rejected

SEEDS = range(int(os.environ.get("PLAYPROOF_TEST_SEEDS", "3")))


def equations(calls):
    """Lean text that holds only if each call gives its value in the kernel."""
    lean = compiled(function for function, _, _ in calls)
    terms, lines = lean.outside, []
    for number, (function, arguments, value) in enumerate(calls):
        given = " ".join(f"({terms.value(*pair)})" for pair in zip(function.parameters.values(), arguments))
        wanted = f"({terms.value(function.result, value)} : {terms.type(function.result)})"
        lines.append(
            f"theorem call{number}_{function.name} : Py.same ({qualified(function)} {given}) {wanted} = true "
            ":= by decide +kernel"
        )
    return "\n".join([lean.library(), lean.model(), *lines])


def random_calls(seed):
    programs = Programs(seed)
    source, signatures = programs.module(14)
    module, runner = Module(source), Runner()
    for name, kinds in signatures:
        function = module.meaning(name, None)
        for _ in range(5):
            arguments = [programs.value(kind) for kind in kinds]
            yield source, function, arguments, runner.function(function)(*arguments)


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_programs_agree_with_the_kernel(seed):
    assert not check_text(equations([call[1:] for call in random_calls(seed)])).axioms


def test_the_kernel_rejects_a_wrong_value():
    function = Module("def half(n: int) -> int:\n    return n // 2").meaning("half", None)
    check_text(equations([(function, [-7], -4)]))
    with pytest.raises(Rejected, match=r"call0_half.*proved that the proposition.*false"):
        check_text(equations([(function, [-7], -3)]))


def test_generated_programs_agree_with_cpython_wherever_it_does_not_raise():
    compared = 0
    for source, function, arguments, value in (call for seed in range(16) for call in random_calls(seed)):
        space = {}
        exec(source, space)
        try:
            theirs = space[function.name](*map(as_python(space), function.parameters.values(), arguments))
        except (IndexError, ZeroDivisionError, ValueError):
            continue
        assert theirs == as_python(space)(function.result, value), function.source
        compared += 1
    assert compared > 120


def as_python(space):
    def convert(kind, value):
        if isinstance(kind, Many):
            return tuple(convert(kind.item, item) for item in value)
        if isinstance(kind, RecordType):
            return space[kind.name](*map(convert, components(kind), value))
        return list(space[kind.name])[value] if isinstance(kind, EnumType) else value

    return convert


def library_value(kind, rng):
    if isinstance(kind, Many):
        return tuple(library_value(kind.item, rng) for _ in range(rng.randrange(5)))
    if isinstance(kind, Fixed | RecordType):
        return tuple(library_value(part, rng) for part in components(kind))
    if isinstance(kind, Maybe):
        return rng.choice([None, library_value(kind.item, rng)])
    if isinstance(kind, EnumType):
        return rng.randrange(len(kind.members))
    if kind == PICTURE:
        boxes = (playproof.model.Box(*(rng.randint(-8, 60) for _ in range(4))) for _ in range(4))
        return tuple(
            playproof.model.stack(tuple(playproof.model.fill(box, rng.randrange(4)) for box in boxes))
        )
    assert kind in (INT, BOOL)
    return (
        rng.random() < 0.5
        if kind == BOOL
        else rng.choice([*range(-2, 5), 15, 16, 63, 64, rng.randint(-70, 70)])
    )


def test_the_library_agrees_with_the_kernel():
    rng, runner, calls = random.Random(0), Runner(), []
    for function in map(library, playproof.model.__all__):
        if isinstance(function, tree.Function) and not function.python_only and not function.type_parameters:
            for _ in range(20 if function.native else 3):
                arguments = [library_value(kind, rng) for kind in function.parameters.values()]
                calls.append((function, arguments, runner.function(function)(*arguments)))
    assert {"fill", "shift", "only", "pixel", "advance"} <= {function.name for function, _, _ in calls}
    check_text(equations(calls))
