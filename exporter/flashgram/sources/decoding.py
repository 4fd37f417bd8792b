"""From a file's bytes to its lines, a piece at a time."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path

import webencodings

from flashgram.errors import FlashgramError
from flashgram.sources.report import UnreadableError

MAX_LINE = 16_000_000
"""Characters."""
_PIECE = 1 << 18


def check_encoding(label: str) -> None:
    if webencodings.lookup(label) is None:
        raise FlashgramError(f"--encoding {label} is not known. Try utf-8, utf-16, latin1, windows-1252 or shift_jis.")


def read_lines(path: Path, encoding: str, advance: Callable[[int], None] = lambda size: None) -> Iterator[str]:
    """Lines without their ends, which may be LF, CRLF or CR. `advance` hears of the bytes read."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished = ""
    for text in _decode(path, encoding, advance):
        if "\0" in text:
            raise UnreadableError("is not text, or is UTF-16 without a byte order mark (--encoding utf-16).")
        *lines, unfinished = (unfinished + newlines.decode(text)).split("\n")
        yield from lines
        if len(unfinished) > MAX_LINE:
            raise UnreadableError(f"has a line of more than {MAX_LINE:,} characters. Break it into lines.")
    if unfinished:
        yield unfinished


def _decode(path: Path, encoding: str, advance: Callable[[int], None]) -> Iterator[str]:
    def pieces() -> Iterator[bytes]:
        with path.open("rb") as file:
            while piece := file.read(_PIECE):
                advance(len(piece))
                yield piece

    try:
        yield from webencodings.iter_decode(pieces(), encoding, errors="strict")[0]
    except UnicodeError:
        other = "windows-1252" if webencodings.lookup(encoding) is webencodings.UTF8 else "utf-8"
        raise UnreadableError(
            f"is not {encoding} text. Save it as UTF-8 or, if all your files are like it, name their encoding, "
            f"as in --encoding {other}."
        ) from None
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}.") from None
