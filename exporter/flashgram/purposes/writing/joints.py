"""Choose the phrases that a model stores, group them into joints, and say how often each is drawn.

A joint is a table of openers and a table of endings, all cut at the same kind of place. Each opener makes a sentence
with each ending.
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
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
_PARTNER_GAIN = 2
"""A phrase ranks by the IDF of its words, less this for each nat of the number of phrases that it could join."""
_SIZE_POWER = 0.75
"""At 1 every sentence is as likely as any other, and large joints crowd out the rest. At 0.5 small ones repeat."""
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


def ranked(offers: list[Offer], rarity: Sequence[float], languages: Sequence[Hashable]) -> list[Offer]:
    """Each phrase that has partners, the best first. `rarity` is by a word's id, and `languages` by note.

    A rare word takes bytes to spell and seldom suits another sentence, so phrases of common words come first. But
    the languages take turns, and so do the lengths: long phrases get most turns, and a narrow display needs the rest.
    """
    unique = {(offer.words, offer.is_ending, offer.kinds[1]): offer for offer in reversed(offers)}.values()
    sides = Counter((offer.kinds[1], offer.is_ending) for offer in unique)

    def cost(offer: Offer) -> float:
        partners = sides[offer.kinds[1], not offer.is_ending]
        return round(
            sum(map(rarity.__getitem__, offer.words)) - _PARTNER_GAIN * math.log(min(partners, _MOST_IN_A_TABLE)), 6
        )

    offers = sorted((offer for offer in unique if sides[offer.kinds[1], not offer.is_ending]), key=cost)
    per_language, seen = Counter(languages[offer.note] for offer in offers), Counter[Hashable]()

    def turn(offer: Offer) -> tuple[bool, float]:
        seen[peers := (offer.length, offer.is_ending, offer.is_doubtful, languages[offer.note])] += 1
        return offer.is_doubtful, seen[peers] / offer.length**2 / per_language[languages[offer.note]]

    return sorted(offers, key=turn)


def without_whole_sentences(
    offers: list[Offer], sentences: Iterable[Phrase], is_word: Sequence[bool]
) -> Iterator[Offer]:
    """Leaves out each phrase that is a sentence of the text, or that makes one whole with an earlier phrase.

    Only words count: whoever reads the phrases is not put off by a comma, or by two of them being openers.
    """

    def bare(phrase: Phrase) -> Phrase:
        return tuple(filter(is_word.__getitem__, phrase))

    short = (words for words in {*sentences, *(offer.sentence for offer in offers)} if len(words) < 3 * PHRASE_TOKENS)
    other_halves = _other_halves(map(bare, short), {bare(offer.words) for offer in offers})
    stored: set[Phrase] = {()}
    for offer in offers:
        halves = other_halves[words := bare(offer.words)]
        if words not in halves and stored.isdisjoint(halves):
            stored.add(words)
            yield offer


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

    def is_too_many(size: int) -> bool:
        tables = (
            [[(offer.words, 0) for offer in side] for side in group[:2]] for group in _groups(offers[:size], sources)
        )
        return not fits([Joint(0, *both) for both in tables])

    size = sum(not offer.is_doubtful for offer in offers)
    if sum(group.sentences for group in _groups(offers[:size], sources)) < _ENOUGH_SENTENCES:
        size = len(offers)
    if is_too_many(size):
        size = bisect_left(range(size), True, 1, key=is_too_many) - 1
    groups = list(_groups(offers[:size], sources))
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
    """Each source gets its share. Within that, a joint that makes more sentences is drawn more often."""
    weights = (
        np.array([_lengths(group.openers).sum() * _lengths(group.endings).sum() for group in groups]) ** _SIZE_POWER
    )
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
    return list(zip([offer.words for offer in offers], in_256ths(_lengths(offers)).tolist(), strict=True))


def _lengths(offers: list[Offer]) -> Floats:
    """A longer phrase says more, so it is drawn more often."""
    return np.array([offer.length for offer in offers], np.float64)
