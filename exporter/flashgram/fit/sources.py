"""What a fit learns from. A text, a trained model and word lists all come down to counts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from flashgram.fit.arrays import Ints
from flashgram.fit.counts import TrigramCounts, count_corpus, count_ngrams, thin
from flashgram.fit.lexicon import Lexicon, lexicon_of
from flashgram.fit.material import shared_out
from flashgram.fit.options import FitOptions, Plan, first_plan
from flashgram.text.corpus.corpus import Corpus
from flashgram.text.corpus.split import sample_corpus, split_corpus
from flashgram.text.corpus.tokenizer import Splitting

_TUNING_TOKENS = 3_000_000
HELD_OUT = 0.1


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


def training_and_held_out(corpus: Corpus) -> tuple[Corpus, Corpus]:
    return split_corpus(sample_corpus(corpus, _TUNING_TOKENS), HELD_OUT)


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
        with ThreadPoolExecutor(1) as thread:
            tuning = thread.submit(lambda: (count(training), count(held_out)) if len(held_out.tokens) else None)
            return Counted(count(self.text).with_fewer_singletons(), tuning.result(), lexicon)


@dataclass
class TrainedSource(Source):
    """A trained model has no documents, so single occurrences are held out, which flatters the held-out perplexity."""

    spellings: Sequence[str]
    splitting: Splitting
    ngrams: Callable[[int], tuple[Ints, Ints]]
    """Gives the distinct n-grams of an order, and how often each occurs."""
    repeats_within_a_note: Ints | None = None
    """The files of older releases lack them."""
    basis = Basis.TRAINED_MODEL

    def counted(self, options: FitOptions) -> Counted:
        lexicon = lexicon_of(self.spellings, self.splitting, options.keep)
        counts = count_ngrams(*self.ngrams(options.order), self.repeats_within_a_note).with_fewer_singletons()
        share = _TUNING_TOKENS / float(counts.count.sum())
        training, held_out = thin(thin(counts, share)[1] if share < 1 else counts, HELD_OUT)
        return Counted(counts, (training, held_out) if len(training.w) and len(held_out.w) else None, lexicon)
