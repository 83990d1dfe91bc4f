"""A headless Chromium. Every page that a test opens must log no error and make no request."""

import pytest
from page_driver import CHROMIUM, Reader, chromium
from toy_run import saved, toy_run

import playproof

_DESK = {"viewport": {"width": 1280, "height": 860}}
_PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    """Playwright holds an event loop while it is open, which would break other modules' `asyncio.run`."""
    if CHROMIUM is None:
        pytest.skip("Chromium is not on the PATH")
    with chromium() as opened:
        yield opened


@pytest.fixture
def visit(browser):
    contexts, complaints = {}, []

    def note_request(request):
        if not request.is_navigation_request() and not request.url.startswith("blob:"):
            complaints.append(request.url)

    def open_page(folder, address="", *, clock=False, phone=False):
        """`folder` may be a URL. With `clock`, time stands still until the test moves it."""
        if phone not in contexts:
            context = contexts[phone] = browser.new_context(**(_PHONE if phone else _DESK))
            context.on("console", lambda message: message.type == "error" and complaints.append(message.text))
            context.on("weberror", lambda error: complaints.append(str(error.error)))
            context.on("request", note_request)
        tab = contexts[phone].new_page()
        tab.goto(f"{folder if isinstance(folder, str) else folder.as_uri()}/index.html{address}")
        if tab.locator("#player").count():
            tab.wait_for_selector("#player[data-ready]", state="attached")
        if clock:
            tab.clock.install(time=0)
            tab.clock.pause_at(60)
        return Reader(tab)

    yield open_page
    for context in contexts.values():
        context.close()
    assert complaints == []


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    folder = saved(toy_run(), tmp_path_factory.mktemp("toy"))
    playproof.publish(folder)
    return folder
