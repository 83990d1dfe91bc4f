"""A headless Chromium. Every page that a test opens must log no error and make no request."""

import shutil

import pytest
from page_driver import Reader
from toy_run import saved, toy_run

import playproof

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    """Playwright holds an event loop while it is open, which would break other modules' `asyncio.run`."""
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


@pytest.fixture
def visit(browser):
    context, complaints, pages = browser.new_context(viewport={"width": 1280, "height": 860}), [], set()
    context.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    context.on("weberror", lambda error: complaints.append(str(error.error)))
    context.on("request", lambda request: request.url in pages or complaints.append(request.url))

    def open_page(folder, address="", *, clock=False):
        """With `clock`, time stands still until the test moves it."""
        tab, url = context.new_page(), (folder / "index.html").as_uri()
        pages.add(url)
        tab.goto(url + address)
        if tab.locator("#player").count():
            tab.wait_for_selector("#player[data-ready]")
        if clock:
            tab.clock.install(time=0)
            tab.clock.pause_at(60)
        return Reader(tab)

    yield open_page
    context.close()
    assert complaints == []


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    folder = saved(toy_run(), tmp_path_factory.mktemp("toy"))
    playproof.publish(folder)
    return folder
