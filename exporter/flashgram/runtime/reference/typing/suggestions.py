"""The best words for letters or keys, from the model and the memory. Mirrors firmware/src/typing/fg_suggestions.c."""

from collections.abc import Callable, Collection
from functools import cached_property

from flashgram.image.layout import CERTAIN, MAX_WORD_BYTES, Context
from flashgram.runtime.reference.kernel.open import NO_SUGGESTION, Reader
from flashgram.runtime.reference.kernel.prompt import fold_typed
from flashgram.runtime.reference.kernel.ranking import Guess, is_barred, rank
from flashgram.runtime.reference.kernel.tokens import unfinished
from flashgram.runtime.reference.typing.keys import PHONE_KEYS, Keys, Word
from flashgram.runtime.reference.typing.matching import FEWEST_LETTERS, Match, Pattern, typo_weight
from flashgram.runtime.reference.typing.memory import MODEL_WEIGHT, Memory
from flashgram.runtime.reference.typing.next_letters import LIKELIEST_WORDS, Suggestions, rank_letters

_Test = Callable[[Word], object]


class Keyboard:
    def __init__(self, reader: Reader, memory: int = 0) -> None:
        self.reader, self.keys = reader, Keys(reader.contents.keypad)
        self.memory = Memory(reader, self.keys, memory)

    def complete(self, text: bytes, count: int) -> Suggestions:
        """Words for the text's unfinished word: exact matches, then near ones, and failing both those one typo away."""
        context, begun = self._split(text)
        found, typed = self._exact_matches(context, begun, count), self.keys.word(self._small(begun))
        if len(found) < count:
            found += self._best(context, lambda word: Pattern(typed).match(word) is Match.NEARLY, count - len(found))
        found = found or self._typos(context, typed.plain, count)
        return [(self.reader.as_suggested(word, begun), probability) for word, probability in found]

    def keypad(
        self, text: bytes, keys: bytes, count: int, key_of: bytes = PHONE_KEYS, whole: bool = False
    ) -> Suggestions:
        """Before the first key, every word matches."""
        pattern = Pattern(self.keys.word(self._small(keys)), key_of, whole and bool(keys))
        found = self._best(self.reader.prompts.context(text), pattern.match, count)
        return [(self.reader.as_suggested(word, keys), probability) for word, probability in found]

    def next_letters(self, text: bytes) -> Suggestions:
        """Their probabilities are in units of 1 / LETTER_CERTAIN."""
        context, begun = self._split(text)
        found = self._exact_matches(context, begun, LIKELIEST_WORDS)
        words = [(self._in_small_letters.get(word) or self._small(word), probability) for word, probability in found]
        return rank_letters(self.memory, context, self._small(begun), words)

    def _split(self, text: bytes) -> tuple[Context, bytes]:
        start = unfinished(self.reader.letters, text)
        return self.reader.prompts.context(text[:start]), text[start:]

    def _small(self, typed: bytes) -> bytes:
        """A board keeps one byte more than a word can have."""
        return fold_typed(self.reader.letters, typed).text[: MAX_WORD_BYTES + 1]

    def _exact_matches(self, context: Context, begun: bytes, count: int) -> Suggestions:
        pattern, among = Pattern(self.keys.word(self._small(begun))), self.reader.prompts.completions(begun)
        return self._best(context, lambda word: pattern.match(word) is Match.EXACTLY, count, among)

    def _best(self, context: Context, accepts: _Test, count: int, among: list[int] | None = None) -> Suggestions:
        tables, vocabulary = self.reader.tables, self._vocabulary
        words = dict.fromkeys(word for word in (vocabulary if among is None else among) if accepts(vocabulary[word]))
        guesses = rank(tables, tables.chain(context), words, NO_SUGGESTION, count)
        return self._with_memory(context, guesses, words, accepts)[:count]

    def _typos(self, context: Context, typed: bytes, count: int) -> Suggestions:
        """The memory adds only the words that the model lacks."""
        if len(typed) < FEWEST_LETTERS or typed < b"a":  # a wrong digit makes another number
            return []
        guesses = [
            Guess(word, probability)
            for word, letters in self._vocabulary.items()
            if (weight := typo_weight(letters.plain, typed)) and not is_barred(self.reader.tables, word, NO_SUGGESTION)
            if (probability := self.reader.probability(context, word) * weight // 8)
        ]
        return self._with_memory(context, guesses, (), lambda word: typo_weight(word.plain, typed))[:count]

    def _with_memory(
        self, context: Context, guesses: list[Guess], words: Collection[int], accepts: _Test
    ) -> Suggestions:
        """The memory offers its entries of these `words`, and those words that the model lacks and that it `accepts`.

        Of equals, the model's own choice comes first, then the more recent.
        """
        reader, of_model, of_memory = self.reader, dict(guesses), []
        weights, scale = self.memory.weights(context)
        for entry, weight in weights.items():
            share = weight * (CERTAIN // MODEL_WEIGHT)
            if entry.letters and accepts(self.keys.word(entry.letters)):
                of_memory.append((entry.letters, share))
            elif entry.word in words:
                of_model.pop(entry.word, None)
                of_memory.append((reader.spell(entry.word), reader.probability(context, entry.word) + share))
        found = [(reader.spell(word), probability) for word, probability in of_model.items()] + of_memory
        return [(word, probability * scale >> 8) for word, probability in sorted(found, key=lambda pair: -pair[1])]

    @cached_property
    def _in_small_letters(self) -> dict[bytes, bytes]:
        """By spelling, as the model stores its words. In Turkish, that is not what `_small` gives."""
        return {self.reader.spell(word): folded.text for word, folded in self.reader.words.folded.items()}

    @cached_property
    def _vocabulary(self) -> dict[int, Word]:
        return {word: self.keys.word(folded.text) for word, folded in self.reader.words.folded.items()}
