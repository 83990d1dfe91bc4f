"""A player whose memory has a ceiling, however long the play."""

from collections.abc import Callable
from dataclasses import replace

from playproof._play.author import Author
from playproof._record.screens import Screen
from playproof._record.steps import RESET, Action, Play

MAX_HELD = 16_384
"""Steps and distinct frames together. A frame takes 4 KB."""


class BoundedPlayer(Author):
    """Needs only each latest step, and keeps the play itself. When that is full, a new player takes over.

    A player takes its first screen for a level's start, so it is given one, by a RESET if need be.
    """

    def __init__(self, new_player: Callable[[], Author]) -> None:
        self._new_player = new_player
        self._current: tuple[Author, Play] | None = None
        self._screens: dict[Screen, Screen] = {}
        self._told = 0

    def choose(self, play: Play) -> Action | None:
        number = play.steps[-1].number if play.steps else 0
        if self._current and len(self._screens) + len(self._current[1].steps) >= MAX_HELD:
            self._current, self._screens = None, {}
        if self._current is None:
            if not play.reset_would_restart:
                return RESET
            self._current = self._new_player(), Play(play.latest)
        elif number > self._told:
            player, kept = self._current
            frames = tuple(self._screens.setdefault(frame, frame) for frame in play.latest.frames)
            self._current = player, kept.then(play.steps[-1].action, replace(play.latest, frames=frames))
        self._told = number
        player, kept = self._current
        return player.choose(kept)
