"""What each order gains on held-out text, and how much of its writing is copied."""

from flashgram.fit.arrays import Floats
from flashgram.lab.counts import NgramCounts
from flashgram.lab.options import Smoothing, TrainOptions
from flashgram.lab.smoothing import perplexity_of
from flashgram.lab.study import Figures
from flashgram.lab.study.statistics import describe_contexts
from flashgram.lab.study.writing import SAMPLE_LENGTH, SAMPLE_TRIES, Writers, sample_of
from flashgram.lab.training import smooth
from flashgram.measures.copying import Originals
from flashgram.model import Sampling
from flashgram.text.corpus.corpus import Corpus

LINES = 200
COPY_LIMIT = 0.05
CLOSE_ENOUGH = 0.01


def sweep_orders(training: Corpus, held_out: Corpus, counts: NgramCounts, prompt: str, seed: int) -> list[Figures]:
    """From order 0 up. `perplexity` and `smoothed` are of modified Kneser-Ney, `unsmoothed` of maximum likelihood."""
    orders, size, originals = range(len(counts.tables) + 1), counts.size, Originals(training)
    smoothed = [smooth(training, counts, TrainOptions(order)) for order in orders]
    unsmoothed = [smooth(training, counts, TrainOptions(order, Smoothing.MLE)) for order in orders]
    shares = dict.fromkeys(["unseen_context_share", "zero_share", "seen_once_share"], 0.0)
    rows = [Figures(order=0, perplexity=float(size), laplace_perplexity=float(size), **shares)]

    # Below its highest order, a Kneser-Ney model is the same as any longer one. So one pass scores all of them.
    tokens, longest = smoothed[0].ids_of(held_out), smoothed[-1].smoother
    lower: Floats | float = 1 / size
    walks = counts.walk(tokens, longest.order), counts.along(tokens, longest.order), describe_contexts(counts)
    for (order, contexts, ngrams, _), (seen, totals), in_training in zip(*walks, strict=True):
        rows.append(
            Figures(
                order=order,
                perplexity=perplexity_of(smoothed[order].smoother.level(order).mix(contexts, ngrams, lower)),
                laplace_perplexity=perplexity_of((seen + 1) / (totals + size)),
                unseen_context_share=(totals == 0).mean(),
                zero_share=(seen == 0).mean(),
                seen_once_share=in_training.seen_once_share,
            )
        )
        lower = longest.level(order).mix(contexts, ngrams, lower)

    for name, writers in (("smoothed", Writers(smoothed)), ("unsmoothed", Writers(unsmoothed))):
        prompted = writers.write(prompt, SAMPLE_TRIES, Sampling(seed, length=SAMPLE_LENGTH))
        for row, lines, tries in zip(rows, writers.write("", LINES, Sampling(seed)), prompted, strict=True):
            row[name] = Figures(
                copied_spans=originals.copy_rate(lines),
                copied_lines=originals.whole_line_rate(lines),
                sample=sample_of(originals, prompt, tries),
            )
    return rows


def recommend(rows: list[Figures]) -> Figures:
    """The lowest order that scores within CLOSE_ENOUGH of the best, among those that copy less than COPY_LIMIT."""
    original = [row for row in rows if row.smoothed.copied_spans < COPY_LIMIT] or rows[:1]
    best = min(row.perplexity for row in original)
    copiers = (row.order for row in rows if row.unsmoothed.copied_spans >= COPY_LIMIT)
    return Figures(
        order=next(row.order for row in original if row.perplexity <= best * (1 + CLOSE_ENOUGH)),
        best_scoring_order=min(rows, key=lambda row: row.perplexity).order,
        unsmoothed_order=max(0, next(copiers, len(rows)) - 1),  # the last before maximum likelihood copies too much
    )
