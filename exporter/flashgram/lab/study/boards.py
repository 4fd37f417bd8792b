"""What a model loses on its way from the PC to each board."""

from itertools import islice

from flashgram.boards import BOARDS
from flashgram.fit.counts import count_corpus
from flashgram.fit.fitting import fit_within_budget
from flashgram.fit.options import FitOptions, first_plan
from flashgram.fit.sources import Source
from flashgram.lab.options import TrainOptions
from flashgram.lab.smoothing import perplexity_of
from flashgram.lab.study import Figures
from flashgram.lab.study.orders import SAMPLE_LENGTH, SAMPLE_TRIES, sample_of
from flashgram.lab.training import train_model
from flashgram.measures.copying import Originals
from flashgram.model import LanguageModel, Sampling
from flashgram.reporting import FlashgramError
from flashgram.runtime.model import ImageModel
from flashgram.text.corpus import Corpus, without_unused_words

STUDIED_BOARDS = {name: BOARDS[name] for name in ("uno", "nano", "nano-old", "leonardo", "mega", "esp32", "pico")}
_FULL = 0.98  # of its budget. A model that takes less has all that the text offers, and serves the larger boards too
_CLASSES = 12
_CLASS_WORDS = 7


def compare_boards(training: Corpus, held_out: Corpus, prompt: str, seed: int) -> Figures:
    """Each board gets one quick fit, with the sizes that tuning would start from. The two corpora share their ids.

    Perplexities are adjusted, and leave out the words that training never saw. An image reserves far more for a new
    word than a full model does, so those few tokens would decide the comparison.
    """

    def sample(model: LanguageModel) -> list[Figures]:
        lines = islice(model.generate(prompt, Sampling(seed, length=SAMPLE_LENGTH)), SAMPLE_TRIES)
        return sample_of(originals, prompt, [line.words for line in lines])

    originals = Originals(training)
    seen = training.occurrences > 0
    full, every = train_model(without_unused_words(training), TrainOptions(order=3)), count_corpus(held_out)
    models: list[Figures] = []
    tests, classes, problem = every.rows(seen[every.w]), [], None
    try:
        material = Source(training).material(FitOptions(BOARDS["uno"].budget))
        for budget in sorted({board.budget for board in STUDIED_BOARDS.values()}):
            names = [name for name, board in STUDIED_BOARDS.items() if board.budget == budget]
            if models and models[-1].model_bytes < _FULL * models[-1].budget:
                models[-1].boards[:0] = names
                continue
            options = FitOptions(budget)
            fit = fit_within_budget(material, first_plan(material.counts, options), quick=True)
            model = ImageModel(fit.image)
            models.append(
                Figures(
                    boards=names,
                    budget=budget,
                    model_bytes=len(fit.image),
                    words=len(model.words),
                    pruned_perplexity=fit.adjusted_perplexity(tests, quantized=False),
                    perplexity=fit.adjusted_perplexity(tests),
                    sample=sample(model),
                )
            )
            if budget <= BOARDS["uno"].budget:
                classes = [words[:_CLASS_WORDS] for words in model.classes if words[0][0].isalpha()]
    except FlashgramError as error:
        problem = str(error)
    return Figures(
        full_bytes=sum(array.nbytes for table in full.counts.tables.values() for array in table),
        full_words=len(full.words),
        full_perplexity=perplexity_of(full.probabilities(held_out)[seen[held_out.tokens]]),
        full_sample=sample(full),
        models=models[::-1],
        word_classes=sorted(classes, key=len, reverse=True)[:_CLASSES],
        problem=problem,
    )
