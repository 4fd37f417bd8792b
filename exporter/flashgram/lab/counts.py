"""Count every n-gram of a text into a trie of sorted arrays.

An n-gram's id is its place in its order's table, and its key is `id of its context * vocabulary size + last word`.
So one binary search finds an n-gram, and a context's continuations lie side by side. A line has one start mark, END,
and an n-gram never reaches back past it.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import distinct, sorted_with_order
from flashgram.reporting import Progress, silent
from flashgram.text.corpus.corpus import END

Integers = NDArray[np.integer[Any]]
UNSEEN = -1
"""The id of an n-gram that the text does not hold."""
_BATCH = 1 << 15  # tokens sorted at a time: they stay in the cache, and time grows linearly with the text


@dataclass(frozen=True, eq=False)
class NgramTable:
    """The distinct n-grams of one order. The unigram table lists every id, seen or not."""

    keys: NDArray[np.int64]
    counts: Integers
    continuation_counts: Integers
    """How many distinct words precede each; at a line's start, its count. Empty for the highest order."""


@dataclass(frozen=True, eq=False)
class NgramCounts:
    tables: list[NgramTable]
    """From the unigrams up."""

    @property
    def size(self) -> int:
        """The vocabulary's size, with END and UNKNOWN."""
        return len(self.tables[0].keys)

    def table(self, order: int) -> NgramTable:
        return self.tables[order - 1]

    def contexts(self, order: int) -> int:
        """How many ids the contexts of this order have."""
        return 1 if order == 1 else len(self.table(order - 1).keys)

    def find(self, order: int, context: int, word: int) -> int:
        """The id of one n-gram."""
        if context == UNSEEN:
            return UNSEEN
        if order == 1:
            return word
        keys, key = self.table(order).keys, context * self.size + word
        place = int(keys.searchsorted(key))
        return place if place < len(keys) and keys.item(place) == key else UNSEEN

    def find_all(self, order: int, contexts: Integers, words: Integers) -> NDArray[np.int64]:
        """The ids of many n-grams."""
        keys, wanted = self.table(order).keys, contexts.astype(np.int64) * self.size + words
        ids = np.full(len(wanted), UNSEEN, np.int64)
        if len(keys):
            open_ = np.flatnonzero(contexts != UNSEEN)
            open_ = open_[sorted_with_order(wanted[open_])[1]]  # searches in key order miss the cache far less
            places = np.minimum(keys.searchsorted(wanted[open_]), len(keys) - 1)
            ids[open_] = np.where(keys[places] == wanted[open_], places, UNSEEN)
        return ids

    def suffixes(self, order: int, shorter: Integers) -> Integers:
        """The id of each n-gram less its first word, given those of the order below."""
        contexts, words = np.divmod(self.table(order).keys, self.size)
        if order <= 2:
            return words * (order - 1)
        # Every n-gram but those at a line's start is the suffix of a longer one. So ranking them beats searching.
        return self.starting(order - 1) + distinct(shorter.take(contexts) * np.int64(self.size) + words)[1]

    def walk(self, tokens: Integers, highest: int) -> Iterator[tuple[int, Integers, Integers, NDArray[np.bool_]]]:
        """Each order, with each token's context id and n-gram id, and whether its line reaches back that far."""
        contexts = np.zeros(len(tokens), np.int64)
        reaches = np.ones(len(tokens), np.bool_)
        for order in range(1, highest + 1):
            ids = self.find_all(order, contexts, tokens)
            yield order, contexts, ids, reaches
            if order > 1:
                reaches = np.roll(reaches & (tokens != END), 1)
            contexts = np.where(reaches, np.roll(ids, 1), UNSEEN)  # the last END is also the first line's start

    def row(self, order: int, context: int) -> slice:
        """The ids of a context's continuations."""
        start, stop = self.table(order).keys.searchsorted([context * self.size, (context + 1) * self.size])
        return slice(int(start), int(stop))

    def starting(self, order: int) -> int:
        """How many n-grams begin at a line's start. They come first in their table."""
        return 1 if order == 1 else self.row(order, self.starting(order - 1)).start

    def ngrams(self, order: int, ids: Integers | slice) -> NDArray[np.int32]:
        """The words of some n-grams, a row each."""
        keys = self.table(order).keys[ids]
        words = np.empty((len(keys), order), np.int32)
        for column in range(order - 1, 0, -1):
            contexts, words[:, column] = np.divmod(keys, self.size)
            keys = self.table(column).keys[contexts]
        words[:, 0] = keys
        return words

    def padded(self, order: int) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """Each token's n-gram, with END in every place before its line's start: the distinct ones, and their counts."""
        words, counts = [], []
        for shorter in range(2, order):
            starting = self.starting(shorter)
            words.append(np.pad(self.ngrams(shorter, slice(starting)), ((0, 0), (order - shorter, 0))))
            counts.append(self.table(shorter).counts[:starting])
        seen = np.flatnonzero(self.table(order).counts)
        words.append(self.ngrams(order, seen))
        counts.append(self.table(order).counts[seen])
        return np.concatenate(words), np.concatenate(counts, dtype=np.int64)


def count_ngrams(tokens: NDArray[np.int32], size: int, order: int, progress: Progress = silent) -> NgramCounts:
    """Count the orders from 1 to `order` in lines of ids below `size`."""
    keys: NDArray[np.int64] = np.arange(size, dtype=np.int64)
    counts: Integers = np.bincount(tokens, minlength=size)
    ids = tokens  # the id of the latest order's n-gram that ends at each token
    # A bigram's context is the token before. The last END is also the first line's start.
    batches = deque(_cut(*(array.astype(np.int32) for array in sorted_with_order(np.roll(tokens, 1)))))
    tables = []
    for longer in range(2, order + 1):
        extension = _Extension(tokens, size, ids, len(keys), is_last=longer == order)
        for _ in range(len(batches)):
            progress("Counting n-grams", (longer - 2) * len(tokens) + extension.done, (order - 1) * len(tokens))
            batches.extend(extension.add(*batches.popleft()))
        preceded = np.where(extension.predecessors > 0, extension.predecessors, counts)
        tables.append(NgramTable(keys, _narrow(counts), _narrow(preceded)))
        keys, counts, ids = extension.finish()
    progress("Counting n-grams", 1, 1)
    return NgramCounts([*tables, NgramTable(keys, _narrow(counts), np.empty(0, np.uint8))])


class _Batch(NamedTuple):
    """Every token that follows one of some contexts, in order of context."""

    contexts: NDArray[np.int32]
    places: NDArray[np.int32]


class _Extension:
    """Builds one order's table from the order below, batch by batch."""

    def __init__(self, tokens: NDArray[np.int32], size: int, suffixes: NDArray[np.int32], shorter: int, is_last: bool):
        self.predecessors = np.zeros(shorter, np.int32)
        self.done = 0
        self._tokens, self._size, self._suffixes, self._is_last = tokens, size, suffixes, is_last
        self._ids = np.empty_like(tokens)
        self._keys = np.empty(len(tokens), np.int64)
        self._counts = np.empty_like(tokens)
        self._length = 0

    def add(self, contexts: NDArray[np.int32], places: NDArray[np.int32]) -> list[_Batch]:
        """Count a batch, and return the next order's batches that its n-grams are the contexts of."""
        words = self._tokens.take(places)
        keys, by_key = sorted_with_order((contexts - contexts[0]).astype(np.int64) * self._size + words)
        keys, places = keys + int(contexts[0]) * self._size, places.take(by_key)
        firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
        counts = np.diff(firsts, append=len(keys))
        new = slice(self._length, self._length + len(firsts))
        self._keys[new], self._counts[new] = keys.take(firsts), counts
        self._length, self.done = new.stop, self.done + len(keys)
        np.add.at(self.predecessors, self._suffixes.take(places.take(firsts)), np.int32(1))
        if self._is_last:
            return []
        ids = np.repeat(np.arange(new.start, new.stop, dtype=np.int32), counts)
        self._ids.put(places, ids)
        goes_on = words.take(by_key) != END
        return _cut(ids.compress(goes_on), places.compress(goes_on) + 1)

    def finish(self) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.int32]]:
        """The keys, the counts, and the id of the n-gram that ends at each token."""
        self._keys.resize(self._length, refcheck=False)
        return self._keys, self._counts[: self._length], self._ids


def _cut(contexts: NDArray[np.int32], places: NDArray[np.int32]) -> list[_Batch]:
    """Into batches of about `_BATCH` tokens, never within a context."""
    starts = sorted(set(contexts.searchsorted(contexts[::_BATCH]).tolist()))
    return [_Batch(contexts[start:stop], places[start:stop]) for start, stop in pairwise([*starts, len(contexts)])]


def _narrow(counts: Integers) -> Integers:
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))
