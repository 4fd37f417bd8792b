"""The letters on the keys of the page's keypad."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from string import ascii_lowercase

from flashgram.image.keypad import FIRST_GREEK_OR_CYRILLIC, plain_letter
from flashgram.runtime.reference.typing.keys import PHONE_KEYS

_LEAST_SHARE = 0.05
"""Of all letters. Below it, Greek or Cyrillic ones are symbols in notes of another language."""


def key_labels(words: Iterable[str]) -> dict[str, list[str]]:
    """For the keys 1 to 9, a row of Latin letters, and a row of Greek or Cyrillic ones if the words are written so."""
    letters = Counter(unicodedata.normalize("NFD", "".join(words).lower()))
    others = sorted(letter for letter in letters if (plain_letter(letter) or 0) >= FIRST_GREEK_OR_CYRILLIC)
    rows = ["'-" + ascii_lowercase]
    if others and sum(letters[letter] for letter in others) >= _LEAST_SHARE * letters.total():
        rows.append("".join(others))
    return {key: ["".join(letter for letter in row if _key_of(letter) == key) for row in rows] for key in "123456789"}


def key_letters(words: Iterable[str]) -> dict[str, str]:
    """For the keys 1 to 9, all that can be spelled with it: its label, the words' accented letters, and its digit."""
    letters = {letter for letter in "".join(words).lower() if letter.isalpha()} | set("'-" + ascii_lowercase)
    return {key: "".join(sorted(letter for letter in letters if _key_of(letter) == key)) + key for key in "123456789"}


def _key_of(letter: str) -> str:
    return chr(PHONE_KEYS[plain_letter(letter) or ord(letter)])
