"""The report on a phone, in real Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from flashgram.lab.study import Figures, orders
from flashgram.lab.study.chain import describe_chain
from flashgram.lab.study.report import render_report, run_study
from flashgram.text.report import ReadReport
from lab_texts import corpus_of, model_of, random_lines

SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("svg text")].map(
    text => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)))"""
OVERFLOWING = """() => [...document.querySelectorAll("html, figure")]
    .filter(box => box.scrollWidth > box.clientWidth).map(box => box.innerText.slice(0, 40))"""
ARROWS_UNDER_EACH_LABEL = """() => [...document.querySelectorAll(".arrow text")].map(label => {
    const box = label.getBBox();
    const isUnder = ({x, y}) => box.x < x && x < box.x + box.width && box.y < y && y < box.y + box.height;
    return [...document.querySelectorAll(".arrow path")].flatMap((path, number) => {
        for (let along = 0; along < path.getTotalLength(); along += 4)
            if (isUnder(path.getPointAtLength(along))) return [number];
        return [];
    });
})"""


@pytest.fixture(scope="module")
def study():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(orders, "LINES", 5)
        lines = [line.replace("w1", "Wahrscheinlichkeit") for line in random_lines(300)]
        return run_study(corpus_of(lines), ReadReport(files=1, rows=len(lines)))


@pytest.fixture(scope="module")
def phone():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert chromium, "These tests need Chromium."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield browser.new_page(viewport={"width": 390, "height": 800}, offline=True)


def test_all_text_is_legible_and_no_table_hides_a_column(phone, study):
    phone.set_content(render_report(study).replace("<details>", "<details open>"))
    assert phone.evaluate(SMALLEST_TEXT) >= 10
    assert phone.evaluate(OVERFLOWING) == []


@pytest.mark.parametrize("period", [1, 3, 12])
def test_each_label_of_the_chain_lies_on_its_own_arrow_alone(phone, study, period):
    cycle = [f"w{'x' * place}" for place in range(period)]
    detours = [
        f"{word} exit{place}{way} {cycle[(place + way) % period]}"
        for place, word in enumerate(cycle)
        for way in range(8)
    ]
    corpus = corpus_of([" ".join(cycle * 40), *detours])
    chain = describe_chain(corpus, model_of([" ".join(cycle * 40), *detours]).counts)
    phone.set_content(render_report(Figures(study, chain=chain)))
    assert len(chain.cycle) == period and len(chain.arrows) > 2 * min(period, 8)
    assert phone.evaluate(ARROWS_UNDER_EACH_LABEL) == [[number] for number in range(len(chain.arrows))]
