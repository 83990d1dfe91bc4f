"""`publish` loses nothing, and a site is all old or all new."""

import fcntl
import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from toy_run import saved, toy_run

import playproof
from playproof._page import replacing
from playproof._page.preparing import prepare
from playproof._page.site import add_to_site
from playproof._store.folder import run_files
from playproof._store.run import LEARNER, PROOF_FILES

KILLED_PUBLISH = """
import os, signal, sys, playproof
calls = int(sys.argv[1])

def kill_at_a_rename(event, arguments):
    global calls
    if event == "os.rename" and str(arguments[0]).endswith(".partial") and not (calls := calls - 1):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(kill_at_a_rename)
playproof.publish(sys.argv[2], out=sys.argv[3])
"""


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def listed(site):
    page = (site / "index.html").read_text()
    return [path.name for path in sorted(site.iterdir()) if f'href="{path.name}/index.html"' in page]


@pytest.fixture
def other(tmp_path):
    return saved(toy_run("other", model=None), tmp_path / "other-run")


@pytest.fixture
def site(tmp_path):
    playproof.publish(saved(toy_run(model=None), tmp_path / "toy-run"), out=tmp_path / "site")
    (tmp_path / "site/CNAME").write_text("mine")
    return tmp_path / "site"


def test_an_edit_leaves_the_proof_marked_stale_and_undoing_it_brings_the_proof_back(demo_run, tmp_path):
    run = shutil.copytree(demo_run, tmp_path / "run")
    # As an older playproof wrote it, with no note of the learner's text.
    about = json.loads((run / "run.json").read_text())
    (run / "run.json").write_text(json.dumps(about | {"learned_sha256": None}))
    before = contents(run)
    (run / "model.py").write_bytes(before["model.py"].replace(b'"""', b'"""Edited. ', 1))
    playproof.publish(run)
    after = contents(run)
    assert (
        all(after[name] == before[name] for name in PROOF_FILES) and before["archive.zip"] in after.values()
    )
    assert b'id="stale"' in after["index.html"]
    assert "Game.lean" not in zipfile.ZipFile(run / "archive.zip").namelist()
    summary = json.loads(after["summary.json"])
    assert (summary["levels_certified"], summary["author"]) == (0, f"{LEARNER}, then edited")
    (run / "model.py").write_bytes(before["model.py"])
    playproof.publish(run)
    assert (run / "summary.json").read_bytes() == before["summary.json"]


@pytest.mark.parametrize("has_list", [True, False], ids=["listed", "by an older playproof"])
def test_adding_a_run_keeps_the_others_in_the_index(site, other, has_list):
    if not has_list:
        (site / "site.json").unlink()
    playproof.publish(other, out=site)
    assert listed(site) == ["other", "toy"] and (site / "CNAME").read_text() == "mine"


def test_a_bad_second_run_leaves_the_site_as_it_was(site, other, tmp_path):
    before = contents(site)
    (tmp_path / "bad.zip").write_text("not an archive")
    with pytest.raises(playproof.BadInput, match=r"bad\.zip"):
        playproof.publish(other, tmp_path / "bad.zip", out=site)
    assert contents(site) == before


@pytest.mark.parametrize("can_swap", [True, False])
def test_a_full_disk_leaves_the_site_as_it_was(site, other, monkeypatch, can_swap):
    before, write = contents(site), Path.write_bytes

    def write_all_but_the_list(path, data):
        if path.name.startswith("site.json"):
            raise OSError(28, os.strerror(28))
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_all_but_the_list)
    monkeypatch.setattr(replacing, "MOST_ENTRIES", replacing.MOST_ENTRIES * can_swap)
    with pytest.raises(playproof.BadInput, match="No space left"):
        playproof.publish(other, out=site)
    assert contents(site) == before


@pytest.mark.parametrize(("renames", "folders"), [(3, ["toy"]), (6, ["other", "toy"])], ids=["early", "late"])
def test_a_kill_leaves_the_site_all_old_or_all_new(site, other, tmp_path, renames, folders):
    probe = [tmp_path / "other-run", tmp_path / "toy-run"]
    if not (replacing._exchange(*probe) and replacing._exchange(*probe)):
        pytest.skip("this file system cannot swap two folders")
    old = contents(site)
    killed = subprocess.run([sys.executable, "-c", KILLED_PUBLISH, str(renames), other, site])
    assert (killed.returncode, listed(site)) == (-signal.SIGKILL, folders)
    left = contents(site)
    playproof.publish(other, out=site)
    assert left == (old if folders == ["toy"] else contents(site))
    assert not list(tmp_path.rglob("*.partial"))


def test_the_site_stays_locked_while_its_copy_stands_in(site, other, monkeypatch):
    exchange, found_locked = replacing._exchange, []

    def exchange_and_try_the_lock(*folders):
        swapped, lock = exchange(*folders), os.open(site, os.O_RDONLY)
        with pytest.raises(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        os.close(lock)
        found_locked.append(swapped)
        return swapped

    monkeypatch.setattr(replacing, "_exchange", exchange_and_try_the_lock)
    playproof.publish(other, out=site)
    assert found_locked and listed(site) == ["other", "toy"]


def test_a_note_and_a_credit_are_shown_and_kept(site, other):
    prepared = prepare(toy_run("other", model=None), run_files(other))
    add_to_site(site, [("other-run", prepared)], False, "Played twice", "Games by a test")
    playproof.publish(other, out=site)
    for page in (site / "index.html", site / "other/index.html"):
        assert "Played twice" in page.read_text() and "Games by a test" in page.read_text()
    assert "Played twice" not in (site / "toy/index.html").read_text()
