"""Clicks that stamp an ink on tiles for good, anywhere or only next to that ink."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from playproof._learn import spelling
from playproof._learn.draft import MOVE, Draft, Field, function, key_guard, rule
from playproof._learn.evidence import Evidence, Stay, Trial
from playproof._learn.pixels import click_on
from playproof._learn.tiles.base import Tiles
from playproof._learn.tiles.census import Census, Change, Sheet
from playproof._learn.tiles.cycles import NEIGHBOURS, SIDES, Stencil, stencil_of
from playproof._learn.tiles.objects import cells_draft, tiles_draft
from playproof._learn.tiles.shades import Inks
from playproof._learn.tiles.tiling import Tiling
from playproof._learn.values import Value
from playproof._record.steps import CLICK_ID, Action
from playproof.model import beside

_NO_INK = -1


class _Stamp(NamedTuple):
    """`key`, unless it is 0, changes between two inks. One that `spreads` must be beside the tile."""

    inks: tuple[int, ...]
    key: int
    spreads: bool


class _Stamping(Tiles):
    has_algebra = False

    def __init__(self, evidence: Evidence, mechanics: Draft, tiling: Tiling, key: int) -> None:
        super().__init__(evidence, mechanics, tiling)
        self._key = key

    def seen(self, stay: Stay, position: int) -> Value | None:
        if not self._key or (state := super().seen(stay, position)) is None:
            return super().seen(stay, position)
        return *state, _parities(stay.trials[:position], self._key)[-1]

    def _last_experiment(self, state: Value, effort: int) -> tuple[Action, ...]:
        """A colour never clicked."""
        colours = self.sheet.colours(self.evidence.stay.now)
        clicked = {change.before[change.hit] for change in self.sheet.changes if change.hit is not None}
        return tuple(
            click_on(cell.box) for cell, colour in zip(self.sheet.cells, colours) if colour not in clicked
        )[:1]


def stamping(evidence: Evidence, census: Census) -> Tiles | None:
    """None unless a click has left a tile as it was, where a cycle of colours would have changed it."""
    clicks = [
        (sheet, c, c.hit) for sheet in census.sheets.values() for c in sheet.changes if c.hit is not None
    ]
    turns = Counter((c.before[hit], c.after[hit]) for _, c, hit in clicks if c.before[hit] != c.after[hit])
    blanks, inks = sorted({old for old, _ in turns}), sorted({new for _, new in turns})
    idle = {c.before[hit] for _, c, hit in clicks if c.before == c.after}
    if not 0 < len(inks) <= 2 or set(blanks) & set(inks) or idle.isdisjoint(blanks + inks):
        return None
    parities = {
        key: {t: odd for stay in evidence.stays for t, odd in zip(stay.trials, _parities(stay.trials, key))}
        for key in (0, *evidence.offered)
        if key != CLICK_ID
    }

    def errors(stamp: _Stamp) -> int:
        return sum(
            _stamped(stamp, stamp.inks[parities[stamp.key][c.trial]], sheet, c, hit) != c.after[hit]
            for sheet, c, hit in clicks
            if c.before[hit] in blanks
        )

    stamp = min(_stamps(inks, list(parities)), key=errors)
    shades = Inks(tuple(blanks), tuple(ink for ink in stamp.inks if ink != _NO_INK))
    tiles = {
        level: [n for n in census.movable(sheet) if sheet.colours(sheet.opening)[n] in shades.colours]
        for level, sheet in census.sheets.items()
    }
    tiling, stencil = Tiling(census, tiles, shades), stencil_of(census, tiles) or Stencil()
    draft = cells_draft(census) + tiles_draft(tiling, stencil.links, "tiles") + stencil.constants
    return _Stamping(evidence, draft + _rules(stamp, shades, stencil), tiling, stamp.key)


def _parities(trials: list[Trial], key: int) -> list[int]:
    """At each position, whether the key has been pressed an odd number of times since the last reset."""
    return [*accumulate(trials, lambda odd, t: 0 if t.is_reset else odd ^ (t.action.id == key), initial=0)]


def _stamps(inks: list[int], keys: list[int]) -> Iterator[_Stamp]:
    """The simplest first. A second ink may not have been seen yet."""
    for key in keys:
        pairs = [(inks[0], inks[-1]), (inks[-1], inks[0])] if len(inks) > 1 else [(inks[0], _NO_INK)]
        for order in pairs if key else [(ink,) for ink in inks]:
            yield from (_Stamp(order, key, spreads) for spreads in (False, True))


def _stamped(stamp: _Stamp, ink: int, sheet: Sheet, change: Change, hit: int) -> int:
    cells, pitch = sheet.lattice
    near = (change.before[n] for dx, dy in SIDES for n in beside(cells, cells[hit], dx, dy, pitch))
    return ink if ink != _NO_INK and (not stamp.spreads or ink in near) else change.before[hit]


def _rules(stamp: _Stamp, shades: Inks, stencil: Stencil) -> Draft:
    names = [str(ink) if ink == _NO_INK else spelling.colour(ink) for ink in stamp.inks]
    ink = "INKS[state.ink]" if stamp.key else names[0]
    tests = ["action.target >= 0", "state.colours[action.target] in BLANKS"]
    tests += [f"{ink} >= 0"] * (_NO_INK in stamp.inks)
    tests += [f"any(state.colours[n] == {ink} for n in board.neighbours[action.target])"] * stamp.spreads
    where = f"a {spelling.words(shades.blanks)} tile{' next to the ink' * stamp.spreads}"
    cells = "(action.target,)"
    if stencil.links:
        cells += " + tuple(n for n in board.tiles[action.target].linked if state.colours[n] in BLANKS)"
    what = "the chosen ink" if stamp.key else spelling.word(stamp.inks[0])
    draft = Draft(
        about=("Clicks stamp ink on tiles.",),
        constants=(f"BLANKS = {spelling.colours(shades.blanks)}",),
        rules=(
            function(
                f"can_stamp({MOVE}) -> bool",
                f"The click is on {where}.",
                f"return {spelling.joined('and', tests)}",
            ),
            rule(
                "click_stamps",
                "can_stamp",
                f"Clicking {where} stamps it{' and those linked to it' * bool(stencil.links)} with {what}.",
                f"cells = {cells}\nreturn replace(state, colours=stamp(state.colours, cells, {ink}))",
            ),
        ),
    )
    draft += NEIGHBOURS if stamp.spreads else Draft()
    if not stamp.key:
        return draft
    doc = f"Action {stamp.key} chooses the other ink."
    return draft + Draft(
        constants=(f"INKS = {spelling.row(names)}",),
        state=(Field("ink", "int", "0"),),
        rules=(
            key_guard(stamp.key),
            rule("key_changes_ink", f"presses_{stamp.key}", doc, "return replace(state, ink=1 - state.ink)"),
        ),
    )
