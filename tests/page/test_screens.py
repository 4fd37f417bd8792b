"""What is tapped stays under the finger and in sight, on a phone and on a desktop, with the page scrolled."""

import pytest
from playwright.sync_api import expect

import flashgram
from small_models import chain_model

SCROLL_TO_TOP_EDGE = "(element) => scrollBy(0, element.getBoundingClientRect().top - 60)"


@pytest.fixture(params=[(390, 844), (1280, 720)], ids=["phone", "desktop"])
def on_screen(request, show):
    def open_page(model):
        width, height = request.param
        return show(model, prepare=lambda tab: tab.set_viewport_size({"width": width, "height": height}))

    return open_page


def tap_in_place(tab, target, group):
    """Taps where the target is on the screen. Its group must not move, and no text field may take the focus."""
    expect(target).to_be_in_viewport(ratio=0.99)
    before, box = group.bounding_box(), target.bounding_box()
    tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert group.bounding_box()["y"] == pytest.approx(before["y"], abs=1)
    expect(tab.locator("input:focus")).to_have_count(0)


def test_the_bars_stay_in_place_until_their_sentence_is_finished(on_screen):
    words = ["considerably", "lengthened", "sentences", "require", "numerous", "additional", "rows", "everywhere"]
    long_way = {word: {after: 255} for word, after in zip(words, [*words[1:], "."], strict=True)}
    tab = on_screen(chain_model({None: {words[0]: 250, "stop": 5}, "stop": {".": 255}, ".": {None: 255}} | long_way))
    bars = tab.locator("#next-words")
    assert tab.locator("#line").text_content().endswith("everywhere.")
    bars.evaluate(SCROLL_TO_TOP_EDGE)
    for name in ("Stop", "full stop", "line end"):
        tap_in_place(tab, bars.get_by_role("button", name=name).first, bars)
    assert tab.evaluate("scrollY") > 100
    expect(tab.locator("#line")).to_have_text("Stop.")


def test_every_ending_is_in_sight_and_takes_its_place_in_the_line(on_screen, third_release):
    tab = on_screen(flashgram.load(third_release / "writing"))
    menu, opener = tab.locator("#endings"), tab.locator(".opener").text_content()
    menu.evaluate(SCROLL_TO_TOP_EDGE)
    assert tab.evaluate("scrollY") > 0
    endings = menu.locator("bdi").all_text_contents()
    assert len(endings) > 4
    for place, ending in enumerate(endings):
        tap_in_place(tab, menu.get_by_role("button").nth(place), menu)
        expect(tab.locator("#line")).to_have_text(f"{opener} {ending}")
    if tab.context.browser.browser_type.name == "chromium":  # Playwright sends no touches to Debian's Firefox
        menu.get_by_role("button").nth(0).tap()
        expect(menu.locator("[aria-current=true] bdi")).to_have_text(endings[0])
    menu.get_by_role("button").nth(1).press("Enter")
    expect(menu.locator("[aria-current=true]:focus bdi")).to_have_text(endings[1])
    words = tab.locator("#word-by-word th").all_text_contents()
    assert "".join(words) == f"{opener}{endings[1]}".replace(" ", "")
    expect(tab.locator("#word-by-word tr").last).to_contain_text("ending")
    expect(tab.locator("#word-by-word tr").last).to_contain_text("%")


def test_keys_and_mistakes_stay_by_the_finger(on_screen):
    tab = on_screen(flashgram.load("ready:world-1"))
    expect(tab.locator("header")).to_contain_text("ready:world-1")
    expect(tab.locator("[data-key='2'] small")).to_have_text(["abc", "абвг", "αβγ"])
    keypad, choices = tab.locator("#keypad"), tab.locator("#candidates")
    tab.locator("#draft").evaluate(SCROLL_TO_TOP_EDGE)
    for key in "105":
        tap_in_place(tab, keypad.locator(f"[data-key='{key}']"), keypad)
    tap_in_place(tab, choices.get_by_role("button", name="105", exact=True), keypad)
    expect(tab.locator("#draft")).to_have_value("105")

    for field in (tab.locator("#packet"), tab.get_by_label("Width")):
        field.evaluate(SCROLL_TO_TOP_EDGE)
        field.focus()
        before = field.bounding_box()
        tab.keyboard.type("z")
        after, mistake = field.bounding_box(), tab.locator(".mistake").last.bounding_box()
        assert after["y"] == pytest.approx(before["y"], abs=1)
        assert 0 <= mistake["y"] - (after["y"] + after["height"]) < 20
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
