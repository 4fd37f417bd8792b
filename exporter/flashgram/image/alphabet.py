"""The tables by which a board splits a prompt and changes the case of a letter."""

from collections.abc import Iterable

from flashgram.image.layout import LETTER_BYTES
from flashgram.text.corpus.prose import capital_of
from flashgram.text.corpus.tokenizer import APOSTROPHES, Kind, Splitting, fold, kind_of

# Letters that the model never saw can only make unknown words. So it is enough to know the kind of each large block of
# Unicode, by its first character, and of the spaces and punctuation that keyboards put between known words.
_LANDMARKS = "\u00a0\u00a1\u00c0\u2000\u2010\u201c\u202f\u2030\u2c00\u3000\u3001\ua000\uff01\U00010000"
_DOTTED_CAPITAL = "İ"


def alphabet_of(spellings: Iterable[str], splitting: Splitting) -> dict[str, str]:
    """Each character that a prompt may spell a known word with, and what it folds to."""
    seen = {letter for spelling in spellings for letter in spelling}
    lower = {fold(letter) for letter in seen}
    folds = {letter: letter for letter in seen | lower} | {capital_of(letter): letter for letter in lower}
    if splitting is not Splitting.TOKENIZED:
        folds |= {letter: stored_form(letter) for letter in seen} | {APOSTROPHES[0]: "'"}
        if "ı" in seen and _DOTTED_CAPITAL not in seen:
            folds[_DOTTED_CAPITAL] = "i"
    return folds


def stored_form(letter: str) -> str:
    """A letter of prose as a board stores it. İ is longer than i, so a board cannot make it, and stores it whole."""
    return letter if letter == _DOTTED_CAPITAL else fold(letter)


def pack_kinds(alphabet: dict[str, str], splitting: Splitting) -> bytes:
    """Ranges of characters that behave alike, from the highest down: the first of each, and its Kind."""
    ranges = [("\0", Kind.SPACE)]
    for letter in sorted({*map(chr, range(ord("!"), 128)), *_LANDMARKS, *alphabet}):
        if (kind := kind_of(alphabet.get(letter, letter), splitting)) is not ranges[-1][1]:
            ranges.append((letter, kind))
    return b"".join(_padded(letter) + bytes([kind]) for letter, kind in reversed(ranges))


def pack_cases(alphabet: dict[str, str]) -> bytes:
    """Pairs of a character beyond ASCII and what it folds to, then a zero."""
    pairs = [(letter, folded) for letter, folded in alphabet.items() if letter != folded and not letter.isascii()]
    pairs = [(letter, folded) for letter, folded in pairs if folded.isascii() or capital_of(folded) == letter]
    return b"".join(_padded(letter) + _padded(folded) for letter, folded in sorted(pairs)) + b"\0"


def _padded(letter: str) -> bytes:
    return letter.encode()[:LETTER_BYTES].ljust(LETTER_BYTES, b"\0")
