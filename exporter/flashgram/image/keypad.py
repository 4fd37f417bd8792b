"""The table by which a board finds the plain letter, and so the key, of a letter beyond ASCII.

A plain letter has neither case nor accent, and takes one byte. A Latin one is its ASCII letter. A Greek or Cyrillic one
is 0xC0, plus 8 for each key after 2, plus its place on that key. Any other is the last byte of its lower case.

The table has a row for each block of 64 characters that needs one: the first byte of their UTF-8, the middle byte or 0,
the last byte of the row's first character, how many characters follow, and then their plain letters.
"""

import unicodedata
from collections.abc import Iterable
from itertools import groupby

FIRST_GREEK_OR_CYRILLIC = 0xC0
ROW_HEADER = 4

_CYRILLIC_KEYS = ["абвг", "дежз", "ийкл", "мноп", "рсту", "фхцч", "шщъы", "ьэюя"]
_GREEK_KEYS = ["αβγ", "δεζ", "ηθι", "κλμ", "νξο", "πρσ", "τυφ", "χψω"]
_PLAIN_LETTERS = {letter: ord(letter) for letter in "abcdefghijklmnopqrstuvwxyz'"} | {
    letter: FIRST_GREEK_OR_CYRILLIC + 8 * key + place
    for key, (cyrillic, greek) in enumerate(zip(_CYRILLIC_KEYS, _GREEK_KEYS, strict=True))
    for place, letter in enumerate(cyrillic + greek)
}
_RELATIVES = str.maketrans("ßæœøđðþłıħŋə’ςґєіђјљњћџѕ", "saooddtlihne'σгеидйлнтчз")
"""Letters that Unicode does not take apart into a plain letter and an accent."""
_LATIN_1 = "Àÿ"
"""Its ends. Every table has these letters, for names that are learned on the device."""


def plain_letter(letter: str) -> int:
    small = letter.lower()[0]
    bare = unicodedata.normalize("NFD", small)[0].translate(_RELATIVES)
    return _PLAIN_LETTERS.get(small) or _PLAIN_LETTERS.get(bare) or small.encode()[-1]


def pack_keypad(alphabet: Iterable[str]) -> bytes:
    letters = {letter for letter in (*alphabet, *_LATIN_1) if "\x80" <= letter <= "\uffff"}
    codes = sorted(ord(letter) for letter in letters if plain_letter(letter) != letter.encode()[-1])
    return b"".join(_row(list(block)) for _, block in groupby(codes, lambda code: code // 64))


def _row(codes: list[int]) -> bytes:
    letters = [chr(code) for code in range(codes[0], codes[-1] + 1)]
    first = letters[0].encode()
    header = first[:-1].ljust(2, b"\0") + bytes([first[-1], len(letters)])
    return header + bytes(map(plain_letter, letters))
