"""Read an image from its first byte to its last, and refuse whatever the writer would not have written."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from flashgram.errors import FlashgramError
from flashgram.image import layout
from flashgram.image.contents import Contents, Table, WordClass
from flashgram.image.layout import CAPITALS, FIRST_WORD_CLASS, NO_PIECE, SPELLING_RUN, STOP_KEY, Header, Section
from flashgram.image.letters import Folded, Letters
from flashgram.image.levels import Level
from flashgram.image.purpose import PurposeName
from flashgram.image.spelling import unmarked
from flashgram.text.corpus.tokenizer import Splitting


class Part(Enum):
    SPELLING = "spelling"
    CLASSES = "word classes"
    CLASS_TABLES = "class tables"
    BIGRAMS = "bigram tables"
    TRIGRAMS = "trigram tables"
    LETTER_TABLES = "letter tables"
    PHRASES = "phrases, topics"
    LABEL = "label"
    ASKING_WORDS = "asking words"
    ANSWERS = "answers"
    INDEX = "header and index"


class Stretch(NamedTuple):
    """From its start to the next one's, the bytes of an image belong to one part."""

    start: int
    part: Part
    word_class: int | None


def require(condition: object) -> None:
    if not condition:
        raise ValueError("not as the format says")


class Cursor:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def take(self, size: int) -> bytes:
        require(0 <= size <= len(self.data) - self.at)
        self.at += size
        return self.data[self.at - size : self.at]

    def number(self, width: int = 1) -> int:
        return int.from_bytes(self.take(width), "little")

    def sized(self) -> bytes:
        return self.take(self.number())

    def rest(self) -> bytes:
        return self.take(len(self.data) - self.at)

    def records(self) -> Iterator[tuple[int, "Cursor"]]:
        """A list's keys and contents."""
        last = 0
        while (key := self.number()) != STOP_KEY:
            require(key >= last)
            last = key
            yield key, Cursor(self.sized())


class Image:
    """An image whose checksum holds, taken apart."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.words: dict[int, Folded] = {}
        self.stretches = [Stretch(0, Part.INDEX, None)]
        self._cursor = Cursor(data[: -layout.CHECKSUM_BYTES])
        self._tables: dict[Level, dict[tuple[int, int], Table]] = defaultdict(dict)
        try:
            self.contents = self._read()
        except (ValueError, IndexError, struct.error):
            raise FlashgramError(
                "The model image is damaged: its parts do not fit together. Export it again."
            ) from None

    def _read(self) -> Contents:
        cursor, field = self._cursor, self._read_header()
        require(field[Header.CLASSES] > FIRST_WORD_CLASS and field[Header.POINTER_BYTES] in (2, 3))
        require(field[Header.UNIFORM] == layout.CERTAIN // field[Header.CLASSES] and field[Header.ORDER] in (2, 3))
        buckets = field[Header.BUCKET_MASK] + 1
        require(buckets.bit_count() == 1 and field[Header.TOKENIZED] <= 1)

        self._begin(Part.SPELLING)
        ends = (Header.KINDS, Header.CASES, Header.KEYPAD, Header.ROOT)
        self._pieces, *alphabet = (cursor.take(field[end] - cursor.at) for end in ends)
        self._first_final_code, self._heads = field[Header.FIRST_FINAL_CODE], field[Header.HEADS]
        self.letters = Letters(*alphabet)
        self._begin(Part.CLASS_TABLES)
        self._read_table(Level.ROOT, (0, 0), cursor.sized())

        self._begin(Part.INDEX)
        require(cursor.at == field[Header.DIRECTORY])
        starts = iter([cursor.number(field[Header.POINTER_BYTES]) for _ in range(field[Header.CLASSES] + buckets)])
        count = layout.section_count(field[Header.VERSION])
        edges = [cursor.number(field[Header.POINTER_BYTES]) for _ in range(count + 1 if count else 0)]
        classes = [self._read_block(word_class, next(starts)) for word_class in range(field[Header.CLASSES])]
        self._begin(Part.TRIGRAMS)
        for bucket, start in enumerate(starts):
            require(cursor.at == start)
            for key, record in cursor.records():
                context = layout.trigram_context(bucket, key, record.number())
                self._read_table(Level.WORDS_AFTER_TWO_WORDS, context, record.rest())
        sections = dict(self._read_sections(edges))
        self._begin(Part.LETTER_TABLES)
        require(cursor.at == field[Header.LETTER_TABLES] and len(self.words) == field[Header.WORDS])
        letter_tables = cursor.rest()
        self._begin(Part.INDEX)
        self._check_continuations(len(classes))
        return Contents(
            order=field[Header.ORDER],
            splitting=Splitting.TOKENIZED if field[Header.TOKENIZED] else Splitting.PROSE,
            missing_types=field[Header.MISSING_TYPES],
            classes=classes,
            tables={level: self._tables[level] for level in Level},
            purpose=PurposeName.stored_as(field[Header.PURPOSE]),
            needs_stop=bool(field[Header.NEEDS_STOP]),
            letter_tables=letter_tables,
            sections=sections,
            alphabet=alphabet,
            buckets=buckets,
        )

    def _read_header(self) -> dict[Header, int]:
        return {field: self._cursor.number(field.width) for field in Header if field is not Header.PIECES}

    def _begin(self, part: Part, word_class: int | None = None) -> None:
        self.stretches.append(Stretch(self._cursor.at, part, word_class))

    def _read_sections(self, edges: list[int]) -> Iterator[tuple[Section, bytes]]:
        for section, (start, end) in zip(Section, pairwise(edges), strict=False):
            require(self._cursor.at == start)
            self._begin(Part[section.name])
            if data := self._cursor.take(end - start):
                yield section, data

    def _read_block(self, number: int, start: int) -> WordClass:
        cursor = self._cursor
        require(cursor.at == start)
        self._begin(Part.CLASSES, number)
        role, top_share = cursor.number(), self._read_top_share()
        row_at, word_contexts_at, bands = cursor.number(2), cursor.number(2), _bands(cursor.sized())
        size = sum(words for words, _ in bands)

        self._begin(Part.SPELLING, number)
        if number < FIRST_WORD_CLASS:
            require(size == 1)
            spellings = [""]
        else:
            words = list(self._read_words(size, capital_first=bool(role & CAPITALS)))
            self.words |= {number << 8 | rank: word for rank, word in enumerate(words)}
            spellings = list(map(self._spell, words))
        word_class = WordClass(role & ~CAPITALS, spellings, bands)
        require(top_share in (None, word_class.top_share % 256))

        self._begin(Part.CLASS_TABLES, number)
        require(cursor.at == start + row_at)
        self._read_table(Level.CLASSES_AFTER_CLASS, (0, number), cursor.sized())
        for a_class, record in cursor.records():
            self._read_table(Level.CLASSES_AFTER_TWO_CLASSES, (a_class, number), record.rest())
        self._begin(Part.BIGRAMS, number)
        require(cursor.at == start + word_contexts_at)
        for rank, record in cursor.records():
            self._read_table(Level.WORDS_AFTER_WORD, (0, number << 8 | rank), record.sized())
            self._read_table(Level.CLASSES_AFTER_WORD, (0, number << 8 | rank), record.rest())
        return word_class

    def _read_top_share(self) -> int | None:
        return self._cursor.number()

    def _read_words(self, size: int, capital_first: bool) -> Iterator[Folded]:
        heads = self._cursor.take(size)
        require(max(heads) < self._heads)
        for first in range(0, size, SPELLING_RUN):
            run = Cursor(self._cursor.sized())
            yield from (unmarked(self._expand(head, run), capital_first) for head in heads[first:][:SPELLING_RUN])
            require(not run.rest())

    def _expand(self, head: int, tails: Cursor) -> bytes:
        """A word's bytes, without the closing zero."""
        stored, piece, is_final = bytearray(), 4 * head + 2, False
        while byte := self._pieces[piece]:
            stored.append(byte)
            require(len(stored) <= layout.MAX_WORD_BYTES)
            if (code := self._pieces[piece + 1]) == NO_PIECE:
                require(not is_final)
                code = tails.number()
                is_final = code >= self._first_final_code
            piece = 4 * code
        require(is_final)
        return bytes(stored)

    def _spell(self, word: Folded) -> str:
        text = word.text
        require(text and min(text) >= ord(" ") and all(at < len(text) for at in word.capitals))
        for at in word.capitals:
            text = self.letters.capitalize(text, at)
        return text.decode()

    def _read_table(self, level: Level, context: tuple[int, int], data: bytes) -> None:
        require(len(data) % level.entry_bytes == 0 and context not in self._tables[level])
        table, before = [], 0
        for at in range(0, len(data), level.entry_bytes):
            continuation, cumulative = divmod(int.from_bytes(data[at : at + level.entry_bytes], "big"), 256)
            table.append((continuation, cumulative - before))
            require(cumulative > before)
            before = cumulative
        if table:
            require(len(dict(table)) == len(table))
            self._tables[level][context] = table

    def _check_continuations(self, classes: int) -> None:
        words = {layout.END_WORD, layout.UNKNOWN_WORD, *self.words}
        for level, tables in self._tables.items():
            known = words if level.lists_words else range(classes)
            require(all(continuation in known for table in tables.values() for continuation, _ in table))


def _bands(data: bytes) -> list[tuple[int, int]]:
    edges = [(0, -1), *zip(data[::2], data[1::2], strict=True)]
    bands = [(end - start, after - before) for (start, before), (end, after) in pairwise(edges)]
    require(edges[-1][1] == 255 and all(words > 0 and weight > 0 for words, weight in bands))
    return bands
