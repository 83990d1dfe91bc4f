"""`publish`: the site, the GIF and what it refuses."""

import json
import subprocess
import sys

import pytest
from PIL import Image, ImageSequence
from toy_run import MODEL, play_of, saved, screen, toy_run

import playproof
from playproof._inputs import open_record
from playproof._page import images
from playproof._record.palette import PALETTE
from playproof._record.steps import Record
from playproof._store.run import Run


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_site_takes_folders_archives_and_recordings(visit, demo_run, toy, tmp_path):
    before = contents(toy)
    sources = [demo_run / "archive.zip", toy, toy / "recording.jsonl.gz"]
    command = [sys.executable, "-m", "playproof", "publish", *sources, "--out", tmp_path, "--gif", "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    names = ["lanterns", "toy", "toy-2"]
    assert result == {
        "index": str(tmp_path / "index.html"),
        "pages": [str(tmp_path / name / "index.html") for name in names],
        "gifs": [str(tmp_path / name / "replay.gif") for name in names],
    }
    assert contents(toy) == before
    assert (tmp_path / "lanterns/archive.zip").read_bytes() == (demo_run / "archive.zip").read_bytes()
    assert open_record(tmp_path / "toy-2/archive.zip").record.plays == toy_run().record.plays[:1]
    gallery = visit(tmp_path)
    links = gallery.tab.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))")
    assert len(links) == 9 and all((tmp_path / link).is_file() for link in links)
    assert gallery.texts("tbody tr:nth-child(2) td")[:8] == [
        "2 of 5",
        "2 cleared, not certified; 3 not cleared",
        "9",
        "0.47×8 / 17",
        "unknown",
        "20",
        f"{len(MODEL.splitlines())} lines2 rules",
        "none",
    ]
    assert gallery.texts("tbody tr:first-child td")[1] == "5 tested"
    gallery.press("Actions")
    assert gallery.texts("tbody th") == ["toy", "toy", "lanterns"]
    bare = visit(tmp_path / "toy-2", "#step-5")
    assert bare.pixels() == screen(2) and "no model" in bare.text("#model")


def test_publishing_again_changes_nothing(toy, tmp_path):
    before = contents(toy)
    playproof.publish(toy)
    assert contents(toy) == before
    assert playproof.publish(toy, out=tmp_path) == playproof.publish(toy, out=tmp_path)


def test_a_run_with_no_steps_has_a_page(visit, tmp_path):
    toy = toy_run()
    playproof.publish(saved(Run(toy.about, Record("toy", (play_of([]),)), toy.model), tmp_path), gif=True)
    page = visit(tmp_path, clock=True)
    page.press("Play")
    page.tab.clock.run_for(1000)
    assert (page.place, page.text("#play"), page.pixels()) == ("Level 1, start", "Play", screen(0))


@pytest.mark.parametrize(("limit", "blocks"), [(600, [0, 1, 1, 2, 3, 0, 2, 3]), (4, [1, 2, 0, 3])])
def test_the_gif_is_the_winning_run(tmp_path, monkeypatch, limit, blocks):
    monkeypatch.setattr(images, "MAX_GIF_FRAMES", limit)
    (path,) = playproof.publish(saved(toy_run(model=None), tmp_path), gif=True).gifs
    with Image.open(path) as gif:
        frames = [
            frame.convert("RGB").resize((64, 64), Image.NEAREST) for frame in ImageSequence.Iterator(gif)
        ]
    tops = [bytes.fromhex("".join(PALETTE[colour] for colour in screen(block)[:2048])) for block in blocks]
    assert [frame.crop((0, 0, 64, 32)).tobytes() for frame in frames] == tops


def test_it_refuses_to_overwrite_what_is_not_its_site(toy, tmp_path):
    with pytest.raises(playproof.BadInput, match="is a run folder"):
        playproof.publish(toy, out=toy)
    saved(toy_run(), tmp_path / "toy")
    with pytest.raises(playproof.BadInput, match="is a run folder"):
        playproof.publish(toy, out=tmp_path)
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(playproof.BadInput, match="not written by playproof"):
        playproof.publish(toy, out=tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine"


def test_bad_input_names_its_cause(toy, tmp_path):
    with pytest.raises(playproof.BadInput, match="needs --out"):
        playproof.publish(toy / "archive.zip")
    with pytest.raises(playproof.BadInput, match="not a playproof run"):
        playproof.publish(tmp_path)
    with pytest.raises(playproof.BadInput, match="at least one run"):
        playproof.publish()
    with pytest.raises(playproof.BadInput, match="cannot write"):
        playproof.publish(toy, out=toy / "model.py")
