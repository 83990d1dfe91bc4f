"""Games, agents and a command line for the tests of playing."""

import itertools
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from playproof import Action
from playproof._games.engine import EngineGame
from playproof._games.practice import PRACTICE_GAMES
from playproof._record.reading import read_recording

COMMAND = [sys.executable, "-m", "playproof"]
EXAMPLES = Path(__file__).parents[2] / "examples"

_GAME = """
import os, time
from arcengine import ARCBaseGame, Camera, Level

class Stairs(ARCBaseGame):
    "Key 1 wins one of three levels, key 2 loses it, key 3 does nothing, and key 4 is the test's."

    def __init__(self):
        super().__init__("stairs", [Level(), Level(), Level()], Camera(), available_actions=[1, 2, 3, 4])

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


def stairs(folder, key_4="pass", name="stairs"):
    """The file of a small game, in the toolkit's layout under the folder."""
    home = folder / name / "v1"
    home.mkdir(parents=True)
    metadata = {"game_id": f"{name}-v1", "class_name": "Stairs", "baseline_actions": [3, 2, 2]}
    (home / "metadata.json").write_text(json.dumps(metadata))
    (home / "stairs.py").write_text(_GAME.format(key_4=key_4))
    return home / "stairs.py"


@dataclass(frozen=True)
class Unguarded:
    """A practice game in this process, which starts at once."""

    id: str
    baselines = None

    def start(self, seed):
        return EngineGame(PRACTICE_GAMES[self.id].build(seed))


class Scripted:
    """Sends these keys and then stops."""

    def __init__(self, *keys):
        self.keys = iter(keys)

    def act(self, observation):
        return next(map(Action, self.keys), None)


def three_then_four(seed):
    return Scripted(3, 1, 4, 3)


def winner(seed):
    return Scripted(*[3] * seed, 1, 3, 1, 1)


def run_command(*arguments, env=None, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=300,
        **options,
    )


def agent_named(name):
    return f"{__file__}:{name}"


def recorded(run):
    return read_recording(run / "recording.jsonl.gz", warn=lambda _: None).plays[0]


def keys_of(run):
    return [step.action.id for step in recorded(run).steps]


def spinner(seed):
    """Clears a level, then thinks for ever."""
    agent = Scripted(1)
    agent.keys = itertools.chain(agent.keys, (key for key in itertools.count() if key < 0))
    return agent


def glutton(seed):
    return bytearray(1 << 30)


def quitter(seed):
    """Clears a level, then takes its process down."""
    agent = Scripted()
    agent.keys = (key or os._exit(7) for key in (1, 0))
    return agent


def stalling(seed):
    """The first play of seed 1 says that it has begun, and then waits for its parent to die."""
    mark, parent = Path(os.environ["STALL_MARK"]), os.getppid()
    if seed == 1 and not mark.exists():
        mark.write_text(str(os.getpid()))
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(0)
    return winner(seed)
