"""The built-in learner as an agent for the Kaggle competition. It needs neither a network nor Lean.

    class MyAgent(KaggleAgent, Agent): ...

`Agent` is the framework's own class. docs/agents.md has the details.
"""

import threading
import time
from functools import cached_property
from typing import Any

from arcengine import GameAction

from playproof._games.frames import field_of
from playproof._games.service import PAUSES, game_was_not_found
from playproof._installation import require_posix
from playproof._record.steps import CLICK_ID, RESET

require_posix()

from playproof._play.agent import PlayTracker  # noqa: E402
from playproof._play.time_limits import SubprocessLearner  # noqa: E402

__all__ = ["KaggleAgent"]

_IMPORTED = time.monotonic()
_PER_THREAD = threading.local()
_FRAMES_KEPT = 8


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
    __failures = 0
    __out_of_step = False

    def is_done(self, frames: object, latest_frame: object) -> bool:
        """True once the game is won, the actions or the time have run out, or the service has gone."""
        done = (
            field_of(latest_frame, "state") == "WIN"
            or self.__actions >= self.MAX_ACTIONS
            or self.__failures > len(PAUSES)
            or time.monotonic() >= _IMPORTED + self.MAX_SECONDS
        )
        if done:
            self.__tracker.player.close()
        return done

    def choose_action(self, frames: object, latest_frame: object) -> GameAction:
        """A click's coordinates are in its `action_data`, for the thread that asked."""
        self.__actions += 1
        if isinstance(frames, list):
            del frames[:-_FRAMES_KEPT]  # The framework keeps every answer, at over 30 KB a frame.
        if self.__failures:  # The action may have been carried out. A RESET finds our place again.
            self.__out_of_step = True
            return GameAction.RESET
        chosen = self.__tracker.act(latest_frame, RESET if self.__out_of_step else None) or RESET
        self.__out_of_step = False
        action = GameAction.from_id(chosen.id)
        if chosen.id == CLICK_ID:
            action.set_data({"x": int(chosen.x), "y": int(chosen.y)})
        return action

    def take_action(self, action: GameAction) -> object:
        """As the framework's, but a failed request gives None, where it would end the game's thread.

        The action is sent again only if the server certainly did not carry it out.
        """
        while True:
            self.__not_taken.clear()
            try:
                answer = super().take_action(action)  # type: ignore[misc]
            except ValueError:
                answer = None
            self.__failures = self.__failures + 1 if answer is None else 0
            if not 0 < self.__failures <= len(PAUSES):
                return answer
            time.sleep(PAUSES[self.__failures - 1])
            if not self.__not_taken.is_set():
                return None

    @cached_property
    def __not_taken(self) -> threading.Event:
        """The toolkit swallows the server's answer to a failed request, so it is read on the way."""
        not_taken = threading.Event()

        def read(response: Any, **_: object) -> None:
            status = response.status_code
            if status == 429 or (400 <= status < 500 and game_was_not_found(response.text[:1000])):
                not_taken.set()

        if session := getattr(getattr(self, "arc_env", None), "_session", None):
            session.hooks["response"].append(read)
        return not_taken

    @cached_property
    def __tracker(self) -> PlayTracker[SubprocessLearner]:
        _keep_action_data_per_thread()
        deadline = _IMPORTED + self.MAX_SECONDS
        return PlayTracker(
            lambda: SubprocessLearner(self.SEED, self.CPU_SECONDS, self.MOVE_SECONDS, deadline),
            latest_only=True,
        )


def _keep_action_data_per_thread() -> None:
    """Each `GameAction` is one object for the whole process, so games would overwrite each other's clicks."""

    def read(action: GameAction) -> object:
        return getattr(_PER_THREAD, action.name, vars(action)["action_data"])

    def write(action: GameAction, data: object) -> None:
        setattr(_PER_THREAD, action.name, data)
        vars(action)["action_data"] = data  # For a thread that has set none.

    GameAction.action_data = property(read, write)  # type: ignore[assignment]
