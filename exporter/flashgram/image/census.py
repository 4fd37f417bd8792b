"""Where an image's bytes went."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from flashgram.image.layout import CHECKSUM_BYTES, STOP_KEY, WORD_ENTRY, Block, Header
from flashgram.reference.tables import Tables

SPELLING, CLASSES, CLASS_TABLES = "spelling", "word classes", "class tables"
BIGRAMS, TRIGRAMS, INDEX = "bigram tables", "trigram tables", "header and index"


@dataclass(frozen=True)
class Census:
    bytes: dict[str, int]
    bigrams: int
    trigrams: int
    top_k: int
    """The most words that one context keeps."""


def take_census(image: bytes) -> Census:
    tables, sizes = Tables(image), Counter[str]()
    for (start, part, _), (end, _, _) in pairwise([*_sections(tables), (len(image), "", None)]):
        sizes[part] += end - start
    contexts = (tables.block(c) + tables.number(tables.block(c) + Block.WORD_CONTEXTS) for c in range(tables.classes))
    buckets = (tables.block(tables.classes + bucket) for bucket in range(image[Header.BUCKET_MASK] + 1))
    bigrams = [record[0] // WORD_ENTRY for at in contexts for record in _records(image, at)]
    trigrams = [len(record) // WORD_ENTRY for at in buckets for record in _records(image, at)]
    parts = {part: sizes[part] for part in (SPELLING, CLASSES, CLASS_TABLES, BIGRAMS, TRIGRAMS, INDEX)}
    return Census(parts, sum(bigrams), sum(trigrams), max([0, *bigrams, *trigrams]))


def section_at(image: bytes, offset: int) -> str:
    """What the byte at an offset of a sound image belongs to, in words."""
    *_, (_, part, word_class) = (section for section in _sections(Tables(image)) if section[0] <= offset)
    return f"the {part}" if word_class is None else f"the {part}, at class {word_class}"


def _sections(tables: Tables) -> Iterator[tuple[int, str, int | None]]:
    """Each stretch's start, its part and its class."""
    yield 0, INDEX, None
    yield Header.PIECES, SPELLING, None
    yield tables.number(Header.ROOT), CLASS_TABLES, None
    yield tables.number(Header.DIRECTORY), INDEX, None
    for word_class in range(tables.classes):
        block = tables.block(word_class)
        yield block, CLASSES, word_class
        yield block + Block.BANDS + 1 + tables.image[block + Block.BANDS], SPELLING, word_class
        yield block + tables.number(block + Block.ROW), CLASS_TABLES, word_class
        yield block + tables.number(block + Block.WORD_CONTEXTS), BIGRAMS, word_class
    yield tables.block(tables.classes), TRIGRAMS, None
    yield len(tables.image) - CHECKSUM_BYTES, INDEX, None


def _records(image: bytes, at: int) -> Iterator[bytes]:
    while image[at] != STOP_KEY:
        start, at = at + 2, at + 2 + image[at + 1]
        yield image[start:at]
