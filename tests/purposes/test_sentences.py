"""Whole sentences, from an export and from a trained model."""

import random
import re
from functools import cache
from itertools import islice
from pathlib import Path

import pytest

from fits import fit_image
from flashgram import FlashgramError
from flashgram.fit.options import FitOptions
from flashgram.image.layout import PurposeName
from flashgram.image.phrases import read_phrases
from flashgram.image.reader import open_image
from flashgram.lab.options import TrainOptions
from flashgram.lab.training import train_model
from flashgram.measures.copying import Originals
from flashgram.model import Sampling
from flashgram.reference.consoles import WritingConsole
from flashgram.reference.reader import Reader
from flashgram.runtime.model import ImageModel
from flashgram.text.sources.reader import read_corpus
from flashgram.text.tokenizer import Splitting, tokenize
from lab_texts import corpus_of
from small_models import chain_model

GERMAN = {"der", "das", "den", "dem", "und", "ist", "ein", "eine", "wir", "mit", "zum", "im"}
ENGLISH = {"the", "and", "is", "of", "to", "we"}


@cache
def vault():
    return read_corpus([str(Path(__file__).parents[2] / "examples" / "vault")])[0]


@cache
def exported():
    return ImageModel(fit_image(vault(), FitOptions(19_000, purpose=PurposeName.WRITING, rare_words=True)).image)


@cache
def trained():
    return train_model(vault(), TrainOptions(3))


def lines(model, count, prompt="", **settings):
    return list(islice(model.generate(prompt, Sampling(**settings)), count))


def is_whole(text):
    return text[0] == text[0].upper() and text[-1] in ".!?" and not re.search(r'[()\[\]"]', text)


def test_default_lines_are_new_whole_sentences_in_one_language():
    written = lines(exported(), 150, seed=5)
    assert all(line.ended and is_whole(line.continuation) for line in written)
    assert sum(len(line.continuation.split()) for line in written) >= 9 * len(written)
    assert len({line.words for line in written}) >= 147
    assert Originals(vault()).copy_rate([line.words for line in written]) < 0.13
    languages = [(bool(GERMAN & set(line.words)), bool(ENGLISH & set(line.words))) for line in written]
    assert (True, True) not in languages
    assert 0.05 < languages.count((True, False)) / len(written) < 0.4  # a fifth of the vault is German


def test_a_trained_models_best_of_many_has_words_that_fit_their_contexts_better():
    def share_of_unlikely_words(tries):
        written = lines(trained(), 20, tries=tries)
        steps = [(line.words[:i], word) for line in written for i, word in enumerate(line.words)]
        return sum(trained().probability(word, before) < 0.01 for before, word in steps) / len(steps)

    assert share_of_unlikely_words(20) < 0.8 * share_of_unlikely_words(1)


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("What is a capacitor?", "capacitor"),
        ("Why would we want to use capacitors?", "capacitor"),
        ("Tell me about timers!", "timer"),
        ('He asked: "What is perplexity?"', "perplexity"),  # only one note has it, so it takes another word's place
        ("Was ist eine Spule?", "spule"),
        ("what is a capacitor", "capacitor"),
        ("Tell me about LEDs", "led"),
        ("What is an LED?", "led"),
        ("How do we measure?", "measure"),
        ("Hello there. explain the diodes", "diode"),
    ],
)
def test_a_question_gets_a_sentence_about_its_topic(question, word):
    for line in lines(exported(), 8, question):
        assert any(own.startswith(word) for own in line.words) and is_whole(line.continuation)


@pytest.mark.parametrize("term", ["forward voltage", "duty cycle", "flash memory", "supply voltage"])
def test_a_topic_may_be_two_words(term):
    written = lines(exported(), 6, f"What is the {term}?") + lines(exported(), 6, about=term)
    assert all(term in line.continuation.lower() for line in written)
    assert not any(f"{term.split()[0]} {term}" in line.continuation.lower() for line in written)


def test_a_verb_before_the_topic_is_no_part_of_it():
    assert (
        sum("measure capacitor" in line.continuation for line in lines(exported(), 8, "how to measure capacitors")) == 0
    )


def test_the_tables_know_the_texts_terms():
    model = ImageModel(fit_image(vault(), FitOptions(6000, purpose=PurposeName.WRITING)).image)
    terms = {"serial": "port", "flash": "memory", "pull-up": "resistor"}
    assert all(second in [guess.word for guess in model.next_words(first, 3)] for first, second in terms.items())


@pytest.mark.parametrize("word", ["voltage", "capacitor", "probability"])
def test_there_are_many_sentences_about_one_word(word):
    assert len({line.words for line in lines(exported(), 200, about=word)}) >= 60


@pytest.mark.parametrize("question", ["what is a zebra", "Why do zebras have stripes?", "What does quux mean?"])
def test_the_words_that_only_ask_are_no_topic(question):
    assert lines(exported(), 1, question)[0].off_topic


def test_what_only_began_with_a_question_is_continued():
    assert all(line.continuation[0].islower() for line in lines(exported(), 8, "What is it? It is a"))


def test_a_question_about_nothing_known_gets_a_notice():
    known, unknown, _ = WritingConsole(exported().image).feed(b"What is a diode?\nWhat is a zebra?\n").split(b"\r\n> ")
    assert unknown.startswith(b"(it knows nothing about that)\r\n") and b"(" not in known


@pytest.mark.parametrize("prompt", ["The", "A small resistor", "Zebras", "When the voltage is high, the output of a"])
def test_an_unfinished_prompt_goes_on_into_a_stored_ending(prompt):
    stored = {phrase[-3:] for phrase in read_phrases(open_image(exported().image).contents)}
    names = Reader(exported().image).names
    last_words = {tuple(names[word] for word in phrase) for phrase in stored}
    written = lines(exported(), 12, prompt)
    assert all(line.ended for line in written)
    assert sum(any(words[-len(line.words) :] == line.words[-3:] for words in last_words) for line in written) >= 9


@pytest.mark.parametrize("prompt", ["The", "A small resistor", "Zebras"])
def test_a_prompt_that_many_phrases_suit_has_many_replies(prompt):
    assert len({line.words for line in lines(exported(), 12, prompt)}) > 3


def test_a_tagged_texts_word_classes_are_its_parts_of_speech():
    class_of = {word: number for number, words in enumerate(exported().classes) for word in words}
    assert class_of["can"] == class_of["must"] != class_of["is"]
    assert class_of["for"] == class_of["with"] != class_of["the"] == class_of["every"] != class_of["an"]


def test_a_lower_temperature_or_a_top_k_keeps_to_the_best_phrases():
    def openings(**settings):
        return {line.words[:3] for line in lines(exported(), 300, **settings)}

    assert max(len(openings(temperature=0.2)), len(openings(top_k=2))) < 0.7 * len(openings())


@pytest.mark.parametrize("width", [110, 150, 255])
def test_the_console_counts_what_it_drops_of_a_long_prompt(width):
    prompt = "and so on " * 12 + "the"
    replies = WritingConsole(exported().image).feed(f"/width {width}\n{prompt}\n".encode()).decode().split("\r\n> ")
    assert replies[1].endswith("(no sentence fits)") if width < len(prompt) else len(f"{prompt} {replies[1]}") <= width


@pytest.mark.parametrize("model", [exported, trained])
@pytest.mark.parametrize(("prompt", "width"), [("", 32), ("", 16), ("Die Spannung", 40)])
def test_a_width_gives_a_whole_sentence_that_fits_with_its_prompt(model, prompt, width):
    for line in lines(model(), 8, prompt, width=width):
        text = f"{prompt} {line.continuation}".strip()
        assert len(text) <= width and is_whole(text) and line.ended


@pytest.mark.parametrize("model", [exported, trained])
@pytest.mark.parametrize("word", ["capacitor", "SPANNUNG", "the"])
def test_a_line_about_a_word_holds_it(model, word):
    for line in lines(model(), 8, about=word, width=80):
        assert word.lower() in line.words and is_whole(line.continuation)


@pytest.mark.parametrize("model", [exported, trained])
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"about": "nonesuch"}, "lacks the word 'nonesuch'"),
        ({"about": "the small capacitor"}, "lacks the word"),
        ({"about": "."}, "lacks the word"),
        ({"about": "capacitor", "width": 9}, "no whole sentence for --width 9 --about capacitor"),
    ],
)
def test_what_cannot_be_written_is_said(model, settings, message):
    with pytest.raises(FlashgramError, match=message):
        lines(model(), 1, **settings)


def test_a_narrow_display_gets_sentences_from_phrases():
    endings = {phrase[-3:] for phrase in read_phrases(open_image(exported().image).contents)}
    names = Reader(exported().image).names
    spelled = {tuple(names[word] for word in ending) for ending in endings}
    written = lines(exported(), 40, width=30)
    assert sum(line.words[-3:] in spelled for line in written) >= 28 and len({line.words for line in written}) >= 10


def test_a_length_cuts_the_chosen_sentence_off():
    [whole], [cut] = lines(exported(), 1), lines(exported(), 1, length=3)
    assert (cut.words, cut.ended) == (whole.words[:3], False)


@pytest.mark.parametrize(
    ("prompt", "closed"), [("(the", ")"), ('He said "the', '"'), ("„die (eine", ")“"), ('"Yes" (no) the', "")]
)
def test_what_the_prompt_leaves_open_is_closed(prompt, closed):
    [line] = lines(exported(), 1, prompt)
    assert re.search(r"[.!?](.*)$", line.continuation[-3:])[1] == closed


@pytest.mark.parametrize(("prompt", "end"), [("¿Es the", "?"), ("¡The", "!"), ("¿Sí? The", "."), ("(¿The", "?)")])
def test_a_spanish_mark_is_closed_in_place_of_the_stop(prompt, end):
    assert re.search(r"\W+$", lines(exported(), 1, prompt)[0].continuation)[0] == end


@pytest.mark.parametrize(
    "forms",
    [
        ["{}.", "¡{}!", "¡{}!.", "¡Qué frío!, dijo {}.", "¿Por qué {}?, dijo el gato.", "«¡{}!», gritó."],
        ["¡{}!"],
        ["{}.", '"{}," dijo (otra vez).', "{}, (dijo).", "{},", "{}; ...", "... {}?!"],
    ],
)
def test_no_mark_is_left_without_its_partner_or_its_words(forms):
    rng = random.Random(1)
    who, what = ["el gato negro", "la vecina", "mi hermano mayor", "una niña"], ["canta", "duerme", "come", "espera"]
    where = ["en la plaza", "en el jardín", "en la cocina de casa", "con el perro", "con la abuela cada día"]
    text = [rng.choice(forms).format(" ".join(map(rng.choice, (who, what, where)))) for _ in range(60)]
    corpus = corpus_of([" ".join(tokenize(line, Splitting.PROSE)) for line in text], Splitting.PROSE)
    model = ImageModel(fit_image(corpus, FitOptions(4000, purpose=PurposeName.WRITING, rare_words=True)).image)
    for line in lines(model, 100):
        assert re.fullmatch(r"\w+([,;]? \w+)*[.?]" if "... {}?!" in forms else r"\w+(,? \w+)*\.", line.continuation)


@pytest.mark.parametrize("prompt", ["The current flows.", 'He said "it is high."', "(See the voltage.) "])
def test_after_a_finished_sentence_comes_a_new_one(prompt):
    for line in lines(exported(), 10, prompt):
        assert is_whole(line.continuation) and len(line.words) > 3


def test_verse_without_stops_ends_as_its_lines_do():
    verse = [f"the {bird} flies over the {place}" for bird in ("owl", "crow", "gull") for place in ("hill", "sea")]
    model = ImageModel(
        fit_image(
            corpus_of(verse, Splitting.PROSE), FitOptions(4000, purpose=PurposeName.WRITING, rare_words=True)
        ).image
    )
    assert sum(line.ended and line.words[-1] in ("hill", "sea") for line in lines(model, 40)) >= 34


def test_the_console_answers_as_generate_does_and_says_what_it_cannot():
    console = WritingConsole(exported().image)
    replies = console.feed(b"/seed 9\nThe\nThe\n/about nonesuch\n/width 3\nThe\n").decode().split("\r\n> ")
    assert replies[1:3] == [line.continuation for line in lines(exported(), 2, "The", seed=9)]
    assert replies[3:6] == ["error: unknown word", "ok", "\r\n(no sentence fits)"]


def test_the_last_releases_model_still_writes_and_keeps_to_a_topic(third_release):
    model = ImageModel((third_release / "writing" / "model.bin").read_bytes())
    assert all(is_whole(line.continuation) for line in lines(model, 20) + lines(model, 5, width=32))
    assert all("capacitor" in line.continuation for line in lines(model, 5, "What do we use capacitors for?"))
    assert lines(model, 1, "What is a zebra?")[0].off_topic


def test_a_model_that_has_no_whole_sentence_is_sampled_plainly():
    model = chain_model({None: {"a": 255}, "a": {"b": 255}, "b": {None: 255}})
    assert lines(model, 1, tries=8)[0].continuation == "A b"
