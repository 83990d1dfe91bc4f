"""The processes in which one game is audited. Each call runs in a fork of one, so the game starts clean."""

from collections.abc import Callable
from typing import Self, cast

from playproof._audit.sandbox import MEMORY_BYTES, GameFault, forked
from playproof._child import Child
from playproof._pools import Started, unheard

_WALL_SECONDS, _WALL_SECONDS_PER_CPU_SECOND = 300, 50


class Hosts:
    """There are two, which hash strings differently, so a game that depends on that shows it."""

    def __init__(self, game: str, seconds: float, started: Started = unheard) -> None:
        self._children = [Child(f"the audit of {game}", memory_bytes=MEMORY_BYTES) for _ in range(2)]
        self._wait, self._started = _WALL_SECONDS + _WALL_SECONDS_PER_CPU_SECOND * seconds, started
        self.seconds = 0.0
        """The CPU that the forks have used."""

    def call[R](self, function: Callable[..., R], *arguments: object, second: bool = False) -> R:
        child = self._started(self._children[second])
        result, seconds = child.call(forked, function, *arguments, seconds=self._wait)
        self.seconds += seconds
        if isinstance(result, GameFault):
            raise result
        return cast(R, result)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for child in self._children:
            child.close()
