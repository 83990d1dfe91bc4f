"""Players that answer in time, whatever the thinking behind them does."""

import threading
import time
from concurrent.futures import Future, wait

from playproof._child import Child
from playproof._errors import PlayproofError
from playproof._inputs import warn
from playproof._play.author import Author, WrittenModel
from playproof._play.bounded_memory import BoundedPlayer
from playproof._play.built_in import ExploringPlayer, LearningPlayer, RandomPlayer
from playproof._progress import Progress
from playproof._record.steps import Action, Play, Record
from playproof._store.facts import Facts, Stop

_MEMORY_BYTES = 4 << 30

_in_child: BoundedPlayer | None = None


class SubprocessLearner(Author):
    """The learner in a process of its own, with the explorer to play on if it fails or overruns.

    It needs to be shown only each latest step.
    """

    def __init__(self, seed: int, cpu_seconds: float, move_seconds: float, deadline: float) -> None:
        self._learning = seed, cpu_seconds
        self._move_seconds, self._deadline = move_seconds, deadline
        self._child: Child | None = Child("the learner", memory_bytes=_MEMORY_BYTES)
        self._explorer, self._random = BoundedPlayer(lambda: ExploringPlayer(seed)), RandomPlayer(seed)

    def choose(self, play: Play) -> Action | None:
        return self._chosen(play) or self._random.choose(play)

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None

    def _chosen(self, play: Play) -> Action | None:
        if (left := self._deadline - time.monotonic()) <= 0:
            return None
        if self._child is None:
            return self._explorer.choose(play)
        try:
            return self._child.call(_choose, *self._learning, play, seconds=min(left, self._move_seconds))
        except (PlayproofError, OSError) as error:
            warn(f"{error}; the explorer takes over")
            self.close()
            return self._chosen(play)


def _choose(seed: int, seconds: float, play: Play) -> Action | None:
    global _in_child
    _in_child = _in_child or BoundedPlayer(
        lambda: LearningPlayer(seed, max(0, seconds - time.process_time()))
    )
    return _in_child.choose(play)


class TimeLimitedPlayer(Author):
    """Acts at least every `seconds`. While the player thinks for longer, the explorer stands in for it."""

    def __init__(self, player: Author, seconds: float, seed: int) -> None:
        self._player, self._seconds = player, seconds
        self.credit, self.given_model = player.credit, player.given_model
        self.writes_model = player.writes_model
        self._explorer, self._random = ExploringPlayer(seed), RandomPlayer(seed)
        self._late: Future[Action | None] | None = None

    def choose(self, play: Play) -> Action | None:
        deadline = time.monotonic() + self._seconds
        if self._late is None or wait([self._late], self._seconds).done:
            self._wait_for_player()  # Its answer is to a screen that has gone.
            thought = self._started(play)
            if wait([thought], max(0.0, deadline - time.monotonic())).done:
                self.status = self._player.status
                return thought.result()
            self._late = thought
        self.status = ""
        return self._explorer.choose(play) or self._random.choose(play)

    def why_it_gave_up(self) -> Stop:
        return self._player.why_it_gave_up()

    def conclude(self, record: Record, progress: Progress) -> None:
        if self.writes_model:  # Any other player may still be thinking, and is not worth waiting for.
            self._wait_for_player()
        self._player.conclude(record, progress)

    def written_model(self) -> WrittenModel | None:
        return self._player.written_model()

    def facts(self) -> Facts:
        return self._player.facts()

    def close(self) -> None:
        self._player.close()

    def _wait_for_player(self) -> None:
        late, self._late = self._late, None
        if late:
            late.result()

    def _started(self, play: Play) -> Future[Action | None]:
        thought: Future[Action | None] = Future()

        def think() -> None:
            try:
                thought.set_result(self._player.choose(play))
            except BaseException as error:
                thought.set_exception(error)

        threading.Thread(target=think, daemon=True).start()  # A pool's thread would hold up the exit.
        return thought
