"""Trigram counts: all that fitting knows of a text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flashgram.fit.arrays import Floats, Ints, distinct, sorted_with_order
from flashgram.reporting import FlashgramError
from flashgram.text.corpus import END, UNKNOWN, Corpus, select_documents
from flashgram.text.privacy.rare_words import in_two_notes, run_hashes, token_places

_COLUMNS, _SUPPORT = 6, 3
_CROWD = 4
"""So many different private n-grams may together earn an entry, which then gives none of them away."""
_MOST_TYPES = 1 << 21  # three ids make one key of 63 bits
_BATCH_TOKENS = 1 << 22
_MOST_SINGLETONS, _RARE_WORD = 8_000_000, 100


@dataclass(frozen=True, eq=False)
class TrigramCounts:
    """One row for each distinct `a b w`. Before the start of a line, `a` and `b` are END."""

    a: Ints
    b: Ints
    w: Ints
    columns: Floats
    """Shape (6, rows): `count`, `occurrences`, `documents`, and the `support` of each order."""

    @property
    def count(self) -> Floats:
        """Its occurrences, each with the weight of its line."""
        return np.asarray(self.columns[0])

    @property
    def occurrences(self) -> Floats:
        """However much they weigh, few occurrences are little evidence."""
        return np.asarray(self.columns[1])

    @property
    def documents(self) -> Floats:
        """The occurrences that were the first of `w` in their document. For a word, they add up to its documents."""
        return np.asarray(self.columns[2])

    def support(self, order: int) -> Floats:
        """What privacy allows: an entry may be stored if the support of its rows adds up to 1.

        That of `w`, `b w` or `a b w` is 1 or more if it stands in two notes, and a fraction if it does not. An entry
        for a class or for the unknown word stands for many n-grams, and has the support of them all.
        """
        return np.asarray(self.columns[_SUPPORT - 1 + order])

    def rows(self, chosen: NDArray[Any]) -> "TrigramCounts":
        return TrigramCounts(self.a[chosen], self.b[chosen], self.w[chosen], self.columns[:, chosen])

    def with_private_ngrams_once(self) -> list["TrigramCounts"]:
        """A pair or triple that only one note holds counts once. Repeated, it would show through the class tables.

        Its other uses follow in further parts, with an unknown word as their context, so that shorter n-grams keep
        their counts.
        """
        parts = [first := replace(self, columns=self.columns.copy())]
        for order in (2, 3):
            share = _CROWD * first.support(order) / first.occurrences
            is_repeated = (share > 0) & (share < 1)
            parts.append(repeats := first.rows(is_repeated))
            first.columns[:_SUPPORT, is_repeated] *= share[is_repeated]
            repeats.columns[:_SUPPORT] *= 1 - share[is_repeated]
            repeats.columns[_SUPPORT:] = 0
            repeats.a[:], repeats.b[:] = UNKNOWN, UNKNOWN if order == 2 else repeats.b
        return parts

    def in_place_of_rare(self, column: str, words: Ints, weight: ArrayLike = 1) -> "TrigramCounts":
        """Make up a row for each of the words: a random one with a rare or unknown word as "b" or "w", in its place."""
        ids = vars(self)[column]
        chances = self.count / np.where(ids == UNKNOWN, 1, np.maximum(np.bincount(ids, self.count), 1)[ids])
        rows = self.rows(np.random.RandomState(1).choice(len(ids), len(words), p=chances / chances.sum()))
        made_up = replace(without_documents(rows.a, rows.b, rows.w, 1, weight), **{column: words})
        made_up.support(3)[:] = 0  # their contexts are pairs that the text may hold only once
        return made_up

    def with_fewer_singletons(self) -> "TrigramCounts":
        """Of a vast text's trigrams that occur once, let a random few stand for the rest, to bound time and memory.

        None of them could earn an entry, and what they add to the lower levels is kept on average. Rare words keep all
        their rows, so that no word vanishes.
        """
        once = (self.occurrences == 1) & (np.bincount(self.w, self.occurrences) > _RARE_WORD)[self.w]
        stands_for = int(once.sum()) // _MOST_SINGLETONS + 1
        if stands_for == 1:
            return self
        chosen = ~once | (np.random.RandomState(1).randint(stands_for, size=len(once), dtype=np.uint8) == 0)
        fewer = self.rows(chosen)
        fewer.columns[:_SUPPORT, once[chosen]] *= stands_for
        return fewer


def count_corpus(corpus: Corpus, shares: Sequence[float] = (), weights: Floats | None = None) -> TrigramCounts:
    """`weights` has one for each token. They are scaled so that each source of the text has its share of their sum."""
    _check_types(len(corpus.words))
    if shares:
        sources = np.repeat(corpus.document_sources, corpus.document_lengths)
        sizes = np.bincount(sources, weights, len(shares))
        present = np.where(sizes > 0, shares, 0)
        factors = (present / present.sum() * sizes.sum() / np.maximum(sizes, 1e-9)).astype(np.float32)[sources]
        weights = factors if weights is None else factors * weights
    batch_of_document, parts = corpus.document_starts // _BATCH_TOKENS, []
    for batch in np.unique(batch_of_document):  # batches bound the memory that a vast text takes
        start = corpus.document_starts[batch_of_document.searchsorted(batch)]
        part = select_documents(replace(corpus, lines=None), batch_of_document == batch)
        parts.append(_count(part, 1 if weights is None else weights[start : start + len(part.tokens)]))
    return (added(*parts) if parts[1:] else parts[0]).with_fewer_singletons()


def _count(corpus: Corpus, weights: ArrayLike) -> TrigramCounts:
    w, places = corpus.tokens, token_places(corpus)
    b = np.r_[END, w[:-1]]
    rows = without_documents(np.where(b == END, END, np.r_[END, b[:-1]]), b, w, 1, weights)
    documents = np.repeat(np.arange(len(corpus.document_starts)), corpus.document_lengths)
    ordered, where = sorted_with_order(w)
    rows.documents[where] = np.diff(ordered, prepend=-1) | np.diff(documents[where], prepend=-1) != 0
    _withhold_support(rows, lambda _, ngrams: ~in_two_notes(ngrams, places))
    return merged(rows)[0]


def count_ngrams(ngrams: Ints, occurrences: Ints, within_a_note: Ints | None = None) -> TrigramCounts:
    """From the bigrams or trigrams of a trained model, and its `repeats_within_a_note`."""
    _check_types(int(ngrams.max()) + 1)
    a = ngrams[:, -3] if ngrams.shape[1] > 2 else np.full(len(ngrams), END)
    counts = added(without_documents(a, ngrams[:, -2], ngrams[:, -1], occurrences))
    tokens = np.column_stack([counts.a, counts.b, counts.w]).ravel()
    repeats = () if within_a_note is None else within_a_note
    _withhold_support(counts, lambda order, _: np.isin(run_hashes(tokens, order)[2::3], repeats))
    return counts.with_fewer_singletons()


def _withhold_support(rows: TrigramCounts, in_one_note: Callable[[int, Ints], NDArray[np.bool_]]) -> None:
    """`in_one_note` flags rows, given an order and a number for each row's n-gram of that order."""
    ngrams: Ints = np.zeros(len(rows.w), np.int64)
    for order, word in enumerate((rows.w, rows.b, rows.a), 1):
        ngrams = distinct(ngrams * np.int64(word.max(initial=0) + 1) + word)[1]
        total = np.bincount(ngrams, rows.occurrences)[ngrams]
        rows.support(order)[:] /= np.where((total == 1) | in_one_note(order, ngrams), _CROWD * total, 1)


def _check_types(types: int) -> None:
    if types >= _MOST_TYPES:
        raise FlashgramError(f"The text has more than {_MOST_TYPES:,} distinct words. Export a part of it.")


def without_documents(a: Ints, b: Ints, w: Ints, occurrences: ArrayLike, weight: ArrayLike = 1) -> TrigramCounts:
    """Rows whose every occurrence counts as a document of its own, and has the given weight."""
    rows = TrigramCounts(a, b, w, np.full((_COLUMNS, len(w)), occurrences, np.float32))
    rows.count[:] *= weight
    return rows


def added(*parts: TrigramCounts) -> TrigramCounts:
    """The rows of all parts in order, with equal ones summed."""
    return merged(TrigramCounts(*(np.hstack([vars(part)[name] for part in parts]) for name in vars(parts[0]))))[0]


def merged(counts: TrigramCounts) -> tuple[TrigramCounts, Ints]:
    """The rows in order, with equal ones summed, and for each old row its new index."""
    trigrams = counts.a, counts.b, counts.w
    shape = [ids.max(initial=0) + 1 for ids in trigrams]
    keys, places = distinct(np.ravel_multi_index(trigrams, shape))
    a, b, w = (ids.astype(np.int32) for ids in np.unravel_index(keys, shape))
    sums = np.empty((_COLUMNS, len(keys)), np.float32)
    for column, total in zip(counts.columns, sums, strict=True):
        total[:] = np.bincount(places, column, len(keys))
    return TrigramCounts(a, b, w, sums), places
