"""One interface over every kind of model, full or exported."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from flashgram.reporting import FlashgramError
from flashgram.text.tokenizer import Splitting, tokenize

if TYPE_CHECKING:  # NumPy is slow to import, and an export writes, suggests and packs without it
    import numpy as np
    from numpy.typing import NDArray

    from flashgram.text.corpus import Corpus

_CANNOT_PACK = "Only a model that was exported with --for messages packs."


@dataclass(frozen=True)
class Sampling:
    seed: int = 1
    temperature: float = 1.0
    """0 is greedy."""
    top_k: int = 0
    """Choose among this many of the likeliest words; 0 is no limit."""
    length: int = 60
    """The most tokens in a continuation."""
    tries: int | None = None
    """1 is plain sampling, word by word; more look for a whole sentence. None is as the model's console does."""
    width: int = 0
    """A whole sentence of at most so many characters, with the prompt; 0 is no limit."""
    about: str = ""
    """A word that the line must hold. An export also takes two in a row."""

    def no_sentence_fits(self) -> FlashgramError:
        wishes = [f"--width {self.width}"] * bool(self.width) + [f"--about {self.about}"] * bool(self.about)
        return FlashgramError(f"found no whole sentence for {' '.join(wishes)}. Allow more width, or more --tries.")

    def lacks_word(self) -> FlashgramError:
        return FlashgramError(
            f"the model lacks the word '{self.about}'. Give --about one word that it has, or export with --keep."
        )


@dataclass(frozen=True)
class Generation:
    continuation: str
    words: tuple[str, ...]
    ended: bool
    """False where the length limit or a cycle cut the line."""
    cycle: tuple[str, ...] = ()
    """The words that greedy decoding would repeat for ever."""
    off_topic: bool = False
    """The model knows no topic of the question. One for writing then writes about any, and one for answers nothing."""


@dataclass(frozen=True)
class Prediction:
    word: str | None
    """With its usual capitals. None is the end of the line."""
    probability: float


class Predictions(list[Prediction]):
    """A list, best first, that Jupyter shows as a table."""

    def _repr_html_(self) -> str:
        from html import escape

        names = {None: "<i>end of the line</i>", " ": "<i>space</i>"}
        rows = "".join(
            f"<tr><td>{names.get(row.word) or escape(str(row.word))}</td><td>{row.probability:.3%}</td></tr>"
            for row in self
        )
        head = "<thead><tr><th>Word</th><th>Probability</th></tr></thead>"
        return f'<table class="tex2jax_ignore mathjax_ignore">{head}<tbody>{rows}</tbody></table>'  # a $ is no formula


class LanguageModel(ABC):
    """A history is the earlier words of a line; the word None is the end of the line."""

    words: Sequence[str]
    """The words that the model knows, as `flashgram text` prints them."""
    order: int
    splitting: Splitting
    missing_types: int
    """How many distinct words of the training text the model lacks."""
    purpose: str | None = None
    """What an export was fitted for."""
    keeps_lines: bool = False
    """Whether it learned whole lines as they were typed. A text that it scores must be read in the same way."""
    memory: int = 0
    """Bytes in which it remembers recent words. Only an export can have any."""

    def as_word(self, word: str | None) -> str | None:
        """A word in the form that `words` has. Unless the model's text was tokenized, "The" is "the"."""
        if word is None or word in self._known:
            return word
        if len(word.split()) > 1:
            raise FlashgramError(f"{word!r} is several words. Give one word, and those before it as the history.")
        tokens = tokenize(word, self.splitting)
        return tokens[0] if len(tokens) == 1 else word

    def as_history(self, history: Sequence[str]) -> list[str]:
        """Likewise for a line's earlier words. Each is read as in a prompt, so "works." is "works" and "."."""
        if isinstance(history, str | bytes):
            raise FlashgramError('A history is a list of words, such as ["the", "voltage"], not a string.')
        return [
            token
            for word in history
            for token in ([word] if word in self._known else tokenize(word, self.splitting) or [word])
        ]

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.words)

    @abstractmethod
    def probability(self, word: str | None, history: Sequence[str]) -> float:
        """A word outside `words` gets the whole probability of the unknown word, unless `learn` has taught it.

        With a memory, all of the history counts as just learned.
        """

    def knows(self, word: str) -> bool:
        """Whether a word, as it would stand in a prompt, is one of `words`."""
        return self._known.issuperset(tokenize(word, self.splitting))

    @abstractmethod
    def supplier(self, word: str | None, history: Sequence[str]) -> str:
        """The highest order that holds the word after this history, such as "3-gram"."""

    @abstractmethod
    def probabilities(self, corpus: Corpus) -> NDArray[np.float64]:
        """The probability of each of `corpus.tokens`, line ends included."""

    @abstractmethod
    def distribution(self, history: Sequence[str]) -> NDArray[np.float64]:
        """The probability of each of `words`."""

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

    @abstractmethod
    def next_letters(self, text: str) -> list[Prediction]:
        """What may follow the text, the likeliest first: each `word` is a small letter, an apostrophe or a space."""

    def learn(self, line: str) -> None:
        """Remember the line's words."""
        raise FlashgramError("Only an export has a memory to learn in. Export this model, and load that with a memory.")

    def pack(self, message: str | bytes, *, bare: bool = False) -> bytes:
        """Text is packed as UTF-8. `bare` leaves out the check that both ends have the same model."""
        raise FlashgramError(_CANNOT_PACK)

    def unpack(self, packet: bytes, *, bare: bool = False) -> bytes:
        raise FlashgramError(_CANNOT_PACK)

    @abstractmethod
    def generate(self, prompt: str, sampling: Sampling) -> Iterator[Generation]:
        """Continuations of one prompt without end, from one stream of random numbers."""
