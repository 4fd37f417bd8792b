"""A model's tables in a few arrays, so that NumPy can ask them about a whole text at once."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from flashgram.image.contents import Table
from flashgram.image.layout import END_WORD, FIRST_WORD_CLASS, Context
from flashgram.image.levels import Level, mixture
from flashgram.runtime.reference.reader import Reader

Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]

_DRAWING_STEPS = 50
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class StackedModel:
    def __init__(self, reader: Reader) -> None:
        self._tables, bands = reader.tables, reader.tables.band_of
        self._stacks = {level: _Stack(reader.contents.tables[level]) for level in Level}
        self._outcomes = np.array(list(bands))
        self._within_class = np.array([band.weight / 256 / band.words for band in bands.values()])

    def probabilities(self, tokens: NDArray[np.integer], as_words: list[int], as_contexts: list[int]) -> Floats:
        """The two lists give the model's number for each kind of token."""
        words, last = np.array(as_words)[tokens], np.r_[END_WORD, np.array(as_contexts)[tokens[:-1]]]
        found = self._find_tables(np.where(last == END_WORD, END_WORD, np.r_[END_WORD, last[:-1]]), last)

        def at_level(level: Level, lower: Floats) -> Floats:
            stack, tables = self._stacks[level], found[level]
            return stack.weights(tables, words if level.lists_words else words >> 8) + stack.escapes[tables] * lower

        within_class = self._within_class[self._outcomes.searchsorted(words)]
        return mixture(np.full(len(words), 1 / self._tables.classes), at_level, lambda lower: lower * within_class)

    def summed_distribution(self, contexts: list[list[int]], times: Sequence[int]) -> Floats:
        """Each context's mass flows down its tables, in the order of escape."""
        outcomes, classes = self._outcomes, self._tables.classes
        of_words, of_classes, masses = np.zeros(len(outcomes)), np.zeros(classes), np.array(times, np.float64)
        for level, tables in self._find_tables(*np.array(contexts, np.int64).reshape(-1, 2).T).items():
            stack = self._stacks[level]
            if level.lists_words:
                np.add.at(of_words, outcomes.searchsorted(stack.continuations), stack.share_out(tables, masses))
            else:
                np.add.at(of_classes, stack.continuations, stack.share_out(tables, masses))
            masses *= stack.escapes[tables]
        of_classes += masses.sum() / classes
        of_words += of_classes[outcomes >> 8] * self._within_class
        return of_words[FIRST_WORD_CLASS:]  # the classes before that have one outcome each, which is no word

    def draw_trigrams(self, tokens: int) -> Numbers:
        """Write many lines side by side. Returns the rows `a`, `b` and `w`, as places among the model's outcomes."""
        random, classes = np.random.RandomState(1), self._tables.classes
        word_ends = np.cumsum(self._within_class)[:-1]  # the words of class c share the stretch from c to c + 1

        def evenly_spread(lines: Numbers) -> Floats:
            """A number below 1 for each. Lines with one context stand together, so each word gets nearly its due."""
            return (random.random_sample() + np.arange(len(lines)) * _GOLDEN_RATIO) % 1

        steps, contexts = [], np.full(tokens // _DRAWING_STEPS, END_WORD, np.int64)
        for _ in range(_DRAWING_STEPS):
            b, a = np.divmod(np.sort(contexts), 1 << 16)
            word, word_class, escaping = np.full(len(a), -1), np.full(len(a), -1), np.arange(len(a))
            for level, tables in self._find_tables(a, b).items():
                drawn = self._stacks[level].draw(tables[escaping], evenly_spread(escaping))
                (word if level.lists_words else word_class)[escaping] = drawn
                escaping = escaping[drawn < 0]
            word_class[escaping] = classes * evenly_spread(escaping)
            by_class = np.argsort(word_class, kind="stable")[np.count_nonzero(word >= 0) :]
            word[by_class] = self._outcomes[word_ends.searchsorted(word_class[by_class] + evenly_spread(by_class))]
            steps.append((a, b, word))
            contexts = word << 16 | np.where(word == END_WORD, END_WORD, b)
        return self._outcomes.searchsorted(np.concatenate(steps, axis=1))

    def _find_tables(self, before_last: Numbers, last: Numbers) -> dict[Level, Numbers]:
        """At each level, the table of each context."""
        distinct, places = np.unique(before_last << 16 | last, return_inverse=True)
        contexts = Context(distinct >> 16, distinct & 0xFFFF)  # type: ignore[arg-type]  # all of them at once
        keys = self._tables.keys(contexts).items()
        return {level: self._stacks[level].find(key, len(distinct))[places] for level, key in keys}


class _Stack:
    """The tables of one level, numbered. The last is empty, and stands for every context that has none."""

    def __init__(self, tables: Mapping[tuple[int, int], Table]) -> None:
        keys = sorted(tables)
        self._keys = np.array([*(a << 16 | b for a, b in keys), 1 << 32], np.int64)
        entries = sorted((number, *entry) for number, key in enumerate(keys) for entry in tables[key])
        self._tables, self.continuations, weights = np.array([*entries, (len(tables), 0, 0)], np.int64).T
        self._places = self._tables << 16 | self.continuations
        self._weights: Floats = weights / 256
        self.escapes: Floats = 1 - np.bincount(self._tables, self._weights).astype(np.float64)

    def find(self, keys: tuple[int, int], count: int) -> Numbers:
        """The number of each key's table. A part of `keys` is an array, or one number for all."""
        wanted = np.broadcast_to(keys[0] << 16 | keys[1], count)
        nearest = self._keys.searchsorted(wanted)
        return np.where(self._keys[nearest] == wanted, nearest, len(self._keys) - 1)

    def draw(self, tables: Numbers, chances: Floats) -> Numbers:
        """The continuation that a number below 1 picks from each table, or -1 where it escapes."""
        ends = np.cumsum(self._weights)
        starts = (ends - self._weights)[self._tables.searchsorted(np.arange(len(self._keys)))]
        picked = ends[:-1].searchsorted(starts[tables] + chances, "right")
        return np.where(chances < 1 - self.escapes[tables], self.continuations[picked], -1)

    def weights(self, tables: Numbers, continuations: Numbers) -> Floats:
        """Of each continuation in its table, or 0."""
        wanted = tables << 16 | continuations
        nearest = self._places.searchsorted(wanted).clip(max=len(self._places) - 1)
        return np.where(self._places[nearest] == wanted, self._weights[nearest], 0)

    def share_out(self, tables: Numbers, masses: Floats) -> Floats:
        """What each of `continuations` gets when these tables are reached with these masses."""
        reached = np.bincount(tables, masses, len(self.escapes))
        return np.asarray(reached[self._tables] * self._weights, np.float64)
