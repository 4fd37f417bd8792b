"""Choose the phrases that a model stores, group them into joints, and say how often each is drawn.

A joint is a table of openers and a table of endings, all cut at the same kind of place. Each opener makes a sentence
with each ending.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from flashgram.fit.arrays import Floats
from flashgram.fit.bands import in_256ths
from flashgram.image.layout import PHRASE_TOKENS
from flashgram.image.phrases import ALL_JOINTS, Joint, Phrase, PhraseTable
from flashgram.purposes.writing.cuts import Offer

_LEAST_SENTENCES = 4
"""A joint that makes fewer is not worth its bytes."""
_MOST_IN_A_TABLE = 48
_ENOUGH_SENTENCES = 200
"""If all joints together make fewer, doubtful phrases are stored too. If that is not enough, word tables help out."""
_LOOSE_WEIGHT = 0.5
"""A sentence from a loose joint makes sense about half as often as one from a strict joint, so it is drawn less."""


class _Group(NamedTuple):
    """The phrases of one joint, the best first."""

    openers: list[Offer]
    endings: list[Offer]
    source: int
    is_loose: bool

    @property
    def sentences(self) -> int:
        return len(self.openers) * len(self.endings)


def ranked(
    offers: list[Offer], rarity: Sequence[float], sentences: Iterable[Phrase], is_word: Sequence[bool]
) -> list[Offer]:
    """Each phrase that has partners once, long ones of common words first. `rarity` is what a word costs, by its id.

    No sentence of the text can be read off the result: neither from one phrase, nor from two that meet or overlap.
    """

    def bare(phrase: Phrase) -> Phrase:
        return tuple(filter(is_word.__getitem__, phrase))

    sides = {(offer.kinds[1], offer.is_ending) for offer in offers}
    offers = [offer for offer in offers if (offer.kinds[1], not offer.is_ending) in sides]
    offers.sort(
        key=lambda offer: (offer.is_doubtful, round(sum(map(rarity.__getitem__, offer.words)), 6) - offer.length)
    )
    short = (
        bare(words) for words in {*sentences, *(offer.sentence for offer in offers)} if len(words) < 3 * PHRASE_TOKENS
    )
    other_halves = _other_halves(short, {bare(offer.words) for offer in offers})
    chosen, stored = dict[tuple[Phrase, bool], Offer](), set[Phrase]({()})
    for offer in offers:
        halves = other_halves[words := bare(offer.words)]
        if words not in halves and stored.isdisjoint(halves):
            stored.add(words)
            chosen.setdefault((words, offer.is_ending, offer.kinds[1]), offer)
    return list(chosen.values())


def _other_halves(sentences: Iterable[Phrase], phrases: set[Phrase]) -> dict[Phrase, set[Phrase]]:
    """For each of the phrases, those that would cover a whole sentence together with it."""
    halves = defaultdict(set)
    for words in sentences:
        earliest = max(0, len(words) - PHRASE_TOKENS)
        for size in range(earliest, min(len(words), PHRASE_TOKENS) + 1):
            if words[:size] in phrases:
                for at in range(earliest, size + 1):
                    halves[words[:size]].add(words[at:])
                    halves[words[at:]].add(words[:size])
    return halves


def best_joints(
    offers: list[Offer], sources: Sequence[int], shares: Sequence[float], fits: Callable[[list[Joint]], bool]
) -> list[Joint]:
    """From as many of the ranked offers as `fits` allows. `sources` has each note's, and `shares` each source's."""

    def is_too_many(count: int) -> bool:
        tables = (
            [[(offer.words, 0) for offer in side] for side in group[:2]] for group in _groups(offers[:count], sources)
        )
        return not fits([Joint(0, *both) for both in tables])

    count = sum(not offer.is_doubtful for offer in offers)
    if sum(group.sentences for group in _groups(offers[:count], sources)) < _ENOUGH_SENTENCES:
        count = len(offers)
    if is_too_many(count):
        count = bisect_left(range(count), True, 1, key=is_too_many) - 1
    groups = list(_groups(offers[:count], sources))
    return _weighed(groups, shares) if groups else []


def _groups(offers: list[Offer], sources: Sequence[int]) -> Iterator[_Group]:
    """A phrase goes to a strict joint if it finds partners there, and else to a loose one."""
    for is_loose in (False, True):
        by_kind = defaultdict[tuple[int, Hashable], tuple[list[Offer], list[Offer]]](lambda: ([], []))
        for offer in offers:
            by_kind[sources[offer.note], offer.kinds[is_loose]][offer.is_ending].append(offer)
        taken = set()
        for (source, _), (openers, endings) in by_kind.items():
            most = min(_MOST_IN_A_TABLE, 4 * len(openers), 4 * len(endings))
            group = _Group(openers[:most], endings[:most], source, is_loose)
            if group.sentences >= _LEAST_SENTENCES:
                taken.update(map(id, group.openers + group.endings))
                yield group
        offers = [offer for offer in offers if id(offer) not in taken]


def _weighed(groups: list[_Group], shares: Sequence[float]) -> list[Joint]:
    """A joint is drawn in proportion to the sentences that it makes, within the share of its source."""
    weights = np.array([(_weights(group.openers).sum() * _weights(group.endings).sum()) ** 0.75 for group in groups])
    weights *= [_LOOSE_WEIGHT if group.is_loose else 1 for group in groups]
    sources = [group.source for group in groups]
    weights *= np.take(shares or [1], sources) / np.bincount(sources, weights)[sources]
    weights *= min(1, sum(group.sentences for group in groups) / _ENOUGH_SENTENCES) / weights.sum()
    edges = (weights.cumsum() * (ALL_JOINTS - len(groups))).round().astype(np.int64)
    parts = np.minimum(np.diff(edges, prepend=0) + 1, ALL_JOINTS - 1).tolist()
    return [
        Joint(part, _table(group.openers), _table(group.endings)) for part, group in zip(parts, groups, strict=True)
    ]


def _table(offers: list[Offer]) -> PhraseTable:
    return list(zip([offer.words for offer in offers], in_256ths(_weights(offers)).tolist(), strict=True))


def _weights(offers: list[Offer]) -> Floats:
    """A longer phrase says more, so it is drawn more often."""
    return np.array([offer.length for offer in offers], np.float64)
