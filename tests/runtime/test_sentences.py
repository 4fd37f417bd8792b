"""Whole sentences, from an export and from a trained model."""

import re
from functools import cache
from itertools import islice
from pathlib import Path

import pytest

from fits import fit_image
from flashgram import FlashgramError
from flashgram.fit.options import FitOptions
from flashgram.image.purpose import PurposeName
from flashgram.lab.options import TrainOptions
from flashgram.lab.training import train_model
from flashgram.measures.copying import copy_rate
from flashgram.model import Sampling
from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.writing.writing_console import WritingConsole
from flashgram.text.corpus.tokenizer import Splitting
from flashgram.text.sources.reader import read_corpus
from lab_texts import corpus_of
from small_models import chain_model

GERMAN, ENGLISH = {"der", "die", "und", "ist", "ein", "eine", "wir"}, {"the", "and", "is", "of", "to", "we"}


@cache
def vault():
    return read_corpus([str(Path(__file__).parents[2] / "examples" / "vault")])[0]


@cache
def exported():
    return ImageModel(fit_image(vault(), FitOptions(22_000, purpose=PurposeName.WRITING)).image)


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
    assert sum(len(line.continuation.split()) for line in written) >= 8 * len(written)
    assert len({line.words for line in written}) >= 140
    assert copy_rate(vault(), [line.words for line in written]) < 0.05
    languages = [(bool(GERMAN & set(line.words)), bool(ENGLISH & set(line.words))) for line in written]
    assert (True, True) not in languages
    assert 0.05 < languages.count((True, False)) / len(written) < 0.4  # a fifth of the vault is German


def test_more_tries_give_words_that_fit_their_contexts_better():
    model = exported()

    def mean_probability(tries):
        steps = [(line.words[:i], word) for line in lines(model, 40, tries=tries) for i, word in enumerate(line.words)]
        return sum(model.probability(word, before) < 0.01 for before, word in steps) / len(steps)

    assert mean_probability(48) < 0.8 * mean_probability(1)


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
        ({"about": "the capacitor"}, "lacks the word"),
        ({"about": "."}, "lacks the word"),
        ({"about": "capacitor", "width": 9}, "no whole sentence for --width 9 --about capacitor"),
    ],
)
def test_what_cannot_be_written_is_said(model, settings, message):
    with pytest.raises(FlashgramError, match=message):
        lines(model(), 1, **settings)


def test_a_length_cuts_the_chosen_sentence_off():
    [whole], [cut] = lines(exported(), 1), lines(exported(), 1, length=3)
    assert (cut.words, cut.ended) == (whole.words[:3], False)


@pytest.mark.parametrize(
    ("prompt", "closed"), [("(the", ")"), ('He said "the', '"'), ("„die (eine", ")“"), ('"Yes" (no) the', "")]
)
def test_what_the_prompt_leaves_open_is_closed(prompt, closed):
    [line] = lines(exported(), 1, prompt)
    assert re.search(r"[.!?](.*)$", line.continuation[-3:])[1] == closed


@pytest.mark.parametrize("prompt", ["The current flows.", 'He said "it is high."', "(See the voltage.) "])
def test_after_a_finished_sentence_comes_a_new_one(prompt):
    for line in lines(exported(), 10, prompt):
        assert is_whole(line.continuation) and len(line.words) > 3


def test_verse_without_stops_ends_as_its_lines_do():
    verse = [f"the {bird} flies over the {place}" for bird in ("owl", "crow", "gull") for place in ("hill", "sea")]
    model = ImageModel(
        fit_image(corpus_of(verse, Splitting.PROSE), FitOptions(4000, purpose=PurposeName.WRITING)).image
    )
    assert all(line.ended and line.words[-1] in ("hill", "sea") for line in lines(model, 20))


def test_the_console_answers_as_generate_does_and_says_what_it_cannot():
    console = WritingConsole(exported().image)
    replies = console.feed(b"/seed 9\nThe\nThe\n/about nonesuch\n/width 3\nThe\n").decode().split("\r\n> ")
    assert replies[1:3] == [line.continuation for line in lines(exported(), 2, "The", seed=9)]
    assert replies[3:6] == ["error: unknown word", "ok", "\r\n(no sentence fits)"]


def test_a_model_that_has_no_whole_sentence_is_sampled_plainly():
    model = chain_model({None: {"a": 255}, "a": {"b": 255}, "b": {None: 255}})
    assert lines(model, 1, tries=8)[0].continuation == "A b"
