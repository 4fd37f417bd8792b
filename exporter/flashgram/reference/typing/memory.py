"""A cache of the typist's own words. The twin of fg_memory.c.

Each entry adds a weight to its word's probability. The weight grows with the entry's uses, is greater after the word
that the entry last followed, and greater still after the same two words. It falls with the entry's age. The model's
probabilities and the weights are then scaled to sum to 1, so the more the memory has seen, the more it counts.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from flashgram.image.layout import CERTAIN, LINE_START, MAX_WORD_BYTES, UNKNOWN_WORD, Context
from flashgram.reference.reader import Reader
from flashgram.reference.typing.matching import match_letters, plain_word
from flashgram.text.prose import Role
from flashgram.text.tokenizer import Kind

_EXPECTED = CERTAIN // 32  # a word that the model finds likelier than this needs no entry
_MOST_USES, _SPELLED = 15, 0x80
_PER_USE, _AFTER_SAME_WORD, _AFTER_SAME_TWO = 2, 32, 96
MODEL_WEIGHT = 1 << 18  # of all the model's words together, beside the entries' weights


class Entry(NamedTuple):
    word: int
    letters: bytes = b""
    """Of a word that the model lacks, which is UNKNOWN_WORD here; else empty."""
    uses: int = 0
    before_last: int = 0
    last: int = 0
    """Hashes of the two words before its last use, of three bits and of eight."""

    @property
    def head(self) -> bytes:
        """The bytes that come before the word, in a board's memory and in a save."""
        return bytes([self.before_last << 4 | self.uses, self.last])

    def with_head(self, head: bytes) -> "Entry":
        return self._replace(uses=head[0] & _MOST_USES, before_last=head[0] >> 4 & 7, last=head[1])

    @property
    def size(self) -> int:
        return 3 + len(self.letters) if self.letters else 4


class Memory:
    def __init__(self, reader: Reader, size: int) -> None:
        self.reader, self.size = reader, size
        self.entries: tuple[Entry, ...] = ()
        """The most recent first."""

    def to_bytes(self) -> bytes:
        """The entries as they lie in a board's buffer."""
        return b"".join(
            bytes([entry.head[0] | _SPELLED, entry.last, *entry.letters, 0])
            if entry.letters
            else entry.head + entry.word.to_bytes(2, "little")
            for entry in self.entries
        )

    def from_bytes(self, data: bytes) -> None:
        self.entries = tuple(
            (Entry(UNKNOWN_WORD, letters) if letters else Entry(int.from_bytes(entry[2:], "little"))).with_head(entry)
            for entry, letters in re.findall(rb"([\x80-\xff].([^\0]+)\0|....)", data, re.DOTALL)
        )

    def weights(self, context: Context) -> tuple[dict[Entry, int], int]:
        """Each entry's weight beside MODEL_WEIGHT, and the factor in 256ths that makes all probabilities sum to 1."""
        weights, recency, (before_last, last) = {}, 255, _hashes(context)
        for entry in self.entries:
            points = _PER_USE * entry.uses
            if entry.last == last:
                follows_both = entry.before_last == before_last and last != 0  # the start of a line is not two words
                points += _AFTER_SAME_TWO if follows_both else _AFTER_SAME_WORD
            weights[entry] = points * recency
            recency -= recency // 64
        total = 256 * (MODEL_WEIGHT + sum(weights.values())) // MODEL_WEIGHT + 1  # in 256ths, rounded up
        return weights, (0xFFFF // total if weights else 0) or 256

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
        elif not fresh.letters and self.reader.tables.probability(context, word) >= _EXPECTED:
            return
        while sum(entry.size for entry in entries) + fresh.size >= self.size:  # one byte closes the list
            _make_room(entries)
        self.entries = (Entry(*fresh[:2], min(uses + 1, _MOST_USES), *_hashes(context)), *entries)

    def forget(self, words: bytes) -> None:
        for token, word in self.words_of(words):
            while (unwanted := self.entry_for(token, word)) and (old := self.find(unwanted)):
                self.entries = tuple(entry for entry in self.entries if entry is not old)

    def find(self, fresh: Entry) -> Entry | None:
        """The entry for the same word. Capitals do not count."""
        alike = (entry for entry in self.entries if entry.word == fresh.word and entry.size == fresh.size)
        if not fresh.letters:
            return next(alike, None)
        letters = self.reader.letters
        typed = plain_word(letters, letters.fold(fresh.letters).text)
        return next((entry for entry in alike if match_letters(typed, plain_word(letters, entry.letters), True)), None)

    def entry_for(self, token: bytes, word: int) -> Entry | None:
        """With no uses yet. Punctuation and new numbers get none."""
        if word in self.reader.words:
            return None if self.reader.tables.role(word) & Role.PUNCTUATION else Entry(word)
        if len(token) > MAX_WORD_BYTES or self.reader.letters.kind_at(token) is not Kind.LETTER:
            return None
        return Entry(UNKNOWN_WORD, token)

    def words_of(self, line: bytes) -> Iterator[tuple[bytes, int]]:
        """Each token and its word. An unknown token ends at a full stop, since "late.see" lacks a space."""
        reader = self.reader
        while line := reader.letters.skip_spaces(line):
            token = reader.letters.first_token(line)
            if reader.look_up(token) not in reader.words:
                token = token[:1] + token[1:].partition(b".")[0]
            yield token, reader.look_up(token)
            line = line[len(token) :]


def _make_room(entries: list[Entry]) -> None:
    """Removes the entry that is oldest for its uses, where its age is the bytes before it; of equals, the later.

    A word that the model lacks is worth half as much again, since it would have to be spelled anew. The oldest entry
    loses half its uses, or the favourites of long ago would stay for ever.
    """
    ages = accumulate((entry.size for entry in entries), initial=0)
    staleness = [age // entry.uses // (3 if entry.letters else 2) for entry, age in zip(entries, ages, strict=False)]
    entries[-1] = entries[-1]._replace(uses=entries[-1].uses - entries[-1].uses // 2)
    del entries[max(range(len(entries)), key=lambda place: (staleness[place], place))]


def _hashes(context: Context) -> tuple[int, int]:
    before_last, last = context
    return ((before_last >> 8) + before_last) % 8, (5 * (last >> 8) + last) % 256
