"""The one run that an MCP server has open, and the tools that work on it."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

from playproof._errors import BadInput
from playproof._progress import Progress
from playproof._workbench import starting
from playproof._workbench.reply import Reply
from playproof._workbench.tools import TOOLS, Tools


class OpenRun:
    def __init__(self, games: Path | None, progress: Progress) -> None:
        self._games, self._progress = games, progress
        self._bench: Tools | None = None
        self._reopen: Callable[[], Tools] | None = None

    @property
    def tools(self) -> list[Callable[..., Reply]]:
        return [self.start, *map(self._forwarding, TOOLS)]

    def start(
        self,
        game: str,
        out: str,
        resume: bool = False,
        draft: int | None = None,
        gate: bool = True,
        author: str | None = None,
        replay: str | None = None,
        to_step: int | None = None,
        to_level: int | None = None,
    ) -> Reply:
        """Start a game, by name or path, in the new folder `out`; or `resume` the run that is there.

        `replay` is a recording whose actions are sent first, up to `to_step` or the opening of `to_level`.
        With `draft`, the built-in learner sends up to that many actions and leaves its model. All are
        charged. The summary records `author`, and whether the `gate` was off.
        """
        self.close()
        self._reopen = None
        options = starting.StartOptions(
            games=self._games,
            resume=resume,
            gate=gate,
            author=author,
            replay=replay,
            to_step=to_step,
            to_level=to_level,
            draft=draft,
        )
        self._bench = starting.start(game, out, options, self._progress)
        again = starting.StartOptions(games=self._games, resume=True, author=author)
        self._reopen = partial(starting.start, game, out, again, self._progress)
        return self._bench.status()

    def close(self) -> None:
        """Forget all that is in memory. The next tool reads the run from its folder again."""
        bench, self._bench = self._bench, None
        if bench:
            bench.close()

    def _forwarding(self, method: Callable[..., Reply]) -> Callable[..., Reply]:
        """The workbench's method, on whichever run is open when it is called."""

        @wraps(method.__get__(self))
        def forward(**arguments: Any) -> Reply:
            if self._reopen is None:
                raise BadInput("no run is open: call `start` first")
            self._bench = self._bench or self._reopen()
            return method(self._bench, **arguments)

        return forward
