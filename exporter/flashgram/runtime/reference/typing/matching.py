"""Does a word begin with what was typed? Mirrors firmware/src/typing/fg_matching.c.

Keys must be exact. Letters match nearly if an accent is missing or wrong, if an apostrophe, hyphen or full stop is
missing, or if a double letter was typed once.
"""

from enum import Enum
from typing import NamedTuple

from flashgram.runtime.reference.typing.keys import Word

_CASE_BIT = 0x20  # in the last byte of a letter of ASCII, Latin-1, Greek or Cyrillic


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
