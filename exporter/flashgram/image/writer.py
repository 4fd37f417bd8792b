"""Pack a model's contents into an image."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from flashgram.corpus.tokenizer import Splitting
from flashgram.image import layout
from flashgram.image.alphabet import alphabet_of, pack_cases, pack_kinds
from flashgram.image.contents import Contents, Table, WordClass
from flashgram.image.layout import CLASS_ENTRY, SPELLING_RUN, STOP_KEY, WORD_ENTRY, Block, Header
from flashgram.image.spelling import Codebook, is_capital, learn_codebook, marked
from flashgram.reference.tables import ONE

CONTEXTS_A_BUCKET = 8

Records = list[tuple[int, bytes]]


def begins_with_capitals(spellings: Sequence[str]) -> bool:
    return 2 * sum(is_capital(spelling[0]) for spelling in spellings if spelling) > len(spellings)


def marked_words(spellings: Sequence[str], splitting: Splitting) -> list[bytes]:
    """The words of one class, ready for the codebook."""
    capitals = begins_with_capitals(spellings)
    return [marked(spelling, splitting, capitals) for spelling in spellings if spelling]


def bucket_count(trigram_contexts: int) -> int:
    return min(256, 1 << (trigram_contexts // CONTEXTS_A_BUCKET).bit_length())


def pointer_width(image_bytes: int) -> int:
    return 2 if image_bytes < 1 << 16 else 3


def pack(contents: Contents, codebook: Codebook | None = None) -> bytes:
    words = [marked_words(word_class.spellings, contents.splitting) for word_class in contents.classes]
    codebook = codebook or learn_codebook([word for members in words for word in members])
    pairs, word_contexts = _class_pair_records(contents), _word_records(contents)
    blocks = [
        _block(
            word_class,
            map(codebook.encode, words[c]),
            contents.classes_after_class.get(c, []),
            pairs[c],
            word_contexts[c],
        )
        for c, word_class in enumerate(contents.classes)
    ]
    buckets = _trigram_buckets(contents)
    pieces = codebook.pack()
    spellings = (word for word_class in contents.classes for word in word_class.spellings)
    alphabet = alphabet_of(spellings, contents.splitting)
    front = [
        pieces,
        pack_kinds(alphabet, contents.splitting),
        pack_cases(alphabet),
        _sized(_table(contents.root, CLASS_ENTRY)),
    ]
    _, kinds_at, cases_at, root_at, directory_at = accumulate(map(len, front), initial=int(Header.PIECES))

    parts = blocks + buckets
    pointer_bytes = pointer_width(directory_at + 2 * len(parts) + sum(map(len, parts)))
    starts = accumulate(map(len, parts[:-1]), initial=directory_at + pointer_bytes * len(parts))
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
        Header.KINDS: kinds_at,
        Header.CASES: cases_at,
        Header.ROOT: root_at,
        Header.DIRECTORY: directory_at,
        Header.UNIFORM: ONE // len(blocks),
    }
    header = b"".join(value.to_bytes(field.width, "little") for field, value in fields.items())
    directory = b"".join(start.to_bytes(pointer_bytes, "little") for start in starts)
    body = b"".join([layout.MAGIC, header, *front, directory, *parts])
    return body + layout.checksum(body).to_bytes(layout.CHECKSUM_BYTES, "little")


def _block(word_class: WordClass, codes: Iterable[bytes], row: Table, pairs: Records, word_contexts: Records) -> bytes:
    counts, weights = zip(*word_class.bands, strict=True)
    ends = zip(accumulate(counts), accumulate(weights), strict=True)
    bands = _sized(bytes(byte for count, weight in ends for byte in (count, weight - 1)))
    spelled = list(codes)
    runs = b"".join(_sized(b"".join(spelled[i : i + SPELLING_RUN])) for i in range(0, len(spelled), SPELLING_RUN))
    class_contexts = _sized(_table(row, CLASS_ENTRY)) + _records(pairs)
    row_at = Block.BANDS + len(bands) + len(runs)
    role = word_class.role | (layout.CAPITALS if begins_with_capitals(word_class.spellings) else 0)
    offsets = row_at.to_bytes(2, "little") + (row_at + len(class_contexts)).to_bytes(2, "little")
    return bytes([role]) + offsets + bands + runs + class_contexts + _records(word_contexts)


def _class_pair_records(contents: Contents) -> dict[int, Records]:
    records = defaultdict(list)
    for (a_class, b_class), table in contents.classes_after_two_classes.items():
        records[b_class].append((a_class, _table(table, CLASS_ENTRY)))
    return records


def _word_records(contents: Contents) -> dict[int, Records]:
    records = defaultdict(list)
    for b in contents.words_after_word.keys() | contents.classes_after_word.keys():
        words = _table(contents.words_after_word.get(b, []), WORD_ENTRY)
        records[b >> 8].append((b & 255, _sized(words) + _table(contents.classes_after_word.get(b, []), CLASS_ENTRY)))
    return records


def _trigram_buckets(contents: Contents) -> list[bytes]:
    """Of two contexts with one bucket and key, which is rare, the earlier is kept."""
    buckets: list[dict[tuple[int, int], Table]] = [{} for _ in range(bucket_count(len(contents.words_after_two_words)))]
    for (a, b), table in contents.words_after_two_words.items():
        bucket, key, check = layout.trigram_key(a, b, len(buckets) - 1)
        buckets[bucket].setdefault((key, check), table)
    return [
        _records([(key, bytes([check]) + _table(table, WORD_ENTRY)) for (key, check), table in bucket.items()])
        for bucket in buckets
    ]


def _table(table: Table, entry_bytes: int) -> bytes:
    """Heaviest first, so that a scan ends early."""
    entries = sorted(table, key=lambda entry: (-entry[1], entry[0]))
    totals = accumulate(weight for _, weight in entries)
    return b"".join(
        (entry << 8 | total).to_bytes(entry_bytes, "big") for (entry, _), total in zip(entries, totals, strict=True)
    )


def _records(records: Records) -> bytes:
    return b"".join(bytes([key]) + _sized(payload) for key, payload in sorted(records)) + bytes([STOP_KEY])


def _sized(data: bytes) -> bytes:
    return bytes([len(data)]) + data
