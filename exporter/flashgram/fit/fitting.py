"""From a source to the image that predicts it best: tune on held-out text, then learn from all of it."""

from flashgram.fit.counts import count_corpus
from flashgram.fit.fitted import Fitted, left_out_of
from flashgram.fit.lexicon import lexicon_of
from flashgram.fit.material import material_of
from flashgram.fit.options import FitOptions
from flashgram.fit.plan import LITTLE_TEXT, first_plan, for_little_text
from flashgram.fit.single_fit import QUICK, THOROUGH, SingleFit, fit_within_budget
from flashgram.fit.sources import Basis, Source
from flashgram.fit.tuning import tuned_plan
from flashgram.fit.vocabulary import rank_words
from flashgram.reporting import Progress, silent
from flashgram.text.corpus.corpus import Corpus
from flashgram.text.privacy.rare_words import least_occurrences


def fit_tuned(source: Source, options: FitOptions, progress: Progress = silent, unknown_word_cost: float = 0) -> Fitted:
    """`unknown_word_cost` is what an unknown word costs the user besides its probability, in nats."""
    progress("Counting", 0, 1)
    counts, tuning, lexicon = source.counted(options)
    progress("Counting", 1, 1)
    least = least_occurrences(lexicon.splitting, options.rare_words)
    plan, perplexity = source.first_plan(counts, options), None
    if counts.occurrences.sum() < LITTLE_TEXT:
        plan = for_little_text(plan)
    if tuning:
        training = material_of(tuning[0], lexicon, least)
        plan, perplexity = tuned_plan(plan, training, tuning[1], options, unknown_word_cost, progress)
    progress("Fitting to all the text", 0, 1)
    material = material_of(counts, lexicon, least)
    final = fit_within_budget(material, rank_words(material, plan.words), plan, options, THOROUGH)
    progress("Fitting to all the text", 1, 1)
    if source.basis is Basis.WORD_LIST:
        perplexity = None  # it would be that of made-up text
    return Fitted.of(final, perplexity, left_out_of(counts.occurrences_of(len(lexicon.spellings)), lexicon, least))


def fit_untuned(corpus: Corpus, options: FitOptions) -> SingleFit:
    """One quick fit with the sizes that tuning would start from."""
    counts, lexicon = count_corpus(corpus), lexicon_of(corpus.spellings, corpus.splitting, options.keep)
    least = least_occurrences(corpus.splitting, options.rare_words)
    material, plan = material_of(counts, lexicon, least), first_plan(counts, options)
    return fit_within_budget(material, rank_words(material, plan.words), plan, options, QUICK)
