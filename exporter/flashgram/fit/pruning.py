"""One level of tables: which continuations to keep for each context, and with what weights.

This is entropy pruning (Stolcke 1998) of an absolutely discounted estimate (Ney, Essen and Kneser 1994). An entry is
kept if its gain in log likelihood, in nats a byte, exceeds the Lagrange multiplier of the budget.
"""

from dataclasses import dataclass

import numpy as np

from flashgram.fit.arrays import Floats, Ints, distinct, look_up
from flashgram.fit.counts import TrigramCounts
from flashgram.image.contents import Table
from flashgram.image.levels import Detail, Level

_NEAR = 1 / 2
"""An n-gram that gains less than this share of the multiplier is too far from being kept to be ranked."""
_SIBLING_ROUNDS = 6
"""Each entry that is kept changes what its siblings gain, so a table's entries are chosen again until they settle."""


@dataclass(frozen=True)
class _Candidates:
    """Some n-grams, in order of context."""

    ngram: Ints
    context: Ints
    """Numbered among the candidates' own contexts."""
    count: Floats
    """Discounted."""
    total: Floats
    """The whole count of the n-gram's context."""
    lower: Floats
    """The probability that the levels below give it."""
    trust: Floats
    """How much of its gain should carry over to other documents."""

    def summed_in_context(self, values: Floats) -> Floats:
        return np.bincount(self.context, values)[self.context]


class LevelFit:
    """P(w | context) = q(w | context) + escape(context) * lower(w), with q in 256ths."""

    def __init__(self, level: Level, counts: TrigramCounts, classes: Ints, top_k: int) -> None:
        self.level, self._classes = level, classes
        self._most_entries = min(level.most_entries, top_k) if level.lists_words else level.most_entries
        self._sizes = [(1, int(classes.max()) + 1, len(classes))[detail] for detail in (level.a, level.b, level.lists)]
        self._keys, self._ngram_of_row = distinct(self._keys_of(counts))
        self._contexts, self._context_of = distinct(self._keys // self._sizes[2])
        self._count, occurrences = self._by_ngram(counts.count), self._by_ngram(counts.occurrences)
        documents = self._by_ngram(counts.document_frequency(max(2, level.order)))
        self._uses_a_document = occurrences / np.maximum(documents, 1e-3 + np.minimum(1, occurrences))
        self._is_allowed = (self._by_ngram(counts.support(level.order)) >= 1) | (level is Level.ROOT)
        # As in modified Kneser-Ney, 1, 2 and 3 or more occurrences give up different amounts: 0.8, 1 and 1.2 discounts.
        self._discounts = np.minimum(1.2, 0.6 + 0.2 * occurrences) * self._count / occurrences
        self._q = self._exact_q = self._discounted_share = np.zeros(len(self._keys), np.float32)
        self._ranked: Ints = np.zeros(0, np.int64)
        self.gains: Floats = np.zeros(0)
        """In nats a byte, of the n-grams that are kept or nearly so."""

    @property
    def contexts(self) -> Ints:
        """The key of the context of each of `gains`."""
        return self._keys[self._ranked] // self._sizes[2]

    def fit(self, weight: Floats, lower: Floats, discount: float, multiplier: float, paid: Ints, frozen: bool) -> None:
        """Fit to the rows' `weight`, given their `lower` probabilities. Contexts in `paid` have a record already.

        When `frozen`, the gains stand, and only the weights of the kept n-grams are fitted.
        """
        count = self._by_ngram(weight) + 1e-9
        given_up = discount * self._discounts * np.sqrt(np.minimum(1, count / self._count))  # less, if less escapes
        self._discounted_share = np.minimum(1, given_up / count)
        log_lower = self._by_ngram(weight * np.log(lower)) / count
        totals = np.bincount(self._context_of, count)

        def candidates(ngrams: Ints) -> _Candidates:
            """What recurs within one document says little about the next, and is discounted more."""
            context, recurrence = self._context_of[ngrams], self._uses_a_document[ngrams]
            discounted = np.maximum(count[ngrams] - given_up[ngrams] * np.sqrt(recurrence), 0.01)
            trust = np.maximum(count[ngrams] - given_up[ngrams] * recurrence, 0.01) / discounted / np.sqrt(recurrence)
            renumbered = np.cumsum(np.diff(context, prepend=-1) > 0) - 1
            mean_lower = np.minimum(np.exp(log_lower[ngrams]), 0.999)
            return _Candidates(ngrams, renumbered, discounted, totals[context], mean_lower, trust)

        if not frozen:
            # No n-gram gains more than it would by becoming certain.
            most_gain = (count - given_up) * -log_lower / self.level.entry_bytes
            ngrams = np.flatnonzero(self._is_allowed & (count - given_up > 0.05) & (most_gain > _NEAR * multiplier))
            self._rank(candidates(ngrams), multiplier, paid)
        self._solve(candidates(self._ranked[self.gains > multiplier]))

    def _rank(self, candidates: _Candidates, multiplier: float, paid: Ints) -> None:
        """An n-gram gains count * KL(Bernoulli(p) || Bernoulli(lower)), within what its kept siblings leave."""
        count, total, lower = candidates.count, candidates.total, candidates.lower
        record_bytes = self.level.record_bytes * ~np.isin(self._keys[candidates.ngram] // self._sizes[2], paid)
        kept = np.zeros(len(count), np.bool_)
        for _ in range(_SIBLING_ROUNDS):
            left = total - candidates.summed_in_context(count * kept) + count * kept
            lower_left = 1 - candidates.summed_in_context(lower * kept) + lower * kept
            p, base = np.minimum(count / left, 0.998), lower / np.maximum(lower_left, lower + 1e-4)
            stored = np.clip(base + total / left / 256, p, 0.999)  # the least weight is one 256th
            gain = count * np.log(stored / base) + (left - count) * np.log((1 - stored) / (1 - base))
            gain *= candidates.trust * (p > base)
            near = np.flatnonzero(gain > _NEAR * multiplier * self.level.entry_bytes)
            gains = self._gains_a_byte(gain[near], candidates.context[near], record_bytes[near])
            kept[:] = False
            kept[near] = gains > multiplier
        self._ranked, self.gains = candidates.ngram[near][gains > 0], gains[gains > 0]

    def _gains_a_byte(self, gain: Floats, context: Ints, record_bytes: Ints) -> Floats:
        """No entry gains more a byte than its context's best entries do together, the bytes of their record counted."""
        best_first = np.lexsort((-gain, context))
        gain, first = gain[best_first], context.searchsorted(context)
        entries = np.arange(len(gain)) - first + 1
        running = np.cumsum(gain)
        running -= (running - gain)[first]
        of_record = np.zeros(len(gain))
        np.maximum.at(of_record, first, running / (self.level.entry_bytes * entries + record_bytes))
        gains = np.empty(len(gain))
        gains[best_first] = np.minimum(gain / self.level.entry_bytes, of_record[first]) * (
            entries <= self._most_entries
        )
        return gains

    def _solve(self, kept: _Candidates) -> None:
        """escape = (1 - sum p) / (1 - sum lower) and q = p - escape * lower, over the entries whose q is positive."""
        p, positive = kept.count / kept.total, np.ones(len(kept.ngram), np.bool_)
        for _ in range(3):
            lower_left = np.maximum(1 - kept.summed_in_context(kept.lower * positive), 1e-3)
            q = p - np.minimum(1, (1 - kept.summed_in_context(p * positive)) / lower_left) * kept.lower
            positive &= q > 0
        q = np.maximum(q, 1e-6)
        q *= np.minimum(1, 255 / 256 / kept.summed_in_context(q))
        self._q, self._exact_q = np.zeros((2, len(self._keys)), np.float32)
        self._exact_q[kept.ngram], self._q[kept.ngram] = q, _quantized(q, kept.context) / 256

    def mix(self, lower: Floats) -> tuple[Floats, Floats]:
        """Each training row's probability at this level, and the share of its count that escapes.

        As in Kneser-Ney, what the discount takes escapes too: the level below learns where new n-grams turn up.
        """
        escaped = self._escapes(self._q).take(self._context_of).take(self._ngram_of_row) * lower
        own = self._q.take(self._ngram_of_row)
        probability = own + escaped
        return probability, (escaped + own * self._discounted_share.take(self._ngram_of_row)) / probability

    def score(self, counts: TrigramCounts, lower: Floats, quantized: bool) -> Floats:
        """The probabilities of other rows than those of training."""
        keys, q = self._keys_of(counts), self._q if quantized else self._exact_q
        escapes = self._escapes(q)
        escape = look_up(self._contexts[escapes < 1], escapes[escapes < 1], keys // self._sizes[2], 1)
        return np.asarray(look_up(self._keys[q > 0], q[q > 0], keys, 0) + escape * lower)

    def tables(self) -> dict[tuple[int, int], Table]:
        """By `a` and `b`, the most valuable first."""
        ngrams = self._ranked[np.argsort(-self.gains, kind="stable")]
        ngrams = ngrams[self._q[ngrams] > 0]
        rows = np.column_stack([*np.unravel_index(self._keys[ngrams], self._sizes), 256 * self._q[ngrams]])
        tables: dict[tuple[int, int], Table] = {}
        for a, b, continuation, q in rows.astype(np.int64).tolist():
            tables.setdefault((a, b), []).append((continuation, q))
        return tables

    def _keys_of(self, counts: TrigramCounts) -> Ints:
        """As much of each row as this level looks at, as one number."""
        keys = np.zeros(len(counts.w), np.int64)
        details = self.level.a, self.level.b, self.level.lists
        for detail, size, words in zip(details, self._sizes, (counts.a, counts.b, counts.w), strict=True):
            if detail:
                keys *= size
                keys += self._classes.take(words) if detail is Detail.CLASS else words
        return keys

    def _escapes(self, q: Floats) -> Floats:
        stored = np.bincount(self._context_of[self._ranked], q[self._ranked], len(self._contexts))
        return 1 - stored.astype(np.float32)

    def _by_ngram(self, values: Floats) -> Floats:
        if self.level is Level.WORDS_AFTER_TWO_WORDS:  # each row is one of its n-grams
            return values
        return np.bincount(self._ngram_of_row, values, len(self._keys)).astype(np.float32)


def _quantized(q: Floats, context: Ints) -> Floats:
    """Whole 256ths, at least one each, and at least one left to escape with."""
    shares: Floats = np.maximum(1, np.round(256 * q))
    for crowded in np.flatnonzero(np.bincount(context, shares) > 255):
        table = shares[slice(*np.searchsorted(context, [crowded, crowded + 1]))]
        while table.sum() > 255:
            table[table.argmax()] -= 1
    return shares
