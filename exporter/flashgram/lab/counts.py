"""Count every n-gram of a text into a trie of sorted arrays.

An n-gram's id is its place in its order's table, and its key is `id of its context * vocabulary size + last word`.
So one binary search finds an n-gram, and a context's continuations lie side by side. A line has one start mark, END,
and an n-gram never reaches back past it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Ints, sorted_with_order
from flashgram.reporting import Progress, silent
from flashgram.text.corpus import END

UNSEEN = -1
"""The id of an n-gram that the text does not hold."""
_BATCH = 1 << 15  # tokens sorted at a time: they stay in the cache, and time grows linearly with the text


class NgramTable(NamedTuple):
    """The distinct n-grams of one order. The unigram table lists every id, seen or not."""

    keys: Ints
    counts: Ints
    continuation_counts: Ints = np.empty(0, np.uint8)
    """How many distinct words precede each; at a line's start, its count. Empty for the highest order."""


@dataclass(frozen=True, eq=False)
class NgramCounts:
    size: int
    """The vocabulary's size, with END and UNKNOWN."""
    tables: dict[int, NgramTable]
    """By order, from 1 up."""

    def find(self, order: int, context: int, word: int) -> int:
        """The id of one n-gram."""
        if context == UNSEEN:
            return UNSEEN
        if order == 1:
            return word
        keys, key = self.tables[order].keys, context * self.size + word
        place = int(keys.searchsorted(key))
        return place if place < len(keys) and keys.item(place) == key else UNSEEN

    def find_all(self, order: int, contexts: Ints, words: Ints) -> Ints:
        """The ids of many n-grams."""
        keys, ids = self.tables[order].keys, np.full(len(words), UNSEEN)
        if len(keys) and len(asked := np.flatnonzero(contexts != UNSEEN)):
            # In order, the searches miss the cache less.
            wanted, by_key = sorted_with_order(contexts[asked] * np.int64(self.size) + words[asked])
            places = keys.searchsorted(wanted)
            ids[asked[by_key]] = np.where(keys.take(places, mode="clip") == wanted, places, UNSEEN)
        return ids

    def walk(self, tokens: Ints, highest: int) -> Iterator[tuple[int, Ints, Ints, NDArray[np.bool_]]]:
        """Each order, with each token's context id and n-gram id, and whether its line reaches back that far."""
        contexts, reaches = np.zeros(len(tokens), np.int64), np.ones(len(tokens), np.bool_)
        for order in range(1, highest + 1):
            ids = self.find_all(order, contexts, tokens)
            yield order, contexts, ids, reaches
            if order > 1:
                reaches = np.roll(reaches & (tokens != END), 1)
            contexts = np.where(reaches, np.roll(ids, 1), UNSEEN)  # the last END is also the first line's start

    def along(self, tokens: Ints, highest: int) -> Iterator[tuple[Ints, Ints]]:
        """For each order, the counts of each token's n-gram and of its context, as far back as its line reaches."""
        seen = totals = np.full(len(tokens), int(self.tables[1].counts.sum()))
        for order, _, ngrams, reaches in self.walk(tokens, highest):
            totals = np.where(reaches, np.roll(seen, 1), totals)  # a context is the n-gram of the token before
            seen = np.where(reaches, np.r_[self.tables[order].counts, 0][ngrams], seen)
            yield seen, totals

    def row(self, order: int, context: int) -> slice:
        """The ids of a context's continuations."""
        return slice(*self.tables[order].keys.searchsorted([context * self.size, (context + 1) * self.size]).tolist())

    def starting(self, order: int) -> int:
        """How many n-grams begin at a line's start. They come first in their table."""
        return 1 if order == 1 else self.row(order, self.starting(order - 1)).start

    def ngrams(self, order: int, ids: Ints | slice) -> Ints:
        """The words of some n-grams, a row each."""
        keys = self.tables[order].keys[ids]
        words = np.empty((len(keys), order), np.int32)
        for column in range(order - 1, 0, -1):
            contexts, words[:, column] = np.divmod(keys, self.size)
            keys = self.tables[column].keys[contexts]
        words[:, 0] = keys
        return words

    def padded(self, order: int) -> tuple[Ints, Ints]:
        """Each token's n-gram, with END in every place before its line's start: the distinct ones, and their counts."""
        ids = {shorter: np.arange(self.starting(shorter)) for shorter in range(2, order)}
        ids[order] = np.flatnonzero(self.tables[order].counts)
        words = [np.pad(self.ngrams(n, ids[n]), ((0, 0), (order - n, 0))) for n in ids]
        return np.concatenate(words), np.concatenate([self.tables[n].counts[ids[n]] for n in ids], dtype=np.int64)


def count_ngrams(tokens: Ints, size: int, highest: int, progress: Progress = silent) -> NgramCounts:
    """Count the orders from 1 to `highest` in lines of ids below `size`, each order from the one below."""
    tables = {1: NgramTable(np.arange(size), _narrow(np.bincount(tokens, minlength=size)))}
    batches, ids = _batches(tokens), tokens  # `ids` has the id of the n-gram that ends at each token
    for order in range(2, highest + 1):
        # An n-gram's suffix is the shorter one that ends at the same token. Each distinct n-gram adds to `preceded`.
        shorter, suffixes, ids = tables[order - 1], ids, np.empty_like(tokens)
        keys, counts, length = np.empty(len(tokens), np.int64), np.empty_like(tokens), 0
        preceded = np.zeros(len(shorter.keys), np.int32)
        for number, (contexts, places) in enumerate(batches):
            progress("Counting n-grams", (order - 2) * len(batches) + number, (highest - 1) * len(batches))
            words = tokens.take(places)
            found, by_key = sorted_with_order(contexts * np.int64(size) + words)
            places, firsts = places.take(by_key), np.flatnonzero(np.diff(found, prepend=-1) > 0)
            new = slice(length, length + len(firsts))
            keys[new], counts[new], length = found.take(firsts), np.diff(firsts, append=len(found)), new.stop
            np.add.at(preceded, suffixes.take(places.take(firsts)), np.int32(1))
            if order < highest:  # these n-grams are the contexts of the tokens after them
                contexts = np.repeat(np.arange(new.start, new.stop, dtype=np.int32), counts[new])
                ids.put(places, contexts)
                goes_on = words.take(by_key) != END
                batches[number] = contexts.compress(goes_on), places.compress(goes_on) + 1
        keys.resize(length, refcheck=False)
        tables[order] = NgramTable(keys, _narrow(counts[:length]))
        tables[order - 1] = shorter._replace(continuation_counts=_narrow(np.where(preceded, preceded, shorter.counts)))
    progress("Counting n-grams", 1, 1)
    return NgramCounts(size, tables)


def _batches(tokens: Ints) -> list[tuple[Ints, Ints]]:
    """For about `_BATCH` tokens at a time, the word before each and its own place. No context is in two batches."""
    before, places = (array.astype(np.int32) for array in sorted_with_order(np.roll(tokens, 1)))
    cuts = np.unique(before.searchsorted(before[::_BATCH]))[1:]
    return list(zip(np.split(before, cuts), np.split(places, cuts), strict=True))


def _narrow(counts: Ints) -> Ints:
    return counts.astype(np.min_scalar_type(int(counts.max(initial=0))))
