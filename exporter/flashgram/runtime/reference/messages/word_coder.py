"""Code a word by the model's tables, in a binary search over word numbers. Mirrors firmware/src/fg_word_coder.c."""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate

from flashgram.image.layout import END_WORD, Context
from flashgram.runtime.reference.kernel.tables import Tables, Weights
from flashgram.runtime.reference.messages.range_coder import RangeCoder

_WORD_NUMBERS = 1 << 16


class _Sums:
    """A table without the end of the line, which packets have no need of, in the order of word numbers."""

    def __init__(self, table: Weights) -> None:
        self._entries = sorted(table.of.keys() - {END_WORD})
        self._sums = [0, *accumulate(table.of[entry] for entry in self._entries)]
        self.whole = 256 - table.of.get(END_WORD, 0)

    def below(self, entry: int) -> int:
        return self._sums[bisect_left(self._entries, entry)]


class WordCoder:
    def __init__(self, tables: Tables) -> None:
        self._tables, self._sums = tables, lru_cache(None)(_Sums)

    def code(self, coder: RangeCoder, context: Context, word: int) -> int:
        """The next word. Each number gets one unit more than its share, so that no word has nothing."""
        coder.widen()
        mass = coder.range - _WORD_NUMBERS
        of_words: list[tuple[int, Callable[[int], int]]] = []
        of_classes = of_words.copy()
        for level, table in self._tables.chain(context).items():
            sums = self._sums(table)
            unit = mass // sums.whole
            (of_words if level.lists_words else of_classes).append((unit, sums.below))
            mass = unit * table.escape

        @lru_cache(2)
        def classes_below(word_class: int) -> int:
            alike = mass // self._tables.classes * word_class
            return alike + sum(unit * below(word_class) for unit, below in of_classes)

        found = passed = 0
        for bit in reversed(range(16)):
            if (middle := found | 1 << bit) in self._tables.band_of:
                start, end = classes_below(middle >> 8), classes_below((middle >> 8) + 1)
                split = middle + start + self._ranks_below(middle, end - start)
                split += sum(unit * below(middle) for unit, below in of_words)
                if coder.narrow(split - passed, word >= middle):
                    found, passed = middle, split
        return found

    def _ranks_below(self, word: int, of_class: int) -> int:
        own, unit = self._tables.band_of[word], of_class >> 8
        earlier = sum(band.weight for band in self._tables.bands[word >> 8] if band.first < own.first)
        return unit * earlier + unit * own.weight // own.words * ((word & 255) - own.first)
