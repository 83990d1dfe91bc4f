"""A gallery gives back the runs that were stored in it, and no others."""

import json
import shutil

import pytest
from commands import run_command

import playproof
from playproof import BadInput, FalseClaim
from playproof._gallery.building import add_run, build_site, entries_of, open_run
from playproof._gallery.entries import store
from playproof._progress import silent
from playproof._store.archive import unpack
from playproof._store.folder import read_run, run_files


@pytest.fixture
def gallery(demo_run, tmp_path):
    add_run(tmp_path / "gallery", demo_run)
    return tmp_path / "gallery"


def test_the_site_is_built_with_no_lean_and_has_the_proof_that_was_checked(gallery, demo_run, tmp_path):
    (gallery / "labels.json").write_text(json.dumps({"note": "Met <before>", "credit": "By its makers"}))
    assert not list(gallery.rglob("*.lean"))
    no_lean = {"PLAYPROOF_LEAN": "/nowhere", "PLAYPROOF_NO_INSTALL": "1"}
    done = run_command("gallery", "--from", gallery, "--out", tmp_path / "site", **no_lean)
    assert done.returncode == 0, done.stderr
    index = (tmp_path / "site/index.html").read_text()
    assert "Met &lt;before&gt;" in index and "By its makers" in index and "lanterns/index.html" in index
    [archive] = (tmp_path / "site/lanterns").glob("*.zip")
    rebuilt, first = unpack(archive), unpack(demo_run)
    assert rebuilt.keys() == first.keys()
    assert all(rebuilt[name] == first[name] for name in first if not name.endswith(".gz"))


def test_a_model_edited_since_its_proof_is_refused(gallery, tmp_path):
    with (gallery / "lanterns/model.py").open("a") as model:
        model.write("# Better now.\n")
    with pytest.raises(FalseClaim, match=r"no longer gives the Game\.lean that was checked"):
        build_site(gallery, [], tmp_path / "site", silent)
    assert not (tmp_path / "site").exists()


def test_a_run_that_is_taken_out_has_its_record_and_model(gallery, demo_run, tmp_path):
    open_run(gallery, "lanterns", tmp_path / "run")
    opened, first = read_run(tmp_path / "run", pytest.fail), read_run(demo_run, pytest.fail)
    assert (opened.record, opened.model, opened.book) == (first.record, first.model, first.book)
    with pytest.raises(BadInput, match="not certified as it stands"):
        add_run(gallery, tmp_path / "run")


def test_a_first_play_is_never_replaced_by_another(gallery, demo_run, tmp_path):
    playproof.play("lanterns", tmp_path / "other", model=demo_run / "model.py", proof=False, max_actions=9)
    shutil.rmtree(gallery / "lanterns")
    store(run_files(tmp_path / "other"), gallery / "lanterns")
    with pytest.raises(BadInput, match="holds another first play"):
        add_run(gallery, demo_run)


def test_bad_input_is_named(gallery, tmp_path):
    with pytest.raises(BadInput, match="has no game 'crates'"):
        entries_of(gallery, ["crates"])
    with pytest.raises(BadInput, match="holds no runs"):
        entries_of(tmp_path)
    recording = gallery / "lanterns/recording.jsonl.xz"
    recording.write_bytes(recording.read_bytes()[:-40])
    with pytest.raises(BadInput, match=r"recording\.jsonl\.xz is cut short"):
        build_site(gallery, [], tmp_path / "site", silent)
