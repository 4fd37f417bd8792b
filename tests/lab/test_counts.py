from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flashgram import FlashgramError
from flashgram.lab import counts, training
from flashgram.lab.options import TrainOptions
from flashgram.text.corpus import END
from lab_texts import corpus_of, model_of, random_lines

texts = st.lists(st.lists(st.sampled_from("abc_"), min_size=1, max_size=7).map(" ".join), min_size=1, max_size=8)


def counted_by_dict(tokens, order):
    counter, history = Counter(), (END,) * order
    for token in tokens.tolist():
        history = (*history[1:], token)
        counter[history] += 1
        if token == END:
            history = (END,) * order
    return sorted(counter.items())


def listed(ngrams, numbers):
    return list(zip(map(tuple, ngrams.tolist()), numbers.tolist(), strict=True))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(texts, st.integers(1, 10))
def test_raw_counts_match_a_dict(lines, highest):
    model = model_of(lines, highest)
    for order in range(1, highest + 1):
        assert listed(*model.raw_counts(order)) == counted_by_dict(corpus_of(lines).tokens, order)


@pytest.mark.parametrize("batch", [1, 7, 500])
def test_batches_do_not_change_the_counts(monkeypatch, batch):
    monkeypatch.setattr(counts, "_BATCH", batch)
    lines = random_lines(200)
    assert listed(*model_of(lines, 4).raw_counts(4)) == counted_by_dict(corpus_of(lines).tokens, 4)


def test_keys_and_counts_outgrow_small_integers():
    tokens = np.array([99_999, 99_998] * 70_000 + [END], np.int32)
    assert listed(*counts.count_ngrams(tokens, 100_000, 3).padded(3)) == counted_by_dict(tokens, 3)


def test_a_higher_order_than_the_models_is_refused():
    with pytest.raises(FlashgramError, match="--order 3"):
        model_of(["a b"], 2).raw_counts(3)


def test_progress_rises_to_its_end():
    steps = []
    corpus = corpus_of(random_lines(50))
    training.train_model(corpus, TrainOptions(4), lambda _, done, total: steps.append(done / total))
    assert steps == sorted(steps)
    assert len(steps) > 3
    assert steps[-1] == 1


def test_too_many_ngrams_are_refused(monkeypatch):
    monkeypatch.setattr(training, "MAX_NGRAMS", 11)
    assert model_of(["a b c"], 2).order == 2
    with pytest.raises(FlashgramError, match="Lower --order"):
        model_of(["a b c"], 3)
