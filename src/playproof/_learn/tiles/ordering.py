"""Goals for tiles that are only rearranged: the order of a reference picture, or of every earlier win."""

from collections.abc import Iterator
from functools import partial

from playproof._language.model import picture_of
from playproof._learn import spelling
from playproof._learn.draft import COLOURS, Condition, Draft, Field, function
from playproof._learn.evidence import Evidence
from playproof._learn.tiles.tiling import Guess, Tiling, Values
from playproof.model import miniature

_GREED = 2
_IN_ORDER = function(
    f"in_order(colours: {COLOURS}) -> tuple[Demand, ...]",
    "Asks each tile for the colour in its place. With no colours, it asks the impossible.",
    "return tuple(Demand(n, (colour,)) for n, colour in enumerate(colours)) if colours else (Demand(0, ()),)",
)


def ordering_guesses(evidence: Evidence, tiling: Tiling) -> Iterator[Guess]:
    references = {
        level: miniature(picture_of(sheet.opening), tiling.boxes(level), sheet.lattice.pitch)
        for level, sheet in tiling.census.sheets.items()
    }
    if all(references.values()):
        yield Guess(
            Condition(
                "matches_reference",
                "the tiles are as the small picture of them shows",
                "meets(state.colours, in_order(board.reference))",
            ),
            Draft(
                board=(Field("reference", COLOURS, "miniature(screen, boxes, lattice.pitch)"),),
                helpers=(_IN_ORDER,),
            ),
            partial(_displacement, tiling, references),
        )
    wins = {tiling.values(stay.level, stay.now) for stay in evidence.stays if stay.cleared}
    starts = (tiling.values(level, screen) for level, screen in evidence.openings.items())
    # One win alone is no order, unless the next level has the very same tiles.
    order = wins.pop() if len(wins) == 1 < len(evidence.openings) else None
    if order and all(sorted(start or ()) == sorted(order) for start in starts):
        yield Guess(
            Condition(
                "in_the_order",
                "the tiles are in one order, the same on every level",
                "meets(state.colours, in_order(ORDER))",
            ),
            Draft(constants=(spelling.block("ORDER = ", map(spelling.colour, order)),), helpers=(_IN_ORDER,)),
            partial(_displacement, tiling, dict.fromkeys(evidence.openings, order)),
        )


def _displacement(tiling: Tiling, wanted: dict[int, Values], level: int, values: Values) -> float:
    """How many tiles each colour is from the first place that wants it."""
    sheet, tiles = tiling.census.sheets[level], tiling.tiles[level]
    cells, pitch = sheet.lattice
    pairs = (
        (cells[tiles[n]], cells[tiles[wanted[level].index(colour)]])
        for n, colour in enumerate(values)
        if colour != wanted[level][n] and colour in wanted[level]
    )
    return _GREED * sum(abs(at.x - home.x) + abs(at.y - home.y) for at, home in pairs) / pitch
