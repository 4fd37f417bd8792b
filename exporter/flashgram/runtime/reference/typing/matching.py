"""Does a word begin with what was typed? Mirrors firmware/src/fg_matching.c.

Keys must be exact. In letters, three things are forgiven: an accent that is missing or wrong; a missing apostrophe,
hyphen or full stop; and a doubled letter that was typed once.
"""

from enum import Enum
from typing import NamedTuple

from flashgram.runtime.reference.typing.keys import Word

_CASE_BIT = 0x20  # in the last byte of a letter of ASCII, Latin-1, Greek or Cyrillic


class Match(Enum):
    EXACT = "exact"
    FORGIVEN = "forgiven"


class Pattern(NamedTuple):
    typed: Word
    key_of: bytes | None = None
    """If keys were typed: by plain letter, the name of its key."""
    whole: bool = False
    """Whether the word ends with what was typed."""

    def match(self, word: Word) -> Match | None:
        if self.key_of:
            keys = word.plain.translate(self.key_of)
            return Match.EXACT if (keys if self.whole else keys[: len(self.typed.plain)]) == self.typed.plain else None
        match, at = Match.EXACT, 0
        for wanted, last_byte in zip(*self.typed, strict=True):
            while at < len(word.plain) and word.plain[at] != wanted:
                if not may_be_left_out(word.plain, at):
                    return None
                match, at = Match.FORGIVEN, at + 1
            if at == len(word.plain):
                return None
            if (last_byte ^ word.last_bytes[at]) & ~_CASE_BIT:
                match = Match.FORGIVEN
            at += 1
        return None if self.whole and at < len(word.plain) else match


def may_be_left_out(plain: bytes, at: int) -> bool:
    """Below "0" lie the apostrophe, the hyphen and the full stop."""
    return plain[at] < ord("0") or (at > 0 and plain[at] == plain[at - 1])
