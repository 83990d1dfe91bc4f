"""`verify` accepts what `play` made, and says what is wrong with anything else."""

import gzip
import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from commands import run_command
from forgeries import forged
from kernel_checks import check_claims
from small_models import FLIPS, MISS, flips_record

import playproof
from playproof import BadInput, FalseClaim
from playproof._prove.checking import Rejected
from playproof._prove.game_file import generate
from playproof._prove.prover import claims_of
from playproof._record.steps import Play, Record
from playproof._store import archive
from playproof._store.folder import read_run


def test_the_demo_is_certified_and_verifies_against_its_game(demo_run):
    done = run_command("verify", demo_run / "archive.zip", "--game", "lanterns", "--json")
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert found["lean_compared"] and found["replayed_on_game"]
    assert (found["summary"]["levels_certified"], found["summary"]["pixels_drawn"]) == (5, 1)
    assert found["summary"]["minima"] == [2, 9, 13, 6, 20]
    stated = "\n".join(found["theorems"])
    assert all(
        word in stated for word in ("Consistent", "Faithful", "Winnable", "Shortest", "Unsolvable", "keeps.")
    )


def test_the_same_run_gives_the_same_lean(demo_run):
    run = read_run(demo_run, print)
    assert generate(run.model, run.record, claims_of(run.model, run.record, ())[1]).text == run.proof.lean


def edit_row(change):
    def edit(data):
        rows = [json.loads(line) for line in gzip.decompress(data).splitlines()]
        change(rows[1]["data"])
        return gzip.compress("\n".join(map(json.dumps, rows)).encode())

    return edit


def flip_pixel(row):
    row["frame"][-1][40][2] ^= 1


def nudge_click(row):
    row["action_input"]["data"]["x"] += 1


def swap(old, new):
    def edit(data):
        assert old in data
        return data.replace(old, new, 1)

    return edit


@pytest.mark.parametrize(
    ("name", "edit", "cause"),
    [
        ("recording.jsonl.gz", edit_row(flip_pixel), r"disagree at step 1 .*\(2, 40\) is"),
        ("recording.jsonl.gz", edit_row(nudge_click), "the record's actions and frames changed"),
        ("model.py", swap(b"state.spent + 1", b"state.spent + 2"), "disagree at step .*spend"),
        ("model.py", swap(b"state.spent + 1", b"1 + state.spent"), "the model changed"),
        (
            "Game.lean",
            swap(b":= game.Faithful winningAttempts", b":= True"),
            "line .*faithful : Prop := True",
        ),
        ("Game.lean", lambda data: data + b"axiom cheat : False\n", "line .*axiom cheat"),
        ("summary.json", swap(b'"propext",', b""), "summary.json gives axioms"),
        ("summary.json", swap(b'"actions": ', b'"actions": 1'), "summary.json gives actions"),
        ("claims.json", swap(b'"minimum":9', b'"minimum":10'), "the stored win does not fit this claim"),
        (
            "claims.json",
            lambda data: data.replace(b'"spent":0', b'"spent":"-/ #eval"'),
            "in place of a number",
        ),
        ("claims.json", swap(b'"play":1', b'"play":2'), "not those of the record's visits"),
    ],
    ids=[
        "pixel",
        "action",
        "rule",
        "rewrite",
        "statement",
        "axiom",
        "axioms",
        "figure",
        "claim",
        "text",
        "visit",
    ],
)
def test_one_change_with_fresh_sums_is_rejected(demo_run, tmp_path, name, edit, cause):
    with pytest.raises(FalseClaim, match=cause):
        playproof.verify(forged(demo_run, tmp_path, {name: edit}))


def test_another_game_is_told_apart(demo_run):
    with pytest.raises(FalseClaim, match="play 1 is not what carousel does: at the opening"):
        playproof.verify(demo_run, game="carousel")


def forge_step(record, number, **changes):
    first = record.plays[0]
    play = Play(first.opening)
    for step in first.steps:
        step = replace(step, **changes) if step.number == number else step
        play = play.then(step.action, step.after)
    return Record(record.game, (play,))


@pytest.mark.parametrize("what", ["pixel", "action", "outcome", "law"])
def test_lean_itself_rejects_a_forged_record_whose_lean_is_generated_afresh(what):
    record, source = flips_record(), FLIPS
    claims = replace(claims_of(source, record, ())[1], findings=(), derived=())
    after = record.plays[0].steps[1].after
    if what == "law":
        source += "@law(when=is_click)\ndef never(b: Board, s: State, a: Action, t: State) -> bool:"
        source += "\n    return s == t"
    else:
        record = {
            "pixel": forge_step(record, 2, after=replace(after, frames=(after.screen[:-1] + b"\x0e",))),
            "action": forge_step(record, 1, action=MISS),
            "outcome": forge_step(record, 2, after=replace(after, state="GAME_OVER")),
        }[what]
    with pytest.raises(Rejected, match=r"play1\.level1\.part1\.explained.*is false"):
        check_claims(source, record, claims)


@pytest.mark.parametrize("layout", ["finder", "unzipped", "in a folder"])
def test_an_archive_that_a_desktop_handled_gives_the_same_files(demo_run, tmp_path, layout):
    place = tmp_path / "archive"
    shutil.unpack_archive(demo_run / "archive.zip", place / "lanterns")
    (place / "lanterns" / ".DS_Store").write_bytes(b"\0")
    (place / "__MACOSX" / "lanterns").mkdir(parents=True)
    (place / "__MACOSX" / "lanterns" / "._model.py").write_bytes(b"\0")
    given = {
        "finder": Path(shutil.make_archive(place, "zip", place)),
        "unzipped": place / "lanterns",
        "in a folder": place,
    }
    assert archive.unpack(given[layout]) == archive.unpack(demo_run)


def test_a_changed_file_fails_its_sum(demo_run, tmp_path):
    with zipfile.ZipFile(demo_run / "archive.zip") as old, zipfile.ZipFile(tmp_path / "new.zip", "w") as new:
        for name in old.namelist():
            new.writestr(f"unpacked/{name}", old.read(name) + b" " * (name == "book.json"))
    with pytest.raises(FalseClaim, match=r"SHA-256 of book\.json"):
        playproof.verify(tmp_path / "new.zip")


@pytest.mark.parametrize("name", ["../model.py", "/etc/model.py", "plays/../../x", "C:\\x"])
def test_a_path_outside_the_archive_is_refused(demo_run, tmp_path, name):
    shutil.copy(demo_run / "archive.zip", tmp_path)
    with zipfile.ZipFile(tmp_path / "archive.zip", "a") as file:
        file.writestr(name, "")
    with pytest.raises(BadInput, match="a path outside its folder"):
        playproof.verify(tmp_path / "archive.zip")


def test_archives_cut_short_oversized_or_from_the_future_are_refused(demo_run, tmp_path, monkeypatch):
    whole = (demo_run / "archive.zip").read_bytes()
    for length in (0, 10, len(whole) // 2, len(whole) - 1):
        (tmp_path / "short.zip").write_bytes(whole[:length])
        with pytest.raises(BadInput, match="cut short"):
            playproof.verify(tmp_path / "short.zip")
    with pytest.raises(BadInput, match="has format 2"):
        playproof.verify(forged(demo_run, tmp_path, {"run.json": swap(b'"format": 1', b'"format": 2')}))
    with pytest.raises(BadInput, match="a later playproof"):
        playproof.verify(
            forged(demo_run, tmp_path, {"check.json": swap(b'"generator": ', b'"generator": 9')})
        )
    monkeypatch.setattr(archive, "MAX_BYTES", len(whole) + 1)
    with pytest.raises(BadInput, match="unpacks to more than the limit"):
        playproof.verify(demo_run)
