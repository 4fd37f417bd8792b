"""The kinds of source. A text, a trained model, word lists and a ready-made model all come down to counts."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from flashgram.fit.arrays import Ints
from flashgram.fit.counts import TrigramCounts, count_corpus, count_ngrams
from flashgram.fit.material import Material, material_of
from flashgram.fit.options import FitOptions, Plan, first_plan
from flashgram.text.corpus.corpus import Corpus, sample_corpus, split_corpus
from flashgram.text.corpus.tokenizer import Splitting

_TUNING_TOKENS, _HELD_OUT = 3_000_000, 0.1


class Basis(Enum):
    TEXT = "text"
    TRAINED_MODEL = "a trained model"
    WORD_LIST = "a word list"
    """Alone, or with text."""
    READY_MODEL = "a ready-made model"
    """Alone, or with text and word lists."""


class Source(ABC):
    basis: Basis
    text: Corpus | None = None
    """Its running text, if it has any."""

    @abstractmethod
    def material(self, options: FitOptions) -> Material: ...

    def held_out(self, options: FitOptions) -> tuple[Material, TrigramCounts] | None:
        """A part to learn from, and a tenth to score on. None if nothing can be held out."""
        return None

    def first_plan(self, material: Material, options: FitOptions) -> Plan:
        return first_plan(material.counts, options)


def training_and_test(text: Corpus) -> tuple[Corpus, Corpus]:
    return split_corpus(sample_corpus(text, _TUNING_TOKENS), _HELD_OUT)


class TextSource(Source):
    basis = Basis.TEXT
    text: Corpus

    def __init__(self, text: Corpus) -> None:
        self.text = text

    def material(self, options: FitOptions) -> Material:
        return material_of(count_corpus(self.text, options.weights), self.text.spellings, self.text.splitting, options)

    def held_out(self, options: FitOptions) -> tuple[Material, TrigramCounts] | None:
        training, test = training_and_test(self.text)
        if not len(test.tokens):
            return None
        return TextSource(training).material(options), count_corpus(test, options.weights)


@dataclass
class TrainedSource(Source):
    spellings: Sequence[str]
    splitting: Splitting
    ngrams: Ints
    occurrences: Ints
    repeats_within_a_note: Ints | None = None
    """The files of older releases lack them."""
    basis = Basis.TRAINED_MODEL

    def material(self, options: FitOptions) -> Material:
        counts = count_ngrams(self.ngrams, self.occurrences, self.repeats_within_a_note)
        return material_of(counts, self.spellings, self.splitting, options)

    def held_out(self, options: FitOptions) -> tuple[Material, TrigramCounts] | None:
        """It has no documents, so single occurrences are held out, which flatters the held-out perplexity."""
        random = np.random.RandomState(1)
        sample = random.binomial(self.occurrences.astype(np.int32), min(1, _TUNING_TOKENS / self.occurrences.sum()))
        chosen = random.binomial(sample, _HELD_OUT)
        if not 0 < chosen.sum() < sample.sum():
            return None
        training, test = (count_ngrams(self.ngrams[part > 0], part[part > 0]) for part in (sample - chosen, chosen))
        return material_of(training, self.spellings, self.splitting, options), test
