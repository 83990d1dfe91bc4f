"""Cells that step through a cycle, and goals about cells. `Cycles.lean` has their lemmas."""

from playproof.model._boxes import put
from playproof.model._core import kind


@kind
class Demand:
    """A cell, and the values that it may hold in a win."""

    cell: int
    allowed: tuple[int, ...]


def advance(phases: tuple[int, ...], cells: tuple[int, ...], period: int) -> tuple[int, ...]:
    """Step each listed cell once along a cycle of `period` phases. Cells out of range are skipped."""
    for cell in cells:
        phases = put(phases, cell, (phases[cell] + 1) % period)
    return phases


def meets(values: tuple[int, ...], demands: tuple[Demand, ...]) -> bool:
    """Every demand names a cell that exists and holds an allowed value."""
    return all(0 <= demand.cell < len(values) and values[demand.cell] in demand.allowed for demand in demands)


def alike(values: tuple[int, ...], groups: tuple[tuple[int, ...], ...]) -> bool:
    """Within each group, all cells hold one value."""
    return all(values[cell] == values[group[0]] for group in groups for cell in group)
