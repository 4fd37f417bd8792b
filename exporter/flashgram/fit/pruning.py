"""One level of tables: which continuations to keep for each context, and with what weights.

This is entropy pruning (Stolcke 1998), with each entry's gain in likelihood set against the bytes that it takes.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.counts import Floats, Ints, TrigramCounts, distinct, look_up
from flashgram.image.contents import Table
from flashgram.image.levels import Detail, Level
from flashgram.text.corpus.corpus import END

_BITS = 16


@dataclass
class _Candidates:
    """The n-grams whose count outlasts the discount."""

    ngram: Ints
    context: Ints
    count: Floats
    """Discounted."""
    lower: Floats
    """What the levels below give it."""
    trust: Floats
    """How much of its value should carry over to other documents."""


class LevelFit:
    """P(w | context) = q(w | context) + escape(context) * lower(w), with q in 256ths."""

    def __init__(self, level: Level, counts: TrigramCounts, classes: Ints, most_entries: int, favour: float) -> None:
        self.level, self._most_entries, self._favour = level, most_entries, favour
        self._ngrams, self._ngram_of_row = distinct(self._keys(counts, classes))
        self.contexts, self._context_of = distinct(self._ngrams >> _BITS)
        self._whole_count, self._occurrences = self._by_ngram(counts.count), self._by_ngram(counts.occurrences)
        documents = self._by_ngram(counts.document_frequency(max(2, level.order)))
        self._uses_a_document = self._occurrences / np.clip(documents, 1e-3 + np.minimum(1, self._occurrences), None)
        self._q = self._exact_q = self._share_given_up = np.zeros(len(self._ngrams), np.float32)
        self.worth = np.zeros(len(self._ngrams), np.float32)
        """What each n-gram gains, in nats a byte. It is kept if that is more than the price."""

    def fit(
        self, weight: Floats, lower: Floats, discount: float, price: float, paid: Ints | None, frozen: bool
    ) -> None:
        """Fit to the rows' `weight`, given their `lower` probabilities. Contexts in `paid` have a record already.

        When `frozen`, the choice of n-grams stands, and only their weights are fitted.
        """
        count = self._by_ngram(weight) + 1e-9
        total = np.bincount(self._context_of, count)
        # A count of 1, 2 and 3 or more gives up 0.8, 1 and 1.2 discounts, less where little of it escapes to here.
        given_up = discount * np.minimum(1.2, 0.6 + 0.2 * self._occurrences) * self._whole_count / self._occurrences
        given_up *= np.sqrt(np.minimum(1, count / self._whole_count))
        self._share_given_up = np.minimum(1, given_up / count)
        ngram = np.flatnonzero(self.worth > price if frozen else count - given_up > 0.05)
        mean_lower = np.exp(self._by_ngram(weight * np.log(lower))[ngram] / count[ngram])
        count, given_up, recurrence = count[ngram], given_up[ngram], self._uses_a_document[ngram]
        discounted = np.maximum(count - given_up * np.sqrt(recurrence), 0.01)
        trust = np.maximum(count - given_up * recurrence, 0.01) / discounted
        trust *= self._favour
        candidates = _Candidates(ngram, self._context_of[ngram], discounted, np.minimum(mean_lower, 0.999), trust)
        if not frozen:
            self._appraise(candidates, total, price, paid)
        self._solve(candidates, total, self.worth[ngram] > price)

    def _appraise(self, candidates: _Candidates, total: Floats, price: float, paid: Ints | None) -> None:
        """Value each n-gram at count * KL(Bernoulli(p) || Bernoulli(lower)), within what its kept siblings leave."""
        context, count, lower = candidates.context, candidates.count, candidates.lower
        record_bytes = np.full(len(total), float(self.level.record_bytes))
        if paid is not None:
            record_bytes[np.isin(self.contexts, paid)] = 0
        kept = np.zeros(len(count), bool)
        for _ in range(2):
            left = (total - np.bincount(context, count * kept, len(total)))[context] + count * kept
            lower_left = (1 - np.bincount(context, lower * kept, len(total)))[context] + lower * kept
            p, base = np.minimum(count / left, 0.998), lower / np.maximum(lower_left, lower + 1e-4)
            stored = np.clip(base + total[context] / left / 256, p, 0.999)  # the least weight is one 256th
            value = count * np.log(stored / base) + (left - count) * np.log((1 - stored) / (1 - base))
            worth = self._worth(np.where(p > base, value * candidates.trust, 0), context, record_bytes, price)
            kept = worth > price
        self.worth = np.zeros_like(self.worth)
        self.worth[candidates.ngram] = worth

    def _worth(self, value: Floats, context: Ints, record_bytes: Floats, price: float) -> Floats:
        """An entry is worth its value per byte, but no more than the best that its whole record can do."""
        worth = np.zeros(len(value))
        entry_bytes = self.level.entry_bytes
        near = np.flatnonzero(value > entry_bytes * price / 4)
        if len(near):
            near = near[np.lexsort((-value[near], context[near]))]
            _, starts, group = np.unique(context[near], return_index=True, return_inverse=True)
            place = np.arange(len(near)) - starts[group]
            running = np.cumsum(value[near])
            running -= (running - value[near])[starts][group]
            record = np.maximum.reduceat(running / (entry_bytes * (place + 1) + record_bytes[context[near]]), starts)
            worth[near] = np.minimum(value[near] / entry_bytes, record[group]) * (place < self._most_entries)
        return worth

    def _solve(self, candidates: _Candidates, total: Floats, kept: NDArray[np.bool_]) -> None:
        """escape = (1 - sum p) / (1 - sum lower) and q = p - escape * lower, over the entries whose q is positive."""
        context, lower = candidates.context[kept], candidates.lower[kept]
        p = candidates.count[kept] / total[context]
        positive = np.ones(len(p), bool)
        for _ in range(3):
            lower_left = np.maximum(1 - np.bincount(context, lower * positive, len(total)), 1e-3)
            escape = np.minimum(1, (1 - np.bincount(context, p * positive, len(total))) / lower_left)
            q = p - escape[context] * lower
            positive &= q > 0
        q = np.maximum(q, 1e-6)
        q *= np.minimum(1, 255 / 256 / np.maximum(np.bincount(context, q, len(total)), 1e-9))[context]
        self._q, self._exact_q = np.zeros_like(self._q), np.zeros_like(self._q)
        self._exact_q[candidates.ngram[kept]] = q
        self._q[candidates.ngram[kept]] = _quantized(q, context) / 256

    def sharpen(self, escape_odds: float, at_start: bool) -> None:
        """Multiply each table's odds of escaping by a factor below 1; that for a line's start only if asked."""
        kept = np.flatnonzero((self._q > 0) & ((self._ngrams >> _BITS != END) | at_start))
        context = self._context_of[kept]
        total = np.bincount(context, self._q[kept])[context]
        self._exact_q[kept] = self._q[kept] / (total + escape_odds * (1 - total))
        self._q[kept] = _quantized(self._exact_q[kept], context) / 256

    def mix(self, lower: Floats) -> tuple[Floats, Floats]:
        """Each training row's probability at this level, and the share of its count that escapes.

        As in Kneser-Ney, what the discount takes escapes too: the level below learns where new n-grams turn up.
        """
        escaped = self._escape(self._q)[self._context_of][self._ngram_of_row] * lower
        probability = self._q[self._ngram_of_row] + escaped
        given_up = self._share_given_up[self._ngram_of_row]
        return probability, given_up + (1 - given_up) * escaped / probability

    def score(self, counts: TrigramCounts, classes: Ints, lower: Floats, quantized: bool) -> Floats:
        """The probabilities of other rows than those of training."""
        keys, q = self._keys(counts, classes), self._q if quantized else self._exact_q
        escape = look_up(self.contexts, self._escape(q), keys >> _BITS, 1)
        return np.asarray(look_up(self._ngrams, q, keys, 0) + escape * lower)

    def stored_contexts(self, price: float) -> Ints:
        return self.contexts[np.unique(self._context_of[self.worth > price])]

    def tables(self) -> dict[tuple[int, int], Table]:
        """By `a` and `b`, the most valuable first."""
        tables: dict[tuple[int, int], Table] = {}
        kept = np.flatnonzero(self._q)
        kept = kept[np.argsort(-self.worth[kept], kind="stable")]
        for key, q in zip(self._ngrams[kept].tolist(), self._q[kept].tolist(), strict=True):
            context, entry = divmod(key, 1 << _BITS)
            tables.setdefault(divmod(context, 1 << _BITS), []).append((entry, round(256 * q)))
        return tables

    def _keys(self, counts: TrigramCounts, classes: Ints) -> Ints:
        keys = np.zeros(len(counts.w), np.int64)
        for detail, words in ((self.level.a, counts.a), (self.level.b, counts.b), (self.level.lists, counts.w)):
            keys = keys << _BITS | (classes[words] if detail is Detail.CLASS else words if detail else 0)
        return keys

    def _escape(self, q: Floats) -> Floats:
        return np.asarray(1 - np.bincount(self._context_of, q, len(self.contexts)), np.float32)

    def _by_ngram(self, values: Floats) -> Floats:
        return np.bincount(self._ngram_of_row, values, len(self._ngrams)).astype(np.float32)


def _quantized(q: Floats, context: Ints) -> Floats:
    """Whole 256ths, at least one each, and at least one left to escape with."""
    shares: Floats = np.maximum(1, np.round(256 * q))
    for crowded in np.flatnonzero(np.bincount(context, shares) > 255):
        table = shares[slice(*np.searchsorted(context, [crowded, crowded + 1]))]
        while table.sum() > 255:
            table[table.argmax()] -= 1
    return shares
