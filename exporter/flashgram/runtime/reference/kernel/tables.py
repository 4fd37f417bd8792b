"""Find the tables for a context, and weigh a word by them. Mirrors firmware/src/kernel/fg_tables.c."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from flashgram.image import layout
from flashgram.image.contents import Contents, Table, WordClass
from flashgram.image.layout import CERTAIN, Context
from flashgram.image.levels import Level, mixture


class Weights:
    """One table, ready to look up and to draw from."""

    def __init__(self, table: Table) -> None:
        self.of = dict(table)
        self.continuations = list(self.of)
        self.cumulative = list(accumulate(self.of.values()))
        self.total = sum(self.of.values())
        self.escape = 256 - self.total


Chain = Mapping[Level, Weights]
"""The tables that one context has, in the order of escape."""


class Band(NamedTuple):
    first: int
    words: int
    weight: int


class Tables:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self.classes = len(contents.classes)
        self.roles = [int(word_class.role) for word_class in contents.classes]
        self.bands = list(map(_bands, contents.classes))
        self.band_of = {
            number << 8 | rank: band
            for number, bands in enumerate(self.bands)
            for band in bands
            for rank in range(band.first, band.first + band.words)
        }
        self.outcomes = list(self.band_of)
        """In order: the end of the line, the unknown word, and the words."""
        self.chain = lru_cache(1 << 16)(self._chain)
        self._weights = lru_cache(None)(self._make_weights)

    def role(self, word: int) -> int:
        return self.roles[word >> 8]

    def probability(self, chain: Chain, word: int) -> int:
        """P(word | context) in units of 1 / CERTAIN, rounded down at each step as a board does."""
        band = self.band_of[word]

        def at_level(level: Level, lower: int) -> int:
            if (table := chain.get(level)) is None:
                return lower
            weight = table.of.get(word if level.lists_words else word >> 8, 0)
            return weight * (CERTAIN >> 8) + (lower * table.escape >> 8)

        return mixture(CERTAIN // self.classes, at_level, lambda of_class: (of_class * band.weight >> 8) // band.words)

    def keys(self, context: Context) -> dict[Level, tuple[int, int]]:
        """What each level stores the context's table under. Of a trigram's context, an image keeps only a hash."""
        keys = {level: level.key(context) for level in Level}
        keys[Level.WORDS_AFTER_TWO_WORDS] = layout.trigram_context(*layout.trigram_key(context, self._contents.buckets))
        return keys

    def _chain(self, context: Context) -> Chain:
        tables, keys = self._contents.tables, self.keys(context)
        return {level: self._weights(level, key) for level, key in keys.items() if key in tables[level]}

    def _make_weights(self, level: Level, key: tuple[int, int]) -> Weights:
        return Weights(self._contents.tables[level][key])


def _bands(word_class: WordClass) -> list[Band]:
    firsts = accumulate((words for words, _ in word_class.bands), initial=0)
    return [Band(first, words, weight) for first, (words, weight) in zip(firsts, word_class.bands, strict=False)]
