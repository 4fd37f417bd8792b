"""What never changes in an image, read once and shared by its kernels."""

from functools import lru_cache

from flashgram.image.layout import Context
from flashgram.image.migration import open_image
from flashgram.runtime.reference.kernel.prompt import Prompts, Words, with_typed_capitals
from flashgram.runtime.reference.kernel.ranking import BAR_END, Guess, rank
from flashgram.runtime.reference.kernel.tables import Tables
from flashgram.runtime.reference.kernel.tokens import unfinished
from flashgram.text.corpus.prose import Role
from flashgram.text.corpus.tokenizer import Splitting, fold

NO_SUGGESTION = int(Role.PUNCTUATION) | BAR_END
"""The roles that are not suggested."""


class Reader:
    def __init__(self, data: bytes) -> None:
        image = open_image(data)
        self.image, self.contents, self.letters = image.data, image.contents, image.letters
        self.tables, self.words = Tables(image.contents), Words(image)
        self.prompts = Prompts(image, self.words)
        self.tokenized = image.contents.splitting is Splitting.TOKENIZED
        self.names = {word: text if self.tokenized else fold(text) for word, text in self.words.spellings.items()}
        """Each word as `flashgram text` prints it."""
        self.predict = lru_cache(1 << 14)(self._predict)
        self.probability = lru_cache(1 << 18)(self._probability)

    def suggest(self, text: bytes, count: int) -> list[tuple[bytes, int]]:
        start = unfinished(self.letters, text)
        chain, begun = self.tables.chain(self.prompts.context(text[:start])), text[start:]
        guesses = rank(self.tables, chain, self.prompts.completions(begun), NO_SUGGESTION, count)
        return [(self.as_suggested(self.spell(word), begun), probability) for word, probability in guesses]

    def as_suggested(self, word: bytes, begun: bytes) -> bytes:
        return word if self.tokenized else with_typed_capitals(self.letters, word, begun)

    def spell(self, word: int) -> bytes:
        return self.words.spellings.get(word, "").encode()

    def _predict(self, context: Context, barred: int, count: int) -> list[Guess]:
        return rank(self.tables, self.tables.chain(context), self.tables.outcomes, barred, count)

    def _probability(self, context: Context, word: int) -> int:
        return self.tables.probability(self.tables.chain(context), word)
