"""Choose the phrases that a model stores, and weigh them."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from flashgram.fit.bands import in_256ths
from flashgram.image import phrases as stored
from flashgram.image.phrases import Phrase, PhraseTable
from flashgram.purposes.writing.coverage import Coverage
from flashgram.purposes.writing.cuts import Joint, Offer
from flashgram.purposes.writing.weights import joint_weights

# A phrase's value is counted in words: each word adds one, and these take away or add.
_LOOSENESS_COSTS = (0, 1.5, 2, 3.5)
_PARTNER_GAIN, _ENOUGH_PARTNERS = 0.6, 16
"""For each doubling of the phrases that it could join."""
_SAMENESS_COST = 0.45
"""For each doubling of the better phrases with the same word at their joint, or every sentence would turn on "to"."""
_LEAST_VALUE = 1.5

_SHORT_PHRASE, _SHORT_ONES_KEPT = 3, 2
"""Narrow displays need short phrases, so each table's best few are valued as long ones. They are seldom drawn."""
_MOST_IN_A_TABLE = 48
_LEAST_SENTENCES = 4
"""Of a joint."""


class _Choice(NamedTuple):
    value: float
    joint: Joint
    offer: Offer


@dataclass
class _Tables:
    openers: list[_Choice] = field(default_factory=list)
    endings: list[_Choice] = field(default_factory=list)

    def side(self, is_ending: bool) -> list[_Choice]:
        return self.endings if is_ending else self.openers

    @property
    def sentences(self) -> int:
        return len(self.openers) * len(self.endings)


class PhraseChooser:
    def __init__(
        self, offers: Iterable[Offer], sentences: Iterable[Phrase], is_word: Sequence[bool], rarity: Sequence[float]
    ) -> None:
        """`sentences` are all of the text's, of which none may be stored whole. The last two arguments are by id."""
        self._is_word, self._rarity = is_word, rarity
        self._ranked = list(_each_phrase_once(self._valued(list(offers)), Coverage(sentences, is_word)))

    def best_within(self, fits: Callable[[list[stored.Joint]], bool], shares: Sequence[float]) -> list[stored.Joint]:
        """The joints of as many of the best phrases as `fits` allows. `shares` are those of the sources, if given."""

        def joints_of(count: int) -> list[stored.Joint]:
            return self._joints(self._ranked[:count], shares)

        count = bisect_right(range(len(self._ranked) + 1), False, key=lambda count: not fits(joints_of(count)))
        return joints_of(max(0, count - 1))

    def _words(self, phrase: Phrase) -> int:
        return sum(map(self._is_word.__getitem__, phrase))

    def _valued(self, offers: list[Offer]) -> list[_Choice]:
        """Each phrase in each of its joints, the best first."""
        tables: dict[Joint, _Tables] = defaultdict(_Tables)
        for offer in offers:
            value = self._words(offer.words) - sum(map(self._rarity.__getitem__, offer.words))
            for joint in offer.joints:
                tables[joint].side(offer.is_ending).append(_Choice(value, joint, offer))
        choices = []
        for joint, both in tables.items():
            if both.sentences >= _LEAST_SENTENCES:
                partners = min(len(both.openers), len(both.endings), _ENOUGH_PARTNERS)
                gain = _PARTNER_GAIN * math.log2(partners) - _LOOSENESS_COSTS[joint.looseness]
                choices += [*self._with_gain(both.openers, gain), *self._with_gain(both.endings, gain)]
        return _with_variety(choices)

    def _with_gain(self, table: list[_Choice], gain: float) -> Iterable[_Choice]:
        short_ones = 0
        for choice in _best_first(table):
            words = self._words(choice.offer.words)
            short_ones += words <= _SHORT_PHRASE
            is_favoured = words <= _SHORT_PHRASE and short_ones <= _SHORT_ONES_KEPT
            yield choice._replace(value=choice.value + gain + is_favoured * (_SHORT_PHRASE - 1))

    def _joints(self, choices: Iterable[_Choice], shares: Sequence[float]) -> list[stored.Joint]:
        tables: dict[Joint, _Tables] = defaultdict(_Tables)
        for choice in choices:
            tables[choice.joint].side(choice.offer.is_ending).append(choice)
        tables = {joint: both for joint, both in tables.items() if both.sentences >= _LEAST_SENTENCES}
        pairs = [(self._table(both.openers), self._table(both.endings)) for both in tables.values()]
        weights = joint_weights(pairs, [joint.source for joint in tables], shares)
        return [stored.Joint(weight, *pair) for weight, pair in zip(weights, pairs, strict=True)]

    def _table(self, choices: list[_Choice]) -> PhraseTable:
        """Long phrases are drawn more often."""
        phrases = [choice.offer.words for choice in choices]
        weights = in_256ths(np.array([self._words(phrase) ** 2 + 1.0 for phrase in phrases]))
        return list(zip(phrases, weights.tolist(), strict=True))


def _best_first(choices: Iterable[_Choice]) -> list[_Choice]:
    return sorted(choices, key=lambda choice: -round(choice.value, 6))


def _with_variety(choices: list[_Choice]) -> list[_Choice]:
    better, varied = Counter[tuple[int, bool]](), []
    for choice in _best_first(choices):
        offer = choice.offer
        turn = offer.sentence[(len(offer.sentence) - len(offer.words) if offer.is_ending else len(offer.words)) - 1]
        better[turn, offer.is_ending] += 1
        crowd = 1 + better[turn, offer.is_ending] / _ENOUGH_PARTNERS
        varied.append(choice._replace(value=choice.value - _SAMENESS_COST * math.log2(crowd)))
    return [choice for choice in _best_first(varied) if choice.value >= _LEAST_VALUE]


def _each_phrase_once(ranked: list[_Choice], coverage: Coverage) -> Iterable[_Choice]:
    """A phrase goes to its best joint that has room, and each end of a sentence gives one phrase."""
    taken: set[tuple[bool, Phrase]] = set()
    sizes = Counter[tuple[Joint, bool]]()
    for choice in ranked:
        offer, table = choice.offer, (choice.joint, choice.offer.is_ending)
        marks = {(offer.is_ending, offer.words), (offer.is_ending, offer.sentence)}
        if sizes[table] < _MOST_IN_A_TABLE and taken.isdisjoint(marks) and coverage.admit(offer):
            taken |= marks
            sizes[table] += 1
            yield choice
