"""A message as a row of decisions, each of which narrows the range that its packet lies in.

A token is its word, the space before it, and how each byte differs from the word's, up to a closing zero. So an
unknown word is spelled out, and whichever word the packer chooses, the message comes back as it was.

Both directions run the same code. Each step is given what the message holds next. When packing, it codes that. When
unpacking, it ignores that, and returns what the packet holds.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import Any, NamedTuple

from flashgram.image.layout import END_WORD, LINE_START, MAX_WORD_BYTES, UNKNOWN_WORD, unknown_context
from flashgram.image.letters import Letters
from flashgram.reference.messages.failures import NO_LETTER_TABLES
from flashgram.reference.reader import Reader
from flashgram.reporting import FlashgramError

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
    """Logistic regression on hashed features gives each binary decision its probability.

    No letters are stored. Each term hashes one more byte of the context, and each hash picks a weight of four bits.
    """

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


AS_IT_IS = 0xFF
"""The first byte of a packet that holds its message uncoded. Coded packets begin with a lower one."""
FIRST_OF_SEVERAL = 0xC0
"""In UTF-8, a letter of several bytes begins with one from here up."""

_LEAST_RANGE, _WINDOW_BYTES, _WORD_NUMBERS = 1 << 24, 4, 1 << 16
_UP_TO_A_BREAK = re.compile(rb"[^\0][^\0 .]*")  # in messages, a full stop between letters seldom joins them


def split_message(letters: Letters, message: bytes) -> Iterator[tuple[bool, bytes]]:
    """Each token's text, and whether a space comes first. This is the packer's choice, and no part of the format."""
    at = 0
    while at < len(message):
        is_spaced = message[at] == ord(" ") and any(message[at + 1 : at + 2])
        at += is_spaced
        match = _UP_TO_A_BREAK.match(message, at, at + MAX_WORD_BYTES)
        text = letters.first_token(match[0]) if match else b"\0"
        at += len(text)
        yield is_spaced, text


class Coder:
    """Packs one message or, if it is given a packet, unpacks that. A board keeps only four bytes of each number."""

    def __init__(self, reader: Reader, letters: LetterTables, room: int, packet: bytes = b"") -> None:
        self._reader, self._letters, self._room, self._packet = reader, letters, room, packet
        self.message, self._last_words, self._context = bytearray(), LINE_START, bytearray(CONTEXT_BYTES)
        # A packet is a fraction. These count in units of its byte number `_length`, and `_value` is its start.
        self._length, self._range, self._low, self._low_before = 1, AS_IT_IS, 0, 0
        self._value = packet[0] if packet else 0

    def add_token(self, is_spaced: bool = False, text: bytes = b"") -> None:
        """It stops short once the message is longer than its room."""
        context, self._low_before = self._context, self._low
        word = self._reader.look_up(text)
        word = self._code_word(word if word in self._reader.words else UNKNOWN_WORD)
        context[Place.CLASS_BEFORE], context[Place.RANK_BEFORE] = context[Place.CLASS], context[Place.RANK]
        context[Place.CLASS], context[Place.RANK] = divmod(word, 256)
        if self._decide(DecisionKind.SPACING, 0, is_spaced):
            self._add_byte(ord(" "))

        spelling, offset = self._reader.spell(word), 0
        kind = DecisionKind.KNOWN if spelling else DecisionKind.SPELLING
        while len(self.message) <= self._room:
            byte = spelling[offset] if offset < len(spelling) else 0
            change = byte ^ text[offset] if offset < len(text) else byte
            context[Place.OFFSET], context[Place.STORED] = offset & 255, byte
            if self._decide(kind, 0, change != 0):
                node = 1  # and behind it, the bits of the change so far
                for bit in reversed(range(8)):
                    node = node << 1 | self._decide(kind, node, bool(change >> bit & 1))
                byte ^= node & 255
            if not byte and offset & 255:
                break
            self._add_byte(byte)
            offset += 1
        last_byte = bytes([context[Place.RECENT]])
        self._last_words = self._last_words.then(word if spelling else unknown_context(last_byte, tokenized=False))

    def is_over(self) -> bool:
        """No sign marks a message's end. It is over when no lower packet of the same length lies in the range."""
        self._normalize()
        past_end = self._length - len(self._packet)
        return len(self.message) > self._room or (past_end >= 0 and self._value - self._low < 1 << 8 * past_end)

    def finish(self) -> bytes:
        """The shortest packet for which `is_over` holds now, and did not hold before the last token."""
        self._normalize()
        for dropped in range(_WINDOW_BYTES, -1, -1):
            step = 1 << 8 * dropped
            lowest = -(-self._low // step)
            if lowest * step < self._low + self._range and (not self._low or (lowest - 1) * step >= self._low_before):
                break
        return lowest.to_bytes(self._length - dropped, "big")

    def _add_byte(self, byte: int) -> None:
        """The context drops the first byte of a letter of several, which says little, once the next one comes."""
        self.message.append(byte)
        if self._context[Place.RECENT] < FIRST_OF_SEVERAL:
            self._context[1 : Place.RANK] = self._context[: Place.RANK - 1]
        self._context[Place.RECENT] = byte

    def _decide(self, kind: DecisionKind, node: int, yes: bool) -> bool:
        """The unlikely outcome takes the lower part of the range: about half of it, times 2^(-|score| / HALVING)."""
        self._normalize()
        score = self._letters.score(kind, self._context, node)
        likely, (halvings, rest) = score >= 0, divmod(abs(score), HALVING)
        return self._narrow((self._range >> 8) * (2 * HALVING - rest) >> halvings | 1, yes == likely) == likely

    def _code_word(self, word: int) -> int:
        """A binary search over the words' numbers, in whose order they lie in the range."""
        self._normalize()
        found, low, mass = 0, self._low, self._range - _WORD_NUMBERS
        for bit in reversed(range(16)):
            if (middle := found | 1 << bit) not in self._reader.tables.band_of:
                continue
            if self._narrow(low + self._mass_below(middle, mass) - self._low, word >= middle):
                found = middle
        return found

    def _mass_below(self, word: int, mass: int) -> int:
        """How much of `mass` the words with lower numbers take, and one more for each, so that no word has nothing.

        The end of the line is left out of every table, since packets have no need of it.
        """
        tables, own_class, below, of_class = self._reader.tables, word >> 8, word, 0
        for level, table in tables.chain(self._last_words).items():
            unit, own = mass // (256 - table.of.get(END_WORD, 0)), level.lists.of(word)
            below += unit * sum(weight for entry, weight in table.of.items() if END_WORD < entry < own)
            if not level.lists_words:
                of_class += unit * table.of.get(own_class, 0)
            mass = unit * table.escape
        below += mass // tables.classes * own_class
        unit, own_band = (of_class + mass // tables.classes) >> 8, tables.band_of[word]
        below += unit * sum(band.weight for band in tables.bands[own_class] if band.first < own_band.first)
        return below + unit * own_band.weight // own_band.words * (word - own_band.first)

    def _narrow(self, split: int, upper: bool) -> bool:
        """Cut the range at `split`, and keep one part. When unpacking, the packet says which."""
        if self._packet:
            upper = self._value >= self._low + split
        self._low, self._range = (self._low + split, self._range - split) if upper else (self._low, split)
        return upper

    def _normalize(self) -> None:
        while self._range < _LEAST_RANGE:
            self._range, self._low, self._low_before = self._range << 8, self._low << 8, self._low_before << 8
            self._value = self._value << 8 | (self._packet[self._length] if self._length < len(self._packet) else 0)
            self._length += 1
