"""Reads a published page in the browser, as a person sees it."""

import base64

from playproof._record.screens import PALETTE

UNDRAWN = 16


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

    def point_at(self, x, y, canvas="recorded"):
        box = self.tab.locator(f"#{canvas}").bounding_box()
        self.tab.mouse.move(
            box["x"] + (x + 0.5) * box["width"] / 64, box["y"] + (y + 0.5) * box["height"] / 64
        )
        return self.texts("#pointed > *")

    @property
    def place(self):
        return self.text("#place")
