"""What a model loses on its way from the PC to each board."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from flashgram.boards import BOARDS
from flashgram.errors import FlashgramError
from flashgram.fit.counts import count_corpus
from flashgram.fit.options import FitOptions, first_plan
from flashgram.fit.single_fit import fit_within_budget
from flashgram.fit.sources import TextSource
from flashgram.image.layout import FIRST_WORD_CLASS, Header, read_field
from flashgram.lab.options import TrainOptions
from flashgram.lab.smoothing import perplexity_of
from flashgram.lab.study.writing import SAMPLE_LENGTH, SAMPLE_TRIES, Passage, samples
from flashgram.lab.training import train_model
from flashgram.model import LanguageModel, Sampling
from flashgram.runtime.model import ImageModel
from flashgram.text.corpus.corpus import Corpus, without_unused_words

STUDIED_BOARDS = {name: BOARDS[name] for name in ("uno", "nano", "nano-old", "leonardo", "mega", "esp32", "pico")}
_FULL = 0.98  # of its budget. A model that takes less has all that the text offers, and serves the larger boards too
_CLASSES = 12
_CLASS_WORDS = 7


@dataclass(frozen=True)
class BoardModel:
    boards: list[str]
    budget: int
    """The smallest, where one model fits several boards."""
    model_bytes: int
    words: int
    pruned_perplexity: float
    """With the image's vocabulary and tables, before their weights are rounded to 256ths."""
    perplexity: float
    sample: list[Passage]


@dataclass(frozen=True)
class BoardFigures:
    """Perplexities are adjusted, and leave out the words that training never saw.

    An image reserves far more for a new word than a full model does, so those few tokens would decide the comparison.
    """

    full_bytes: int
    full_words: int
    full_perplexity: float
    full_sample: list[Passage]
    models: list[BoardModel]
    word_classes: list[list[str]]
    """The Uno's commonest classes that hold several real words."""
    problem: str | None
    """Why there are no models."""


def compare_boards(training: Corpus, held_out: Corpus, prompt: str, seed: int) -> BoardFigures:
    """The two corpora share their ids. Each board gets one quick fit, with the sizes that tuning would start from."""

    def sample_of(model: LanguageModel) -> list[Passage]:
        lines = islice(model.generate(prompt, Sampling(seed, length=SAMPLE_LENGTH)), SAMPLE_TRIES)
        return samples(training, prompt, [[line.words for line in lines]])[0]

    seen = np.bincount(training.tokens, minlength=len(training.words)) > 0
    full, every = train_model(without_unused_words(training), TrainOptions(order=3)), count_corpus(held_out)
    models: list[BoardModel] = []
    tests, classes, problem = every.rows(seen[every.w]), [], None
    try:
        material = TextSource(training).material(FitOptions(BOARDS["uno"].budget))
        for budget in sorted({board.budget for board in STUDIED_BOARDS.values()}):
            names = [name for name, board in STUDIED_BOARDS.items() if board.budget == budget]
            if models and models[-1].model_bytes < _FULL * models[-1].budget:
                models[-1] = replace(models[-1], boards=names + models[-1].boards)
                continue
            options = FitOptions(budget)
            plan = first_plan(material.counts, options)
            fit = fit_within_budget(material, plan, options, quick=True)
            model, pruned = ImageModel(fit.image), fit.adjusted_perplexity(tests, quantized=False)
            words, quantized = read_field(fit.image, Header.WORDS), fit.adjusted_perplexity(tests)
            models.append(BoardModel(names, budget, len(fit.image), words, pruned, quantized, sample_of(model)))
            if budget <= BOARDS["uno"].budget:
                classes = [words.spellings[:_CLASS_WORDS] for words in fit.contents.classes[FIRST_WORD_CLASS:]]
    except FlashgramError as error:
        problem = str(error)
    return BoardFigures(
        full_bytes=sum(array.nbytes for table in full.counts.tables for array in vars(table).values()),
        full_words=len(full.words),
        full_perplexity=perplexity_of(full.probabilities(held_out)[seen[held_out.tokens]]),
        full_sample=sample_of(full),
        models=models[::-1],
        word_classes=sorted((words for words in classes if words[0][0].isalpha()), key=len, reverse=True)[:_CLASSES],
        problem=problem,
    )
