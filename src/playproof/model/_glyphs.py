"""Cells on a lattice, and glyphs: a cell read as a 3 x 3 miniature of its surroundings."""

from playproof.model._core import Box, Colour, kind
from playproof.model._pictures import Picture, fill, pixel, stack


@kind
class Dot:
    """An outer ninth of a cell, which points at the neighbour `dx` across and `dy` down."""

    dx: int
    dy: int
    colour: Colour


def dot_box(cell: Box, dx: int, dy: int) -> Box:
    """One ninth of a cell; (0, 0) is its centre."""
    width, height = cell.width // 3, cell.height // 3
    return Box(cell.x + (dx + 1) * width, cell.y + (dy + 1) * height, width, height)


def centre_colour(screen: Picture, cell: Box) -> Colour:
    """The colour in the middle of a cell."""
    return pixel(screen, cell.x + cell.width // 2, cell.y + cell.height // 2)


def read_dots(screen: Picture, cell: Box) -> tuple[Dot, ...]:
    """The outer ninths of a cell whose colour is not the centre's."""
    dots = tuple(
        Dot(dx, dy, centre_colour(screen, dot_box(cell, dx, dy))) for dy in (-1, 0, 1) for dx in (-1, 0, 1)
    )
    return tuple(dot for dot in dots if cell.width >= 3 and dot.colour != centre_colour(screen, cell))


def draw_glyph(cell: Box, colour: Colour, dots: tuple[Dot, ...]) -> Picture:
    """A cell of one colour, with dots on it."""
    return stack(
        (fill(cell, colour),) + tuple(fill(dot_box(cell, dot.dx, dot.dy), dot.colour) for dot in dots)
    )


def beside(cells: tuple[Box, ...], cell: Box, dx: int, dy: int, pitch: int) -> tuple[int, ...]:
    """The number of the cell `dx` across and `dy` down from this one: one number, or none."""
    x, y = cell.x + dx * pitch, cell.y + dy * pitch
    found = tuple(other.x == x and other.y == y for other in cells)
    return (found.index(True),) if True in found else ()


def in_line(cells: tuple[Box, ...], cell: Box) -> tuple[int, ...]:
    """The numbers of the other cells in this one's row or column."""
    return tuple(number for number, other in enumerate(cells) if (other.x == cell.x) != (other.y == cell.y))
