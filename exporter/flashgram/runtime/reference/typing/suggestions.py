"""Words for letters or for keys. Mirrors firmware/src/typing/fg_suggestions.c."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from flashgram.image.layout import MAX_WORD_BYTES, Context
from flashgram.runtime.reference.kernel.open import NO_SUGGESTION, Reader
from flashgram.runtime.reference.kernel.prompt import fold_typed
from flashgram.runtime.reference.kernel.ranking import Guess, is_barred
from flashgram.runtime.reference.kernel.tokens import unfinished
from flashgram.runtime.reference.typing.keys import PHONE_KEYS, Keys, Word
from flashgram.runtime.reference.typing.matching import Match, Pattern
from flashgram.runtime.reference.typing.memory import Memory
from flashgram.runtime.reference.typing.next_letters import LIKELIEST_WORDS, rank_letters
from flashgram.runtime.reference.typing.queries import Candidate, Query, find_words, finish_list
from flashgram.runtime.reference.typing.typos import FEWEST_LETTERS, typo_weight


class Suggestion(NamedTuple):
    letters: bytes
    probability: int


class Keyboard:
    def __init__(self, reader: Reader, memory: int = 0) -> None:
        self.reader, self.keys = reader, Keys(reader.contents.keypad)
        self.memory = Memory(reader, self.keys, memory)

    def complete(self, text: bytes, count: int) -> list[Suggestion]:
        """Words for the text's unfinished word: exact matches, then near ones, and failing both those one typo away."""
        context, begun = self._split(text)
        found = find_words(self.memory, self._exact_query(context, begun), count)
        typed = self.keys.word(self._small(begun))
        if len(found) < count:
            nearly = self._query(context, lambda word: Pattern(typed).match(word) is Match.NEARLY)
            found += find_words(self.memory, nearly, count - len(found))
        return self._spelled(found or self._typos(context, typed.plain, count), begun)

    def keypad(
        self, text: bytes, keys: bytes, count: int, key_of: bytes = PHONE_KEYS, whole: bool = False
    ) -> list[Suggestion]:
        """Before the first key, every word matches."""
        pattern = Pattern(self.keys.word(self._small(keys)), key_of, whole and bool(keys))
        query = self._query(self.reader.prompts.context(text), lambda word: bool(pattern.match(word)))
        return self._spelled(find_words(self.memory, query, count), keys)

    def next_letters(self, text: bytes) -> list[Suggestion]:
        """Their probabilities are in units of 1 / LETTER_CERTAIN."""
        context, begun = self._split(text)
        words = find_words(self.memory, self._exact_query(context, begun), LIKELIEST_WORDS)
        return [Suggestion(*letter) for letter in rank_letters(self.memory, context, self._small(begun), words)]

    def _split(self, text: bytes) -> tuple[Context, bytes]:
        start = unfinished(self.reader.letters, text)
        return self.reader.prompts.context(text[:start]), text[start:]

    def _small(self, typed: bytes) -> bytes:
        """A board keeps one byte more than a word can have."""
        return fold_typed(self.reader.letters, typed).text[: MAX_WORD_BYTES + 1]

    def _exact_query(self, context: Context, begun: bytes) -> Query:
        pattern = Pattern(self.keys.word(self._small(begun)))
        query = self._query(context, lambda word: pattern.match(word) is Match.EXACTLY)
        with_same_capitals = self.reader.prompts.completions(begun)  # where they matter
        return query._replace(words=dict.fromkeys(word for word in with_same_capitals if word in query.words))

    def _typos(self, context: Context, typed: bytes, count: int) -> list[Candidate]:
        """The memory adds only the words that the model lacks."""
        if len(typed) < FEWEST_LETTERS or typed < b"a":  # a wrong digit makes another number
            return []
        guesses = [
            Guess(word, probability)
            for word, letters in self._vocabulary.items()
            if (weight := typo_weight(letters.plain, typed)) and not is_barred(self.reader.tables, word, NO_SUGGESTION)
            if (probability := self.reader.probability(context, word) * weight // 8)
        ]
        query = Query(context, (), lambda letters: bool(typo_weight(self.keys.word(letters).plain, typed)))
        return finish_list(self.memory, query, guesses, count)

    def _query(self, context: Context, accepts: Callable[[Word], bool]) -> Query:
        words = dict.fromkeys(word for word, letters in self._vocabulary.items() if accepts(letters))
        return Query(context, words, lambda letters: accepts(self.keys.word(letters)))

    @cached_property
    def _vocabulary(self) -> dict[int, Word]:
        return {word: self.keys.word(folded.text) for word, folded in self.reader.words.folded.items()}

    def _spelled(self, found: list[Candidate], begun: bytes) -> list[Suggestion]:
        spellings = (self.reader.as_suggested(learned or self.reader.spell(word), begun) for word, learned, _ in found)
        return [Suggestion(letters, word.probability) for letters, word in zip(spellings, found, strict=True)]
