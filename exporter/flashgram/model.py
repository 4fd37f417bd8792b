"""One interface over every kind of model, full or exported."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from flashgram.errors import FlashgramError
from flashgram.generation import Generation, Sampling
from flashgram.text.corpus.corpus import Corpus
from flashgram.text.corpus.tokenizer import Splitting, tokenize

__all__ = ["Generation", "LanguageModel", "Prediction", "Sampling"]

_CANNOT_PACK = "Only a model that was exported with --for messages packs."


@dataclass(frozen=True)
class Prediction:
    word: str | None
    """With its usual capitals. None is the end of the line."""
    probability: float


class LanguageModel(ABC):
    """A history is the earlier words of a line; the word None is the end of the line."""

    words: Sequence[str]
    """The words that the model knows, as `flashgram text` prints them."""
    order: int
    splitting: Splitting
    missing_types: int
    """How many distinct words of the training text the model lacks."""
    memory: int = 0
    """Bytes in which it remembers recent words. Only an export can have any."""

    @abstractmethod
    def probability(self, word: str | None, history: Sequence[str]) -> float:
        """A word outside `words` gets the whole probability of the unknown word, unless `learn` has taught it.

        With a memory, all of the history counts as just learned.
        """

    def knows(self, word: str) -> bool:
        """Whether a word, as it would stand in a prompt, is one of `words`."""
        return set(tokenize(word, self.splitting)) <= set(self.words)

    @abstractmethod
    def supplier(self, word: str | None, history: Sequence[str]) -> str:
        """The highest order that holds the word after this history, such as "3-gram"."""

    @abstractmethod
    def probabilities(self, corpus: Corpus) -> NDArray[np.float64]:
        """The probability of each of `corpus.tokens`, line ends included."""

    def distribution(self, history: Sequence[str]) -> NDArray[np.float64]:
        """The probability of each of `words`."""
        return np.array([self.probability(word, history) for word in self.words])

    @abstractmethod
    def next_words(self, prompt: str, count: int) -> list[Prediction]:
        """The likeliest next words, or the end of the line; never the unknown word."""

    @abstractmethod
    def suggest(self, text: str, count: int) -> list[Prediction]:
        """The likeliest words, not punctuation, that complete the last word of `text` or follow its last space."""

    @abstractmethod
    def keypad(
        self, text: str, digits: str, count: int, *, layout: str | None = None, whole: bool = False
    ) -> list[Prediction]:
        """The likeliest words after `text` that begin with these keys or, if `whole`, have just these.

        The keys are a phone's, or those of a `layout` such as "1abcdef 2ghijkl 3mnopqr 4stuvwxyz".
        """

    def learn(self, line: str) -> None:  # noqa: B027
        """Remember the line's words. Without a memory, it does nothing."""

    def pack(self, message: str | bytes, *, bare: bool = False) -> bytes:
        """Text is packed as UTF-8. `bare` leaves out the check that both ends have the same model."""
        raise FlashgramError(_CANNOT_PACK)

    def unpack(self, packet: bytes, *, bare: bool = False) -> bytes:
        raise FlashgramError(_CANNOT_PACK)

    @abstractmethod
    def generate(self, prompt: str, sampling: Sampling) -> Iterator[Generation]:
        """Continuations of one prompt without end, from one stream of random numbers."""
