"""What each order gains on held-out text, and how much of its writing is copied."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from flashgram.lab.counts import NgramCounts
from flashgram.lab.full_model import FullModel
from flashgram.lab.options import Smoothing, TrainOptions
from flashgram.lab.study.statistics import describe_contexts
from flashgram.lab.training import smooth
from flashgram.measures.copying import Passage, line_copy_rate, passages, quoted_share
from flashgram.measures.perplexity import evaluate
from flashgram.model import LanguageModel, Sampling
from flashgram.progress import Progress
from flashgram.text.corpus.corpus import END, Corpus

LINES = 200
COPY_LIMIT = 0.05
CLOSE_ENOUGH = 0.01


@dataclass(frozen=True)
class Writing:
    copied_spans: float
    copied_lines: float
    sample: list[Passage]


@dataclass(frozen=True)
class OrderFigures:
    order: int
    perplexity: float
    """With modified Kneser-Ney."""
    laplace_perplexity: float
    unseen_context_share: float
    """Of held-out tokens."""
    zero_share: float
    """Of held-out tokens, under maximum likelihood."""
    seen_once_share: float
    """Of training contexts."""
    smoothed: Writing
    unsmoothed: Writing


@dataclass(frozen=True)
class Recommendation:
    order: int
    """The lowest that scores within CLOSE_ENOUGH of the best among the orders that copy less than COPY_LIMIT."""
    best_scoring_order: int
    unsmoothed_order: int
    """The highest up to which maximum likelihood copies less than COPY_LIMIT."""


def sweep_orders(
    training: Corpus, held_out: Corpus, counts: NgramCounts, prompt: str, seed: int, progress: Progress
) -> list[OrderFigures]:
    seen_once = [0.0, *(contexts.seen_once_share for contexts in describe_contexts(counts))]
    figures = []
    for order, seen_once_share in enumerate(seen_once):
        progress("Trying each order", order, len(seen_once))
        laplace = evaluate(smooth(training, counts, TrainOptions(order, Smoothing.LAPLACE)), held_out).perplexity
        model = smooth(training, counts, TrainOptions(order))
        perplexity, smoothed = evaluate(model, held_out).perplexity, _write(model, training, prompt, seed)
        model = smooth(training, counts, TrainOptions(order, Smoothing.MLE))
        zeros = evaluate(model, held_out).zero_tokens / len(held_out.tokens)
        unseen, unsmoothed = _unseen_context_share(model, held_out), _write(model, training, prompt, seed)
        figures.append(OrderFigures(order, perplexity, laplace, unseen, zeros, seen_once_share, smoothed, unsmoothed))
    progress("Trying each order", 1, 1)
    return figures


def recommend(orders: list[OrderFigures]) -> Recommendation:
    original = [figures for figures in orders if figures.smoothed.copied_spans < COPY_LIMIT] or orders[:1]
    best = min(figures.perplexity for figures in original)
    copiers = (figures.order for figures in orders if figures.unsmoothed.copied_spans >= COPY_LIMIT)
    return Recommendation(
        order=next(figures.order for figures in original if figures.perplexity <= best * (1 + CLOSE_ENOUGH)),
        best_scoring_order=min(orders, key=lambda figures: figures.perplexity).order,
        unsmoothed_order=max(0, next(copiers, len(orders)) - 1),
    )


def usual_opening(corpus: Corpus) -> str:
    """The word that most lines start with, as a prompt."""
    openings = corpus.tokens[np.roll(corpus.tokens, 1) == END]
    return corpus.spellings[np.bincount(openings).argmax()]


def sample_line(model: LanguageModel, training: Corpus, prompt: str, seed: int) -> list[Passage]:
    """The first of ten continuations that is long enough to judge, or else the longest."""
    lines = islice(model.generate(prompt, Sampling(seed, length=30)), 10)
    return passages(training, prompt, max(lines, key=lambda line: min(len(line.words), 12)))


def _unseen_context_share(model: FullModel, held_out: Corpus) -> float:
    unseen = np.zeros(len(held_out.tokens), np.bool_)
    for order, contexts, _, reaches in model.counts.walk(model.ids_of(held_out), model.order):
        unseen[reaches] = model.level(order).totals[contexts[reaches]] == 0
    return float(unseen.mean())


def _write(model: FullModel, training: Corpus, prompt: str, seed: int) -> Writing:
    lines = [line.words for line in islice(model.generate("", Sampling(seed)), LINES) if line.words]
    sample = sample_line(model, training, prompt, seed)
    return Writing(quoted_share(training, lines), line_copy_rate(training, lines), sample)
