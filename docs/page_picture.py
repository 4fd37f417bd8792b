"""Take the picture of the example vault's page: `python docs/page_picture.py`. It needs Chromium."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import flashgram

DOCS = Path(__file__).parent
PROMPT = "The voltage"


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        export, page = Path(folder, "my-board"), Path(folder, "page.html")
        flashgram.export([DOCS.parent / "examples" / "vault"], export)
        flashgram.page(export, page)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 980, "height": 400}, device_scale_factor=1.5, offline=True)
        tab.goto(page.as_uri())
        tab.get_by_label("Start a line").fill(PROMPT)
        tab.screenshot(path=DOCS / "page.png", full_page=True)


if __name__ == "__main__":
    main()
