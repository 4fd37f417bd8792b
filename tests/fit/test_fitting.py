import random
from functools import cache
from itertools import islice, pairwise
from pathlib import Path
from statistics import mean

import pytest

from fits import fit_image, fit_trained_model
from flashgram import FlashgramError
from flashgram.fit import counts as counting
from flashgram.fit.counts import count_corpus
from flashgram.fit.fitting import fit_untuned
from flashgram.fit.options import FitOptions, typical_size
from flashgram.image.reader import open_image
from flashgram.lab.options import TrainOptions
from flashgram.lab.training import train_model
from flashgram.measures.copying import Originals
from flashgram.measures.perplexity import evaluate
from flashgram.model import Sampling
from flashgram.runtime.model import ImageModel
from flashgram.text.corpus import split_corpus
from flashgram.text.sources.reader import read_corpus
from flashgram.text.tokenizer import Splitting
from lab_texts import corpus_of
from sketches import made_up_lines

KINDS = [
    ["the", "a", "this"],
    ["dog", "cat", "puppy", "horse", "cow"],
    ["sees", "likes", "bites"],
    ["mud", "hay", "milk"],
]


@cache
def vault():
    return read_corpus([str(Path(__file__).parents[2] / "examples" / "vault")])[0]


@cache
def made_up():
    return corpus_of(list(made_up_lines(150_000, 1)), Splitting.PROSE)


def sentences(count):
    rng = random.Random(1)
    return [" ".join(rng.choice(kind) for kind in KINDS) for _ in range(count)]


@pytest.mark.parametrize("budget", [1000, 2500, 9000, 30_011, 65_535, 65_536, 65_700, 67_001, 70_003])
def test_the_image_fills_its_budget_at_the_first_try(budget):
    trial = fit_untuned(made_up(), FitOptions(budget))
    assert 0.995 * budget - 25 <= len(trial.image) <= budget
    assert trial.plan.words == typical_size(budget)


def test_more_bytes_predict_held_out_text_better():
    training, held_out = split_corpus(vault())
    images = [fit_untuned(training, FitOptions(size, rare_words=True)).image for size in (2000, 5000, 18_000)]
    scores = [evaluate(ImageModel(image), held_out) for image in images]
    assert scores[0].adjusted_perplexity > 1.1 * scores[1].adjusted_perplexity > 1.21 * scores[2].adjusted_perplexity


def test_the_fitted_tables_and_the_packed_bytes_score_alike():
    training, held_out = split_corpus(vault())
    trial = fit_untuned(training, FitOptions(9000))
    packed = evaluate(ImageModel(trial.image), held_out).adjusted_perplexity
    assert trial.adjusted_perplexity(count_corpus(held_out)) == pytest.approx(packed, rel=1e-4)


def test_the_same_text_gives_the_same_bytes():
    assert fit_image(vault(), FitOptions(4000)).image == fit_image(vault(), FitOptions(4000)).image


def test_words_that_behave_alike_share_a_class_and_what_is_known_of_them():
    lines = [line for line in sentences(2000) if "puppy bites" not in line]
    model = ImageModel(fit_image(corpus_of(lines), FitOptions(4000, classes=4)).image)
    assert sorted(map(sorted, model.classes)) == sorted(map(sorted, KINDS))
    assert model.probability("bites", ["a", "puppy"]) > 3 * model.probability("mud", ["a", "puppy"])


def test_the_ending_of_an_unknown_word_hints_at_what_follows():
    rng = random.Random(1)
    rare = ["".join(rng.choices("bcdfghklm", k=7)) for _ in range(800)]
    lines = [f"{word}s are here" if number % 2 else f"{word}y is here" for number, word in enumerate(rare)]
    model = ImageModel(fit_image(corpus_of(lines), FitOptions(2000, words=3)).image)
    assert [model.next_words(prompt, 1)[0].word for prompt in ("zebras", "pony")] == ["are", "is"]


def test_the_final_model_learns_from_the_held_out_text_too():
    corpus = corpus_of([f"{line} only{number}" for number, line in enumerate(sentences(200))])
    fitted = fit_image(corpus, FitOptions(24_000))
    assert fitted.held_out_perplexity > 1
    assert set(ImageModel(fitted.image).words) == set(corpus.words[2:])


def test_a_small_text_leaves_a_large_board_empty():
    corpus = corpus_of(sentences(3000))
    assert len(fit_image(corpus, FitOptions(240_000)).image) < 1000


def test_options_override_the_search():
    model = ImageModel(fit_image(vault(), FitOptions(9000, order=2, top_k=2, words=500, classes=30)).image)
    trigrams, bigrams = open_image(model.image).listed_words()
    assert (model.order, len(model.words), len(model.classes), max(bigrams), sum(trigrams)) == (2, 500, 30, 2, 0)


@pytest.mark.parametrize("line", ["word", "Hello , world .", "猫 在 家", "! ? ."])
def test_a_single_line_makes_a_model(line):
    fitted = fit_image(corpus_of([line], Splitting.PROSE), FitOptions(24_000, rare_words=True))
    model = ImageModel(fitted.image)
    assert fitted.held_out_perplexity is None
    assert set(model.words) == set(line.lower().split())
    assert model.probability(line.lower().split()[0], []) >= 1 / 3


def test_words_that_a_board_cannot_hold_or_a_terminal_would_obey_stay_out():
    lines = [f"fine {'x' * 47} {'Ab' * 16} \x1b[2J bell\x07 \x9b2J"] * 9
    assert ImageModel(fit_image(corpus_of(lines), FitOptions(4000)).image).words == ["fine"]


def test_a_trained_model_gives_an_image_as_good_as_its_text_does():
    training, held_out = split_corpus(vault())
    from_text = fit_image(training, FitOptions(6000))
    from_model = fit_trained_model(train_model(training, TrainOptions(order=4)), FitOptions(6000))
    scores = [evaluate(ImageModel(fitted.image), held_out).adjusted_perplexity for fitted in (from_text, from_model)]
    assert scores[1] == pytest.approx(scores[0], rel=0.05)


def test_counting_in_batches_changes_no_count_and_allows_nothing_private(monkeypatch):
    whole = count_corpus(vault())
    monkeypatch.setattr(counting, "_BATCH_TOKENS", 2000)
    batched = count_corpus(vault())
    assert (whole.w == batched.w).all() and (whole.columns[:3] == batched.columns[:3]).all()
    assert (batched.support(3) <= whole.support(3)).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 999}, "--budget 999 is too small"),
        ({"budget": 4000, "order": 4}, "--order 4 is too large"),
        ({"budget": 4000, "top_k": 0}, "--top-k 0 is too small"),
        ({"budget": 2000, "words": 2000}, "Raise --budget, or lower --vocab"),
    ],
)
def test_sizes_that_cannot_be_are_refused(options, message):
    with pytest.raises(FlashgramError, match=message):
        fit_image(vault(), FitOptions(**options))


def test_a_model_for_typing_draws_new_lines_from_the_pairs_that_the_text_repeats():
    model = ImageModel(fit_image(vault(), FitOptions(24_000)).image)
    lines = [line.words for line in islice(model.generate("", Sampling()), 300)]
    known = set(pairwise(vault().words[token] for token in vault().tokens))

    def known_share(lines):
        return mean(pair in known for line in lines for pair in pairwise(line))

    shuffled = [random.Random(1).sample(line, len(line)) for line in lines]
    assert known_share(lines) > 1.5 * known_share(shuffled)
    assert len(set(lines)) >= 270 and Originals(vault()).copy_rate(lines) < 0.01


def test_letting_some_singletons_stand_for_all_keeps_every_word_and_the_total(monkeypatch):
    whole = count_corpus(made_up())
    monkeypatch.setattr(counting, "_MOST_SINGLETONS", 8000)
    fewer = count_corpus(made_up())
    assert len(fewer.w) < 0.8 * len(whole.w)
    assert set(fewer.w) == set(whole.w)
    assert fewer.count.sum() == pytest.approx(whole.count.sum(), rel=0.01)


def test_a_fit_does_not_search_the_loaded_libraries(monkeypatch):
    """That search holds a lock of the C library and waits for Python's. NumPy takes the two in the other order."""
    monkeypatch.delattr("threadpoolctl.ThreadpoolController._load_libraries")
    vault = Path(__file__).parents[2] / "examples" / "vault"
    assert len(fit_image(read_corpus([str(vault)])[0], FitOptions(4000)).image) <= 4000
