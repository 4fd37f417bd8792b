"""What the page writes and predicts, against Python."""

import random
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import flashgram
from flashgram.exporting.page import TABLES, render_page
from flashgram.image.phrases import read_phrases
from flashgram.image.reader import open_image
from flashgram.image.writer import pack
from flashgram.model import Sampling
from flashgram.purposes import purpose_of
from flashgram.runtime.model import ImageModel
from flashgram.text.tokenizer import Splitting, tokenize
from random_models import random_contents, random_text
from sketches import flashgram as run
from sketches import image_of
from small_models import chain_model, reciting

# Fills in the fields for each case, and reads what the page then shows.
TRY_CASES = """(cases) => cases.map((fields) => {
  for (const [id, value] of Object.entries(fields)) document.getElementById(id).value = value;
  document.getElementById("prompt").dispatchEvent(new Event("input"));
  const all = (selector, read) => Array.from(document.querySelectorAll(selector), read);
  const line = document.getElementById("line").textContent.slice(document.querySelector(".typed").textContent.length);
  return {
    line: line.replace(/^ /, ""),
    tags: all("#line .word", (word) => word.dataset.table),
    tables: all("#word-by-word tr", (row) => row.cells[2].textContent),
    next: all("#next-words .bar", (bar) => [bar.querySelector("bdi")?.textContent, bar.children[1].textContent]),
  };
})"""
ODD_PROMPTS = ["", "it’s", "Kapazita\u0308t", "hy\u00adphen ﬁne", "😀" * 40, "a" + " " * 200, "x" * 85 + " é"]


def random_cases(model, count):
    rng = random.Random(1)
    prompts = ODD_PROMPTS + [random_text(rng, model.words) for _ in range(count)]
    return [
        {
            "prompt": prompt,
            "seed": rng.choice([0, 1, 2**32 - 1, rng.randrange(2**32)]),
            "temperature": rng.choice([1, 1, 1, 0, 0.29, 0.75, 1.5, 10]),
        }
        for prompt in prompts
    ]


def sentence_cases(model, count):
    rng = random.Random(2)
    wishes = [{"width": 0, "about": ""}, {"width": 40, "about": ""}, {"width": 255, "about": model.words[40]}]
    return [
        {"prompt": rng.choice(["", *model.words[:3]]), "seed": seed, "temperature": rng.choice([1, 1, 0.8])}
        | {"tries": rng.choice([1, 4]), **wishes[seed % 3]}
        for seed in range(count)
    ]


def percentage(probability):
    return f"{int(1000 * probability) / 10}%" if probability >= 0.001 else "<0.1%"


def sampling_of(case):
    return Sampling(**{name: value for name, value in case.items() if name != "prompt"})


def line_of(model, case):
    return next(model.generate(case["prompt"], sampling_of(case))).continuation


def check_against_python(tab, model, cases):
    for case, shown in zip(cases, tab.evaluate(TRY_CASES, cases), strict=True):
        assert shown["line"] == line_of(model, case), case
        guesses = model.next_words(case["prompt"], 8)
        assert [share for _, share in shown["next"]] == [percentage(guess.probability) for guess in guesses], case
        assert [word and word.upper() for word, _ in shown["next"]] == [g.word and g.word.upper() for g in guesses]


@pytest.fixture(scope="module")
def model():
    return ImageModel(image_of(3_000))


@pytest.mark.parametrize("seed", range(2))
def test_random_models_answer_as_python(show, seed):
    model = ImageModel(pack(random_contents(seed, words=150, contexts=200)))
    check_against_python(show(model), model, random_cases(model, 15))


def test_an_export_of_format_1_answers_as_python_and_names_each_words_table(show, released):
    model = flashgram.load(released / "project")
    assert model.format == 1
    check_against_python(show(model), model, random_cases(model, 15) + sentence_cases(model, 9))
    cases = [{"prompt": "The voltage", "seed": seed, "temperature": 1.5} for seed in range(30)]
    tab = show(model)
    label_of, seen = {tag: label for label, (tag, _) in TABLES.items()}, set()
    for case, shown in zip(cases, tab.evaluate(TRY_CASES, cases), strict=True):
        words = [
            *tokenize(case["prompt"], model.splitting),
            *next(model.generate(case["prompt"], sampling_of(case))).words,
        ]
        suppliers = [model.supplier(words[at], words[:at]) for at in range(len(words))]
        assert shown["tables"] == [label_of[tag] for tag in shown["tags"]] == suppliers
        seen.update(suppliers)
    assert len(seen) >= 6


def test_a_writing_model_gives_the_sentences_of_its_console_and_shows_their_joints(show, tmp_path):
    flashgram.export([Path(__file__).parents[2] / "examples" / "vault"], tmp_path / "board")
    model = flashgram.load(tmp_path / "board")
    tab, console = show(model), purpose_of(model.image).console(model.image)
    for fields, commands in [
        ({"prompt": "The voltage (at “the"}, ""),
        ({"prompt": "The", "seed": 3, "width": 40}, "/width 40\n"),
        ({"prompt": "What is a capacitor?", "width": ""}, "/width 0\n"),
        ({"prompt": ""}, ""),
    ]:
        [shown] = tab.evaluate(TRY_CASES, [fields])
        console.feed(f"{commands}/seed {tab.get_by_label('Seed').input_value()}\n".encode())
        assert f"{shown['line']}\r\n> " == console.feed(f"{fields['prompt']}\n".encode()).decode()

    phrases = (tmp_path / "board" / "phrases.txt").read_text("utf-8").lower().replace(" ", "").splitlines()
    opener, ending = (tab.locator(name).text_content() for name in (".opener", ".ending"))
    endings = tab.locator("#endings bdi").all_text_contents()
    assert ending in endings
    joints = read_phrases(open_image(model.image).contents).joints
    assert len(endings) in {len(joint.endings) for joint in joints}
    assert {phrase.lower().replace(" ", "") for phrase in (opener, *endings)} <= set(phrases)
    expect(tab.locator("#endings [aria-current=true] bdi")).to_have_text(ending)

    tab.get_by_label("Start a line").fill("Zebras or giraffes?")
    expect(tab.locator("#line-notes")).to_contain_text("knows nothing about that")
    for prompt, is_off_topic in [("Zebras or giraffes?", True), ("What is a capacitor?", False)]:
        assert ("knows nothing about" in run("generate", tmp_path / "board", prompt).stderr) == is_off_topic
    tab.get_by_label("Width").fill("3")
    expect(tab.locator("#width[aria-invalid]").locator("xpath=../following-sibling::p")).to_contain_text("No whole")
    tab.get_by_label("About").fill("zebra")
    expect(tab.locator(".mistake")).to_contain_text("lacks the word")


def test_the_endings_follow_the_width_and_the_temperature(show, third_release):
    tab = show(flashgram.load(third_release / "writing"))
    endings, shares = tab.locator("#endings bdi"), tab.locator("#endings .share")
    usual = endings.all_text_contents()
    tab.get_by_label("Temperature").fill("0.4")
    expect(endings).to_have_text(usual[:2])
    assert sum(float(share[:-1]) for share in shares.all_text_contents()) == pytest.approx(100, abs=0.2)
    tab.get_by_label("Temperature").fill("1")
    tab.get_by_label("Width").fill("45")
    opener = tab.locator(".opener").text_content()
    assert 0 < max(len(f"{opener} {ending}") for ending in endings.all_text_contents()) <= 45


def test_a_plain_models_page_shows_its_words_and_only_the_tables_that_it_has(show, tmp_path):
    (tmp_path / "cats.txt").write_text("The cat sat on the mat.\nThe dog sat on the cat.\n" * 3)
    assert run("export", tmp_path / "cats.txt", "--plain", "--rare-words", "-o", tmp_path / "board").returncode == 0
    model = flashgram.load(tmp_path / "board")
    tab = show(model)
    check_against_python(tab, model, [{"prompt": prompt} for prompt in ("", "The dog", "sat on the")])
    assert [table.get_attribute("data-table") for table in tab.locator("dt[data-table]").all()] == ["3", "2", "c1", "u"]
    expect(tab.locator("#joint")).to_be_hidden()


def test_top_k_and_length_act_as_in_python(show, model):
    tab = show(model)
    tab.get_by_label("Top-k").fill("2")
    tab.get_by_label("Length").fill("3")
    expect(tab.locator("#line")).to_have_text(line_of(model, {"prompt": "", "top_k": 2, "length": 3}))
    expect(tab.locator("#line-notes")).to_contain_text("length limit")
    expect(tab.locator("header")).to_contain_text(f"checksum {model.checksum}")


def test_a_sentence_that_is_finished_from_the_bars_gets_no_reply(show, third_release):
    tab = show(flashgram.load(third_release / "writing"))
    tab.get_by_label("Start a line").fill("It is one of them")
    tab.locator("#next-words").get_by_role("button", name="full stop").click()
    expect(tab.locator("#line")).to_have_text("It is one of them.")
    expect(tab.locator("#line-notes")).to_have_text("You have finished the line.")
    tab.get_by_role("button", name="Another").click()
    expect(tab.get_by_label("Start a line")).to_have_value("")
    expect(tab.locator(".ending")).to_be_visible()


def test_a_line_is_built_with_the_keyboard_alone(show):
    tab = show(chain_model({None: {"red": 255}, "red": {"sky": 250}, "sky": {",": 250}, ",": {"skyline": 250}}))
    prompt, keys = tab.get_by_label("Start a line"), tab.keyboard
    tab.get_by_role("button", name="Forget all").focus()  # the keypad's last control
    keys.press("Tab")
    expect(prompt).to_be_focused()
    keys.press("Enter")
    expect(tab.get_by_label("Seed")).to_have_value("2")
    keys.type("Re")
    expect(tab.locator("#line-notes")).to_contain_text("does not know “Re”")
    for key in ("Tab", "Tab", "Enter"):  # past the button, to the completion
        keys.press(key)
    expect(prompt).to_have_value("Red ")
    expect(prompt).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        keys.press(key)
    expect(
        tab.locator("#next-words").get_by_role("button", name="comma")
    ).to_be_focused()  # the focus stays on the first bar
    keys.press("Space")
    keys.press("Enter")
    expect(prompt).to_have_value("Red sky, skyline")
    expect(tab.locator("[aria-live=polite]")).to_contain_text("Red sky, skyline")


def test_a_wrong_setting_is_named_and_gives_no_line(show, model):
    tab = show(model)
    for label, value in [("Seed", "-1"), ("Seed", "1.5"), ("Seed", "4294967296"), ("Temperature", "11"), ("Seed", "z")]:
        tab.get_by_label(label).fill(value)
        expect(tab.locator(".mistake")).to_contain_text(f"{label} is a")
        expect(tab.get_by_label(label)).to_have_attribute("aria-invalid", "true")
        expect(tab.locator(".word")).to_have_count(0)
        tab.get_by_label(label).fill("1")
        expect(tab.locator(".word").first).to_be_visible()


def test_a_decimal_comma_is_a_point(show, model):
    tab = show(model)
    tab.get_by_label("Temperature").clear()
    tab.keyboard.type("0,5")
    expect(tab.locator("#line")).to_have_text(line_of(model, {"prompt": "", "temperature": 0.5}))


def test_a_clicked_word_keeps_its_table(show, model):
    tab = show(model)
    bar = tab.locator("button.bar:has(bdi)").first
    for _ in range(3):
        word, table, share = (
            bar.locator("bdi").inner_text(),
            bar.get_attribute("title"),
            bar.locator(".share").inner_text(),
        )
        bar.click()
        expect(tab.locator(".typed .word").last).to_have_text(word)
        expect(tab.locator(".typed .word").last).to_have_attribute("title", f"{table}, {share}")


def test_markup_in_words_prompts_and_titles_stays_text(show):
    words = ["</script>", "<img/src=x>", "<!--a", "<b>&amp;", "{{title}}"]
    tab = show(reciting(*words, splitting=Splitting.TOKENIZED), title="</title><i>Mine</i>")
    expect(tab.locator("#line")).to_have_text(" ".join(words))
    expect(tab.get_by_role("heading", level=1)).to_have_text("</title><i>Mine</i>")
    tab.locator("button.bar").first.click()
    tab.get_by_label("Start a line").press("End")
    tab.keyboard.type(" <u>")
    expect(tab.locator(".typed")).to_have_text("</script> <u>")
    expect(tab.locator("img, u, h1 i, #line b")).to_have_count(0)


def test_controls_have_names_and_the_page_fits_a_small_phone(show):
    tab = show(reciting("w" * 40, "достопримечательности"), title="x" * 80)
    tab.set_viewport_size({"width": 320, "height": 568})
    tab.get_by_text("The line, word by word").click()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320
    for role in ("button", "textbox"):
        assert tab.get_by_role(role, name=re.compile(r"\S")).count() == tab.get_by_role(role).count() > 5


def test_the_page_runs_after_a_checkout_has_changed_its_line_ends(window, model, tmp_path):
    (tmp_path / "page.html").write_text(render_page(model), "utf-8", newline="\r\n")
    with window.new_page() as tab:
        tab.goto((tmp_path / "page.html").as_uri())
        expect(tab.locator(".word").first).to_be_visible()
        assert tab.evaluate("fetch('data:,').then(() => 'fetched', () => 'refused')") == "refused"
