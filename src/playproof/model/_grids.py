"""Grids of square cells, numbered row by row, and things that stand on them."""

from playproof.model._core import Box, Colour, kind


@kind
class Grid:
    """Touching square cells, `pitch` pixels wide, from the top left corner (x, y)."""

    x: int
    y: int
    pitch: int
    columns: int
    rows: int


@kind
class Thing:
    """Something that stands on a cell, told from other things by its colour."""

    cell: int
    colour: Colour


def cell_box(grid: Grid, cell: int) -> Box:
    """The pixels of a cell."""
    x, y = grid.x + cell % grid.columns * grid.pitch, grid.y + cell // grid.columns * grid.pitch
    return Box(x, y, grid.pitch, grid.pitch)


def cell_towards(grid: Grid, cell: int, dx: int, dy: int) -> int:
    """The cell `dx` across and `dy` down from this one, or -1 if either is off the grid."""
    column, row = cell % grid.columns + dx, cell // grid.columns + dy
    if cell >= 0 and 0 <= column < grid.columns and 0 <= row < grid.rows:
        return row * grid.columns + column
    return -1


def cell_round(grid: Grid, cell: int, dx: int, dy: int) -> int:
    """As `cell_towards`, on a grid whose opposite edges are joined."""
    column, row = (cell % grid.columns + dx) % grid.columns, (cell // grid.columns + dy) % grid.rows
    return row * grid.columns + column if cell >= 0 else -1


def steps_apart(grid: Grid, first: int, second: int) -> int:
    """The steps across plus the steps down from one cell to another."""
    across = abs(first % grid.columns - second % grid.columns)
    return across + abs(first // grid.columns - second // grid.columns)


def thing_at(things: tuple[Thing, ...], cell: int) -> Colour:
    """The colour of the first thing on a cell, or -1 if there is none."""
    for thing in things:
        if thing.cell == cell:
            return thing.colour
    return -1


def move_thing(things: tuple[Thing, ...], origin: int, end: int) -> tuple[Thing, ...]:
    """The things, with those at `origin` moved to `end`. They are kept in order of cell."""
    after = tuple(Thing(end, thing.colour) if thing.cell == origin else thing for thing in things)
    return tuple(sorted(after, key=lambda thing: thing.cell))
