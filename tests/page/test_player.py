"""The replay's controls, keys and pictures, in Chromium."""

import random

import pytest
from page_driver import UNDRAWN
from small_models import FLIPS, MISS, flips_record
from toy_run import LEFT, MODEL, RIGHT, observed, screen, toy_run

from playproof._inputs import open_record
from playproof._page import page_data
from playproof._page.html import run_page
from playproof._page.preparing import prepare
from playproof._record.steps import RESET, Play, Record, Step
from playproof._store.run import About, Run


def test_every_screen_of_the_demo_is_the_recorded_one_and_the_models(visit, demo_run):
    page = visit(demo_run)
    page.press("Everything played")
    for _, level in open_record(demo_run).record.visits():
        for recorded in (level.opening, *(step.settled for step in level.steps)):
            assert page.pixels() == page.pixels("drawn") == recorded
            page.tab.keyboard.press("ArrowRight")
    assert page.text("#agreement") == "pixel-exact"


def test_the_buttons_move_through_the_winning_run(visit, toy):
    page = visit(toy)
    assert (page.place, page.text("#action")) == ("Level 1, start", "Opening screen")
    for button, place, block in [
        ("Back", "Level 1, start", 0),
        ("Forward", "Level 1, step 3", 1),
        ("Last", "Level 2, step 8", 3),
        ("Forward", "Level 2, step 8", 3),
        ("Back", "Level 2, step 7", 2),
        ("Level 2", "Level 2, start", 0),
        ("Back", "Level 1, step 6", 3),
        ("First", "Level 1, start", 0),
    ]:
        page.press(button)
        assert (page.place, page.pixels()) == (place, screen(block))


def test_the_switch_adds_failed_attempts_uncleared_levels_and_later_plays(visit, toy):
    page = visit(toy, "#step-5")
    assert page.tab.get_attribute("#ticks .surprise", "d").count("M") == 1
    page.press("Everything played")
    assert page.place == "Level 1, step 5"
    assert page.tab.get_attribute("#ticks .surprise", "d").count("M") == 2
    assert page.texts("#jumps > *") == ["Level", "1", "2", "3", "Play 2", "1"]
    page.tab.fill("#position", "1")
    assert (page.place, page.texts("#flags > *")) == ("Level 1, step 1", ["surprise"])
    page.press("Last")
    assert page.place == "Play 2, level 1, step 1"
    page.press("Winning run")
    assert (page.place, page.texts("#flags > *")) == ("Level 2, step 8", ["level won"])


@pytest.mark.parametrize("speed", [2, 5, 12])
def test_it_plays_at_each_speed_and_pauses(visit, demo_run, speed):
    page = visit(demo_run, clock=True)
    page.press(f"{speed} steps a second")
    page.press("Play")
    page.tab.clock.run_for(1020)
    page.press("Pause")
    page.tab.clock.run_for(1000)
    assert page.tab.input_value("#position") == str(speed)


def test_it_stops_at_the_end_and_starts_over(visit, toy):
    page = visit(toy, clock=True)
    page.press("Play")
    page.tab.clock.run_for(5000)
    assert (page.place, page.text("#play")) == ("Level 2, step 8", "Play")
    page.press("Play")
    assert (page.place, page.text("#play")) == ("Level 1, start", "Pause")


def test_keys_work_only_while_the_player_is_on_screen(visit, toy):
    page = visit(toy, clock=True)
    keys = page.tab.keyboard
    page.press("Forward")  # Space must not press this button again.
    top = page.tab.evaluate("scrollY")
    keys.press("ArrowRight")
    keys.press("ArrowRight")
    keys.press("ArrowLeft")
    keys.press("Space")
    assert (page.place, page.text("#play"), page.tab.evaluate("scrollY")) == ("Level 1, step 4", "Pause", top)
    keys.press("Space")
    assert page.text("#play") == "Play"
    page.tab.locator("#check").scroll_into_view_if_needed()
    keys.press("ArrowRight")
    keys.press("Space")
    assert (page.place, page.text("#play")) == ("Level 1, step 4", "Play")


def test_the_keyboard_alone_reaches_and_works_every_control(visit, toy):
    page = visit(toy)
    controls = page.tab.locator("#player :is(button, input)").count()
    reached = []
    while not page.tab.evaluate("document.activeElement.id === 'take-over'") and len(reached) < 40:
        page.tab.keyboard.press("Tab")
        reached.append(page.tab.evaluate("document.activeElement.matches('#player :is(button, input)')"))
    assert sum(reached) == controls
    page.keys("Shift+Tab", "Space")
    assert (page.place, page.text("#play")) == ("Level 2, start", "Play")
    page.tab.focus("#position")
    page.tab.keyboard.press("ArrowRight")
    assert page.place == "Level 2, step 7"


def test_a_step_shows_its_click_its_changes_and_its_rules(visit, toy):
    page = visit(toy, "#step-4")
    assert page.tab.get_attribute("#click", "transform") == "translate(40.5 50.5)"
    assert page.tab.get_attribute("#changed", "d") == ""
    assert page.texts("#explained a") == ["clicks_do_nothing"]
    page.press("Forward")
    page.press("Forward")
    assert page.tab.is_hidden("#click")
    assert page.bounds("#changed") == (7, 7, 10, 6)  # A pixel clear of what changed.
    assert page.texts("#explained a") == page.texts(".part.now h4") == ["walks_right", "at_gate"]
    assert page.texts("#explained span")[0] == "The block walks right."


def test_undrawn_and_wrong_pixels_are_shown(visit, toy):
    page = visit(toy, "#step-7")
    assert page.pixels("drawn") == screen(0, bytes([UNDRAWN]) * 2048)
    assert page.text("#agreement") == "32 wrong, 2,048 undrawn"
    assert page.bounds("#wrong") == (0, 7, 13, 6)
    assert "Not explained: 32 drawn pixels differ" in page.text("#explained")
    assert "read again from the game’s screen" in page.text("#explained")
    page.press("Forward")
    assert "read again" not in page.text("#explained")


def test_animation_frames_come_on_request(visit, toy):
    page = visit(toy, "#step-3")
    page.press("Animation frames")
    for colour, flags in [(8, ["frame 1 of 3"]), (11, ["frame 2 of 3"]), (2, [])]:
        page.press("Forward")
        assert (page.place, page.texts("#flags > *")) == ("Level 1, step 4", flags)
        assert page.pixels() == screen(1, bytes([colour]) * 2048)
        assert page.text("#agreement") == ("frame not checked" if flags else "2,048 undrawn")
    page.press("Animation frames")
    page.press("Back")
    assert page.place == "Level 1, step 3"


def test_frames_that_are_too_heavy_are_left_out_and_the_page_says_so(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(page_data, "_BYTES_WITH_FRAMES", 10)
    (tmp_path / "index.html").write_bytes(run_page(prepare(toy_run(model=None), {})))
    page = visit(tmp_path, "#step-4")
    assert page.tab.is_disabled("#frames")
    assert "animation frames are too large" in page.text("#replay")
    assert page.pixels() == screen(1)


def test_pointing_names_an_object_with_or_without_a_box(visit, toy):
    page = visit(toy, "#step-5")
    assert page.point_at(13, 21) == ["Gate", "board.gate", "(13, 21)"]
    is_dimmed = "(veil, [x, y]) => veil.isPointInFill(new DOMPoint(x, y))"
    assert [page.tab.eval_on_selector("#veil", is_dimmed, [x, 21.5]) for x in (11.5, 12.5, 16.5)] == [1, 0, 1]
    assert page.point_at(9, 9, "drawn") == ["block", "state.block", "(9, 9)"]
    page.tab.keyboard.press("ArrowLeft")
    assert page.texts("#pointed > *")[0] == "No object"
    page.tab.mouse.move(0, 0)
    assert page.text("#pointed") == ""


def test_links_lead_to_any_step(visit, toy):
    page = visit(toy, "#level-3")
    assert (page.place, page.tab.get_attribute("#everything", "aria-pressed")) == ("Level 3, start", "true")
    page.press("Forward")
    assert page.tab.get_attribute("#place a", "href") == "#step-9"
    for _ in range(2):  # The second time, the address does not change.
        page.tab.click("#part-walks_right .history a")
        page.tab.wait_for_selector("#place :text-is('step 1')")
        assert page.tab.evaluate("document.getElementById('stage').getBoundingClientRect().top") > -1
        page.press("Last")
    assert page.tab.get_attribute("#given-up .refuted a", "href") == "#play-2-step-1"
    assert visit(toy, "#play-2-step-1").place == "Play 2, level 1, step 1"
    assert visit(toy, "#step-999").place == "Level 1, start"


def test_the_address_follows_the_step_and_back_undoes_a_jump(visit, toy):
    page = visit(toy)
    page.keys("ArrowRight", "ArrowRight")
    assert page.address == "step-4"
    page.press("Last")
    assert page.address == "step-8"
    for place in ("Level 1, step 4", "Level 1, start"):
        page.back()
        assert page.place == place


def test_the_speed_applies_to_animation_frames(visit, toy):
    page = visit(toy, "#step-3", clock=True)
    for button in ("Animation frames", "2 steps a second", "Play"):
        page.press(button)
    page.tab.clock.run_for(1020)
    assert page.texts("#flags > *") == ["frame 2 of 3"]


def test_the_timeline_marks_a_loss(visit, tmp_path):
    run = Run(About("row", "a test"), flips_record([MISS] * 9 + [RESET]), FLIPS)
    (tmp_path / "index.html").write_bytes(run_page(prepare(run, {})))
    page = visit(tmp_path, "#step-9")
    assert page.tab.get_attribute("#ticks .lost", "d").startswith("M900 ")
    assert page.texts("#flags > *") == ["level lost"] and page.tab.is_visible(".key .lost")


@pytest.mark.parametrize(
    ("address", "parts"),
    [("#step-3", "#player .screen, #player button"), ("#try-level-1", "#played, .pad, #hint")],
)
def test_screens_and_controls_fit_a_phone_together(visit, toy, address, parts):
    fits = "all => all.map(e => e.getBoundingClientRect()).every(b => b.top >= 0 && b.bottom <= innerHeight)"
    assert visit(toy, address, phone=True).tab.eval_on_selector_all(parts, fits)


def test_five_thousand_steps_are_light_and_the_last_is_right(visit, tmp_path):
    """The floor scrolls at each step, so no two screens are alike."""
    chance = random.Random(0)
    ground = bytes(chance.choice((1, 2, 3, 4)) for _ in range(2048 + 5001))
    seen = [observed([screen(number % 2, ground[number : number + 2048])], 0) for number in range(5001)]
    steps = tuple(Step(n, seen[n - 1], RIGHT if n % 2 else LEFT, seen[n]) for n in range(1, 5001))
    run = Run(About("long", "a test"), Record("long", (Play(seen[0], steps),)), MODEL)
    assert (tmp_path / "index.html").write_bytes(run_page(prepare(run, {}))) < 5_000_000
    page = visit(tmp_path)
    assert page.tab.is_disabled("#winning")
    page.press("Last")
    assert (page.place, page.pixels()) == ("Level 1, step 5,000", seen[-1].screen)
