"""Fill in the templates, and lay an image's bytes out as the rows of a C header."""

import re
from collections.abc import Sequence
from itertools import pairwise

from flashgram.api import templates_of
from flashgram.image.layout import (
    END_WORD,
    FORMAT_VERSION,
    STOP_KEY,
    UNKNOWN_WORD,
    Contents,
    Context,
    Level,
    trigram_key,
)
from flashgram.image.reader import Cursor, Part, open_image
from flashgram.reporting import FlashgramError

DEFAULT_NAME = "notes"

_MAX_NAME_LENGTH = 40
_BYTES_PER_ROW = 24
_MEANS_SOMETHING_IN_C = re.compile(r"\\|\*(?=/)|(?<=/)\*|(?<=\?)\?")
"""A backslash can join two lines, a star beside a slash closes or opens a comment, and ?? begins a trigraph."""


def check_name(name: str) -> None:
    """A model's name becomes part of C identifiers, file names and an Arduino library's name."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) or len(name) > _MAX_NAME_LENGTH:
        raise FlashgramError(
            f"'{name}' cannot name a model in C. Use up to {_MAX_NAME_LENGTH} ASCII letters, digits and "
            "underscores, starting with a letter."
        )
    if name.lower() == "fg" or name.lower().startswith("fg_"):
        raise FlashgramError(f"'{name}' cannot name a model: the kernel's own names start with fg_. Choose another.")


def render(template: str, **values: object) -> bytes:
    return templates_of("flashgram.render").get_template(f"{template}.j2").render(**values).encode()


def model_sources(image: bytes, name: str, rows: Sequence[str] = ()) -> dict[str, bytes]:
    """The image as C. `rows` are its bytes with comments. By default, all rows have the same length."""
    rows = rows or even_rows(image)
    return {
        f"{name}_model.h": render("model.h", name=name, version=FORMAT_VERSION, size=len(image), rows=rows),
        f"{name}_model.c": render("model.c", name=name, size=len(image)),
    }


def even_rows(data: bytes, comment: str = "") -> list[str]:
    """The comment stands on the first row."""
    return [_row([data[at : at + _BYTES_PER_ROW]], "" if at else comment) for at in range(0, len(data), _BYTES_PER_ROW)]


def explained_rows(image: bytes, fitted: Contents | None) -> list[str]:
    """One row for each table, with its context and its words. The other parts of the image are only named.

    An image keeps only a hash of a trigram's context. `fitted`, the model before it was packed, still has the words.
    """
    opened = open_image(image)
    classes, buckets = opened.contents.classes, opened.contents.buckets
    pairs = reversed(list(fitted.packed_tables.get(Level.WORDS_AFTER_TWO_WORDS, ()))) if fitted else ()
    # If two pairs have the same hash, the image holds the first one's table.
    contexts = {trigram_key(Context(*pair), buckets): pair for pair in pairs}

    def quoted(word: int, line_end: str = "(end)") -> str:
        names = {END_WORD: line_end, UNKNOWN_WORD: "(other)"}
        return names.get(word) or f'"{classes[word >> 8].spellings[word & 255]}"'

    def table_row(record: bytes, context: tuple[int, ...]) -> str:
        entries = pairwise([(0, 0), *Level.WORDS_AFTER_WORD.entry.iter_unpack(record[3:])])
        listed = ", ".join(f"{quoted(word)} {after - before}" for (_, before), (word, after) in entries)
        named = " ".join(quoted(word, "(start)") for word in context) or "a pair of words with this hash"
        return _row([record[at : at + 3] for at in range(0, len(record), 3)], f"after {named}: {listed}")

    rows = []
    for start, end, part, number in opened.stretches():
        if part not in (Part.BIGRAMS, Part.TRIGRAMS):
            rows += even_rows(image[start:end], part.value if number is None else f"class {number}: {part.value}")
            continue
        cursor = Cursor(image[start:end])
        for bucket in range(buckets if number is None else 1):  # the trigrams have a list of records for each bucket
            for key, table in cursor.records():
                context = contexts.get((bucket, key, table.data[0]), ()) if number is None else (number << 8 | key,)
                rows.append(table_row(bytes([key, len(table.data)]) + table.data, context))
            rows.append(_row([bytes([STOP_KEY])]))
    return rows


def _row(groups: list[bytes], comment: str = "") -> str:
    """In the comment, a character that is invisible or means something in C is written like <U+202E>."""
    numbers = ", ".join(",".join(map(str, group)) for group in groups)
    comment = _MEANS_SOMETHING_IN_C.sub(lambda found: f"<U+{ord(found[0]):04X}>", comment)
    comment = "".join(letter if letter.isprintable() else f"<U+{ord(letter):04X}>" for letter in comment)
    return f"FG_ROW({numbers}) /* {comment} */" if comment else f"FG_ROW({numbers})"
