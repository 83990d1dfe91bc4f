"""Games of our own to try playproof on."""

from playproof._games.local import LocalSource

PRACTICE_GAMES: dict[str, LocalSource] = {}
