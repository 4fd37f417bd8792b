"""Open an image of any released format: take it apart, and refuse one whose parts do not fit together."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from itertools import accumulate, pairwise

from flashgram.image import layout
from flashgram.image.layout import (
    CAPITALS,
    FIRST_WORD_CLASS,
    FORMAT_VERSION,
    NO_PIECE,
    SPELLING_RUN,
    STOP_KEY,
    Contents,
    Header,
    Level,
    PurposeName,
    Section,
    Table,
    WordClass,
)
from flashgram.image.letters import Folded, Letters
from flashgram.image.spelling import unmarked
from flashgram.image.writer import pack
from flashgram.reporting import FlashgramError
from flashgram.text.tokenizer import Splitting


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


@contextmanager
def refusing_damage(parts: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, IndexError, struct.error):
        raise FlashgramError(f"The model image is damaged: its {parts} do not fit together. Export it again.") from None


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
        while (key := self.number()) != STOP_KEY:
            yield key, Cursor(self.sized())


class Image:
    """Its checksum has been checked."""

    def __init__(self, data: bytes) -> None:
        self.data, self._cursor = data, Cursor(data[: -layout.CHECKSUM_BYTES])
        self.words: dict[int, Folded] = {}
        self._starts: list[tuple[int, Part, int | None]] = [(0, Part.INDEX, None)]
        self._tables: dict[Level, dict[tuple[int, int], Table]] = {level: {} for level in Level}
        with refusing_damage("parts"):
            self.contents = self._read()

    def stretches(self) -> Iterator[tuple[int, int, Part, int | None]]:
        """The start and the end of each run of bytes that belong to one part, and its class if it is in a block."""
        for (start, part, word_class), (end, *_) in pairwise([*self._starts, (len(self.data), Part.INDEX, None)]):
            yield start, end, part, word_class

    def sizes(self) -> dict[str, int]:
        """The bytes of each part that it has."""
        sizes = dict.fromkeys(Part, 0)
        for start, end, part, _ in self.stretches():
            sizes[part] += end - start
        return {part.value: size for part, size in sizes.items() if size}

    def part_at(self, offset: int) -> str:
        """What a byte belongs to, in words."""
        *_, part, word_class = next(stretch for stretch in self.stretches() if offset < stretch[1])
        return f"the {part.value}" if word_class is None else f"the {part.value}, at class {word_class}"

    def listed_words(self) -> list[list[int]]:
        """For the trigrams and for the bigrams, how many known words each table lists."""
        levels = (self._tables[level].values() for level in Level if level.lists_words)
        return [[len(dict(table).keys() - {layout.UNKNOWN_WORD}) for table in tables] for tables in levels]

    def _begin(self, part: Part, word_class: int | None = None, at: int | None = None) -> None:
        """`at` is where the image says that the part begins."""
        require(at in (None, self._cursor.at))
        self._starts.append((self._cursor.at, part, word_class))

    def _read(self) -> Contents:
        cursor, field = self._cursor, self._read_header()
        class_count, buckets, width = field[Header.CLASSES], field[Header.BUCKET_MASK] + 1, field[Header.POINTER_BYTES]
        require(class_count > FIRST_WORD_CLASS and field[Header.UNIFORM] == layout.CERTAIN // class_count)
        require(width in (2, 3) and buckets.bit_count() == 1)

        self._begin(Part.SPELLING)
        ends = (Header.KINDS, Header.CASES, Header.KEYPAD, Header.ROOT)
        self._pieces, *alphabet = (cursor.take(field[end] - cursor.at) for end in ends)
        self._first_final_code, self.letters = field[Header.FIRST_FINAL_CODE], Letters(*alphabet)
        self._begin(Part.CLASS_TABLES)
        self._read_table(Level.ROOT, (0, 0), cursor.sized())

        self._begin(Part.INDEX, at=field[Header.DIRECTORY])
        edges = {3: 3, 4: 5}.get(field[Header.VERSION], 0)  # of the sections, of which formats 3 and 4 each added two
        starts = iter([cursor.number(width) for _ in range(class_count + buckets + edges)])
        classes = [self._read_block(number, next(starts)) for number in range(class_count)]
        self._begin(Part.TRIGRAMS)
        for bucket in range(buckets):
            require(cursor.at == next(starts))
            for key, record in cursor.records():
                context = layout.trigram_context(bucket, key, record.number())
                self._read_table(Level.WORDS_AFTER_TWO_WORDS, context, record.rest())
        sections = {}
        for section, (start, end) in zip(Section, pairwise(starts), strict=False):
            self._begin(Part[section.name], at=start)
            if end != start:
                sections[section] = cursor.take(end - start)
        self._begin(Part.LETTER_TABLES, at=field[Header.LETTER_TABLES])
        letter_tables = cursor.rest()
        self._begin(Part.INDEX)

        require(len(self.words) == field[Header.WORDS])
        for level, tables in self._tables.items():
            known = {layout.END_WORD, layout.UNKNOWN_WORD, *self.words} if level.lists_words else range(class_count)
            require(all(entry in known and weight > 0 for table in tables.values() for entry, weight in table))
        return Contents(
            order=field[Header.ORDER],
            splitting=Splitting.TOKENIZED if field[Header.TOKENIZED] else Splitting.PROSE,
            missing_types=field[Header.MISSING_TYPES],
            classes=classes,
            tables=self._tables,
            purpose=PurposeName.stored_as(field[Header.PURPOSE]),
            needs_stop=bool(field[Header.NEEDS_STOP]),
            letter_tables=letter_tables,
            sections=sections,
            alphabet=alphabet,
            buckets=buckets,
        )

    def _read_header(self) -> dict[Header, int]:
        return {field: self._cursor.number(field.width) for field in Header if field is not Header.PIECES}

    def _read_block(self, number: int, start: int) -> WordClass:
        cursor = self._cursor
        self._begin(Part.CLASSES, number, at=start)
        role, *_ = cursor.take(2 if self.data[Header.VERSION] > 1 else 1)  # format 1 has no top share behind it
        row_at, word_contexts_at = cursor.number(2), cursor.number(2)
        edges = [(0, -1), *struct.iter_unpack("BB", cursor.sized())]
        bands = [(end - first, after - before) for (first, before), (end, after) in pairwise(edges)]
        size, last_sum = edges[-1]
        require(last_sum == 255 and min(map(min, bands)) > 0 and (number >= FIRST_WORD_CLASS or size == 1))

        self._begin(Part.SPELLING, number)
        words = list(self._read_words(size, bool(role & CAPITALS))) if number >= FIRST_WORD_CLASS else []
        self.words.update(enumerate(words, number << 8))

        self._begin(Part.CLASS_TABLES, number, at=start + row_at)
        self._read_table(Level.CLASSES_AFTER_CLASS, (0, number), cursor.sized())
        for a_class, record in cursor.records():
            self._read_table(Level.CLASSES_AFTER_TWO_CLASSES, (a_class, number), record.rest())
        self._begin(Part.BIGRAMS, number, at=start + word_contexts_at)
        for rank, record in cursor.records():
            self._read_table(Level.WORDS_AFTER_WORD, (0, number << 8 | rank), record.sized())
            self._read_table(Level.CLASSES_AFTER_WORD, (0, number << 8 | rank), record.rest())
        return WordClass(role & ~CAPITALS, list(map(self._spell, words)) or [""], bands)

    def _read_words(self, size: int, capital_first: bool) -> Iterator[Folded]:
        heads = self._cursor.take(size)
        for first in range(0, size, SPELLING_RUN):
            run = Cursor(self._cursor.sized())
            yield from (unmarked(self._expand(head, run), capital_first) for head in heads[first:][:SPELLING_RUN])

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
        entries = pairwise([(0, 0), *level.entry.iter_unpack(data)])
        if table := [(continuation, after - before) for (_, before), (continuation, after) in entries]:
            self._tables[level][context] = table


def open_image(data: bytes) -> Image:
    """The checksum comes first, so that a changed version byte counts as damage."""
    if not data.startswith(layout.MAGIC) or len(data) <= Header.VERSION + layout.CHECKSUM_BYTES:
        raise FlashgramError("This is not a flashgram model image, or it is damaged. Export it again.")
    if layout.stored_checksum(data) != layout.checksum(data[: -layout.CHECKSUM_BYTES]):
        raise FlashgramError("The model image is damaged: its checksum is wrong. Export it again.")
    version = data[Header.VERSION]
    if version == 1:
        return Image(pack(_Format1(data).contents))
    if not layout.OLDEST_ON_A_BOARD <= version <= FORMAT_VERSION:
        raise FlashgramError(
            f"The model image has format {version}, and this flashgram reads formats up to {FORMAT_VERSION}. "
            "Upgrade flashgram, or export it again."
        )
    return Image(data)


class _Format1(Image):
    """It has the same tables. It has fewer header fields and no top shares, and it stores its spellings otherwise."""

    _FIELDS = (
        *(field for field in Header if field <= Header.BUCKET_MASK),
        *(Header.KINDS, Header.CASES, Header.ROOT, Header.DIRECTORY, Header.UNIFORM),
    )
    _CAPITAL_MARK = b"\1"

    def _read_header(self) -> dict[Header, int]:
        fields = {field: self._cursor.number(field.width) for field in self._FIELDS}
        return fields | {
            Header.PURPOSE: 0,
            Header.NEEDS_STOP: 1,
            Header.KEYPAD: fields[Header.ROOT],
            Header.LETTER_TABLES: len(self._cursor.data),
        }

    def _read_words(self, size: int, capital_first: bool) -> Iterator[Folded]:
        """Each head stands before its tails, and a mark stands before the letter whose case it flips."""
        for first in range(0, size, SPELLING_RUN):
            run = Cursor(self._cursor.sized())
            for _ in range(min(SPELLING_RUN, size - first)):
                parts = self._expand(run.number(), run).split(self._CAPITAL_MARK)
                flipped = set(accumulate(map(len, parts[:-1])))
                yield Folded(b"".join(parts), tuple(sorted(flipped ^ {0} if capital_first else flipped)))
