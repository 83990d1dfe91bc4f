"""The child process's side of a local game. The engine is imported only there."""

import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from playproof._errors import BadInput
from playproof._games.game import Game
from playproof._record.steps import Action, Observation

if TYPE_CHECKING:
    from arcengine import ARCBaseGame

type Build = Callable[[int], ARCBaseGame]

_game: Game


def open_game(build: Build, seed: int, name: str) -> Observation:
    from playproof._games.engine import EngineGame

    global _game
    os.environ.pop("ONLY_RESET_LEVELS", None)  # It would change what the opening RESET does.
    _game = EngineGame(build(seed), name)
    return _game.opening


def act(action: Action) -> Observation:
    return _game.act(action)


@dataclass(frozen=True)
class GameLoader:
    """Builds the game in a Python file: the class called `class_name`, or else its only game class."""

    path: Path
    class_name: str

    def __call__(self, seed: int) -> "ARCBaseGame":
        game_class = self._game_class(self._run())
        return game_class(seed=seed) if "seed" in inspect.signature(game_class).parameters else game_class()

    def _run(self) -> ModuleType:
        module = ModuleType("playproof_hosted_game")
        module.__file__ = str(self.path)
        sys.modules[module.__name__] = module
        sys.path.append(str(self.path.parent))
        sys.dont_write_bytecode = True  # The game's folder is the user's.
        exec(compile(self.path.read_bytes(), self.path, "exec"), vars(module))
        return module

    def _game_class(self, module: ModuleType) -> Callable[..., "ARCBaseGame"]:
        from arcengine import ARCBaseGame

        games = {
            name: value
            for name, value in vars(module).items()
            if isinstance(value, type) and issubclass(value, ARCBaseGame) and value is not ARCBaseGame
        }
        if self.class_name in games:
            return games[self.class_name]
        if len(games) == 1:
            return games.popitem()[1]
        if not games:
            raise BadInput(f"{self.path} defines no subclass of ARCBaseGame")
        raise BadInput(
            f"{self.path} defines {', '.join(games)} but no {self.class_name}: "
            "name the game's class as class_name in a metadata.json beside it"
        )
