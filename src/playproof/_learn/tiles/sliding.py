"""Tiles that slide into a gap, at the press of a key or when they are clicked."""

from collections import Counter

from playproof._learn import spelling
from playproof._learn.draft import MOVE, Draft, Field, function, guard, rule
from playproof._learn.evidence import Evidence
from playproof._learn.tiles.base import Tiles
from playproof._learn.tiles.census import Census, Change, Sheet
from playproof._learn.tiles.cycles import SIDES
from playproof._learn.tiles.objects import cells_draft, tiles_draft
from playproof._learn.tiles.shades import Shades
from playproof._learn.tiles.tiling import Tiling
from playproof._learn.values import Value
from playproof._learn.walk.steering import USUAL_HEADINGS, Heading, completed
from playproof._record.steps import CLICK_ID, Action

_FEWEST_COLOURS = 4


class _Sliding(Tiles):
    has_algebra = False

    def _last_experiment(self, state: Value, effort: int) -> tuple[Action, ...]:
        return ()


def sliding(evidence: Evidence, census: Census) -> Tiles | None:
    """None where most tiles have one colour: a gap that moves over a floor is a player."""
    first = next(iter(census.sheets.values()))
    shown = Counter(first.colours(first.opening))
    if len(shown) < _FEWEST_COLOURS or 2 * max(shown.values()) > shown.total():
        return None
    moves = [(s, c) for s in census.sheets.values() for c in s.changes if c.before != c.after]
    slides = [(change, *slide) for sheet, change in moves for slide in _slides(sheet, change)]
    if not slides or len(slides) < len(moves):
        return None
    # Of the two colours that one slide moves, the gap is presumed to go the way that its key usually does.
    votes = Counter[int]()
    for change, colour, way in slides:
        follows = way == USUAL_HEADINGS.get(change.trial.action.id) or (
            change.hit is not None and change.after[change.hit] == colour
        )
        votes[colour] += (2 + follows) * (shown[colour] == 1)
    gap = votes.most_common(1)[0][0]
    ways = {change.trial.action.id: way for change, colour, way in slides if colour == gap}
    keys = {key: way for key, way in ways.items() if key in USUAL_HEADINGS}
    tiling = Tiling(
        census, {n: census.movable(sheet) for n, sheet in census.sheets.items()}, Shades(), permutes=True
    )
    draft = cells_draft(census) + tiles_draft(tiling, "", "tiles")
    return _Sliding(
        evidence,
        draft + _rules(gap, completed(keys, evidence.offered) if keys else {}, CLICK_ID in ways),
        tiling,
    )


def _slides(sheet: Sheet, change: Change) -> list[tuple[int, Heading]]:
    """If two neighbours changed places, each one's colour and the way that it went."""
    (cells, pitch), changed = sheet.lattice, change.changed
    if len(changed) != 2 or sorted(change.before) != sorted(change.after):
        return []
    first, second = changed
    dx, dy = (cells[second].x - cells[first].x) // pitch, (cells[second].y - cells[first].y) // pitch
    return [(change.before[first], (dx, dy)), (change.before[second], (-dx, -dy))] * (abs(dx) + abs(dy) == 1)


def _rules(gap: int, headings: dict[int, Heading], clicks: bool) -> Draft:
    by_key = spelling.row(headings.get(key, (0, 0)) for key in range(max(headings, default=0) + 1))
    lines = [
        "boxes = tuple(tile.box for tile in board.tiles)",
        "gap = boxes[state.colours.index(GAP)]",
    ]
    if clicks:
        lines += [
            "near = tuple(n for dx, dy in SIDES for n in beside(boxes, gap, dx, dy, board.pitch))",
            "if action.target in near:\n    return action.target",
        ]
    lines += [
        "dx, dy = HEADINGS[action.id]",
        "return next((n for n in beside(boxes, gap, dx, dy, board.pitch) if (dx, dy) != (0, 0)), -1)",
    ]
    how = spelling.listed(["an arrow key"] * bool(headings) + ["a click beside it"] * clicks, "or")
    body = """
        gap, tile = state.colours.index(GAP), sliding_tile(board, state, action)
        return replace(state, colours=swap(state.colours, gap, tile))"""
    return Draft(
        about=("Tiles slide into a gap.",),
        constants=(
            f"GAP = {spelling.colour(gap)}",
            f"HEADINGS: tuple[tuple[int, int], ...] = {by_key}",
            *[f"SIDES = {spelling.row(SIDES)}"] * clicks,
        ),
        board=(Field("pitch", "int", "lattice.pitch"),),
        helpers=(
            function(
                f"sliding_tile({MOVE}) -> int", "The tile that an action slides, or -1.", "\n".join(lines)
            ),
        ),
        rules=(
            guard("can_slide", "There is a tile to slide.", "sliding_tile(board, state, action) >= 0"),
            rule(
                "tile_slides", "can_slide", f"The gap changes places with a neighbour, picked by {how}.", body
            ),
        ),
    )
