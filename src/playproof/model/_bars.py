"""Counter bars: a strip that changes colour from one end as a budget is spent."""

from enum import Enum, auto

from playproof.model._core import Box, Colour, kind
from playproof.model._pictures import Picture, fill, pixel, stack


class Side(Enum):
    """A side of a box."""

    LEFT = auto()
    RIGHT = auto()
    TOP = auto()
    BOTTOM = auto()


class Rounding(Enum):
    """How a fraction becomes a whole number."""

    FLOOR = auto()
    CEILING = auto()
    HALF_EVEN = auto()
    HALF_UP = auto()


@kind
class Bar:
    """A counter bar. `rounding` applies to the length of the part that is still full."""

    box: Box
    empties_from: Side
    full: Colour
    empty: Colour
    rounding: Rounding


def divide(numerator: int, denominator: int, rounding: Rounding) -> int:
    """The quotient by a positive denominator, rounded."""
    floor = numerator // denominator
    twice_rest = 2 * (numerator % denominator)
    match rounding:
        case Rounding.FLOOR:
            return floor
        case Rounding.CEILING:
            return floor + int(twice_rest > 0)
        case Rounding.HALF_EVEN:
            return floor + int(twice_rest + floor % 2 > denominator)
        case Rounding.HALF_UP:
            return floor + int(twice_rest >= denominator)


def bar_length(bar: Bar) -> int:
    """The bar's extent along the way it empties."""
    return bar.box.width if bar.empties_from in (Side.LEFT, Side.RIGHT) else bar.box.height


def emptied_length(bar: Bar, spent: int, budget: int) -> int:
    """How much of the bar's length is empty."""
    return bar_length(bar) - divide(bar_length(bar) * max(0, budget - spent), budget, bar.rounding)


def end_of(box: Box, side: Side, length: int) -> Box:
    """The part of the box within `length` of one side."""
    match side:
        case Side.LEFT:
            return Box(box.x, box.y, length, box.height)
        case Side.RIGHT:
            return Box(box.x + box.width - length, box.y, length, box.height)
        case Side.TOP:
            return Box(box.x, box.y, box.width, length)
        case Side.BOTTOM:
            return Box(box.x, box.y + box.height - length, box.width, length)


def draw_bar(bar: Bar, spent: int, budget: int) -> Picture:
    """The bar once `spent` of the budget is gone."""
    emptied = end_of(bar.box, bar.empties_from, emptied_length(bar, spent, budget))
    return stack((fill(bar.box, bar.full), fill(emptied, bar.empty)))


def read_bar(screen: Picture, bar: Bar, budget: int) -> int:
    """The least amount spent that draws the bar as the screen shows it, or 0 if none does."""
    box = bar.box
    along_row = bar.empties_from in (Side.LEFT, Side.RIGHT)
    emptied = sum(
        1
        for offset in range(bar_length(bar))
        if pixel(screen, box.x + offset * int(along_row), box.y + offset * int(not along_row)) == bar.empty
    )
    return next((spent for spent in range(budget + 1) if emptied_length(bar, spent, budget) == emptied), 0)
