"""What each order gains on held-out text, and how much of its writing is copied."""

from collections.abc import Iterator
from dataclasses import dataclass

from flashgram.fit.arrays import Floats
from flashgram.lab.counts import Integers, NgramCounts
from flashgram.lab.full_model import FullModel
from flashgram.lab.options import Smoothing, TrainOptions
from flashgram.lab.smoothing import SmoothedOrder, counts_along, perplexity_of
from flashgram.lab.study.statistics import describe_contexts
from flashgram.lab.study.writing import SAMPLE_LENGTH, SAMPLE_TRIES, Passage, Writers, copy_rates, samples
from flashgram.lab.training import smooth
from flashgram.model import Sampling
from flashgram.text.corpus.corpus import Corpus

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


def sweep_orders(training: Corpus, held_out: Corpus, counts: NgramCounts, prompt: str, seed: int) -> list[OrderFigures]:
    orders = range(len(counts.tables) + 1)
    smoothed = [smooth(training, counts, TrainOptions(order)) for order in orders]
    unsmoothed = [smooth(training, counts, TrainOptions(order, Smoothing.MLE)) for order in orders]
    scores = [(float(counts.size), float(counts.size), 0.0, 0.0), *_scores(smoothed, smoothed[0].ids_of(held_out))]
    seen_once = [0.0, *(contexts.seen_once_share for contexts in describe_contexts(counts))]
    writings = [_writings(models, training, prompt, seed) for models in (smoothed, unsmoothed)]
    return [OrderFigures(n, *scores[n], seen_once[n], writings[0][n], writings[1][n]) for n in orders]


def recommend(orders: list[OrderFigures]) -> Recommendation:
    original = [figures for figures in orders if figures.smoothed.copied_spans < COPY_LIMIT] or orders[:1]
    best = min(figures.perplexity for figures in original)
    copiers = (figures.order for figures in orders if figures.unsmoothed.copied_spans >= COPY_LIMIT)
    return Recommendation(
        order=next(figures.order for figures in original if figures.perplexity <= best * (1 + CLOSE_ENOUGH)),
        best_scoring_order=min(orders, key=lambda figures: figures.perplexity).order,
        unsmoothed_order=max(0, next(copiers, len(orders)) - 1),
    )


def _scores(models: list[FullModel], tokens: Integers) -> Iterator[tuple[float, float, float, float]]:
    """The first four figures, from order 1 up. Kneser-Ney models share their lower levels, so one pass does."""
    counts, highest = models[-1].counts, models[-1].smoother
    lower: Floats | float = 1 / counts.size
    walks = counts.walk(tokens, highest.order), counts_along(counts, tokens, highest.order)
    for (order, contexts, ngrams, _), (seen, totals) in zip(*walks, strict=True):
        yield (
            perplexity_of(SmoothedOrder(counts, order, models[order].smoother).mix_all(contexts, ngrams, lower)),
            perplexity_of((seen + 1) / (totals + counts.size)),
            float((totals == 0).mean()),
            float((seen == 0).mean()),
        )
        lower = SmoothedOrder(counts, order, highest).mix_all(contexts, ngrams, lower)


def _writings(models: list[FullModel], training: Corpus, prompt: str, seed: int) -> list[Writing]:
    writers = Writers(models)
    rates = copy_rates(training, writers.write("", LINES, Sampling(seed)))
    shown = samples(training, prompt, writers.write(prompt, SAMPLE_TRIES, Sampling(seed, length=SAMPLE_LENGTH)))
    return [Writing(*rate, sample) for rate, sample in zip(rates, shown, strict=True)]
