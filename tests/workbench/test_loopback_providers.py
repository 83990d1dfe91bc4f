"""The providers' real clients, against a server on 127.0.0.1."""

import json
import os
import subprocess
import sys
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from bench_models import EXAMPLE, LEVEL_ONE, Crates

from playproof._errors import BadInput
from playproof._workbench.driver import play_with_llm

provider = pytest.importorskip("playproof._workbench.provider")

KEY = "made-up-key-0123456789"
HANG = object()
CLAUDE = "anthropic:claude-sonnet-4-5"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        reply = self.server.script.pop(0)
        if reply is HANG:
            self.rfile.read()  # Until the client hangs up.
            return
        status, body = reply
        data = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header(
            "Content-Type", "text/event-stream" if data.startswith(b"event:") else "application/json"
        )
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.script = [], []
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        for name in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{name}_BASE_URL", f"http://127.0.0.1:{server.server_port}")
            monkeypatch.setenv(f"{name}_API_KEY", KEY)
        monkeypatch.setattr(provider, "FIRST_WAIT_SECONDS", 0.001)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def completion(message, finish="stop"):
    return 200, {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "served",
        "choices": [{"index": 0, "finish_reason": finish, "message": {"role": "assistant", **message}}],
        "usage": {"prompt_tokens": 10_000, "completion_tokens": 0, "total_tokens": 10_000},
    }


def call(tool, arguments="{}"):
    function = {"name": tool, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)}
    return completion({"tool_calls": [{"id": "c", "type": "function", "function": function}]}, "tool_calls")


def cut_off(*calls, **message):
    calls = [body["choices"][0]["message"]["tool_calls"][0] for _, body in calls]
    calls = [each | {"id": f"c{number}"} for number, each in enumerate(calls)]
    return completion({"tool_calls": calls, **message}, "length")


def streamed(tool, arguments="{}", stop="tool_use"):
    """Anthropic's reply. With no `stop`, the stream breaks off."""
    usage = {"input_tokens": 10, "output_tokens": 10}
    head = {"id": tool, "role": "assistant", "model": "claude-sonnet-4-5", "content": [], "usage": usage}
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
    use = {"type": "tool_use", "id": tool, "name": tool, "input": {}}
    events = [
        ("message_start", {"message": head}),
        ("content_block_start", {"index": 0, "content_block": thought}),
        ("content_block_stop", {"index": 0}),
        ("content_block_start", {"index": 1, "content_block": use}),
        (
            "content_block_delta",
            {"index": 1, "delta": {"type": "input_json_delta", "partial_json": arguments}},
        ),
    ]
    if stop:
        events += [("content_block_stop", {"index": 1})]
        events += [("message_delta", {"delta": {"stop_reason": stop}, "usage": usage}), ("message_stop", {})]
    return 200, "".join(
        f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n" for kind, data in events
    )


def error(status, message):
    return status, {"error": {"message": message}}


def play(server, out, *script, llm="openai-chat:local", **options):
    server.script += script
    return play_with_llm(Crates(), out, llm, proof=False, **options)


def test_limits_time_outs_and_broken_answers_are_retried_with_back_off(server, tmp_path, monkeypatch):
    def progress(line):
        lines.append(line)
        monkeypatch.setattr(provider, "REQUEST_SECONDS", 1 if server.script[:1] == [HANG] else 60)

    lines = []
    troubles = error(429, "slow down"), HANG, error(503, "busy"), (200, "{not json"), (200, {"choices": []})
    summary = play(
        server, tmp_path, *troubles, call("act", {"actions": LEVEL_ONE}), call("finish"), progress=progress
    )
    waits = [line.split()[3] for line in lines if line.startswith("Trying again")]
    assert waits == ["0.001", "0.002", "0.004", "0.008", "0.016"]
    assert (summary.levels_cleared, summary.facts["requests"], summary.facts["tokens"]) == (1, 2, 20_000)


def test_broken_calls_are_explained_to_the_model(server, tmp_path):
    broken = call("act", '{"actions": '), call("read_file", {"path": "game.py"}), call("look", {"step": "x"})
    assert play(server, tmp_path, *broken, call("act", {"actions": "4"}), call("finish")).actions == 1
    answers = [request["messages"][-1]["content"] for request in server.requests[1:4]]
    for answer, reason in zip(
        answers, ["not a JSON object", "no such tool", "step: Input should be a valid integer"]
    ):
        assert reason in answer


def test_a_provider_that_stays_down_ends_a_run_that_can_be_resumed(server, tmp_path):
    with pytest.raises(BadInput, match=r"(?s)failed 7 times in a row.*slow down.*--resume"):
        play(server, tmp_path, call("act", {"actions": "4"}), *[error(429, "slow down")] * 7)
    assert json.loads((tmp_path / "summary.json").read_text())["actions"] == 1
    assert play(server, tmp_path, call("act", {"actions": "4"}), call("finish"), resume=True).actions == 2


def test_a_key_that_the_provider_echoes_never_reaches_the_run(server, tmp_path):
    with pytest.raises(BadInput, match=r"turned the request down.*Wrong key \[\w+_API_KEY\]"):
        play(server, tmp_path, completion({"content": f"I see {KEY}"}), error(401, f"Wrong key {KEY}"))
    archive = zipfile.ZipFile(tmp_path / "archive.zip")
    files = [*(path.read_bytes() for path in tmp_path.iterdir()), *map(archive.read, archive.namelist())]
    assert any(b"I see [" in data for data in files)
    assert not any(KEY.encode() in data for data in files)


@pytest.mark.parametrize("key", ["anything", "sk-no-key-required", "lm-studio", "NOT_NEEDED", "overlaps"])
def test_a_placeholder_key_stays_in_the_models_text(server, tmp_path, monkeypatch, key):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    source = f"{EXAMPLE}# A crate blocks {key}.\n"
    play(server, tmp_path, call("write", {"source": source}), call("finish"))
    assert (tmp_path / "model.py").read_text() == source


@pytest.mark.parametrize(
    "key", ["correct-horse-battery", "swordfish", "73914628", 'anything/"Qz7', f"{KEY}-Qz7"]
)
def test_a_real_key_of_any_shape_stays_out_of_the_model_and_the_book(server, tmp_path, monkeypatch, key):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    escaped = "".join(f"\\u{ord(letter):04x}" for letter in key)
    arguments = json.dumps({"source": f"{EXAMPLE}# {key}\n", "why": "@"}).replace('"@"', f'"{escaped}"')
    broken = call("write", json.dumps({"source": key})[:-1])
    play(server, tmp_path, call("write", arguments), broken, call("finish"))
    assert (tmp_path / "model.py").read_text().endswith("# [OPENAI_API_KEY]\n")
    assert "[OPENAI_API_KEY]" in (tmp_path / "book.json").read_text()
    for name in ("transcript.jsonl", "book.json", "workbench.json"):
        assert key[-7:].rpartition('"')[2] not in (tmp_path / name).read_text()


def test_a_call_that_was_cut_off_is_not_run_even_if_it_parses(server, tmp_path):
    cut = cut_off(call("act", {"actions": "4"}), call("act", {"actions": "3x3"}))
    summary = play(server, tmp_path, cut, cut_off(call("write", '{"source": "from')), call("finish"))
    assert (summary.actions, summary.facts["stopped"]) == (1, "the language model finished")
    first, second, advice = (message["content"] for message in server.requests[1]["messages"][-3:])
    assert "Sent 1 of 1" in first and "was not run" in second and "`replacing`" in advice


def test_anthropic_goes_on_after_a_reply_that_hit_its_limit_or_broke_off(server, tmp_path):
    cuts = streamed("act", '{"actions": "3x3', "max_tokens"), streamed("finish", "", None)
    script = *cuts, streamed("act", '{"actions": "4"}'), streamed("finish")
    options = {"reasoning_effort": "low", "max_reply_tokens": 25_000}
    assert play(server, tmp_path, *script, llm=CLAUDE, **options).actions == 1
    assert (server.requests[0]["max_tokens"], server.requests[0]["thinking"]["budget_tokens"]) == (
        25_000,
        2048,
    )
    assert "was cut off" in json.dumps(server.requests[1]["messages"][-1])


@pytest.mark.parametrize("llm", ["openai-chat:local", "openai-chat:gpt-5"])
def test_effort_drops_while_reasoning_fills_the_reply(server, tmp_path, llm):
    thought = cut_off(reasoning_content="Let me think")
    script = thought, thought, call("look"), call("finish")
    play(server, tmp_path, *script, llm=llm, reasoning_effort="high", max_reply_tokens=700)
    assert [request["reasoning_effort"] for request in server.requests] == ["high", "medium", "low", "high"]
    assert {request["max_completion_tokens"] for request in server.requests} == {700}
    _, fresh = server.requests[2]["messages"]  # The window may have been full.
    assert "was cut off" in fresh["content"]


def test_replies_that_stay_too_long_end_the_run_with_advice(server, tmp_path):
    summary = play(server, tmp_path, *[cut_off(reasoning_content="Let me think")] * 4)
    assert "cut off, so raise --max-reply-tokens" in summary.facts["stopped"]
    assert not any({"reasoning_effort", "max_completion_tokens"} & set(each) for each in server.requests)


def test_bad_options_are_refused_before_anything_starts(server, tmp_path):
    with pytest.raises(BadInput, match="effort is one of none, minimal, low"):
        play(server, tmp_path / "run", reasoning_effort="hard")
    with pytest.raises(BadInput, match="at least 1 token"):
        play(server, tmp_path / "run", max_reply_tokens=0)
    assert not (tmp_path / "run").exists()


def test_a_missing_key_is_named_before_anything_starts(server, tmp_path, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)
    with pytest.raises(BadInput, match="ANTHROPIC_API_KEY"):
        play(server, tmp_path / "run", llm="anthropic:claude-sonnet-4-5")
    with pytest.raises(BadInput, match="cannot use the language model 'nobody:nothing'"):
        play(server, tmp_path / "run", llm="nobody:nothing")
    assert not (tmp_path / "run").exists()


def test_a_refusal_and_a_cost_cap_end_cleanly(server, tmp_path):
    refused = play(server, tmp_path / "refused", completion({"refusal": "No."}))
    assert refused.facts["stopped"] == "the language model refused"
    capped = play(server, tmp_path / "capped", *[call("look")] * 2, llm="openai-chat:gpt-4o", max_cost=0.04)
    assert (capped.facts["stopped"], capped.facts["cost"]) == ("the limit on cost was reached", 0.05)


def test_a_server_that_takes_no_images_gets_text(server, tmp_path):
    picture = call("look", {"show": ["png"]})
    play(server, tmp_path, picture, error(400, "no images here"), picture, call("finish"))
    assert ["image_url" in json.dumps(request) for request in server.requests] == [False, True, False, False]


def test_anthropic_is_asked_to_cache_and_gets_its_reasoning_back(server, tmp_path):
    play(server, tmp_path, streamed("look"), streamed("finish"), llm=CLAUDE)
    second = server.requests[1]
    assert "cache_control" in json.dumps(second)
    assert second["thinking"]["type"] == "enabled"
    assert second["messages"][1]["content"][0]["signature"] == "signed"


def test_the_command_goes_on_after_it_is_killed(server, tmp_path):
    command = [sys.executable, "-m", "playproof", "play", "crates", "--out", tmp_path, "--no-proof", "--json"]
    command += ["--llm", "openai-chat:local", "--no-gate", "--resume"]
    command += ["--reasoning-effort", "none", "--max-reply-tokens", "900"]
    server.script += [
        call("act", {"actions": LEVEL_ONE}),
        HANG,
        call("act", {"actions": "4"}),
        call("finish"),
    ]
    with subprocess.Popen(command) as process:
        while len(server.requests) < 2 and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    summary = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    assert (summary["levels_cleared"], summary["actions"], summary["facts"]["gate"]) == (1, 5, False)
    assert server.requests[2]["messages"][:-1] == server.requests[1]["messages"]
    assert (server.requests[0]["reasoning_effort"], server.requests[0]["max_completion_tokens"]) == (
        "none",
        900,
    )
