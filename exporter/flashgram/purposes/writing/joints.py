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

from flashgram.fit.bands import in_256ths
from flashgram.image.layout import PHRASE_TOKENS
from flashgram.image.phrases import ALL_JOINTS, Joint, Phrase, PhraseTable
from flashgram.purposes.writing.cuts import Offer

_LEAST_SENTENCES = 4
"""A joint that makes fewer is not worth its bytes."""
_MOST_IN_A_TABLE = 48
_ENOUGH_SENTENCES = 400
"""If all joints together make fewer, doubtful phrases are stored too. If that is not enough, word tables help out."""
_PARTNER_GAIN = 2
"""A phrase ranks by the IDF of its words, less this for each nat of the number of phrases that it could join."""
_SIZE_POWER = 0.75
"""At 1 every sentence is as likely as any other, and large joints crowd out the rest. At 0.5 small ones repeat."""
_LOOSE_WEIGHT = 0.5
"""A sentence from a loose joint has a fault more often than one from a strict joint, so it is drawn less."""


class _Group(NamedTuple):
    """The phrases of one joint, the best first."""

    openers: list[Offer]
    endings: list[Offer]
    source: int
    is_loose: bool


def ranked(offers: list[Offer], rarity: Sequence[float], languages: Sequence[Hashable]) -> list[Offer]:
    """Each phrase that has partners, the best first. `rarity` is by a word's id, and `languages` by note.

    A rare word takes bytes to spell and seldom suits another sentence, so phrases of common words come first. But
    the languages take turns, and so do the lengths: long phrases get most turns, and a narrow display needs the rest.
    """
    unique = {(offer.words, offer.is_ending, offer.kinds[1]): offer for offer in reversed(offers)}.values()
    sides = Counter((offer.kinds[1], offer.is_ending) for offer in unique)

    def cost(offer: Offer) -> float:
        partners = min(sides[offer.kinds[1], not offer.is_ending], _MOST_IN_A_TABLE)
        return round(sum(map(rarity.__getitem__, offer.words)) - _PARTNER_GAIN * math.log(partners), 6)

    offers = sorted((offer for offer in unique if sides[offer.kinds[1], not offer.is_ending]), key=cost)
    per_language, seen = Counter(languages[offer.note] for offer in offers), Counter[Hashable]()

    def turn(offer: Offer) -> tuple[bool, float]:
        seen[peers := (offer.length, offer.is_ending, offer.is_doubtful, languages[offer.note])] += 1
        return offer.is_doubtful, seen[peers] / offer.length**2 / per_language[languages[offer.note]]

    return sorted(offers, key=turn)


def without_whole_sentences(
    offers: list[Offer], sentences: Iterable[Phrase], is_word: Sequence[bool]
) -> Iterator[Offer]:
    """Leaves out each phrase that would make a sentence whole: alone, or with an earlier one that it meets.

    Only words count, because whoever reads the phrases is not put off by a comma.
    """

    def bare(phrase: Phrase) -> Phrase:
        return tuple(filter(is_word.__getitem__, phrase))

    offered, other_halves = {bare(offer.words) for offer in offers}, defaultdict(set)
    for words in (bare(sentence) for sentence in sentences if len(sentence) < 3 * PHRASE_TOKENS):
        for start in offered.intersection(words[:size] for size in range(PHRASE_TOKENS + 1)):
            for end in (words[at:] for at in range(max(0, len(words) - PHRASE_TOKENS), len(start) + 1)):
                other_halves[start].add(end)
                other_halves[end].add(start)
    stored: set[Phrase] = {()}
    for offer in offers:
        if (words := bare(offer.words)) not in other_halves[words] and stored.isdisjoint(other_halves[words]):
            stored.add(words)
            yield offer


def best_joints(
    offers: list[Offer],
    sources: Sequence[int],
    shares: Sequence[float],
    spare_bytes: Callable[[list[Phrase], int], int],
) -> list[Joint]:
    """As many of the ranked offers as fit. `sources` has each note's source, and `shares` each source's share."""

    def is_too_many(size: int) -> bool:
        groups = list(_groups(offers[:size], sources))
        phrases = [offer.words for group in groups for offer in group.openers + group.endings]
        return spare_bytes(phrases, len(groups)) < 0

    size = sum(not offer.is_doubtful for offer in offers)
    if _sentences(_groups(offers[:size], sources)) < _ENOUGH_SENTENCES:
        size = len(offers)
    size = bisect_left(range(size + 1), True, 1, key=is_too_many) - 1
    groups = list(_groups(offers[:size], sources))
    return _weighed(groups, shares) if groups else []


def _groups(offers: list[Offer], sources: Sequence[int]) -> Iterator[_Group]:
    """A phrase goes to a strict joint if it finds partners there, and else to a loose one."""
    for is_loose in (False, True):
        by_kind = defaultdict[tuple[int, Hashable], tuple[list[Offer], list[Offer]]](lambda: ([], []))
        for offer in offers:
            by_kind[sources[offer.note], offer.kinds[is_loose]][offer.is_ending].append(offer)
        taken = set[int]()
        for (source, _), (openers, endings) in by_kind.items():
            # Beside a much larger table, the few phrases of the other would be in every sentence.
            most = min(_MOST_IN_A_TABLE, 4 * len(openers), 4 * len(endings))
            group = _Group(openers[:most], endings[:most], source, is_loose)
            if _sentences([group]) >= _LEAST_SENTENCES:
                taken.update(map(id, group.openers + group.endings))
                yield group
        offers = [offer for offer in offers if id(offer) not in taken]


def _sentences(groups: Iterable[_Group]) -> int:
    return sum(len(group.openers) * len(group.endings) for group in groups)


def _weighed(groups: list[_Group], shares: Sequence[float]) -> list[Joint]:
    """Each source gets its share. Within that, a joint that makes more sentences is drawn more often."""
    sizes = np.prod([[sum(offer.length for offer in table) for table in group[:2]] for group in groups], axis=1)
    weights = sizes**_SIZE_POWER * [_LOOSE_WEIGHT if group.is_loose else 1 for group in groups]
    sources = [group.source for group in groups]
    weights *= np.take(shares or [1], sources) / np.bincount(sources, weights)[sources]
    weights *= min(1, _sentences(groups) / _ENOUGH_SENTENCES) / weights.sum()
    edges = (weights.cumsum() * (ALL_JOINTS - len(groups))).round().astype(np.int64)
    parts = np.minimum(np.diff(edges, prepend=0) + 1, ALL_JOINTS - 1).tolist()
    return [Joint(part, *map(_table, group[:2])) for part, group in zip(parts, groups, strict=True)]


def _table(offers: list[Offer]) -> PhraseTable:
    """A longer phrase says more, so it is drawn more often."""
    weights = in_256ths(np.array([offer.length for offer in offers], np.float64))
    return list(zip([offer.words for offer in offers], weights.tolist(), strict=True))
