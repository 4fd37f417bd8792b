"""`flashgram.study()`: from sources to one HTML page that needs no other file, no script and no network."""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from html import escape
from pathlib import Path
from typing import cast

import numpy as np

from flashgram.api.arguments import Name, Names, OnRead
from flashgram.api.outputs import has_head, html_templates
from flashgram.disk.files import write_atomically
from flashgram.errors import FlashgramError
from flashgram.lab.counts import count_ngrams
from flashgram.lab.study import chain, orders, smoothers
from flashgram.lab.study.boards import BoardFigures, compare_boards
from flashgram.lab.study.chain import MarkovChain, describe_chain
from flashgram.lab.study.orders import OrderFigures, Recommendation, recommend, sweep_orders
from flashgram.lab.study.plots import draw_plots
from flashgram.lab.study.smoothers import SmoothingFigures, compare_smoothers
from flashgram.lab.study.statistics import ContextFigures, CorpusFigures, describe_contexts, describe_corpus
from flashgram.lab.training import read_for_job
from flashgram.reporting import Progress, silent
from flashgram.text.corpus.corpus import END, FIRST_WORD, Corpus, without_unused_words
from flashgram.text.corpus.split import sample_corpus, split_corpus
from flashgram.text.report import ReadReport
from flashgram.text.sources.given import GivenSources

FORMAT_VERSION = 1
HIGHEST_ORDER = 19
SAMPLE_TOKENS = 2_500_000
_HEAD = "<!DOCTYPE html>\n<!-- A flashgram study -->\n"
_WORTH_A_PROCESS = 50_000
"""Tokens. With fewer, starting a second Python takes longer than it saves."""
_CALL = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)"
)


@dataclass(frozen=True)
class Study:
    """Every figure of the report. Its fields are the JSON's."""

    version: int
    corpus: CorpusFigures
    sampled: bool
    """Whether all figures but `corpus` come from a sample of the documents."""
    training_tokens: int
    held_out_tokens: int
    prompt: str
    seed: int
    contexts: list[ContextFigures]
    orders: list[OrderFigures]
    recommendation: Recommendation
    smoothing: SmoothingFigures
    chain: MarkovChain
    boards: BoardFigures


@dataclass(frozen=True)
class Report:
    """Jupyter shows it as the page."""

    figures: Study = field(repr=False)
    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)  # or its links would leave the frame
        frame = f'<iframe title="flashgram study" width="100%" height="700" srcdoc="{escape(page)}"></iframe>'
        return f"<div>{frame}</div>"


def study(
    sources: GivenSources,
    output: Name | None = None,
    *,
    prompt: str | None = None,
    seed: int = 1,
    tokenized: bool = False,
    nltk: bool = False,
    exclude: Names = None,
    ban: Names = None,
    include_private: bool = False,
    encoding: str = "utf-8",
    split: str = "train",
    progress: Progress = silent,
    on_read: OnRead | None = None,
) -> Report:
    """Study a text and its models, as `flashgram study` does with the options of the same names.

    The report is returned and, if there is an `output`, written to that file, which only the user can read.
    """
    if not 0 <= seed < 2**32:
        raise FlashgramError(f"--seed {seed} is out of range. Choose 0 to {2**32 - 1}.")
    corpus, read = read_for_job(locals(), lambda path: has_head(path, _HEAD), "a flashgram report")
    figures = run_study(corpus, read, prompt, seed, progress)
    report = Report(figures, render_report(figures))
    if output is not None:
        write_atomically(Path(output), report.html.encode(errors="replace"), private=True)
    return report


def run_study(
    corpus: Corpus, report: ReadReport, prompt: str | None = None, seed: int = 1, progress: Progress = silent
) -> Study:
    """Without a prompt, the samples begin with the word that most lines start with."""
    sample = sample_corpus(corpus, SAMPLE_TOKENS)
    part, held_out = split_corpus(sample)
    training = without_unused_words(part)
    if len(held_out.tokens) == 0 or len(training.words) == FIRST_WORD:
        raise FlashgramError("A study needs words to learn from and other lines to test on. Give it more text.")
    if prompt is None:
        prompt = training.spellings[np.bincount(training.tokens[np.roll(training.tokens, 1) == END]).argmax()]
    fit_boards = partial(compare_boards, part, held_out, prompt, seed)
    with ThreadPoolExecutor(1) as waiter:
        is_worthwhile = len(sample.tokens) > _WORTH_A_PROCESS and (os.cpu_count() or 1) > 1
        boards = waiter.submit(_on_another_core, fit_boards) if is_worthwhile else None
        contexts = describe_contexts(count_ngrams(sample.tokens, len(sample.words), HIGHEST_ORDER, progress))
        counts = count_ngrams(training.tokens, len(training.words), HIGHEST_ORDER, progress)
        progress("Trying each order, smoother and board", 0, 1)
        sweep = sweep_orders(training, held_out, counts, prompt, seed)
        figures = Study(
            version=FORMAT_VERSION,
            corpus=describe_corpus(corpus, report),
            sampled=len(sample.tokens) < len(corpus.tokens),
            training_tokens=len(training.tokens),
            held_out_tokens=len(held_out.tokens),
            prompt=prompt,
            seed=seed,
            contexts=contexts,
            orders=sweep,
            recommendation=recommend(sweep),
            smoothing=compare_smoothers(training, held_out, counts),
            chain=describe_chain(training, counts),
            boards=(boards and boards.result()) or fit_boards(),
        )
    progress("Trying each order, smoother and board", 1, 1)
    return figures


def _on_another_core(work: Callable[[], BoardFigures]) -> BoardFigures | None:
    """None if that fails. Not by multiprocessing, which on Windows and macOS would run the user's script again."""
    with suppress(OSError, subprocess.CalledProcessError, pickle.UnpicklingError, EOFError):
        request = pickle.dumps(sys.path) + pickle.dumps(work)
        done = subprocess.run([sys.executable, "-I", "-c", _CALL], input=request, capture_output=True, check=True)
        return cast(BoardFigures, pickle.loads(done.stdout))
    return None


def render_report(study: Study) -> str:
    environment = html_templates("flashgram.lab.study")
    environment.filters["number"] = lambda value, places=0: f"{value:,.{places}f}"
    environment.filters["percent"] = lambda value, places=1: f"{value:.{places}%}"
    environment.filters["change"] = lambda ratio: f"{ratio - 1:+.1%}".replace("-", "−")
    environment.policies["json.dumps_kwargs"] = {"allow_nan": False}
    figures = asdict(study)
    return _HEAD + environment.get_template("report.html.j2").render(
        study=study,
        plots=draw_plots(study),
        figures=figures,
        figures_file=json.dumps(figures, separators=(",", ":")),
        layout=chain,
        limits=orders,
        smoother_orders=smoothers.ORDERS,
    )
