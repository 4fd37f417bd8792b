"""Does a word begin with the letters or keys that were typed? The twin of fg_matching.c."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from flashgram.image.letters import FIRST_GREEK_OR_CYRILLIC, Letters, past_letter
from flashgram.reporting import FlashgramError

_CASE_BIT = 0x20  # in the last byte of a letter of ASCII, Latin-1, Greek or Cyrillic
_PHONE = "0 1 2abc 3def 4ghi 5jkl 6mno 7pqrs 8tuv 9wxyz"
_PHONE_KEY_OF = {ord(letter): ord(key[0]) for key in _PHONE.split() for letter in key}
PHONE_KEYS = bytes(
    ord("2") + (plain >> 3 & 7) if plain >= FIRST_GREEK_OR_CYRILLIC else _PHONE_KEY_OF.get(plain, ord("1"))
    for plain in range(256)
)
"""By plain letter, the name of its key."""


class Match(Enum):
    EXACTLY = "exactly"
    NEARLY = "but for an accent, an apostrophe, a hyphen, a full stop, or half a double letter"


class Word(NamedTuple):
    """For each letter, its plain letter and the last byte of its UTF-8, which tells accents apart."""

    plain: bytes
    last_bytes: bytes


def plain_word(letters: Letters, text: bytes) -> Word:
    """Up to the first space, or letter that is cut short."""
    plain, last_bytes, at = bytearray(), bytearray(), 0
    while letter := letters.plain_at(text, at):
        at = past_letter(text, at)
        plain.append(letter)
        last_bytes.append(text[at - 1])
    return Word(bytes(plain), bytes(last_bytes))


def check_keys(layout: str | None, pressed: str) -> None:
    keys = (_PHONE if layout is None else layout).split()
    names = [key[0] for key in keys]
    if layout is not None and not (keys and all(key[1:] and key[0].isascii() and not key[0].isalpha() for key in keys)):
        raise FlashgramError(
            "A layout gives each key a digit or sign as its name, and then its letters, "
            'as in "1abcdef 2ghijkl 3mnopqr 4stuvwxyz".'
        )
    if unknown := [key for key in pressed if key not in names]:
        raise FlashgramError(f"There is no key {unknown[0]!r}. The keys are {' '.join(names)}.")


def key_table(letters: Letters, layout: str | None) -> bytes:
    """As PHONE_KEYS, for any layout. A letter on no key gets 0, and one on several the first of them."""
    if not layout:
        return PHONE_KEYS
    key_of = bytearray(256)
    for key in reversed(layout.split()):
        for plain in plain_word(letters, key[1:].encode(errors="replace")).plain:
            key_of[plain] = ord(key[0])
    return bytes(key_of)


def keys_test(letters: Letters, pressed: bytes, layout: str | None, whole: bool) -> Callable[[Word], bool]:
    """Tests whether a word begins with these keys or, if `whole`, has just these. With no key, every word passes."""
    key_of, keys = key_table(letters, layout), plain_word(letters, pressed).plain
    compared = None if whole and pressed else len(keys)
    return lambda word: word.plain[:compared].translate(key_of) == keys


def match_letters(typed: Word, word: Word, whole: bool = False) -> Match | None:
    match, at, plain = Match.EXACTLY, 0, word.plain
    for wanted, last_byte in zip(*typed, strict=True):
        while at < len(plain) and plain[at] != wanted:
            is_sign, is_doubled = plain[at] < ord("0"), at > 0 and plain[at] == plain[at - 1]
            if not (is_sign or is_doubled):
                return None
            match, at = Match.NEARLY, at + 1
        if at == len(plain):
            return None
        if (last_byte ^ word.last_bytes[at]) & ~_CASE_BIT:
            match = Match.NEARLY
        at += 1
    return None if whole and at < len(plain) else match


def typo_weight(word: bytes, typed: bytes) -> int:
    """In eighths, what a word counts for if one letter was swapped, wrong, missing or extra; else 0.

    Both are in plain letters. An extra or a wrong letter could have been any other as well, so it counts for less.
    """
    if len(typed) < 3 or typed < b"a":  # a wrong digit makes another number
        return 0
    whole = len(typed) == 3  # so few letters say too little about a longer word
    while word and word[:1] == typed[:1]:
        word, typed = word[1:], typed[1:]
    swapped, missing, wrong, extra = typed[1::-1] + typed[2:], word[:1] + typed, word[:1] + typed[1:], typed[1:]

    def is_meant(*beginnings: bytes) -> bool:
        return word in beginnings if whole else word.startswith(beginnings)

    return 8 if not typed or is_meant(swapped, missing) else int(is_meant(wrong, extra))
