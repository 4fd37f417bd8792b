"""What the user can ask of a fit: writing, kept words, weights, and privacy for rare words."""

import random
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import pytest

from fits import fit_image, fit_trained_model
from flashgram import FlashgramError
from flashgram.fit import counts as counting
from flashgram.fit.options import FitOptions
from flashgram.image.layout import PurposeName
from flashgram.model import Sampling
from flashgram.purposes.writing.sentence_text import SentenceText
from flashgram.runtime.model import ImageModel
from flashgram.text.sources.reader import read_corpus
from flashgram.text.tokenizer import Splitting
from lab_texts import corpus_of, model_of
from sketches import made_up_lines
from vaults import lines_of

BOTH = pytest.mark.parametrize("purpose", [PurposeName.WRITING, PurposeName.TYPING])
SECRET = "door code : 4821"


@cache
def text(seed=1, tokens=9000):
    return list(made_up_lines(tokens, seed))


def fitted(lines, splitting=Splitting.PROSE, budget=8000, **options):
    return fit_image(corpus_of(lines, splitting), FitOptions(budget, **options))


def written(fit, count=100, **settings):
    return [line.words for line in islice(ImageModel(fit.image).generate("", Sampling(**settings)), count)]


@BOTH
def test_a_word_seen_once_is_not_stored_and_that_is_reported(purpose):
    fit = fitted([*text(), SECRET, "the door has a code ."], purpose=purpose)
    words = ImageModel(fit.image).words
    assert "4821" not in words
    assert {"door", "code"} <= set(words) or purpose is PurposeName.WRITING  # that has only the words of its phrases
    assert fit.left_out.seen_once >= 1 and 0 < fit.left_out.seen_once_share < 0.01


@BOTH
def test_a_trained_model_gives_no_word_seen_once_either(purpose):
    trained = model_of([*text(), SECRET], splitting=Splitting.PROSE)
    assert "4821" not in ImageModel(fit_trained_model(trained, FitOptions(8000, purpose=purpose)).image).words


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        (text(), {"rare_words": True}),
        (text(), {"keep": ["4821"]}),
        (text(), {"splitting": Splitting.TOKENIZED}),
    ],
    ids=["lifted", "kept", "tokenized"],
)
def test_what_is_exempt_from_that_rule(lines, options):
    assert "4821" in ImageModel(fitted([*lines, SECRET], **options).image).words


def test_a_weight_does_not_make_a_word_count_twice():
    corpus = corpus_of([*text(), SECRET], Splitting.PROSE)
    starts = np.array([0, len(corpus.tokens) - 5])
    corpus = replace(corpus, document_starts=starts, document_sources=np.array([0, 1]), document_files=np.array([0, 1]))
    assert "4821" not in ImageModel(fit_image(corpus, FitOptions(8000, weights=(1, 1))).image).words


def test_a_long_word_fits_and_a_longer_one_is_reported():
    fit = fitted(["достопримечательности " + "ы" * 24] * 3)
    assert (ImageModel(fit.image).words, fit.left_out.too_long) == (["достопримечательности"], ["ы" * 24])


@BOTH
def test_kept_words_are_suggested_as_spelled_and_stay_out_of_lines(purpose):
    names = ["McAllister", "DL1ABC", "Zoë", "kaTa"]
    fit = fitted(text(), budget=3000, purpose=purpose, keep=names)
    model = ImageModel(fit.image)
    for name in names:
        assert name in [guess.word for guess in model.suggest(name[:3].lower(), 3)]
    assert not {"mcallister", "dl1abc", "zoë"} & {word for line in written(fit, 300, tries=1) for word in line}


def test_a_kept_word_that_no_board_holds_is_refused():
    with pytest.raises(FlashgramError, match="cannot keep 'xxx"):
        fitted(text(), keep=["x" * 60])


@BOTH
@pytest.mark.parametrize("share", [0.3, 0.7])
def test_sources_are_mixed_by_share_whatever_their_sizes(purpose, share):
    large, small = text(1, 30_000), [line.replace("a", "y").replace("o", "yy") for line in text(2, 3000)]
    small = [" ".join(f"x{word}" if word != "." else word for word in line.split()) for line in small]
    corpus = corpus_of([*large, *small], Splitting.PROSE)
    is_small = corpus.document_starts >= sum(len(line.split()) + 1 for line in large)
    corpus = replace(corpus, document_sources=is_small.astype(np.int64))
    lines = written(fit_image(corpus, FitOptions(9000, purpose=purpose, weights=(1 - share, share))), 200)
    assert np.mean([line[0].startswith("x") for line in lines]) == pytest.approx(share, abs=0.1)


def test_a_line_that_a_template_repeats_counts_about_once():
    rng = random.Random(1)
    template = ["risks are not applicable here ."] * 300
    filled_in = [f"this was last checked by the team on {rng.choice(text()).split()[0]} ." for _ in range(300)]
    lines = written(fitted([*text(), *template, *filled_in], purpose=PurposeName.WRITING))
    assert sum("applicable" in line or "checked" in line for line in lines) <= 5


def test_sentences_are_cut_at_stops_and_lose_their_asides_and_quotes():
    lines = ['he said " go " ( twice ) . we met Dr . Lee ! ! a = b', "he said go .", "a heading"]
    sentences = SentenceText(corpus_of(lines, Splitting.PROSE))
    assert lines_of(sentences.corpus) == ["he said go .", "we met dr lee !", "a <unk> b", "a heading"]


def test_a_sentence_weighs_more_than_a_fragment():
    lines = ["one two three four .", "five six seven eight"]
    sentences = SentenceText(corpus_of(lines, Splitting.PROSE))
    weights = sentences.weights()
    assert weights[2] == 1 and weights[8] < 0.3


def test_one_language_is_not_taken_for_two():
    assert SentenceText(corpus_of(text(), Splitting.PROSE)).language_roles() == {}


def test_a_text_that_is_all_in_brackets_is_still_learned():
    fit = fitted(["[ verse one ]", "( the cat sat on the mat )"], purpose=PurposeName.WRITING, rare_words=True)
    assert {"verse", "cat"} <= set(ImageModel(fit.image).words)


def test_thinning_a_vast_text_leaves_a_heavily_weighted_word_seen_once(monkeypatch):
    corpus = corpus_of([*text(), SECRET])
    weights = np.r_[np.ones(len(corpus.tokens) - 5), np.full(5, 1000)]
    monkeypatch.setattr(counting, "_MOST_SINGLETONS", 100)
    fewer = counting.count_corpus(corpus, weights=weights)
    assert np.bincount(fewer.w, fewer.occurrences)[corpus.words.index("4821")] == 1


def test_a_name_after_a_title_keeps_its_capital(tmp_path):
    (tmp_path / "story.txt").write_text("Then we saw Mr. Brown meet Dr. Smith there again.\n")
    assert {"Brown", "Smith"} <= set(read_corpus([str(tmp_path)])[0].spellings)
