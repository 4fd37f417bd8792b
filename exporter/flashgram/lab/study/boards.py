"""What a model loses on its way from the PC to each board."""

from dataclasses import dataclass

import numpy as np

from flashgram.boards import BOARDS
from flashgram.errors import FlashgramError
from flashgram.fit.counts import count_corpus
from flashgram.fit.fitting import fit_untuned
from flashgram.fit.options import FitOptions
from flashgram.lab.options import TrainOptions
from flashgram.lab.study.orders import sample_line
from flashgram.lab.training import train_model
from flashgram.measures.copying import Passage
from flashgram.progress import Progress
from flashgram.runtime.model import ImageModel
from flashgram.text.corpus.corpus import Corpus

STUDIED_BOARDS = {name: BOARDS[name] for name in ("uno", "nano", "nano-old", "leonardo", "mega", "esp32", "pico")}
_CLASSES = 12
_CLASS_WORDS = 7


@dataclass(frozen=True)
class BoardModel:
    boards: list[str]
    budget: int
    """The smallest, where several give the same image."""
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
    """The Uno's."""
    problem: str | None
    """Why there are no models."""


def compare_boards(training: Corpus, held_out: Corpus, prompt: str, seed: int, progress: Progress) -> BoardFigures:
    """The two corpora share their ids."""
    seen = np.bincount(training.tokens, minlength=len(training.words)) > 0
    full, every = train_model(training, TrainOptions(order=3)), count_corpus(held_out)
    tests = every.rows(seen[every.w])
    budgets = sorted({board.budget for board in STUDIED_BOARDS.values()}, reverse=True)
    models: dict[bytes, BoardModel] = {}
    classes, problem = [], None
    for done, budget in enumerate(budgets):
        progress("Fitting to each board", done, len(budgets))
        try:
            trial = fit_untuned(training, FitOptions(budget))
        except FlashgramError as error:
            problem = str(error)
            break
        model, names = (
            ImageModel(trial.image),
            [name for name, board in STUDIED_BOARDS.items() if board.budget == budget],
        )
        pruned, quantized = trial.adjusted_perplexity(tests, quantized=False), trial.adjusted_perplexity(tests)
        sample = sample_line(model, training, prompt, seed)
        if same := models.get(trial.image):
            names = same.boards + names
        models[trial.image] = BoardModel(names, budget, len(trial.image), len(model.words), pruned, quantized, sample)
        if "uno" in names:
            classes = _telling_classes(model)
    progress("Fitting to each board", 1, 1)
    return BoardFigures(
        full_bytes=sum(array.nbytes for table in full.counts.tables for array in vars(table).values()),
        full_words=len(full.words),
        full_perplexity=float(np.exp(-np.log(full.probabilities(held_out)[seen[held_out.tokens]]).mean())),
        full_sample=sample_line(full, training, prompt, seed),
        models=list(models.values()),
        word_classes=classes,
        problem=problem,
    )


def _telling_classes(model: ImageModel) -> list[list[str]]:
    """The commonest classes that hold several real words."""
    classes = [words[:_CLASS_WORDS] for words in model.classes if words[0][0].isalpha()]
    return sorted(classes, key=len, reverse=True)[:_CLASSES]
