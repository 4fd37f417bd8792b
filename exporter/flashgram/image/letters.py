"""Split text and change its case as a board does, by the tables of alphabet.py. The twin of fg_letters.c.

A text is UTF-8 as it came over the wire, so its letters may be broken.
"""

import re
import struct
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from flashgram.image.layout import LETTER_BYTES
from flashgram.text.corpus.tokenizer import Kind

LETTER = re.compile(rb".[\x80-\xbf]*", re.DOTALL)
_ALPHANUMERIC = (Kind.LETTER, Kind.DIGIT)
_ROW_HEADER = 4


class Folded(NamedTuple):
    """A word in lower case, and the offsets of the letters that were capitals."""

    text: bytes
    capitals: tuple[int, ...]


class Letters:
    def __init__(self, kinds: bytes, cases: bytes, keypad: bytes) -> None:
        """Raises ValueError or struct.error for tables that a board could not use. Any bytes will do as a keypad."""
        ranges = [(first.partition(b"\0")[0], Kind(kind)) for first, kind in struct.iter_unpack("3sB", kinds)]
        self._kind_of = lru_cache(1 << 14)(lambda letter: next(kind for first, kind in ranges if letter >= first))
        self._pairs = [(a.rstrip(b"\0"), b.rstrip(b"\0")) for a, b in struct.iter_unpack("3s3s", cases[:-1])]
        are_pairs = all(
            len(capital.decode()) == len(lower.decode()) == 1 and len(lower) in (1, len(capital))
            for capital, lower in self._pairs
        )
        at_the_end = [kind for first, kind in ranges if not first]  # of a text, where a token must end
        if not are_pairs or at_the_end != [Kind.SPACE] or cases[-1:] != b"\0":
            raise ValueError("not tables of kinds and cases")
        self._plain: dict[tuple[int, int, int], int] = {}
        while len(keypad) > _ROW_HEADER:
            lead, middle, first, count = keypad[:_ROW_HEADER]
            for last, plain in enumerate(keypad[_ROW_HEADER:][:count], first):
                self._plain.setdefault((lead, middle, last % 256), plain)
            keypad = keypad[_ROW_HEADER + count :]

    def kind_at(self, text: bytes, at: int = 0) -> Kind:
        return self._kind_of(text[at : at + LETTER_BYTES])

    def plain_at(self, text: bytes, at: int) -> int:
        """The letter without its case and accent; 0 at a space, or if the letter is cut short."""
        lead, second, third = text[at : at + 3].ljust(3, b"\0")
        if lead < 0xC0:
            return text[at : at + 1].lower()[0] if lead > ord(" ") else 0
        middle, last = (second, third) if lead >= 0xE0 else (0, second)
        return self._plain.get((lead, middle, last), last) if second and last else 0

    def fold(self, text: bytes) -> Folded:
        small, capitals = b"", []
        for letter in LETTER.findall(text):
            if letter[0] < 0x80:
                lower = letter[:1].isupper() and letter[:1].lower()
            else:
                lower = next((lower for capital, lower in self._pairs if letter.startswith(capital)), b"")
            if lower:
                capitals.append(len(small))
            small += lower or letter
        return Folded(small, tuple(capitals))

    def capitalize(self, text: bytes, at: int = 0) -> bytes:
        before, rest = text[:at], text[at:]
        if rest[:1].isascii():
            return before + rest[:1].upper() + rest[1:]
        return next((before + big + rest[len(big) :] for big, small in self._pairs if rest.startswith(small)), text)

    def with_capitals_of(self, begun: bytes, word: bytes) -> bytes:
        """Give a word the capitals that its beginning was typed with. After two in a row, all letters are capitals."""
        capitals = sum(1 << at for at in self.fold(begun).capitals) & 0xFF
        for at, byte in enumerate(word):
            is_capital, capitals = capitals & 1, capitals >> 1
            if is_capital:
                capitals = 0xFF if capitals & (2 if byte & 0x80 else 1) else capitals
                word = self.capitalize(word, at)
        return word

    def skip_spaces(self, text: bytes) -> bytes:
        while text and self.kind_at(text) is Kind.SPACE:
            text = text[past_letter(text, 0) :]
        return text

    def tokens(self, text: bytes) -> Iterator[bytes]:
        while text := self.skip_spaces(text):
            yield (token := self.first_token(text))
            text = text[len(token) :]

    def split_unfinished(self, text: bytes) -> tuple[bytes, bytes]:
        """What comes before the word that is still being typed, and that word. After a space or a sign it is empty."""
        rest = self.skip_spaces(text)
        while rest and ((token := self.first_token(rest, True)) != rest or self.kind_at(rest) not in _ALPHANUMERIC):
            rest = self.skip_spaces(rest[len(token) :])
        return text.removesuffix(rest), rest

    def first_token(self, text: bytes, open_ended: bool = False) -> bytes:
        """If `open_ended`, the text is still being typed, so a last hyphen belongs to its word."""
        first = kind = self.kind_at(text)
        before, at = Kind.SPACE, 0
        while True:
            at = past_letter(text, at)
            two_before, before, kind = before, kind, self.kind_at(text, at)
            if kind is Kind.MARK or kind is first is Kind.PICTURE:
                continue
            if first not in _ALPHANUMERIC:
                return text[:at]
            if kind in (*_ALPHANUMERIC, Kind.TRAILER) or (kind is two_before is Kind.DOT and before is Kind.LETTER):
                continue
            following = past_letter(text, at)
            after = self.kind_at(text, following)
            in_number = kind is Kind.COMMA and before is after is Kind.DIGIT
            left_open = open_ended and following == len(text) and text[at : at + 1] != b"."
            if not (in_number or (kind in (Kind.JOINER, Kind.DOT) and (after in _ALPHANUMERIC or left_open))):
                return text[:at]


def past_letter(text: bytes, at: int) -> int:
    return letter.end() if (letter := LETTER.match(text, at)) else len(text)
