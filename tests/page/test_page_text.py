"""What the page says of a run is true of it."""

import hashlib
import json
import os
import shutil
import subprocess
import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from toy_run import MODEL, saved, screen, toy_run

import playproof
from playproof._inputs import open_record
from playproof._lean.toolchain import ensure_toolchain
from playproof._record.book import Book, Entry, Moment

MARKUP = "</script><!--<img src=x onerror=alert(1)><b id=loose>&amp;{{ 7 * 7 }}"


def test_the_plain_lean_steps_print_what_the_page_says(visit, demo_run, tmp_path):
    page = visit(demo_run)
    shutil.copy(demo_run / page.tab.get_attribute(".download a", "href"), tmp_path)
    commands, outputs = (
        page.tab.locator(f"#lean-steps .{name}").all_text_contents() for name in ("command", "output")
    )
    path = os.pathsep.join([str(ensure_toolchain().lean.parent), os.environ["PATH"]])
    result = subprocess.run(
        ["sh", "-ec", "\n".join(commands)],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "".join(outputs), "")
    assert "timesFired" in outputs[-1] and "axioms" in outputs[-1]


def test_the_archive_is_as_described(visit, demo_run):
    page, archive = visit(demo_run), demo_run / "archive.zip"
    files = len(zipfile.ZipFile(archive).namelist())
    assert page.text("#archive-size") == f"{round(archive.stat().st_size / 1000)} KB, {files} files"
    assert page.text("#archive-sha256") == hashlib.sha256(archive.read_bytes()).hexdigest()
    assert f"{open_record(demo_run).proof.check.result.peak_megabytes:,} MB" in page.text("#cost")
    assert (demo_run / "index.html").stat().st_size < 500_000


def test_the_lean_shown_is_the_lean_checked(visit, demo_run):
    page, lean = visit(demo_run), (demo_run / "Game.lean").read_text()
    blocks = page.tab.locator("pre[data-language=lean]").all_text_contents()
    lines = {line for block in blocks for line in block.splitlines()}
    assert [line for line in lines if line not in lean] == []
    for start in ("theorem consistent :", "theorem level1.shortest :", "def Unsolvable", "structure Clue"):
        assert any(line.startswith(start) for line in lines)
    assert page.texts(".notice") == []
    assert "checked" in page.texts("#model .head .badge") and "derived" in page.texts(".folds .badge")


def test_each_finding_has_its_picture_marks_and_premises(visit, demo_run):
    page, findings = visit(demo_run), open_record(demo_run).proof.claims.findings
    impossible = [finding for finding in findings if finding.verdict == "unwinnable"]
    cards = page.tab.locator(".finding.unwinnable").all()
    assert len(cards) == len(impossible) > 0
    for card, finding in zip(cards, impossible):
        assert card.locator("img").evaluate("image => image.naturalWidth") == 64
        assert card.locator(".line rect").count() == len(finding.marks) > 0
        assert card.locator(".premises li > :first-child").all_text_contents() == [
            p.name for p in finding.premises
        ]
    minima = json.loads((demo_run / "summary.json").read_text())["minima"]
    assert page.texts(".bars .minimum") == [str(minimum) for minimum in minima if minimum is not None]
    assert "human" not in page.text("#levels")


def test_every_link_within_the_page_has_a_target(visit, demo_run):
    script = "links => links.map(link => link.hash.slice(1)).filter(id => !document.getElementById(id))"
    loose = visit(demo_run).tab.eval_on_selector_all("a[href^='#']", script)
    assert {name.split("-")[0] for name in loose} == {"step", "level", "try"}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_nothing_overflows_a_phone(visit, demo_run, scheme):
    tab = visit(demo_run).tab
    tab.emulate_media(color_scheme=scheme)
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.eval_on_selector_all("details", "all => all.forEach(details => details.open = true)")
    assert tab.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize(("address", "scheme"), [("#step-7", "light"), ("#try-level-1", "dark")])
def test_axe_finds_nothing_serious(visit, toy, tmp_path, address, scheme):
    playproof.publish(toy, out=tmp_path, note="A note")
    for page in (visit(tmp_path / "toy", address), visit(tmp_path)):
        page.tab.emulate_media(color_scheme=scheme)
        found = Axe().run(page.tab).response["violations"]
        assert [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")] == []


def test_the_top_says_what_was_proved_and_each_verdict_has_its_grade(visit, demo_run):
    page = visit(demo_run)
    assert page.texts(".overview b")[:3] == [
        "A puzzle in 5 levels",
        "5 of 5 levels cleared",
        "5 levels certified",
    ]
    assert {"certified", "Lean", "premise", "rival", "faithful", "surprise", "tested", "exhaustive"} <= set(
        page.texts("dfn")
    )
    cards = page.tab.locator(".finding").count()
    assert (
        page.tab.locator(".finding:has(.grade)").count()
        == page.tab.locator(".finding:has(img)").count()
        == cards
    )
    assert page.tab.locator(".finding pre:visible").count() == 0


def test_an_uncertified_run_claims_nothing(visit, toy):
    page = visit(toy)
    assert page.texts(".levels .badge") == ["cleared, not certified", "cleared, not certified", "not cleared"]
    assert (page.texts(".bars .played"), page.texts(".bars .human")) == (["6", "2", "1"], ["9", "8", "20"])
    for words in ("wrong at step 7", "Levels 4 to 5 were not reached", "1 later play", "a test ended it"):
        assert words in page.text("#levels")
    assert page.texts("#part-walks_right .badge") == ["definition", "Python only"]
    assert page.texts("#part-walks_left .badge") == ["definition", "untested"]
    assert page.texts("#part-clicks_do_nothing .badge") == page.texts("#part-read .badge") == ["Python only"]
    assert "nothing on this page is proved" in page.text("#proof")
    assert page.texts("#lean-steps") == []


def test_a_partly_certified_run_says_what_is_left_out(visit, toy, tmp_path):
    playproof.certify(toy, out=tmp_path / "run")
    page = visit(tmp_path / "run")
    assert page.texts(".levels .badge") == ["certified", "cleared, not certified", "not cleared"]
    assert page.texts("#part-clicks_do_nothing .badge") == ["checked"]
    assert page.text("#part-walks_right .evidence") == "6 steps, 4 certified"
    assert "It draws 50% of all pixels" in page.text("#established")
    for words in ("levels 2 and 3", "walks_left is right", "undrawn pixels"):
        assert words in page.text("#not-established")


def test_a_stale_proof_is_not_shown_and_edited_claims_are_flagged(visit, demo_run, tmp_path):
    run = shutil.copytree(demo_run, tmp_path / "run")
    claims = json.loads((run / "claims.json").read_text())
    claims["derived"].pop()
    (run / "claims.json").write_text(json.dumps(claims))
    (run / "check.json").write_text(json.dumps(json.loads((run / "check.json").read_text()) | {"later": 2}))
    playproof.publish(run)
    page = visit(run)
    assert "may never have been checked" in page.text(".notice")
    assert "added 2 answers" in page.text("#cost")
    claims["findings"][0]["minimum"] += 1
    (run / "claims.json").write_text(json.dumps(claims))
    playproof.publish(run)
    page = visit(run)
    assert "the stored win does not fit" in page.text(".notice") and page.texts(".finding") == []
    with (run / "model.py").open("a") as model:
        model.write("\n# Changed.\n")
    playproof.publish(run)
    page = visit(run)
    assert set(page.texts(".levels .badge")) == {"cleared, not certified"}
    assert page.texts(".finding") == [] and "proof is stale" in page.text("#stale")


def test_markup_stays_text(visit, tmp_path):
    model = MODEL
    for sentence in ("A block walks along a row.", "The block walks right.", "The lower half stays undrawn."):
        model = model.replace(sentence, MARKUP)
    model = model.replace("return action.id == 4", f"return action.id == 4  # {MARKUP}")
    book = Book(tuple(Entry(name, "proposed", f"`{MARKUP}`", Moment(1, 1)) for name in ("at_gate", MARKUP)))
    run = saved(toy_run(MARKUP, model, book, MARKUP), tmp_path / "run")
    result = playproof.publish(run, out=tmp_path / "site", note=MARKUP)
    assert result.pages[0].parent.parent == tmp_path / "site"
    page, gallery = visit(result.pages[0].parent, "#step-3"), visit(tmp_path / "site")
    places = ["h1", "#explained", "#how-it-plays", "#levels", "#counts", "#part-walks_right pre"]
    for selector in [*places, "#part-at_gate .history", "#given-up h4"]:
        assert MARKUP in page.text(selector)
    assert MARKUP in page.tab.title() and gallery.text("tbody th") == MARKUP
    page.press("Take over from here")
    page.keys("ArrowRight")
    assert all(MARKUP in text for text in (page.text("#fired"), page.text("#note"), gallery.text("#score")))
    assert page.texts("#loose, img[src=x]") == gallery.texts("#loose, img[src=x]") == []


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("import os\n", "line 1"),
        (MODEL.replace("State(find", "State(len(tuple(range(1000000000000))) + find"), "memory"),
    ],
    ids=["refused", "runs away"],
)
def test_a_model_that_fails_still_leaves_the_replay(visit, tmp_path, model, cause):
    playproof.publish(saved(toy_run(model=model), tmp_path))
    page = visit(tmp_path, "#step-5")
    assert "could not be run" in page.text(".notice") and cause in page.text(".notice")
    assert page.pixels() == screen(2)
