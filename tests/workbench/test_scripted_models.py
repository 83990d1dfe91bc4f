"""The driver's real loop, with a script in the place of a language model."""

import json

import pytest
from bench_models import EXAMPLE, LEVEL_ONE, SPENDS_DOUBLE, Crates

from playproof._errors import BadInput
from playproof._workbench.driver import play_with_llm
from playproof._workbench.instructions import METHOD

ai = pytest.importorskip("pydantic_ai")
FunctionModel = pytest.importorskip("pydantic_ai.models.function").FunctionModel


class Killed(BaseException):
    """Nothing catches it, as nothing catches SIGKILL."""


def call(tool, tokens=100, **arguments):
    return ai.ModelResponse([ai.ToolCallPart(tool, arguments)], usage=ai.RequestUsage(input_tokens=tokens))


def play(out, *script, **options):
    """The summary, and the messages of each request."""
    requests = []

    def answer(messages, info):
        requests.append(list(messages))
        return script[len(requests) - 1]

    return play_with_llm(Crates(), out, FunctionModel(answer), proof=False, **options), requests


def told(request):
    return "\n".join(str(part.content) for part in request[-1].parts)


def test_a_model_is_held_to_the_gate_and_clears_a_level(tmp_path):
    thinking = ai.ModelResponse(
        [ai.ThinkingPart("Try a key.", signature="kept"), ai.ToolCallPart("act", {"actions": "3"})]
    )
    summary, requests = play(
        tmp_path,
        thinking,
        call("write", source=SPENDS_DOUBLE),
        call("act", actions="4"),
        call("write", source=EXAMPLE),
        call("plan"),
        call("act", actions="plan"),
        call("finish"),
    )
    assert told(requests[0]).startswith(METHOD)
    assert told(requests[3]).startswith("Refused: the gate is closed")
    assert requests[-1][1].parts[0].signature == "kept"
    assert (summary.levels_cleared, summary.actions, summary.facts["requests"]) == (1, 5, 7)
    assert summary.facts["stopped"] == "the language model finished"
    assert len((tmp_path / "transcript.jsonl").read_text().splitlines()) == 15


def test_dry_runs_and_snippets_are_free_to_a_model(tmp_path):
    summary, requests = play(
        tmp_path,
        call("write", source=EXAMPLE),
        call("predict", actions="2 4x3", show=["tiles"]),
        call("eval", code="state.porter"),
        call("finish"),
    )
    assert "the model says won" in told(requests[2])
    assert told(requests[3]) == "Box: Box(17, 24, 6, 6)"
    assert summary.actions == 0


@pytest.mark.parametrize(
    ("reply", "options", "actions", "reason"),
    [
        (call("act", actions="3x5"), {"max_actions": 7}, 7, "limit on actions"),
        (call("act", actions="3"), {"max_tokens": 350}, 3, "limit on tokens"),
        (call("act", actions="3"), {"max_seconds": 1e-9}, 0, "limit on time"),
        (ai.ModelResponse([], finish_reason="content_filter"), {}, 0, "refused"),
        (ai.ModelResponse([ai.TextPart("I would rather not.")]), {}, 0, "no usable tool call in 4 replies"),
        (call("act", moves=[1]), {}, 0, "no usable tool call in 4 replies"),
    ],
    ids=["actions", "tokens", "time", "refusal", "talk", "malformed"],
)
def test_each_way_to_stop_leaves_a_published_run(tmp_path, reply, options, actions, reason):
    play(tmp_path, *[reply] * 4, **options)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert reason in summary["facts"]["stopped"]
    assert summary["actions"] == actions
    assert (tmp_path / "archive.zip").is_file()


def test_a_long_conversation_is_compacted_onto_the_book_and_the_model(tmp_path):
    script = (
        call("write", source=EXAMPLE, why="it looks like a warehouse"),
        call("act", 200_000, actions="4"),
        call("finish"),
    )
    summary, requests = play(tmp_path, *script)
    assert [len(request) for request in requests] == [1, 3, 1]
    for kept in (EXAMPLE, "it looks like a warehouse", "1. ACTION4", "act: Sent 1 of 1"):
        assert kept in told(requests[2])
    assert summary.facts["tokens"] == 200_200


def test_a_killed_run_goes_on_without_repeating_its_last_call(tmp_path, monkeypatch):
    def die(*_):
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr("playproof._workbench.views.step_line", die)  # After the actions, before their result.
        play(tmp_path, call("act", actions=LEVEL_ONE))
    with (tmp_path / "transcript.jsonl").open("a") as transcript:
        transcript.write('{"parts": [')
    with pytest.raises(BadInput, match="already exists"):
        play(tmp_path)

    summary, requests = play(tmp_path, call("act", actions="4"), call("finish"), resume=True)
    assert "may or may not have been done" in told(requests[0])
    assert "4 actions sent" in told(requests[0])
    assert (summary.actions, summary.facts["tokens"]) == (5, 300)
    assert all(map(json.loads, (tmp_path / "transcript.jsonl").read_text().splitlines()))


def test_a_cost_cap_needs_a_price(tmp_path):
    with pytest.raises(BadInput, match="no price is known"):
        play(tmp_path / "run", max_cost=1)
    assert not (tmp_path / "run").exists()
