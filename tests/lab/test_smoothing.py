import math
from collections import Counter

import nltk.lm
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.util import everygrams
from pytest import approx

from flashgram import FlashgramError
from flashgram.lab.counts import count_ngrams
from flashgram.lab.options import Smoothing, TrainOptions
from flashgram.lab.smoothing import estimate_discounts
from flashgram.lab.training import smooth
from flashgram.measures.perplexity import evaluate
from flashgram.text.corpus import split_corpus
from lab_texts import corpus_of, model_of, outcomes, random_lines

SMOOTHED = [smoothing.value for smoothing in Smoothing if smoothing is not Smoothing.MLE]
# Five outcomes: a, b, c, the end and the unknown word. Six distinct bigrams, with ^ for the start and $ for the end:
# ^a 2, ^b 1, ab 2, bc 1, b$ 2, c$ 1. Nine tokens: a 2, b 3, c 1, $ 3.
TINY = ["a b", "a b c", "b"]


@pytest.mark.parametrize(
    ("smoothing", "options", "word", "history", "expected"),
    [
        ("mle", {}, "c", ["b"], 1 / 3),
        ("mle", {}, "a", [], 2 / 3),
        ("mle", {}, "a", ["b"], 0),
        ("mle", {}, "a", ["new"], 0),
        ("laplace", {}, "c", ["b"], (1 + 1) / (3 + 5)),
        ("laplace", {}, "new", ["b"], 1 / (3 + 5)),
        ("laplace", {}, "a", ["new"], 1 / 5),
        ("add-k", {"k": 0.1}, None, ["b"], (2 + 0.1) / (3 + 0.5)),
        ("absolute", {"discount": 0.5}, "b", ["new"], 2.5 / 9 + 2 / 9 / 5),
        ("absolute", {"discount": 0.5}, "c", ["b"], 0.5 / 3 + 1 / 3 * (0.5 / 9 + 2 / 9 / 5)),
        ("kneser-ney", {"discount": 0.5}, "b", ["new"], 1.5 / 6 + 2 / 6 / 5),
        ("kneser-ney", {"discount": 0.5}, "c", ["b"], 0.5 / 3 + 1 / 3 * (0.5 / 6 + 2 / 6 / 5)),
        ("kneser-ney", {"discount": 0.5}, "new", ["a"], 0.5 / 2 * (2 / 6 / 5)),
        # Estimated: D = 3 / (3 + 2 * 3) for bigrams, and 2 / (2 + 2 * 2) for the continuation counts 1, 2, 1, 2.
        ("kneser-ney", {}, "b", ["a"], (2 - 1 / 3) / 2 + 1 / 6 * ((2 - 1 / 3) / 6 + 4 / 3 / 6 / 5)),
    ],
)
def test_bigrams_worked_out_from_the_formulas(smoothing, options, word, history, expected):
    assert model_of(TINY, 2, smoothing, **options).probability(word, history) == approx(expected)


@pytest.mark.parametrize("smoothing", Smoothing)
def test_order_zero_is_uniform(smoothing):
    assert {model_of(TINY, 0, smoothing).probability(word, ["a"]) for word in ("a", "new", None)} == {1 / 5}


def test_three_discounts_from_the_formula():
    y = 10 / (10 + 2 * 4)
    counts = np.array([1] * 10 + [2] * 4 + [3] * 2 + [4, 9, 0])
    assert estimate_discounts(counts) == approx((y, 2 - 3 * y * 2 / 4, 3 - 4 * y * 1 / 2))


@pytest.mark.parametrize("counts", [[], [1], [1] * 99, [2], [7, 7], [1, 2, 3, 3, 3, 3], [1, 2, 3, *[4] * 9]])
def test_discounts_stay_sound_where_the_estimates_break_down(counts):
    assert all(0 < discount < r for r, discount in enumerate(estimate_discounts(np.array(counts)), 1))


def textbook_modified_kneser_ney(lines, highest):
    """Straight from Chen and Goodman, with dicts."""
    padded = [("^", *line.split(), None) for line in lines]
    raw = Counter(gram for line in padded for gram in everygrams(line, max_len=highest) if gram != ("^",))
    before = Counter(gram[1:] for gram in raw)
    counts = {gram: raw[gram] if len(gram) == highest or gram[0] == "^" else before[gram] for gram in raw}
    n = Counter((len(gram), count) for gram, count in counts.items())

    def discount(order, count):
        r, y = min(count, 3), n[order, 1] / (n[order, 1] + 2 * n[order, 2])
        return r and r - (r + 1) * y * n[order, r + 1] / n[order, r]

    def probability(word, context):
        lower = probability(word, context[1:]) if context else 1 / (sum(len(gram) == 1 for gram in raw) + 1)
        row, order = {gram[-1]: count for gram, count in counts.items() if gram[:-1] == context}, len(context) + 1
        if not row:
            return lower
        freed = sum(discount(order, count) for count in row.values())
        return (row.get(word, 0) - discount(order, row.get(word, 0)) + freed * lower) / sum(row.values())

    return lambda word, history: probability(word, ("^", *history)[1 - highest :])


@pytest.mark.parametrize("order", [2, 3])
def test_modified_kneser_ney_matches_the_textbook(order):
    lines = random_lines(400, types=400)
    model, textbook = model_of(lines, order), textbook_modified_kneser_ney(lines, order)
    for line in [*random_lines(8, seed=2, types=400), "w1 new w1"]:
        for word, history in outcomes(line):
            assert model.probability(word, history) == approx(textbook(word, history))


@pytest.mark.parametrize("order", [2, 3, 4])
@pytest.mark.parametrize(
    ("smoothing", "options", "make_theirs"),
    [
        ("mle", {}, lambda order: nltk.lm.MLE(order)),
        ("laplace", {}, lambda order: nltk.lm.Laplace(order)),
        ("add-k", {"k": 0.03}, lambda order: nltk.lm.Lidstone(0.03, order)),
        ("absolute", {"discount": 0.6}, lambda order: nltk.lm.AbsoluteDiscountingInterpolated(order, 0.6)),
        ("kneser-ney", {"discount": 0.6}, lambda order: nltk.lm.KneserNeyInterpolated(order, 0.6)),
    ],
)
def test_against_nltk(order, smoothing, options, make_theirs):
    lines = random_lines(120)
    # One mark serves as start and end, so that nltk's vocabulary has our size.
    padded = [["#", *line.split(), "#"] for line in lines]
    theirs = make_theirs(order)
    theirs.fit((list(everygrams(line, max_len=order))[1:] for line in padded), [w for line in padded for w in line])
    ours = model_of(lines, order, smoothing, **options)
    if ours.smoother.discounts:  # nltk leaves unigrams unsmoothed, and so gives unseen words zero
        ours.smoother.discounts = ((0, 0, 0), *ours.smoother.discounts[1:])
    cases = [case for line in [*lines[:4], *random_lines(8, seed=2), "w0 w3 w0 new w1"] for case in outcomes(line)]
    if smoothing == "kneser-ney":  # nltk divides by zero where a context is cut short by the line's start
        cases = [(word, history) for word, history in cases if len(history) >= order - 2]
    assert len(cases) > 50
    for word, history in cases:
        assert ours.probability(word, history) == approx(theirs.score(word or "#", ["#", *history][1 - order :]))


words = st.lists(st.sampled_from("abc_"), min_size=1, max_size=6).map(" ".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(words, min_size=1, max_size=5),
    st.sampled_from([1, 3, 50]),
    st.sampled_from([0, 1, 2, 3, 5, 20]),
    st.sampled_from(SMOOTHED),
    st.lists(st.sampled_from("abcz"), max_size=6),
)
def test_tiny_and_repetitive_texts_give_sound_models(lines, repeats, order, smoothing, history):
    model = model_of(lines * repeats, order, smoothing)
    probabilities = [model.probability(word, history) for word in [*model.words, None, "new"]]
    assert min(probabilities) > 0
    assert math.fsum(probabilities) == approx(1)


@pytest.mark.parametrize("smoothing", Smoothing)
@pytest.mark.parametrize("order", [0, 1, 2, 4, 20])
def test_every_way_of_scoring_agrees(monkeypatch, order, smoothing):
    monkeypatch.setattr("flashgram.text.corpus._LINES_AT_ONCE", 2)
    lines = random_lines(80)
    model, test = model_of(lines, order, smoothing), [*lines[:3], *random_lines(4, seed=2), "new w1 _ w3"]
    cases = [case for line in test for case in outcomes(line)]
    one_by_one = [model.probability(word, history) for word, history in cases]
    assert model.probabilities(corpus_of(test)) == approx(one_by_one)
    for _, history in outcomes(lines[1]):
        assert model.distribution(history) == approx([model.probability(word, history) for word in model.words])
        for prediction in model.next_words(" ".join(history), 5):
            assert prediction.probability == approx(model.probability(prediction.word, history))


@pytest.mark.parametrize("smoothing", Smoothing)
def test_higher_counts_serve_a_lower_order(smoothing):
    corpus, test = corpus_of(random_lines(80)), corpus_of(random_lines(9, seed=2))
    shared, own = (count_ngrams(corpus.tokens, len(corpus.words), order) for order in (6, 3))
    options = TrainOptions(3, smoothing)
    assert smooth(corpus, shared, options).probabilities(test) == approx(
        smooth(corpus, own, options).probabilities(test)
    )


def test_maximum_likelihood_counts_its_zeros():
    evaluation = evaluate(model_of(TINY, 2, "mle"), corpus_of(["a b", "b a"]))
    assert (evaluation.zero_tokens, evaluation.perplexity) == (2, math.inf)


def test_tuned_k_is_best_on_held_out_text_and_the_model_learns_from_all():
    lines = random_lines(300)
    model = model_of(lines, 2, "add-k")
    training, held_out = split_corpus(corpus_of(lines))
    counts = count_ngrams(training.tokens, len(training.words), 2)

    def perplexity(k):
        return evaluate(smooth(training, counts, TrainOptions(2, Smoothing.ADD_K, k=k)), held_out).perplexity

    k = model.smoother.k
    assert perplexity(k) < min(perplexity(k * 1.1), perplexity(k / 1.1))
    assert model.raw_counts(1)[1].sum() == len(corpus_of(lines).tokens)


def test_supplier_is_the_highest_order_that_holds_the_word():
    model = model_of(TINY)
    cases = [("c", ["a", "b"]), ("c", ["b"]), ("a", ["b"]), ("new", [])]
    assert [model.supplier(*case) for case in cases] == ["3-gram", "2-gram", "1-gram", "uniform"]
    assert model_of(TINY, 2, "mle").supplier("a", ["b"]) == "none"


@pytest.mark.parametrize(
    "options",
    [
        {"order": -1},
        {"order": 21},
        {"k": 0.5},
        {"discount": 0.5},
        {"smoothing": Smoothing.ADD_K, "k": 0},
        {"smoothing": Smoothing.ADD_K, "k": math.inf},
        {"smoothing": Smoothing.KNESER_NEY, "discount": 1.5},
        {"smoothing": Smoothing.KNESER_NEY, "discount": math.nan},
    ],
)
def test_senseless_options_are_refused(options):
    with pytest.raises(FlashgramError, match=f"--{list(options)[-1]}"):
        TrainOptions(**options)
