"""Reads a published page in the browser, as a person sees it."""

import base64
import shutil
from contextlib import contextmanager

from playproof._record.palette import PALETTE

UNDRAWN = 16
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)


class Reader:
    def __init__(self, tab):
        self.tab = tab

    def pixels(self, canvas="recorded"):
        """The canvas as colour numbers, with `UNDRAWN` where it is transparent."""
        script = "c => btoa(String.fromCharCode(...c.getContext('2d').getImageData(0, 0, 64, 64).data))"
        data = base64.b64decode(self.tab.eval_on_selector(f"#{canvas}", script))
        numbers = {bytes.fromhex(f"{code}ff"): number for number, code in enumerate(PALETTE)} | {
            bytes(4): UNDRAWN
        }
        return bytes(numbers[data[at : at + 4]] for at in range(0, len(data), 4))

    def text(self, selector):
        return " ".join(self.tab.text_content(selector).split())

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.tab.locator(selector).all_text_contents()]

    def press(self, name):
        self.tab.get_by_role("button", name=name, exact=True).click()

    def bounds(self, selector):
        return tuple(
            self.tab.eval_on_selector(
                selector, "e => { const b = e.getBBox(); return [b.x, b.y, b.width, b.height] }"
            )
        )

    def point(self, canvas, x, y):
        """Where a pixel of a screen is in the window."""
        box = self.tab.locator(f"#{canvas}").bounding_box()
        return box["x"] + (x + 0.5) * box["width"] / 64, box["y"] + (y + 0.5) * box["height"] / 64

    def point_at(self, x, y, canvas="recorded"):
        self.tab.locator(f"#{canvas}").scroll_into_view_if_needed()
        self.tab.mouse.move(*self.point(canvas, x, y))
        return self.texts("#pointed > *")

    def keys(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)

    def swipe(self, start, end):
        session = self.tab.context.new_cdp_session(self.tab)
        for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
            touches = [{"x": x, "y": y} for x, y in points]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def back(self):
        """The browser's Back, once the page has answered it."""
        self.tab.evaluate("new Promise(done => { addEventListener('hashchange', done); history.back() })")

    def hint(self):
        self.press("Hint")
        self.tab.wait_for_selector("#hint:text-is('Hint')")
        return self.advice

    @property
    def advice(self):
        return self.text("#advice")

    @property
    def address(self):
        return self.tab.evaluate("location.hash.slice(1)")

    @property
    def place(self):
        return self.text("#place")
