"""The best words for letters or keys, from the model and the memory. The twin of fg_suggestions.c."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property

from flashgram.image.layout import CERTAIN, MAX_WORD_BYTES, Context
from flashgram.runtime.reference.reader import NO_SUGGESTION, Reader, Suggestions
from flashgram.runtime.reference.typing.matching import Match, Word, keys_test, match_letters, plain_word, typo_weight
from flashgram.runtime.reference.typing.memory import MODEL_WEIGHT, Memory
from flashgram.runtime.reference.typing.next_letters import LIKELIEST_WORDS, rank_letters

_Test = Callable[[Word], object]
_Offers = list[tuple[int | bytes, int]]
"""Words with their probabilities. A word that only the memory has is given by its letters."""


class Keyboard:
    def __init__(self, reader: Reader, memory: int = 0) -> None:
        self.reader, self.memory = reader, Memory(reader, memory)
        self._letters, self._tables = reader.letters, reader.tables

    def complete(self, text: bytes, count: int) -> Suggestions:
        """Words for the text's unfinished word: exact matches, then near ones, and failing both those one typo away."""
        context, begun = self.reader.split(text)
        found = self._matches(context, begun, Match.EXACTLY, count)
        if len(found) < count:
            found += self._matches(context, begun, Match.NEARLY, count - len(found))
        return self.reader.spell_suggestions(found or self._typos(context, begun)[:count], begun)

    def keypad(self, text: bytes, keys: bytes, count: int, layout: str = "", whole: bool = False) -> Suggestions:
        has_keys = keys_test(self._letters, self._small(keys), layout, whole)
        found = self._best(self.reader.context(text), self._vocabulary, has_keys, count)
        return self.reader.spell_suggestions(found, keys)

    def next_letters(self, text: bytes) -> Suggestions:
        """Their probabilities are in units of 1 / LETTER_CERTAIN."""
        context, begun = self.reader.split(text)
        words = [
            (self._small(word) if isinstance(word, bytes) else self.reader.words[word].text, probability)
            for word, probability in self._matches(context, begun, Match.EXACTLY, LIKELIEST_WORDS)
        ]
        return rank_letters(self.memory, context, self._small(begun), words)

    def _small(self, typed: bytes) -> bytes:
        """A board keeps one byte more than a word can have."""
        return self._letters.fold(typed).text[: MAX_WORD_BYTES + 1]

    def _matches(self, context: Context, begun: bytes, wanted: Match, count: int) -> _Offers:
        typed = plain_word(self._letters, self._small(begun))
        among = self.reader.search(begun) if wanted is Match.EXACTLY else self._vocabulary
        return self._best(context, among, lambda word: match_letters(typed, word) is wanted, count)

    def _best(self, context: Context, among: Iterable[int], accepts: _Test, count: int) -> _Offers:
        words = dict.fromkeys(word for word in among if accepts(self._vocabulary[word]))
        found = dict(self._tables.rank(context, words, NO_SUGGESTION, count))
        return self._with_memory(context, found, words, accepts)[:count]

    def _typos(self, context: Context, begun: bytes) -> _Offers:
        """The memory adds only the words that the model lacks."""
        typed = plain_word(self._letters, self._small(begun)).plain
        found = {
            word: probability
            for word, letters in self._vocabulary.items()
            if (weight := typo_weight(letters.plain, typed)) and not self._tables.is_barred(word, NO_SUGGESTION)
            if (probability := self._tables.probability(context, word) * weight // 8)
        }
        return self._with_memory(context, found, (), lambda word: typo_weight(word.plain, typed))

    def _with_memory(self, context: Context, found: dict[int, int], words: Collection[int], accepts: _Test) -> _Offers:
        """The memory offers its entries of these `words`, and those words that the model lacks and that it `accepts`.

        Of equals, the model's own choice comes first, then the more recent.
        """
        (weights, scale), recalled = self.memory.weights(context), _Offers()
        for entry, weight in weights.items():
            share = weight * (CERTAIN // MODEL_WEIGHT)
            if entry.letters and accepts(plain_word(self._letters, entry.letters)):
                recalled.append((entry.letters, share))
            elif entry.word in words:
                found.pop(entry.word, None)
                recalled.append((entry.word, self._tables.probability(context, entry.word) + share))
        offers = sorted([*found.items(), *recalled], key=lambda offer: -offer[1])
        return [(word, probability * scale >> 8) for word, probability in offers]

    @cached_property
    def _vocabulary(self) -> dict[int, Word]:
        return {word: plain_word(self._letters, folded.text) for word, folded in self.reader.words.items()}
