"""Goals for tiles that are only rearranged: the order of a reference, a row of frames or earlier wins."""

from collections.abc import Iterator
from functools import partial

from playproof._language.model import picture_of
from playproof._learn import spelling
from playproof._learn.draft import COLOURS, Condition, Draft, Field, function
from playproof._learn.evidence import Evidence
from playproof._learn.tiles.shades import Slots
from playproof._learn.tiles.tiling import Guess, Tiling, Values
from playproof.model import framed_colours, miniature

_GREED = 2
_PER_SWAP = 3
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
    starts = {
        level: sorted(tiling.values(level, screen) or ()) for level, screen in evidence.openings.items()
    }
    if all(reference and sorted(reference) == starts[level] for level, reference in references.items()):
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
    if isinstance(tiling.shades, Slots):
        yield from _by_row(tiling, tiling.shades.empty)
    wins = {tiling.values(stay.level, stay.now) for stay in evidence.stays if stay.cleared}
    # One win alone is no order, unless the next level has the very same tiles.
    order = wins.pop() if len(wins) == 1 < len(evidence.openings) else None
    if order and all(start == sorted(order) for start in starts.values()):
        yield Guess(
            Condition(
                "in_the_order",
                "the tiles are in one order, the same on every level",
                "meets(state.colours, in_order(ORDER))",
            ),
            Draft(constants=(spelling.block("ORDER = ", map(spelling.colour, order)),), helpers=(_IN_ORDER,)),
            partial(_displacement, tiling, dict.fromkeys(evidence.openings, order)),
        )


def _by_row(tiling: Tiling, empty: int) -> Iterator[Guess]:
    wanted = {}
    for level, sheet in tiling.census.sheets.items():
        slots = [n for n, colour in enumerate(tiling.values(level, sheet.opening) or ()) if colour == empty]
        wanted[level] = dict(zip(slots, framed_colours(picture_of(sheet.opening))))
    if all(wanted.values()):
        demands = function(
            "row_demands(board: Board) -> tuple[Demand, ...]",
            "Asks the slots, in reading order, for the colours of the frames.",
            "return tuple(Demand(slot, (colour,)) for slot, colour in zip(board.slots, board.row))",
        )
        yield Guess(
            Condition(
                "slots_in_order",
                "the slots hold the colours of the frames, in their order",
                "meets(state.colours, row_demands(board))",
            ),
            Draft(board=(Field("row", COLOURS, "framed_colours(screen)"),), helpers=(demands,)),
            lambda level, values: _PER_SWAP * sum(values[n] != colour for n, colour in wanted[level].items()),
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
