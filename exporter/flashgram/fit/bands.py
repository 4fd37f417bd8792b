"""P(word | class) as a few bands of equally likely words: a piecewise constant fit, by binary segmentation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from flashgram.fit.arrays import Floats, Ints
from flashgram.image.writer import BAND_BYTES

_MOST_HALVINGS = 5


@dataclass(frozen=True)
class Bands:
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
