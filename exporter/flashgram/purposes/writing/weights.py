"""How often each joint and each phrase is drawn."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from flashgram.fit.arrays import Floats
from flashgram.fit.bands import in_256ths
from flashgram.image.phrases import ALL_JOINTS, Joint, PhraseTable
from flashgram.purposes.writing import cuts
from flashgram.purposes.writing.cuts import FIRST_LOOSE, Offer

_GOOD_PERIOD, _LEAST_PERIOD = 800, 200
"""No sentence should come more often than once in so many. Below the second, the word tables write the rest."""
_LOOSE_WEIGHT = 0.25
"""A sentence from a loose joint makes sense about half as often, so such joints are there for variety alone."""
_LONG_PHRASE = 5
_ROUNDS = 50


def weighed(tables: Mapping[cuts.Joint, tuple[list[Offer], list[Offer]]], shares: Sequence[float]) -> list[Joint]:
    """Each source gets its share, and in it each phrase of a strict joint about as much as any other, but no sentence
    too much."""
    if not tables:
        return []
    joints = [Joint(0, _table(openers), _table(endings)) for openers, endings in tables.values()]
    sources = [joint.source for joint in tables]
    periods = _periods(joints)
    wanted = (np.take(shares, sources) / sum(shares) if shares else 1) * min(1, periods.sum() / _LEAST_PERIOD)
    most = periods * np.maximum(1 / _GOOD_PERIOD, wanted / np.bincount(sources, periods)[sources])
    weights = np.sqrt(periods) * [1 if joint.looseness < FIRST_LOOSE else _LOOSE_WEIGHT for joint in tables]
    for _ in range(_ROUNDS):  # what the limit takes from some joints goes to the others of their source
        weights = np.minimum(most, weights * wanted / np.bincount(sources, weights)[sources])
    edges = (weights.cumsum() * (ALL_JOINTS - len(joints))).round().astype(np.int64)
    parts = np.minimum(np.diff(edges, prepend=0) + 1, ALL_JOINTS - 1)
    return [joint._replace(weight=part) for joint, part in zip(joints, parts.tolist(), strict=True)]


def are_enough(joints: Sequence[Joint]) -> bool:
    return bool(_periods(joints).sum() >= _GOOD_PERIOD)


def _periods(joints: Sequence[Joint]) -> Floats:
    """In how many draws of each joint its likeliest sentence comes once."""
    return np.array([256 / _most(joint.openers) * 256 / _most(joint.endings) for joint in joints])


def _most(table: PhraseTable) -> int:
    return max(weight for _, weight in table)


def _table(offers: list[Offer]) -> PhraseTable:
    weights = _weights(tuple(offer.length for offer in offers))
    return [(offer.words, weight) for offer, weight in zip(offers, weights, strict=True)]


@lru_cache(1 << 12)
def _weights(lengths: tuple[int, ...]) -> list[int]:
    """Short phrases are there for narrow displays, and are seldom drawn otherwise."""
    return list(in_256ths(np.minimum(lengths, _LONG_PHRASE) ** 2 + 1.0).tolist())
