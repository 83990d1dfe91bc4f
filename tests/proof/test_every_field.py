"""A change to any field of an archive is rejected, or `verify` names it as the publisher's word."""

import gzip
import json
import random
import re
from dataclasses import replace
from functools import cache

import pytest
from forgeries import forged, json_edit, regenerated
from small_models import FIRST, FLIPS, SECOND, flips_record

import playproof
from playproof import BadInput, FalseClaim
from playproof._certify.certifying import finish
from playproof._language.worker import one_worker
from playproof._record.book import Book, Entry, Moment
from playproof._store import archive
from playproof._store.claims import Claims
from playproof._store.folder import RunFolder, read_run
from playproof._store.grades import ModelTrial
from playproof._store.run import About, Run, from_json, sha256
from playproof._verify import check, kernel

RECORDINGS = ("recording.jsonl.gz", "plays/2.jsonl.gz")
judge_once = cache(kernel.judge)

# What a rejection must speak of, if it does not name the field or its file.
CAUSES = {
    "run.json": "of the game|format|summary.json gives",
    "recordings": "disagree at|line \\d|fresh game|record's actions and frames changed|recordings hold|"
    "record's visits|record never|another start",
    "claims.json": "start|visits|does not fit|does not have|does not match|Lean rejects|kernel refuses|"
    "own rivals|never reaches|disagree at|summary.json gives",
    "check.json": "later playproof|lists the axioms|summary.json gives axioms",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    path, first = tmp_path_factory.mktemp("fields") / "run", flips_record()
    record = replace(first, plays=(*first.plays, *flips_record((SECOND, FIRST)).plays))
    trial = ModelTrial(1, sha256(FLIPS.encode()), 40, "at random")
    about = About("row", "a test", baselines=(4,), facts={"stopped": "won"}, trials=(trial,))
    book = Book((Entry("flip", "proposed", "Two cells changed.", Moment(1, 1)),), (Moment(1, 1),))
    with RunFolder.create(path, about) as folder:
        for number, play in enumerate(record.plays, 1):
            folder.save_play(number, "row", play)
        folder.save_model(FLIPS)
        finish(folder, Run(about, record, FLIPS, book))
    return path


@pytest.fixture(autouse=True)
def quick_judge(monkeypatch):
    """The same text is put before Lean only once."""
    monkeypatch.setattr(check, "judge", lambda *texts: judge_once(*texts[:-1], tuple(texts[-1])))
    with one_worker():
        yield


def leaves(value, rng, path=()):
    """The path of each value that has no parts. A long list gives two of its items."""
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    if isinstance(value, list) and len(keys) > 2:
        keys = sorted(rng.sample(keys, 2))
    if not keys:
        yield path
    for key in keys:
        yield from leaves(value[key], rng, (*path, key))


def changed(value):
    match value:
        case bool():
            return not value
        case int() | float():
            return value - 1 if value == 15 else value + 1
        case str() if re.fullmatch("[0-9a-f]+", value):
            return value[:-1] + ("0" if value[-1] != "0" else "1")
        case str():
            return value + "x"
        case list():
            return ["x"]
        case dict():
            return {"1": "x"}
    return 1


def change_at(path):
    def change(value):
        for key in path[:-1]:
            value = value[key]
        value[path[-1]] = changed(value[path[-1]])

    return change


def rows_of(data):
    return [json.loads(line) for line in gzip.decompress(data).splitlines()]


def rows_edit(change):
    def edit(data):
        change(rows := rows_of(data))
        return gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode())

    return edit


def forgery(run, tmp_path, name, change):
    """A forger of claims also makes the Lean and the summary again, where that can be done."""
    if name == "claims.json":
        edited = json_edit(change)((run / name).read_bytes())
        try:
            return regenerated(run, tmp_path, from_json(Claims, edited, name))
        except (FalseClaim, BadInput):
            pass
    return forged(run, tmp_path, {name: (rows_edit if name in RECORDINGS else json_edit)(change)})


def test_a_change_to_any_field_is_rejected_or_named_as_the_publishers_word(run, tmp_path):
    rng, files = random.Random(0), archive.unpack(run)
    assert files.keys() == {*RECORDINGS, "run.json", "claims.json", "check.json", "book.json"} | {
        *("summary.json", "model.py", "Game.lean", "lean-toolchain")
    }
    unchecked = [word.partition(" (")[0] for word in playproof.verify(run).publishers_word]
    accepted, rejected, faults = set(), set(), []
    for name in (name for name in files if ".json" in name):
        group = "recordings" if name in RECORDINGS else name
        paths = list(leaves(rows_of(files[name]) if name in RECORDINGS else json.loads(files[name]), rng))
        # Each changed certificate costs a run of Lean.
        hints = [path for path in paths if "certificate" in path]
        for path in [path for path in paths if path not in hints] + rng.sample(hints, min(2, len(hints))):
            field = f"{group}: " + ".".join(key for key in path if isinstance(key, str))
            try:
                playproof.verify(forgery(run, tmp_path, name, change_at(path)))
            except (FalseClaim, BadInput) as error:
                rejected.add(field)
                if name not in str(error) and not re.search(CAUSES.get(name, CAUSES.get(group)), str(error)):
                    faults.append(f"{field} is rejected for another reason: {error}")
            else:
                accepted.add(field)
                if not any(f"{field}.".startswith(f"{word}.") for word in unchecked):
                    faults.append(f"{field} is unchecked, and verify does not say so")
    assert not faults, "\n".join(faults)
    assert "run.json: seed" in accepted and len(rejected) > 50


@pytest.mark.parametrize(
    ("name", "edit", "cause"),
    [
        ("model.py", lambda data: data + b"# more\n", "the model changed"),
        ("Game.lean", lambda data: data + b"\n-- more", "Game.lean is not what"),
        ("lean-toolchain", lambda data: data.replace(b"4.", b"9."), "does not name Lean"),
        *(
            (name, json_edit(lambda value: value.update(prize="first")), f"{name} has the key 'prize'")
            for name in ("run.json", "claims.json", "check.json", "book.json", "summary.json")
        ),
        ("summary.json", json_edit(lambda value: value.pop("minima")), "summary.json gives minima"),
    ],
)
def test_changed_text_and_invented_keys_are_rejected(run, tmp_path, name, edit, cause):
    with pytest.raises(FalseClaim, match=cause):
        playproof.verify(forged(run, tmp_path, {name: edit}))


def test_a_file_that_is_no_part_of_a_run_is_the_publishers_word(run, tmp_path):
    result = playproof.verify(forged(run, tmp_path, {"PRIZE.txt": lambda _: b"First"}))
    assert "PRIZE.txt: the whole file" in result.publishers_word
    assert str(result.summary.grades[0]) == "tested (right on 40 unseen steps: at random)"
    assert read_run(run, print).proof.claims.findings[0].minimum == 2
