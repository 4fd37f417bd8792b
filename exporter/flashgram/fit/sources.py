"""What a fit learns from. A text, a trained model and word lists all come down to counts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from flashgram.fit.arrays import Ints
from flashgram.fit.counts import TrigramCounts, count_corpus, count_ngrams, thin
from flashgram.fit.lexicon import Lexicon, lexicon_of
from flashgram.fit.material import shared_out
from flashgram.fit.options import FitOptions
from flashgram.fit.plan import Plan, first_plan
from flashgram.fit.tuning import HELD_OUT, TUNING_TOKENS, training_and_held_out
from flashgram.text.corpus.corpus import Corpus
from flashgram.text.corpus.tokenizer import Splitting


class Basis(Enum):
    """The kinds of source."""

    TEXT = "text"
    TRAINED_MODEL = "a trained model"
    WORD_LIST = "a word list"
    """Alone, or with text."""
    READY_MODEL = "a ready-made model"
    """Alone, or with text and word lists."""


class Counted(NamedTuple):
    counts: TrigramCounts
    tuning: tuple[TrigramCounts, TrigramCounts] | None
    """A training part and a held-out part of the same counts, if there are enough."""
    lexicon: Lexicon


class Source(ABC):
    basis: Basis
    text: Corpus | None = None
    """Its running text, if it has any."""

    @abstractmethod
    def counted(self, options: FitOptions) -> Counted: ...

    def first_plan(self, counts: TrigramCounts, options: FitOptions) -> Plan:
        """The sizes that a fit starts from."""
        return first_plan(counts, options)


class TextSource(Source):
    basis = Basis.TEXT
    text: Corpus

    def __init__(self, text: Corpus) -> None:
        self.text = text

    def counted(self, options: FitOptions) -> Counted:
        def count(part: Corpus) -> TrigramCounts:
            return count_corpus(part, shared_out(part, options.weights))

        lexicon = lexicon_of(self.text.spellings, self.text.splitting, options.keep)
        training, held_out = training_and_held_out(self.text)
        tuning = (count(training), count(held_out)) if len(held_out.tokens) else None
        return Counted(count(self.text).with_fewer_singletons(), tuning, lexicon)


class TrainedSource(Source):
    """A trained model has no documents, so single occurrences are held out, which flatters the held-out perplexity."""

    basis = Basis.TRAINED_MODEL

    def __init__(
        self,
        spellings: Sequence[str],
        splitting: Splitting,
        ngrams: Callable[[int], tuple[Ints, Ints]],
        within_a_note: Ints | None = None,
    ) -> None:
        """`ngrams` gives the distinct n-grams of an order, and how often each occurs.

        `within_a_note` are the text's `repeats_within_a_note`, which the files of older releases lack.
        """
        self._within_a_note = np.zeros(0, np.uint64) if within_a_note is None else within_a_note
        self._spellings, self._splitting, self._ngrams = spellings, splitting, ngrams

    def counted(self, options: FitOptions) -> Counted:
        lexicon = lexicon_of(self._spellings, self._splitting, options.keep)
        counts = count_ngrams(*self._ngrams(options.order), self._within_a_note).with_fewer_singletons()
        share = TUNING_TOKENS / float(counts.count.sum())
        training, held_out = thin(thin(counts, share)[1] if share < 1 else counts, HELD_OUT)
        return Counted(counts, (training, held_out) if len(training.w) and len(held_out.w) else None, lexicon)
