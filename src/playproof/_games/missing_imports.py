"""Tells a user what to do about a module that their game imports and Python does not find."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from playproof._errors import BadInput
from playproof._games.hosted import GameLoader
from playproof._installation import install_command

if TYPE_CHECKING:
    from arcengine import ARCBaseGame

_LEVELS_UP = 5  # From <project>/environment_files/<id>/<version>, with one to spare.


@dataclass(frozen=True)
class ExplainedGameFile(GameLoader):
    """Covers imports at the top of the file, and those made while the game is played."""

    def __call__(self, seed: int) -> "ARCBaseGame":
        with _explained(self.path):
            engine = super().__call__(seed)
        vars(engine)["perform_action"] = _explained(self.path)(engine.perform_action)
        return engine


@contextmanager
def _explained(game: Path) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if not error.name:
            raise
        raise BadInput(f"{game} imports {error.name}, which {_advice(game, error.name)}") from None


def _advice(game: Path, module: str) -> str:
    top = module.partition(".")[0]
    for folder in (near for above in game.parents[:_LEVELS_UP] for near in (above, above / "src")):
        holds = (folder / f"{top}.py").is_file() or any((folder / top).glob("*.py"))
        if holds and str(folder) not in sys.path:
            return f"lies in {folder}. Put PYTHONPATH={shlex.quote(str(folder))} before the command"
    return (
        f"{sys.executable} does not have. Install the package that gives it into that Python, as in "
        f"`{install_command(top)}`. If it is a file of your own, set PYTHONPATH to its folder"
    )
