"""The corpus in figures."""

import numpy as np

from flashgram.fit.arrays import Ints
from flashgram.lab.counts import NgramCounts
from flashgram.lab.study import Figures
from flashgram.text.corpus import FIRST_WORD, Corpus
from flashgram.text.report import ReadReport

_FREQUENT_WORDS = 20
_LENGTH_BINS = 40
_ZIPF_POINTS = 120


def describe_corpus(corpus: Corpus, report: ReadReport) -> Figures:
    """Line ends do not count as tokens here."""
    lengths = np.diff(corpus.line_edges) - 1
    width = int(np.ceil(np.quantile(lengths, 0.99) / _LENGTH_BINS))
    counts = corpus.occurrences[FIRST_WORD:]
    ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return Figures(
        files=report.files,
        documents=len(corpus.document_starts),
        rows=report.rows,
        blank_share=report.blank_rows / max(report.rows, 1),
        lines=len(lengths),
        tokens=int(lengths.sum()),
        types=len(ranked),
        types_seen_once=int((counts == 1).sum()),
        lengths=Figures(
            mean=float(lengths.mean()),
            median=float(np.median(lengths)),
            longest=int(lengths.max()),
            bin_width=width,
            histogram=np.bincount(np.minimum((lengths - 1) // width, _LENGTH_BINS)).tolist(),  # the last bin is open
        ),
        frequent_words=[(corpus.spellings[word + FIRST_WORD], int(counts[word])) for word in ranked[:_FREQUENT_WORDS]],
        zipf=_zipf(counts[ranked]),
    )


def _zipf(counts: Ints) -> Figures:
    """Fit a line to log10 count against log10 rank, by least squares over ranks spaced evenly on that axis."""
    ranks = np.geomspace(1, len(counts), _ZIPF_POINTS).round().astype(int)
    heights = np.log10(counts[ranks - 1])
    slope, intercept = np.polyfit(np.log10(ranks), heights, 1) if len(counts) > 1 else (0.0, heights[0])
    ranks = np.unique(ranks)
    return Figures(
        ranks=ranks.tolist(), counts=counts[ranks - 1].tolist(), slope=float(slope), intercept=float(intercept)
    )


def describe_contexts(counts: NgramCounts) -> list[Figures]:
    """A context near a line's start is shorter than its order allows, and counts for every order that it serves."""
    figures = []
    at_start = np.empty((2, 0))
    for order, table in counts.tables.items():
        contexts = table.keys // counts.size
        own = np.array([np.bincount(contexts, weights) for weights in (table.counts > 0, table.counts)])
        every = np.hstack([at_start, own])
        continuations, totals = every[:, every[0] > 0]
        figures.append(
            Figures(
                order=order,
                contexts=len(totals),
                one_continuation_share=float((continuations == 1).mean()),
                mean_continuations=float(continuations.mean()),
                most_continuations=int(continuations.max()),
                seen_once_share=float((totals == 1).mean()),
            )
        )
        if order > 1:
            at_start = np.hstack([at_start, own[:, : counts.starting(order - 1)]])
    return figures
