"""Any arcengine game, run in a child process so that it cannot take ours down."""

from dataclasses import dataclass

from playproof._child import Child
from playproof._errors import BadInput
from playproof._games import hosted
from playproof._games.game import Game, Refused
from playproof._record.steps import Action, Observation

MEMORY_BYTES = 4 << 30
START_SECONDS = 60.0
STEP_SECONDS = 20.0


@dataclass(frozen=True)
class LocalSource:
    """`build` is picklable, and makes the engine's game from a seed."""

    id: str
    baselines: tuple[int, ...] | None
    build: hosted.Build
    start_seconds: float = START_SECONDS
    step_seconds: float = STEP_SECONDS

    def start(self, seed: int) -> Game:
        return _LocalGame(self, seed)


class _LocalGame(Game):
    def __init__(self, source: LocalSource, seed: int) -> None:
        self._name, self._seconds = f"the game {source.id}", source.step_seconds
        self._child = Child(self._name, memory_bytes=MEMORY_BYTES)
        self._closed = False
        try:
            self.opening = self._child.call(
                hosted.open_game, source.build, seed, self._name, seconds=source.start_seconds
            )
        except BaseException:
            self.close()
            raise

    def act(self, action: Action) -> Observation:
        if self._closed:
            raise BadInput(f"{self._name} has been stopped, so it cannot take {action}")
        try:
            return self._child.call(hosted.act, action, seconds=self._seconds)
        except Refused:
            raise
        except BaseException:
            self.close()  # A step that failed may have changed the game, in ways that nobody saw.
            raise

    def close(self) -> None:
        self._closed = True
        self._child.close()
