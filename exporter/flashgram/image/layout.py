"""Where things lie in an image. docs/formats.md describes the format; firmware/src/fg_layout.h mirrors this file."""

import zlib
from enum import IntEnum

from flashgram.errors import FlashgramError

IMAGE_FILE = "model.bin"
"""The image in an export."""
MAGIC = b"FLGM"
FORMAT_VERSION = 1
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
    KINDS = 17
    CASES = 19
    ROOT = 21
    DIRECTORY = 23
    UNIFORM = 25  # ONE / CLASSES, to spare a board the division
    PIECES = 29

    @property
    def width(self) -> int:
        return min(field for field in Header if field > self) - self


class Block(IntEnum):
    """Offsets in the block that holds all about one word class."""

    ROLE = 0
    ROW = 1
    WORD_CONTEXTS = 3
    BANDS = 5


END_WORD, UNKNOWN_WORD, FIRST_WORD = 0x000, 0x100, 0x200
"""A word is its class and its rank there, a byte each. The end of the line and the unknown word have a class each."""

UNKNOWN_CONTEXTS = 33

STOP_KEY = 255
"""Ends a list of records, so no class, rank or key may have this value."""
MAX_CLASSES = MAX_CLASS_WORDS = 255
CAPITALS = 32
"""A bit beside a class's Role: its words begin with a capital, unless marked."""

CLASS_ENTRY, WORD_ENTRY = 2, 3
"""Bytes of a table entry: a class or a word, then the cumulative weight in 256ths."""
MAX_CLASS_ENTRIES, MAX_WORD_ENTRIES = 55, 48
"""So that a word's two tables fit a record of 255 bytes."""

SPELLING_RUN = 8
"""Spellings come in runs of this many, each behind its length in bytes."""
MAX_WORD_CODES = 255 // SPELLING_RUN
MAX_WORD_BYTES = 40
CAPITAL_MARK = 1
NO_PIECE = 255
LETTER_BYTES = 3
CHECKSUM_BYTES = 4
"""An image ends with the checksum of all that comes before."""


def checksum(data: bytes) -> int:
    return zlib.adler32(data)


def stored_checksum(image: bytes) -> int:
    return int.from_bytes(image[-CHECKSUM_BYTES:], "little")


def read_field(image: bytes, field: Header) -> int:
    return int.from_bytes(image[field : field + field.width], "little")


def unknown_context(token: bytes, tokenized: bool) -> int:
    """An unknown word as a context. Its last letter hints at its part of speech, and so may a capital."""
    if tokenized and token[:1].isupper():
        return UNKNOWN_WORD | 32
    return UNKNOWN_WORD | (token[-1] & 31 if token[-1:] >= b"@" else 0)


def trigram_key(a: int, b: int, bucket_mask: int) -> tuple[int, int, int]:
    """The bucket of the context `a b`, and the two bytes that stand for it there."""
    a_class, a_rank, b_class, b_rank = a >> 8, a & 255, b >> 8, b & 255
    key, check = (29 * b_class + a_class) & 255, (37 * b_rank + a_rank) & 255
    return (key + check + b_class + b_rank) & bucket_mask, min(key, STOP_KEY - 1), check


def check(image: bytes) -> None:
    """Refuse what a board would refuse."""
    if not image.startswith(MAGIC) or len(image) < Header.PIECES:
        raise FlashgramError("This is not a flashgram model image, or it is damaged. Export it again.")
    if image[Header.VERSION] != FORMAT_VERSION:
        raise FlashgramError(
            f"The model image has format {image[Header.VERSION]}, and this flashgram reads format {FORMAT_VERSION}. "
            "Upgrade flashgram, or export it again."
        )
    if stored_checksum(image) != checksum(image[:-CHECKSUM_BYTES]):
        raise FlashgramError("The model image is damaged: its checksum is wrong. Export it again.")
