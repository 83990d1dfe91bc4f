"""What is fixed on a level under one parse, and the rival parses of a history."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from playproof._language.model import picture_of
from playproof._learn.history import History, LevelLog
from playproof._learn.pixels import mask_of
from playproof._learn.seeing.cells import WAYS, Cells, Offset, Planes, Tiling, each, planes_of, union
from playproof._learn.seeing.roles import KindRoles, Sighting, rival_roles
from playproof._learn.seeing.tilings import TilingChooser
from playproof._record.screens import COLOURS, SIDE, Screen, as_grid
from playproof.model import Box, Grid, dot_box, facing, frame_colour, plain_squares
from playproof.model._perception import _commonest

type Parse = dict[int, "Setting"]
"""By level. All of them have the same roles."""

_RIM = ~mask_of([Box(5, 5, SIDE - 10, SIDE - 10)])
_LARGEST_RIM_CELL = 6
_MOST_SIGHTINGS = 500


@dataclass(frozen=True)
class Setting:
    """`unread` cells lie under a display. `hidden` has the kinds and cells that the opening does not show."""

    level: int
    tiling: Tiling
    opening: Screen
    roles: KindRoles
    floor: int
    unread: Cells = 0
    hidden: tuple[tuple[int, Cells], ...] = ()

    @cached_property
    def start(self) -> Planes:
        planes = list(self.standing(planes_of(self.tiling.colours(self.opening))))
        for kind, cells in self.hidden:
            planes[self.floor] &= ~cells if kind in self.roles.ground else -1
            planes[kind] |= cells
        return tuple(planes)

    def standing(self, shown: Planes) -> Planes:
        """The kinds that a screen shows, with floor wherever the ground cannot be seen."""
        planes = [cells & ~self.unread for cells in shown]
        planes[self.floor] |= self.unread | union(shown, self.roles.mobile)
        return tuple(planes)

    @cached_property
    def marks(self) -> Planes:
        return self.tiling.marks(self.opening)

    @cached_property
    def backdrops(self) -> Planes:
        """The colour of the gap to the right of each cell."""
        grid, side = self.tiling.grid, self.tiling.side
        return planes_of(_commonest(as_grid(self.opening), grid, Box(side, 0, grid.pitch - side, side)))

    @cached_property
    def ninths(self) -> dict[Offset, Planes]:
        """A cell as a 3 by 3 miniature: its centre's colour, and that of each outer ninth that differs."""
        tiling, pixels = self.tiling, as_grid(self.opening)
        if tiling.side % 3:
            return {}
        colours = {
            offset: _commonest(pixels, tiling.grid, dot_box(tiling.window, *offset))
            for offset in product((-1, 0, 1), (-1, 0, 1))
        }
        centre = colours.pop((0, 0))
        dots = {offset: planes_of(np.where(own == centre, COLOURS, own)) for offset, own in colours.items()}
        return {(0, 0): planes_of(centre), **dots}

    @cached_property
    def frames(self) -> Planes:
        """The tiles that have a frame of each colour."""
        planes = [0] * COLOURS
        for cell in each(self.tiles):
            if (colour := frame_colour(picture_of(self.opening), self.tiling.box(cell))) >= 0:
                planes[colour] |= cell
        return tuple(planes)

    @cached_property
    def tiles(self) -> Cells:
        """The cells of a spaced tiling that hold a plain square."""
        squares = plain_squares(picture_of(self.opening)).cells if self.tiling.is_spaced else ()
        return sum(
            cell for cell in each(self.tiling.every * bool(squares)) if self.tiling.box(cell) in squares
        )

    @cached_property
    def facings(self) -> tuple[Cells, ...]:
        """For each way, the things that look that way at the start."""
        picture, things = picture_of(self.opening), list(each(union(self.start, self.roles.mobile)))
        ways = [facing(picture, self.tiling.box(cell)) for cell in things]
        return tuple(sum(cell for cell, own in zip(things, ways) if own == way) for way in WAYS)


class Parser:
    """Reads a history's screens as cells."""

    def __init__(self, history: History) -> None:
        self._history, self._chooser = history, TilingChooser(history)
        self._shown: dict[LevelLog, tuple[Tiling, list[Planes]]] = {}

    def shown(self, log: LevelLog, tiling: Tiling) -> list[Planes]:
        """At each position of the log."""
        if log not in self._shown or self._shown[log][0] != tiling:
            self._shown[log] = tiling, []
        planes = self._shown[log][1]
        for position in range(len(planes), len(log.transitions) + 1):
            same = position and log.screen(position) == log.screen(position - 1)
            planes.append(planes[-1] if same else planes_of(tiling.colours(log.screen(position))))
        return planes

    def parses(self, timed: frozenset[int], ignored: frozenset[int] = frozenset()) -> dict[str, Parse]:
        """The likeliest first. Levels that are `ignored` have no say in the roles."""
        history = self._history
        tilings = {level: self._chooser.tiling(level) for level in sorted(history.openings)}
        sightings = {level: self._sightings(level, tiling) for level, tiling in tilings.items()}
        parses: dict[str, Parse] = {}
        for name, roles in rival_roles(
            [one for n in sightings.keys() - ignored for one in sightings[n]], timed
        ).items():
            parse = parses[name] = {}
            for level, tiling in tilings.items():
                opening, earlier = self.shown(history.on(level)[0], tiling)[0], parse.get(level - 1)
                floor = _floor(roles, tiling, opening, sightings[level], earlier.floor if earlier else None)
                unread = _displays(roles, sightings[level]) | tiling.mostly_in(history.bars.mask(level))
                hidden = _beneath(roles, floor, opening, sightings[level])
                parse[level] = interned(
                    Setting(level, tiling, history.openings[level], roles, floor, unread, hidden)
                )
        return parses

    def _sightings(self, level: int, tiling: Tiling) -> list[Sighting]:
        found: dict[object, Sighting] = {}
        for log in self._history.on(level):
            shown, rim = self.shown(log, tiling), _rim(tiling.grid, tiling.side)
            for position, step in log.moves():
                before, after = shown[position : position + 2]
                if len(found) < _MOST_SIGHTINGS and not step.is_cut and (before, step.action) not in found:
                    found[before, step.action] = Sighting(tiling, shown[0], rim, before, step.action, after)
        return list(found.values())


@lru_cache(maxsize=256)
def interned(setting: Setting) -> Setting:
    """The first of equal settings, which has already worked things out."""
    return setting


def with_hidden(setting: Setting, kind: int, cells: Cells) -> Setting:
    return interned(replace(setting, hidden=(*setting.hidden, (kind, cells))))


@lru_cache(maxsize=64)
def _rim(grid: Grid, side: int) -> Cells:
    return Tiling(grid, side).mostly_in(_RIM) if side <= _LARGEST_RIM_CELL else 0


def _floor(
    roles: KindRoles, tiling: Tiling, opening: Planes, sightings: list[Sighting], last: int | None
) -> int:
    """What things mostly walk on, or else the last level's floor, or else the commonest ground."""
    walked: Counter[int] = Counter()
    for _, _, _, before, _, after in sightings[:50]:
        entered = union(after, roles.mobile) & ~union(before, roles.mobile)
        walked.update(kind for kind in roles.ground if entered & before[kind] & opening[kind])
    near = tiling.beside(union(opening, roles.mobile))

    def likelihood(kind: int) -> float:
        if not opening[kind] or kind in roles.walls:
            return -1
        share = opening[kind].bit_count() / tiling.every.bit_count()
        return walked[kind] / (walked.total() + 2) + (kind == last) + share + bool(opening[kind] & near) / 2

    return max(roles.ground, key=likelihood)


def _displays(roles: KindRoles, sightings: list[Sighting]) -> Cells:
    """The cells of the rim that change away from things and clicks, in ways that no other cell does."""
    inner, outer = set[tuple[int, int]](), Counter[tuple[int, int]]()
    for tiling, _, rim, before, action, after in sightings:
        if not rim or before == after:
            continue
        busy = union(before, roles.mobile) | union(after, roles.mobile) | tiling.clicked(action)
        changed = [kind for kind in roles.ground if before[kind] != after[kind]]
        for old, new in product(changed, repeat=2):
            if old != new and (cells := before[old] & after[new]):
                outer[old, new] |= cells & rim & ~busy
                inner.update([(old, new)] * bool(cells & ~rim))
    return union(tuple(outer.values()), (n for n, change in enumerate(outer) if change not in inner))


def _beneath(
    roles: KindRoles, floor: int, opening: Planes, sightings: list[Sighting]
) -> tuple[tuple[int, Cells], ...]:
    """What things stood on at the start. A kind that the opening lacks is more likely something
    left behind.
    """
    covered, found = union(opening, roles.mobile), Counter[int]()
    for sighting in sightings:
        if bared := covered & ~union(sighting.after, roles.mobile):
            covered &= ~bared
            for kind in roles.ground:
                found[kind] |= bared & sighting.after[kind] if kind != floor and opening[kind] else 0
    return tuple((kind, cells) for kind, cells in sorted(found.items()) if cells)
