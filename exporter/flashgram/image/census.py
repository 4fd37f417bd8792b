"""Where an image's bytes went."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from flashgram.image.layout import UNKNOWN_WORD
from flashgram.image.levels import Level
from flashgram.image.migration import open_image
from flashgram.image.reader import Image, Part, Stretch


@dataclass(frozen=True)
class Census:
    bytes: dict[str, int]
    bigrams: int
    trigrams: int
    top_k: int
    """The most words that one context keeps."""


def take_census(data: bytes) -> Census:
    image, sizes = open_image(data), Counter[Part]()
    for stretch, following in pairwise([*image.stretches, Stretch(len(image.data), Part.INDEX, None)]):
        sizes[stretch.part] += following.start - stretch.start
    bigrams, trigrams = (_lengths(image, level) for level in (Level.WORDS_AFTER_WORD, Level.WORDS_AFTER_TWO_WORDS))
    parts = {part.value: sizes[part] for part in Part if sizes[part]}
    return Census(parts, sum(bigrams), sum(trigrams), max([0, *bigrams, *trigrams]))


def part_at(data: bytes, offset: int) -> str:
    """What the byte at an offset of a sound image belongs to, in words."""
    *_, (_, part, word_class) = (stretch for stretch in open_image(data).stretches if stretch.start <= offset)
    return f"the {part.value}" if word_class is None else f"the {part.value}, at class {word_class}"


def _lengths(image: Image, level: Level) -> list[int]:
    """The entry for the unknown word does not count."""
    return [len(dict(table).keys() - {UNKNOWN_WORD}) for table in image.contents.tables[level].values()]
