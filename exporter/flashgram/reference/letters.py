"""The kind and the case of letters, found from their UTF-8 bytes as they are. Mirrors firmware/src/fg_letters.c."""

import struct

from flashgram.corpus.tokenizer import Kind
from flashgram.image.layout import Header, read_field


class Letters:
    def __init__(self, image: bytes) -> None:
        kinds, cases, end = (read_field(image, field) for field in (Header.KINDS, Header.CASES, Header.ROOT))
        self._ranges = [
            (first.rstrip(b"\0"), Kind(kind)) for first, kind in struct.iter_unpack("3sB", image[kinds:cases])
        ]
        pairs = struct.iter_unpack("3s3s", image[cases : end - 1])
        self._pairs = [(capital.rstrip(b"\0"), lower.rstrip(b"\0")) for capital, lower in pairs]

    def kind_at(self, text: bytes, at: int) -> Kind:
        return next(kind for first, kind in self._ranges if text[at : at + len(first)] >= first)

    def lower_at(self, text: bytes, at: int) -> bytes | None:
        """The letter's lower case, if it is a capital."""
        if (first := text[at : at + 1]).isascii():
            return first.lower() if first.isupper() else None
        return next((lower for capital, lower in self._pairs if text.startswith(capital, at)), None)

    def capitalize(self, text: bytes) -> bytes:
        if text[:1].isascii():
            return text[:1].upper() + text[1:]
        return next((capital + text[len(capital) :] for capital, lower in self._pairs if text.startswith(lower)), text)


def past_letter(text: bytes, at: int) -> int:
    at += 1
    while at < len(text) and text[at] & 0xC0 == 0x80:
        at += 1
    return min(at, len(text))
