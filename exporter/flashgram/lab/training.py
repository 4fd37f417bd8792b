"""`flashgram.train()`, and `hold_out()` and `perplexity()`, which tell how well a model predicts new text."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from flashgram.api import Name, OnRead, check_output_file, chosen, read_options
from flashgram.disk import replacing
from flashgram.lab.counts import NgramCounts, count_ngrams
from flashgram.lab.full_model import FullModel
from flashgram.lab.options import K_RANGE, Smoothing, TrainOptions
from flashgram.lab.smoothing import make_smoother, perplexity_of
from flashgram.lab.storage import is_model_file, write_model
from flashgram.measures.learned import learned_lines
from flashgram.measures.perplexity import evaluate
from flashgram.model import LanguageModel
from flashgram.reporting import FlashgramError, Progress, silent
from flashgram.text.corpus import Corpus, split_corpus, without_unused_words
from flashgram.text.privacy.rare_words import repeats_within_a_note
from flashgram.text.report import ReadReport
from flashgram.text.sources.options import GivenSources, Text, as_sources
from flashgram.text.sources.reader import read_corpus

MAX_NGRAMS = 10**9
"""The most tokens times order: counting takes up to 16 bytes for each."""


def train(
    sources: GivenSources,
    output: Name | None = None,
    *,
    order: int = 3,
    smoothing: Smoothing | str = Smoothing.MODIFIED_KNESER_NEY,
    discount: float | None = None,
    k: float | None = None,
    progress: Progress = silent,
    on_read: OnRead | None = None,
    **reading: Any,
) -> FullModel:
    """Train a full n-gram model, as `flashgram train` does with the options of the same names.

    A source may also be text itself, as a string or a list of lines. The model is returned and, if there is an
    `output`, written to that file, which only the user can read.
    """
    options = TrainOptions(order, chosen(Smoothing, smoothing, "--smoothing"), discount, k)
    corpus, _ = read_for_job(sources, output, is_model_file, "a flashgram model", reading, progress, on_read)
    corpus = without_unused_words(corpus)
    try:
        model = train_model(corpus, options, progress)
    except MemoryError:
        raise FlashgramError("Out of memory while counting. Lower --order, or train on less text.") from None
    if output is not None:
        with replacing(Path(output), private=True) as file:
            repeats = repeats_within_a_note(corpus)
            write_model(model, file, learned_lines=learned_lines(corpus), repeats_within_a_note=repeats)
    return model


def read_for_job(
    sources: GivenSources,
    output: Name | None,
    is_own: Callable[[Path], bool],
    kind: str,
    reading: dict[str, Any],
    progress: Progress,
    on_read: OnRead | None,
) -> tuple[Corpus, ReadReport]:
    """How `train` and `study` begin. Their output may replace a file of their own `kind`."""
    if not (texts := as_sources(sources)):
        raise FlashgramError("There is nothing to learn from. Name a vault, a folder or a text file.")
    if output is not None:
        check_output_file(Path(output), [name for name in texts if isinstance(name, str)], is_own, kind)
    corpus, report = read_corpus(texts, read_options(**reading), progress)
    if on_read:
        on_read(corpus, report)
    return corpus, report


def train_model(corpus: Corpus, options: TrainOptions, progress: Progress = silent) -> FullModel:
    """The model knows all of `corpus.words`, and learns from all tokens, whatever was held out on the way."""
    if len(corpus.tokens) * max(options.order, 1) > MAX_NGRAMS:
        raise FlashgramError(
            f"{len(corpus.tokens):,} tokens at order {options.order} are over the limit of {MAX_NGRAMS:,} n-grams. "
            "Lower --order, or train on less text."
        )
    if options.smoothing is Smoothing.ADD_K and options.k is None:
        options = replace(options, k=tuned_k(corpus, options.order, progress))
    return smooth(corpus, count_ngrams(corpus.tokens, len(corpus.words), options.order, progress), options)


def smooth(corpus: Corpus, counts: NgramCounts, options: TrainOptions) -> FullModel:
    """A model over the corpus's counts, which may go higher than its order and serve other models too."""
    return FullModel(corpus.words, corpus.spellings, corpus.splitting, make_smoother(counts, options))


def tuned_k(corpus: Corpus, order: int, progress: Progress = silent) -> float:
    """The k of add-k that gives a held-out tenth the lowest perplexity, by four ever finer grids."""
    training, held_out = split_corpus(corpus)
    if order == 0 or len(held_out.tokens) == 0:
        return 1.0
    counts, (low, high) = count_ngrams(training.tokens, len(corpus.words), order, progress), K_RANGE
    *_, (seen, totals) = counts.along(held_out.tokens, order)
    for _ in range(4):
        grid = np.geomspace(low, high, 13).tolist()
        best = int(np.argmin([perplexity_of((seen + k) / (totals + k * counts.size)) for k in grid]))
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    return float(f"{grid[best]:.3g}")


def hold_out(sources: GivenSources, share: float = 0.1, **reading: Any) -> tuple[Text, Text]:
    """Split prose into a text to train on and about a `share` to test on, by whole notes or blocks of lines."""
    if not 0 < share < 1:
        raise FlashgramError(f"A share of {share} cannot be held out. Give a number between 0 and 1, such as 0.1.")
    corpus, _ = read_corpus(as_sources(sources), replace(read_options(**reading), keep_lines=True))
    training, held_out = (part.lines for part in split_corpus(corpus, share))
    if not training or not held_out:
        raise FlashgramError("A single line leaves nothing to hold out. Give more text.")
    return Text("\n\n".join(training), "training.txt"), Text("\n\n".join(held_out), "held-out.txt")


def perplexity(
    model: LanguageModel, sources: GivenSources, *, adjusted: bool = False, split: str = "test", **reading: Any
) -> float:
    """The figure that `flashgram eval` prints. It is infinite if a token has probability zero.

    Models with different vocabularies compare only by their `adjusted` perplexity.
    """
    if not isinstance(model, LanguageModel):
        raise FlashgramError("perplexity takes a model first, as flashgram.train and flashgram.load return one.")
    options = replace(read_options(split=split, **reading), splitting=model.splitting, keep_lines=model.keeps_lines)
    result = evaluate(model, read_corpus(as_sources(sources), options)[0])
    if math.isnan(result.perplexity):
        raise FlashgramError(
            "Most of the text is unknown to the model, which would flatter the perplexity. Train it on more such text."
        )
    return result.adjusted_perplexity if adjusted else result.perplexity
