"""The letter model: logistic regression on hashed features gives each binary decision its probability.

No letters are stored. Each term hashes one more byte of the context, and each hash picks a weight of four bits.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import Any, NamedTuple

from flashgram.errors import FlashgramError
from flashgram.runtime.reference.messages.failures import NO_LETTER_TABLES

VERSION = 1
TERMS = 12
"""For each kind of decision."""
HALVING = 64
"""A score that is this much further from 0 halves the probability of the unlikely outcome."""
LEAST_WEIGHT, MOST_WEIGHT = -8, 7
MOST_WEIGHT_BYTES = 1 << 15
"""A hash of 16 bits tells no more weights apart."""

_TERM_BYTES = 3
_NEW_FEATURE = 0x80
_HASH_FACTOR = 0x9E35


class DecisionKind(IntEnum):
    """What a decision is about: a space, a known word's byte or an unknown word's. Each has its own features."""

    SPACING = 0
    KNOWN = 1
    SPELLING = 2


HEADER_BYTES = 1 + len(DecisionKind) * TERMS * _TERM_BYTES


class Place(IntEnum):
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
    """Adds one byte of the context to the hash, and then `factor` times the hash's weight to the score."""

    is_first: bool
    """Whether the hash starts afresh."""
    place: int
    mask: int
    factor: int


def hashes(terms: Sequence[Term], kind: DecisionKind, context: Any, node: Any) -> Iterator[Any]:
    """One for each term; for a single decision, or for arrays of them."""
    running = node * 0
    for number, (is_first, place, mask, _) in enumerate(terms, kind * TERMS):
        if is_first:
            running = ((1 + number * _TERM_BYTES) << 8 | node) * _HASH_FACTOR & 0xFFFF
        running = (running ^ context[place] & mask) * _HASH_FACTOR & 0xFFFF
        yield running


def weight_index(hashed: Any, weights: int) -> Any:
    return hashed * weights >> 16


@dataclass(frozen=True)
class LetterTables:
    terms: Sequence[Sequence[Term]]
    """By kind of decision."""
    weights: Sequence[int]

    @classmethod
    def read(cls, data: bytes) -> "LetterTables":
        """Any bytes will do, if they are enough and begin with the version."""
        if not 0 < len(data) - HEADER_BYTES <= MOST_WEIGHT_BYTES or data[0] != VERSION:
            raise FlashgramError(NO_LETTER_TABLES)
        fields = (data[at : at + _TERM_BYTES] for at in range(1, HEADER_BYTES, _TERM_BYTES))
        terms = [Term(place >= _NEW_FEATURE, place % CONTEXT_BYTES, mask, factor) for place, mask, factor in fields]
        weights = [half + LEAST_WEIGHT for pair in data[HEADER_BYTES:] for half in (pair & 15, pair >> 4)]
        return cls([terms[kind * TERMS :][:TERMS] for kind in DecisionKind], weights)

    def to_bytes(self) -> bytes:
        terms = (term for own in self.terms for term in [*own, *[Term(False, 0, 0, 0)] * (TERMS - len(own))])
        fields = ((term.place | term.is_first * _NEW_FEATURE, term.mask, term.factor) for term in terms)
        halves = [weight - LEAST_WEIGHT for weight in self.weights]
        pairs = (low | high << 4 for low, high in zip(halves[::2], halves[1::2], strict=True))
        return bytes(chain([VERSION], *fields, pairs))

    def score(self, kind: DecisionKind, context: bytes | bytearray, node: int) -> int:
        """From 0 up, yes is the likelier outcome."""
        terms, weights = self.terms[kind], self.weights
        found = zip(terms, hashes(terms, kind, context, node), strict=True)
        return sum(term.factor * weights[weight_index(hashed, len(weights))] for term, hashed in found)
