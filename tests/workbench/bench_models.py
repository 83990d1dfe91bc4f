"""The guide's example, which models the practice game crates, and ways to spoil it."""

import re

from playproof._games.engine import EngineGame
from playproof._games.game import Game
from playproof._games.practice import crates
from playproof._workbench.guide import guide
from playproof._workbench.starting import StartOptions, start

EXAMPLE = re.search(r"```python\n(.*?)```", guide(), re.DOTALL)[1]
LEVEL_ONE = "2 4x3"


def edited(old, new, source=EXAMPLE):
    assert source.count(old) == 1
    return source.replace(old, new)


SPENDS_DOUBLE = edited("state.spent + 1", "state.spent + 2")


class Crates:
    """The game in this process, which saves starting another in each test."""

    id, baselines = "crates", None

    def start(self, seed):
        return EngineGame(crates.Crates())


class Scripted(Game):
    """A game, and its own source, that can answer only the actions of one play."""

    id, baselines = "scripted", None

    def __init__(self, play):
        self.play, self.opening, self._steps = play, play.opening, iter(play.steps)

    def start(self, seed):
        return Scripted(self.play)

    def act(self, action):
        step = next(self._steps)
        assert action == step.action
        return step.after

    def close(self):
        pass


def started(path, **options):
    return start(Crates(), path, StartOptions(**options))
