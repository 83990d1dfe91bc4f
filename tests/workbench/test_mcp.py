"""A real client and server over standard input and output, with real searches and the real Lean."""

import asyncio
import base64
import json
import os
import re
import signal
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest
from bench_models import EXAMPLE, LEVEL_ONE, SPENDS_DOUBLE, edited

from playproof._workbench.guide import guide
from playproof._workbench.tools import TOOLS

mcp = pytest.importorskip("mcp")

# Its states never repeat and none of them wins, so a search takes all the time that it is given.
ENDLESS = edited("    spent: int\n", "    spent: int\n    noise: int\n")
ENDLESS = edited("BAR, budget))", "BAR, budget), 0)", ENDLESS)
ENDLESS = edited("state.spent + 1", "state.spent + 1, noise=churned(state.noise + action.id)", ENDLESS)
ENDLESS = edited("return all(any(", "return state.noise % 2 == 3 and all(any(", ENDLESS)
ENDLESS += """
def churned(noise: int) -> int:
    for turn in range(2000):
        noise = (noise * 31 + turn) % 1000000007
    return noise
"""
# Arguments for the read-only tools that need some.
SAMPLES = {
    "look": {"show": ["screen", "model", "book"]},
    "predict": {"actions": "4x2", "show": ["tiles"]},
    "eval": {"code": "state.porter"},
}


class Agent:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, fails=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error == fails, result.content
        return "\n".join(block.text for block in result.content)

    async def tools(self):
        return {tool.name: tool for tool in (await self.client.list_tools()).tools}

    async def begin(self, tool, until, **arguments):
        """The call, still under way, once its reports of progress satisfy `until`."""
        reports, ready = [], asyncio.Event()

        async def progress(done, total, message):
            reports.append((done, message))
            if until(reports):
                ready.set()

        task = asyncio.create_task(self.client.call_tool(tool, arguments, progress_callback=progress))
        task.add_done_callback(lambda _: ready.set())
        await ready.wait()
        assert not task.done(), task.result()
        assert [done for done, _ in reports] == sorted({done for done, _ in reports})
        return task


@asynccontextmanager
async def connected():
    server = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "playproof", "mcp"], env=dict(os.environ)
    )
    async with asyncio.timeout(500), mcp.Client(server) as client:
        yield Agent(client)


def children(parent):
    """The command line of each child process, by its id."""
    found = {}
    for file in Path(f"/proc/{parent}/task").glob("*/children"):
        with suppress(OSError):
            found |= {int(pid): Path(f"/proc/{pid}/cmdline").read_text() for pid in file.read_text().split()}
    return found


def server_id():
    (pid,) = (pid for pid, command in children(os.getpid()).items() if command.endswith("\0mcp\0"))
    return pid


def running():
    """The server's processes that are not just waiting."""
    busy = []
    for pid in children(server_id()):
        with suppress(OSError):
            stats = [file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/stat")]
            busy += [pid] * any(") R " in stat for stat in stats)
    return busy


async def paused(text):
    """Stops the server's next processes with this in their command, which might else end between reports."""
    while not (found := [pid for pid, command in children(server_id()).items() if text in command]):
        await asyncio.sleep(0.005)
    for pid in found:
        os.kill(pid, signal.SIGSTOP)
    return found


def alive(pids):
    return [pid for pid in pids if Path(f"/proc/{pid}").exists()]


def files(run):
    return {path: path.read_bytes() for path in run.rglob("*") if path.is_file()}


def test_an_agent_gets_a_certificate_without_writing_lean(tmp_path):
    async def session():
        async with connected() as agent:
            call = agent.call
            assert "call `start` first" in await call("look", fails=True)
            assert "Level 1 of 5" in await call("start", game="crates", out=str(tmp_path))
            _, image = (await agent.client.call_tool("look", {"show": ["png"]})).content
            assert base64.b64decode(image.data).startswith(b"\x89PNG")
            assert "actions" in await call("act", fails=True)

            await call("write", source=SPENDS_DOUBLE)
            assert "Surprise at step 1" in await call("act", actions="3 3")
            assert "gate is closed" in await call("act", fails=True, actions="3")
            await call("write", source=EXAMPLE)
            assert "1 action sent" in await call("start", game="crates", out=str(tmp_path), resume=True)
            await call("plan")
            assert "Level 1 is won" in await call("act", actions="plan")
            assert "add nothing: none" in await call("simplify")
            assert "64 lines" in await call("prove", fails=True, level=1, screen="00")
            await cancel_lean(agent)
            assert "winnable; the fewest actions are 4" in await call("prove", level=1)
            assert "1 of 5 levels cleared, 1 certified" in await call("finish")

    async def cancel_lean(agent):
        before = files(tmp_path)
        catching = asyncio.create_task(paused("Game.lean"))
        proving = await agent.begin(
            "finish", lambda reports: "Lean is checking" in reports[-1][1] and catching.done()
        )
        lean = catching.result()
        proving.cancel()
        await asyncio.wait([proving])
        assert "`finish` was cancelled" in await agent.call("look")
        assert lean and not alive(lean)
        assert files(tmp_path) == before

    asyncio.run(session())
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["actions"], summary["pixels_drawn"], summary["minima"][0]) == (5, 1, 4)


def test_tools_say_what_they_take_and_what_they_change(tmp_path):
    async def session():
        async with connected() as agent:
            tools = await agent.tools()
            assert list(tools) == ["guide", "start", *(tool.__name__ for tool in TOOLS)]
            bare = [name for name, tool in tools.items() if tool.annotations is None]
            assert bare == [], "give each tool a row in _workbench/annotations.py"
            assert tools["act"].annotations.destructive_hint
            assert all(tools[name].annotations.read_only_hint for name in ("look", "predict", "eval"))

            await agent.call("start", game="crates", out=str(tmp_path))
            await agent.call("write", source=EXAMPLE)
            await agent.call("act", actions="4")
            with (tmp_path / "model.py").open("a") as model:
                model.write("# An edit that is not yet in the concept book.\n")
            before = files(tmp_path)
            for name, tool in tools.items():
                assert tool.input_schema["additionalProperties"] is False
                refusal = await agent.call(name, fails=True, actoins="4", dry=True)
                assert f"`{name}` has no argument 'actoins', 'dry'" in refusal
                if tool.annotations.read_only_hint:
                    await agent.call(name, **SAMPLES.get(name, {}))
            assert "It takes actions" in await agent.call("act", fails=True, actions="4", dry=True)
            assert files(tmp_path) == before
            assert "leaves the screen" in await agent.call("prove", fails=True, level=1, alter=["60,0,9,1=3"])

            count = int(re.search(r"\[Part 1 of (\d+)", await agent.call("guide"))[1])
            parts = [await agent.call("guide", part=number + 1) for number in range(count)]
            assert max(len(part.encode()) for part in parts) < 10_000
            assert "".join(part.rpartition("\n[Part ")[0] for part in parts).startswith(guide())
            assert f"parts 1 to {count}" in await agent.call("guide", fails=True, part=count + 1)

    asyncio.run(session())


def test_a_search_stops_when_it_is_cancelled_or_the_server_is_ended(tmp_path):
    async def search(agent):
        workers = []

        def searching(reports):
            workers[:] = running()
            return len(reports) > 1 and workers

        return await agent.begin("plan", searching, seconds=600), workers

    async def session():
        async with connected() as agent:
            await agent.call("start", game="crates", out=str(tmp_path), author="a test")
            await agent.call("write", source=ENDLESS)
            planning, workers = await search(agent)
            waiting = await agent.begin("act", bool, actions="3x9")
            for call in (waiting, planning):
                call.cancel()
                await asyncio.wait([call])
            assert "`plan` was cancelled" in await agent.call("look")
            assert not alive(workers)
            sent = await agent.call("act", actions=LEVEL_ONE)
            assert "4 in all" in sent and "cancelled" not in sent

            planning, workers = await search(agent)
            os.kill(server_id(), signal.SIGTERM)
            with pytest.raises(mcp.MCPError, match="Connection closed"):
                await planning
            assert not alive(workers)

    asyncio.run(session())
