"""Clicks that step colours along a cycle, and which other tiles step with the one clicked."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from playproof._learn import spelling
from playproof._learn.draft import Draft, Field, guard, rule
from playproof._learn.tiles.census import Census, Sheet
from playproof._learn.tiles.shades import Lights, Phases
from playproof.model import beside, in_line

type Offset = tuple[int, int]

SIDES = ((0, -1), (-1, 0), (1, 0), (0, 1))
NEIGHBOURS = Draft(
    constants=(f"SIDES = {spelling.row(SIDES)}",),
    board=(
        Field(
            "neighbours",
            "tuple[tuple[int, ...], ...]",
            "tuple(\n    tuple(n for dx, dy in SIDES for n in beside(boxes, box, dx, dy, lattice.pitch))\n"
            "    for box in boxes\n)",
        ),
    ),
)

_ABOUT = "Clicks step tiles through a cycle of colours."
_REACH = 2
_OFFSETS = [(dx, dy) for dy, dx in product(range(-_REACH, _REACH + 1), repeat=2) if dx or dy]


@dataclass(frozen=True)
class Stencil:
    """What a click steps: its tile, those at fixed offsets or in line, and those its marks point at."""

    itself: bool = True
    offsets: tuple[Offset, ...] = ()
    lines: bool = False
    marks: bool = False

    @property
    def links(self) -> str:
        """The expression for a tile's linked tiles, or nothing if tiles have none."""
        terms = [
            ("in_line(boxes, box)", self.lines),
            ("tuple(n for dx, dy in NEIGHBOURS for n in beside(boxes, box, dx, dy, pitch))", self.offsets),
            ("tuple(n for mark in marks for n in beside(boxes, box, mark.dx, mark.dy, pitch))", self.marks),
        ]
        return " + ".join(text for text, used in terms if used)

    @property
    def constants(self) -> Draft:
        offsets = spelling.block("NEIGHBOURS: tuple[tuple[int, int], ...] = ", self.offsets)
        return Draft(constants=(offsets,) * bool(self.offsets))

    def draft(self, shades: Phases | Lights) -> Draft:
        step = f"return replace(state, phases=advance(state.phases, {{}}, {shades.period}))"
        draft = Draft(about=(_ABOUT,)) + self.constants
        if self.itself:
            doc = f"Clicking a tile {shades.step}."
            draft += Draft(
                rules=(rule("click_steps_tile", "hits_target", doc, step.format("(action.target,)")),)
            )
        if not self.links:
            return draft
        which = [
            ("in its row and column", self.lines),
            ("next to it", self.offsets),
            ("that its marks point at", self.marks),
        ]
        doc = f"Clicking a tile steps the tiles {spelling.listed([text for text, used in which if used])}."
        has_links = "action.target >= 0 and len(board.tiles[action.target].linked) > 0"
        return draft + Draft(
            rules=(
                guard("hits_linked_tile", "The click is on a tile that is linked to others.", has_links),
                rule(
                    "click_steps_linked_tiles",
                    "hits_linked_tile",
                    doc,
                    step.format("board.tiles[action.target].linked"),
                ),
            )
        )


@dataclass(frozen=True)
class _Click:
    """A click that changed something, among the tiles of its level."""

    sheet: Sheet
    tiles: frozenset[int]
    hit: int
    changed: frozenset[int]

    def at(self, offsets: tuple[Offset, ...]) -> set[int]:
        cells, pitch = self.sheet.lattice
        return {n for dx, dy in offsets for n in beside(cells, cells[self.hit], dx, dy, pitch)} & self.tiles

    @property
    def marked(self) -> set[int]:
        return self.at(tuple((dot.dx, dot.dy) for dot in self.sheet.cells[self.hit].dots))

    def expected(self, stencil: Stencil) -> set[int]:
        cells = self.sheet.lattice.cells
        lined = set(in_line(cells, cells[self.hit])) & self.tiles if stencil.lines else set()
        marked = self.marked if stencil.marks else set()
        return self.at(stencil.offsets) | lined | marked | ({self.hit} if stencil.itself else set())


def stencil_of(census: Census, tiles: dict[int, list[int]]) -> Stencil | None:
    """The stencil that gets the fewest tiles wrong. Marks are presumed to point until a click shows not."""
    clicks = list(_clicks(census, tiles))
    if not clicks:
        return None
    itself = 2 * sum(click.hit in click.changed for click in clicks) >= len(clicks)
    candidates = [
        Stencil(itself, offsets, lines, marks)
        for marks in ((True, False) if census.has_marks else (False,))
        for offsets, lines in (((), False), (_voted(clicks, marks), False), ((), True))
    ]
    return min(candidates, key=lambda stencil: sum(len(c.expected(stencil) ^ c.changed) for c in clicks))


def spills(census: Census, tiles: dict[int, list[int]], palettes: dict[int, tuple[int, ...]]) -> bool:
    """Clicks step the tiles next to theirs exactly when it comes round to the palette's first colour."""
    cases = {
        (change.after[change.hit] == palettes[level][0], len(change.changed) > 1)
        for level, sheet in census.sheets.items()
        for change in sheet.changes
        if change.hit in tiles[level] and change.hit is not None and change.before != change.after
    }
    return (True, True) in cases and (True, False) not in cases and (False, False) in cases


def spilling_draft(shades: Phases) -> Draft:
    doc = f"Clicking a tile {shades.step}. A tile that comes round to the first colour steps those beside it."
    body = (
        f"return replace(state, phases=spill(state.phases, action.target, board.neighbours, {shades.period}))"
    )
    return Draft(about=(_ABOUT,), rules=(rule("click_steps_and_spills", "hits_target", doc, body),))


def _clicks(census: Census, tiles: dict[int, list[int]]) -> Iterator[_Click]:
    for level, sheet in census.sheets.items():
        own = frozenset(tiles[level])
        effects = {
            c.hit: c for c in sheet.changes if c.hit is not None and c.hit in own and c.before != c.after
        }
        for hit, change in list(effects.items())[:24]:
            yield _Click(sheet, own, hit, frozenset(change.changed))


def _voted(clicks: list[_Click], marks: bool) -> tuple[Offset, ...]:
    """An offset that never had a tile at it is presumed to act as its quarter turns do."""
    votes: Counter[Offset] = Counter()
    for click in clicks:
        pointed = click.marked if marks else set()
        for offset in _OFFSETS:
            for tile in click.at((offset,)) - pointed:
                votes[offset] += 1 if tile in click.changed else -1
    return tuple(
        (dx, dy)
        for dx, dy in _OFFSETS
        if votes.get((dx, dy), votes[-dy, dx] + votes[-dx, -dy] + votes[dy, -dx]) > 0
    )
