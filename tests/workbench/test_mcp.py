"""A real client and server, with Lean at the end."""

import asyncio
import base64
import json
import os
import sys

import pytest
from bench_models import EXAMPLE, SPENDS_DOUBLE

mcp = pytest.importorskip("mcp")


async def session(run):
    server = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "playproof", "mcp"], env=dict(os.environ)
    )
    async with mcp.Client(server) as client:

        async def call(tool, fails=False, **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.is_error == fails, result.content
            return result.content[0].text

        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert list(tools) == [
            "guide",
            "start",
            "look",
            "act",
            "write",
            "plan",
            "simplify",
            "prove",
            "finish",
        ]
        assert tools["act"].input_schema["required"] == ["actions"]
        assert EXAMPLE in await call("guide")
        assert "call `start` first" in await call("look", fails=True)
        assert "Level 1 of 5" in await call("start", game="crates", out=str(run))
        _, image = (await client.call_tool("look", {"show": ["png"]})).content
        assert base64.b64decode(image.data).startswith(b"\x89PNG")
        assert "actions" in await call("act", fails=True)

        await call("write", source=SPENDS_DOUBLE)
        assert "Surprise at step 1" in await call("act", actions="3 3")
        assert "gate is closed" in await call("act", fails=True, actions="3")
        await call("write", source=EXAMPLE)
        assert "1 action sent" in await call("start", game="crates", out=str(run), resume=True)
        await call("plan")
        assert "Level 1 is won" in await call("act", actions="plan")
        assert "add nothing: none" in await call("simplify")
        assert "64 lines" in await call("prove", fails=True, level=1, screen="00")
        assert "winnable; the fewest actions are 4" in await call("prove", level=1)
        assert "1 of 5 levels cleared, 1 certified" in await call("finish")


def test_an_agent_gets_a_certificate_without_writing_lean(tmp_path):
    asyncio.run(session(tmp_path))
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["actions"], summary["pixels_drawn"], summary["minima"][0]) == (5, 1, 4)
