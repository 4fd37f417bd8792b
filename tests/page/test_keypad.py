"""The page's keypad and memory, against Python."""

import random

import pytest
from playwright.sync_api import expect

from flashgram.exporting.page.key_labels import key_labels, key_letters
from flashgram.exporting.page.render import MEMORY_BYTES
from flashgram.runtime.model import ImageModel
from sketches import image_of
from small_models import chain_model

# Learns a line, then types a text and some keys, and reads the words on offer.
TRY_CASES = """(cases) => cases.map(([learned, text, keys]) => {
  const [draft, field] = ["draft", "keys"].map((id) => document.getElementById(id));
  draft.value = learned;
  draft.dispatchEvent(new Event("input"));
  document.getElementById("learn").click();
  [draft.value, field.value] = [text, keys];
  field.dispatchEvent(new Event("input"));
  return Array.from(document.querySelectorAll("#candidates button"), (word) => word.textContent);
})"""


def offered(model, text, keys):
    if not keys:
        return [guess.word for guess in model.suggest(text, 4)]
    guesses = [*model.keypad(text, keys, 8)[:4], *model.keypad(text, keys, 8, whole=True)]
    return list(dict.fromkeys(guess.word for guess in guesses))


def test_it_offers_the_words_of_python_while_its_memory_fills_and_overflows(show):
    model, rng = ImageModel(image_of(3_000), memory=MEMORY_BYTES), random.Random(1)
    names = ["".join(rng.choices("abdegmö", k=9)).title() for _ in range(200)]
    cases, expected = [], []
    for _ in range(50):
        learned = " ".join(rng.choices(model.words, k=2) + rng.choices(names, k=3))
        keys = "".join(rng.choices("2346", k=rng.randrange(4)))
        text = f"{rng.choice(model.words)} {'' if keys else rng.choice(names)[:2]}"
        model.learn(learned)
        cases.append([learned, text, keys])
        expected.append(offered(model, text, keys))
    assert {word for words in expected for word in words} & set(names)
    for shown, words in zip(show(model).evaluate(TRY_CASES, cases), expected, strict=True):
        assert shown == words or (not words and {len(letter) for letter in shown} == {1})


@pytest.fixture
def tab(show):
    return show(chain_model({None: {"good": 150, "home": 100}, "good": {"home": 200}, "call": {"time": 200}}))


def tap(tab, keys):
    for key in keys:
        tab.locator(f"[data-key='{key}']").click()


def choose(tab, *choices):
    for choice in choices:
        tab.locator("#candidates").get_by_role("button", name=choice, exact=True).click()


def test_words_capitals_and_marks_are_tapped(tab):
    tap(tab, "4663")
    expect(tab.locator("#candidates button")).to_have_text(["good", "home"])
    tab.get_by_role("button", name="capital").click()
    tap(tab, ",2259*?")
    expect(tab.locator("#draft")).to_have_value("Good, call? ")
    tap(tab, "*")
    expect(tab.locator("#draft")).to_have_value("Good, ")


def test_a_name_is_spelled_on_the_keys_learned_found_and_forgotten(tab):
    tap(tab, "22550846")
    tab.get_by_role("button", name="spell").click()
    tab.get_by_role("button", name="capital").click()
    choose(tab, "T", "i", "n")
    tap(tab, "*6")
    choose(tab, "m")
    tap(tab, "0")
    expect(tab.locator("#draft")).to_have_value("call Tim ")
    tab.get_by_role("button", name="Learn").click()
    expect(tab.locator("#keypad-notes")).to_have_text("Learned: call, Tim.")
    tab.locator("#keys").press_sequentially("846")
    expect(tab.locator("#candidates")).to_contain_text("Tim")
    tab.get_by_role("button", name="Forget all").press("Enter")
    expect(tab.locator("#candidates button")).to_have_text(["time"])


def test_a_word_typed_into_the_line_replaces_the_waiting_keys(tab):
    tab.locator("#draft").fill("call ")
    tap(tab, "846")
    tab.locator("#draft").press("End")
    tab.keyboard.type("Tim\n")
    expect(tab.locator("#keypad-notes")).to_have_text("Learned: call, Tim.")


def test_no_key_is_dropped_and_no_word_is_claimed_in_vain(tab):
    tap(tab, "9999")
    for finish in ("full stop", "Learn"):
        tab.get_by_role("button", name=finish).click()
        expect(tab.locator("#keypad-notes")).to_contain_text("still waiting")
        expect(tab.locator("#keys")).to_have_value("9999")
    tab.locator("#draft").fill("Zoë 4821 late.see")
    tab.get_by_role("button", name="Learn").click()
    expect(tab.locator("#keypad-notes")).to_contain_text("Learned: Zoë. Not learned: 4821, late.see.")


def test_keys_show_the_alphabets_of_the_model():
    assert key_labels(["ohm" * 10, "Ω"])["7"] == ["pqrs"]
    assert key_labels(["да", "Ёж", "ok"])["3"] == ["def", "деж"]
    assert key_labels(["ok"])["1"] == ["'-"]
    assert key_letters(["Größe"])["6"] == "mnoö6"
