"""Read the tables of an image, and weigh a word by them. Mirrors firmware/src/fg_tables.c."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from flashgram.image import layout
from flashgram.image.layout import CLASS_ENTRY, STOP_KEY, WORD_ENTRY, Block, Header

ONE = 1 << 31
"""Certainty, in the integers that a board computes with."""


class Table(NamedTuple):
    """Its place in the image."""

    start: int
    size: int
    entry_bytes: int


NO_TABLE = Table(0, 0, CLASS_ENTRY)


class Chain(NamedTuple):
    """The tables for one context, in the order of escape."""

    words_after_two_words: Table
    words_after_word: Table
    classes_after_word: Table
    classes_after_two_classes: Table
    classes_after_class: Table
    root: Table


class Band(NamedTuple):
    first: int
    words: int
    weight: int


class Tables:
    def __init__(self, image: bytes) -> None:
        self.image = image
        self.classes = image[Header.CLASSES]
        self.chain = lru_cache(1 << 16)(self._chain)
        self.weights = lru_cache(1 << 16)(self._weights)

    def number(self, at: int, width: int = 2) -> int:
        return int.from_bytes(self.image[at : at + width], "little")

    def block(self, index: int) -> int:
        """Where a class's block begins. The trigram buckets follow the classes in the directory."""
        width = self.image[Header.POINTER_BYTES]
        return self.number(self.number(Header.DIRECTORY) + index * width, width)

    def role(self, word: int) -> int:
        return self.image[self.block(word >> 8) + Block.ROLE]

    def bands(self, word_class: int) -> Iterator[Band]:
        at = self.block(word_class) + Block.BANDS
        first = total = 0
        for band in range(at + 1, at + 1 + self.image[at], 2):
            end, cumulative = self.image[band], self.image[band + 1] + 1
            yield Band(first, end - first, cumulative - total)
            first, total = end, cumulative

    def band_of(self, word: int) -> Band:
        return next(band for band in self.bands(word >> 8) if word & 255 < band.first + band.words)

    def entries(self, table: Table) -> Iterator[tuple[int, int]]:
        """Each class or word, with its cumulative weight."""
        for at in range(table.start, table.start + table.size, table.entry_bytes):
            last = at + table.entry_bytes - 1
            yield int.from_bytes(self.image[at:last], "big"), self.image[last]

    def total(self, table: Table) -> int:
        return self.image[table.start + table.size - 1] if table.size else 0

    def probability(self, chain: Chain, word: int) -> int:
        """P(word | context) in units of 1 / ONE, rounded down at each step as a board does."""
        p = ONE // self.classes
        for table in reversed(chain[2:]):
            p = self._mix(table, word >> 8, p)
        band = self.band_of(word)
        p = (p * band.weight >> 8) // band.words
        for table in reversed(chain[:2]):
            p = self._mix(table, word, p)
        return p

    def _mix(self, table: Table, entry: int, lower: int) -> int:
        return self.weights(table).get(entry, 0) * (ONE >> 8) + (lower * (256 - self.total(table)) >> 8)

    def _weights(self, table: Table) -> dict[int, int]:
        weights, before = {}, 0
        for entry, cumulative in self.entries(table):
            weights[entry], before = cumulative - before, cumulative
        return weights

    def _chain(self, a: int, b: int) -> Chain:
        block = self.block(b >> 8)
        bucket, key, check = layout.trigram_key(a, b, self.image[Header.BUCKET_MASK])
        trigram = self._find(self.block(self.classes + bucket), key)
        while trigram.size and self.image[trigram.start] != check:
            trigram = self._find(trigram.start + trigram.size, key)
        if trigram.size:
            trigram = Table(trigram.start + 1, trigram.size - 1, WORD_ENTRY)

        words = classes = self._find(block + self.number(block + Block.WORD_CONTEXTS), b & 255)
        if classes.size:
            words = self._sized(classes.start, WORD_ENTRY)
            classes = Table(words.start + words.size, classes.size - words.size - 1, CLASS_ENTRY)
        row = self._sized(block + self.number(block + Block.ROW), CLASS_ENTRY)
        pair = self._find(row.start + row.size, a >> 8)
        return Chain(trigram, words, classes, pair, row, self._sized(self.number(Header.ROOT), CLASS_ENTRY))

    def _sized(self, at: int, entry_bytes: int) -> Table:
        return Table(at + 1, self.image[at], entry_bytes)

    def _find(self, at: int, key: int) -> Table:
        """A record in a list that is sorted by key and closed by STOP_KEY."""
        while self.image[at] < key < STOP_KEY:
            at += 2 + self.image[at + 1]
        return self._sized(at + 1, CLASS_ENTRY) if self.image[at] == key else NO_TABLE
