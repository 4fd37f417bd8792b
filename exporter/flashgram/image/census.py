"""Where an image's bytes went."""

from collections import Counter
from dataclasses import dataclass

from flashgram.image.layout import UNKNOWN_WORD
from flashgram.image.levels import Level
from flashgram.image.migration import open_image
from flashgram.image.reader import Part


@dataclass(frozen=True)
class Census:
    bytes: dict[str, int]
    bigrams: int
    trigrams: int
    top_k: int
    """The most words that one context keeps."""


def take_census(data: bytes) -> Census:
    image, sizes = open_image(data), Counter[Part]()
    for start, end, part, _ in image.stretches():
        sizes[part] += end - start
    bigrams, trigrams = (
        [len(dict(table).keys() - {UNKNOWN_WORD}) for table in image.contents.tables[level].values()]
        for level in (Level.WORDS_AFTER_WORD, Level.WORDS_AFTER_TWO_WORDS)
    )
    parts = {part.value: sizes[part] for part in Part if sizes[part]}
    return Census(parts, sum(bigrams), sum(trigrams), max([0, *bigrams, *trigrams]))


def part_at(data: bytes, offset: int) -> str:
    """What the byte at an offset of a sound image belongs to, in words."""
    *_, part, word_class = next(stretch for stretch in open_image(data).stretches() if offset < stretch[1])
    return f"the {part.value}" if word_class is None else f"the {part.value}, at class {word_class}"
