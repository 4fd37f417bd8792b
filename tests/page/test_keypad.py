"""The page's keypad and memory, against the Python reference."""

import random

from playwright.sync_api import expect

from flashgram.exporting.page.key_labels import key_labels
from flashgram.exporting.page.render import MEMORY_BYTES
from flashgram.runtime.model import ImageModel
from sketches import image_of
from small_models import chain_model

# Learns a line, then types a text and some keys, and reads the words on offer.
TRY_CASES = """(cases) => cases.map(([learned, text, keys]) => {
  const [draft, field] = ["draft", "keys"].map((id) => document.getElementById(id));
  [draft.value, field.value] = [learned, ""];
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


def test_it_offers_the_words_of_the_reference_while_its_memory_fills_and_overflows(show):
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
    assert show(model).evaluate(TRY_CASES, cases) == expected


def test_a_name_is_spelled_learned_found_and_forgotten(show):
    tab = show(chain_model({None: {"good": 150, "home": 100}, "good": {"home": 200}}))
    draft, keys, words = tab.locator("#draft"), tab.locator("#keys"), tab.locator("#candidates button")

    def tap(names):
        for name in names:
            tab.locator(f"[data-key='{name}']").click()

    tap("4663")
    expect(words).to_have_text(["good", "home"])
    tap("0469*#")
    expect(draft).to_have_value("good home. ")
    tap("*")
    expect(draft).to_have_value("good ")
    keys.press_sequentially("963 ")
    expect(tab.locator("#candidates")).to_contain_text("No word has these keys")
    draft.press("End")
    tab.keyboard.type("Zoë\n")
    expect(tab.locator("#memory-notes")).to_contain_text("Learned “good Zoë”")
    keys.press_sequentially("963 ")
    expect(draft).to_have_value("Zoë ")
    tab.get_by_role("button", name="Forget all").press("Enter")
    keys.fill("963")
    expect(words).to_have_count(0)


def test_keys_show_the_alphabets_of_the_model():
    assert key_labels(["ohm" * 10, "Ω"])["7"] == ["pqrs"]
    assert key_labels(["да", "Ёж", "ok"])["3"] == ["def", "деж"]
    assert key_labels(["ok"])["1"] == ["'-"]
