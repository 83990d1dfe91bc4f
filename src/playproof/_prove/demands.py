"""Certificates from a goal's demands: those that clash, and those that ask for more than there is."""

from itertools import combinations

from playproof._language import flow
from playproof._language.model import Level, Model
from playproof._language.program import Program
from playproof._language.types import Fields, as_ints
from playproof._plan.structure import Wanted, wanted_of
from playproof._prove.certificates import Clash, Shortage
from playproof._prove.derived import is_conserved

_LARGEST_UNION = 3

type Demands = tuple[tuple[int, tuple[int, ...]], ...]


def demands_of(model: Model, wanted: Wanted, level: Level) -> Demands:
    return tuple(model.runner.function(wanted.demands)(*level))


def resets_to_fresh(program: Program, field: str) -> bool:
    return program.enter is None or flow.keeps(program.enter, field)


def find_clash(model: Model, level: Level) -> Clash | None:
    for wanted in wanted_of(model.program):
        allowed: dict[int, set[int]] = {}
        for cell, values in demands_of(model, wanted, level):
            allowed[cell] = allowed.get(cell, set(values)) & set(values)
            if not allowed[cell]:
                return Clash(wanted.position, cell)
    return None


def find_shortage(model: Model, level: Level, start: Fields) -> Shortage | None:
    program = model.program
    for wanted in wanted_of(program):
        position = program.state.position(wanted.field)
        if is_conserved(program, wanted.field) and resets_to_fresh(program, wanted.field):
            cells, demands = as_ints(start[position]), demands_of(model, wanted, level)
            wishes = sorted({tuple(sorted(set(values))) for _, values in demands})
            unions = (part for size in range(1, _LARGEST_UNION + 1) for part in combinations(wishes, size))
            for values in (tuple(sorted({value for wish in union for value in wish})) for union in unions):
                needy = needing(demands, values) & set(range(len(cells)))
                if cells == level.fresh[position] and len(needy) > sum(value in values for value in cells):
                    return Shortage(wanted.position, values)
    return None


def needing(demands: Demands, values: tuple[int, ...]) -> set[int]:
    return {cell for cell, allowed in demands if set(allowed) <= set(values)}
