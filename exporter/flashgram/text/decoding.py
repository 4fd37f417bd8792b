"""From a file's bytes to its lines, a piece at a time."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

import webencodings

from flashgram.reporting import FlashgramError
from flashgram.text.report import UnreadableError

MAX_LINE, MAX_NOTE = 16_000_000, 8_000_000  # characters
_PIECE = 1 << 18

Content = Path | bytes | str
"""A file, or what it would hold."""


def read_lines(
    file: Content, encoding: str = "utf-8", advance: Callable[[int], None] = lambda size: None
) -> Iterator[str]:
    """Lines without their ends, which may be LF, CRLF or CR. `advance` hears of the bytes read.

    A byte order mark overrules `encoding`.
    """
    if isinstance(file, str):
        file, encoding = file.encode(errors="replace"), "utf-8"
    if not (codec := webencodings.lookup(encoding)):
        raise FlashgramError(f"--encoding {encoding} is not known. Try utf-8, utf-16, windows-1252 or shift_jis.")
    decoder = io.IncrementalNewlineDecoder(webencodings.IncrementalDecoder(codec, errors="strict"), translate=True)
    unfinished = ""
    try:
        with io.BytesIO(file) if isinstance(file, bytes) else file.open("rb") as stream:
            for piece in chain(iter(lambda: stream.read(_PIECE), b""), [b""]):
                advance(len(piece))
                text = decoder.decode(piece, final=not piece)
                if 100 * text.count("\0") > len(text):  # a stray one, as in a damaged message, counts as a space
                    raise UnreadableError("is not text, or is UTF-16 without a byte order mark (--encoding utf-16).")
                *lines, unfinished = (unfinished + text.replace("\0", " ")).split("\n")
                yield from lines
                if len(unfinished) > MAX_LINE:
                    raise UnreadableError(f"has a line of more than {MAX_LINE:,} characters. Break it into lines.")
    except UnicodeError:
        other = "windows-1252" if codec.name == "utf-8" else "utf-8"
        raise UnreadableError(
            f"is not {encoding} text. Save it as UTF-8. Or name the encoding of all: --encoding {other}."
        ) from None
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}.") from None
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
