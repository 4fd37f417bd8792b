"""The page's keypad and memory, against Python."""

import random

import pytest
from playwright.sync_api import expect

from flashgram.exporting.page import MEMORY_BYTES, keypad_keys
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
        assert shown == words or (not words and len(shown[0]) == 1)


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
    for left in ("Good, call ", "Good, ", "Good ", ""):
        tap(tab, "*")
        expect(tab.locator("#draft")).to_have_value(left)


def test_numbers_are_spelled_with_their_zeros_and_points(tab):
    tab.get_by_role("button", name="spell").click()
    for key, choice in ["11", "00", "55", ("0", "space")]:
        tap(tab, key)
        choose(tab, choice)
    tab.get_by_role("button", name="spell").click()
    tap(tab, "3")
    choose(tab, "3")
    tap(tab, ".5")
    choose(tab, "5")
    tap(tab, "?")
    expect(tab.locator("#draft")).to_have_value("105 3.5? ")


def test_a_word_that_is_spelled_and_erased_is_not_learned(tab):
    tap(tab, "2255099")
    choose(tab, "z", "y")
    tap(tab, "0")
    choose(tab, "space")
    expect(tab.locator("#draft")).to_have_value("call zy ")
    tap(tab, "*")
    tab.get_by_role("button", name="Learn").click()
    tab.locator("#draft").fill("z")
    expect(tab.locator("#candidates")).not_to_contain_text("zy")


def test_a_suggestion_keeps_the_capitals_that_were_typed(tab):
    tab.locator("#draft").fill("good Ho")
    choose(tab, "Home")
    expect(tab.locator("#draft")).to_have_value("good Home ")


def test_a_name_is_spelled_on_the_keys_learned_found_and_forgotten(tab):
    tap(tab, "22550846")
    tab.get_by_role("button", name="spell").click()
    tab.get_by_role("button", name="capital").click()
    choose(tab, "T", "i", "n")
    tap(tab, "*6")
    choose(tab, "m")
    tap(tab, "0")
    choose(tab, "space")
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
    tab.locator("#draft").fill(f"Zoë 911 late.see {'z' * 50}")
    tab.get_by_role("button", name="Learn").click()
    expect(tab.locator("#keypad-notes")).to_have_text(
        f"Learned: Zoë, late, see. Not learned: 911 (a number), {'z' * 50} (too long)."
    )


def test_keys_show_the_alphabets_of_the_model():
    assert keypad_keys(["ohm", "Ω", "μF"])["7"][0] == ["pqrs"]
    assert keypad_keys(["Ёжик", "ok"])["3"][0] == ["def", "дежз"]
    assert keypad_keys(["ok"])["1"] == (["'-"], "'-1")
    assert keypad_keys(["Größe"])["6"][1] == "mnoö6"
