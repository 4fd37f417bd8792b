"""Pages in a real browser, opened from disk. It is Chromium, unless `make test-firefox` runs the tests."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from flashgram.exporting.page import render_page

FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-gpu", "--disable-software-rasterizer"]
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")  # Playwright's event loop must be gone before other tests start their own
def browser():
    with sync_playwright() as playwright:
        if firefox := os.environ.get("TEST_FIREFOX"):
            offline = {"network.dns.disabled": True}
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=firefox, firefox_user_prefs=offline)
        else:
            chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
            assert chromium, "These tests need Chromium."
            yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture(scope="module")
def window(browser):
    context = browser.new_context(offline=True, has_touch=True, viewport={"width": 1280, "height": 720})
    context.new_page()  # it keeps the window open between tests
    return context


@pytest.fixture
def show(window, tmp_path):
    """Opens a model's page. Afterwards, none may have had an error or have asked for anything but its own file."""
    tabs, errors, requests = [], [], []

    def open_page(model, title="", prepare=lambda tab: None):
        file = tmp_path / f"{len(tabs)}.html"
        file.write_text(render_page(model, title), "utf-8")
        tabs.append(tab := window.new_page())
        tab.set_default_timeout(20_000)
        tab.on("pageerror", lambda error: errors.append(error))
        tab.on("console", lambda message: errors.append(message.text))
        tab.on("request", lambda request: request.url == file.as_uri() or requests.append(request.url))
        prepare(tab)
        tab.goto(file.as_uri())
        tab.locator("#parts").wait_for()
        return tab

    yield open_page
    for tab in tabs:
        tab.close()
    assert (errors, requests) == ([], [])
