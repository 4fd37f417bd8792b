"""The best words for letters or keys, from the model and the memory. Mirrors firmware/src/fg_suggestions.c."""

from collections import defaultdict
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from flashgram.image.layout import MAX_WORD_BYTES
from flashgram.image.levels import Level
from flashgram.runtime.reference.kernel.open import NO_SUGGESTION, Reader
from flashgram.runtime.reference.kernel.prompt import fold_typed
from flashgram.runtime.reference.kernel.ranking import Guess, rank
from flashgram.runtime.reference.kernel.tables import Chain, Weights
from flashgram.runtime.reference.kernel.tokens import unfinished
from flashgram.runtime.reference.typing.keys import PHONE_KEYS, Keys, Word
from flashgram.runtime.reference.typing.matching import Match, Pattern, may_be_left_out
from flashgram.runtime.reference.typing.memory import Memory

_Chain = tuple[Weights | None, ...]
"""A context's table at each level. Many contexts have the same, so results are kept by these."""


class Suggestion(NamedTuple):
    letters: bytes
    probability: int


class _Query(NamedTuple):
    typed: bytes
    key_of: bytes | None
    whole: bool


class Keyboard:
    def __init__(self, reader: Reader, memory: int = 0) -> None:
        self.reader, self.keys = reader, Keys(reader.contents.keypad)
        self.memory = Memory(reader, self.keys, memory)
        self._context = lru_cache(16)(reader.prompts.context)
        self._pattern = lru_cache(16)(self._make_pattern)
        self._by_beginning = lru_cache(4)(self._index_by_beginning)
        self._matches = lru_cache(1 << 13)(self._find_matches)
        self._likeliest = lru_cache(1 << 16)(self._rank)
        self._probability = lru_cache(1 << 18)(lambda chain, word: reader.tables.probability(_by_level(chain), word))

    def complete(self, text: bytes, count: int, key_of: bytes | None = None) -> list[Suggestion]:
        """For the text's unfinished word. With `key_of`, that is a run of keys."""
        start = unfinished(self.reader.letters, text)
        return self._find(text[:start], _Query(text[start:], key_of, False), count)

    def keypad(
        self, text: bytes, keys: bytes, count: int, key_of: bytes = PHONE_KEYS, whole: bool = False
    ) -> list[Suggestion]:
        return self._find(text, _Query(keys, key_of, whole), count)

    def _find(self, text: bytes, query: _Query, count: int) -> list[Suggestion]:
        context = self._context(text)
        chain, (shares, scale) = (
            tuple(map(self.reader.tables.chain(context).get, Level)),
            self.memory.shares(context.last),
        )
        query = query if query.typed else _Query(b"", None, False)  # before the first key, every word matches
        found: list[Suggestion] = []
        for wanted in [Match.EXACT] if query.key_of else Match:
            if (left := count - len(found)) > 0:
                found += self._best(chain, query, wanted, shares, left)
        return [Suggestion(letters, score * scale >> 8) for letters, score in found]

    def _best(self, chain: _Chain, query: _Query, wanted: Match, shares: list[int], count: int) -> list[Suggestion]:
        """Of equals, the model's own choice comes first, and then the more recent."""
        matches, pattern = self._matches(query, wanted), self._pattern(query)
        likeliest = dict(self._likeliest(chain, query, wanted, count))
        recalled: list[tuple[int, int, bytes]] = []
        for (word, letters, _, _), share in zip(self.memory.entries, shares, strict=True):
            if letters and share and pattern.match(self.keys.word(letters)) is wanted:
                recalled.append((share, word, letters))
            elif word in matches:
                likeliest.pop(word, None)
                recalled.append((self._probability(chain, word) + share, word, b""))
        own = [(probability, word, b"") for word, probability in likeliest.items()]
        best = sorted(own + recalled, key=itemgetter(0), reverse=True)[:count]
        return [Suggestion(letters or self.reader.spell(word), score) for score, word, letters in best]

    def _rank(self, chain: _Chain, query: _Query, wanted: Match, count: int) -> list[Guess]:
        return rank(self.reader.tables, _by_level(chain), self._matches(query, wanted), NO_SUGGESTION, count)

    def _find_matches(self, query: _Query, wanted: Match) -> dict[int, None]:
        """The model's words, in order."""
        if not query.key_of and wanted is Match.EXACT:
            return dict.fromkeys(self.reader.prompts.completions(query.typed))
        pattern = self._pattern(query)
        words = self._by_beginning(query.key_of)[pattern.typed.plain[:2]]
        return dict.fromkeys(word for word, letters in words if pattern.match(letters) is wanted)

    def _make_pattern(self, query: _Query) -> Pattern:
        typed = fold_typed(self.reader.letters, query.typed).text[: MAX_WORD_BYTES + 1]
        return Pattern(self.keys.word(typed), query.key_of, query.whole)

    def _index_by_beginning(self, key_of: bytes | None) -> dict[bytes, list[tuple[int, Word]]]:
        """For none, one or two typed letters or keys, the words that they may begin."""
        index = defaultdict(list)
        for word, folded in sorted(self.reader.words.folded.items()):
            letters = self.keys.word(folded.text)
            plain, typed = letters.plain, letters.plain.translate(key_of)
            beginnings = {
                typed[first : first + 1] + second
                for first in _places_from(plain, 0)
                for second in (b"", *(typed[at : at + 1] for at in _places_from(plain, first + 1)))
            }
            for beginning in beginnings | {b""}:
                index[beginning].append((word, letters))
        return index


@lru_cache(16)
def _by_level(chain: _Chain) -> Chain:
    return {level: table for level, table in zip(Level, chain, strict=True) if table}


def _places_from(plain: bytes, start: int) -> range:
    """Where the next typed letter may stand."""
    last = next((at for at in range(start, len(plain)) if not may_be_left_out(plain, at)), start + len(plain))
    return range(start, min(last + 1, len(plain)))
