"""Rotation: quarter turns of a square grid, and eighths of a turn round a cell."""

from playproof.model._grids import Grid


def turn_cell(grid: Grid, cell: int, quarters: int) -> int:
    """Where a cell of a square grid ends up after so many quarter turns clockwise."""
    column, row = cell % grid.columns, cell // grid.columns
    for _ in range(quarters % 4):
        column, row = grid.columns - 1 - row, column
    return row * grid.columns + column


def turn_cells(grid: Grid, cells: tuple[int, ...], quarters: int) -> tuple[int, ...]:
    """A value for each cell of a square grid, after so many quarter turns clockwise."""
    return tuple(cells[turn_cell(grid, cell, -quarters)] for cell in range(len(cells)))


def turn_eighth(dx: int, dy: int, way: int) -> tuple[int, int]:
    """The next of a cell's eight neighbours: clockwise if `way` is 1, and anticlockwise if it is -1."""
    return max(-1, min(dx - way * dy, 1)), max(-1, min(dy + way * dx, 1))
