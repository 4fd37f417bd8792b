"""P(word | class) as a few bands of equally likely words."""

from dataclasses import dataclass

import numpy as np

from flashgram.fit.counts import Floats, Ints
from flashgram.image.writer import BAND_BYTES

_MOST_BANDS = 24


@dataclass(frozen=True)
class Bands:
    members: list[Ints]
    """Each class's words by rank."""
    bands: list[list[tuple[int, int]]]
    """Each class's bands: how many words, and their 256ths together."""
    probability: Floats
    """Of each word within its class."""

    @property
    def size(self) -> int:
        return BAND_BYTES * sum(map(len, self.bands))


def fit_bands(weight: Floats, classes: Ints, price: float) -> Bands:
    members: list[Ints] = []
    bands, probability = [], np.empty(len(weight))
    for words in np.split(np.lexsort((-weight, classes)), np.cumsum(np.bincount(classes))[:-1]):
        runs = np.split(words, _cuts(weight[words], BAND_BYTES * price))
        shares = _in_256ths(np.array([weight[run].sum() for run in runs]))
        ordered = sorted(zip(runs, shares.tolist(), strict=True), key=lambda band: -band[1] / len(band[0]))
        for run, share in ordered:
            probability[run] = share / 256 / len(run)
        # Words are numbered by frequency, and a board finds low ranks soonest.
        members.append(np.concatenate([np.sort(run) for run, _ in ordered]))
        bands.append([(len(run), share) for run, share in ordered])
    return Bands(members, bands, probability)


def _cuts(weight: Floats, least_gain: float) -> list[int]:
    """Halve bands where the likelihood, sum of weight * log(weight / words) over the bands, gains most."""
    total = np.r_[0, np.cumsum(weight)]

    def likelihood(start: Ints | int, end: Ints | int) -> Floats:
        mass = total[end] - total[start]
        return np.asarray(mass * np.log(mass / (end - start)))

    edges = np.array([0, len(weight)])
    inner = np.arange(1, len(weight))
    while len(inner) and len(edges) <= _MOST_BANDS:
        place = np.searchsorted(edges, inner)
        start, end = edges[place - 1], edges[place]
        gain = likelihood(start, inner) + likelihood(inner, end) - likelihood(start, end)
        if gain.max() <= least_gain:
            break
        cut = inner[gain.argmax()]
        edges, inner = np.sort(np.append(edges, cut)), inner[inner != cut]
    return list(edges[1:-1].tolist())


def _in_256ths(mass: Floats) -> Ints:
    ideal = 256 * mass / mass.sum()
    shares: Ints = np.maximum(1, np.floor(ideal)).astype(np.int64)
    while (lacking := 256 - shares.sum()) != 0:
        if lacking > 0:
            shares[(ideal - shares).argmax()] += 1
        else:
            shares[shares.argmax()] -= 1
    return shares
