"""Machine code gives the runner's values, or says that a number overflowed."""

import ctypes
import io
import random

import pytest
from random_programs import Programs
from test_agreement import SEEDS, library_value

import playproof.model
from playproof._language import tree
from playproof._language.model import Aimed, load
from playproof._language.module import Module, library
from playproof._language.to_python import Runner
from playproof._native import Status
from playproof._native.c_types import is_passed_by_value
from playproof._native.compiler import build, header
from playproof._native.packing import pack, unpack
from playproof._native.to_c import IN_HEADERS, Translation

LARGEST = (1 << 63) - 1
ROOM = 16 << 20
ENTRY = """num call{number}(const byte *given, byte *room) {{
    Machine machine = {{.top = room, .end = room + {room}, .fuel = INT64_MAX}}, *m = &machine;
    if (_setjmp(m->escape)) return -((volatile Machine *)m)->fault;
    Unpacker in = {{m, given}};
    {unpacking}
    {result} result = {function}(m{arguments});
    Packer out = start_packing(m);
    {result}_pack(&out, &result);
    memmove(room, m->top, out.at - m->top);
    return out.at - m->top;
}}"""


def in_machine_code(calls):
    """The value of each function on its arguments, or the `Status` with which it stopped."""
    translation, functions = Translation(Runner()), list(dict.fromkeys(function for function, _ in calls))
    entries = [entry(translation, number, function) for number, function in enumerate(functions)]
    built = build("\n".join([header("values.h"), header("pictures.h"), translation.text(), *entries]))
    room = ctypes.create_string_buffer(ROOM)
    for function, arguments in calls:
        packed = b"".join(map(pack, function.parameters.values(), arguments))
        size = getattr(built, f"call{functions.index(function)}")(packed, room)
        yield Status(-size) if size < 0 else unpack(function.result, io.BytesIO(room[:size]))


def entry(translation, number, function):
    kinds, name = list(function.parameters.values()), translation.types.name
    return ENTRY.format(
        number=number,
        room=ROOM,
        unpacking=" ".join(f"{name(k)} a{n}; {name(k)}_unpack(&in, &a{n});" for n, k in enumerate(kinds)),
        result=name(function.result),
        function=translation.function(function, kinds),
        arguments="".join(f", {'' if is_passed_by_value(k) else '&'}a{n}" for n, k in enumerate(kinds)),
    )


def overflows_among(calls):
    """Every other call must agree."""
    runner, overflows = Runner(), 0
    for (function, arguments), value in zip(calls, in_machine_code(calls), strict=True):
        if value is Status.OVERFLOW:
            overflows += 1
        else:
            assert not isinstance(value, Status), (value, function.source)
            assert value == runner.function(function)(*arguments), (function.source, arguments)
    return overflows


def within(value, bound):
    if isinstance(value, tuple):
        return tuple(within(item, bound) for item in value)
    return value if value is None or abs(value) <= bound else value % (2 * bound + 1) - bound


@pytest.mark.parametrize("seed", SEEDS[1:])
def test_generated_programs_agree(seed):
    programs = Programs(seed)
    source, signatures = programs.module(14)
    module = Module(source)

    def calls(bound):
        return [
            (module.meaning(name, None), within(tuple(map(programs.value, kinds)), bound))
            for name, kinds in signatures
            for _ in range(20)
        ]

    assert overflows_among(calls(99)) == 0
    assert overflows_among(large := calls(LARGEST)) < len(large) / 2


@pytest.mark.parametrize("seed", SEEDS[1:])
def test_generated_games_with_ticks_and_undo_agree(seed):
    model, rng, calls = load(Programs(seed).game(5)), random.Random(seed), []
    board, state = model.read(bytes(4096), 1)
    for action in map(Aimed, rng.choices([1, 2, 3, 7, 7], k=30)):
        for rule, running in zip(model.program.rules, model.rules):
            calls += [(part, (board, state, action)) for part in (rule.guard, rule.body)]
            state = running.body(board, state, action) if running.guard(board, state, action) else state
    assert overflows_among(calls) == 0


def test_the_library_agrees():
    rng = random.Random(0)
    functions = [
        function
        for function in map(library, playproof.model.__all__)
        if isinstance(function, tree.Function) and not function.python_only and not function.type_parameters
    ]
    assert {function.name for function in functions if function.native} <= IN_HEADERS
    assert {"draw_tiles", "square_root", "pixel"} <= {function.name for function in functions}
    calls = [
        (function, [library_value(kind, rng) for kind in function.parameters.values()])
        for function in functions
        for _ in range(20)
    ]
    assert overflows_among(calls) == 0


def test_overflow_is_detected_and_never_wrapped():
    cases = {
        "a + b": (LARGEST, 1),
        "a - b": (-LARGEST, 2),
        "a * b": (1 << 32, 1 << 31),
        "-(a - b)": (-LARGEST, 1),
        "abs(a - b)": (-LARGEST, 1),
        "(a - b) // -1": (-LARGEST, 1),
        "sum((a, b))": (LARGEST, 1),
        "len((1, 2, 3) * a) * b": (LARGEST, 1),
    }
    texts = [f"def f{n}(a: int, b: int) -> int:\n    return {text}" for n, text in enumerate(cases)]
    module = Module("\n".join(texts))
    functions = [module.meaning(f"f{n}", None) for n in range(len(cases))]
    assert overflows_among(list(zip(functions, cases.values()))) == len(cases)
    assert overflows_among([(function, (5, 7)) for function in functions]) == 0
