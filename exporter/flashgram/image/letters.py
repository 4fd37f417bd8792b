"""The kind and the case of letters, found from their UTF-8 bytes. Mirrors firmware/src/kernel/fg_letters.c."""

import struct
from functools import lru_cache

from flashgram.image.keypad import ROW_HEADER
from flashgram.image.layout import LETTER_BYTES
from flashgram.text.corpus.tokenizer import Kind


class Letters:
    def __init__(self, kinds: bytes, cases: bytes, keypad: bytes = b"") -> None:
        """Takes the tables of alphabet.py and keypad.py, and raises ValueError for ones that a board could not use."""
        try:
            ranges, pairs = struct.iter_unpack("3sB", kinds), struct.iter_unpack("3s3s", cases[:-1])
        except struct.error as error:
            raise ValueError(error) from error
        self._ranges = [(first.partition(b"\0")[0], Kind(kind)) for first, kind in ranges]
        self._pairs = [(capital.partition(b"\0")[0], lower.partition(b"\0")[0]) for capital, lower in pairs]
        self.plain_at = PlainLetters(keypad).at
        self._kind_of = lru_cache(1 << 14)(self._find_kind)
        are_pairs = all(
            len(capital.decode()) == len(lower.decode()) == 1 and (lower.isascii() or len(capital) == len(lower))
            for capital, lower in self._pairs
        )
        if not are_pairs or self._ranges[-1:] != [(b"", Kind.SPACE)] or cases[-1:] != b"\0":
            raise ValueError("not tables of kinds and cases")

    def kind_at(self, text: bytes, at: int) -> Kind:
        return self._kind_of(text[at : at + LETTER_BYTES])

    def _find_kind(self, letter: bytes) -> Kind:
        return next(kind for first, kind in self._ranges if letter >= first)

    def lower_at(self, text: bytes, at: int) -> bytes | None:
        """The letter's lower case, if it is a capital."""
        if (first := text[at : at + 1]).isascii():
            return first.lower() if first.isupper() else None
        return next((lower for capital, lower in self._pairs if text.startswith(capital, at)), None)

    def capitalize(self, text: bytes) -> bytes:
        if text[:1].isascii():
            return text[:1].upper() + text[1:]
        return next((capital + text[len(capital) :] for capital, lower in self._pairs if text.startswith(lower)), text)


class PlainLetters:
    def __init__(self, table: bytes) -> None:
        """Takes the table of keypad.py, or any other bytes."""
        self._plain: dict[tuple[int, int, int], int] = {}
        while len(table) > ROW_HEADER:
            lead, middle, first, count = table[:ROW_HEADER]
            for index, plain in enumerate(table[ROW_HEADER:][:count]):
                self._plain.setdefault((lead, middle, (first + index) % 256), plain)
            table = table[ROW_HEADER + count :]

    def at(self, text: bytes, at: int) -> int:
        """The letter without its case and accent; 0 at a space, or if the letter is cut short."""
        lead, second, third = text[at : at + 3].ljust(3, b"\0")
        if lead < 0xC0:
            return text[at : at + 1].lower()[0] if lead > ord(" ") else 0
        middle, last = (second, third) if lead >= 0xE0 else (0, second)
        return self._plain.get((lead, middle, last), last) if second and last else 0


def past_letter(text: bytes, at: int) -> int:
    at += 1
    while at < len(text) and text[at] & 0xC0 == 0x80:
        at += 1
    return min(at, len(text))
