"""`playproof mcp`: the tools over standard input and output, one run at a time."""

import asyncio
import inspect
import signal
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial, wraps
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.types import CallToolResult, ContentBlock, InputRequiredResult, TextContent, Tool

from playproof._errors import PlayproofError
from playproof._installation import installed_version
from playproof._language.worker import one_worker
from playproof._workbench.annotations import ANNOTATIONS
from playproof._workbench.guide import guide as whole_guide
from playproof._workbench.guide_parts import guide_part
from playproof._workbench.instructions import ADVICE, METHOD
from playproof._workbench.main_thread import Cancelled, MainThread
from playproof._workbench.open_run import OpenRun
from playproof._workbench.reply import Reply

_PROGRESS_SECONDS = 1.0


def serve(games: Path | None) -> None:
    # Clients end a server with SIGTERM, and Lean or a search must not outlive it.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with one_worker(), closing(_WorkbenchServer(games)) as server:
        server.main_thread.serve(partial(server.run, "stdio"))


def guide(part: int = 1) -> Reply:
    """The model language, its library and advice on play, in parts under 10 KB. Each lists the others."""
    return Reply(guide_part(f"{whole_guide()}\n{ADVICE}", part))


class _WorkbenchServer(MCPServer[None]):
    def __init__(self, games: Path | None) -> None:
        instructions = f"{METHOD}\nRead every part of `guide` first, then `start`."
        super().__init__(
            "playproof",
            instructions=instructions,
            version=installed_version("playproof") or "",
            log_level="WARNING",
        )
        self.main_thread = MainThread()
        self._run = OpenRun(games, self._note_progress)
        self._progress = self._notice = ""
        for tool in (guide, *self._run.tools):
            self.add_tool(
                self._served(tool),
                description=inspect.getdoc(tool),
                annotations=ANNOTATIONS.get(tool.__name__),
                structured_output=False,
            )

    def close(self) -> None:
        self._run.close()

    async def list_tools(self) -> list[Tool]:
        return [
            tool.model_copy(update={"input_schema": tool.input_schema | {"additionalProperties": False}})
            for tool in await super().list_tools()
        ]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        if refusal := await self._unknown_arguments(name, arguments):
            return _failure(refusal)
        reporting = asyncio.create_task(self._report_progress(context))
        try:
            return await super().call_tool(name, arguments, context)
        finally:
            reporting.cancel()

    async def _unknown_arguments(self, name: str, arguments: dict[str, Any]) -> str | None:
        """The SDK would drop them, and a misspelt option would then spend actions without a word."""
        for tool in await self.list_tools():
            known = tool.input_schema.get("properties", {})
            if tool.name == name and (unknown := [each for each in arguments if each not in known]):
                return (
                    f"`{name}` has no argument {', '.join(map(repr, unknown)):.300}, so nothing was done. "
                    f"It takes {', '.join(known) or 'none'}."
                )
        return None

    async def _report_progress(self, context: Context[None, Any] | None) -> None:
        """Also when there is no news, since clients put off their time-out at each report."""
        began = time.monotonic()
        while context:
            await asyncio.sleep(_PROGRESS_SECONDS)
            await context.report_progress(round(time.monotonic() - began, 1), message=self._progress)

    def _note_progress(self, message: str) -> None:
        self._progress = message

    def _served(self, tool: Callable[..., Reply]) -> Callable[..., Awaitable[CallToolResult]]:
        @wraps(tool)
        async def call(**arguments: Any) -> CallToolResult:
            return await self.main_thread.call(partial(self._answer, tool, arguments))

        return call

    def _answer(self, tool: Callable[..., Reply], arguments: dict[str, Any]) -> CallToolResult:
        self._progress = f"Running `{tool.__name__}`"
        try:
            result = _success(tool(**arguments))
        except (PlayproofError, OSError) as error:
            result = _failure(str(error))
        except Cancelled:
            self._run.close()  # Memory may be a step behind the folder.
            self._notice = (
                f"An earlier `{tool.__name__}` was cancelled. Any actions that it had sent are recorded "
                "and charged: `look` with `history` shows them."
            )
            raise
        if self._notice:  # A cancelled call gets no answer of its own.
            result.content.append(TextContent(type="text", text=self._notice))
            self._notice = ""
        return result


def _success(reply: Reply) -> CallToolResult:
    content: list[ContentBlock] = [TextContent(type="text", text=reply.text)]
    content += [Image(data=reply.png, format="png").to_image_content()] if reply.png else []
    return CallToolResult(content=content)


def _failure(text: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(type="text", text=text)], is_error=True)
