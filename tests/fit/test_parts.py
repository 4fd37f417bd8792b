import math
import random

import numpy as np
import pytest

from flashgram.fit.arrays import distinct, sorted_with_order
from flashgram.fit.classes import in_256ths
from flashgram.fit.fitting import lowest_step
from flashgram.image.spelling import learn_codebook


@pytest.mark.parametrize("highest", [10, 10**9, 2**62])
def test_grouping_agrees_with_numpy_for_dense_sparse_and_huge_keys(highest):
    random = np.random.RandomState(1)
    keys = random.choice(random.randint(highest, size=300, dtype=np.int64), 1000)
    assert all(map(np.array_equal, distinct(keys), np.unique(keys, return_inverse=True)))
    assert all(map(np.array_equal, sorted_with_order(keys), (np.sort(keys), np.argsort(keys, kind="stable"))))


def test_256ths_add_up_in_each_class_and_leave_nothing_out():
    shares = in_256ths(np.array([3, 1, *[1e-6] * 200, 5, 5, 7]), np.array([0, 0, *[1] * 202, 2]))
    assert shares.tolist() == [192, 64, *[1] * 200, 28, 28, 256]


@pytest.mark.parametrize("lowest", [2.6, 0, 0.3, -1.7])
def test_the_search_goes_either_way_and_ends_between_its_steps(lowest):
    assert lowest_step(lambda step: (step - lowest) ** 2) == pytest.approx(lowest)


def test_the_search_stays_away_from_sizes_that_do_not_fit():
    assert lowest_step(lambda step: -step if step < 3 else math.inf) == 2


def test_a_word_takes_the_longest_head_and_the_fewest_tails():
    rng = random.Random(1)
    words = [
        "".join(rng.choices(["ab", "ba", "c", "abc", "ing"], k=rng.randint(1, 5))).encode() + b"\0" for _ in range(400)
    ]
    codebook = learn_codebook(words)
    heads, tails = list(codebook.heads), list(codebook.tails)

    def fewest(rest):
        return rest and min(1 + (fewest(rest[len(tail) :]) or 0) for tail in tails if rest.startswith(tail))

    for word, (head, *rest) in zip(words[:60], codebook.encode_all(words), strict=False):
        assert heads[head] + b"".join(tails[code] for code in rest) == word
        assert heads[head] == max(filter(word.startswith, heads), key=len)
        assert len(rest) == fewest(word[len(heads[head]) :])
