"""Picks the mechanism that a parse of tiles calls for, and experiments with cycles and rings."""

from functools import cached_property, partial

from playproof._learn.draft import Draft
from playproof._learn.evidence import Evidence
from playproof._learn.pixels import click_on
from playproof._learn.theory import Candidates, Theory
from playproof._learn.tiles.base import Tiles
from playproof._learn.tiles.census import Census, Parse, parses
from playproof._learn.tiles.cycles import NEIGHBOURS, spilling_draft, spills, stencil_of
from playproof._learn.tiles.objects import cells_draft, tiles_draft
from playproof._learn.tiles.palettes import lights_of, palettes_of, successors_on
from playproof._learn.tiles.rings import Button, buttons_of, rings_draft
from playproof._learn.tiles.shades import Lights, Phases, Shades
from playproof._learn.tiles.sliding import sliding
from playproof._learn.tiles.stamping import stamping
from playproof._learn.tiles.swapping import swapping
from playproof._learn.tiles.tiling import Tiling
from playproof._learn.values import Value
from playproof._plan import Found, Limits
from playproof._plan.moves import Moves
from playproof._plan.search import breadth_first
from playproof._record.steps import CLICK_ID, Action

_LONGEST_ARRANGED = 64


def tile_theories(evidence: Evidence) -> Candidates:
    return {parse.name: partial(_fitted, evidence, parse) for parse in parses(evidence)}


def _fitted(evidence: Evidence, parse: Parse) -> Theory | None:
    census = Census(evidence, parse)
    if CLICK_ID not in evidence.offered:
        return sliding(evidence, census)
    if theory := swapping(evidence, census) or sliding(evidence, census):
        return theory
    effective = [c for sheet in census.sheets.values() for c in sheet.changes if c.before != c.after]
    on_cells = sum(change.hit is not None for change in effective)
    if 2 * on_cells > len(effective):
        return stamping(evidence, census) or _cycling(evidence, census)
    return _turning(evidence, census) if effective else None


def _cycling(evidence: Evidence, census: Census) -> Theory | None:
    shades: Phases | Lights
    if lights := lights_of(census):
        shades, draft = lights, Draft()
        colours = dict.fromkeys(census.sheets, (lights.lit, *lights.unlit))
    else:
        colours, draft = palettes_of(census)
        shades = Phases(colours)
    tiles = {
        level: [n for n in census.movable(sheet) if sheet.colours(sheet.opening)[n] in colours[level]]
        for level, sheet in census.sheets.items()
    }
    if not (stencil := stencil_of(census, tiles)):
        return None
    tiling = Tiling(census, tiles, shades)
    if isinstance(shades, Phases) and spills(census, tiles, colours):
        draft = (
            spilling_draft(shades)
            + cells_draft(census)
            + draft
            + tiles_draft(tiling, "", "tiles")
            + NEIGHBOURS
        )
        return _Spilling(evidence, draft, tiling)
    draft = stencil.draft(shades) + cells_draft(census) + draft + tiles_draft(tiling, stencil.links, "tiles")
    return _Cycling(evidence, draft, tiling)


def _turning(evidence: Evidence, census: Census) -> Theory | None:
    buttons = buttons_of(census)
    if not any(button.rings for level in buttons.values() for button in level):
        return None
    tiling = Tiling(
        census,
        {level: census.movable(sheet) for level, sheet in census.sheets.items()},
        Shades(),
        permutes=True,
    )
    draft = cells_draft(census) + tiles_draft(tiling, "", "buttons") + rings_draft(buttons)
    return _Turning(evidence, draft, tiling, buttons)


class _Cycling(Tiles):
    def _first_experiment(self) -> tuple[Action, ...]:
        """Until a level is won, actions are cheap: click once on each ground and each other colour."""
        census, sheet = self.tiling.census, self.sheet
        tried = {sheet.cells[n].ground for n in sheet.dull | sheet.restless if not sheet.cells[n].dots}
        untried = [
            cell
            for n in census.movable(sheet)
            if not (cell := sheet.cells[n]).dots and cell.ground not in tried
        ]
        colours, tiles = sheet.colours(sheet.opening), self.tiling.tiles[self.evidence.stay.level]
        known = {colours[n] for n in (*sheet.dull, *sheet.restless, *tiles)}
        untried += [sheet.cells[n] for n in census.movable(sheet) if colours[n] not in known]
        return (click_on(untried[0].box),) if untried and not self.evidence.has_won else ()

    def _last_experiment(self, state: Value, effort: int) -> tuple[Action, ...]:
        """A colour whose successor is unknown, or else a cell never clicked."""
        sheet, known = self.sheet, successors_on(self.sheet)
        colours = sheet.colours(self.evidence.stay.now)
        clicked = {
            (change.hit, change.before[change.hit]) for change in sheet.changes if change.hit is not None
        }
        cells = self.tiling.census.movable(sheet)
        dull = {colours[n] for n in sheet.dull}
        fresh = [n for n in cells if (n, colours[n]) not in clicked and colours[n] not in dull]
        choices = [n for n in fresh if colours[n] not in known] or [
            n for n in fresh if n not in dict(clicked)
        ]
        return tuple(click_on(sheet.cells[n].box) for n in choices[:1])

    def _arranged(self, actions: tuple[Action, ...], state: Value) -> tuple[Action, ...]:
        """Clicks commute, so end on the one without which most rival goals hold. That tests them for free."""
        model = self.model
        if len(actions) > _LONGEST_ARRANGED:
            return actions
        level = self.level(self.evidence.stay, model)
        rivals = [model.under(rival) for rival in model.program.rivals]

        def tested(last: int) -> int:
            before = self.engine.run(
                self.level(self.evidence.stay), state, actions[:last] + actions[last + 1 :]
            )
            return sum(rival.wins(level.board, before) for rival in rivals)

        last = max(range(len(actions)), key=tested)
        return actions[:last] + actions[last + 1 :] + (actions[last],)


class _Spilling(_Cycling):
    has_algebra = False


class _Turning(Tiles):
    def __init__(
        self, evidence: Evidence, mechanics: Draft, tiling: Tiling, buttons: dict[int, list[Button]]
    ) -> None:
        super().__init__(evidence, mechanics, tiling)
        self._all = buttons

    @cached_property
    def _buttons(self) -> list[Button]:
        """This level's things that look like buttons which have worked."""
        looks = {button.look for level in self._all.values() for button in level if button.rings}
        return [button for button in self._all[self.evidence.stay.level] if button.look in looks]

    def _first_experiment(self) -> tuple[Action, ...]:
        here = self._buttons if self.evidence.has_won else self._distinct_things()
        return tuple(button.click for button in here if not button.presses)[:1]

    def _distinct_things(self) -> list[Button]:
        things = self._all[self.evidence.stay.level]
        tried = {thing.look for thing in things if thing.presses}
        return self._buttons + [thing for thing in things if thing.look not in tried]

    def _last_experiment(self, state: Value, effort: int) -> tuple[Action, ...]:
        """Press the button about which most would be learned, or go to where some press would teach."""
        if untried := [thing.click for thing in self._distinct_things() if not thing.presses]:
            return (untried[0],)
        doubts = {button: button.doubts for button in self._buttons if button.doubts}

        def telling(reached: Value) -> list[Action]:
            colours = reached[0]
            gains = {
                button: sum(len({colours[tile] for tile in tiles}) > 1 for tiles in doubtful)
                for button, doubtful in doubts.items()
            }
            ranked = sorted(gains, key=lambda button: (not button.rings, -gains[button]))
            return [button.click for button in ranked if gains[button]]

        level = self.level(self.evidence.stay)
        moves = Moves(self.engine, level.board, self.evidence.offered)
        route = breadth_first(
            self.engine, level.board, state, moves, Limits(effort // 8), lambda s: bool(telling(s))
        )
        if not isinstance(route, Found):
            return ()
        return (*route.actions, telling(self.engine.run(level, state, route.actions))[0])
