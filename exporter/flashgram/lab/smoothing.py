"""From counts to probabilities. Every smoother is a case of one formula:

    P(w | h) = (c(h w) - D(c(h w))) / (c(h) + kV)  +  escape(h) * lower(w)
    escape(h) = (the sum of D over h's continuations + kV) / (c(h) + kV)

The discounting smoothers have k = 0, and `lower` is the next shorter context's P. The additive ones have D = 0, and
`lower` is uniform over the V outcomes. Maximum likelihood has neither.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from flashgram.fit.arrays import Floats
from flashgram.lab.counts import UNSEEN, Integers, NgramCounts
from flashgram.lab.options import K_RANGE, Smoothing, TrainOptions

Discounts = tuple[float, float, float]
"""What is taken from a count of 1, of 2, and of 3 or more."""


@dataclass(frozen=True)
class Smoother:
    smoothing: Smoothing
    order: int
    discounts: tuple[Discounts, ...] = ()
    """From the unigrams up; none for a smoother that does not interpolate."""
    k: float = 0.0

    def distinct_discounts(self, order: int) -> tuple[float, ...]:
        """Three for modified Kneser-Ney, one for the other discounting smoothers, else none."""
        if not self.discounts:
            return ()
        return self.discounts[order - 1][: 3 if self.smoothing is Smoothing.MODIFIED_KNESER_NEY else 1]


def make_smoother(counts: NgramCounts, options: TrainOptions) -> Smoother:
    """Estimate the discounts that the options leave open. Add-k without a k is Laplace."""
    smoothing, highest = options.smoothing, options.order
    if not smoothing.interpolates:
        return Smoother(smoothing, highest, k=0.0 if smoothing is Smoothing.MLE else options.k or 1.0)
    discounts = []
    for order in range(1, highest + 1):
        one, two, more = estimate_discounts(_smoothed_counts(counts, order, smoothing, highest))
        one = options.discount or one
        discounts.append((one, two, more) if smoothing is Smoothing.MODIFIED_KNESER_NEY else (one, one, one))
    return Smoother(smoothing, highest, tuple(discounts))


def estimate_discounts(counts: Integers) -> Discounts:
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


def counts_along(counts: NgramCounts, tokens: Integers, highest: int) -> Iterator[tuple[Floats, Floats]]:
    """For each order from 1 up, c(h w) and c(h) at each token. Near the start of a line, h is as long as it can be."""
    seen, totals = np.zeros(len(tokens)), np.zeros(len(tokens))
    for order, contexts, ngrams, reaches in counts.walk(tokens, highest):
        table, rows = counts.table(order), (contexts[reaches] + [[0], [1]]) * counts.size
        before, through = np.r_[0, table.counts.cumsum(dtype=np.int64)][table.keys.searchsorted(rows)]
        seen[reaches], totals[reaches] = np.r_[table.counts, 0][ngrams[reaches]], through - before
        yield seen, totals


def perplexity_of(probabilities: Floats) -> float:
    return float(np.exp(-np.log(probabilities).mean()))


def tune_k(counts: NgramCounts, order: int, held_out: Integers) -> float:
    """The k of add-k that gives the held-out tokens the lowest perplexity, by four ever finer grids."""
    *_, (seen, totals) = counts_along(counts, held_out, order)
    low, high = K_RANGE
    for _ in range(4):
        grid = np.geomspace(low, high, 13).tolist()
        best = int(np.argmin([perplexity_of((seen + k) / (totals + k * counts.size)) for k in grid]))
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    return float(f"{grid[best]:.3g}")


class SmoothedOrder:
    """One order's part of the formula. Arrays by context end with a place for UNSEEN."""

    def __init__(self, counts: NgramCounts, order: int, smoother: Smoother) -> None:
        self.counts = _smoothed_counts(counts, order, smoother.smoothing, smoother.order)
        self.discounts = np.array([0, *smoother.discounts[order - 1]]) if smoother.discounts else np.zeros(4)
        contexts, length = counts.table(order).keys // counts.size, counts.contexts(order) + 1
        added = smoother.k * counts.size
        self.totals = np.bincount(contexts, self.counts, length) + added
        freed = np.bincount(contexts, self.discounts[np.minimum(self.counts, 3)], length) + added
        self.escapes = np.full(length, 0.0 if smoother.smoothing is Smoothing.MLE else 1.0)
        np.divide(freed, self.totals, out=self.escapes, where=self.totals > 0)

    def discounted(self, counts: Integers) -> Floats:
        return counts - self.discounts[np.minimum(counts, 3)]

    def mix(self, context: int, ngram: int, lower: float) -> float:
        """The formula, for one n-gram."""
        count = 0 if ngram == UNSEEN else self.counts.item(ngram)
        own = (count - self.discounts.item(min(count, 3))) / self.totals.item(context) if count else 0.0
        return float(own + self.escapes.item(context) * lower)

    def mix_all(self, contexts: Integers, ngrams: Integers, lower: Floats | float) -> Floats:
        """The formula, for many."""
        mixed, seen = np.zeros(len(ngrams)), ngrams != UNSEEN
        mixed[seen] = self.discounted(self.counts[ngrams[seen]])
        mixed /= np.maximum(self.totals[contexts], 1)  # where the total is less, nothing is kept
        mixed += self.escapes[contexts] * lower
        return mixed


def _smoothed_counts(counts: NgramCounts, order: int, smoothing: Smoothing, highest: int) -> Integers:
    table = counts.table(order)
    return table.continuation_counts if smoothing.counts_contexts and order < highest else table.counts
