"""The three tables that tell a board about a model's letters: their kinds, their cases, and their keys on a keypad.

A letter's key follows from its plain letter, which has neither case nor accent and takes one byte. For a Latin letter
that is its ASCII letter. For a Greek or Cyrillic one it is 0xC0, plus 8 for each key after 2, plus its place on that
key. For any other it is the last byte of its lower case.
"""

import unicodedata
from collections.abc import Iterable
from itertools import groupby

from flashgram.image.layout import LETTER_BYTES
from flashgram.text.corpus.prose import capital_of
from flashgram.text.corpus.tokenizer import APOSTROPHES, Kind, Splitting, fold, kind_of

FIRST_GREEK_OR_CYRILLIC = 0xC0

# Letters that the model never saw can only make unknown words. So it is enough to know the kind of each large block of
# Unicode, by its first character, and of the spaces and punctuation that keyboards put between known words.
_LANDMARKS = "\u00a0\u00a1\u00c0\u2000\u2010\u201c\u202f\u2030\u2c00\u3000\u3001\ua000\uff01\U00010000"
_DOTTED_CAPITAL = "İ"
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
"""Its ends. Every keypad has these letters, for names that are learned on the device."""


def pack_alphabet(spellings: Iterable[str], splitting: Splitting) -> tuple[bytes, bytes, bytes]:
    """The three tables, for every character that a prompt may spell one of these words with."""
    seen = set("".join(spellings))
    lower = {fold(letter) for letter in seen}
    folds = {letter: letter for letter in seen | lower} | {capital_of(letter): letter for letter in lower}
    if splitting is not Splitting.TOKENIZED:
        folds |= {letter: stored_form(letter) for letter in seen} | {APOSTROPHES[0]: "'"}
        if "ı" in seen and _DOTTED_CAPITAL not in seen:
            folds[_DOTTED_CAPITAL] = "i"
    return _kinds(folds, splitting), _cases(folds), _keypad(folds)


def stored_form(letter: str) -> str:
    """A letter of prose as a board stores it. İ is longer than i, so a board cannot make it, and stores it whole."""
    return letter if letter == _DOTTED_CAPITAL else fold(letter)


def plain_letter(letter: str) -> int:
    small = letter.lower()[0]
    bare = unicodedata.normalize("NFD", small)[0].translate(_RELATIVES)
    return _PLAIN_LETTERS.get(small) or _PLAIN_LETTERS.get(bare) or small.encode()[-1]


def _kinds(folds: dict[str, str], splitting: Splitting) -> bytes:
    """Ranges of characters that behave alike, from the highest down: the first of each, and its Kind."""
    ranges = [("\0", Kind.SPACE)]
    for letter in sorted({*map(chr, range(ord("!"), 128)), *_LANDMARKS, *folds}):
        if (kind := kind_of(folds.get(letter, letter), splitting)) is not ranges[-1][1]:
            ranges.append((letter, kind))
    return b"".join(_padded(letter) + bytes([kind]) for letter, kind in reversed(ranges))


def _cases(folds: dict[str, str]) -> bytes:
    """Pairs of a character beyond ASCII and what it folds to, then a zero."""
    pairs = [(letter, folded) for letter, folded in folds.items() if letter != folded and not letter.isascii()]
    pairs = [(letter, folded) for letter, folded in pairs if folded.isascii() or capital_of(folded) == letter]
    return b"".join(_padded(letter) + _padded(folded) for letter, folded in sorted(pairs)) + b"\0"


def _keypad(alphabet: Iterable[str]) -> bytes:
    """A row for each block of 64 characters that needs one: the first byte of their UTF-8, the middle byte or 0, the
    last byte of the row's first character, how many characters follow, and then their plain letters."""
    letters = {letter for letter in (*alphabet, *_LATIN_1) if "\x80" <= letter <= "\uffff"}
    table, codes = b"", sorted(ord(letter) for letter in letters if plain_letter(letter) != letter.encode()[-1])
    for block in (list(block) for _, block in groupby(codes, lambda code: code // 64)):
        first, row = chr(block[0]).encode(), bytes(plain_letter(chr(code)) for code in range(block[0], block[-1] + 1))
        table += first[:-1].ljust(2, b"\0") + bytes([first[-1], len(row)]) + row
    return table


def _padded(letter: str) -> bytes:
    return letter.encode()[:LETTER_BYTES].ljust(LETTER_BYTES, b"\0")
