"""An export's probabilities as floats. A board's are integers, too coarse for perplexity.

The kernel works out single probabilities, and what a memory does to them. A whole text or vocabulary goes to NumPy.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any

from flashgram.image.layout import END_WORD, FIRST_WORD_CLASS, UNKNOWN_WORD, Header, Level, unknown_context
from flashgram.model import LanguageModel
from flashgram.runtime.wasm.kernel import Kernel
from flashgram.text.tokenizer import tokenize

if TYPE_CHECKING:
    from flashgram.reference.reader import Reader
    from flashgram.runtime.stacked_tables import Floats, StackedModel
    from flashgram.text.corpus import Corpus

TABLES = (*(level.label for level in Level), "uniform")
"""By the kernel's number for a level."""
_DOUBLE = struct.Struct("<d")
_WHOLE = 1 << 26  # probability 1, as in glue/recall.c


class Scoring(LanguageModel):
    """The part of an exported model that gives probabilities."""

    image: bytes
    _kernel: Kernel
    _is_tokenized: bool
    _name_of: Callable[[str], str]
    """From a word's spelling to its form in `words`."""
    _recalled: list[str] | None = None
    """The history that the kernel has learned into a copy of the memory; None once that copy is out of date."""

    @cached_property
    def reader(self) -> Reader:
        """The image, taken apart by the reference. That is slow to import and to start."""
        from flashgram.reference.reader import Reader

        return Reader(self.image)

    @cached_property
    def classes(self) -> list[list[str]]:
        """The learned word classes, commonest first, and in each the likeliest words first."""
        return self._kernel.ask_all("spellings", zip(range(FIRST_WORD_CLASS, self.image[Header.CLASSES])))

    @cached_property
    def words(self) -> list[str]:  # type: ignore[override]
        return list(map(self._name_of, chain.from_iterable(self.classes)))

    def probability(self, word: str | None, history: Sequence[str]) -> float:
        number = self._numbers.get(word) or self._number(word := self.as_word(word))
        of_model: float = _DOUBLE.unpack(bytes.fromhex(self._ask("probability", self._context(history), number)[0]))[0]
        if not self.memory:
            return of_model
        [(scale, added)] = self._recall_after(history, [word])
        return (of_model * scale + added) / _WHOLE

    def supplier(self, word: str | None, history: Sequence[str]) -> str:
        _, level = self._ask("probability", self._context(history), self._number(self.as_word(word)))
        return TABLES[int(level)]

    def probabilities(self, corpus: Corpus) -> Floats:
        words = [None, "", *corpus.words[2:]]  # the end of the line, a gap, and the words
        as_contexts = [END_WORD, *map(self._as_context, corpus.words[1:])]
        of_model = self._stacked.probabilities(corpus.tokens, list(map(self._number, words)), as_contexts)
        if not self.memory:
            return of_model
        with self._kernel.lock:
            self._recalled = None
            return _mixed(of_model, self._recall([None, *map(words.__getitem__, corpus.tokens.tolist())], True)[1:])

    def distribution(self, history: Sequence[str]) -> Floats:
        of_model = self.summed_distribution([history], [1])
        return _mixed(of_model, self._recall_after(history, self.words)) if self.memory else of_model

    def summed_distribution(self, histories: Sequence[Sequence[str]], times: Sequence[int]) -> Floats:
        """The sum of `distribution` over histories of a corpus, each taken so many times, without the memory."""
        return self._stacked.summed_distribution(list(map(self._context, histories)), times)

    def _recall_after(self, history: Sequence[str], words: Sequence[str | None]) -> list[list[int]]:
        """The kernel's copy of the memory learns the history. If that continues the last one, only the rest is new."""
        history = self.as_history(history)
        with self._kernel.lock:
            learned, self._recalled = self._recalled, None
            continues = learned is not None and history[: len(learned)] == learned
            self._recall(history[len(learned or ()) :] if continues else [None, *history], True)
            self._recalled = history
            return self._recall(words, False)

    def _recall(self, words: Iterable[str | None], is_typed: bool) -> list[list[int]]:
        """For each word, the factor on the model's probability and what the memory adds. None starts the next line."""
        requests = ((self._number(word), (word or "").encode(errors="replace"), is_typed) for word in words)
        return self._kernel.ask_all("recall", requests)

    @cached_property
    def _ask(self) -> Callable[..., Any]:
        """Keeps the kernel's replies, since a text repeats many of its contexts and words."""
        return lru_cache(1 << 14)(self._kernel.ask)

    @cached_property
    def _stacked(self) -> StackedModel:
        from flashgram.runtime.stacked_tables import StackedModel

        return StackedModel(self.reader)

    @cached_property
    def _numbers(self) -> dict[str | None, int]:
        """A word's number is its class and its rank there, a byte each."""
        classes = enumerate(self.classes, FIRST_WORD_CLASS)
        numbers = (range(number << 8, (number << 8) + len(spellings)) for number, spellings in classes)
        return dict(zip([None, *self.words], chain([END_WORD], *numbers), strict=True))

    def _number(self, word: str | None) -> int:
        return self._numbers.get(word, UNKNOWN_WORD)

    def _as_context(self, word: str) -> int:
        return self._numbers.get(word) or unknown_context(word.encode(errors="replace"), self._is_tokenized)

    def _context(self, history: Sequence[str]) -> int:
        """The numbers of its last two words, 16 bits each. For speed, it reads no more than it needs."""
        numbers = []  # the last word first
        for word in reversed(self.as_history(history) if isinstance(history, (str, bytes)) else history):
            if number := self._numbers.get(word):
                numbers.append(number)
            elif word.isascii() and word.isalnum():  # one token, so the tokenizer can be spared
                numbers.append(self._as_context(word if self._is_tokenized else word.lower()))
            else:
                numbers += map(self._as_context, (tokenize(word, self.splitting) or [word])[:-3:-1])
            if len(numbers) > 1:
                return numbers[1] << 16 | numbers[0]
        return END_WORD << 16 | (numbers[0] if numbers else END_WORD)


def _mixed(of_model: Floats, effects: list[list[int]]) -> Floats:
    import numpy as np

    scales, added = np.array(effects, np.float64).reshape(-1, 2).T
    return np.asarray((of_model * scales + added) / _WHOLE, np.float64)
