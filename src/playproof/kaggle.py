"""The built-in learner as an agent for the Kaggle competition. It needs neither a network nor Lean.

    class MyAgent(KaggleAgent, Agent): ...

`Agent` is the framework's own class. docs/agents.md has the details.
"""

import threading
import time
from functools import cached_property

from arcengine import GameAction

from playproof._games.frames import field_of
from playproof._installation import require_posix
from playproof._record.steps import CLICK_ID, RESET

require_posix()

from playproof._play.agent import PlayTracker  # noqa: E402
from playproof._play.time_limits import SubprocessLearner  # noqa: E402

__all__ = ["KaggleAgent"]

_IMPORTED = time.monotonic()
_PER_THREAD = threading.local()


class KaggleAgent:
    """One instance plays one game, in any thread. A subclass may set the limits."""

    MAX_ACTIONS: int = 4000
    MAX_SECONDS: float = 6 * 3600
    """For all games together, on the clock, from when this module was imported."""
    CPU_SECONDS: float = 600
    """What the learner may spend on one game."""
    MOVE_SECONDS: float = 600
    """The longest wait for one action, on the clock. After it, the explorer plays the rest of the game."""
    SEED: int = 0

    __actions = 0

    def is_done(self, frames: object, latest_frame: object) -> bool:
        """True once the game is won, or the actions or the time have run out."""
        done = (
            field_of(latest_frame, "state") == "WIN"
            or self.__actions >= self.MAX_ACTIONS
            or time.monotonic() >= _IMPORTED + self.MAX_SECONDS
        )
        if done:
            self.__tracker.player.close()
        return done

    def choose_action(self, frames: object, latest_frame: object) -> GameAction:
        """A click's coordinates are in its `action_data`, for the thread that asked."""
        self.__actions += 1
        chosen = self.__tracker.act(latest_frame) or RESET
        action = GameAction.from_id(chosen.id)
        if chosen.id == CLICK_ID:
            action.set_data({"x": int(chosen.x), "y": int(chosen.y)})
        return action

    @cached_property
    def __tracker(self) -> PlayTracker[SubprocessLearner]:
        _keep_action_data_per_thread()
        deadline = _IMPORTED + self.MAX_SECONDS
        return PlayTracker(
            lambda: SubprocessLearner(self.SEED, self.CPU_SECONDS, self.MOVE_SECONDS, deadline)
        )


def _keep_action_data_per_thread() -> None:
    """Each `GameAction` is one object for the whole process, so games would overwrite each other's clicks."""

    def read(action: GameAction) -> object:
        return getattr(_PER_THREAD, action.name, vars(action)["action_data"])

    def write(action: GameAction, data: object) -> None:
        setattr(_PER_THREAD, action.name, data)
        vars(action)["action_data"] = data  # For a thread that has set none.

    GameAction.action_data = property(read, write)  # type: ignore[assignment]
