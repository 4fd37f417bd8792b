"""Trigram counts: all that fitting knows of a text."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flashgram.corpus.corpus import END, FIRST_WORD, UNKNOWN, Corpus
from flashgram.errors import FlashgramError

Ints = NDArray[np.integer]
Floats = NDArray[Any]  # numpy's stubs take a weighted bincount for integers

_ID_BITS = 21
_BATCH_TOKENS = 1 << 22
_MOST_SINGLETONS, _RARE_WORD = 8_000_000, 100
_SINGLETONS_AS_NEW = 0.8


@dataclass(frozen=True, eq=False)
class Counts:
    """One row for each distinct `a b w`. Before the start of a line, `a` and `b` are END."""

    a: Ints
    b: Ints
    w: Ints
    count: Floats
    fresh: Floats
    """Shape (3, rows): the occurrences that were the first in their document of `w`, of `b w` and of `a b w`.

    Summed over the rows of an n-gram, that is the number of documents that hold it. What recurs in one note alone
    says little about the next note.
    """

    def of_words(self, vocabulary_size: int) -> Floats:
        return np.bincount(self.w, self.count, vocabulary_size)

    def renamed(self, as_context: Ints, as_word: Ints) -> "Counts":
        """With each word replaced by its entry in one of the two tables."""
        return _merged(_keys(as_context[self.a], as_context[self.b], as_word[self.w]), self.count, self.fresh)

    def expecting_new_words(self, as_context: Ints, as_word: Ints) -> "Counts":
        """Renamed, and where a known word was seen just once, an unknown one is nearly as likely (Good-Turing)."""
        once = (self.of_words(len(as_word))[self.w] == 1) & (as_word[self.w] >= FIRST_WORD)
        a, b, new = as_context[self.a], as_context[self.b], np.full(once.sum(), _SINGLETONS_AS_NEW, np.float32)
        keys = np.r_[_keys(a, b, as_word[self.w]), _keys(a[once], b[once], np.full(len(new), UNKNOWN))]
        return _merged(keys, np.r_[self.count, new], np.c_[self.fresh, np.tile(new, (3, 1))])

    def with_fewer_singletons(self) -> "Counts":
        """Of a vast text's trigrams that occur once, let a random few stand for the rest, to bound time and memory.

        None of them could earn an entry, and what they add to the lower levels is kept on average. Rare words keep all
        their rows, so that no word vanishes.
        """
        once = (self.count == 1) & (self.of_words(0) > _RARE_WORD)[self.w]
        stands_for = int(once.sum()) // _MOST_SINGLETONS + 1
        if stands_for == 1:
            return self
        rows = ~once | (np.random.RandomState(1).randint(stands_for, size=len(once), dtype=np.uint8) == 0)
        weight = np.where(once[rows], stands_for, 1).astype(np.float32)
        return Counts(self.a[rows], self.b[rows], self.w[rows], self.count[rows] * weight, self.fresh[:, rows] * weight)


def count_corpus(corpus: Corpus) -> Counts:
    _check_types(len(corpus.words))
    starts = corpus.document_starts
    batches = np.split(starts, np.flatnonzero(np.diff(starts // _BATCH_TOKENS)) + 1)
    ends = [*(batch[0] for batch in batches[1:]), len(corpus.tokens)]
    parts = [_count(corpus.tokens[docs[0] : end], docs - docs[0]) for docs, end in zip(batches, ends, strict=True)]
    keys = np.concatenate([_keys(part.a, part.b, part.w) for part in parts])
    count, fresh = np.concatenate([part.count for part in parts]), np.hstack([part.fresh for part in parts])
    del parts  # gigabytes, on a vast text
    return _merged(keys, count, fresh)


def count_ngrams(ngrams: Ints, count: Ints) -> Counts:
    """From the bigrams or trigrams of a trained model, which has no documents."""
    _check_types(int(ngrams.max()))
    a = ngrams[:, -3] if ngrams.shape[1] > 2 else np.full(len(ngrams), END)
    return _merged(
        _keys(a, ngrams[:, -2], ngrams[:, -1]), count.astype(np.float32), np.tile(count.astype(np.float32), (3, 1))
    )


def thin(counts: Counts, share: float) -> tuple[Counts, Counts]:
    """Hold out single occurrences at random, where there are no documents to hold out."""
    held_out = np.random.RandomState(1).binomial(counts.count.astype(np.int64), share).astype(np.float32)

    def part(count: Floats) -> Counts:
        rows = count > 0
        return replace(
            counts,
            a=counts.a[rows],
            b=counts.b[rows],
            w=counts.w[rows],
            count=count[rows],
            fresh=np.tile(count[rows], (3, 1)),
        )

    return part(counts.count - held_out), part(held_out)


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's place among them; leaner than np.unique on a hundred million."""
    order = keys.argsort()
    ordered = keys[order]
    is_first = np.r_[True, ordered[1:] != ordered[:-1]][: len(keys)]
    places = np.empty(len(keys), np.int32)
    places[order] = np.cumsum(is_first, dtype=np.int32) - 1
    return ordered[is_first], places


def look_up(keys: Ints, values: Floats, wanted: Ints, default: float) -> Floats:
    """The values of the wanted keys, among sorted `keys`."""
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], default)


def _check_types(types: int) -> None:
    if types >= 1 << _ID_BITS:
        raise FlashgramError(f"The text has more than {1 << _ID_BITS:,} distinct words. Export a part of it.")


def _count(tokens: Ints, document_starts: Ints) -> Counts:
    b = np.r_[END, tokens[:-1]]
    a = np.where(b == END, END, np.r_[END, b[:-1]])
    keys = _keys(a, b, tokens)
    documents = np.repeat(np.arange(len(document_starts)), np.diff(document_starts, append=len(tokens)))
    fresh = np.zeros((3, len(tokens)), np.float32)
    for order, firsts in enumerate(fresh, 1):
        _, ngrams = distinct(keys & ((1 << order * _ID_BITS) - 1))
        _, first_places = np.unique(documents << 32 | ngrams, return_index=True)
        firsts[first_places] = 1
    return _merged(keys, np.ones(len(keys), np.float32), fresh)


def _keys(a: Ints, b: Ints, w: Ints) -> Ints:
    return (a.astype(np.int64) << _ID_BITS | b) << _ID_BITS | w


def _merged(keys: Ints, count: Floats, fresh: Floats) -> Counts:
    rows, places = distinct(keys)
    a, b, w = ((rows >> shift * _ID_BITS & (1 << _ID_BITS) - 1).astype(np.int32) for shift in (2, 1, 0))
    count, *firsts = (np.bincount(places, column, len(rows)).astype(np.float32) for column in (count, *fresh))
    return Counts(a, b, w, count, np.array(firsts))
