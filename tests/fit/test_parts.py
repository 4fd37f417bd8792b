import math
import random

import numpy as np
import pytest

from flashgram.fit.arrays import distinct, sorted_with_order
from flashgram.fit.bands import in_256ths
from flashgram.fit.tuning import best_sizes
from flashgram.image.spelling import learn_codebook
from flashgram.reporting import silent


@pytest.mark.parametrize("highest", [10, 10**9, 2**62])
def test_grouping_agrees_with_numpy_for_dense_sparse_and_huge_keys(highest):
    random = np.random.RandomState(1)
    keys = random.choice(random.randint(highest, size=300, dtype=np.int64), 1000)
    assert all(map(np.array_equal, distinct(keys), np.unique(keys, return_inverse=True)))
    assert all(map(np.array_equal, sorted_with_order(keys), (np.sort(keys), np.argsort(keys, kind="stable"))))


def test_256ths_add_up_in_each_class_and_leave_nothing_out():
    shares = in_256ths(np.array([3, 1, *[1e-6] * 200, 5, 5, 7]), np.array([0, 0, *[1] * 202, 2]))
    assert shares.tolist() == [192, 64, *[1] * 200, 28, 28, 256]


@pytest.mark.parametrize("start", [(10, 5), (60, 5), (300, 1)])
def test_the_search_goes_either_way_in_each_size_and_ends_between_its_steps(start):
    def cost(sizes):
        return math.log(sizes[0] / 60) ** 2 + math.log(sizes[1] / 3) ** 2

    moves = [lambda sizes, steps: (sizes[0] * 2**steps, sizes[1]), lambda sizes, steps: (sizes[0], sizes[1] * 2**steps)]
    assert best_sizes(start, moves, cost, silent) == pytest.approx((60, 3))


def test_the_search_stays_away_from_sizes_that_do_not_fit():
    best = best_sizes(1, [lambda size, steps: size * 2**steps], lambda size: 1 / size if size < 5 else math.inf, silent)
    assert best == 4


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
