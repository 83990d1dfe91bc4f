"""Games of our own to try playproof on."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, cast

from playproof._games.local import LocalSource

if TYPE_CHECKING:
    from arcengine import ARCBaseGame

# No person was timed. Each is one and a half times the shortest win, rounded up, and level 1 has
# twelve more for finding out what the game is about.
_BASELINES = {
    "lanterns": (15, 14, 20, 9, 30),
    "carousel": (18, 12, 21, 23, 21),
    "crates": (18, 9, 23, 35, 42),
}


@dataclass(frozen=True)
class _Practice:
    """Imports the game only when it is built, so that naming one does not load the engine."""

    name: str

    def __call__(self, seed: int) -> "ARCBaseGame":
        return cast(
            "ARCBaseGame", getattr(import_module(f"{__name__}.{self.name}"), self.name.capitalize())()
        )


PRACTICE_GAMES = {
    name: LocalSource(name, baselines, _Practice(name)) for name, baselines in _BASELINES.items()
}
