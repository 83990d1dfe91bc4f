"""`playproof mcp`: the tools over standard input and output, one run at a time."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from threading import Lock
from typing import Any

from mcp.server.mcpserver import Image, MCPServer
from mcp.types import CallToolResult, ContentBlock, TextContent

from playproof._errors import BadInput, PlayproofError
from playproof._language.worker import one_worker
from playproof._workbench import starting
from playproof._workbench.guide import guide
from playproof._workbench.instructions import METHOD
from playproof._workbench.reply import Reply
from playproof._workbench.tools import TOOLS, Tools


def serve(games: Path | None) -> None:
    server = MCPServer(
        "playproof", instructions=f"{METHOD}\nRead `guide` first, then `start`.", log_level="WARNING"
    )
    desk = _Desk(games)
    tools: list[Callable[..., Reply]] = [desk.guide, desk.start, *map(desk.forwarding, TOOLS)]
    for tool in tools:
        server.add_tool(desk.served(tool), description=inspect.getdoc(tool), structured_output=False)
    try:
        with one_worker():
            server.run("stdio")
    finally:
        desk.close()


class _Desk:
    def __init__(self, games: Path | None) -> None:
        self._games = games
        self._bench: Tools | None = None
        self._lock = Lock()  # The SDK runs each call in a thread.

    def guide(self) -> Reply:
        """The model language and its library, on one page."""
        return Reply(guide())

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
        self._bench = starting.start(game, out, options)
        return self._bench.status()

    def forwarding(self, method: Callable[..., Reply]) -> Callable[..., Reply]:
        """The workbench's method, on whichever run is open when it is called."""

        @wraps(method.__get__(self))
        def forward(**arguments: Any) -> Reply:
            if self._bench is None:
                raise BadInput("no run is open: call `start` first")
            return method(self._bench, **arguments)

        return forward

    def served(self, tool: Callable[..., Reply]) -> Callable[..., CallToolResult]:
        @wraps(tool)
        def call(**arguments: Any) -> CallToolResult:
            try:
                with self._lock:
                    reply = tool(**arguments)
            except (PlayproofError, OSError) as error:
                return CallToolResult(content=[TextContent(type="text", text=str(error))], is_error=True)
            content: list[ContentBlock] = [TextContent(type="text", text=reply.text)]
            content += [Image(data=reply.png, format="png").to_image_content()] if reply.png else []
            return CallToolResult(content=content)

        return call

    def close(self) -> None:
        bench, self._bench = self._bench, None
        if bench:
            bench.close()
