"""Find the tables of a context, and work out probabilities from them. The twin of fg_tables.c and fg_ranking.c."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import groupby, islice
from typing import NamedTuple

from flashgram.image.contents import Contents, Table
from flashgram.image.layout import (
    CERTAIN,
    END_WORD,
    UNKNOWN_WORD,
    Context,
    Level,
    mixture,
    trigram_context,
    trigram_key,
)
from flashgram.text.corpus.prose import Role

BAR_END = int(Role.GLUE_LEFT)
"""`barred` is a set of roles that a word must not have. This one is never barred, so its bit bars the line's end."""

Guess = tuple[int, int]
"""A word, and its probability in units of 1 / CERTAIN."""


class Weights:
    """One table. `of` gives a continuation's weight, and `by_byte` the continuation that a random byte picks."""

    def __init__(self, table: Table) -> None:
        self.of = dict(table)
        self.by_byte = [continuation for continuation, weight in table for _ in range(weight)]
        self.escape = 256 - len(self.by_byte)


class Band(NamedTuple):
    """A run of words in a class, which share a weight equally. `first` is the first word's number."""

    first: int
    words: int
    weight: int


class Tables:
    def __init__(self, contents: Contents) -> None:
        self._contents, self.classes = contents, len(contents.classes)
        self._roles = [int(word_class.role) for word_class in contents.classes]
        self.bands: list[list[Band]] = [[] for _ in contents.classes]
        self.band_of: dict[int, Band] = {}
        """Its keys are all outcomes, in order: the end of the line, the unknown word, and the words."""
        for number, word_class in enumerate(contents.classes):
            first = number << 8
            for words, weight in word_class.bands:
                self.bands[number].append(band := Band(first, words, weight))
                self.band_of |= dict.fromkeys(range(first, first + words), band)
                first += words
        self._weights = cache(lambda level, key: Weights(contents.tables[level][key]))
        self.chain = lru_cache(1 << 16)(self._chain)
        self.probability = lru_cache(1 << 18)(self._probability)
        self.predict = lru_cache(1 << 14)(lambda context, barred, top: self.rank(context, self.band_of, barred, top))

    def role(self, word: int) -> int:
        return self._roles[word >> 8]

    def is_barred(self, word: int, barred: int) -> bool:
        """The unknown word always is."""
        if word == END_WORD:
            return bool(barred & BAR_END)
        return word >> 8 == UNKNOWN_WORD >> 8 or bool(self._roles[word >> 8] & barred & ~BAR_END)

    def keys(self, context: Context) -> dict[Level, tuple[int, int]]:
        """What each level stores the context's table under. Of a trigram's context, an image keeps only a hash."""
        keys = {level: level.key(context) for level in Level}
        return keys | {Level.WORDS_AFTER_TWO_WORDS: trigram_context(*trigram_key(context, self._contents.buckets))}

    def _chain(self, context: Context) -> dict[Level, Weights]:
        """The tables that the context has, from the longest context down."""
        keys = self.keys(context).items()
        return {level: self._weights(level, key) for level, key in keys if key in self._contents.tables[level]}

    def _probability(self, context: Context, word: int) -> int:
        """P(word | context) in units of 1 / CERTAIN, rounded down at each step as a board does."""
        chain, band = self.chain(context), self.band_of[word]

        def at_level(level: Level, lower: int) -> int:
            if (table := chain.get(level)) is None:
                return lower
            return (table.of.get(word if level.lists_words else word >> 8, 0) * CERTAIN + lower * table.escape) >> 8

        return mixture(CERTAIN // self.classes, at_level, lambda of_class: (of_class * band.weight >> 8) // band.words)

    def rank(self, context: Context, words: Iterable[int], barred: int, count: int) -> list[Guess]:
        """The likeliest of `words`, which come in order. Of two equally likely words the lower number wins.

        Within a class the words get rarer. So only its first few can win, and those that a word table lifts.
        """
        words = list(words)
        lifted = {word for level, table in self.chain(context).items() if level.lists_words for word in table.of}
        contenders = lifted.intersection(words)
        for _, members in groupby(words, lambda word: word >> 8):
            contenders.update(islice(members, count))
        guesses = [(word, self._probability(context, word)) for word in contenders if not self.is_barred(word, barred)]
        return sorted(guesses, key=lambda guess: (-guess[1], guess[0]))[:count]
