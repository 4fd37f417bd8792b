"""Prune the tables to a number of bytes: which continuations to keep for each context, and with what weights.

This is entropy pruning (Stolcke 1998) of an absolutely discounted estimate (Ney, Essen and Kneser 1994). An entry is
kept if its gain in log likelihood, in nats a byte, exceeds a Lagrange multiplier, which is moved until the bytes fill
the room (Everett 1963). Levels depend on each other, so they are fitted in rounds, as in expectation maximization.
"""

from bisect import bisect_left
from dataclasses import replace
from itertools import groupby

import numpy as np

from flashgram.fit.arrays import Floats, Ints, distinct, largest_by_key, look_up
from flashgram.fit.classes import Bands, fit_bands
from flashgram.fit.counts import TrigramCounts, merged
from flashgram.fit.options import Plan
from flashgram.image.layout import UNKNOWN_CONTEXTS, WORD_LEVELS, Detail, Level, Table, mixture
from flashgram.image.writer import bucket_count, size_of_tables
from flashgram.text.corpus import UNKNOWN

_NEAR = 1 / 2
"""An n-gram that gains less than this share of the multiplier is too far from being kept to be ranked."""
_SIBLING_ROUNDS = 6
"""Each entry that is kept changes what its siblings gain, so a table's entries are chosen again until they settle."""


class LevelFit:
    """P(w | context) = q(w | context) + escape(context) * lower(w), with q in 256ths.

    `lower` is the probability that the levels below give.
    """

    def __init__(self, level: Level, counts: TrigramCounts, classes: Ints, top_k: int | None) -> None:
        self.level, self._classes, self._details = level, classes, (level.a, level.b, level.lists)
        self._most_entries = min(level.most_entries, top_k) if top_k and level.lists_words else level.most_entries
        self._sizes = [(1, int(classes.max()) + 1, len(classes))[detail] for detail in self._details]
        self._keys, self._ngram_of_row = distinct(self._keys_of(counts))
        self._contexts, self._context_of = distinct(self._keys // self._sizes[2])
        self._is_allowed = (self._by_ngram(counts.support(level.order)) >= 1) | (level is Level.ROOT)
        # An occurrence that weighs more is no more evidence, so its discount grows with its weight.
        self._discount_unit = self._by_ngram(counts.count) / self._by_ngram(counts.occurrences)
        self._q = self._exact_q = self._discounted_share = np.zeros(len(self._keys), np.float32)
        self._ranked: Ints = np.zeros(0, np.int64)
        self.gains: Floats = np.zeros(0)
        """In nats a byte, of the n-grams that are kept or nearly so."""

    @property
    def contexts(self) -> Ints:
        """The key of the context of each of `gains`."""
        return self._keys[self._ranked] // self._sizes[2]

    def fit(self, weight: Floats, lower: Floats, discount: float, multiplier: float, frozen: bool) -> None:
        """Fit to the rows' `weight`. When `frozen`, the gains stand, and only the kept n-grams' q are fitted."""
        count = self._by_ngram(weight) + 1e-9
        self._discounted_share = np.minimum(1, discount * self._discount_unit / count)
        discounted, totals = count * (1 - self._discounted_share), np.bincount(self._context_of, count)
        log_lower = np.minimum(self._by_ngram(weight * np.log(lower)) / count, -1e-3)
        if not frozen:
            most_gain = discounted * -log_lower / self.level.entry_bytes  # if the n-gram became certain
            ngrams = np.flatnonzero(self._is_allowed & (discounted > 0.05) & (most_gain > _NEAR * multiplier))
            total = totals[self._context_of[ngrams]]
            self._rank(ngrams, discounted[ngrams], total, np.exp(log_lower[ngrams]), multiplier)
        kept = self._ranked[self.gains > multiplier]
        self._solve(kept, discounted[kept] / totals[self._context_of[kept]], np.exp(log_lower[kept]))

    def _rank(self, ngrams: Ints, count: Floats, total: Floats, lower: Floats, multiplier: float) -> None:
        """An n-gram gains total * KL(Bernoulli(p) || Bernoulli(lower)), within what its kept siblings leave."""
        context, kept = distinct(self._context_of[ngrams])[1], np.zeros(len(count), np.bool_)
        for _ in range(_SIBLING_ROUNDS):
            left = total - _summed_in(context, count * kept) + count * kept
            lower_left = 1 - _summed_in(context, lower * kept) + lower * kept
            p, base = np.minimum(count / left, 0.998), lower / np.maximum(lower_left, lower + 1e-4)
            stored = np.clip(base + total / left / 256, p, 0.999)  # the least weight is one 256th
            gain = count * np.log(stored / base) + (left - count) * np.log((1 - stored) / (1 - base))
            near = np.flatnonzero((p > base) & (gain > _NEAR * multiplier * self.level.entry_bytes))
            gains = self._gains_a_byte(gain[near], context[near])
            kept[:] = False
            kept[near] = gains > multiplier
        self._ranked, self.gains = ngrams[near][gains > 0], gains[gains > 0]

    def _gains_a_byte(self, gain: Floats, context: Ints) -> Floats:
        """A context's best entries must also pay for its record, and entries past the top k gain nothing."""
        best_first = np.lexsort((-gain, context))
        gain, first = gain[best_first], context.searchsorted(context)
        entries = np.arange(len(gain)) - first + 1
        running = np.cumsum(gain)
        running -= (running - gain)[first]
        of_record, gains = np.zeros((2, len(gain)))
        np.maximum.at(of_record, first, running / (self.level.entry_bytes * entries + self.level.record_bytes))
        gain[entries > self._most_entries] = 0
        gains[best_first] = np.minimum(gain / self.level.entry_bytes, of_record[first])
        return np.asarray(gains)

    def _solve(self, kept: Ints, p: Floats, lower: Floats) -> None:
        """escape = (1 - sum p) / (1 - sum lower), and q = p - escape * lower."""
        context = self._context_of[kept]
        escape = (1 - _summed_in(context, p)) / np.maximum(1 - _summed_in(context, lower), 1e-3)
        q = np.maximum(p - np.minimum(1, escape) * lower, 1e-6)
        q *= np.minimum(1, 255 / 256 / _summed_in(context, q))
        self._q, self._exact_q = np.zeros((2, len(self._keys)), np.float32)
        self._exact_q[kept], self._q[kept] = q, _quantized(q, context) / 256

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

    def tables(self, numbers: Ints) -> dict[tuple[int, int], Table]:
        """By `a` and `b`, the most valuable first. Words get their `numbers` in the image; classes have theirs."""
        ngrams = self._ranked[np.argsort(-self.gains, kind="stable")]
        ngrams = ngrams[self._q[ngrams] > 0]
        parts = zip(self._details, np.unravel_index(self._keys[ngrams], self._sizes), strict=True)
        columns = [numbers[ids] if detail is Detail.WORD else ids for detail, ids in parts]
        rows = np.column_stack([*columns, 256 * self._q[ngrams]])
        tables: dict[tuple[int, int], Table] = {}
        for a, b, continuation, q in rows.astype(np.int64).tolist():
            tables.setdefault((a, b), []).append((continuation, q))
        return tables

    def _keys_of(self, counts: TrigramCounts) -> Ints:
        """As much of each row as this level looks at, as one number."""
        keys = np.zeros(len(counts.w), np.int64)
        for detail, size, words in zip(self._details, self._sizes, (counts.a, counts.b, counts.w), strict=True):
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


def _summed_in(context: Ints, values: Floats) -> Floats:
    return np.bincount(context, values)[context]


def _quantized(q: Floats, context: Ints) -> Floats:
    """Whole 256ths, at least one each, and at least one left to escape with."""
    shares: Floats = np.maximum(1, np.round(256 * q))
    for crowded in np.flatnonzero(np.bincount(context, shares) > 255):
        table = shares[slice(*np.searchsorted(context, [crowded, crowded + 1]))]
        while table.sum() > 255:
            table[table.argmax()] -= 1
    return shares


_SLOPE = 0.2  # perplexity falls about as bytes ** -0.2, which gives a first guess at the multiplier
_RAREST_WORD = 0.2  # added to each word's count, so that none is impossible


class LevelStack:
    """Class tables choose a class, bands a word in it, and word tables stand above both."""

    def __init__(self, counts: TrigramCounts, classes: Ints, plan: Plan) -> None:
        """Past the words, whose `classes` are given, come the ids that unknown words have as contexts."""
        self._counts, self._classes, self._plan = counts, classes, plan
        of_context = np.r_[classes, np.full(UNKNOWN_CONTEXTS, UNKNOWN, np.int32)]
        # The lowest levels see only classes. They get far fewer rows, in which one word stands for its whole class.
        stand_in = np.unique(classes, return_index=True)[1][of_context].take
        class_counts, self._class_row = merged(
            replace(counts, a=stand_in(counts.a), b=stand_in(counts.b), w=stand_in(counts.w))
        )
        self.levels = {
            level: LevelFit(level, counts if level.b is Detail.WORD else class_counts, of_context, plan.options.top_k)
            for level in Level
            if level.order <= plan.options.order
        }
        self.buckets = 0
        """For the trigram tables, once they are settled."""
        self._escaped: dict[Level, Floats] = {}
        self.multiplier = max(plan.least_multiplier, _SLOPE * float(counts.count.sum()) / plan.budget)
        """What a byte must gain, in nats of the training text."""
        self.bands = self._bands_for(counts.count)
        self.size = self.bands.size + size_of_tables({}, {}, 1, plan.budget)
        """Bytes of bands and tables."""

    def fill(self, room: int, rounds: int) -> None:
        """In each round, fit every level to the counts that escape to it, and move the multiplier to fill `room`."""
        for _ in range(rounds):
            self._round(frozen=False)
            buckets = self._move_multiplier(room)
        # The buckets double in steps, and a step that does not fit must not keep entries out that do.
        self.buckets = buckets
        self._move_multiplier(room)
        self._round(frozen=True)  # keep just what fits, and fit its weights

    def probabilities(self, counts: TrigramCounts, quantized: bool = True) -> Floats:
        def at_level(level: Level, lower: Floats) -> Floats:
            return self.levels[level].score(counts, lower, quantized) if level in self.levels else lower

        uniform: Floats = np.full(len(counts.w), 1 / (self._classes.max() + 1))
        return mixture(uniform, at_level, lambda of_class: of_class * self.bands.probability[counts.w])

    def _round(self, frozen: bool) -> None:
        """Pass the counts down, each level keeping what did not escape it last time. Then fit from the bottom up."""
        weights, weight = {}, self._counts.count
        for level in Level:
            weights[level] = weight
            weight = weight * self._escaped.pop(level, 1)
            if level is WORD_LEVELS[-1] and not frozen:
                self.bands = self._bands_for(weight)
            if level is Level.CLASSES_AFTER_WORD:
                weight = np.bincount(self._class_row, weight).astype(np.float32)

        def refit(level: Level, lower: Floats) -> Floats:
            if level is Level.CLASSES_AFTER_WORD:
                lower = lower.take(self._class_row)
            if fit := self.levels.get(level):
                fit.fit(weights.pop(level), lower, self._plan.discount, self.multiplier, frozen)
                lower, self._escaped[level] = fit.mix(lower)
            return lower

        uniform: Floats = np.full(len(weight), 1 / (self._classes.max() + 1), np.float32)
        within_class = self.bands.probability.astype(np.float32).take(self._counts.w)
        mixture(uniform, refit, lambda of_class: of_class * within_class)

    def _bands_for(self, weight: Floats) -> Bands:
        of_words = np.bincount(self._counts.w, weight, len(self._classes)) + _RAREST_WORD
        return fit_bands(of_words, self._classes, self.multiplier)

    def _move_multiplier(self, room: int) -> int:
        """Take the lowest at which the tables fit, and return the number of buckets that they need."""
        # A context's record is stored if its best entry is. Levels with the same kind of context share their records.
        record_gains = {level: np.zeros(0) for level in Level}
        for _, group in groupby(self.levels.values(), lambda fit: (fit.level.a, fit.level.b)):
            fits = list(group)
            contexts, gains = np.concatenate([f.contexts for f in fits]), np.concatenate([f.gains for f in fits])
            record_gains[fits[0].level] = largest_by_key(contexts, gains)[1]

        def size_and_buckets(multiplier: float) -> tuple[int, int]:
            entries = {level: int(np.count_nonzero(fit.gains > multiplier)) for level, fit in self.levels.items()}
            records = {level: int(np.count_nonzero(gains > multiplier)) for level, gains in record_gains.items()}
            buckets = self.buckets or bucket_count(records[Level.WORDS_AFTER_TWO_WORDS])
            return self.bands.size + size_of_tables(entries, records, buckets, self._plan.budget), buckets

        gains = np.sort(np.concatenate([[0], *(fit.gains for fit in self.levels.values())]))
        fitting = bisect_left(gains, True, hi=len(gains) - 1, key=lambda gain: size_and_buckets(gain)[0] <= room)
        # If all that was ranked fits, the next round ranks more.
        self.multiplier = max(self._plan.least_multiplier, float(gains[fitting]) or self.multiplier / 8)
        self.size, buckets = size_and_buckets(self.multiplier)
        return buckets
