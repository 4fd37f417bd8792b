"""The letter tables: the chance of a yes or no, from a sum of hashed weights. Mirrors firmware/src/fg_letter_coder.c.

No letters are stored. A recipe says which bytes of the context to hash, and each hash picks a weight of four bits.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from numpy.typing import NDArray

from flashgram.errors import FlashgramError

VERSION = 1
TERMS = 12
"""In a recipe."""
HALVING = 64
"""So much more of a sum halves the chance of the unlikely answer."""
LEAST_WEIGHT, MOST_WEIGHT = -8, 7
MOST_WEIGHT_BYTES = 1 << 15
"""A hash of 16 bits tells no more weights apart."""

_TERM_BYTES = 3
_NEW_FEATURE = 0x80
_HASH_FACTOR = 0x9E35

Numbers = TypeVar("Numbers", int, NDArray[Any])


class Topic(IntEnum):
    """What a question is about. Each has its own recipe."""

    SPACING = 0
    KNOWN = 1
    SPELLING = 2


HEADER_BYTES = 1 + len(Topic) * TERMS * _TERM_BYTES


class ContextByte(IntEnum):
    """The bytes of the context."""

    RECENT = 0  # the message's last bytes, the latest first
    RANK = 10
    CLASS = 11
    RANK_BEFORE = 12
    CLASS_BEFORE = 13
    OFFSET = 14  # within the token
    STORED = 15  # the word's byte at that offset


CONTEXT_BYTES = 16


class Term(NamedTuple):
    """Adds one byte of the context to the hash, and then `factor` times the hash's weight to the sum."""

    is_first: bool
    """Whether the hash starts afresh."""
    place: int
    mask: int
    factor: int


Recipe = Sequence[Term]


def hashes(recipe: Recipe, topic: Topic, context: Any, question: Numbers) -> Iterator[Numbers]:
    """One for each term; for a single question, or for arrays of them."""
    running = question * 0
    for number, (is_first, place, mask, _) in enumerate(recipe, topic * TERMS):
        if is_first:
            running = ((1 + number * _TERM_BYTES) << 8 | question) * _HASH_FACTOR & 0xFFFF
        running = (running ^ context[place] & mask) * _HASH_FACTOR & 0xFFFF
        yield running


def weight_index(hashed: Numbers, weights: int) -> Numbers:
    index: Numbers = hashed * weights >> 16
    return index


@dataclass(frozen=True)
class LetterTables:
    recipes: Sequence[Recipe]
    """By topic."""
    weights: Sequence[int]

    @classmethod
    def read(cls, data: bytes) -> "LetterTables":
        """Any bytes will do, if they are enough and begin with the version."""
        if data and data[0] > VERSION:
            raise FlashgramError("This model's letter tables are from a later flashgram. Upgrade flashgram.")
        if not 0 < len(data) - HEADER_BYTES <= MOST_WEIGHT_BYTES or data[0] != VERSION:
            raise FlashgramError("This model has no letter tables, so it cannot pack. Export it with --for messages.")
        fields = (data[at : at + _TERM_BYTES] for at in range(1, HEADER_BYTES, _TERM_BYTES))
        terms = [Term(place >= _NEW_FEATURE, place % CONTEXT_BYTES, mask, factor) for place, mask, factor in fields]
        weights = [half + LEAST_WEIGHT for pair in data[HEADER_BYTES:] for half in (pair & 15, pair >> 4)]
        return cls([terms[topic * TERMS :][:TERMS] for topic in Topic], weights)

    def to_bytes(self) -> bytes:
        terms = (term for recipe in self.recipes for term in [*recipe, *[Term(False, 0, 0, 0)] * (TERMS - len(recipe))])
        fields = ((term.place | term.is_first * _NEW_FEATURE, term.mask, term.factor) for term in terms)
        halves = [weight - LEAST_WEIGHT for weight in self.weights]
        pairs = (low | high << 4 for low, high in zip(halves[::2], halves[1::2], strict=True))
        return bytes(chain([VERSION], *fields, pairs))

    def sum(self, topic: Topic, context: bytes | bytearray, question: int) -> int:
        """From 0 up, yes is the likelier answer."""
        recipe, weights = self.recipes[topic], self.weights
        found = zip(recipe, hashes(recipe, topic, context, question), strict=True)
        return sum(term.factor * weights[weight_index(hashed, len(weights))] for term, hashed in found)


def unlikely_part(whole: int, total: int) -> int:
    """About `whole / 2 * 2 ** -(|total| / HALVING)`, and at least 1."""
    halvings, rest = divmod(abs(total), HALVING)
    return (whole >> 8) * (2 * HALVING - rest) >> halvings | 1
