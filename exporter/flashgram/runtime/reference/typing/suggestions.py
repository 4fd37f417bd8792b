"""The best words for letters or keys, from the model and the memory. The twin of fg_suggestions.c."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property

from flashgram.image.layout import CERTAIN, MAX_WORD_BYTES, Context
from flashgram.runtime.reference.reader import NO_SUGGESTION, Reader, Suggestions
from flashgram.runtime.reference.typing.matching import (
    FEWEST_LETTERS,
    Match,
    Word,
    keys_test,
    match_letters,
    plain_word,
    typo_weight,
)
from flashgram.runtime.reference.typing.memory import MODEL_WEIGHT, Memory
from flashgram.runtime.reference.typing.next_letters import LIKELIEST_WORDS, rank_letters

_Test = Callable[[Word], object]


class Keyboard:
    def __init__(self, reader: Reader, memory: int = 0) -> None:
        self.reader, self.memory = reader, Memory(reader, memory)
        self._letters, self._tables = reader.letters, reader.tables

    def complete(self, text: bytes, count: int) -> Suggestions:
        """Words for the text's unfinished word: exact matches, then near ones, and failing both those one typo away."""
        before, begun = self._letters.split_unfinished(text)
        context = self.reader.context(before)
        found = self._matches(context, begun, Match.EXACTLY, count)
        if len(found) < count:
            found += self._matches(context, begun, Match.NEARLY, count - len(found))
        return self.reader.as_suggested(found or self._typos(context, begun)[:count], begun)

    def keypad(self, text: bytes, keys: bytes, count: int, layout: str = "", whole: bool = False) -> Suggestions:
        has_keys = keys_test(self._letters, self._small(keys), layout, whole)
        return self.reader.as_suggested(self._best(self.reader.context(text), self._vocabulary, has_keys, count), keys)

    def next_letters(self, text: bytes) -> Suggestions:
        """Their probabilities are in units of 1 / LETTER_CERTAIN."""
        before, begun = self._letters.split_unfinished(text)
        context = self.reader.context(before)
        found = self._matches(context, begun, Match.EXACTLY, LIKELIEST_WORDS)
        words = [(self._in_small_letters.get(word) or self._small(word), probability) for word, probability in found]
        return rank_letters(self.memory, context, self._small(begun), words)

    def _small(self, typed: bytes) -> bytes:
        """A board keeps one byte more than a word can have."""
        return self._letters.fold(typed).text[: MAX_WORD_BYTES + 1]

    def _matches(self, context: Context, begun: bytes, wanted: Match, count: int) -> Suggestions:
        typed = plain_word(self._letters, self._small(begun))
        among = self.reader.search(begun) if wanted is Match.EXACTLY else self._vocabulary
        return self._best(context, among, lambda word: match_letters(typed, word) is wanted, count)

    def _best(self, context: Context, among: Iterable[int], accepts: _Test, count: int) -> Suggestions:
        words = dict.fromkeys(word for word in among if accepts(self._vocabulary[word]))
        of_model = dict(self._tables.rank(context, words, NO_SUGGESTION, count))
        return self._with_memory(context, of_model, words, accepts)[:count]

    def _typos(self, context: Context, begun: bytes) -> Suggestions:
        """The memory adds only the words that the model lacks."""
        typed = plain_word(self._letters, self._small(begun)).plain
        if len(typed) < FEWEST_LETTERS or typed < b"a":  # a wrong digit makes another number
            return []
        of_model = {
            word: probability
            for word, letters in self._vocabulary.items()
            if (weight := typo_weight(letters.plain, typed)) and not self._tables.is_barred(word, NO_SUGGESTION)
            if (probability := self._tables.probability(context, word) * weight // 8)
        }
        return self._with_memory(context, of_model, (), lambda word: typo_weight(word.plain, typed))

    def _with_memory(
        self, context: Context, of_model: dict[int, int], words: Collection[int], accepts: _Test
    ) -> Suggestions:
        """The memory offers its entries of these `words`, and those words that the model lacks and that it `accepts`.

        Of equals, the model's own choice comes first, then the more recent.
        """
        spell, of_memory = self.reader.spell, []
        weights, scale = self.memory.weights(context)
        for entry, weight in weights.items():
            share = weight * (CERTAIN // MODEL_WEIGHT)
            if entry.letters and accepts(plain_word(self._letters, entry.letters)):
                of_memory.append((entry.letters, share))
            elif entry.word in words:
                of_model.pop(entry.word, None)
                of_memory.append((spell(entry.word), self._tables.probability(context, entry.word) + share))
        found = [(spell(word), probability) for word, probability in of_model.items()] + of_memory
        return [(word, probability * scale >> 8) for word, probability in sorted(found, key=lambda pair: -pair[1])]

    @cached_property
    def _in_small_letters(self) -> dict[bytes, bytes]:
        """By spelling, as the model stores its words. In Turkish, that is not what `_small` gives."""
        return {self.reader.spell(word): folded.text for word, folded in self.reader.words.items()}

    @cached_property
    def _vocabulary(self) -> dict[int, Word]:
        return {word: plain_word(self._letters, folded.text) for word, folded in self.reader.words.items()}
