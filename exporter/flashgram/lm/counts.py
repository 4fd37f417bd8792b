"""Count every n-gram of a text into a trie of sorted arrays.

An n-gram's id is its place in its order's table, and its key is `id of its context * vocabulary size + last word`.
So one binary search finds an n-gram, and a context's continuations lie side by side. A line has one start mark, END,
and an n-gram never reaches back past it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flashgram.corpus.corpus import END
from flashgram.progress import Progress, silent

Integers = NDArray[np.integer[Any]]
UNSEEN = -1
"""The id of an n-gram that the text does not hold."""
_BATCH = 1 << 15  # tokens sorted at a time: they stay in the cache, and time grows linearly with the text


@dataclass(frozen=True, eq=False)
class Table:
    """The distinct n-grams of one order. The unigram table lists every id, seen or not."""

    keys: NDArray[np.int64]
    counts: Integers
    continuation_counts: Integers
    """How many distinct words precede each; at a line's start, its count. Empty for the highest order."""


@dataclass(frozen=True, eq=False)
class Counts:
    tables: list[Table]
    """From the unigrams up."""

    @property
    def size(self) -> int:
        """The vocabulary's size, with END and UNKNOWN."""
        return len(self.tables[0].keys)

    def table(self, order: int) -> Table:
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
        return place if place < len(keys) and keys[place] == key else UNSEEN

    def find_all(self, order: int, contexts: Integers, words: Integers) -> NDArray[np.int64]:
        """The ids of many n-grams."""
        keys, wanted = self.table(order).keys, contexts.astype(np.int64) * self.size + words
        ids = np.full(len(wanted), UNSEEN, np.int64)
        if len(keys):
            open_ = np.flatnonzero(contexts != UNSEEN)
            open_ = open_[wanted[open_].argsort()]  # searches in key order miss the cache far less
            places = np.minimum(keys.searchsorted(wanted[open_]), len(keys) - 1)
            ids[open_] = np.where(keys[places] == wanted[open_], places, UNSEEN)
        return ids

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


def count_ngrams(tokens: NDArray[np.int32], size: int, order: int, progress: Progress = silent) -> Counts:
    """Count the orders from 1 to `order` in lines of ids below `size`."""
    text = np.concatenate([[END], tokens], dtype=np.int32)
    keys: NDArray[np.int64] = np.arange(size, dtype=np.int64)
    counts: Integers = np.bincount(tokens, minlength=size)
    tables = []
    ids = text  # the id of the latest order's n-gram that ends at each place
    places = _places_by_word(text[:-1])  # where one ends and its line goes on, in order of id
    for longer in range(2, order + 1):
        extension = _Extension(text, ids, size, len(places), len(keys))
        for batch in _batches(ids[places]):
            progress("Counting n-grams", (longer - 2) * len(tokens) + batch.start, (order - 1) * len(tokens))
            places[batch] = extension.add(places[batch])
        preceded = np.where(extension.predecessors > 0, extension.predecessors, counts)
        tables.append(Table(keys, _narrow(counts), _narrow(preceded)))
        keys, counts, ids = extension.finish()
        places = places[text[places] != END]
    progress("Counting n-grams", 1, 1)
    return Counts([*tables, Table(keys, _narrow(counts), np.empty(0, np.uint8))])


class _Extension:
    """Builds one order's table from the order below, a batch of whole contexts at a time."""

    def __init__(self, text: NDArray[np.int32], shorter_ids: NDArray[np.int32], size: int, most: int, shorter: int):
        self.predecessors = np.zeros(shorter, np.int32)
        self._text, self._shorter_ids, self._size = text, shorter_ids, size
        self._ids = np.empty_like(text)
        self._keys = np.empty(most, np.int64)
        self._counts = np.empty(most, np.int32)
        self._length = 0

    def add(self, places: NDArray[np.int32]) -> Integers:
        """Count the words after the contexts that end at `places`; return where they stand, in order of n-gram."""
        ends = places.astype(np.intp) + 1
        keys = self._shorter_ids[places].astype(np.int64) * self._size + self._text[ends]
        by_key = keys.argsort()
        keys, ends = keys[by_key], ends[by_key]
        firsts = np.flatnonzero(np.diff(keys, prepend=UNSEEN))
        counts = np.diff(firsts, append=len(keys))
        new = slice(self._length, self._length + len(firsts))
        self._keys[new], self._counts[new], self._length = keys[firsts], counts, new.stop
        self._ids[ends] = np.repeat(np.arange(new.start, new.stop, dtype=np.int32), counts)
        np.add.at(self.predecessors, self._shorter_ids[ends[firsts]], np.int32(1))
        return ends

    def finish(self) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.int32]]:
        """The keys, the counts, and the id of the n-gram that ends at each place."""
        self._keys.resize(self._length, refcheck=False)
        return self._keys, self._counts[: self._length], self._ids


def _places_by_word(text: NDArray[np.int32]) -> NDArray[np.int32]:
    """`argsort`, several times faster: sort each word with its place in the low half."""
    packed = text.astype(np.int64)
    packed <<= 32
    packed |= np.arange(len(text), dtype=np.int32)
    packed.sort()
    return packed.astype(np.int32)


def _batches(contexts: NDArray[np.int32]) -> list[slice]:
    """Cut sorted contexts into runs of about `_BATCH`, never within a context."""
    starts = sorted(set(contexts.searchsorted(contexts[::_BATCH]).tolist()))
    return [slice(start, stop) for start, stop in pairwise([*starts, len(contexts)])]


def _narrow(counts: Integers) -> Integers:
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))
