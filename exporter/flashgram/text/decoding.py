"""From a file's bytes to its lines, a piece at a time."""

import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import webencodings

from flashgram.errors import FlashgramError
from flashgram.text.report import UnreadableError

MAX_LINE = 16_000_000
"""Characters."""
MAX_NOTE = 8_000_000
"""Characters."""
_PIECE = 1 << 18

Content = Path | bytes | str
"""A file, or what it would hold."""


def check_encoding(label: str) -> None:
    if webencodings.lookup(label) is None:
        raise FlashgramError(f"--encoding {label} is not known. Try utf-8, utf-16, latin1, windows-1252 or shift_jis.")


def read_lines(
    file: Content, encoding: str = "utf-8", advance: Callable[[int], None] = lambda size: None
) -> Iterator[str]:
    """Lines without their ends, which may be LF, CRLF or CR. `advance` hears of the bytes read."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished = ""
    for text in _decode(file, encoding, advance):
        if 100 * text.count("\0") > len(text):  # a stray one, as in a damaged message, counts as a space
            raise UnreadableError("is not text, or is UTF-16 without a byte order mark (--encoding utf-16).")
        *lines, unfinished = (unfinished + newlines.decode(text.replace("\0", " "))).split("\n")
        yield from lines
        if len(unfinished) > MAX_LINE:
            raise UnreadableError(f"has a line of more than {MAX_LINE:,} characters. Break it into lines.")
    if unfinished:
        yield unfinished


def gather(rows: Iterable[str], limit: int = MAX_NOTE, cure: str = "Split it, or name it .txt.") -> str:
    """The rows as one text of at most `limit` characters."""
    kept, size = [], 0
    for row in rows:
        kept.append(row + "\n")
        size += len(row) + 1
        if size > limit:
            raise UnreadableError(f"has more than {limit:,} characters. {cure}")
    return "".join(kept)


def _decode(file: Content, encoding: str, advance: Callable[[int], None]) -> Iterator[str]:
    """A byte order mark overrules `encoding`."""
    if isinstance(file, str):
        file, encoding = file.encode(errors="replace"), "utf-8"
    decoder = webencodings.IncrementalDecoder(encoding, errors="strict")
    try:
        with io.BytesIO(file) if isinstance(file, bytes) else file.open("rb") as stream:
            while piece := stream.read(_PIECE):
                advance(len(piece))
                yield decoder.decode(piece)
        yield decoder.decode(b"", final=True)
    except UnicodeError:
        other = "windows-1252" if webencodings.lookup(encoding).name == "utf-8" else "utf-8"
        raise UnreadableError(
            f"is not {encoding} text. Save it as UTF-8. Or name the encoding of all: --encoding {other}."
        ) from None
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}.") from None
