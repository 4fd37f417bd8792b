"""From a corpus to a full model."""

from dataclasses import replace

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.lab.counts import NgramCounts, count_ngrams
from flashgram.lab.full_model import FullModel
from flashgram.lab.options import MAX_NGRAMS, Smoothing, TrainOptions
from flashgram.lab.smoothing import make_smoother, tune_k
from flashgram.progress import Progress, silent
from flashgram.text.corpus.corpus import FIRST_WORD, Corpus
from flashgram.text.corpus.split import split_corpus


def train_model(corpus: Corpus, options: TrainOptions, progress: Progress = silent) -> FullModel:
    """The model learns from all of the corpus, whatever was held out on the way."""
    if len(corpus.tokens) * max(options.order, 1) > MAX_NGRAMS:
        raise FlashgramError(
            f"{len(corpus.tokens):,} tokens at order {options.order} are over the limit of {MAX_NGRAMS:,} n-grams. "
            "Lower --order, or train on less text."
        )
    corpus = drop_unused_words(corpus)
    if options.smoothing is Smoothing.ADD_K and options.k is None:
        options = replace(options, k=tuned_k(corpus, options.order, progress))
    return smooth(corpus, count_ngrams(corpus.tokens, len(corpus.words), options.order, progress), options)


def smooth(corpus: Corpus, counts: NgramCounts, options: TrainOptions) -> FullModel:
    """A model over the corpus's counts, which may go higher than its order and serve other models too."""
    return FullModel(corpus.words, corpus.spellings, corpus.splitting, counts, make_smoother(counts, options))


def tuned_k(corpus: Corpus, order: int, progress: Progress = silent) -> float:
    """Add-k's best k on a held-out tenth; 1 where nothing can be held out, or k changes nothing."""
    training, held_out = split_corpus(corpus)
    if order == 0 or len(held_out.tokens) == 0:
        return 1.0
    counts = count_ngrams(training.tokens, len(corpus.words), order, lambda _, *steps: progress("Tuning k", *steps))
    return tune_k(counts, order, held_out.tokens)


def drop_unused_words(corpus: Corpus) -> Corpus:
    """A part of a corpus lists the words of the whole, which a model of that part must not know."""
    used = np.zeros(len(corpus.words), np.bool_)
    used[:FIRST_WORD] = used[corpus.tokens] = True
    if used.all():
        return corpus
    kept = np.flatnonzero(used)
    return replace(
        corpus,
        words=[corpus.words[id_] for id_ in kept],
        spellings=[corpus.spellings[id_] for id_ in kept],
        tokens=(used.cumsum(dtype=np.int32) - 1)[corpus.tokens],
    )
