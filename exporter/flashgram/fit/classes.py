"""Word classes by the exchange algorithm (Kneser and Ney 1993).

Each word in turn moves to the class that makes the class bigram likeliest. With N(c, d) the count of class d after
class c, that log likelihood is, up to a constant,

    sum N(c, d) log N(c, d) - sum N(c, *) log N(c, *) - sum N(*, d) log N(*, d)
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from threadpoolctl import ThreadpoolController

from flashgram.fit.arrays import Floats, Ints, distinct
from flashgram.fit.counts import TrigramCounts
from flashgram.fit.options import MOST_CLASSES
from flashgram.image.layout import MAX_CLASS_WORDS
from flashgram.image.writer import BAND_BYTES
from flashgram.text.corpus import FIRST_WORD, UNKNOWN

IN_ONE_NOTE = 1 << 8
"""Marks the group of the words that only one note holds. They get classes of their own, which no context leads to."""
_PRIOR = 0.25  # on each pair of classes, so that a rare word is not ruled by one empty cell
_BATCHES, _MOST_IN_A_BATCH = 40, 400
_SMALL_COUNT = 3
ROOMY_CLASS = 220
_DAMPING = 0.65
"""The power of its count that a pair of words has here, since word tables will take over the commonest pairs."""

# The controller looks for NumPy's libraries once, here. Doing that while another thread computes can deadlock both.
one_blas_thread = partial(ThreadpoolController().limit, limits=1, user_api="blas")


@dataclass(frozen=True)
class _Bigrams:
    """Distinct pairs, ordered by `word`."""

    word: Ints
    other: Ints
    count: Floats

    @classmethod
    def counted(cls, words: Ints, others: Ints, weight: Floats) -> "_Bigrams":
        size = int(others.max()) + 1
        pairs, places = distinct(words.astype(np.int64) * size + others)
        return cls(*np.divmod(pairs, size), np.bincount(places, weight))

    def by_class_of_other(self, words: slice, classes: Ints, size: int) -> Floats:
        """A row for each of the words, and a column for each class."""
        rows = slice(*self.word.searchsorted([words.start, words.stop]))
        cells = (self.word[rows] - words.start) * size + classes[self.other[rows]]
        return np.bincount(cells, self.count[rows], (words.stop - words.start) * size).reshape(-1, size)


def learn_classes(counts: TrigramCounts, roles: Ints, wanted: int, passes: int) -> Ints:
    """Each word's class. The words are those of a Vocabulary, and the classes are in order of frequency too.

    Words whose `roles` differ never share a class.
    """
    evidence = counts.count * (counts.support(2) > 0)  # so that no word of one note is placed by what was said of it
    pairs = _Bigrams.counted(np.where(counts.b < len(roles), counts.b, UNKNOWN), counts.w, evidence)
    pairs.count[:] **= _DAMPING
    with one_blas_thread():  # on products this small, more threads would only wait for each other
        return _exchange(pairs, roles, _first_classes(roles, wanted), passes)


def _exchange(right: _Bigrams, roles: Ints, classes: Ints, passes: int) -> Ints:
    size, left = int(classes.max()) + 1, _Bigrams.counted(right.other, right.word, right.count)
    frequency = np.bincount(right.other, right.count, len(classes))
    class_roles = np.full(size, -1)  # END and UNKNOWN stay alone
    class_roles[classes[FIRST_WORD:]] = roles[FIRST_WORD:]
    # Until a word has had its turn, it counts as unknown. So the classes grow from their first words, not from noise.
    placed = np.full(len(classes), UNKNOWN)
    placed[np.unique(classes, return_index=True)[1]] = range(size)
    batches, one_hot = _batches(frequency), np.eye(size)

    for _ in range(passes):
        bigram = np.bincount(placed[right.word] * size + placed[right.other], right.count, size**2).reshape(size, -1)
        for words in batches:
            after, before = (side.by_class_of_other(words, placed, size) for side in (right, left))
            gain = _gain(after, bigram, placed[words]) + _gain(before, bigram.T, placed[words])
            gain[class_roles != roles[words, None]] = -np.inf
            best = _best_with_room(gain, classes[words], np.bincount(classes, minlength=size))
            moved = np.flatnonzero(best != placed[words])
            change = one_hot[best[moved]] - one_hot[placed[words][moved]]
            bigram += change.T @ after[moved] + before[moved].T @ change  # the next pass recounts pairs that both moved
            classes[words] = placed[words] = best

    weight = np.bincount(classes, frequency + 1, size)
    weight[:FIRST_WORD] = np.inf
    return np.argsort(np.argsort(-weight, kind="stable")).astype(np.int32)[classes]


def _first_classes(roles: Ints, wanted: int) -> Ints:
    """Each role gets the classes that its words need. Then the commonest words get one each, as long as any are left.

    A class holds words of one role, so that a board knows from the class how to space a word.
    """
    words, seen = roles[FIRST_WORD:], Counter[int]()
    shares = {role: -(-size // ROOMY_CLASS) for role, size in Counter(words.tolist()).items()}
    for role in words[words & IN_ONE_NOTE == 0].tolist():
        if sum(shares.values()) >= min(wanted, MOST_CLASSES):
            break
        seen[role] += 1
        shares[role] = max(shares[role], seen[role])
    classes, taken = np.arange(len(roles)), FIRST_WORD
    for role, share in shares.items():  # deal the role's words round its classes
        members = FIRST_WORD + np.flatnonzero(words == role)
        classes[members] = taken + np.arange(len(members)) % share
        taken += share
    return classes


def _batches(frequency: Floats) -> list[slice]:
    """Runs of words that move at once, for speed. Each has so little of the text that they hardly disturb another."""
    words = frequency[FIRST_WORD:]
    batch = np.cumsum(words) // (1 + words.sum() / _BATCHES) + np.arange(len(words)) // _MOST_IN_A_BATCH
    starts = FIRST_WORD + np.flatnonzero(np.diff(batch, prepend=-1))
    return [slice(*ends) for ends in pairwise([*starts.tolist(), len(frequency)])]


def _gain(neighbours: Floats, bigram: Floats, own: Ints) -> Floats:
    """By word and class, what the likelihood gains on one side if the word leaves its `own` class and joins that one.

    `neighbours` has each word's counts by its neighbour's class, which are added to one row of `bigram`.
    """
    bigram, totals = np.maximum(bigram, 0) + _PRIOR, neighbours.sum(axis=1, keepdims=True)
    class_totals = bigram.sum(axis=1)

    # Most counts are small. Their slopes are nearly alike, so one product of matrices adds them all up.
    is_small = neighbours <= _SMALL_COUNT
    gain = (neighbours * is_small) @ _slope(bigram.T, 1) - totals * _slope(class_totals, totals)
    words, others = np.nonzero(~is_small)
    if len(words):
        large, starts = neighbours[words, others, None], np.flatnonzero(np.diff(words, prepend=-1))
        gain[words[starts]] += np.add.reduceat(large * _slope(bigram.T[others], large), starts)

    without = np.maximum(bigram[own] - neighbours, _PRIOR)
    staying = neighbours * _slope(without, np.where(is_small, 1, neighbours))
    leaving = totals * _slope(without.sum(axis=1, keepdims=True), totals)
    gain[np.arange(len(own)), own] = staying.sum(axis=1) - leaving[:, 0]
    return np.asarray(gain)


def _slope(count: Floats, added: Floats | int) -> Floats:
    """The mean slope of x log x - x from `count` to `count + added`, taken a little before the middle."""
    return np.asarray(np.log(count + 0.45 * added))


def _best_with_room(gain: Floats, own: Ints, sizes: Ints) -> Ints:
    """Each word's best class, unless that would overfill it, or empty the word's own."""
    words, room = np.arange(len(own)), MAX_CLASS_WORDS - sizes
    staying = gain[words, own] + 1e-6  # a margin, so that rounding decides nothing
    gain[:, room <= 0] = -np.inf
    gain[words, own] = staying
    best: Ints = gain.round(6).argmax(axis=1)
    for emptied in np.flatnonzero(np.bincount(own[best != own], minlength=len(sizes)) == sizes):
        best[np.argmax(own == emptied)] = emptied
    for crowded in np.flatnonzero(np.bincount(best[best != own], minlength=len(room)) > room):
        late = np.flatnonzero((best == crowded) & (best != own))[room[crowded] :]
        best[late] = own[late]
    return best


_MOST_HALVINGS = 5


@dataclass(frozen=True)
class Bands:
    """P(word | class) as a few bands of equally likely words."""

    band_of_word: Ints
    class_of_band: Ints
    shares: Ints
    """Each band's 256ths of its class."""

    @property
    def size(self) -> int:
        return BAND_BYTES * len(self.shares)

    @cached_property
    def probability(self) -> Floats:
        """Of each word within its class."""
        return np.asarray(self.shares / 256 / np.bincount(self.band_of_word))[self.band_of_word]

    def by_class(self) -> list[list[tuple[Ints, int]]]:
        """Each class's bands, likeliest words first: their words, and their 256ths.

        Words are numbered by frequency, and keep that order within a band, since a board finds low ranks soonest.
        """
        sizes = np.bincount(self.band_of_word)
        words = np.split(np.argsort(self.band_of_word, kind="stable"), np.cumsum(sizes)[:-1])
        classes: list[list[tuple[Ints, int]]] = [[] for _ in range(self.class_of_band[-1] + 1)]
        for band in np.argsort(-self.shares / sizes, kind="stable").tolist():
            classes[self.class_of_band[band]].append((words[band], int(self.shares[band])))
        return classes


def fit_bands(weight: Floats, classes: Ints, multiplier: float) -> Bands:
    """Cut each band in two where that gains most, if the gain pays for a band's bytes."""
    ranked = np.lexsort((-weight, classes))
    total = np.r_[0, np.cumsum(weight[ranked])]
    places = np.arange(len(ranked))

    def log_likelihood(start: Ints, end: Ints) -> Floats:
        mass = total[end] - total[start]
        return np.asarray(mass * np.log(np.maximum(mass, 1e-9) / np.maximum(end - start, 1)))

    edges = np.r_[0, np.cumsum(np.bincount(classes))]
    for _ in range(_MOST_HALVINGS):
        start, end = np.repeat(edges[:-1], np.diff(edges)), np.repeat(edges[1:], np.diff(edges))
        gain = log_likelihood(start, places) + log_likelihood(places, end) - log_likelihood(start, end)
        best = np.repeat(np.maximum.reduceat(gain, edges[:-1]), np.diff(edges))
        cuts = np.flatnonzero((gain == best) & (gain > BAND_BYTES * multiplier))
        edges = np.union1d(edges, cuts[np.diff(start[cuts], prepend=-1) > 0])
    band_of_word = np.empty_like(ranked)
    band_of_word[ranked] = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
    class_of_band = classes[ranked[edges[:-1]]]
    return Bands(band_of_word, class_of_band, in_256ths(np.diff(total[edges]), class_of_band))


def in_256ths(mass: Floats, classes: Ints | None = None) -> Ints:
    """Share out 256 within each of the sorted `classes`, or among all, by the largest remainder method.

    Every mass gets at least one, at the cost of the largest.
    """
    classes = np.zeros(len(mass), np.int64) if classes is None else classes
    ideal = 256 * mass / np.bincount(classes, mass)[classes]
    shares: Ints = np.maximum(1, np.floor(ideal)).astype(np.int64)
    lacking, first = 256 - np.bincount(classes, shares).astype(np.int64), classes.searchsorted(classes)
    shares[np.lexsort((shares - ideal, classes))] += np.arange(len(mass)) - first < lacking[classes]
    for taken in range(-lacking.min()):
        shares[np.lexsort((-shares, classes))[np.unique(first)]] -= -lacking > taken
    return shares
