"""Word classes by the exchange algorithm: move each word to the class that makes the class bigram likeliest."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from flashgram.fit.counts import Floats, Ints, distinct
from flashgram.image.layout import MAX_CLASS_WORDS, MAX_CLASSES
from flashgram.text.corpus.corpus import FIRST_WORD
from flashgram.text.corpus.prose import Role

MOST_CLASSES = MAX_CLASSES - FIRST_WORD
_PRIOR = 0.5  # on each pair of classes, so that a rare word is not ruled by one empty cell
_BATCHES, _MOST_IN_A_BATCH = 200, 256
_ROOMY_CLASS = 220
_MERGES_AT_ONCE = 16


@dataclass(frozen=True)
class Bigrams:
    """Distinct pairs, ordered by `word`."""

    word: Ints
    other: Ints
    count: Floats

    @classmethod
    def counted(cls, before: Ints, after: Ints, weight: Floats) -> "Bigrams":
        pairs, places = distinct(before.astype(np.int64) << 32 | after)
        return cls(pairs >> 32, pairs & 0xFFFFFFFF, np.bincount(places, weight))

    def of(self, first: int, end: int) -> "Bigrams":
        rows = slice(*np.searchsorted(self.word, [first, end]))
        return Bigrams(self.word[rows], self.other[rows], self.count[rows])

    def of_classes(self, classes: Ints) -> Floats:
        size = int(classes.max()) + 1
        return (
            np.bincount(classes[self.word] * size + classes[self.other], self.count, size * size).reshape(size, size)
            + _PRIOR
        )


def learn_classes(bigrams: Bigrams, roles: Ints, wanted: int, passes: int, overshoot: float) -> Ints:
    """Exchange alone sticks in a poorer optimum than exchange among `overshoot` times the classes, then merging."""
    classes = first_classes(roles, wanted)
    if int(overshoot * wanted) > wanted:
        many = exchange(bigrams, roles, first_classes(roles, int(overshoot * wanted)), 3)
        classes = _merged(bigrams, roles, many, int(classes.max()) + 1)
    return exchange(bigrams, roles, classes, passes)


def first_classes(roles: Ints, wanted: int) -> Ints:
    """A start for words in order of frequency, END and UNKNOWN first: deal each role's words round its classes.

    A class holds words of one role, so that a board knows from the class how to space a word.
    """
    words = roles[FIRST_WORD:]
    sizes = Counter(words.tolist())
    shares = {role: -(-size // _ROOMY_CLASS) for role, size in sizes.items()}
    commonest = max(sizes, key=lambda role: (not role & Role.PUNCTUATION, sizes[role]))
    spare = max(0, min(wanted, MOST_CLASSES) - sum(shares.values()))
    early = Counter(words[: wanted // 3].tolist())  # punctuation this frequent deserves classes of its own
    for role in sorted(shares.keys() - {commonest}):
        extra = min(spare, max(0, early[role] - shares[role]))
        shares[role], spare = shares[role] + extra, spare - extra
    shares[commonest] += spare
    classes = np.arange(len(roles))
    taken = FIRST_WORD
    for role, share in shares.items():
        members = FIRST_WORD + np.flatnonzero(words == role)
        classes[members] = taken + np.arange(len(members)) % share
        taken += min(share, len(members))
    return classes


def exchange(right: Bigrams, roles: Ints, start: Ints, passes: int) -> Ints:
    """Improve the classes, and number them by frequency. Words of little weight move in batches, for speed."""
    classes, size = start.copy(), int(start.max()) + 1
    left = Bigrams.counted(right.other, right.word, right.count)
    frequency = np.bincount(right.other, right.count, len(classes))
    class_roles, bigram = _class_roles(classes, roles), right.of_classes(classes)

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
    return np.argsort(np.argsort(-weight, kind="stable")).astype(np.int32)[classes]


def _class_roles(classes: Ints, roles: Ints) -> Ints:
    """END and UNKNOWN get roles that nothing shares."""
    class_roles = -1 - np.arange(classes.max() + 1)
    class_roles[classes[FIRST_WORD:]] = roles[FIRST_WORD:]
    return class_roles


def _merged(bigrams: Bigrams, roles: Ints, classes: Ints, wanted: int) -> Ints:
    """Merge the classes that lose least likelihood by it, as Brown clustering does, a few pairs at a time."""
    while (surplus := int(classes.max()) + 1 - wanted) > 0:
        bigram, sizes, class_roles = bigrams.of_classes(classes), np.bincount(classes), _class_roles(classes, roles)
        loss = _merging_loss(bigram) + _merging_loss(bigram.T)
        barred = (class_roles[:, None] != class_roles) | (sizes[:, None] + sizes > MAX_CLASS_WORDS)
        loss[barred | np.tri(len(loss), dtype=bool)] = np.inf
        if np.isinf(loss.min()):
            break
        target = np.arange(len(loss))
        for _ in range(min(surplus, 1 + surplus // 8, _MERGES_AT_ONCE)):
            if np.isfinite(loss.min()):
                pair = list(divmod(int(loss.round(6).argmin()), len(loss)))
                target[pair[1]] = pair[0]
                loss[pair], loss[:, pair] = np.inf, np.inf
        classes = np.unique(target, return_inverse=True)[1][classes]
    return classes


def _merging_loss(bigram: Floats) -> Floats:
    """What the likelihood loses on one side when two rows become one; above the diagonal."""

    def likelihood(rows: Floats) -> Floats:
        totals = rows.sum(axis=1)
        return np.asarray((rows * np.log(rows)).sum(axis=1) - totals * np.log(totals))

    apart, loss = likelihood(bigram), np.zeros(bigram.shape)
    for i, row in enumerate(bigram[:-1]):
        loss[i, i + 1 :] = apart[i] + apart[i + 1 :] - likelihood(row + bigram[i + 1 :])
    return loss


def _batches(frequency: Floats) -> list[tuple[int, int]]:
    words = frequency[FIRST_WORD:]
    batch = np.cumsum(words) // (1 + words.sum() / _BATCHES) + np.arange(len(words)) // _MOST_IN_A_BATCH
    return list(pairwise([*(FIRST_WORD + np.flatnonzero(np.diff(batch, prepend=-1))).tolist(), len(frequency)]))


def _gain(bigram: Floats, neighbours: Bigrams, classes: Ints, first: int, end: int) -> Floats:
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
