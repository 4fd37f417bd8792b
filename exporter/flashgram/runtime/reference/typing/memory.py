"""A cache of the typist's own words. Mirrors firmware/src/typing/fg_memory.c.

Each entry adds a share to its word's probability: its uses, and some more if it last followed the same word as now,
times a factor that falls with its age. The model's probabilities and the shares are then scaled to sum to 1. So the
more the memory has seen, the more it counts. When it is full, the entry that is oldest for its uses makes room.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from flashgram.image.layout import CERTAIN, FIRST_WORD_CLASS, LINE_START, MAX_WORD_BYTES, UNKNOWN_WORD, Context
from flashgram.image.letters import past_letter
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.prompt import fold_typed
from flashgram.runtime.reference.kernel.tokens import token_end
from flashgram.runtime.reference.typing.keys import Keys
from flashgram.runtime.reference.typing.matching import Pattern
from flashgram.text.corpus.prose import Role
from flashgram.text.corpus.tokenizer import Kind

_EXPECTED = CERTAIN // 32  # a word that the model finds likelier than this needs no entry
_MOST_USES = 31
_SAME_CONTEXT_USES = 32
_SPELLED = 0x80
MODEL_WEIGHT = 1 << 18  # of all the model's words together, beside the entries' weights


class Entry(NamedTuple):
    word: int
    letters: bytes
    """Of a word that the model lacks, which is UNKNOWN_WORD here; else empty."""
    uses: int
    after: int
    """A hash of the word before its last use."""

    @property
    def size(self) -> int:
        return 3 + len(self.letters) if self.letters else 4


class Memory:
    def __init__(self, reader: Reader, keys: Keys, size: int) -> None:
        self.reader, self._keys, self.size = reader, keys, size
        self.entries: tuple[Entry, ...] = ()
        """The most recent first."""

    def to_bytes(self) -> bytes:
        """The entries as they lie in a board's buffer."""
        return b"".join(
            bytes([uses | _SPELLED, after, *letters, 0]) if letters else bytes([uses, after, word & 255, word >> 8])
            for word, letters, uses, after in self.entries
        )

    def from_bytes(self, data: bytes) -> None:
        self.entries = tuple(
            Entry(UNKNOWN_WORD, entry[2:-1], entry[0] - _SPELLED, entry[1])
            if entry[0] & _SPELLED
            else Entry(entry[3] << 8 | entry[2], b"", entry[0], entry[1])
            for entry in re.findall(rb"[\x80-\xff].[^\0]+\0|....", data, re.DOTALL)
        )

    def weights(self, last_word: int) -> tuple[dict[Entry, int], int]:
        """Each entry's weight beside MODEL_WEIGHT, and the factor in 256ths that makes all probabilities sum to 1."""
        weights, recency, context = {}, 255, _context_hash(last_word)
        for entry in self.entries:
            weights[entry] = (entry.uses + _SAME_CONTEXT_USES * (entry.after == context)) * recency
            recency -= recency // 64
        total = 256 * (MODEL_WEIGHT + sum(weights.values())) // MODEL_WEIGHT + 1  # in 256ths, and never too little
        return weights, 0xFFFF // total if weights else 256

    def learn(self, line: bytes) -> None:
        context = LINE_START
        for token, word in self.words_of(line):
            self.remember(token, word, context)
            context = context.then(word)

    def remember(self, token: bytes, word: int, context: Context) -> None:
        """Note that a token, which the model knows as `word`, followed this context."""
        if not self.size or not (fresh := self.entry_for(token, word)):
            return
        entries, uses = list(self.entries), 0
        if old := self.find(fresh):
            entries.remove(old)
            uses = old.uses
        elif not fresh.letters and self.reader.probability(context, word) >= _EXPECTED:
            return
        while sum(entry.size for entry in entries) + fresh.size >= self.size:  # one byte closes the list
            _make_room(entries)
        self.entries = (fresh._replace(uses=min(uses + 1, _MOST_USES), after=_context_hash(context.last)), *entries)

    def forget(self, words: bytes) -> None:
        for token, word in self.words_of(words):
            while (unwanted := self.entry_for(token, word)) and (old := self.find(unwanted)):
                self.entries = tuple(entry for entry in self.entries if entry is not old)

    def find(self, fresh: Entry) -> Entry | None:
        """The entry for the same word. Capitals do not count."""
        alike = (entry for entry in self.entries if entry.word == fresh.word and entry.size == fresh.size)
        if not fresh.letters:
            return next(alike, None)
        pattern = Pattern(self._keys.word(fold_typed(self.reader.letters, fresh.letters).text), whole=True)
        return next((entry for entry in alike if pattern.match(self._keys.word(entry.letters))), None)

    def entry_for(self, token: bytes, word: int) -> Entry | None:
        """With no uses yet. Punctuation and new numbers get none."""
        if word >> 8 >= FIRST_WORD_CLASS:
            return None if self.reader.tables.role(word) & Role.PUNCTUATION else Entry(word, b"", 0, 0)
        if len(token) > MAX_WORD_BYTES or self.reader.letters.kind_at(token, 0) is not Kind.LETTER:
            return None
        return Entry(UNKNOWN_WORD, token, 0, 0)

    def words_of(self, line: bytes) -> Iterator[tuple[bytes, int]]:
        """Each token and its word. An unknown token ends at a full stop, since "late.see" lacks a space."""
        letters, look_up = self.reader.letters, self.reader.prompts.look_up
        while line:
            if letters.kind_at(line, 0) is Kind.SPACE:
                line = line[past_letter(line, 0) :]
                continue
            token = line[: token_end(letters, line, 0, open_ended=False)]
            if look_up(token) >> 8 < FIRST_WORD_CLASS:
                token = token[:1] + token[1:].partition(b".")[0]
            yield token, look_up(token)
            line = line[len(token) :]


def _make_room(entries: list[Entry]) -> None:
    """Removes the entry that is oldest for its uses, where its age is the bytes before it; of equals, the later.

    A word that the model lacks counts twice, since it would have to be spelled again. The oldest entry loses half its
    uses, or the favourites of long ago would stay for ever.
    """
    ages = accumulate((entry.size for entry in entries), initial=0)
    staleness = [age // entry.uses // (2 if entry.letters else 1) for entry, age in zip(entries, ages, strict=False)]
    entries[-1] = entries[-1]._replace(uses=entries[-1].uses - entries[-1].uses // 2)
    del entries[max(range(len(entries)), key=lambda place: (staleness[place], place))]


def _context_hash(word: int) -> int:
    return (5 * (word >> 8) + word) % 256
