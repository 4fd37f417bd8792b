"""The chain of levels, fitted together to a number of bytes."""

from collections.abc import Sequence

import numpy as np

from flashgram.corpus.corpus import UNKNOWN
from flashgram.fit.bands import Bands, fit_bands
from flashgram.fit.counts import Counts, Floats, Ints
from flashgram.fit.level import Level, Shape
from flashgram.image.layout import MAX_CLASS_ENTRIES, MAX_WORD_ENTRIES, UNKNOWN_CONTEXTS
from flashgram.image.writer import bucket_count, pointer_width

_SLOPE = 0.2  # perplexity falls about as bytes ** -0.2, which gives a first guess at the price
_RAREST_WORD = 0.2
_ROW_ENTRIES = 127


class Chain:
    """Class tables choose a class, bands a word in it, and word tables stand above both."""

    def __init__(
        self,
        counts: Counts,
        classes: Ints,
        shapes: Sequence[Shape],
        top_k: int,
        discount: float,
        least_price: float,
        budget: int,
    ) -> None:
        """Past the words, whose `classes` are given, come the ids that unknown words have as contexts."""
        self._word_classes, self.classes = classes, np.r_[classes, np.full(UNKNOWN_CONTEXTS, UNKNOWN, np.int32)]
        self._counts, self._discount, self._least_price = counts, discount, least_price
        most = {Shape.ROOT: _ROW_ENTRIES, Shape.CLASSES_AFTER_CLASS: _ROW_ENTRIES}
        most |= {shape: min(top_k, MAX_WORD_ENTRIES) for shape in shapes if shape.lists_words}
        self.levels = {
            shape: Level(shape, counts, self.classes, most.get(shape, MAX_CLASS_ENTRIES)) for shape in shapes
        }
        self._pointer_bytes = pointer_width(budget)
        self._escaped: dict[Shape, Floats] = {}
        self.price = max(least_price, _SLOPE * float(counts.count.sum()) / budget)
        """What a byte must earn, in nats of the training text."""
        self.bands = self._bands_for(counts.count)

    def refit(self, room: int) -> None:
        """Fit every level, from the bottom, to the counts that escape to it; then move the price to fill `room`."""
        self._round(frozen=False)
        self.price = max(self._least_price, self._price_for(room))

    def settle(self, room: int) -> None:
        """Keep just what fits `room`, and fit its weights."""
        self.price = max(self._least_price, self._price_for(room))
        self._round(frozen=True)

    def size(self, price: float) -> int:
        """Bytes of bands and tables at a price."""
        contexts = {shape: level.stored_contexts(price) for shape, level in self.levels.items()}
        buckets = bucket_count(len(contexts.get(Shape.WORDS_AFTER_TWO_WORDS, ())))
        size = self.bands.size + buckets * (self._pointer_bytes + 1)
        for shape, level in self.levels.items():
            records = len(contexts[shape])
            if shape is Shape.CLASSES_AFTER_WORD:  # shares its records
                records = len(np.setdiff1d(contexts[shape], contexts[Shape.WORDS_AFTER_WORD], assume_unique=True))
            size += shape.entry_bytes * int((level.worth > price).sum()) + shape.context_bytes * records
        return size

    def probabilities(self, counts: Counts, quantized: bool = True) -> Floats:
        probability: Floats = np.full(len(counts.w), 1 / (self.classes.max() + 1))
        for shape, level in self.levels.items():
            if shape is Shape.WORDS_AFTER_WORD:
                probability = probability * self.bands.probability[counts.w]
            probability = level.score(counts, self.classes, probability, quantized)
        return probability

    def left_to_classes(self) -> Floats:
        """The part of each row's count that escapes the word tables."""
        escaped = [share for shape, share in self._escaped.items() if shape.lists_words]
        return np.asarray(self._counts.count * np.prod(escaped, axis=0))

    def _round(self, frozen: bool) -> None:
        weights, weight = {}, self._counts.count
        for shape in reversed(self.levels):
            weights[shape] = weight
            weight = weight * self._escaped.pop(shape, 1)
            if shape is Shape.WORDS_AFTER_WORD and not frozen:
                self.bands = self._bands_for(weight)

        lower: Floats = np.full(len(weight), 1 / (self.classes.max() + 1), np.float32)
        for shape, level in self.levels.items():
            if shape is Shape.WORDS_AFTER_WORD:
                lower = lower * self.bands.probability.astype(np.float32)[self._counts.w]
            level.fit(weights.pop(shape), lower, self._discount, self.price, self._paid_records(shape), frozen)
            lower, self._escaped[shape] = level.mix(lower)

    def _bands_for(self, weight: Floats) -> Bands:
        of_words = np.bincount(self._counts.w, weight, len(self._word_classes)) + _RAREST_WORD
        return fit_bands(of_words, self._word_classes, self.price)

    def _paid_records(self, shape: Shape) -> Ints | None:
        """A word's two tables share a record."""
        other = {Shape.CLASSES_AFTER_WORD: Shape.WORDS_AFTER_WORD, Shape.WORDS_AFTER_WORD: Shape.CLASSES_AFTER_WORD}
        sibling = self.levels.get(other[shape]) if shape in other else None
        return sibling.stored_contexts(self.price) if sibling else None

    def _price_for(self, room: int) -> float:
        """The lowest price at which everything fits, by bisection among the worths."""
        worths = np.unique(np.concatenate([[0], *(level.worth[level.worth > 0] for level in self.levels.values())]))
        low, high = 0, len(worths) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if self.size(worths[middle]) <= room else (middle + 1, high)
        return float(worths[low]) or self.price / 4
