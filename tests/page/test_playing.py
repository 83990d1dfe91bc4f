"""A visitor plays the model, in Chromium."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import mine
import pytest
from page_driver import UNDRAWN
from small_models import FLIPS, flips_record
from toy_run import MODEL, saved, screen, toy_run

import playproof
from playproof._inputs import open_record
from playproof._store.run import About, Run

WON_IN_THREE = "Won in 3 moves"


def drawn(block):
    return screen(block, bytes([UNDRAWN]) * 2048)


def published(run, path):
    playproof.publish(saved(run, path))
    return path


def shortest_win(folder, level):
    findings = open_record(folder).proof.claims.findings
    return next(f.win for f in findings if f.question.level == level and f.minimum and not f.question.screen)


def test_keys_win_a_level_and_each_move_names_its_rules(visit, toy):
    page = visit(toy, "#try-level-1")
    assert "The model, not the game" in page.text("#game figcaption")
    assert page.tab.locator("#game figcaption .grade:visible").inner_text() == "cleared, not certified"
    assert (page.text("#fired-heading"), page.texts("#fired a")) == ("The aim", ["at_gate"])
    page.keys("ArrowRight", "a", "d", "Space")
    assert (page.pixels("played"), page.text("#fired")) == (drawn(1), "No rule applies, so nothing changes.")
    page.keys("z", "z", "z", "ArrowRight", "4")
    assert (page.text("#outcome"), page.texts(".tally dd")) == (WON_IN_THREE, ["3", "unknown", "9"])
    assert page.texts("#fired a") == ["walks_right", "at_gate"]
    page.keys("ArrowLeft")
    assert page.pixels("played") == drawn(3)
    page.keys("n")
    assert (page.text("#start-name"), page.address, page.text("#moves")) == ("Level 2", "try-level-2", "0")


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])
def test_clicks_win_a_level_in_the_fewest_moves(visit, demo_run, touch):
    page, win = visit(demo_run, "#try-level-2", phone=touch), shortest_win(demo_run, 2)
    for _, x, y in win:
        (page.tab.touchscreen.tap if touch else page.tab.mouse.click)(*page.point("played", x, y))
    assert page.text("#outcome") == f"Won in {len(win)} moves, the fewest possible"
    assert page.text("#minimum") == str(len(win))


def test_swipes_and_the_pad_move_on_a_phone(visit, toy):
    page = visit(toy, "#try-level-1", phone=True)
    for _ in range(2):
        page.swipe(page.point("played", 10, 30), page.point("played", 40, 30))
    page.tab.tap("[data-action='4']")
    assert page.text("#outcome") == WON_IN_THREE


def test_the_keyboard_can_click(visit, tmp_path):
    page = visit(published(Run(About("row", "a test"), flips_record(), FLIPS), tmp_path), "#try-level-1")
    page.keys("Shift+ArrowRight", "Enter", "Shift+ArrowRight", "Enter")
    assert (page.text("#move"), page.text("#outcome")) == ("Click (1, 0)", "Won in 2 moves")
    page.keys("r", *["ArrowUp"] * 9)
    assert (page.text("#outcome"), page.texts("#fired a")) == ("Lost. Undo or reset", ["spend", "tired"])
    assert "none under this model" in page.hint()


def test_a_visitor_takes_over_from_a_step_and_can_undo_and_reset(visit, toy):
    page = visit(toy, "#step-5")
    page.press("Take over from here")
    assert (page.address, page.pixels("played"), page.text("#moves")) == ("try-step-5", drawn(2), "3")
    page.press("Left, ACTION3")
    assert page.pixels("played") == drawn(1)
    page.press("Undo")
    assert page.pixels("played") == drawn(2) and page.tab.is_disabled("#undo")
    page.press("Reset")
    assert (page.address, page.pixels("played"), page.text("#moves")) == ("try-level-1", drawn(0), "0")
    page.back()
    assert page.pixels("played") == drawn(2)
    page.back()
    assert page.place == "Level 1, step 5" and page.tab.is_hidden("#game")


def test_a_hint_leads_to_a_win_from_off_the_recorded_route(visit, toy):
    page = visit(toy, "#try-level-1")
    page.keys("ArrowLeft", "ArrowLeft")
    assert page.hint() == "A way to win in 5 moves: →, →, →, →, →."
    for _ in range(5):
        page.press("Make the hinted move")
    assert page.text("#outcome") == "Won in 7 moves"


def test_a_hint_leaves_out_the_detours_of_the_recorded_win(visit, toy):
    assert visit(toy, "#try-level-1").hint() == "A way to win in 3 moves: →, →, →."


def test_a_hint_works_on_a_revealed_map_with_ticks(visit, tmp_path):
    page = visit(published(Run(About("mine", "a test"), mine.played(), mine.MODEL), tmp_path), "#try-level-1")
    assert "knows only the parts of a level that the recorded play showed" in page.text("#game-keys")
    start = page.pixels("played")
    page.keys("ArrowRight", "7")
    assert page.pixels("played")[: 60 * 64] == start[: 60 * 64] and "take_back" in page.texts("#fired a")
    for _ in range(int(page.hint().split()[5])):
        page.press("Make the hinted move")
    assert page.text("#outcome").startswith("Won")


def test_a_hint_tells_none_from_not_found_and_the_page_stays_responsive(visit, tmp_path):
    unreachable = MODEL.replace("state.block == 3", "state.block * 2 == 3")
    walled = unreachable.replace("state.block + 1", "min(state.block + 1, 5)").replace("block - 1", "block")
    page = visit(published(toy_run(model=walled), tmp_path / "walled"), "#try-level-1")
    assert page.hint().startswith("A win from here: none under this model.") and "6 states" in page.advice
    page = visit(published(toy_run(model=unreachable), tmp_path / "endless"), "#try-level-1")
    page.press("Hint")
    assert page.advice.startswith("Searching")
    page.keys("ArrowRight")
    assert (page.pixels("played"), page.advice) == (drawn(1), "")
    page.tab.evaluate(
        "() => { const send = Worker.prototype.postMessage; Worker.prototype.postMessage ="
        " function (question) { send.call(this, { ...question, seconds: 0.1 }); }; }"
    )
    assert page.hint().startswith("A win from here: not found.")


def test_a_proved_scene_can_be_played(visit, demo_run):
    findings = open_record(demo_run).proof.claims.findings
    scene = next(finding for finding in findings if finding.verdict == "unwinnable")
    page = visit(demo_run)
    page.tab.locator(".finding.unwinnable").get_by_text("Play this scene").first.click()
    page.tab.wait_for_selector("#game:visible")
    assert page.pixels("played") == bytes(int(digit, 16) for digit in scene.question.screen)
    assert page.text("#minimum") == "no win" and "Lean proved that this start cannot be won" in page.hint()


def test_a_model_that_runs_away_costs_one_move(visit, tmp_path):
    greedy = MODEL.replace("state.block - 1", "len((0,) * 10_000_000_000) if state.block < 0 else -1")
    page = visit(published(toy_run(model=greedy), tmp_path), "#try-level-1")
    page.keys("ArrowLeft", "ArrowLeft")
    assert "too much work for a browser" in page.advice
    page.keys(*["ArrowRight"] * 4)
    assert page.text("#outcome") == "Won in 5 moves"


def test_a_site_works_under_a_sub_path(visit, toy, tmp_path):
    playproof.publish(toy, out=tmp_path / "some/project")
    handler = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            page = visit(f"http://127.0.0.1:{server.server_port}/some/project")
            page.tab.click("tbody th a")
            page.tab.wait_for_selector("#player[data-ready]")
            page.press("Play the model")
            assert page.hint().startswith("A way to win in 3 moves")
            archive = page.tab.request.get(page.tab.eval_on_selector(".download a", "link => link.href"))
            assert archive.body() == (toy / "archive.zip").read_bytes()
            page.tab.click("a.brand")
            page.tab.wait_for_url("**/some/project/index.html")
        finally:
            server.shutdown()
