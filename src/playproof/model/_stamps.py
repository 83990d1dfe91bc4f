"""Moves that overwrite cells or spill into their neighbours."""

from playproof.model._boxes import put


def stamp(values: tuple[int, ...], cells: tuple[int, ...], value: int) -> tuple[int, ...]:
    """Give each listed cell one value. Cells out of range are skipped."""
    for cell in cells:
        values = put(values, cell, value)
    return values


def spill(
    phases: tuple[int, ...], cell: int, neighbours: tuple[tuple[int, ...], ...], period: int
) -> tuple[int, ...]:
    """Step a cell along a cycle. Each cell that comes round to 0 steps its neighbours in turn."""
    waiting: tuple[int, ...] = (cell,)
    for _ in range(period * len(phases)):
        if not waiting:
            break
        phases = put(phases, waiting[0], (phases[waiting[0]] + 1) % period)
        waiting = waiting[1:] + (neighbours[waiting[0]] if phases[waiting[0]] == 0 else ())
    return phases
