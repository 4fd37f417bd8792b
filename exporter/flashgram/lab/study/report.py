"""`flashgram.study()`: from sources to one HTML page that needs no other file, no script and no network."""

from dataclasses import dataclass
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from flashgram.api import Name, OnRead, has_head, templates_of
from flashgram.disk import write_atomically
from flashgram.lab.counts import count_ngrams
from flashgram.lab.study import Figures, boards, chain, orders, plots, smoothers, statistics
from flashgram.lab.training import read_for_job
from flashgram.reporting import FlashgramError, Progress, silent
from flashgram.second_core import on_second_core
from flashgram.text.corpus import FIRST_WORD, Corpus, sample_corpus, split_corpus, without_unused_words
from flashgram.text.report import ReadReport
from flashgram.text.sources.options import GivenSources

FORMAT_VERSION = 1
HIGHEST_ORDER = 19
SAMPLE_TOKENS = 2_500_000
_WORTH_A_PROCESS = 50_000
"""Tokens. With fewer, starting a second Python takes longer than it saves."""
_HEAD = "<!DOCTYPE html>\n<!-- A flashgram study -->\n"


@dataclass(frozen=True, repr=False)
class Report:
    """Jupyter shows it as the page."""

    figures: Figures
    html: str

    def _repr_html_(self) -> str:
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)  # or its links would leave the frame
        return f'<div><iframe title="flashgram study" width="100%" height="700" srcdoc="{escape(page)}"></iframe></div>'


def study(
    sources: GivenSources,
    output: Name | None = None,
    *,
    prompt: str | None = None,
    seed: int = 1,
    progress: Progress = silent,
    on_read: OnRead | None = None,
    **reading: Any,
) -> Report:
    """Study a text and its models, as `flashgram study` does with the options of the same names.

    The report is returned and, if there is an `output`, written to that file, which only the user can read.
    """
    if not 0 <= seed < 2**32:
        raise FlashgramError(f"--seed {seed} is out of range. Choose 0 to {2**32 - 1}.")
    is_own = partial(has_head, head=_HEAD)
    corpus, read = read_for_job(sources, output, is_own, "a flashgram report", reading, progress, on_read)
    figures = run_study(corpus, read, prompt, seed, progress)
    report = Report(figures, render_report(figures))
    if output is not None:
        write_atomically(Path(output), report.html.encode(errors="replace"), private=True)
    return report


def run_study(
    corpus: Corpus, report: ReadReport, prompt: str | None = None, seed: int = 1, progress: Progress = silent
) -> Figures:
    """Without a prompt, the samples begin with the word that most lines start with."""
    sample = sample_corpus(corpus, SAMPLE_TOKENS)
    part, held_out = split_corpus(sample)
    training = without_unused_words(part)
    if len(held_out.tokens) == 0 or len(training.words) == FIRST_WORD:
        raise FlashgramError("A study needs words to learn from and other lines to test on. Give it more text.")
    if prompt is None:
        prompt = training.spellings[np.bincount(training.tokens[training.line_edges[:-1]]).argmax()]
    fit_boards = partial(boards.compare_boards, part, held_out, prompt, seed)
    fitted = on_second_core(fit_boards) if len(sample.tokens) > _WORTH_A_PROCESS else lambda: None
    contexts = statistics.describe_contexts(count_ngrams(sample.tokens, len(sample.words), HIGHEST_ORDER, progress))
    counts = count_ngrams(training.tokens, len(training.words), HIGHEST_ORDER, progress)
    progress("Trying each order, smoother and board", 0, 1)
    rows = orders.sweep_orders(training, held_out, counts, prompt, seed)
    figures = Figures(
        version=FORMAT_VERSION,
        corpus=statistics.describe_corpus(corpus, report),
        sampled=len(sample.tokens) < len(corpus.tokens),  # then all the figures below are of the sample
        training_tokens=len(training.tokens),
        held_out_tokens=len(held_out.tokens),
        prompt=prompt,
        seed=seed,
        contexts=contexts,
        orders=rows,
        recommendation=orders.recommend(rows),
        smoothing=smoothers.compare_smoothers(training, held_out, counts),
        chain=chain.describe_chain(training, counts),
        boards=fitted() or fit_boards(),
    )
    progress("Trying each order, smoother and board", 1, 1)
    return figures


def render_report(figures: Figures) -> str:
    environment = templates_of("flashgram.lab.study")
    environment.filters["number"] = lambda value, places=0: f"{value:,.{places}f}"
    environment.filters["percent"] = lambda value, places=1: f"{value:.{places}%}"
    environment.filters["change"] = lambda ratio: f"{ratio - 1:+.1%}".replace("-", "−")
    environment.policies["json.dumps_kwargs"] = {"allow_nan": False, "separators": (",", ":")}
    more = {"study": figures, "plots": plots, "layout": chain, "limits": orders, "compared": smoothers.ORDERS}
    return _HEAD + environment.get_template("report.html.j2").render(figures | more)
