"""A cache of recent words. Mirrors firmware/src/fg_memory.c.

Each entry adds a share to its word's probability. Going from the most recent entry to the oldest, each takes a part of
what is left of one half: a larger part the more recent it is, the more often it was used, and above all if it last
followed the same word as now. The model's probabilities and the shares are then scaled to sum to 1.
"""

from collections.abc import Iterator
from copy import copy
from functools import lru_cache
from typing import NamedTuple

from flashgram.errors import FlashgramError
from flashgram.image.layout import (
    CERTAIN,
    FIRST_WORD_CLASS,
    LINE_START,
    MAX_WORD_BYTES,
    UNKNOWN_WORD,
    Context,
)
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.prompt import fold_typed
from flashgram.runtime.reference.kernel.tokens import tokens
from flashgram.runtime.reference.typing.keys import Keys
from flashgram.runtime.reference.typing.matching import Pattern
from flashgram.text.corpus.prose import Role
from flashgram.text.corpus.tokenizer import Kind

MIN_MEMORY, MAX_MEMORY = 128, 65_535
MOST_USES = 15

_EXPECTED = CERTAIN // 32  # a word that the model finds likelier than this needs no entry
_SAME_CONTEXT = 16
_PUNCTUATION = int(Role.PUNCTUATION)


class Entry(NamedTuple):
    word: int
    letters: bytes
    """Of a word that the model lacks, which is UNKNOWN_WORD here; else empty."""
    uses: int
    after: int
    """Stands for the word before its last use."""

    @property
    def size(self) -> int:
        return 3 + len(self.letters) if self.letters else 4


class Shares(NamedTuple):
    of_entries: list[int]
    scale: int
    """In 256ths."""


def check_size(size: int) -> None:
    if size and not MIN_MEMORY <= size <= MAX_MEMORY:
        raise FlashgramError(f"A memory has {MIN_MEMORY} to {MAX_MEMORY:,} bytes, or 0 for none; not {size:,}.")


class Memory:
    def __init__(self, reader: Reader, keys: Keys, size: int) -> None:
        check_size(size)
        self.reader, self._keys, self.size = reader, keys, size
        self.entries: tuple[Entry, ...] = ()
        """The most recent first."""
        self._pattern_of = lru_cache(16)(self._make_pattern)

    def copy(self) -> "Memory":
        return copy(self)

    def shares(self, b: int) -> Shares:
        """After the word `b`, in units of 1 / CERTAIN."""
        shares, left, recency, context = [], CERTAIN // 2, 255, _context_of(b)
        for _, _, uses, after in self.entries:
            shares.append((left * (uses * _SAME_CONTEXT if after == context else uses) >> 8) * recency >> 8)
            left -= shares[-1]
            recency -= recency // 32
        return Shares(shares, 256 * 256 // (384 - (left >> 23)))

    def learn(self, line: bytes) -> None:
        context = LINE_START
        for token, word in self.words_of(line):
            self.remember(token, word, context)
            context = context.then(word)

    def remember(self, token: bytes, word: int, context: Context) -> None:
        """Note that a token, which the model knows as `word`, followed this context."""
        if not self.size or not (fresh := self.entry_for(token, word)):
            return
        kept, uses, room = 0, 0, self.size - fresh.size
        for entry in self.entries:
            if self.is_same(entry, fresh):
                uses = entry.uses
                break
            if (room := room - entry.size) <= 0:  # one byte closes the list
                break
            kept += 1
        if uses or fresh.letters or self.reader.probability(context, word) < _EXPECTED:
            fresh = fresh._replace(uses=min(uses + 1, MOST_USES), after=_context_of(context.last))
            self.entries = (fresh, *self.entries[:kept], *(self.entries[kept + 1 :] if uses else ()))

    def forget(self, words: bytes) -> None:
        for token, word in self.words_of(words):
            if unwanted := self.entry_for(token, word):
                self.entries = tuple(entry for entry in self.entries if not self.is_same(entry, unwanted))

    def is_same(self, entry: Entry, fresh: Entry) -> bool:
        """Capitals do not count."""
        if entry.word != fresh.word or len(entry.letters) != len(fresh.letters):
            return False
        return not entry.letters or bool(self._pattern_of(fresh.letters).match(self._keys.word(entry.letters)))

    def entry_for(self, token: bytes, word: int) -> Entry | None:
        """With no uses yet. Punctuation and new numbers get none, nor does "late.see", which lacks a space."""
        if word >> 8 >= FIRST_WORD_CLASS:
            return None if self.reader.tables.role(word) & _PUNCTUATION else Entry(word, b"", 0, 0)
        if len(token) > MAX_WORD_BYTES or b"." in token or self.reader.letters.kind_at(token, 0) is not Kind.LETTER:
            return None
        return Entry(UNKNOWN_WORD, token, 0, 0)

    def _make_pattern(self, token: bytes) -> Pattern:
        return Pattern(self._keys.word(fold_typed(self.reader.letters, token).text), whole=True)

    def words_of(self, line: bytes) -> Iterator[tuple[bytes, int]]:
        for start, end, _ in tokens(self.reader.letters, line):
            yield line[start:end], self.reader.prompts.look_up(line[start:end])


def _context_of(word: int) -> int:
    return (5 * (word >> 8) + word) % 256
