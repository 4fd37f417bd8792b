"""From counts to probabilities. Every smoother is a case of one formula:

    P(w | h) = (c(h w) - D(c(h w))) / (c(h) + kV)  +  escape(h) * lower(w)
    escape(h) = (the sum of D over h's continuations + kV) / (c(h) + kV)

The discounting smoothers have k = 0, and `lower` is the next shorter context's P. The additive ones have D = 0, and
`lower` is uniform over the V outcomes. Maximum likelihood has neither.
"""

from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from flashgram.fit.arrays import Floats, Ints
from flashgram.lab.counts import NgramCounts
from flashgram.lab.options import Smoothing, TrainOptions
from flashgram.text.corpus import END

Discounts = tuple[float, float, float]
"""What is taken from a count of 1, of 2, and of 3 or more."""
State = tuple[int, ...]
"""The ids of a history's last 0, 1, 2... words: the context of each order that the line reaches."""


class Level(NamedTuple):
    """The formula's two terms for one order. Both arrays end with a place for UNSEEN."""

    kept: Floats
    """For each n-gram, the first term."""
    escapes: Floats
    """For each context."""

    def mix(self, contexts: Ints | int, ngrams: Ints | int | slice, lower: Floats | float) -> Floats:
        probabilities: Floats = self.kept[ngrams] + self.escapes[contexts] * lower
        return probabilities


@dataclass
class Smoother:
    """The probabilities of word ids. Its `counts` may go higher than its order, and serve other smoothers too."""

    counts: NgramCounts = field(compare=False)
    smoothing: Smoothing
    order: int
    discounts: tuple[Discounts, ...] = ()
    """From the unigrams up; none for a smoother that does not interpolate."""
    k: float = 0.0

    def counted(self, order: int) -> Ints:
        """c(h w) for each n-gram of an order."""
        table = self.counts.tables[order]
        return table.continuation_counts if self.smoothing.counts_contexts and order < self.order else table.counts

    def distinct_discounts(self, order: int) -> tuple[float, ...]:
        """Three for modified Kneser-Ney, one for the other discounting smoothers, else none."""
        if not self.discounts:
            return ()
        return self.discounts[order - 1][: 3 if self.smoothing is Smoothing.MODIFIED_KNESER_NEY else 1]

    def level(self, order: int) -> Level:
        tables, size, counted = self.counts.tables, self.counts.size, self.counted(order)
        taken = np.array([0, *self.discounts[order - 1]] if self.discounts else [0]).take(counted, mode="clip")
        contexts, length = tables[order].keys // size, (len(tables[order - 1].keys) if order > 1 else 1) + 1
        totals, freed = (np.bincount(contexts, each, length) + self.k * size for each in (counted, taken))
        escapes = np.full(length, 0.0 if self.smoothing is Smoothing.MLE else 1.0)  # that of an unseen context
        np.divide(freed, totals, out=escapes, where=totals > 0)
        return Level(np.append((counted - taken) / totals.take(contexts), 0), escapes)

    @cached_property
    def levels(self) -> dict[int, Level]:
        """Built on first use: training and exporting need none."""
        return {order: self.level(order) for order in range(1, self.order + 1)}

    def state(self, history: list[int]) -> State:
        words = [END, *history]
        return reduce(self.advance, words[max(0, len(words) - self.order + 1) :], (0,)[: self.order])

    def advance(self, state: State, word: int) -> State:
        longer = [self.counts.find(order, context, word) for order, context in enumerate(state[: self.order - 1], 1)]
        return (0, *longer)[: self.order]

    def used(self, state: State) -> list[tuple[int, int]]:
        """The orders that the formula asks, each with its context."""
        orders = list(enumerate(state, 1))
        return orders if self.smoothing.interpolates else orders[-1:]

    def probability(self, state: State, word: int) -> float:
        probability: Floats | float = 1 / self.counts.size
        for order, context in self.used(state):
            probability = self.levels[order].mix(context, self.counts.find(order, context, word), probability)
        return float(probability)

    def distribution(self, state: State) -> Floats:
        """The probability of every id."""
        used, size = self.used(state), self.counts.size
        probabilities = self._unigrams.copy() if (1, 0) in used else np.full(size, 1 / size)
        for order, context in used:
            if order > 1 and (escape := self.levels[order].escapes[context]) < 1:
                row = self.counts.row(order, context)
                probabilities *= escape
                probabilities[self.counts.tables[order].keys[row] - context * size] += self.levels[order].kept[row]
        return probabilities

    def score(self, tokens: Ints) -> Floats:
        """The probability of each token of whole lines."""
        probabilities = uniform = np.full(len(tokens), 1 / self.counts.size)
        for order, contexts, ngrams, reaches in self.counts.walk(tokens, self.order):
            lower = probabilities if self.smoothing.interpolates else uniform
            probabilities = np.where(reaches, self.levels[order].mix(contexts, ngrams, lower), probabilities)
        return probabilities

    @cached_property
    def _unigrams(self) -> Floats:
        return self.levels[1].mix(0, slice(-1), 1 / self.counts.size)


def make_smoother(counts: NgramCounts, options: TrainOptions) -> Smoother:
    """Estimate the discounts that the options leave open. Add-k without a k is Laplace."""
    smoothing = options.smoothing
    if not smoothing.interpolates:
        return Smoother(counts, smoothing, options.order, k=0.0 if smoothing is Smoothing.MLE else options.k or 1.0)
    smoother = Smoother(counts, smoothing, options.order)
    for order in range(1, options.order + 1):
        one, two, more = estimate_discounts(smoother.counted(order))
        one = options.discount or one
        smoother.discounts += ((one, two, more) if smoothing is Smoothing.MODIFIED_KNESER_NEY else (one, one, one),)
    return smoother


def estimate_discounts(counts: Ints) -> Discounts:
    """Chen and Goodman's D(r) = r - (r + 1) Y n(r + 1) / n(r), where n(r) n-grams occur r times.

    D(1) is Y = n(1) / (n(1) + 2 n(2)), the single discount of the simpler smoothers. On tiny or repetitive text an
    n(r) is 0, or a D(r) falls outside (0, r); then the discount before it serves again.
    """
    n = {r: int(np.count_nonzero(counts == r)) for r in (1, 2, 3, 4)}
    y = n[1] / (n[1] + 2 * max(n[2], 1)) if n[1] else 0.5

    def discount(r: int, before: float) -> float:
        estimate = r - (r + 1) * y * n[r + 1] / n[r] if n[r] else 0
        return estimate if 1e-6 < estimate < r else before

    two = discount(2, y)
    return y, two, discount(3, two)


def perplexity_of(probabilities: Floats) -> float:
    return float(np.exp(-np.log(probabilities).mean()))
