"""Run every part of the study."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.lab.counts import count_ngrams
from flashgram.lab.study.boards import BoardFigures, compare_boards
from flashgram.lab.study.chain import MarkovChain, describe_chain
from flashgram.lab.study.orders import OrderFigures, Recommendation, recommend, sweep_orders
from flashgram.lab.study.smoothers import SmoothingFigures, compare_smoothers
from flashgram.lab.study.statistics import ContextFigures, CorpusFigures, describe_contexts, describe_corpus
from flashgram.reporting import Progress, silent
from flashgram.second_core import on_second_core
from flashgram.text.corpus.corpus import END, FIRST_WORD, Corpus, without_unused_words
from flashgram.text.corpus.split import sample_corpus, split_corpus
from flashgram.text.report import ReadReport

FORMAT_VERSION = 1
HIGHEST_ORDER = 19
SAMPLE_TOKENS = 2_500_000
_WORTH_A_PROCESS = 50_000
"""Tokens. With fewer, starting a second Python takes longer than it saves."""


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
    boards = on_second_core(fit_boards) if len(sample.tokens) > _WORTH_A_PROCESS else lambda: None
    contexts = describe_contexts(count_ngrams(sample.tokens, len(sample.words), HIGHEST_ORDER, progress))
    counts = count_ngrams(training.tokens, len(training.words), HIGHEST_ORDER, progress)
    progress("Trying each order, smoother and board", 0, 1)
    orders = sweep_orders(training, held_out, counts, prompt, seed)
    study = Study(
        version=FORMAT_VERSION,
        corpus=describe_corpus(corpus, report),
        sampled=len(sample.tokens) < len(corpus.tokens),
        training_tokens=len(training.tokens),
        held_out_tokens=len(held_out.tokens),
        prompt=prompt,
        seed=seed,
        contexts=contexts,
        orders=orders,
        recommendation=recommend(orders),
        smoothing=compare_smoothers(training, held_out, counts),
        chain=describe_chain(training, counts),
        boards=boards() or fit_boards(),
    )
    progress("Trying each order, smoother and board", 1, 1)
    return study
