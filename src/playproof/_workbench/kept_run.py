"""A run that stays in memory between calls, with its game and the model's worker. Only a call locks it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playproof._errors import PlayproofError
from playproof._language.worker import new_worker, this_worker
from playproof._progress import Progress
from playproof._workbench.live_run import LiveRun
from playproof._workbench.tools import Tools


class KeptRun:
    """`tools`, if given, has the run open already."""

    def __init__(self, path: Path, progress: Progress, tools: Tools | None = None) -> None:
        self.path, self._progress, self._tools = path.absolute(), progress, tools
        self._worker = new_worker()
        if tools:
            tools.live.release()

    @contextmanager
    def locked(self) -> Iterator[Tools]:
        live = self._tools.live.retaken() if self._tools else LiveRun.open(self.path)
        if self._tools is None or live is not self._tools.live:
            self._tools = Tools(live, self._tools and self._tools.author, self._progress)
        try:
            with this_worker(self._worker):
                yield self._tools
        except BaseException as error:
            if not isinstance(error, PlayproofError):
                self.close()  # Memory may be a step behind the folder.
            raise
        finally:
            if self._tools:
                live.release()

    def close(self) -> None:
        """The next call reads the folder and replays the game."""
        tools, self._tools = self._tools, None
        self._worker.close()
        if tools:
            tools.close()
