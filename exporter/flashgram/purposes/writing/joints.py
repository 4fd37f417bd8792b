"""Choose the phrases that a model stores, group them into joints, and say how often each is drawn.

A joint is a table of openers and a table of endings, all cut at the same kind of place. Each opener makes a sentence
with each ending.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from flashgram.fit.classes import in_256ths
from flashgram.image.layout import PHRASE_TOKENS
from flashgram.image.phrases import ALL_JOINTS, Joint, Phrase, PhraseTable
from flashgram.purposes.writing.cuts import Offer, Sentence, find_offers
from flashgram.purposes.writing.sentence_text import SentenceText

_ENOUGH_SENTENCES = 400
"""Joints that make fewer would soon repeat themselves, so they leave some of the sentences to the word tables."""
_LEAST_SENTENCES = 4
"""A joint that makes fewer is not worth its bytes."""
_MOST_IN_A_TABLE = 48
"""A board reads through a table to draw from it, and the weights of its phrases are only 256ths."""
_PARTNER_GAIN = 4
"""A phrase ranks by the rarity of its words, less this times the logarithm of the number of its partners."""
_SIZE_POWER = 0.75
"""At 1 every sentence is as likely as any other, and large joints crowd out the rest. At 0.5 small ones repeat."""
_LOOSE_WEIGHT = 0.5
"""A sentence from a loose joint has a fault more often than one from a strict joint, so it is drawn less."""


class _Group(NamedTuple):
    """The phrases of one joint, the best first."""

    openers: list[Offer]
    endings: list[Offer]
    is_loose: bool


def best_offers(text: SentenceText, sentences: list[Sentence], longest_phrase: int) -> list[Offer]:
    """If grammar finds too few cuts, as in a small text or one of commands, the sentences are cut by words too."""
    for tried in sentences, sentences + [sentence._replace(language=None) for sentence in sentences]:
        offers = _ranked(text, [offer for offer in find_offers(text, tried) if offer.length <= longest_phrase > 1])
        if _count_sentences(offers) >= _ENOUGH_SENTENCES:
            break
    return list(_without_whole_sentences(text, offers))


def _ranked(text: SentenceText, offers: list[Offer]) -> list[Offer]:
    """Each phrase that has partners, the best first.

    A rare word takes bytes to spell and seldom suits another sentence, so phrases of common words come first. But the
    languages take turns, and so do the lengths: long phrases get most turns, and a narrow display needs the rest.
    Endings that were cut short come last, since they may lack something.
    """
    unique = {(offer.words, offer.is_ending, offer.kinds[1]): offer for offer in reversed(offers)}.values()
    sides, seen = Counter((offer.kinds[1], offer.is_ending) for offer in unique), Counter[Hashable]()
    rarity = np.log(len(text.corpus.tokens) / (1 + text.occurrences)).tolist()

    def partners(offer: Offer) -> int:
        return min(sides[offer.kinds[1], not offer.is_ending], _MOST_IN_A_TABLE)

    def cost(offer: Offer) -> float:
        return round(sum(rarity[word] for word in offer.words) - _PARTNER_GAIN * math.log(partners(offer)), 6)

    def turn(offer: Offer) -> tuple[bool, float]:
        seen[peers := (offer.length, offer.is_ending, offer.is_cut_short, offer.language)] += 1
        return offer.is_cut_short, seen[peers] / offer.length

    return sorted(sorted(filter(partners, unique), key=cost), key=turn)


def _without_whole_sentences(text: SentenceText, offers: list[Offer]) -> Iterator[Offer]:
    """Leaves out each phrase that would make a sentence whole: alone, or with an earlier one that it meets.

    Only words count, because whoever reads the phrases is not put off by a comma.
    """
    is_word = text.is_word.tolist()

    def bare(phrase: Phrase) -> Phrase:
        return tuple(filter(is_word.__getitem__, phrase))

    offered, other_halves = {bare(offer.words) for offer in offers}, defaultdict(set)
    for words in (bare(line) for line in text.lines() if len(line) < 3 * PHRASE_TOKENS and text.is_whole(line)):
        for start in offered.intersection(words[:size] for size in range(PHRASE_TOKENS + 1)):
            for end in (words[at:] for at in range(max(0, len(words) - PHRASE_TOKENS), len(start) + 1)):
                other_halves[start].add(end)
                other_halves[end].add(start)
    stored: set[Phrase] = {()}
    for offer in offers:
        if (words := bare(offer.words)) not in other_halves[words] and stored.isdisjoint(other_halves[words]):
            stored.add(words)
            yield offer


def _count_sentences(offers: list[Offer]) -> int:
    return sum(len(openers) * len(endings) for openers, endings, _ in _groups(offers))


def joints_of(offers: list[Offer], shares: Sequence[float]) -> list[Joint]:
    """Each source gets its share of the draws. Within that, a joint that makes more sentences is drawn more often."""
    if not (groups := list(_groups(offers))):
        return []
    sizes = np.prod([[sum(offer.length for offer in table) for table in group[:2]] for group in groups], axis=1)
    weights = sizes**_SIZE_POWER * [_LOOSE_WEIGHT if group.is_loose else 1 for group in groups]
    sources = [group.openers[0].source for group in groups]
    weights *= np.take(shares or [1], sources) / np.bincount(sources, weights)[sources]
    weights *= min(1, _count_sentences(offers) / _ENOUGH_SENTENCES) / weights.sum()
    edges = (weights.cumsum() * (ALL_JOINTS - len(groups))).round().astype(np.int64)
    parts = np.minimum(np.diff(edges, prepend=0) + 1, ALL_JOINTS - 1).tolist()  # each gets at least 1
    return [Joint(part, *map(_table, group[:2])) for part, group in zip(parts, groups, strict=True)]


def _groups(offers: list[Offer]) -> Iterator[_Group]:
    """A phrase goes to a strict joint if it finds partners there, and else to a loose one."""
    for is_loose in (False, True):
        by_kind = defaultdict[Hashable, tuple[list[Offer], list[Offer]]](lambda: ([], []))
        for offer in offers:
            by_kind[offer.source, offer.kinds[is_loose]][offer.is_ending].append(offer)
        taken = set[int]()
        for openers, endings in by_kind.values():
            # Beside a much larger table, the few phrases of the other would be in every sentence.
            most = min(_MOST_IN_A_TABLE, 4 * len(openers), 4 * len(endings))
            if len(openers) * len(endings) >= _LEAST_SENTENCES:
                taken.update(map(id, openers[:most] + endings[:most]))
                yield _Group(openers[:most], endings[:most], is_loose)
        offers = [offer for offer in offers if id(offer) not in taken]


def _table(offers: list[Offer]) -> PhraseTable:
    """A longer phrase says more, so it is drawn more often."""
    weights = in_256ths(np.array([offer.length for offer in offers], np.float64))
    return list(zip([offer.words for offer in offers], weights.tolist(), strict=True))
