"""Letters as a board sees them: their UTF-8, their kind and their case. Mirrors firmware/src/fg_letters.c."""

import struct
from typing import NamedTuple

from flashgram.corpus.tokenizer import Kind
from flashgram.image.layout import IS_CAPITAL, Header, read_field


class Letter(NamedTuple):
    end: int
    folded: bytes
    kind: Kind
    capital: bool


class Letters:
    def __init__(self, image: bytes) -> None:
        ranges = image[read_field(image, Header.ALPHABET) : read_field(image, Header.ROOT)]
        self._ranges: list[tuple[int, int, int]] = list(struct.iter_unpack("<HBH", ranges))

    def read(self, text: bytes, start: int) -> Letter:
        code, end = _decode(text, start)
        _, kind, shift = next(traits for traits in self._ranges if traits[0] <= code)
        folded = _encode(code + shift) if shift else text[start:end]
        return Letter(end, folded, Kind(kind % IS_CAPITAL), kind >= IS_CAPITAL)

    def capitalize(self, text: bytes) -> bytes:
        if text[:1].isascii():
            return text[:1].upper() + text[1:]
        code, size = _decode(text, 0)
        end = 0xFFFF
        for first, kind, shift in self._ranges:
            if kind >= IS_CAPITAL and first <= (code - shift) & 0xFFFF < end:
                return _encode(code - shift) + text[size:]
            end = first
        return text


def _decode(text: bytes, start: int) -> tuple[int, int]:
    """Any bytes decode to something. What lies past 16 bits becomes 0xFFFF."""
    lead, end = text[start], start + 1
    if lead < 0xC0:
        return lead, end
    code = lead & 0x1F
    while end < len(text) and text[end] & 0xC0 == 0x80:
        code, end = (code << 6 | text[end] & 0x3F) & 0xFFFF, end + 1
    return 0xFFFF if lead >= 0xF0 else code, end


def _encode(code: int) -> bytes:
    return chr(code & 0xFFFF).encode()
