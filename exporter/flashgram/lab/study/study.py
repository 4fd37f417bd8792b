"""Run every part of the study."""

from dataclasses import dataclass

from flashgram.errors import FlashgramError
from flashgram.lab.counts import count_ngrams
from flashgram.lab.study.boards import BoardFigures, compare_boards
from flashgram.lab.study.chain import MarkovChain, describe_chain
from flashgram.lab.study.orders import OrderFigures, Recommendation, recommend, sweep_orders, usual_opening
from flashgram.lab.study.smoothers import SmoothingFigures, compare_smoothers
from flashgram.lab.study.statistics import ContextFigures, CorpusFigures, describe_contexts, describe_corpus
from flashgram.lab.training import drop_unused_words
from flashgram.progress import Progress, silent
from flashgram.text.corpus.corpus import FIRST_WORD, Corpus
from flashgram.text.corpus.split import sample_corpus, split_corpus
from flashgram.text.report import ReadReport

FORMAT_VERSION = 1
HIGHEST_ORDER = 19
SAMPLE_TOKENS = 2_500_000


@dataclass(frozen=True)
class StudyOptions:
    prompt: str | None = None
    """For the samples; None takes the word that most lines start with."""
    seed: int = 1
    sample_tokens: int = SAMPLE_TOKENS

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**32:
            raise FlashgramError(f"--seed {self.seed} is out of range. Choose 0 to {2**32 - 1}.")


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


def run_study(corpus: Corpus, report: ReadReport, options: StudyOptions, progress: Progress = silent) -> Study:
    sample = sample_corpus(corpus, options.sample_tokens)
    part, held_out = split_corpus(sample)
    training = drop_unused_words(part)
    if len(held_out.tokens) == 0 or len(training.words) == FIRST_WORD:
        raise FlashgramError("A study needs words to learn from and other lines to test on. Give it more text.")
    contexts = describe_contexts(count_ngrams(sample.tokens, len(sample.words), HIGHEST_ORDER, progress))
    counts = count_ngrams(training.tokens, len(training.words), HIGHEST_ORDER, progress)
    prompt = usual_opening(training) if options.prompt is None else options.prompt
    orders = sweep_orders(training, held_out, counts, prompt, options.seed, progress)
    return Study(
        version=FORMAT_VERSION,
        corpus=describe_corpus(corpus, report),
        sampled=len(sample.tokens) < len(corpus.tokens),
        training_tokens=len(training.tokens),
        held_out_tokens=len(held_out.tokens),
        prompt=prompt,
        seed=options.seed,
        contexts=contexts,
        orders=orders,
        recommendation=recommend(orders),
        smoothing=compare_smoothers(training, held_out, counts),
        chain=describe_chain(training, counts),
        boards=compare_boards(part, held_out, prompt, options.seed, progress),
    )
