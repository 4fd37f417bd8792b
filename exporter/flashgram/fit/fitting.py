"""From a text to the best image for a budget: tune on held-out text, then learn from all of it."""

from flashgram.corpus.corpus import Corpus
from flashgram.fit.counts import TrigramCounts, count_corpus, count_ngrams, thin
from flashgram.fit.fitted import Fitted, LeftOut, left_out_of
from flashgram.fit.lexicon import Lexicon, lexicon_of
from flashgram.fit.material import material_of, shared_out
from flashgram.fit.options import MIN_BUDGET, FitOptions
from flashgram.fit.plan import first_plan, for_little_text
from flashgram.fit.single_fit import QUICK, THOROUGH, SingleFit, fit_within_budget
from flashgram.fit.tuning import HELD_OUT, TUNING_TOKENS, Tuning, training_and_held_out
from flashgram.fit.vocabulary import rank_words
from flashgram.fit.writing import fit_counts_for_writing, fit_for_writing
from flashgram.lm.full_model import FullModel
from flashgram.privacy.rare_words import LITTLE_TEXT, least_occurrences
from flashgram.progress import Progress, silent
from flashgram.purpose import Purpose

__all__ = [
    "MIN_BUDGET",
    "FitOptions",
    "Fitted",
    "LeftOut",
    "fit_counts",
    "fit_image",
    "fit_trained_model",
    "fit_untuned",
]


def fit_image(corpus: Corpus, options: FitOptions, progress: Progress = silent) -> Fitted:
    def counted(text: Corpus) -> TrigramCounts:
        return count_corpus(text, shared_out(text, options.weights))

    if options.purpose is Purpose.WRITING:
        return fit_for_writing(corpus, options, progress)
    lexicon = lexicon_of(corpus, options.keep)
    progress("Counting", 0, 1)
    training, held_out = training_and_held_out(corpus)
    tuning = (counted(training), counted(held_out)) if len(held_out.tokens) else None
    counts = counted(corpus).with_fewer_singletons()
    progress("Counting", 1, 1)
    return fit_counts(counts, tuning, lexicon, options, progress)


def fit_trained_model(model: FullModel, options: FitOptions, progress: Progress = silent) -> Fitted:
    """A model has no documents, so single occurrences are held out, which flatters the held-out perplexity."""
    lexicon = lexicon_of(model, options.keep)
    counts = count_ngrams(*model.raw_counts(options.order)).with_fewer_singletons()
    if options.purpose is Purpose.WRITING:
        return fit_counts_for_writing(counts, lexicon, options)
    share = TUNING_TOKENS / float(counts.count.sum())
    training, held_out = thin(thin(counts, share)[1] if share < 1 else counts, HELD_OUT)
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
        plan = for_little_text(plan)
    if tuning:
        search = Tuning(material_of(tuning[0], lexicon, least), tuning[1], plan, progress)
        perplexity = search.run(words=not options.words, classes=not options.classes, discount=not little)
        plan = search.plan
    progress("Fitting to all the text", 0, 1)
    material = material_of(counts, lexicon, least)
    final = fit_within_budget(material, rank_words(material, plan.words), plan, options, THOROUGH)
    progress("Fitting to all the text", 1, 1)
    return Fitted.of(final, perplexity, left_out_of(counts.occurrences_of(len(lexicon.spellings)), lexicon, least))


def fit_untuned(corpus: Corpus, options: FitOptions) -> SingleFit:
    """One quick fit with the sizes that tuning would start from."""
    counts, lexicon = count_corpus(corpus), lexicon_of(corpus, options.keep)
    least = least_occurrences(len(corpus.tokens), corpus.splitting, options.rare_words)
    material, plan = material_of(counts, lexicon, least), first_plan(counts, options)
    return fit_within_budget(material, rank_words(material, plan.words), plan, options, QUICK)
