"""One level of tables: which continuations to keep for each context, and with what weights."""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.counts import Counts, Floats, Ints, distinct, look_up
from flashgram.image.contents import Table
from flashgram.image.layout import CLASS_ENTRY, WORD_ENTRY

_BITS = 16
_BIGRAM_FAVOUR = 1.5  # they make the lines read better, and held-out text scores the same


class Shape(Enum):
    """What a level takes of `a`, `b` and `w`: nothing, the class or the word. From the last resort upwards."""

    ROOT = None, None, "class"
    CLASSES_AFTER_CLASS = None, "class", "class"
    CLASSES_AFTER_TWO_CLASSES = "class", "class", "class"
    CLASSES_AFTER_WORD = None, "word", "class"
    WORDS_AFTER_WORD = None, "word", "word"
    WORDS_AFTER_TWO_WORDS = "word", "word", "word"

    @property
    def order(self) -> int:
        return sum(part is not None for part in self.value)

    @property
    def lists_words(self) -> bool:
        return bool(self.value[2] == "word")

    @property
    def entry_bytes(self) -> int:
        return WORD_ENTRY if self.lists_words else CLASS_ENTRY

    @property
    def context_bytes(self) -> int:
        """A record's key and length, and a third byte where the context is a word."""
        return 3 if self.value[1] == "word" else 2 if self.order == 3 else 0

    def keys(self, counts: Counts, classes: Ints) -> Ints:
        keys = np.zeros(len(counts.w), np.int64)
        for part, words in zip(self.value, (counts.a, counts.b, counts.w), strict=True):
            keys = keys << _BITS | (0 if part is None else words if part == "word" else classes[words])
        return keys


@dataclass
class _Candidates:
    """The n-grams seen often enough to be worth a thought."""

    ngram: Ints
    context: Ints
    count: Floats
    """Discounted."""
    lower: Floats
    """What the levels below give it."""
    trust: Floats
    """How much of its value should carry over to other documents."""


class Level:
    """P(w | context) = q(w | context) + escape(context) * lower(w), with q in 256ths."""

    def __init__(self, shape: Shape, counts: Counts, classes: Ints, most_entries: int) -> None:
        self.shape, self._most_entries = shape, most_entries
        self._ngrams, self._ngram_of_row = distinct(shape.keys(counts, classes))
        self.contexts, self._context_of = distinct(self._ngrams >> _BITS)
        self._raw_count = self._by_ngram(counts.count)
        documents = self._by_ngram(counts.fresh[max(2, shape.order) - 1])
        self._burst = self._raw_count / np.clip(documents, 1e-3 + np.minimum(1, self._raw_count), None)
        self._q = self._exact_q = self._share_given_up = np.zeros(len(self._ngrams), np.float32)
        self.worth = np.zeros(len(self._ngrams), np.float32)
        """Of each n-gram, the price per byte below which it is kept."""

    def fit(
        self, weight: Floats, lower: Floats, discount: float, price: float, paid: Ints | None, frozen: bool
    ) -> None:
        """Fit to the rows' `weight`, given their `lower` probabilities. Contexts in `paid` have a record already.

        When `frozen`, the worths stand and only the weights are fitted.
        """
        count = self._by_ngram(weight) + 1e-9
        total = np.bincount(self._context_of, count)
        # A count of 1, 2 and 3 or more gives up 0.8, 1 and 1.2 discounts, less where little of it escapes to here.
        given_up = (
            discount * np.minimum(1.2, 0.6 + 0.2 * self._raw_count) * np.sqrt(np.minimum(1, count / self._raw_count))
        )
        self._share_given_up = np.minimum(1, given_up / count)
        ngram = np.flatnonzero(self.worth > price if frozen else count - given_up > 0.05)
        mean_lower = np.exp(self._by_ngram(weight * np.log(lower))[ngram] / count[ngram])
        count, given_up, burst = count[ngram], given_up[ngram], self._burst[ngram]
        discounted = np.maximum(count - given_up * np.sqrt(burst), 0.01)
        trust = np.maximum(count - given_up * burst, 0.01) / discounted
        trust *= _BIGRAM_FAVOUR if self.shape is Shape.WORDS_AFTER_WORD else 1
        candidates = _Candidates(ngram, self._context_of[ngram], discounted, np.minimum(mean_lower, 0.999), trust)
        if not frozen:
            self._appraise(candidates, total, price, paid)
        self._solve(candidates, total, self.worth[ngram] > price)

    def _appraise(self, candidates: _Candidates, total: Floats, price: float, paid: Ints | None) -> None:
        """Value each n-gram at count * KL(Bernoulli(p) || Bernoulli(lower)), within what its kept siblings leave."""
        context, count, lower = candidates.context, candidates.count, candidates.lower
        record_bytes = np.full(len(total), float(self.shape.context_bytes))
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
        entry_bytes = self.shape.entry_bytes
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

    def mix(self, lower: Floats) -> tuple[Floats, Floats]:
        """Each training row's probability at this level, and the share of its count that escapes.

        As in Kneser-Ney, what the discount takes escapes too: the level below learns where new n-grams turn up.
        """
        escaped = self._escape(self._q)[self._context_of][self._ngram_of_row] * lower
        probability = self._q[self._ngram_of_row] + escaped
        given_up = self._share_given_up[self._ngram_of_row]
        return probability, given_up + (1 - given_up) * escaped / probability

    def score(self, counts: Counts, classes: Ints, lower: Floats, quantized: bool) -> Floats:
        """The probabilities of other rows than those of training."""
        keys, q = self.shape.keys(counts, classes), self._q if quantized else self._exact_q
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
