"""Small games, good and bad, for the tests of running them."""

import json
from dataclasses import dataclass

from playproof._games.engine import EngineGame
from playproof._games.practice import PRACTICE_GAMES

_SOURCE = """
import os, sys, time
from arcengine import ARCBaseGame, Camera, Level

class Toy(ARCBaseGame):
    "Key 1 wins a level, key 2 loses it, key 3 does nothing, and key 4 is the test's."

    def __init__(self, seed=0):
        super().__init__("toy", [Level(), Level(), Level()], Camera(background=seed))

    def step(self):
        key = self.action.id.value
        if key == 1:
            self.next_level()
        if key == 2:
            self.lose()
        if key == 4:
            {key_4}
        self.complete_action()
"""


def write_game(folder, key_4="pass", name="toy", **metadata):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "metadata.json").write_text(json.dumps(metadata))
    (folder / f"{name}.py").write_text(_SOURCE.format(key_4=key_4))
    return folder / f"{name}.py"


@dataclass(frozen=True)
class InProcess:
    """A practice game without the cost of a child process."""

    id: str
    baselines = None

    def start(self, seed):
        return EngineGame(PRACTICE_GAMES[self.id].build(seed))
