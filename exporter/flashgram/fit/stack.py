"""All levels, fitted together to a number of bytes."""

import numpy as np

from flashgram.fit.bands import Bands, fit_bands
from flashgram.fit.counts import Floats, Ints, TrigramCounts
from flashgram.fit.plan import Plan
from flashgram.fit.pruning import LevelFit
from flashgram.image.layout import UNKNOWN_CONTEXTS
from flashgram.image.levels import WORD_LEVELS, Level, mixture
from flashgram.image.writer import bucket_count, pointer_width, size_of_tables
from flashgram.text.corpus.corpus import UNKNOWN

_SLOPE = 0.2  # perplexity falls about as bytes ** -0.2, which gives a first guess at the price
_RAREST_WORD = 0.2


class LevelStack:
    """Class tables choose a class, bands a word in it, and word tables stand above both."""

    def __init__(self, counts: TrigramCounts, classes: Ints, plan: Plan) -> None:
        """Past the words, whose `classes` are given, come the ids that unknown words have as contexts."""
        self._word_classes, self.classes = classes, np.r_[classes, np.full(UNKNOWN_CONTEXTS, UNKNOWN, np.int32)]
        self._counts, self._plan = counts, plan
        self.levels = {level: self._level_fit(level) for level in Level if level in plan.levels}
        self._pointer_bytes = pointer_width(plan.budget)
        self.buckets = 0
        """For the trigram tables, once they are settled."""
        self._escaped: dict[Level, Floats] = {}
        self.price = max(plan.least_price, _SLOPE * float(counts.count.sum()) / plan.budget)
        """What a byte must earn, in nats of the training text."""
        self.bands = self._bands_for(counts.count)

    def refit(self, room: int) -> None:
        """Fit every level, from the bottom, to the counts that escape to it; then move the price to fill `room`."""
        self._round(frozen=False)
        self.price = max(self._plan.least_price, self._price_for(room))

    def settle(self, room: int) -> None:
        """Keep just what fits `room`, and fit its weights."""
        # The buckets double in steps, and a step that does not fit must not keep entries out that do.
        self.buckets = self._buckets_at(max(self._plan.least_price, self._price_for(room)))
        self.price = max(self._plan.least_price, self._price_for(room))
        self._round(frozen=True)
        for level, odds in self._plan.escape_odds:
            if level in self.levels:
                self.levels[level].sharpen(odds, at_start=not (level.lists_words or self._plan.has_shares))

    def size(self, price: float) -> int:
        """Bytes of bands and tables at a price."""
        entries = {level: int((fit.worth > price).sum()) for level, fit in self.levels.items()}
        contexts = {level: fit.stored_contexts(price) for level, fit in self.levels.items()}
        records = {}
        for level in self.levels:
            own = contexts.pop(level)
            for mate in contexts.keys() & level.record_mates:  # the last of them pays
                own = np.setdiff1d(own, contexts[mate], assume_unique=True)
            records[level] = len(own)
        return self.bands.size + size_of_tables(
            entries, records, self.buckets or self._buckets_at(price), self._pointer_bytes
        )

    def probabilities(self, counts: TrigramCounts, quantized: bool = True) -> Floats:
        def at_level(level: Level, lower: Floats) -> Floats:
            return self.levels[level].score(counts, self.classes, lower, quantized) if level in self.levels else lower

        uniform: Floats = np.full(len(counts.w), 1 / (self.classes.max() + 1))
        return mixture(uniform, at_level, lambda of_class: of_class * self.bands.probability[counts.w])

    def left_to_classes(self) -> Floats:
        """The part of each row's count that escapes the word tables."""
        escaped = [share for level, share in self._escaped.items() if level.lists_words]
        return np.asarray(self._counts.count * np.prod(escaped, axis=0))

    def _buckets_at(self, price: float) -> int:
        trigrams = self.levels.get(Level.WORDS_AFTER_TWO_WORDS)
        return bucket_count(len(trigrams.stored_contexts(price)) if trigrams else 0)

    def _level_fit(self, level: Level) -> LevelFit:
        most = min(level.most_entries, self._plan.top_k) if level.lists_words else level.most_entries
        return LevelFit(level, self._counts, self.classes, most, dict(self._plan.favour).get(level, 1))

    def _round(self, frozen: bool) -> None:
        weights, weight = {}, self._counts.count
        for level in self.levels:
            weights[level] = weight
            weight = weight * self._escaped.pop(level, 1)
            if level is WORD_LEVELS[-1] and not frozen:
                self.bands = self._bands_for(weight)

        def refit(level: Level, lower: Floats) -> Floats:
            if fit := self.levels.get(level):
                fit.fit(weights.pop(level), lower, self._plan.discount, self.price, self._paid_records(level), frozen)
                lower, self._escaped[level] = fit.mix(lower)
            return lower

        uniform: Floats = np.full(len(weight), 1 / (self.classes.max() + 1), np.float32)
        mixture(uniform, refit, lambda of_class: of_class * self.bands.probability.astype(np.float32)[self._counts.w])

    def _bands_for(self, weight: Floats) -> Bands:
        of_words = np.bincount(self._counts.w, weight, len(self._word_classes)) + _RAREST_WORD
        return fit_bands(of_words, self._word_classes, self.price)

    def _paid_records(self, level: Level) -> Ints | None:
        mates = (self.levels[mate] for mate in level.record_mates if mate in self.levels)
        return next((mate.stored_contexts(self.price) for mate in mates), None)

    def _price_for(self, room: int) -> float:
        """Binary search for the lowest price at which the tables fit."""
        worths = np.unique(np.concatenate([[0], *(level.worth[level.worth > 0] for level in self.levels.values())]))
        low, high = 0, len(worths) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if self.size(worths[middle]) <= room else (middle + 1, high)
        return float(worths[low]) or self.price / 4
