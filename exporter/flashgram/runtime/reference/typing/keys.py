"""The key that each plain letter lies on. Mirrors firmware/src/typing/fg_keys.c."""

from typing import NamedTuple

from flashgram.errors import FlashgramError
from flashgram.image.keypad import FIRST_GREEK_OR_CYRILLIC
from flashgram.image.letters import PlainLetters, past_letter

_PHONE = ("0", "1", "2abc", "3def", "4ghi", "5jkl", "6mno", "7pqrs", "8tuv", "9wxyz")
_PHONE_KEY_OF = {ord(letter): ord(key[0]) for key in _PHONE for letter in key}
PHONE_KEYS = bytes(
    ord("2") + (plain >> 3 & 7) if plain >= FIRST_GREEK_OR_CYRILLIC else _PHONE_KEY_OF.get(plain, ord("1"))
    for plain in range(256)
)
"""By plain letter, the name of its key."""


class Word(NamedTuple):
    """A byte for each letter."""

    plain: bytes
    last_bytes: bytes
    """They tell accents apart."""


class Keys:
    def __init__(self, table: bytes) -> None:
        """Takes the table of image/keypad.py, or any other bytes."""
        self._plain_at = PlainLetters(table).at

    def checked_layout(self, layout: str | None, pressed: str) -> bytes:
        """As PHONE_KEYS, if it has all the keys that were pressed."""
        key_of = PHONE_KEYS if layout is None else self._read_layout(layout)
        names = [key[0] for key in (_PHONE if layout is None else layout.split())]
        if unknown := [key for key in pressed if key not in names]:
            raise FlashgramError(f"There is no key {unknown[0]!r}. The keys are {' '.join(names)}.")
        return key_of

    def word(self, text: bytes) -> Word:
        """Up to the first space, or letter that is cut short."""
        plain, last_bytes, at = bytearray(), bytearray(), 0
        while letter := self._plain_at(text, at):
            at = past_letter(text, at)
            plain.append(letter)
            last_bytes.append(text[at - 1])
        return Word(bytes(plain), bytes(last_bytes))

    def _read_layout(self, layout: str) -> bytes:
        """A letter on no key gets 0."""
        keys = layout.split()
        if not keys or not all(len(key) > 1 and key[0].isascii() and not key[0].isalpha() for key in keys):
            raise FlashgramError(
                "A layout gives each key a digit or sign as its name, and then its letters, "
                'as in "1abcdef 2ghijkl 3mnopqr 4stuvwxyz".'
            )
        key_of = bytearray(256)
        for key in reversed(keys):  # the first key that has a letter gets it
            for plain in self.word(key[1:].encode(errors="replace")).plain:
                key_of[plain] = ord(key[0])
        return bytes(key_of)
