"""What an image holds, and where. docs/internals/formats.md describes it, and fg_layout.h has its numbers in C."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from struct import Struct
from typing import NamedTuple, TypeVar

from flashgram.reporting import FlashgramError
from flashgram.text.prose import Role
from flashgram.text.tokenizer import Splitting

P = TypeVar("P")

IMAGE_FILE = "model.bin"
"""The image in an export."""
MAGIC = b"FLGM"
FORMAT_VERSION = 4
OLDEST_ON_A_BOARD = 2
"""Formats 2 and 3 only have fewer sections, so a kernel reads them as they are. Format 1 is converted first."""
MAX_IMAGE_BYTES = (1 << 24) - 1


class Header(IntEnum):
    """Each field's offset. Numbers are little-endian, and a field ends where the next begins."""

    MAGIC = 0
    VERSION = 4
    MISSING_TYPES = 5
    WORDS = 9
    ORDER = 11
    TOKENIZED = 12
    POINTER_BYTES = 13
    CLASSES = 14
    FIRST_FINAL_CODE = 15
    BUCKET_MASK = 16
    PURPOSE = 17
    NEEDS_STOP = 18
    HEADS = 19
    KINDS = 20
    CASES = 22
    KEYPAD = 24
    ROOT = 26
    DIRECTORY = 28
    LETTER_TABLES = 30
    UNIFORM = 33  # CERTAIN / CLASSES, to spare a board the division
    PIECES = 37

    @property
    def width(self) -> int:
        return min(field for field in Header if field > self) - self


class Block(IntEnum):
    """Offsets in the block that holds all about one word class."""

    ROLE = 0
    TOP_SHARE = 1
    ROW = 2
    WORD_CONTEXTS = 4
    BANDS = 6


class Section(IntEnum):
    """Parts that an image may have besides its word tables, each for one purpose. A missing one is empty."""

    PHRASES = 0
    """The runs of words that whole sentences are made of."""
    LABEL = 1
    """The name under which strangers know a ready-made model."""
    ASKING_WORDS = 2
    """The words that questions are made with."""
    ANSWERS = 3
    """Topics, and the sentences that answer them."""


class PurposeName(str, Enum):
    """What a model can be fitted for. An image stores it as a place in this list, so a new one goes last."""

    TYPING = "typing"
    WRITING = "writing"
    MESSAGES = "messages"
    PLAIN = "plain"
    ANSWERS = "answers"

    @classmethod
    def stored_as(cls, number: int) -> "PurposeName":
        """The purpose that this number in an image's header stands for."""
        if number >= len(cls):
            raise FlashgramError("The model image is damaged, or is of a later flashgram. Upgrade flashgram.")
        return list(cls)[number]

    @property
    def phrase(self) -> str:
        """How a message that begins with "This model is fitted" goes on."""
        return "with --plain" if self is PurposeName.PLAIN else f"for {self.value}"

    @property
    def keeps_lines(self) -> bool:
        """Whether such a model learns from each line as it was typed, besides its words."""
        return self is PurposeName.MESSAGES


CERTAIN = 1 << 31
"""Probability 1, in the integers that a board computes with."""

END_WORD, UNKNOWN_WORD = 0x000, 0x100
"""A word is its class and its rank there, a byte each. The end of the line and the unknown word have a class each."""
FIRST_WORD_CLASS = 2
UNKNOWN_CONTEXTS = 33
"""The ranks that the unknown word may take as a context."""


class Context(NamedTuple):
    """The two words that the next one depends on."""

    before_last: int
    last: int

    def then(self, word: int) -> "Context":
        return Context(self.last, word)


LINE_START = Context(END_WORD, END_WORD)

STOP_KEY = 255
"""Ends a list of records, so no class, rank or key may have this value."""
MAX_CLASSES = MAX_CLASS_WORDS = 255

CAPITALS = 32
"""A bit beside a class's Role: its words begin with a capital, unless marked."""
FIRST_LANGUAGE, SECOND_LANGUAGE = 64, 128
"""Bits beside a class's Role: its words belong to just one of the text's two languages."""

PHRASE_TOKENS = 7
"""The most in a phrase, with its commas and its stop."""

FURTHER_SENTENCE, FIRST_SENTENCE, FIRST_NAME_TAG = 0, 1, 2
FLIP_SPACE, FLIP_CAPITAL = 0, 1
"""The tags and the special codes of the records in the section of answers; see answers.py."""

SPELLING_RUN = 8
"""Spellings come in runs of this many, each behind its length in bytes."""
MAX_WORD_CODES = 255 // SPELLING_RUN
MAX_WORD_BYTES = 46
"""Letters and marks together."""
FLIP_FIRST, SKIP_MARK = 1, 31
"""The first and the last of the marks for capitals; see spelling.py."""
NO_PIECE = 255
LETTER_BYTES = 3
CHECKSUM_BYTES = 4
"""An image of any version ends with the checksum of all that comes before."""


def checksum(data: bytes) -> int:
    return zlib.adler32(data)


def sealed(body: bytes) -> bytes:
    return body + checksum(body).to_bytes(CHECKSUM_BYTES, "little")


def stored_checksum(image: bytes) -> int:
    return int.from_bytes(image[-CHECKSUM_BYTES:], "little")


def read_field(image: bytes, field: Header) -> int:
    return int.from_bytes(image[field : field + field.width], "little")


def unknown_context(token: bytes, tokenized: bool) -> int:
    """An unknown word as a context. Its last letter hints at its part of speech, and so may a capital."""
    if tokenized and token[:1].isupper():
        return UNKNOWN_WORD | 32
    return UNKNOWN_WORD | (token[-1] & 31 if token[-1:] >= b"@" else 0)


def trigram_key(context: Context, buckets: int) -> tuple[int, int, int]:
    """The bucket of a context, and the two bytes that stand for it there."""
    (a_class, a_rank), (b_class, b_rank) = divmod(context.before_last, 256), divmod(context.last, 256)
    key, check = (29 * b_class + a_class) & 255, (37 * b_rank + a_rank) & 255
    return (key + check + b_class + b_rank) % buckets, key - (key == STOP_KEY), check


def trigram_context(bucket: int, key: int, check: int) -> Context:
    """One of the contexts that have this `trigram_key`. An image does not say which one was meant."""
    b_rank = (bucket - key - check) & 255
    return Context(key << 8 | (check - 37 * b_rank) & 255, b_rank)


class Detail(IntEnum):
    """How much of a word a level looks at. The value is the bytes that it takes to say so."""

    NOTHING = 0
    CLASS = 1
    WORD = 2

    def of(self, word: int) -> int:
        return (0, word >> 8, word)[self]


_NOTHING, _CLASS, _WORD = Detail


class Level(Enum):
    """The one table of a model's levels, from which fitting, packing and scoring all follow.

    They stand in the order of escape. A context is the two words `a b`, and its table lists continuations.
    """

    # fmt: off
    #                           a         b         lists   entries record  label
    WORDS_AFTER_TWO_WORDS =     _WORD,    _WORD,    _WORD,  48,     3,      "3-gram"
    WORDS_AFTER_WORD =          _NOTHING, _WORD,    _WORD,  48,     3,      "2-gram"
    CLASSES_AFTER_WORD =        _NOTHING, _WORD,    _CLASS, 55,     3,      "class after a word"
    CLASSES_AFTER_TWO_CLASSES = _CLASS,   _CLASS,   _CLASS, 55,     2,      "class 3-gram"
    CLASSES_AFTER_CLASS =       _NOTHING, _CLASS,   _CLASS, 127,    0,      "class 2-gram"
    ROOT =                      _NOTHING, _NOTHING, _CLASS, 127,    0,      "class 1-gram"
    # fmt: on

    def __init__(self, a: Detail, b: Detail, lists: Detail, most_entries: int, record_bytes: int, label: str) -> None:
        self.a, self.b, self.lists, self.label = a, b, lists, label
        self.most_entries = most_entries
        """As many as fit a record of 255 bytes."""
        self.record_bytes = record_bytes
        """What a context with a table takes besides its entries."""
        self.lists_words = lists is _WORD
        self.entry, self.entry_bytes = Struct(">HB" if self.lists_words else "BB"), lists + 1
        """A continuation, then the cumulative weight in 256ths."""
        self.order = 1 + bool(a) + bool(b)

    __hash__ = object.__hash__  # an Enum's own is written in Python, and levels are keys in the inner loops

    def key(self, context: Context) -> tuple[int, int]:
        """As much of a context as this level looks at."""
        return self.a.of(context.before_last), self.b.of(context.last)


WORD_LEVELS = tuple(level for level in Level if level.lists_words)
CLASS_LEVELS = tuple(level for level in Level if not level.lists_words)


def mixture(uniform: P, at_level: Callable[[Level, P], P], within_class: Callable[[P], P]) -> P:
    """A word's probability, built from the last resort upwards, in whatever kind of number the caller uses.

    It starts from all classes alike. `at_level` applies one table: P = weight + escape * P_below.
    Between the levels that list classes and those that list words, `within_class` multiplies by P(word | class).
    """
    probability = uniform
    for level in reversed(CLASS_LEVELS):
        probability = at_level(level, probability)
    probability = within_class(probability)
    for level in reversed(WORD_LEVELS):
        probability = at_level(level, probability)
    return probability


END_ROLE = Role.PUNCTUATION | Role.STOP | Role.GLUE_RIGHT
"""What follows the end of a line begins a sentence, with no space before it."""
UNKNOWN_ROLE = Role.PUNCTUATION | Role.MUTED
"""It is never written, and no punctuation follows it."""

Table = list[tuple[int, int]]
"""Continuations, each a class or a word with its weight in 256ths. What is left of 256 is the escape."""


@dataclass(frozen=True)
class WordClass:
    role: int
    """The bits of a Role, and perhaps that of a language."""
    spellings: list[str]
    """By rank. The end of the line and the unknown word are spelled as nothing."""
    bands: list[tuple[int, int]]
    """Runs of equally likely words, likeliest first: how many words, and their 256ths together."""

    @property
    def top_share(self) -> int:
        """The likeliest word's share of the class, in 256ths, rounded up."""
        words, weight = self.bands[0]
        return -(-weight // words)


@dataclass(frozen=True)
class Contents:
    """A word is `class << 8 | rank`."""

    order: int
    splitting: Splitting
    missing_types: int
    classes: list[WordClass]
    tables: Mapping[Level, Mapping[tuple[int, int], Table]] = field(default_factory=dict)
    """By level and `Level.key`."""
    packed_tables: Mapping[Level, Mapping[tuple[int, int], bytes]] = field(default_factory=dict)
    """Levels whose tables are bytes already, as the plain fit makes them. The reader puts all levels into `tables`."""
    purpose: PurposeName = PurposeName.TYPING
    needs_stop: bool = True
    """Whether a whole sentence ends in a full stop or its like. In verse and chats the end of the line will do."""
    letter_tables: bytes = b""
    """What packing needs besides the words."""
    sections: Mapping[Section, bytes] = field(default_factory=dict)

    # The writer works these out, where they are left empty.
    alphabet: Sequence[bytes] = (b"", b"", b"")
    """The three tables of letters.py."""
    buckets: int = 0
