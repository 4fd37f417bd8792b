"""Learn the letter tables' weights by gradient descent (AdaGrad), and round them to four bits on the way."""

from collections.abc import Mapping
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.counts import Floats
from flashgram.purposes.messages.questions import Questions
from flashgram.runtime.reference.messages.letter_coder import (
    HALVING,
    LEAST_WEIGHT,
    MOST_WEIGHT,
    LetterTables,
    Recipe,
    Topic,
    hashes,
    weight_index,
)

LEAST_OCCURRENCES = 10
"""How often a run of letters must occur to move its weight. A secret seen once shares its single letters and pairs
with other text, and with 2 it would still pack a byte or two shorter than its like, by the sum of those."""

_BATCH = 16_384
_LEAST_STEPS = 200
_RATE, _FACTOR_RATE = 2.0, 0.1
_DECAY = 0.5  # a Gaussian prior on what each feature adds to a sum
_ROUNDING_FROM = 0.5
_WIDE_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def fit_letter_tables(
    questions: Mapping[Topic, Questions], recipes: Mapping[Topic, Recipe], size: int, least: int, passes: int
) -> LetterTables:
    """With `size` bytes of weights. An outcome teaches a feature only if they occur together `least` times."""
    lessons = [_Lesson(topic, questions[topic], recipes[topic], 2 * size, least) for topic in Topic]
    batches = 1 + sum(len(lesson.signs) for lesson in lessons) // _BATCH
    steps = max(_LEAST_STEPS, passes * batches)
    weights, squares, is_fixed = np.zeros(2 * size, np.float32), np.ones(2 * size), np.zeros(2 * size, np.bool_)
    for step in range(steps):
        slope = np.sum([lesson.learn(weights, step % batches, batches) for lesson in lessons], axis=0)
        squares += slope * slope
        weights += np.where(is_fixed, 0, _RATE * slope / np.sqrt(squares))
        weights.clip(LEAST_WEIGHT, MOST_WEIGHT, weights)
        # Those nearest to a whole number are fixed first, and the others make up for it.
        if (rounded_part := ((step + 1) / steps - _ROUNDING_FROM) / (1 - _ROUNDING_FROM)) > 0:
            is_fixed |= np.abs(weights - weights.round()) <= rounded_part / 2
            weights = np.where(is_fixed, weights.round(), weights)
    return LetterTables([lesson.recipe() for lesson in lessons], weights.round().astype(int).tolist())


class _Lesson:
    """One topic's questions in a random order, each as the weights that answer it. Sums are counted in halvings."""

    def __init__(self, topic: Topic, questions: Questions, recipe: Recipe, weights: int, least: int) -> None:
        self._recipe, self._used = recipe, [i for i, term in enumerate(recipe) if term.factor]
        order = np.random.RandomState(1).permutation(len(questions.answers))
        found = hashes(recipe, topic, questions.contexts, questions.numbers.astype(np.uint32))
        found = compress(found, (term.factor for term in recipe))
        self._indices = np.array([weight_index(hashed, weights).astype(np.uint16)[order] for hashed in found])
        self._counts, self._least = np.array([counts[order] for counts in _counts(questions, recipe)]), least
        self.signs = np.where(questions.answers[order], np.float32(1), np.float32(-1))
        self._factors = np.array([recipe[i].factor / HALVING for i in self._used], np.float32)
        self._squares = np.ones(len(self._used))

    def learn(self, weights: Floats, batch: int, batches: int) -> Floats:
        """Improves the factors, and returns the bits that each weight would save by growing."""
        part = slice(batch * len(self.signs) // batches, (batch + 1) * len(self.signs) // batches)
        indices, signs = self._indices[:, part].astype(np.intp), self.signs[part]
        picked = weights[indices]
        wrong = np.exp2(-1 - np.maximum(self._factors @ picked * signs, 0))
        pull = signs * wrong / (1 - wrong)  # the slope of log2 P(answer) along the sum
        counts, factors = self._counts[:, part], self._factors[:, None]
        decay = _DECAY * factors * picked / counts
        slope = (picked * (pull - decay)).sum(axis=1) * self._factors
        self._squares += slope * slope
        self._factors *= np.exp(_FACTOR_RATE * slope / np.sqrt(self._squares))
        self._factors.clip(1 / HALVING, 255 / HALVING, self._factors)
        pulls = factors * (pull * (counts >= self._least) - decay)
        return np.bincount(indices.ravel(), pulls.ravel(), len(weights))

    def recipe(self) -> Recipe:
        factors = dict(zip(self._used, (self._factors * HALVING).round().astype(int).tolist(), strict=True))
        return [term._replace(factor=factors.get(i, 0)) for i, term in enumerate(self._recipe)]


def _counts(questions: Questions, recipe: Recipe) -> list[NDArray[np.uint8]]:
    """For each term with a weight and each question: how often, up to 255, what the term sees had that outcome."""
    found, start = [], questions.numbers.astype(np.uint64) << np.uint64(8) | questions.outcomes
    for term in recipe:
        if term.is_first:
            keys = start
        keys = (keys * np.uint64(257) + (questions.contexts[term.place] & term.mask)) * _WIDE_HASH_FACTOR
        if term.factor:
            _, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
            found.append(np.minimum(counts, 255).astype(np.uint8)[places])
    return found
