"""The corpus in figures."""

from dataclasses import dataclass

import numpy as np

from flashgram.lab.counts import Integers, NgramCounts
from flashgram.text.corpus.corpus import END, FIRST_WORD, Corpus
from flashgram.text.report import ReadReport

_FREQUENT_WORDS = 20
_LENGTH_BINS = 40
_ZIPF_POINTS = 120


@dataclass(frozen=True)
class Lengths:
    """Of the lines that a model learns from, in tokens."""

    mean: float
    median: float
    longest: int
    bin_width: int
    histogram: list[int]
    """From length 1 up. The last bin also holds all longer lines."""


@dataclass(frozen=True)
class Zipf:
    ranks: list[int]
    counts: list[int]
    slope: float
    intercept: float
    """Of log10 count against log10 rank, by least squares over ranks spaced evenly on that axis."""


@dataclass(frozen=True)
class CorpusFigures:
    files: int
    documents: int
    rows: int
    blank_share: float
    lines: int
    tokens: int
    """Without line ends."""
    types: int
    types_seen_once: int
    lengths: Lengths
    frequent_words: list[tuple[str, int]]
    zipf: Zipf


@dataclass(frozen=True)
class ContextFigures:
    order: int
    contexts: int
    one_continuation_share: float
    mean_continuations: float
    most_continuations: int
    seen_once_share: float


def describe_corpus(corpus: Corpus, report: ReadReport) -> CorpusFigures:
    lengths = np.diff(np.flatnonzero(corpus.tokens == END), prepend=-1) - 1
    counts = np.bincount(corpus.tokens, minlength=len(corpus.words))[FIRST_WORD:]
    ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return CorpusFigures(
        files=report.files,
        documents=len(corpus.document_starts),
        rows=report.rows,
        blank_share=report.blank_rows / max(report.rows, 1),
        lines=len(lengths),
        tokens=int(lengths.sum()),
        types=len(ranked),
        types_seen_once=int((counts == 1).sum()),
        lengths=_lengths(lengths),
        frequent_words=[(corpus.spellings[word + FIRST_WORD], int(counts[word])) for word in ranked[:_FREQUENT_WORDS]],
        zipf=_zipf(counts[ranked]),
    )


def describe_contexts(counts: NgramCounts) -> list[ContextFigures]:
    """A context near a line's start is shorter than its order allows, and counts for every order that it serves."""
    figures = []
    at_start = np.empty((2, 0), np.int64)
    for order, table in enumerate(counts.tables, 1):
        ids, size = table.keys // counts.size, counts.contexts(order)
        own = np.array([np.bincount(ids[table.counts > 0], minlength=size), np.bincount(ids, table.counts, size)])
        every = np.hstack([at_start, own])
        continuations, totals = every[:, every[0] > 0]
        figures.append(
            ContextFigures(
                order,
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


def _lengths(lengths: Integers) -> Lengths:
    width = int(np.ceil(np.quantile(lengths, 0.99) / _LENGTH_BINS))
    histogram = np.bincount(np.minimum((lengths - 1) // width, _LENGTH_BINS))
    return Lengths(float(lengths.mean()), float(np.median(lengths)), int(lengths.max()), width, histogram.tolist())


def _zipf(counts: Integers) -> Zipf:
    ranks = np.geomspace(1, len(counts), _ZIPF_POINTS).round().astype(int)
    heights = np.log10(counts[ranks - 1])
    slope, intercept = np.polyfit(np.log10(ranks), heights, 1) if len(counts) > 1 else (0, heights[0])
    ranks = np.unique(ranks)
    return Zipf(ranks.tolist(), counts[ranks - 1].tolist(), float(slope), float(intercept))
