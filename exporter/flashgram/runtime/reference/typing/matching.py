"""Does a word begin with what was typed? Mirrors firmware/src/typing/fg_matching.c and fg_typos.c.

Keys must be exact. Letters match nearly if an accent is missing or wrong, if an apostrophe, hyphen or full stop is
missing, or if a double letter was typed once.
"""

from enum import Enum
from typing import NamedTuple

from flashgram.runtime.reference.typing.keys import Word

_CASE_BIT = 0x20  # in the last byte of a letter of ASCII, Latin-1, Greek or Cyrillic
FEWEST_LETTERS = 3
"""In which a typo is forgiven. So few say too little about a longer word, so they must be a whole one."""


class Match(Enum):
    EXACTLY = "exactly"
    NEARLY = "nearly"


class Pattern(NamedTuple):
    typed: Word
    key_of: bytes | None = None
    """If keys were typed: by plain letter, the name of its key."""
    whole: bool = False
    """Whether the word ends with what was typed."""

    def match(self, word: Word) -> Match | None:
        if self.key_of:
            keys = word.plain.translate(self.key_of)
            matches = keys == self.typed.plain if self.whole else keys.startswith(self.typed.plain)
            return Match.EXACTLY if matches else None
        match, at = Match.EXACTLY, 0
        for wanted, last_byte in zip(*self.typed, strict=True):
            while at < len(word.plain) and word.plain[at] != wanted:
                if not _may_be_left_out(word.plain, at):
                    return None
                match, at = Match.NEARLY, at + 1
            if at == len(word.plain):
                return None
            if (last_byte ^ word.last_bytes[at]) & ~_CASE_BIT:
                match = Match.NEARLY
            at += 1
        return None if self.whole and at < len(word.plain) else match


def _may_be_left_out(plain: bytes, at: int) -> bool:
    """Below "0" lie the apostrophe, the hyphen and the full stop."""
    return plain[at] < ord("0") or (at > 0 and plain[at] == plain[at - 1])


def typo_weight(word: bytes, typed: bytes) -> int:
    """In eighths, what a word counts for if one letter was swapped, wrong, missing or extra; else 0.

    Both are in plain letters. An extra or a wrong letter could have been any other as well, so it counts for less.
    """
    whole = len(typed) == FEWEST_LETTERS
    while word and word[:1] == typed[:1]:
        word, typed = word[1:], typed[1:]
    swapped, missing, wrong, extra = typed[1::-1] + typed[2:], word[:1] + typed, word[:1] + typed[1:], typed[1:]

    def is_meant(*beginnings: bytes) -> bool:
        return word in beginnings if whole else word.startswith(beginnings)

    return 8 if not typed or is_meant(swapped, missing) else int(is_meant(wrong, extra))
