"""From a text to the best image for a budget: tune on held-out text, then learn from all of it."""

from dataclasses import dataclass, replace

import numpy as np

from flashgram.corpus.corpus import Corpus
from flashgram.corpus.split import sample_corpus, split_corpus
from flashgram.corpus.tokenizer import Splitting
from flashgram.errors import FlashgramError
from flashgram.fit.classes import MOST_CLASSES
from flashgram.fit.counts import Counts, count_corpus, count_ngrams, thin
from flashgram.fit.level import Shape
from flashgram.fit.trial import QUICK, THOROUGH, Effort, Plan, Trial
from flashgram.fit.tuning import Tuning
from flashgram.fit.vocabulary import MAX_WORDS, Lexicon, Ranking, rank_words, typical_size
from flashgram.image.layout import MAX_IMAGE_BYTES, MAX_WORD_BYTES, MAX_WORD_ENTRIES
from flashgram.lm.full_model import FullModel
from flashgram.progress import Progress, silent

MIN_BUDGET = 1000
_TUNING_TOKENS = 3_000_000
_HELD_OUT = 0.1
_WORDS_A_CLASS = 70
_LITTLE_TEXT = 5000


@dataclass(frozen=True)
class FitOptions:
    """A size left at None is chosen on held-out text."""

    budget: int
    order: int = 3
    top_k: int | None = None
    words: int | None = None
    classes: int | None = None

    def __post_init__(self) -> None:
        limits = {
            "--budget": (self.budget, MIN_BUDGET, MAX_IMAGE_BYTES),
            "--order": (self.order, 2, 3),
            "--top-k": (self.top_k, 1, 255),
            "--vocab": (self.words, 1, MAX_WORDS),
            "--classes": (self.classes, 1, MOST_CLASSES),
        }
        for name, (value, least, most) in limits.items():
            if value is not None and not least <= value <= most:
                problem = "small" if value < least else "large"
                raise FlashgramError(f"{name} {value} is too {problem}. Give a number from {least} to {most}.")


@dataclass(frozen=True)
class Fitted:
    image: bytes
    plan: Plan
    held_out_perplexity: float | None
    """Adjusted, of the best model of the tuning, which had not seen that text. None if there was too little text."""


def fit_image(corpus: Corpus, options: FitOptions, progress: Progress = silent) -> Fitted:
    lexicon = _lexicon(corpus)
    progress("Counting", 0, 1)
    training, held_out = split_corpus(sample_corpus(corpus, _TUNING_TOKENS), _HELD_OUT)
    tuning = (count_corpus(training), count_corpus(held_out)) if len(held_out.tokens) else None
    counts = count_corpus(corpus).with_fewer_singletons()
    progress("Counting", 1, 1)
    return _fit(counts, tuning, lexicon, options, progress)


def fit_trained_model(model: FullModel, options: FitOptions, progress: Progress = silent) -> Fitted:
    """A model has no documents, so single occurrences are held out, which flatters the held-out perplexity."""
    lexicon = _lexicon(model)
    counts = count_ngrams(*model.raw_counts(options.order)).with_fewer_singletons()
    share = _TUNING_TOKENS / float(counts.count.sum())
    training, held_out = thin(thin(counts, share)[1] if share < 1 else counts, _HELD_OUT)
    tuning = (training, held_out) if len(training.w) and len(held_out.w) else None
    return _fit(counts, tuning, lexicon, options, progress)


def fit_untuned(corpus: Corpus, options: FitOptions) -> Trial:
    """One quick fit with the sizes that tuning would start from."""
    counts, lexicon = count_corpus(corpus), _lexicon(corpus)
    plan = first_plan(counts, options)
    return _fitting(counts, lexicon, _ranking(counts, lexicon, plan), plan, options, QUICK)


def first_plan(counts: Counts, options: FitOptions) -> Plan:
    words = options.words or typical_size(options.budget)
    classes = min(0.55 * options.budget**0.5, float(counts.count.sum()) ** 0.5 / 8, options.budget / 100)
    classes = np.clip(max(classes, min(words, len(np.unique(counts.w))) / _WORDS_A_CLASS), 2, MOST_CLASSES)
    return Plan(
        budget=options.budget,
        words=words,
        classes=options.classes or int(classes),
        top_k=options.top_k or MAX_WORD_ENTRIES,
        shapes=tuple(shape for shape in Shape if shape.order <= options.order),
    )


def _lexicon(source: Corpus | FullModel) -> Lexicon:
    if source.splitting is Splitting.NLTK:
        raise FlashgramError("A board cannot split prompts as NLTK does. Train the model without --nltk to export it.")
    return Lexicon(source.spellings, source.splitting)


def _fit(
    counts: Counts, tuning: tuple[Counts, Counts] | None, lexicon: Lexicon, options: FitOptions, progress: Progress
) -> Fitted:
    plan, perplexity = first_plan(counts, options), None
    ranking = _ranking(counts, lexicon, plan)
    if little := counts.count.sum() < _LITTLE_TEXT:
        # Nearly all of it occurs once, and a model that discounts that away writes no sentence.
        plan = replace(plan, discount=0.4, least_price=0.005)
    if tuning:
        search = Tuning(*tuning, lexicon, plan, progress)
        perplexity = search.run(words=not options.words, classes=not options.classes, discount=not little)
        plan = search.plan
    progress("Fitting to all the text", 0, 1)
    final = _fitting(counts, lexicon, ranking, plan, options, THOROUGH)
    progress("Fitting to all the text", 1, 1)
    return Fitted(final.image, final.plan, perplexity)


def _ranking(counts: Counts, lexicon: Lexicon, plan: Plan) -> Ranking:
    ranking = rank_words(counts, lexicon, plan.words)
    if not len(ranking.ids):
        raise FlashgramError(f"The text has no word that a board can hold: none of at most {MAX_WORD_BYTES} bytes.")
    return ranking


def _fitting(
    counts: Counts, lexicon: Lexicon, ranking: Ranking, plan: Plan, options: FitOptions, effort: Effort
) -> Trial:
    """A trial within the budget, with fewer words if it must and may."""
    while len((trial := Trial(counts, lexicon, ranking, plan, effort)).image) > plan.budget:
        if options.words or plan.words == 1:
            raise FlashgramError(
                f"The words and classes alone take {len(trial.image):,} bytes, and the budget is {plan.budget:,}. "
                "Raise --budget, or lower --vocab or --classes."
            )
        plan = replace(plan, words=max(1, min(plan.words, len(ranking.ids)) * 2 // 3))
    return trial
