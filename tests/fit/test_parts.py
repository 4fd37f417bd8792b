import math
import random

import numpy as np
import pytest

from flashgram.fit.arrays import distinct, sorted_with_order
from flashgram.fit.bands import in_256ths
from flashgram.fit.hill_climbing import HillClimber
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


@pytest.mark.parametrize(("start", "most_trials", "best"), [(1, 20, 64), (1024, 20, 64), (1, 3, 4)])
def test_the_climber_goes_either_way_and_tries_nothing_twice(start, most_trials, best):
    tried = []
    search = HillClimber(start, lambda size: tried.append(size) or 1 + abs(math.log(size / 60)), most_trials)
    search.climb(lambda size, factor: round(size * factor), 2)
    assert search.best == best
    assert len(set(tried)) == len(tried) <= most_trials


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
