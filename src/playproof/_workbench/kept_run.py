"""A run that stays in memory between calls, with its game and the model's worker. Only a call locks it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from playproof._errors import BadInput, PlayproofError
from playproof._language.worker import new_worker, this_worker
from playproof._progress import Progress
from playproof._store.run import Run
from playproof._workbench.assessing import Assessment
from playproof._workbench.live_run import LiveRun
from playproof._workbench.tools import Tools


class KeptRun:
    """`tools`, if given, has the run open already."""

    def __init__(self, path: Path, progress: Progress, tools: Tools | None = None) -> None:
        self.path, self._progress, self._tools = path.absolute(), progress, tools
        self._worker, self._author = new_worker(), tools.keeper.named_author if tools else None
        if tools:
            tools.live.release()

    @contextmanager
    def locked(self) -> Iterator[Tools]:
        if self._tools:
            self._tools.live.retake()
        tools = self._tools = self._tools or Tools(LiveRun.open(self.path), self._author, self._progress)
        try:
            with self.worker():
                yield tools
        except BaseException as error:
            if not isinstance(error, PlayproofError):
                self.close()  # Memory may be a step behind the folder.
            raise
        finally:
            if self._tools:
                tools.live.release()

    def worker(self) -> AbstractContextManager[None]:
        return this_worker(self._worker)

    def snapshot(self) -> tuple[Run, Assessment | None] | None:
        """The run, and its model's assessment if that is at hand. None if the folder cannot be locked."""
        with suppress(BadInput), self.locked() as tools:
            return tools.live.run, tools.keeper.at_hand(tools.live.run.model)
        return None

    def close(self) -> None:
        """The next call reads the folder and replays the game."""
        tools, self._tools = self._tools, None
        self._worker.close()
        if tools:
            tools.close()
