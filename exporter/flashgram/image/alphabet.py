"""The table by which a board splits a prompt and folds its case: ranges of characters that behave alike."""

import struct
from collections.abc import Iterable

from flashgram.corpus.prose import capital_of
from flashgram.corpus.tokenizer import APOSTROPHES, Splitting, fold, kind_of
from flashgram.image.layout import IS_CAPITAL
from flashgram.image.spelling import is_capital

# Characters that the model never saw can only make unknown words, so it is enough to know the kind of each large block
# of Unicode, by its first character, and of the spaces and punctuation that keyboards put between known words.
_LANDMARKS = "\u00a0\u00a1\u00c0\u2000\u2010\u202f\u2030\u2c00\u3000\u3001\ua000\uff01"


def pack_alphabet(spellings: Iterable[str], splitting: Splitting) -> bytes:
    """Each range is its first character, its kind, and what to add to fold it. The last range begins at zero."""
    letters = {letter for spelling in spellings for letter in spelling if letter <= "\uffff"}
    letters |= {fold(letter) for letter in letters}
    capitals = {capital_of(letter) for letter in {*letters, *map(chr, range(128))}}
    folds = {capital: fold(capital) for capital in capitals if is_capital(capital)}
    if splitting is not Splitting.TOKENIZED:
        folds |= dict.fromkeys(APOSTROPHES[:1], "'") | ({"İ": "i"} if "ı" in letters else {})
    past_folds = {chr(ord(letter) + 1) for letter in folds}
    ranges: list[tuple[int, int, int]] = []
    for letter in sorted({*map(chr, range(128)), *_LANDMARKS, *letters, *folds, *past_folds}):
        folded = folds.get(letter, letter)
        flag = IS_CAPITAL if folded != letter and is_capital(letter) else 0
        traits = kind_of(folded, splitting) | flag, (ord(folded) - ord(letter)) & 0xFFFF
        if not ranges or ranges[-1][1:] != traits:
            ranges.append((ord(letter), *traits))
    return b"".join(struct.pack("<HBH", *traits) for traits in reversed(ranges))
