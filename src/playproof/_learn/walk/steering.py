"""Which way each key moves the player, and whether part of the grid mirrors the keys."""

from collections import Counter
from typing import NamedTuple

from playproof.model import Grid

type Heading = tuple[int, int]

USUAL_HEADINGS: dict[int, Heading] = {1: (0, -1), 2: (0, 1), 3: (-1, 0), 4: (1, 0)}
HEADING_NAMES = dict(zip(USUAL_HEADINGS.values(), ("up", "down", "left", "right")))


class Press(NamedTuple):
    """A key that moved the player from a cell."""

    grid: Grid
    cell: int
    key: int
    heading: Heading


class Mirror(NamedTuple):
    """From `offset` cells past the middle of the grid onwards, moves along one axis (0 is across) reverse."""

    axis: int
    offset: int

    def applied(self, grid: Grid, cell: int, heading: Heading) -> Heading:
        row, column = divmod(cell, grid.columns)
        if (column, row)[self.axis] < (grid.columns, grid.rows)[self.axis] // 2 + self.offset:
            return heading
        return (heading[0], -heading[1]) if self.axis else (-heading[0], heading[1])

    @property
    def test(self) -> str:
        place, size = (("%", "columns"), ("//", "rows"))[self.axis]
        offset = f" {'-' if self.offset < 0 else '+'} {abs(self.offset)}" * bool(self.offset)
        return f"cell {place} board.grid.columns >= board.grid.{size} // 2{offset}"

    @property
    def effect(self) -> str:
        return ("dx = -dx", "dy = -dy")[self.axis]

    @property
    def sentence(self) -> str:
        part, ways = (("right", "left and right"), ("lower", "up and down"))[self.axis]
        return f"In the {part} part of the grid, {ways} are exchanged."


def steering(presses: list[Press], offered: tuple[int, ...]) -> tuple[dict[int, Heading], Mirror | None]:
    """A mirror is only believed if it leaves no press unexplained."""
    mirrors = [Mirror(axis, offset) for offset in (0, 1, -1) for axis in (0, 1)]
    for mirror in (None, *mirrors):
        votes = Counter(
            (key, mirror.applied(grid, cell, heading) if mirror else heading)
            for grid, cell, key, heading in presses
        )
        if len(votes) == len(dict(iter(votes))) == len({heading for _, heading in votes}):
            return completed(dict(iter(votes)), offered), mirror
    votes = Counter((press.key, press.heading) for press in presses)
    return completed(dict(pair for pair, _ in reversed(votes.most_common())), offered), None


def completed(seen: dict[int, Heading], offered: tuple[int, ...]) -> dict[int, Heading]:
    """Keys never seen to move the player are presumed to be the usual arrows, or the one that is missing."""
    keys = [key for key in USUAL_HEADINGS if key in offered and key not in seen]
    free = [heading for heading in USUAL_HEADINGS.values() if heading not in seen.values()]
    if seen.items() <= USUAL_HEADINGS.items():
        return dict(sorted((seen | {key: USUAL_HEADINGS[key] for key in keys}).items()))
    return dict(sorted((seen | (dict(zip(keys, free)) if len(keys) == len(free) == 1 else {})).items()))
