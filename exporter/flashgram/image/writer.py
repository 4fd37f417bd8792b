"""Pack a model into its image: the one string of bytes that lies in a board's flash and in `model.bin`.

An image begins with a header, spelling rules, the unigram and a directory of offsets. Then comes a block for each class
(a group of up to 255 words), with their spellings and bigram tables. The hash table of trigram tables follows, then
optional sections such as the phrases, and last any letter tables. docs/internals/formats.md gives every byte.
"""

import struct
from collections.abc import Mapping, Sequence
from itertools import accumulate

from flashgram.image import layout
from flashgram.image.layout import (
    SPELLING_RUN,
    STOP_KEY,
    Block,
    Contents,
    Header,
    Level,
    PurposeName,
    Section,
    Table,
    WordClass,
)
from flashgram.image.letters import pack_alphabet
from flashgram.image.spelling import Codebook, is_capital, learn_codebook, marked
from flashgram.text.tokenizer import Splitting

CONTEXTS_A_BUCKET = 4
BAND_BYTES = 2
_MOST_BUCKETS = 256

Records = list[tuple[int, bytes]]
"""Each record is a key of one byte, by which the kernel finds it, and its contents."""
PackedTables = Mapping[tuple[int, int], bytes]


def begins_with_capitals(spellings: Sequence[str]) -> bool:
    """Whether most of a class's words are capitalized. Then one flag says so, and only the others need a case mark."""
    return 2 * sum(is_capital(spelling[0]) for spelling in spellings if spelling) > len(spellings)


def marked_words(spellings: Sequence[str], splitting: Splitting) -> list[bytes]:
    """The words of one class in lower case, each with the marks that say where its capitals are."""
    capitals = begins_with_capitals(spellings)
    return [marked(spelling, splitting, capitals) for spelling in spellings if spelling]


def _pointer_width(image_bytes: int) -> int:
    return 2 if image_bytes < 1 << 16 else 3


def size_of_tables(entries: Mapping[Level, int], records: Mapping[Level, int], buckets: int, budget: int) -> int:
    """The bytes that so many tables would take, so that pruning need not pack an image to learn its size."""
    return buckets * (_pointer_width(budget) + len(_records([]))) + sum(
        level.entry_bytes * entries[level] + level.record_bytes * records[level] for level in entries
    )


def room_left(contents: Contents, codebook: Codebook, budget: int) -> int:
    """The bytes that tables may still add. Past 64 KB, each pointer in the directory takes one more."""
    image = pack(contents, codebook)
    pointers = len(contents.classes) + (contents.buckets or 1) + len(Section) + 1
    return budget - len(image) - pointers * max(0, _pointer_width(budget) - image[Header.POINTER_BYTES])


def pack(contents: Contents, codebook: Codebook | None = None) -> bytes:
    """Build the image. The codebook has a short code for each common run of letters, and is learned if not given."""
    words = [marked_words(word_class.spellings, contents.splitting) for word_class in contents.classes]
    codebook = codebook or learn_codebook([word for members in words for word in members])
    tables = {
        level: {ab: _table(table, level, contents.classes) for ab, table in contents.tables.get(level, {}).items()}
        for level in Level
    } | {level: dict(packed) for level, packed in contents.packed_tables.items()}
    codes = [codebook.encode_all(members) for members in words]
    blocks = list(map(_block, contents.classes, codes, *_contexts_by_class(tables, len(words))))
    buckets = _trigram_buckets(tables[Level.WORDS_AFTER_TWO_WORDS], contents.buckets)
    spellings = (word for word_class in contents.classes for word in word_class.spellings)
    alphabet = zip(contents.alphabet, pack_alphabet(spellings, contents.splitting), strict=True)
    front = [  # what lies between the header and the directory: how to spell, how to read a prompt, and the unigram
        codebook.pack(),
        *(given or made for given, made in alphabet),
        _sized(tables[Level.ROOT].get((0, 0), b"")),
    ]
    _, kinds_at, cases_at, keypad_at, root_at, directory_at = accumulate(map(len, front), initial=int(Header.PIECES))

    # An empty part comes last, so that its offset marks the end of the optional sections.
    parts = [*blocks, *buckets, *(contents.sections.get(section, b"") for section in Section), b""]
    pointer_bytes = _pointer_width(directory_at + 2 * len(parts) + sum(map(len, parts)))
    *starts, letter_tables_at = accumulate(map(len, parts), initial=directory_at + pointer_bytes * len(parts))
    fields = {
        Header.VERSION: layout.FORMAT_VERSION,
        Header.MISSING_TYPES: contents.missing_types,
        Header.WORDS: sum(map(len, words)),
        Header.ORDER: contents.order,
        Header.TOKENIZED: contents.splitting is Splitting.TOKENIZED,
        Header.POINTER_BYTES: pointer_bytes,
        Header.CLASSES: len(blocks),
        Header.FIRST_FINAL_CODE: codebook.first_final_code,
        Header.BUCKET_MASK: len(buckets) - 1,
        Header.PURPOSE: list(PurposeName).index(contents.purpose),
        Header.NEEDS_STOP: contents.needs_stop,
        Header.HEADS: len(codebook.heads),
        Header.KINDS: kinds_at,
        Header.CASES: cases_at,
        Header.KEYPAD: keypad_at,
        Header.ROOT: root_at,
        Header.DIRECTORY: directory_at,
        Header.LETTER_TABLES: letter_tables_at,
        Header.UNIFORM: layout.CERTAIN // len(blocks),
    }
    header = b"".join(value.to_bytes(field.width, "little") for field, value in fields.items())
    directory = b"".join(start.to_bytes(pointer_bytes, "little") for start in starts)
    return layout.sealed(b"".join([layout.MAGIC, header, *front, directory, *parts, contents.letter_tables]))


def _block(word_class: WordClass, codes: list[bytes], class_contexts: bytes, word_contexts: bytes) -> bytes:
    """All about one class: its words' frequencies, their spellings, and the tables of the contexts that end in it."""
    counts, weights = zip(*word_class.bands, strict=True)
    ends = zip(accumulate(counts), accumulate(weights), strict=True)
    bands = _sized(bytes(byte for count, weight in ends for byte in (count, weight - 1)))
    runs = (codes[first : first + SPELLING_RUN] for first in range(0, len(codes), SPELLING_RUN))
    spellings = bytes(word[0] for word in codes) + b"".join(_sized(b"".join(word[1:] for word in run)) for run in runs)
    row_at = Block.BANDS + len(bands) + len(spellings)
    role = word_class.role | (layout.CAPITALS if begins_with_capitals(word_class.spellings) else 0)
    front = struct.pack("<BBHH", role, word_class.top_share % 256, row_at, row_at + len(class_contexts))
    return front + bands + spellings + class_contexts + word_contexts


def _contexts_by_class(tables: Mapping[Level, PackedTables], count: int) -> tuple[list[bytes], list[bytes]]:
    """Two lists with an entry for each class: the tables whose context ends in that class, and in one of its words."""
    pairs: list[Records] = [[] for _ in range(count)]
    for (a_class, b_class), table in tables[Level.CLASSES_AFTER_TWO_CLASSES].items():
        pairs[b_class].append((a_class, table))
    ranks: list[Records] = [[] for _ in range(count)]
    words, classes = tables[Level.WORDS_AFTER_WORD], tables[Level.CLASSES_AFTER_WORD]
    for context in words.keys() | classes.keys():
        b_class, b_rank = divmod(context[1], 256)
        ranks[b_class].append((b_rank, _sized(words.get(context, b"")) + classes.get(context, b"")))
    rows = [_sized(tables[Level.CLASSES_AFTER_CLASS].get((0, number), b"")) for number in range(count)]
    return [row + _records(records) for row, records in zip(rows, pairs, strict=True)], list(map(_records, ranks))


def bucket_count(contexts: int) -> int:
    return min(_MOST_BUCKETS, 1 << (contexts // CONTEXTS_A_BUCKET).bit_length())


def _trigram_buckets(tables: PackedTables, count: int) -> list[bytes]:
    """A hash of its two words chooses a table's bucket and key. If two contexts share a hash, the first keeps it."""
    buckets: list[dict[tuple[int, int], bytes]] = [{} for _ in range(count or bucket_count(len(tables)))]
    for words, table in tables.items():
        bucket, key, check = layout.trigram_key(layout.Context(*words), len(buckets))
        buckets[bucket].setdefault((key, check), table)
    return [_records([(key, bytes([check]) + table) for (key, check), table in bucket.items()]) for bucket in buckets]


def _table(table: Table, level: Level, classes: Sequence[WordClass]) -> bytes:
    """Each entry is a word or a class, followed by the sum of the weights so far.

    Entries are sorted by the probability of their likeliest word, so that a search can stop early.
    """

    def most_given(entry: tuple[int, int]) -> tuple[int, int]:
        continuation, weight = entry
        return -weight * (1 if level.lists_words else classes[continuation].top_share), continuation

    entries = sorted(table, key=most_given)
    sums = accumulate(weight for _, weight in entries)
    return b"".join(map(level.entry.pack, [continuation for continuation, _ in entries], sums))


def _records(records: Records) -> bytes:
    """A list in the order of its keys. Each record says how long it is, so the kernel can skip to the next."""
    return b"".join(bytes([key]) + _sized(payload) for key, payload in sorted(records)) + bytes([STOP_KEY])


def _sized(data: bytes) -> bytes:
    """A byte with the length, and then the data."""
    return bytes([len(data)]) + data
