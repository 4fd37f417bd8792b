"""An export's probabilities as floats. The kernel's are integers, too coarse for perplexity."""

from collections.abc import Sequence
from functools import cached_property, reduce

import numpy as np

from flashgram.image.layout import (
    END_WORD,
    LINE_START,
    UNKNOWN_WORD,
    Context,
    trigram_context,
    trigram_key,
    unknown_context,
)
from flashgram.image.levels import Level, mixture
from flashgram.runtime.recall import Effect, Recall
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.tables import Chain
from flashgram.runtime.stacked_tables import Floats, Numbers, StackedTables
from flashgram.text.corpus.corpus import FIRST_WORD, Corpus

_FINE_UNITS = 1 << 128  # so many that rounding does not show in a float


class Scorer:
    """Its methods are those of `LanguageModel`, and take words in the form that the model has them."""

    def __init__(self, reader: Reader, recall: Recall | None) -> None:
        self._contents, self._tables, self._tokenized = reader.contents, reader.tables, reader.tokenized
        self._ids: dict[str | None, int] = {name: word for word, name in reader.names.items()} | {None: END_WORD}
        self._words, self._recall = list(reader.names.values()), recall

    def probability(self, word: str | None, history: Sequence[str]) -> float:
        of_model = self._tables.probability(self._chain(history), self._id(word), _FINE_UNITS) / _FINE_UNITS
        if not self._recall:
            return of_model
        [(scale, added)] = self._recall.after(history, [(self._id(word), word or "")])
        return of_model * scale + added

    def supplier(self, word: str | None, history: Sequence[str]) -> str:
        holders = (level for level, table in self._chain(history).items() if level.lists.of(self._id(word)) in table.of)
        return next((level.label for level in holders), "uniform")

    def probabilities(self, corpus: Corpus) -> Floats:
        words = np.array([END_WORD, UNKNOWN_WORD, *map(self._id, corpus.words[FIRST_WORD:])], np.int64)[corpus.tokens]
        as_context = np.array([END_WORD, *map(self._as_context, corpus.words[1:])], np.int64)
        last = np.r_[END_WORD, as_context[corpus.tokens[:-1]]]
        found = self._find_tables(np.where(last == END_WORD, END_WORD, np.r_[END_WORD, last[:-1]]), last)

        def at_level(level: Level, lower: Floats) -> Floats:
            stack, tables = self._stacks[level], found[level]
            return stack.weights(tables, words if level.lists_words else words >> 8) + stack.escapes[tables] * lower

        outcomes, within_class = self._vocabulary
        uniform = np.full(len(words), 1 / self._tables.classes)
        of_model = mixture(uniform, at_level, lambda of_class: of_class * within_class[outcomes.searchsorted(words)])
        if not self._recall:
            return of_model
        spelled = (corpus.words[token] for token in corpus.tokens.tolist())
        return _mixed(of_model, self._recall.along(zip(words.tolist(), spelled, strict=True)))

    def distribution(self, history: Sequence[str]) -> Floats:
        of_model = self.summed_distribution([history], [1])
        if not self._recall:
            return of_model
        return _mixed(of_model, self._recall.after(history, [(self._id(word), word) for word in self._words]))

    def summed_distribution(self, histories: Sequence[Sequence[str]], times: Sequence[int]) -> Floats:
        """Each history's mass flows down its tables, in the order of escape. No memory has a part in it."""
        contexts = np.array([self._context(history) for history in histories], np.int64).reshape(-1, 2)
        (outcomes, within_class), classes = self._vocabulary, self._tables.classes
        of_words, of_classes, masses = np.zeros(len(outcomes)), np.zeros(classes), np.array(times, np.float64)
        for level, tables in self._find_tables(*contexts.T).items():
            stack = self._stacks[level]
            if level.lists_words:
                np.add.at(of_words, outcomes.searchsorted(stack.continuations), stack.share_out(tables, masses))
            else:
                np.add.at(of_classes, stack.continuations, stack.share_out(tables, masses))
            masses *= stack.escapes[tables]
        of_classes += masses.sum() / classes
        of_words += of_classes[outcomes >> 8] * within_class
        return of_words[FIRST_WORD:]

    def _find_tables(self, before_last: Numbers, last: Numbers) -> dict[Level, Numbers]:
        """At each level, the table of each context."""
        distinct, places = np.unique(before_last << 16 | last, return_inverse=True)
        contexts = Context(distinct >> 16, distinct & 0xFFFF)  # type: ignore[arg-type]  # all of them at once
        found = {}
        for level, stack in self._stacks.items():
            parts = (np.broadcast_to(part, len(distinct)).tolist() for part in level.key(contexts))
            keys = list(zip(*parts, strict=True))
            if level is Level.WORDS_AFTER_TWO_WORDS:  # an image keeps only a hash of these contexts
                keys = [trigram_context(*trigram_key(Context(*key), self._contents.buckets)) for key in keys]
            found[level] = stack.find(keys)[places]
        return found

    @cached_property
    def _stacks(self) -> dict[Level, StackedTables]:
        return {level: StackedTables(self._contents.tables[level]) for level in Level}

    @cached_property
    def _vocabulary(self) -> tuple[Numbers, Floats]:
        """Every outcome's number, in order, and its probability within its class."""
        bands = self._tables.band_of
        return np.array(list(bands)), np.array([band.weight / 256 / band.words for band in bands.values()])

    def _id(self, word: str | None) -> int:
        return self._ids.get(word, UNKNOWN_WORD)

    def _as_context(self, word: str) -> int:
        return self._ids.get(word) or unknown_context(word.encode(errors="replace"), self._tokenized)

    def _context(self, history: Sequence[str]) -> Context:
        return reduce(Context.then, map(self._as_context, history[-2:]), LINE_START)

    def _chain(self, history: Sequence[str]) -> Chain:
        return self._tables.chain(self._context(history))


def _mixed(of_model: Floats, effects: list[Effect]) -> Floats:
    scales, added = np.array(effects, np.float64).reshape(-1, 2).T
    return np.asarray(of_model * scales + added, np.float64)
