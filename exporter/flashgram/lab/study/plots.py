"""The report's plots, as SVG. They hold numbers alone: words from the notes go into the page as text."""

import io
from collections.abc import Callable

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MultipleLocator, NullFormatter, PercentFormatter

from flashgram.lab.study import Figures
from flashgram.lab.study.orders import COPY_LIMIT

BLUE, ORANGE, GREEN, GREY = "#1f6fb2", "#d1590f", "#2a8a5c", "#79818c"
_STYLE = {
    "svg.fonttype": "none",
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8eaed",
    "legend.edgecolor": "none",
}


def as_svg(plot: Callable[[Axes, Figures], None], study: Figures) -> str:
    """The <svg> element of one of the plots below."""
    # The user's own matplotlib settings play no part, and a plot's ids are the same in every run.
    with matplotlib.style.context(["default", _STYLE, {"svg.hashsalt": plot.__name__}]), io.StringIO() as text:
        figure = Figure(figsize=(4.4, 3.1))
        figure.subplots_adjust(0.2, 0.15, 0.98, 0.98)  # matplotlib's own layout would draw everything twice
        plot(figure.add_subplot(), study)
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
        return "<svg" + text.getvalue().partition("<svg")[2]


def lengths(axes: Axes, study: Figures) -> None:
    figures = study.corpus.lengths
    edges = 0.5 + figures.bin_width * np.arange(len(figures.histogram))
    axes.bar(edges, figures.histogram, figures.bin_width * 0.9, align="edge", color=BLUE)
    axes.axvline(figures.median, color=ORANGE, label="median")
    axes.axvline(figures.mean, color=ORANGE, linestyle="--", label="mean")
    _label(axes, "tokens in a line", "lines")


def zipf(axes: Axes, study: Figures) -> None:
    figures = study.corpus.zipf
    ends = np.array([1, figures.ranks[-1]], float)
    axes.loglog(figures.ranks, figures.counts, ".", color=BLUE, label="words")
    axes.loglog(ends, 10**figures.intercept * ends**figures.slope, color=ORANGE, label="fitted power law")
    _label(axes, "rank", "count")


def contexts(axes: Axes, study: Figures) -> None:
    orders, every, share = np.array([(row.order, row.contexts, row.one_continuation_share) for row in study.contexts]).T
    axes.bar(orders, every, color=ORANGE, label="a choice of words")
    axes.bar(orders, every * share, color=BLUE, label="one continuation")
    axes.margins(y=0.35)
    axes.figure.subplots_adjust(left=0.24)
    _label(axes, "order", "contexts")


def perplexity(axes: Axes, study: Figures) -> None:
    axes.semilogy([row.laplace_perplexity for row in study.orders], ".-", color=GREY, label="Laplace")
    axes.semilogy([row.perplexity for row in study.orders], ".-", color=BLUE, label="modified Kneser-Ney")
    _label(axes, "order", "held-out perplexity")


def sparsity(axes: Axes, study: Figures) -> None:
    axes.plot([row.zero_share for row in study.orders], ".-", color=GREY, label="tokens: n-gram never seen")
    axes.plot([row.unseen_context_share for row in study.orders], ".-", color=BLUE, label="tokens: context never seen")
    axes.plot([row.seen_once_share for row in study.orders], ".-", color=ORANGE, label="contexts seen once")
    _label(axes, "order", "share", shares=True)


def recurrence(axes: Axes, study: Figures) -> None:
    by_lines, by_documents = study.smoothing.recurrence_by_lines, study.smoothing.recurrence_by_documents
    r = np.array([1, max([2, *dict(by_lines)])])
    axes.plot(r, r, ":", color=GREY, label="r")
    axes.plot(r, r - 0.75, color=GREY, label="r − 0.75")
    axes.plot(*np.reshape(by_lines, (-1, 2)).T, "o", color=BLUE, label="halves by line")
    axes.plot(*np.reshape(by_documents, (-1, 2)).T, "x", color=ORANGE, label="halves by document")
    axes.xaxis.set_major_locator(MultipleLocator(1))
    _label(axes, "count r in one half", "mean count in the other")


def copied_lines(axes: Axes, study: Figures) -> None:
    _copying(axes, study, "copied_lines")
    _label(axes, "order", "lines copied", shares=True)


def copied_spans(axes: Axes, study: Figures) -> None:
    _copying(axes, study, "copied_spans")
    axes.axhline(COPY_LIMIT, color=GREY, linestyle=":", label=f"{COPY_LIMIT:.0%} limit")
    axes.figure.subplots_adjust(right=0.8)
    _label(axes, "order", "8-grams copied", shares=True)
    twin = axes.twinx()
    twin.semilogy([row.perplexity for row in study.orders], color=GREEN)
    twin.set_ylabel("held-out perplexity", color=GREEN)
    twin.grid(False)
    twin.spines["right"].set_visible(True)
    _plain_numbers(twin)


def shrinking(axes: Axes, study: Figures) -> None:
    figures = study.boards
    sizes = [model.model_bytes / 1000 for model in figures.models]
    axes.semilogx(sizes, [model.perplexity for model in figures.models], "o-", color=BLUE, label="on a board")
    axes.semilogx(figures.full_bytes / 1000, figures.full_perplexity, "s", color=ORANGE, label="full trigram")
    axes.axhline(figures.full_perplexity, color=ORANGE, linestyle=":")
    for model, size in zip(figures.models, sizes, strict=True):
        if model.boards[-1] in ("uno", "mega") and model.model_bytes > model.budget * 0.9:
            axes.annotate(model.boards[-1], (size, model.perplexity), (6, 3), textcoords="offset points")
    axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
    _label(axes, "kilobytes", "held-out perplexity")


def _copying(axes: Axes, study: Figures, share: str) -> None:
    axes.plot([row.unsmoothed[share] for row in study.orders], ".-", color=ORANGE, label="maximum likelihood")
    axes.plot([row.smoothed[share] for row in study.orders], ".-", color=BLUE, label="modified Kneser-Ney")
    axes.axvline(study.recommendation.order, color=GREEN, linewidth=9, alpha=0.15, label="recommended order")


def _label(axes: Axes, x: str, y: str, shares: bool = False) -> None:
    axes.set(xlabel=x, ylabel=y)
    axes.legend()
    _plain_numbers(axes)
    if x == "order":
        axes.xaxis.set_major_locator(MultipleLocator(3))
    if shares:
        axes.set_ylim(-0.03, 1.03)
        axes.yaxis.set_major_formatter(PercentFormatter(1))


def _plain_numbers(axes: Axes) -> None:
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,.10g}")
        axis.set_minor_formatter(NullFormatter())
        if axis.get_scale() == "log":
            low, high = axis.get_view_interval()
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
