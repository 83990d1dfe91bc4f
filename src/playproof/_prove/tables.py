"""Certificates for any model: every state in reach, with its depth. `Tables.lean` checks them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import batched
from math import inf
from operator import itemgetter

from playproof._language.model import Aimed, Level, Model
from playproof._language.types import (
    BOOL,
    PICTURE,
    Fields,
    Fixed,
    Many,
    Maybe,
    RecordType,
    Type,
    Value,
    as_int,
    as_ints,
    as_tuple,
    blank,
    components,
)
from playproof._plan import Exhausted, Limits, Search, Space
from playproof._plan.loop import Move
from playproof._plan.moves import ignores_coordinates
from playproof._prove.certificates import Packed, Table
from playproof._prove.table_cost import MOST_MILLISECONDS, row_microseconds
from playproof._prove.views import arms_in_view, forgettable
from playproof._record.screens import PIXELS, SIDE
from playproof._record.steps import CLICK_ID, KEY_IDS, RESET, Action

type _Row = tuple[Fields, int]
"""A state and its depth."""

_PAGE_BITS = 8192
_ROWS_PER_SAMPLE = 31


class _TooDear(Exception):
    """The rows so far would already take the kernel too long."""


def choices(model: Model, board: Fields, state: Fields) -> list[Aimed]:
    """The actions that stand for every input but a reset, in the order that Lean lists them."""
    keys = [Aimed(key) for key in KEY_IDS]
    if _by_target(model.program):
        return keys + [Aimed(CLICK_ID, target=n) for n in range(-1, len(model.targets(board, state)))]
    return keys + [model.aim(board, state, Action(CLICK_ID, n % SIDE, n // SIDE)) for n in range(PIXELS)]


def find_table(
    model: Model, level: Level, start: Fields, limit: int | None, edges: int, *, may_forget: bool
) -> Table | None:
    """Leaving out what a win does not depend on, such as a counter, often makes the table far smaller."""
    best = None
    for forget in forgettable(model.program) if may_forget else ():
        table = _table(model, level, start, limit, edges, forget)
        if table and (best is None or table.milliseconds < best.milliseconds):
            best = table
    return best or _table(model, level, start, limit, edges, ())


_by_target = lru_cache(maxsize=64)(ignores_coordinates)


def _table(
    model: Model, level: Level, start: Fields, limit: int | None, edges: int, forget: tuple[str, ...]
) -> Table | None:
    board, kind = level.board, model.program.state
    blanks = {kind.position(name): blank(kind.fields[name]) for name in forget}
    losses = [*map(model.runner.function, arms_in_view(model.program, forget))] if forget else [model.loses]

    def view(state: Fields) -> Fields:
        return tuple(blanks.get(position, value) for position, value in enumerate(state))

    def successors_of(row: _Row) -> Iterator[tuple[Move, _Row]]:
        state, depth = row
        if limit is not None and depth >= limit:
            return
        yield RESET, (view(model.enter(*level, state)), depth + 1)
        for move in () if any(loses(board, state) for loses in losses) else choices(model, board, state):
            yield move, (view(model.apply(board, state, move)), depth + 1)

    states, depths, successors = [view(start)], [0], [list[int]()]

    samples: list[int] = []

    def milliseconds() -> int:
        return len(states) * sum(samples) // max(1, len(samples)) // 1000

    def wins(row: _Row) -> bool:
        return model.wins(board, row[0])

    def sample(row: _Row) -> None:
        samples.append(row_microseconds(lambda: len([wins(end) for _, end in successors_of(row)])))
        if milliseconds() > MOST_MILLISECONDS:
            raise _TooDear

    def add_edge(source: int, move: Move, end: int, row: _Row) -> None:
        """The states at the limit get no row: it is enough that none is a win."""
        state, depth = row
        if depth == limit:
            return
        if end == len(states):
            states.append(state)
            depths.append(0 if limit is None else depth)
            successors.append([])
            if end % _ROWS_PER_SAMPLE == 0:
                sample(row)
        successors[source].append(end)

    space = Space((states[0], 0), successors_of, wins, key=itemgetter(0))
    try:
        sample((states[0], 0))
        result = Search(space, on_edge=add_edge).run(Limits(edges, inf))
    except _TooDear:
        return None
    if (
        not isinstance(result, Exhausted)
        or result.statistics.successors > edges
        or milliseconds() > MOST_MILLISECONDS
    ):
        return None
    return replace(packed_table(kind, forget, states, depths, successors), milliseconds=milliseconds())


def packed_table(
    kind: Type, forget: tuple[str, ...], states: list[Fields], depths: list[int], successors: list[list[int]]
) -> Table:
    digits = [list(_digits(kind, state)) for state in states]
    width = max([1, *(number.bit_length() for row in digits for number, bits in row if bits is None)])
    codes = []
    for row in digits:
        code = 0
        for number, bits in reversed(row):
            code = code << (bits or width) | number
        codes.append(code)
    fanout = max([1, *map(len, successors)])
    flat = [number for row in successors for number in (*row, *[0] * (fanout - len(row)))]
    return Table(len(states), fanout, width, forget, _packed(codes), _packed(depths), _packed(flat))


def _digits(kind: Type, value: Value) -> Iterator[tuple[int, int | None]]:
    """What `Coded.read` reads, in order: numbers with their bits, or None for the table's width."""
    if isinstance(kind, Many | Maybe):
        items = as_tuple(value) if isinstance(kind, Many) else () if value is None else (value,)
        yield len(items), None
        yield from (digit for item in items for digit in _digits(kind.item, item))
    elif isinstance(kind, Fixed | RecordType):
        yield from (digit for pair in zip(components(kind), as_tuple(value)) for digit in _digits(*pair))
    elif kind == PICTURE:
        yield from ((number, 4 * PIXELS) for number in as_ints(value))
    elif kind == BOOL:
        yield int(as_int(value)), 1
    else:
        whole = as_int(value)
        yield from ((int(whole < 0), 1), (~whole if whole < 0 else whole, None))


def _packed(numbers: Sequence[int]) -> Packed:
    bits = max(1, max(numbers).bit_length())
    per_page = max(1, _PAGE_BITS // bits)
    pages = (sum(number << bits * n for n, number in enumerate(page)) for page in batched(numbers, per_page))
    return Packed(bits, per_page, tuple(f"{page:x}" for page in pages))
