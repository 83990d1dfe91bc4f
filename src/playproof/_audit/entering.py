"""A fresh game, brought to the start of a level by the engine's own means."""

import copy
import os
from dataclasses import dataclass, replace

from arcengine import ARCBaseGame

from playproof._audit.findings import Route
from playproof._audit.sandbox import START_SECONDS, GameFault, guarded
from playproof._errors import BadInput
from playproof._games.engine import perform, screen_of
from playproof._games.hosted import Build
from playproof._record.screens import Screen
from playproof._record.steps import RESET, Action, Observation

_NO_WAY = "the game could not be brought to this level"


class NotReached(BadInput):
    """The entry does not lead to its level."""


@dataclass(frozen=True)
class Entrance:
    """A way to `level`: set the game to level `first`, then play `lead_in`."""

    build: Build
    seed: int
    level: int = 1
    first: int = 1
    lead_in: Route = ()

    def after(self, win: Route) -> "Entrance":
        return replace(self, level=self.level + 1, lead_in=self.lead_in + win)

    def direct(self, level: int) -> "Entrance":
        return Entrance(self.build, self.seed, level, level)


def act(game: ARCBaseGame, action: Action, route: bytes) -> Observation:
    """One action, as a player's. `route` ends with it, and is what a fault reports."""
    if action == RESET:
        game._action_count = max(game._action_count, 1)  # Otherwise it would restart the whole game.
    return guarded(route, perform, game, action)


def draw(game: ARCBaseGame, route: bytes, *, displays: bool = True) -> Screen:
    """The frame that the engine would draw now."""
    camera = game.camera
    if not displays:
        camera = copy.copy(camera)
        camera._interfaces = []
    return guarded(route, lambda: screen_of(camera.render(game.current_level.get_sprites())))


def open_game(entry: Entrance) -> tuple[ARCBaseGame, Observation]:
    os.environ.pop("ONLY_RESET_LEVELS", None)
    try:
        game = guarded(b"", entry.build, entry.seed, seconds=START_SECONDS)
    except GameFault as error:
        if error.fault.kind == "frame":  # No frame is drawn yet, so this is the loader's complaint.
            raise BadInput(str(error)) from None
        raise
    if wrapper := vars(game).get("perform_action"):  # The loader's, which holds what cannot be copied.
        vars(game)["perform_action"] = getattr(wrapper, "__wrapped__", wrapper)
    return game, guarded(b"", perform, game, RESET, seconds=START_SECONDS)


def count_levels(entry: Entrance) -> int:
    game, opening = open_game(entry)
    return max(len(game._levels), opening.win_levels)


def enter(entry: Entrance) -> tuple[ARCBaseGame, list[Observation]]:
    """The game, and all that it showed on the way. The last screen opens the level."""
    game, opening = open_game(entry)
    if entry.first > len(game._levels):
        raise NotReached(_NO_WAY)
    if entry.first > 1:
        guarded(b"", game.set_level, entry.first - 1)
        game._score = entry.first - 1
        opening = replace(opening, frames=(draw(game, b""),), levels_completed=entry.first - 1)
    seen = [opening]
    try:
        seen += (act(game, action, b"") for action in entry.lead_in)
    except GameFault:
        raise NotReached(_NO_WAY) from None
    if seen[-1].levels_completed != entry.level - 1 or (entry.lead_in and seen[-1].state != "NOT_FINISHED"):
        raise NotReached(_NO_WAY)
    return game, seen
