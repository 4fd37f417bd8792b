"""An export's probabilities as floats. The kernel's are integers, too coarse for perplexity."""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray

from flashgram.image.layout import END_WORD, LINE_START, UNKNOWN_WORD, Context, unknown_context
from flashgram.image.levels import Level, mixture
from flashgram.runtime.recall import Recall
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.tables import Chain
from flashgram.runtime.reference.typing.memory import Memory
from flashgram.text.corpus.corpus import END, FIRST_WORD, Corpus
from flashgram.text.corpus.tokenizer import fold

_FINE_UNITS = 1 << 128  # so many that rounding does not show in a float


class Scorer:
    """Its methods are those of `LanguageModel`, and take words in the form that the model has them."""

    def __init__(self, reader: Reader) -> None:
        self._tables, self._tokenized = reader.tables, reader.tokenized
        self._ids: dict[str | None, int] = {name: word for word, name in reader.names.items()} | {None: END_WORD}
        self._recall: Recall | None = None

    def use_memory(self, memory: Memory) -> None:
        self._recall = Recall(memory, self._as_context)

    def probability(self, word: str | None, history: Sequence[str]) -> float:
        of_model = self._probability(self._chain(history), self._id(word))
        return self._recalled(word, history, of_model)

    def supplier(self, word: str | None, history: Sequence[str]) -> str:
        holders = (level for level, table in self._chain(history).items() if level.lists.of(self._id(word)) in table.of)
        return next((level.label for level in holders), "uniform")

    def probabilities(self, corpus: Corpus) -> NDArray[np.float64]:
        words = np.array([END_WORD, UNKNOWN_WORD, *map(self._id, corpus.words[FIRST_WORD:])], np.int64)[corpus.tokens]
        as_context = np.array([END_WORD, *map(self._as_context, corpus.words[1:])])
        last = np.r_[END_WORD, as_context[corpus.tokens[:-1]]]
        before_last = np.where(last == END_WORD, END_WORD, np.r_[END_WORD, last[:-1]])
        trigrams, places = np.unique(before_last << 32 | last << 16 | words, return_inverse=True)
        chain = self._tables.chain
        scores = [
            self._probability(chain(Context(key >> 32, key >> 16 & 0xFFFF)), key & 0xFFFF) for key in trigrams.tolist()
        ]
        of_model = np.asarray(np.take(scores, places), np.float64)
        return np.fromiter(self._all_recalled(corpus, of_model), np.float64) if self._recall else of_model

    def distribution(self, history: Sequence[str]) -> NDArray[np.float64]:
        chain, (words, within_class) = self._chain(history), self._vocabulary

        def at_level(level: Level, lower: NDArray[np.float64]) -> NDArray[np.float64]:
            if table := chain.get(level):
                places = np.searchsorted(words, table.continuations) if level.lists_words else table.continuations
                lower *= table.escape / 256
                lower[places] += np.array(list(table.of.values())) / 256
            return lower

        uniform = np.full(self._tables.classes, 1 / self._tables.classes)
        distribution = mixture(uniform, at_level, lambda of_classes: of_classes[words >> 8] * within_class)
        if self._recall:
            recall = self._recall.after(history)
            distribution *= recall.scale
            distribution[np.searchsorted(words, list(recall.added))] += list(recall.added.values())
        return distribution[FIRST_WORD:]

    @cached_property
    def _vocabulary(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        bands = self._tables.band_of
        return np.array(list(bands)), np.array([band.weight / 256 / band.words for band in bands.values()])

    def _recalled(self, word: str | None, history: Sequence[str], of_model: float) -> float:
        if not self._recall:
            return of_model
        recall, number = self._recall.after(history), self._id(word)
        if word and number == UNKNOWN_WORD and fold(word) in recall.of_learned:
            return recall.of_learned[fold(word)]
        return recall.probability(number, of_model)

    def _all_recalled(self, corpus: Corpus, of_model: NDArray[np.float64]) -> Iterator[float]:
        history: list[str] = []
        for token, probability in zip(corpus.tokens.tolist(), of_model.tolist(), strict=True):
            yield self._recalled(None if token == END else corpus.words[token], history, probability)
            history = [] if token == END else [*history, corpus.words[token]]

    def _id(self, word: str | None) -> int:
        return self._ids.get(word, UNKNOWN_WORD)

    def _as_context(self, word: str) -> int:
        return self._ids.get(word) or unknown_context(word.encode(errors="replace"), self._tokenized)

    def _chain(self, history: Sequence[str]) -> Chain:
        return self._tables.chain(reduce(Context.then, map(self._as_context, history[-2:]), LINE_START))

    def _probability(self, chain: Chain, word: int) -> float:
        return self._tables.probability(chain, word, _FINE_UNITS) / _FINE_UNITS
