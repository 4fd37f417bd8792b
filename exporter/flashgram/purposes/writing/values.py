"""What each phrase would be worth at each of its joints. Each of its words adds 1 to that value."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from flashgram.purposes.writing.cuts import Joint, Offer

LEAST_SENTENCES = 4
"""That a joint must make."""

_LOOSENESS_COSTS = (0, 1.5, 2, 4, 6)
_DOUBT_COST = 20
"""It puts such a phrase behind all others."""
_PARTNER_GAIN, _ENOUGH_PARTNERS = 0.9, 16
"""For each doubling of the phrases that it could join."""
_SAMENESS_COST = 0.6
"""For each doubling of the better phrases with the same turn, or every sentence would turn on "to"."""
_SHORT_PHRASE, _FAVOURED_LENGTH = 3, 5
"""Narrow displays need short phrases, so in each table the best of each short length is valued as if it were longer."""


class Choice(NamedTuple):
    value: float
    joint: Joint
    offer: Offer


def best_choices(offers: Iterable[Offer], rarity: Sequence[float]) -> list[Choice]:
    """Each phrase at each of its joints, the best first. `rarity` is what each word costs, by id."""
    tables: dict[Joint, tuple[list[Choice], list[Choice]]] = defaultdict(lambda: ([], []))
    for offer in offers:
        value = offer.length - sum(map(rarity.__getitem__, offer.words)) - _DOUBT_COST * offer.is_doubtful
        for joint in offer.joints:
            tables[joint][offer.is_ending].append(Choice(value, joint, offer))
    choices = []
    for joint, (openers, endings) in tables.items():
        if len(openers) * len(endings) >= LEAST_SENTENCES:
            partners = min(len(openers), len(endings), _ENOUGH_PARTNERS)
            gain = _PARTNER_GAIN * math.log2(partners) - _LOOSENESS_COSTS[joint.looseness]
            choices += [*_with_gain(openers, gain), *_with_gain(endings, gain)]
    return _best_first(_with_variety(choices))


def _with_gain(table: list[Choice], gain: float) -> Iterator[Choice]:
    lacking = set(range(_SHORT_PHRASE + 1))
    for value, joint, offer in _best_first(table):
        yield Choice(value + gain + (offer.length in lacking) * (_FAVOURED_LENGTH - offer.length), joint, offer)
        lacking.discard(offer.length)


def _with_variety(choices: list[Choice]) -> Iterator[Choice]:
    better = Counter[tuple[Hashable, bool]]()
    for value, joint, offer in _best_first(choices):
        better[offer.turn, offer.is_ending] += 1
        crowd = 1 + better[offer.turn, offer.is_ending] / _ENOUGH_PARTNERS
        yield Choice(value - _SAMENESS_COST * math.log2(crowd), joint, offer)


def _best_first(choices: Iterable[Choice]) -> list[Choice]:
    return sorted(choices, key=lambda choice: -round(choice.value, 6))
