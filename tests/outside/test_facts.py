"""The typed facts of a run, and the JSON that stores them."""

import json
from dataclasses import replace

import pytest
from outside_kit import Scripted, Unguarded

import playproof
from playproof._bench.results import BenchResult, PlayResult, Settings
from playproof._bench.table import as_text
from playproof._store.facts import Facts, StopCause
from playproof._store.run import About


def test_only_given_facts_are_stored_and_all_others_stay():
    about = About("game", "nobody", facts={"mine": [1], "tokens": "many", "gate": False})
    assert (Facts.of(about).tokens, Facts.of(about).gate) == (0, False)
    stated = Facts(cost=None, requests=1) | Facts(requests=2)
    assert stated.added_to(about).facts == about.facts | {"cost": None, "requests": 2}


@pytest.mark.parametrize(
    ("limits", "cause", "sentence"),
    [
        ({"max_actions": 1}, "actions", "the limit on actions was reached"),
        ({"max_seconds": 1e-12}, "time", "the limit on time was reached"),
        ({}, "gave_up", "the player gave up"),
    ],
)
def test_a_play_stores_why_it_stopped(tmp_path, limits, cause, sentence):
    facts = playproof.play(Unguarded("crates"), tmp_path, agent=Scripted(1, 2), **limits).facts
    assert facts == {"player": "Scripted", "stopped": sentence, "stop_cause": cause}


def test_a_resumed_play_keeps_unknown_facts_but_not_its_old_ending(tmp_path):
    playproof.play(Unguarded("crates"), tmp_path, agent="random", max_actions=1)
    about = json.loads((tmp_path / "run.json").read_text())
    about["facts"] |= {"note": {"from": "a later version"}, "cut_short": True}
    (tmp_path / "run.json").write_text(json.dumps(about))
    facts = playproof.play(Unguarded("crates"), tmp_path, agent="random", max_actions=2, resume=True).facts
    assert facts["note"] == {"from": "a later version"} and "cut_short" not in facts


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ({"stop_cause": StopCause.TIME}, "out of time"),
        ({"stop_cause": StopCause.GAVE_UP, "stopped": "I set a limit on actions"}, "gave up"),
        ({"actions": 9}, "out of actions"),
        ({"cpu_seconds": 5.5}, "out of time"),
        ({}, "gave up"),
    ],
)
def test_a_benchmark_shows_the_cause_and_never_reads_the_sentence(change, shown):
    settings = Settings(max_actions=9, max_seconds=5, max_megabytes=512, proof=False, disguise=False)
    play = replace(PlayResult(agent="agent", game="game", seed=0, run="run", levels=1), **change)
    assert f"| {shown} " in as_text(BenchResult(settings=settings, totals=(), plays=(play,)))
