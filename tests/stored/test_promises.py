"""What an earlier release made or offered still works. The tarballs are never made again."""

import json
import tarfile
from pathlib import Path

import pytest
import released
from released import LEAN_SUMS, SURFACE, lean_sums, surface

import playproof
from playproof._prove.game_file import generate
from playproof._store import archive, packing
from playproof._store.folder import read_run
from playproof._verify.claiming import GENERATOR


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*.tar.gz")), ids=lambda path: path.name)
def stored(request, tmp_path):
    with tarfile.open(request.param) as packed:
        packed.extractall(tmp_path / "run", filter="data")
    return tmp_path / "run"


def test_a_stored_run_opens_whole(stored):
    run, summary = read_run(stored, pytest.fail), json.loads((stored / "summary.json").read_text())
    steps = [len(play.steps) for play in run.record.plays]
    assert (steps[0], sum(steps[1:])) == (summary["actions"], summary["later_actions"])
    assert run.book.entries and run.proof.claims.derived and run.proof.claims.findings
    assert playproof.check(stored, stored / "model.py").first_wrong is None
    playproof.publish(stored)
    assert run.proof.check.sha256 in (stored / "index.html").read_text()


def test_a_stored_archive_gives_the_same_lean_unless_the_generator_was_raised(stored):
    run = read_run(stored, pytest.fail)
    same = generate(run.model, run.record, run.proof.claims).text == run.proof.lean
    assert same or run.proof.check.generator < GENERATOR


def test_a_stored_archive_verifies(stored):
    result = playproof.verify(stored / "archive.zip")
    summary = json.loads((stored / "summary.json").read_text())
    assert result.lean_compared == (read_run(stored, pytest.fail).proof.check.generator == GENERATOR)
    assert list(result.summary.certified_levels) == summary["certified_levels"]
    assert list(result.summary.minima) == summary["minima"]

    files = archive.unpack(stored / "archive.zip")
    files["model.py"] = files["model.py"].replace(b"state.spent + 1", b"state.spent + 2")
    (stored / "forged.zip").write_bytes(packing.pack(files))
    with pytest.raises(playproof.FalseClaim, match="the model and the record disagree"):
        playproof.verify(stored / "forged.zip")


def test_the_library_compiles_as_it_did():
    promised = {line for line in LEAN_SUMS.read_text().splitlines() if line.split()[1] == str(GENERATOR)}
    assert promised, "run tests/stored/released.py"
    assert not promised - set(lean_sums()), "raise GENERATOR, then run tests/stored/released.py"


def test_nothing_public_is_gone():
    assert not set(SURFACE.read_text().splitlines()) - set(surface())


def test_recording_promises_again_drops_none(tmp_path, monkeypatch):
    earlier = {"SURFACE": "playproof.since_removed", "LEAN_SUMS": f"generator {GENERATOR} runtime 0000"}
    for name, line in earlier.items():
        (tmp_path / name).write_text(f"{line}\n")
        monkeypatch.setattr(released, name, tmp_path / name)
    released.main()
    assert set((tmp_path / "SURFACE").read_text().splitlines()) == {earlier["SURFACE"], *surface()}
    assert set((tmp_path / "LEAN_SUMS").read_text().splitlines()) == {earlier["LEAN_SUMS"], *lean_sums()}
