"""Select, then act: one click chooses a tile, and the next exchanges it or moves it to a slot."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from playproof._learn import spelling
from playproof._learn.draft import (
    MOVE,
    SITUATION,
    Condition,
    Draft,
    Field,
    function,
    guard,
    key_guard,
    rule,
    undoing,
)
from playproof._learn.evidence import Evidence, Stay
from playproof._learn.pixels import inside, mask_of
from playproof._learn.sprites import patches
from playproof._learn.tiles.base import Tiles
from playproof._learn.tiles.census import Census, Change, Sheet
from playproof._learn.tiles.objects import cells_draft, tiles_draft
from playproof._learn.tiles.shades import Shades, Slots
from playproof._learn.tiles.tiling import Guess, Tiling
from playproof._learn.values import Value
from playproof._learn.walk.meetings import ACTION_KEY
from playproof._record.screens import as_grid
from playproof._record.steps import UNDO_ID, Action
from playproof.model import grown

_HALO = 2
_MOVES_JUDGED = 200
_SUBMITTING = Draft(
    state=(Field("submitted", "bool", "False"),),
    rules=(
        rule(
            "submission_lapses",
            "always",
            "A submission counts only once.",
            "return replace(state, submitted=False)",
        ),
        key_guard(ACTION_KEY),
        rule(
            "key_submits",
            f"presses_{ACTION_KEY}",
            f"Action {ACTION_KEY} submits the tiles as they are.",
            "return replace(state, submitted=True)",
        ),
    ),
)


class _Swapping(Tiles):
    has_algebra = False

    def __init__(self, evidence: Evidence, mechanics: Draft, tiling: Tiling) -> None:
        super().__init__(evidence, mechanics, tiling)
        self._tracks: dict[Stay, list[Value]] = {}

    def seen(self, stay: Stay, position: int) -> Value | None:
        """The colours are read from the screen. Which tile is chosen need not show, so the rules say."""
        if stay.level not in self.tiling.tiles:
            return None
        track = self._tracks.setdefault(stay, [self.level(stay).fresh])
        for trial in stay.trials[len(track) - 1 : position]:
            _, *hidden = self.engine.step(self.level(stay), track[-1], trial.action)[0]
            track.append((self.tiling.values(stay.level, trial.after), *hidden))
        return track[position]

    @cached_property
    def _guesses(self) -> list[Guess]:
        """A game may wait for a key before it judges the tiles."""
        found = super()._guesses
        return found + [_submitted(guess) for guess in found if ACTION_KEY in self.evidence.offered]

    def _last_experiment(self, state: Value, effort: int) -> tuple[Action, ...]:
        return ()


def swapping(evidence: Evidence, census: Census) -> Tiles | None:
    """None unless most clicks that change tiles exchange theirs with the one clicked just before."""
    changing = [
        (sheet, first, second)
        for sheet in census.sheets.values()
        for first, second in pairwise(change for change in sheet.changes if change.hit is not None)
        if second.before != second.after
    ]
    swaps = [(sheet, first) for sheet, first, second in changing if _is_swap(first, second)]
    if 2 * len(swaps) <= len(changing):
        return None
    shades = _slots(census) or Shades()
    tiling = Tiling(
        census, {n: census.movable(sheet) for n, sheet in census.sheets.items()}, shades, permutes=True
    )
    undo = any(
        c.trial.action.id == UNDO_ID and c.before != c.after
        for s in census.sheets.values()
        for c in s.changes
    )
    highlight, overhang = _highlight(*swaps[0])
    objects = cells_draft(census) + tiles_draft(tiling, "", "tiles", overhang) + highlight
    empty = shades.empty if isinstance(shades, Slots) else None
    rivals = (
        _Swapping(evidence, objects + _rules(empty, trays, undo, ACTION_KEY in evidence.offered), tiling)
        for trays in (False, True)[: 1 + (empty is not None)]
    )
    moves = [(stay, *move) for stay in evidence.stays for move in stay.moves()]
    return min(rivals, key=lambda theory: sum(theory.misses(*move) for move in moves[:_MOVES_JUDGED]))


def _is_swap(first: Change, second: Change) -> bool:
    exchanged = {first.hit, second.hit} == set(second.changed) and sorted(second.before) == sorted(
        second.after
    )
    return exchanged and first.before == first.after


def _slots(census: Census) -> Slots | None:
    """An empty slot is a cell with only a dot in it."""
    sheet = next(iter(census.sheets.values()))
    for tile in census.movable(sheet) if not sheet.packed else ():
        if len(np.unique(pixels := inside(as_grid(sheet.opening), sheet.lattice.cells[tile]))) > 1:
            return Slots(sheet.colours(sheet.opening)[tile], patches(pixels.astype(np.int8)))
    return None


def _highlight(sheet: Sheet, choice: Change) -> tuple[Draft, int]:
    """How a chosen tile looks, and how far that reaches past it. Clicks are presumed to reach as far."""
    box = sheet.lattice.cells[choice.hit or 0]
    before, after = as_grid(choice.trial.before), as_grid(choice.trial.after).astype(np.int8)
    if not (lit := (before != after) & mask_of([grown(box, _HALO)])).any():
        return Draft(), 0
    body = f"""
        box = board.tiles[state.chosen].box
        return shift(HIGHLIGHT, box.x - {box.x}, box.y - {box.y}) if state.chosen >= 0 else stack(())"""
    return Draft(
        constants=(f"HIGHLIGHT = {patches(np.where(lit, after, -1))}",),
        helpers=(function(f"draw_highlight({SITUATION}) -> Picture", "What shows the chosen tile.", body),),
        layers=("draw_highlight(board, state)",),
    ), next(margin for margin in range(_HALO + 1) if not (lit & ~mask_of([grown(box, margin)])).any())


def _rules(empty: int | None, trays: bool, undo: bool, submits: bool) -> Draft:
    """Places that open full are `trays` if a click from one to another only changes the choice."""
    exchanges, doc = (
        ["state.chosen >= 0", "action.target not in (-1, state.chosen)"],
        "A tile is chosen, and another is clicked",
    )
    draft, choice = Draft(), "action.target != state.chosen"
    if empty is not None:
        choice += f" and state.colours[action.target] != {spelling.colour(empty)}"
        is_empty = f"centre_colour(screen, box) == {spelling.colour(empty)}"
        slots = f"tuple(n for n, box in enumerate(boxes) if {is_empty})"
        draft = Draft(board=(Field("slots", "tuple[int, ...]", slots),))
    if trays:
        exchanges.append("(state.chosen in board.slots or action.target in board.slots)")
        doc += ", and one of the two is in a slot"
    swap = "colours = swap(state.colours, state.chosen, action.target)\n"
    past = ", past=(state.colours, *state.past)" * undo
    swap += f"return replace(state, colours=colours, chosen=action.target{past})"
    draft += Draft(
        about=("One click chooses a tile, and the next moves it.",),
        state=(Field("chosen", "int", "-1"),),
        rules=(
            function(f"can_swap({MOVE}) -> bool", f"{doc}.", f"return {spelling.joined('and', exchanges)}"),
            rule(
                "click_swaps",
                "can_swap",
                "A second click exchanges the chosen tile with the one clicked.",
                swap,
            ),
            rule(
                "click_chooses",
                "hits_target",
                "Clicking a tile chooses it, unless it was chosen or has just been moved.",
                f"chooses = {choice}\nreturn replace(state, chosen=action.target if chooses else -1)",
            ),
            guard("is_key", "The action is not a click.", "not is_click(board, state, action)"),
            rule("key_drops_choice", "is_key", "A key drops the choice.", "return replace(state, chosen=-1)"),
        ),
    )
    draft += _SUBMITTING if submits else Draft()
    return draft + undoing("colours", "tuple[int, ...]") if undo else draft


def _submitted(guess: Guess) -> Guess:
    name, clause, test = guess.condition
    return guess._replace(
        condition=Condition(
            f"{name}_and_submitted", f"{clause}, and they are submitted", f"{test} and state.submitted"
        )
    )
