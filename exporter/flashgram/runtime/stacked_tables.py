"""A model's tables in a few arrays, so that NumPy can ask them about a whole text at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from flashgram.image.layout import END_WORD, FIRST_WORD_CLASS, Context, Level
from flashgram.reference.reader import Reader

Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]

_ANY_RANK = 255
"""No word has this rank, so here it stands for the word's whole class."""
_DRAWING_STEPS = 50
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class StackedModel:
    """The tables of all levels are numbered in one row. The last is empty, and stands in for every missing one."""

    def __init__(self, reader: Reader) -> None:
        self._tables, bands = reader.tables, reader.tables.band_of
        self._outcomes = np.array(list(bands))
        self._within_class = np.array([band.weight / 256 / band.words for band in bands.values()])
        keys: list[int] = []
        entries = []
        for place, level in enumerate(Level):
            for (a, b), table in sorted(reader.contents.tables[level].items()):
                for listed, weight in sorted(table):
                    entries.append((len(keys), listed if level.lists_words else listed << 8 | _ANY_RANK, weight))
                keys.append(place << 32 | a << 16 | b)
        self._keys = np.array([*keys, len(Level) << 32], np.int64)
        self._owners, self._listed, weights = np.array([*entries, (len(keys), 0, 0)], np.int64).T
        """For each entry, the number of its table and the word or class that it lists."""
        self._weights: Floats = weights / 256
        self._escapes = 1 - np.bincount(self._owners, self._weights)

    def probabilities(self, tokens: NDArray[np.integer], as_words: list[int], as_contexts: list[int]) -> Floats:
        """The two lists give the model's number for each kind of token."""
        words, last = np.array(as_words)[tokens], np.r_[END_WORD, np.array(as_contexts)[tokens[:-1]]]
        chains = self._chains(np.where(last == END_WORD, END_WORD, np.r_[END_WORD, last[:-1]]) << 16 | last)
        entries = self._owners << 16 | self._listed
        within_class = self._within_class[self._outcomes.searchsorted(words)]
        found: Floats = within_class / self._tables.classes
        for level, tables in reversed(chains.items()):
            listed, share = (words, 1) if level.lists_words else (words | _ANY_RANK, within_class)
            found = self._weights[_find(entries, tables << 16 | listed)] * share + self._escapes[tables] * found
        return found

    def summed_distribution(self, contexts: list[int], times: Sequence[int]) -> Floats:
        """Each context's mass flows down its tables, and each table shares out what reaches it."""
        reached, masses, classes = np.zeros(len(self._keys)), np.array(times, np.float64), self._tables.classes
        for tables in self._chains(np.array(contexts, np.int64)).values():
            np.add.at(reached, tables, masses)
            masses *= self._escapes[tables]
        given = np.bincount(self._listed, reached[self._owners] * self._weights, classes << 8)
        of_class = given[self._outcomes | _ANY_RANK] + masses.sum() / classes
        summed: Floats = given[self._outcomes] + of_class * self._within_class
        return summed[FIRST_WORD_CLASS:]  # the classes before that have one outcome each, which is no word

    def draw_trigrams(self, tokens: int) -> Numbers:
        """Write many lines side by side. Returns the rows `a`, `b` and `w`, as places among the model's outcomes."""
        random, ends = np.random.RandomState(1), np.cumsum(self._weights)[:-1]
        starts = np.r_[0, np.cumsum(1 - self._escapes)]  # where each table's stretch of `ends` begins
        word_ends = np.cumsum(self._within_class)[:-1]  # the words of class c share the stretch from c to c + 1

        def evenly_spread(lines: Numbers) -> Floats:
            """A number below 1 for each. Lines with one context stand together, so each word gets nearly its due."""
            return (random.random_sample() + np.arange(len(lines)) * _GOLDEN_RATIO) % 1

        steps, contexts = [], np.full(tokens // _DRAWING_STEPS, END_WORD, np.int64)
        for _ in range(_DRAWING_STEPS):
            b, a = np.divmod(np.sort(contexts), 1 << 16)
            word, escaping = np.zeros_like(a), np.arange(len(a))
            for tables in self._chains(a << 16 | b).values():
                chances = evenly_spread(escaping)
                word[escaping] = self._listed[ends.searchsorted(starts[tables[escaping]] + chances, "right")]
                escaping = escaping[chances >= 1 - self._escapes[tables[escaping]]]
            word[escaping] = (self._tables.classes * evenly_spread(escaping)).astype(int) << 8 | _ANY_RANK
            by_class = np.flatnonzero(word & 255 == _ANY_RANK)
            by_class = by_class[word[by_class].argsort(kind="stable")]
            word[by_class] = self._outcomes[word_ends.searchsorted((word[by_class] >> 8) + evenly_spread(by_class))]
            steps.append((a, b, word))
            contexts = word << 16 | np.where(word == END_WORD, END_WORD, b)
        return self._outcomes.searchsorted(np.concatenate(steps, axis=1))

    def _chains(self, contexts: Numbers) -> dict[Level, Numbers]:
        """At each level, the number of each context's table. A context is its two words, 16 bits each."""
        distinct, places = np.unique(contexts, return_inverse=True)
        keys = self._tables.keys(Context(distinct >> 16, distinct & 0xFFFF))  # type: ignore[arg-type]  # all at once
        return {
            level: _find(self._keys, np.full_like(distinct, place << 32) | a << 16 | b)[places]
            for place, (level, (a, b)) in enumerate(keys.items())
        }


def _find(row: Numbers, wanted: Numbers) -> Numbers:
    """The place of each wanted number in a sorted row, or else the last place."""
    nearest = row[:-1].searchsorted(wanted)
    return np.where(row[nearest] == wanted, nearest, len(row) - 1)
