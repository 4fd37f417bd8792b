"""How a board splits text and changes its case, and the three tables of letters that it needs for that.

The tables give a letter's kind, its case, and its key on a keypad. The key follows from its plain letter, which has
neither case nor accent and takes one byte. For a Latin letter that is its ASCII letter. For a Greek or Cyrillic one it
is 0xC0, plus 8 for each key after 2, plus its place on that key. For any other it is the last byte of its lower case.
"""

import re
import struct
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from flashgram.image.layout import LETTER_BYTES
from flashgram.text.prose import capital_of
from flashgram.text.tokenizer import APOSTROPHES, Kind, Splitting, fold, kind_of, normalize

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


LETTER = re.compile(rb".[\x80-\xbf]*", re.DOTALL)
_ALPHANUMERIC = (Kind.LETTER, Kind.DIGIT)
_ROW_HEADER = 4


class Folded(NamedTuple):
    """A word in lower case, and the offsets of the letters that were capitals."""

    text: bytes
    capitals: tuple[int, ...]


class Letters:
    """The twin of fg_letters.c. A text is UTF-8 as it came over the wire, so its letters may be broken."""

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


def word_start(text: str, splitting: Splitting) -> int:
    """Where the word begins that a suggestion replaces: the end of the text, if that is a space or punctuation."""
    as_read = str if splitting is Splitting.TOKENIZED else normalize
    typed = as_read(text).encode(errors="replace")
    word = Letters(*pack_alphabet([typed.decode()], splitting)).split_unfinished(typed)[1].decode()
    starts = reversed(range(len(text) + 1))  # normalizing may have joined or dropped characters
    return next((start for start in starts if as_read(text[start:]) == word), len(text) - len(word))


def as_suggested(word: str, begun: str, splitting: Splitting) -> str:
    """With the capitals of its beginning, as that was typed."""
    if splitting is Splitting.TOKENIZED or begun == begun.lower():
        return word
    typed = normalize(begun).encode(errors="replace")
    return Letters(*pack_alphabet([word, typed.decode()], splitting)).with_capitals_of(typed, word.encode()).decode()
