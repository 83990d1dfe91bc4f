"""Moves that only rearrange cells: values that no demand names are all alike, which leaves few states."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter

from playproof._language import flow, tree
from playproof._language.model import Aimed, Model
from playproof._language.rules import Guarded
from playproof._language.types import Fields, as_ints
from playproof._plan.moves import ignores_coordinates
from playproof._plan.results import Exhausted, Limits, OutOfBudget
from playproof._plan.structure import Wanted, wanted_of

type _Cells = tuple[int, ...]
type _Tree = dict[_Cells, tuple[_Cells, int] | None]

_UNWANTED = -1


def permuted_field(model: Model) -> Wanted | None:
    """The whole goal, if its field is only ever permuted in ways that do not depend on the state."""
    program = model.program
    if not ignores_coordinates(program) or (program.targets and flow.reads(program.targets, 1)):
        return None
    for wanted in wanted_of(program):
        writers = [rule for rule in program.rules if not flow.keeps(rule.body, wanted.field)]
        if wanted.length == 1 and writers and all(_permutes(rule, wanted.field) for rule in writers):
            return wanted
    return None


def shortest_route(
    model: Model, wanted: Wanted, board: Fields, state: Fields, moves: Sequence[Aimed], limits: Limits
) -> list[Aimed] | Exhausted | OutOfBudget:
    """Losses are left out of account. If the demands fix every wanted value, it searches from both ends."""
    position = model.program.state.position(wanted.field)
    values, demands = as_ints(state[position]), model.runner.function(wanted.demands)(board, state)
    if len(values) < 2 or any(cell not in range(len(values)) for cell, _ in demands):
        return OutOfBudget()
    numbered = (*state[:position], tuple(range(len(values))), *state[position + 1 :])
    orders = {as_ints(model.apply(board, numbered, move)[position]): move for move in moves}
    named = {value for _, allowed in demands for value in allowed}
    start = tuple(value if value in named else _UNWANTED for value in values)
    fixed = {cell: allowed[0] for cell, allowed in demands if allowed}
    end = tuple(fixed.get(cell, _UNWANTED) for cell in range(len(values)))

    def meets(cells: _Cells) -> bool:
        return all(cells[cell] in allowed for cell, allowed in demands)

    only_end = Counter(end) == Counter(start) and all(len(allowed) == 1 for _, allowed in demands)
    route = _search(start, end if only_end and meets(end) else None, meets, list(orders), limits)
    return [list(orders.values())[index] for index in route] if isinstance(route, list) else route


def _permutes(rule: Guarded, field: str) -> bool:
    returned = flow.result(rule.body)
    if not isinstance(returned, tree.Replace) or flow.reads(rule.guard, 1):
        return False
    arguments = flow.library_call(dict(returned.changes).get(field, returned), "permute", "rotate", "swap")
    return (
        bool(arguments)
        and isinstance(arguments[0], tree.Field)
        and flow.rearranges(rule.body, field)
        and not any(flow.reads(flow.excerpt(rule.body, cells, "cells"), 1) for cells in arguments[1:])
    )


def _search(
    start: _Cells, end: _Cells | None, meets: Callable[[_Cells], bool], orders: list[_Cells], limits: Limits
) -> list[int] | Exhausted | OutOfBudget:
    if meets(start):
        return []
    inverses = [sorted(range(len(order)), key=order.__getitem__) for order in orders]
    moves = [[itemgetter(*order) for order in side] for side in (orders, inverses)]
    trees: list[_Tree] = [{start: None}, {end: None} if end else {}]
    budget, most_states = limits.successors, limits.memory // (250 + 8 * len(start))
    layers = [[start], [end] if end else []]
    while layers[0] and (layers[1] or not end):
        side = int(bool(end) and len(layers[1]) < len(layers[0]))
        if (budget := budget - len(layers[side]) * len(orders)) < 0:
            return OutOfBudget()
        layer, layers[side] = layers[side], []
        for cells in layer:
            if time.monotonic() > limits.deadline or len(trees[0]) + len(trees[1]) > most_states:
                return OutOfBudget()
            for index, move in enumerate(moves[side]):
                if (after := move(cells)) not in trees[side]:
                    trees[side][after] = cells, index
                    layers[side].append(after)
                    if after in trees[1 - side] if end else meets(after):
                        return [*_to_root(trees[0], after)][::-1] + [*_to_root(trees[1], after)]
    return Exhausted()


def _to_root(parents: _Tree, cells: _Cells) -> Iterator[int]:
    while link := parents.get(cells):
        cells, index = link
        yield index
