"""From a text to the best image for a budget: tune on held-out text, then learn from all of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from flashgram.corpus.corpus import FIRST_WORD, Corpus
from flashgram.corpus.split import sample_corpus, split_corpus
from flashgram.errors import FlashgramError
from flashgram.fit.classes import MOST_CLASSES
from flashgram.fit.counts import TrigramCounts, count_corpus, count_ngrams, thin
from flashgram.fit.lexicon import Lexicon, is_too_long, lexicon_of
from flashgram.fit.material import Material, source_weights, with_kept_words
from flashgram.fit.single_fit import QUICK, THOROUGH, Effort, Plan, SingleFit
from flashgram.fit.tuning import Tuning
from flashgram.fit.vocabulary import MAX_WORDS, rank_words, typical_size
from flashgram.image.contents import Contents
from flashgram.image.layout import MAX_IMAGE_BYTES, MAX_WORD_BYTES
from flashgram.image.levels import Level
from flashgram.image.spelling import Codebook
from flashgram.lm.full_model import FullModel
from flashgram.privacy.rare_words import LITTLE_TEXT, least_occurrences, seen_too_seldom
from flashgram.progress import Progress, silent
from flashgram.purpose import Purpose

MIN_BUDGET = 1000
_TUNING_TOKENS = 3_000_000
_HELD_OUT = 0.1
_WORDS_A_CLASS = 70
_MOST_KEPT_WORDS = 10_000


@dataclass(frozen=True)
class FitOptions:
    """A size left at None is chosen by the fit."""

    budget: int
    order: int = 3
    top_k: int | None = None
    words: int | None = None
    classes: int | None = None
    purpose: Purpose = Purpose.TYPING
    keep: Sequence[str] = ()
    """Words that the model always holds, spelled as given."""
    weights: Sequence[float] = ()
    """Each source's share. Without them, each token counts alike."""
    rare_words: bool = False
    """Whether a word that the text holds only once may be stored."""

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
        if not all(0 < share < math.inf for share in self.weights):
            raise FlashgramError("--weights takes numbers above 0, one for each source, as in 70,30.")
        if len(self.keep) > _MOST_KEPT_WORDS:
            raise FlashgramError(f"--keep takes at most {_MOST_KEPT_WORDS:,} words. Give a longer list as a source.")


@dataclass(frozen=True)
class LeftOut:
    """Words that were not stored, whatever the budget."""

    seen_once: int
    seen_once_share: float
    """Of the text's tokens."""
    too_long: list[str]
    """Those that could have been stored otherwise, commonest first."""


@dataclass(frozen=True)
class Fitted:
    image: bytes
    plan: Plan
    held_out_perplexity: float | None
    """Adjusted, of the best model of the tuning, which had not seen that text. None if there was too little text."""
    left_out: LeftOut
    contents: Contents
    codebook: Codebook
    """What the image was packed from."""


def fit_image(corpus: Corpus, options: FitOptions, progress: Progress = silent) -> Fitted:
    def counted(text: Corpus) -> TrigramCounts:
        return count_corpus(text, source_weights(text, options.weights))

    lexicon = lexicon_of(corpus, options.keep)
    progress("Counting", 0, 1)
    training, held_out = split_corpus(sample_corpus(corpus, _TUNING_TOKENS), _HELD_OUT)
    tuning = (counted(training), counted(held_out)) if len(held_out.tokens) else None
    counts = counted(corpus).with_fewer_singletons()
    progress("Counting", 1, 1)
    return fit_counts(counts, tuning, lexicon, options, progress)


def fit_trained_model(model: FullModel, options: FitOptions, progress: Progress = silent) -> Fitted:
    """A model has no documents, so single occurrences are held out, which flatters the held-out perplexity."""
    lexicon = lexicon_of(model, options.keep)
    counts = count_ngrams(*model.raw_counts(options.order)).with_fewer_singletons()
    share = _TUNING_TOKENS / float(counts.count.sum())
    training, held_out = thin(thin(counts, share)[1] if share < 1 else counts, _HELD_OUT)
    tuning = (training, held_out) if len(training.w) and len(held_out.w) else None
    return fit_counts(counts, tuning, lexicon, options, progress)


def fit_counts(
    counts: TrigramCounts,
    tuning: tuple[TrigramCounts, TrigramCounts] | None,
    lexicon: Lexicon,
    options: FitOptions,
    progress: Progress = silent,
) -> Fitted:
    """`tuning` is a training part and a held-out part of the counted text."""
    tokens = int(counts.occurrences.sum())
    least = least_occurrences(tokens, lexicon.splitting, options.rare_words)
    plan, perplexity = first_plan(counts, options), None
    if little := tokens < LITTLE_TEXT:
        # Nearly all of it occurs once, and a model that discounts that away writes no sentence.
        plan = replace(plan, discount=0.4, least_price=0.005)
    if tuning:
        search = Tuning(material_of(tuning[0], lexicon, least), tuning[1], plan, progress)
        perplexity = search.run(words=not options.words, classes=not options.classes, discount=not little)
        plan = search.plan
    progress("Fitting to all the text", 0, 1)
    final = _within_budget(material_of(counts, lexicon, least), plan, options, THOROUGH)
    progress("Fitting to all the text", 1, 1)
    left_out = _left_out(counts, lexicon, least)
    return Fitted(final.image, final.plan, perplexity, left_out, final.contents, final.codebook)


def fit_untuned(corpus: Corpus, options: FitOptions) -> SingleFit:
    """One quick fit with the sizes that tuning would start from."""
    counts, lexicon = count_corpus(corpus), lexicon_of(corpus, options.keep)
    least = least_occurrences(len(corpus.tokens), corpus.splitting, options.rare_words)
    return _within_budget(material_of(counts, lexicon, least), first_plan(counts, options), options, QUICK)


def material_of(counts: TrigramCounts, lexicon: Lexicon, least_occurrences: int = 1) -> Material:
    occurrences = np.bincount(counts.w, counts.occurrences, len(lexicon.spellings))
    return with_kept_words(Material(counts, lexicon, ~seen_too_seldom(occurrences, least_occurrences)))


def first_plan(counts: TrigramCounts, options: FitOptions) -> Plan:
    words = options.words or typical_size(options.budget)
    classes = min(0.55 * options.budget**0.5, float(counts.count.sum()) ** 0.5 / 8, options.budget / 100)
    classes = np.clip(max(classes, min(words, len(np.unique(counts.w))) / _WORDS_A_CLASS), 2, MOST_CLASSES)
    return Plan(
        budget=options.budget,
        words=words,
        classes=options.classes or int(classes),
        top_k=options.top_k or Level.WORDS_AFTER_WORD.most_entries,
        levels=tuple(level for level in Level if level.order <= options.order),
        purpose=options.purpose,
    )


def _within_budget(material: Material, plan: Plan, options: FitOptions, effort: Effort) -> SingleFit:
    """With fewer words if it must and may."""
    ranking, kept = rank_words(material, plan.words), len(material.lexicon.kept)
    if not len(ranking.ids):
        raise FlashgramError(
            f"The text has no word that a board can hold: none of at most {MAX_WORD_BYTES} bytes that occurs twice."
        )
    while len((fit := SingleFit(material, ranking, plan, effort)).image) > plan.budget:
        if options.words or plan.words <= max(1, kept):
            raise FlashgramError(
                f"The words and classes alone take {len(fit.image):,} bytes, and the budget is {plan.budget:,}. "
                f"Raise --budget, or {'--keep fewer words' if plan.words <= kept else 'lower --vocab or --classes'}."
            )
        plan = replace(plan, words=max(1, min(plan.words, len(ranking.ids)) * 2 // 3))
    return fit


def _left_out(counts: TrigramCounts, lexicon: Lexicon, least: int) -> LeftOut:
    occurrences = np.bincount(counts.w, counts.occurrences, len(lexicon.spellings))
    occurrences[[*range(FIRST_WORD), *lexicon.kept]] = 0
    seen_once = int(seen_too_seldom(occurrences, least).sum())
    storable = np.argsort(-occurrences, kind="stable")[: np.count_nonzero(occurrences >= least)][:MAX_WORDS]
    too_long = [word for word in map(lexicon.spellings.__getitem__, storable.tolist()) if is_too_long(word)]
    return LeftOut(seen_once, seen_once / float(counts.occurrences.sum()), too_long)
