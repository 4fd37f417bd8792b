"""All levels, fitted together to a number of bytes.

The fit maximizes log likelihood - multiplier * bytes, and moves the Lagrange multiplier until the bytes fill the room
(Everett 1963). Levels depend on each other, so they are fitted in rounds, as in expectation maximization.
"""

from bisect import bisect_left
from dataclasses import replace
from itertools import groupby

import numpy as np

from flashgram.fit.arrays import Floats, Ints, largest_by_key
from flashgram.fit.bands import Bands, fit_bands
from flashgram.fit.counts import TrigramCounts, merged
from flashgram.fit.options import Plan
from flashgram.fit.pruning import LevelFit
from flashgram.image.layout import UNKNOWN_CONTEXTS, WORD_LEVELS, Detail, Level, mixture
from flashgram.image.writer import bucket_count, size_of_tables
from flashgram.text.corpus.corpus import UNKNOWN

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
