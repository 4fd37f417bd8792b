"""Questions and cards in the page."""

import pytest
from playwright.sync_api import expect

import flashgram

CARDS = {
    "Diode": "A part that lets current through in one direction.",
    "Direct current": "Current that <b>never</b> changes its direction.",
    "Fuse": "A wire that melts when the current is too large.",
}


def model_of(folder, name, rows):
    (folder / name).write_text("".join(f"{row}\n" for row in rows), "utf-8")
    flashgram.export([folder / name], folder / "board", purpose="answers")
    return flashgram.load(folder / "board")


@pytest.mark.parametrize("width", [390, 1280])
def test_questions_are_answered_or_declined_and_cards_are_turned(show, tmp_path, width):
    tab = show(model_of(tmp_path, "cards.tsv", map("\t".join, CARDS.items())))
    tab.set_viewport_size({"width": width, "height": 500})
    expect(tab.locator("header")).to_contain_text("whole sentences")
    question, answer, card = tab.get_by_label("A question"), tab.locator("#answer"), tab.locator("#card-text")
    for text, reply in [("What is a fuse?", CARDS["Fuse"]), ("What is a zebra?", "It knows nothing about that.")]:
        question.fill(text)
        question.press("Enter")
        expect(answer).to_have_text(reply)
    question.fill("What is a di")
    expect(tab.locator("#topics button")).to_have_text(["Diode", "Direct current"])
    tab.get_by_role("button", name="Direct current").click()
    expect(answer).to_have_text(CARDS["Direct current"])

    topics = []
    for _ in CARDS:
        tab.get_by_role("button", name="Draw a card").click()
        topics.append(card.text_content().strip())
        tab.get_by_role("button", name="Show the answer").click()
        expect(card).to_have_text(f"{topics[-1]} {CARDS[topics[-1]]}")
    assert sorted(topics) == sorted(CARDS)


def test_a_fortune_shows_at_the_first_press(show, tmp_path):
    fortunes = [f"You will meet {number} friendly otters before the week is over." for number in ("two", "six", "ten")]
    tab = show(model_of(tmp_path, "fortunes.txt", fortunes))
    tab.get_by_role("button", name="Draw a card").click()
    assert tab.locator("#card-text").text_content() in fortunes
    expect(tab.locator("#card")).to_have_text("Draw a card")
