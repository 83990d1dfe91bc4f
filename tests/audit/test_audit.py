"""`audit` as a game's author uses it."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from commands import run_command
from corridors import write_corridors

import playproof
from playproof import Action, BadInput
from playproof._audit.expecting import expectations_file, held_to, read_expectations
from playproof._audit.findings import Audit, GameAudit, LevelAudit, Shortcut
from playproof._audit.hosts import Hosts
from playproof._audit.sandbox import MEMORY_BYTES, GameFault, forked, guarded
from playproof._audit.wording import as_text
from playproof._child import Child

LEFT, RIGHT, RESET = Action(3), Action(4), Action(0)


def test_the_command_reports_each_level_and_writes_what_ci_reads(tmp_path):
    rows = ["ok.P.DG", "P.DkG", "P" + "." * 13 + "G", "kP.G"]
    game = write_corridors(tmp_path / "game", rows, baseline_actions=[5, 5, 14, 3], game_id="<b>way</b>")
    expect, out = tmp_path / "expect.json", tmp_path / "report"
    done = run_command(
        "audit", game, "--without", "ACTION3", "--write-expect", expect, "--out", out, "--json"
    )
    assert done.returncode == 1, done.stderr
    keyed, locked, far, free = json.loads(done.stdout)["levels"]

    assert (keyed["verdict"], keyed["minimum"], keyed["budget"]) == ("winnable", 7, 12)
    assert keyed["actions"] == [{"id": key, "x": 0, "y": 0} for key in (3, 3, 4, 4, 4, 4, 4)]
    assert [action["id"] for action in keyed["dead_ends"]["actions"]] == [3, 3, 3]
    assert (keyed["dead_ends"]["dead"], keyed["dead_ends"]["states"]) == (1, 10)
    assert "baseline of 5 is below" in keyed["notes"][0]
    assert (keyed["shortcut"]["verdict"], free["shortcut"]["minimum"]) == ("unwinnable", 2)
    assert (locked["verdict"], locked["actions"], locked["minimum"]) == ("unwinnable", None, None)
    assert "self.row[self.at] == 'G'" in locked["reason"]
    assert far["verdict"] == "unwinnable" and "takes 14 actions" in far["reason"]
    assert 0.5 < free["random_play"]["wins"] / free["random_play"]["plays"] < 0.9

    assert [level.minimum for level in read_expectations(expect).levels] == [7, None, None, 2]
    page = (out / "index.html").read_text()
    assert "<b>way" not in page and "The shortest way into a dead end" in page
    assert page.index('id="level-2"') < page.index('id="level-1"')


def test_each_fault_comes_with_the_actions_that_set_it_off(tmp_path):
    bugs = [
        "if level == 1 and to == 0: 1 / 0",
        "if level == 2 and self.used == 11: return",
        "if level == 3 and to == 0: self.colour = 16",
        "if level == 4 and to == 0: os._exit(7)",
        "if level == 5 and to == 0: bytearray(1 << 40)",
        "if level == 6: self.colour = random.randrange(16)",
    ]
    result = playproof.audit(write_corridors(tmp_path, ["..P.G"] * 6, bugs), seconds=3)
    faults = [level.faults[0] for level in result.levels]
    assert [fault.kind for fault in faults] == [
        "exception",
        "hang",
        "frame",
        "crash",
        "memory",
        "nondeterminism",
    ]
    assert "ZeroDivisionError" in faults[0].message and "corridors.py, line" in faults[0].message
    assert faults[0].actions == faults[2].actions == faults[4].actions == (LEFT, LEFT)
    assert len(faults[1].actions) == 12 and faults[3].actions[-1] == LEFT
    assert result.levels[0].minimum == 2 and result.levels[5].minimum is None
    assert result.exit_code == 1


def test_an_endless_loop_is_a_hang():
    with Hosts("a loop", 1) as hosts, pytest.raises(GameFault) as caught:
        hosts.call(partial(guarded, seconds=1), bytes(RIGHT), exec, "while True: pass")
    assert (caught.value.fault.kind, caught.value.fault.actions) == ("hang", (RIGHT,))


def test_only_time_asleep_counts_against_a_game_that_gives_no_answer():
    impatient = "from playproof._audit import sandbox; sandbox.WAIT_SECONDS = 1"
    busy = "import time\nend = time.monotonic() + 2.2\nwhile time.monotonic() < end: pass"
    with Child("a host", memory_bytes=MEMORY_BYTES) as host:
        host.call(exec, impatient, seconds=60)
        awake, asleep = (
            host.call(forked, guarded, b"", exec, code, {}, seconds=60)[0]
            for code in (busy, "import time; time.sleep(50)")
        )
    assert awake is None and asleep.fault.message == "it gave no answer in 1 s"


def test_state_that_outlives_reset_is_a_fault_and_counts_in_the_next_level(tmp_path):
    game = write_corridors(tmp_path, ["kP.G", "P.DG"], on_set_level="pass")
    first, second = playproof.audit(game, seconds=3).levels
    [fault] = first.faults
    assert (fault.kind, fault.actions) == ("reset", (LEFT, RESET)) and "`has_key`" in fault.message
    assert (first.minimum, second.minimum) == (2, 3) and LEFT in second.lead_in


def test_a_search_that_cannot_see_everything_says_unknown(tmp_path):
    hidden = "self.has_key = False; self.turns = (n for n in range(99)) if self.level_index else 1"
    endless = ["if level == 1: self.turns, self.used = 2 * self.turns + key, 0"]
    result = playproof.audit(write_corridors(tmp_path, ["PDG", "PDG"], endless, hidden), seconds=0.6)
    assert [level.verdict for level in result.levels] == ["unknown", "unknown"]
    assert "budget ran out" in result.levels[0].reason and "generator" in result.levels[1].reason
    assert result.exit_code == 3


def test_one_bad_game_in_a_folder_costs_only_itself(tmp_path):
    write_corridors(tmp_path / "good", ["PG"], game_id="good")
    write_corridors(tmp_path / "raises", ["PG"], on_set_level="raise KeyError(1)", game_id="raises")
    (write_corridors(tmp_path / "damaged", ["PG"]) / "metadata.json").write_text("{")
    heard = []
    result = playproof.audit(tmp_path, seconds=2, progress=heard.append)
    damaged, good, raises = result.games
    assert "metadata.json" in damaged.error and "KeyError" in raises.fault.message and good.levels == 1
    assert [level.minimum for level in result.levels] == [1] and heard[-1].startswith("Games: 3 of 3")


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"seconds": float("nan")}, "seconds"),
        ({"level": 0}, "count from 1"),
        ({"without": [9]}, "no action 9"),
        ({"expect": __file__}, "damaged"),
        ({"out": Path(__file__).parent}, "not an empty folder"),
    ],
)
def test_bad_options_are_refused_before_any_search(options, complaint):
    with pytest.raises(BadInput, match=complaint):
        playproof.audit("lanterns", **options)


@pytest.mark.parametrize(
    ("change", "code", "complaint"),
    [
        ({}, 0, None),
        ({"game": "g-version2"}, 0, None),
        ({"minimum": 1, "actions": (RIGHT,)}, 1, "should take 2 actions, and takes 1"),
        ({"minimum": None, "actions": (RIGHT,)}, 1, "was won in 1"),
        ({"minimum": None}, 3, "no minimum established"),
        ({"verdict": "unknown", "minimum": None, "actions": None}, 3, "should be winnable"),
        ({"level": 2}, 1, "level 1 is missing"),
        ({"shortcut": Shortcut((6,), "winnable", (RIGHT,), 1)}, 1, "without clicks should be unwinnable"),
        ({"shortcut": None}, 3, "give the same --without"),
    ],
)
def test_an_expectation_is_broken_only_by_evidence(tmp_path, change, code, complaint):
    def audit_of(level):
        return Audit((level,), (GameAudit(level.game, 1),))

    level = LevelAudit("g", 1, "winnable", (RIGHT, RIGHT), 2, shortcut=Shortcut((6,), "unwinnable"))
    (file := tmp_path / "expect.json").write_bytes(expectations_file(audit_of(level)))
    result = held_to(audit_of(replace(level, **change)), read_expectations(file), None)
    assert result.exit_code == code
    assert [complaint in text for text in result.broken + result.unchecked] == [True] * bool(complaint)


def test_the_manuals_example_is_what_the_command_prints():
    def lines(text):  # How many random plays fit in the time depends on the machine.
        return [line for line in text.strip().splitlines() if "Random play" not in line]

    root = Path(__file__).parents[2]
    shown = (root / "docs/audit.md").read_text().split("```text")[1].split("```")[0]
    result = playproof.audit(root / "examples/audit/vault.py", without=[5], seconds=4)
    assert lines(as_text(result)) == lines(shown)


def test_a_cluster_audits_each_game(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("distributed.utils._get_ip", lambda *_, **__: "127.0.0.1")
    write_corridors(tmp_path / "open", ["PG"], game_id="open")
    write_corridors(tmp_path / "shut", ["PDG"], game_id="shut")
    on_loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **on_loopback) as cluster:
        result = playproof.audit(tmp_path, seconds=2, scheduler=cluster.scheduler_address)
    assert [level.verdict for level in result.levels] == ["winnable", "unwinnable"]


def test_a_base_class_from_the_standard_library_brings_no_state_of_its_own():
    (level,) = playproof.audit("crates", level=1, seconds=4).levels
    assert level.minimum == 4
