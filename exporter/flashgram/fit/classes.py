"""Word classes by the exchange algorithm: move each word to the class that makes the class bigram likeliest."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from flashgram.corpus.corpus import FIRST_WORD
from flashgram.corpus.prose import Role
from flashgram.fit.counts import Counts, Floats, Ints, distinct
from flashgram.image.layout import MAX_CLASS_WORDS, MAX_CLASSES

_PRIOR = 0.5  # on each pair of classes, so that a rare word is not ruled by one empty cell
_BATCHES, _MOST_IN_A_BATCH = 200, 256
_ROOMY_CLASS = 220


@dataclass(frozen=True)
class _Neighbours:
    """Bigrams ordered by one of their words."""

    word: Ints
    other: Ints
    count: Floats

    def of(self, first: int, end: int) -> "_Neighbours":
        rows = slice(*np.searchsorted(self.word, [first, end]))
        return _Neighbours(self.word[rows], self.other[rows], self.count[rows])


def first_classes(roles: Ints, wanted: int) -> Ints:
    """A start for words in order of frequency, END and UNKNOWN first: deal each role's words round its classes.

    A class holds words of one role, so that a board knows from the class how to space a word.
    """
    words = roles[FIRST_WORD:]
    shares = {
        role: max(-(-int(size) // _ROOMY_CLASS), int((words[: wanted // 3] == role).sum()))
        for role, size in zip(*np.unique(words, return_counts=True), strict=True)
    }
    plain = [role for role in shares if not role & Role.PUNCTUATION] or list(shares)
    commonest = max(plain, key=lambda role: (words == role).sum())
    spare = min(wanted, MAX_CLASSES - FIRST_WORD) - sum(shares.values())
    shares[commonest] = max(shares[commonest] + spare, -(-int((words == commonest).sum()) // _ROOMY_CLASS))
    classes = np.arange(len(roles))
    taken = FIRST_WORD
    for role, share in shares.items():
        members = FIRST_WORD + np.flatnonzero(words == role)
        classes[members] = taken + np.arange(len(members)) % share
        taken += min(share, len(members))
    return classes


def exchange(counts: Counts, roles: Ints, start: Ints, passes: int) -> Ints:
    """Improve the classes, and number them by frequency. Words of little weight move in batches, for speed."""
    classes, size = start.copy(), int(start.max()) + 1
    pairs, places = distinct(counts.b.astype(np.int64) << 32 | counts.w)
    before, after, count = pairs >> 32, pairs & 0xFFFFFFFF, np.bincount(places, counts.count)
    by_after = np.argsort(after, kind="stable")
    right, left = _Neighbours(before, after, count), _Neighbours(after[by_after], before[by_after], count[by_after])
    frequency = np.bincount(after, count, len(classes))
    class_roles = np.full(size, -1)
    class_roles[classes[FIRST_WORD:]] = roles[FIRST_WORD:]
    bigram = np.bincount(classes[before] * size + classes[after], count, size * size).reshape(size, size) + _PRIOR

    for _ in range(passes):
        for first, end in _batches(frequency):
            own, rights, lefts = classes[first:end].copy(), right.of(first, end), left.of(first, end)
            gain = _gain(bigram.T, rights, classes, first, end) + _gain(bigram, lefts, classes, first, end)
            gain[class_roles != roles[first:end, None]] = -np.inf
            moved = _within_room(gain, own, MAX_CLASS_WORDS - np.bincount(classes, minlength=size))
            if (moved != own).any():
                outer = (lefts.other < first) | (lefts.other >= end)
                b, w = np.r_[rights.word, lefts.other[outer]], np.r_[rights.other, lefts.word[outer]]
                touched = np.r_[rights.count, lefts.count[outer]]
                np.subtract.at(bigram.ravel(), classes[b] * size + classes[w], touched)
                classes[first:end] = moved
                np.add.at(bigram.ravel(), classes[b] * size + classes[w], touched)

    weight = np.bincount(classes, frequency + 1, size)
    weight[:FIRST_WORD] = np.inf
    numbers: Ints = np.argsort(np.argsort(-weight, kind="stable"))
    return numbers[classes]


def _batches(frequency: Floats) -> list[tuple[int, int]]:
    words = frequency[FIRST_WORD:]
    batch = np.cumsum(words) // (1 + words.sum() / _BATCHES) + np.arange(len(words)) // _MOST_IN_A_BATCH
    return list(pairwise([*(FIRST_WORD + np.flatnonzero(np.diff(batch, prepend=-1))).tolist(), len(frequency)]))


def _gain(bigram: Floats, neighbours: _Neighbours, classes: Ints, first: int, end: int) -> Floats:
    """What each word adds on one side, in each class, to sum N(c, d) log N(c, d) - sum N(c) log N(c).

    `bigram` has the neighbour's class first.
    """
    size, own = len(bigram), classes[first:end]
    beside = np.bincount(
        (neighbours.word - first) * size + classes[neighbours.other], neighbours.count, (end - first) * size
    )
    words, others = np.divmod(cells := np.flatnonzero(beside), size)
    gain = -_growth(np.tile(bigram.sum(axis=0), (end - first, 1)), beside.reshape(-1, size).sum(axis=1), own)
    seen, starts = np.unique(words, return_index=True)
    if len(seen):
        gain[seen] += np.add.reduceat(_growth(bigram[others], beside[cells], own[words]), starts)
    return gain


def _growth(rows: Floats, added: Floats, own: Ints) -> Floats:
    """The rise of x log x in each cell from adding a word's count, which its own class first gives up."""
    cells = np.arange(len(rows)), own
    rows[cells] = np.maximum(rows[cells] - added, _PRIOR)
    grown = rows + added[:, None]
    return np.asarray(grown * np.log(grown) - rows * np.log(rows))


def _within_room(gain: Floats, own: Ints, room: Ints) -> Ints:
    words = np.arange(len(own))
    staying = gain[words, own] + 1e-6  # a margin, so that rounding decides nothing
    gain[:, room <= 0] = -np.inf
    gain[words, own] = staying
    best: Ints = gain.round(6).argmax(axis=1)
    for crowded in np.flatnonzero(np.bincount(best[best != own], minlength=len(room)) > room):
        late = np.flatnonzero((best == crowded) & (best != own))[room[crowded] :]
        best[late] = own[late]
    return best
