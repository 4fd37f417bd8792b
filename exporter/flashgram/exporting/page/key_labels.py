"""The letters on the keys of the page's keypad."""

import re
from collections.abc import Iterable
from string import ascii_lowercase

from flashgram.image.keypad import plain_letter
from flashgram.runtime.reference.typing.keys import PHONE_KEYS

_LATIN = "'-" + ascii_lowercase
_OTHER_ALPHABETS = ("абвгдежзийклмнопрстуфхцчшщъыьэюя", "αβγδεζηθικλμνξοπρστυφχψω")


def keypad_keys(words: Iterable[str]) -> dict[str, tuple[list[str], str]]:
    """For each of the keys 1 to 9, its label with a row for each alphabet, and every character that it can spell.

    An alphabet is shown if a word has three of its letters in a row. Fewer are symbols, such as Ω in English notes.
    """
    text = " ".join(words).lower()
    alphabets = [_LATIN, *(alphabet for alphabet in _OTHER_ALPHABETS if re.search(f"[{alphabet}]{{3}}", text))]
    letters = sorted({*filter(str.isalpha, set(text)), *"".join(alphabets)})
    return {key: ([_on_key(key, row) for row in alphabets], _on_key(key, letters) + key) for key in "123456789"}


def _on_key(key: str, letters: Iterable[str]) -> str:
    return "".join(letter for letter in letters if PHONE_KEYS[plain_letter(letter) or ord(letter)] == ord(key))
