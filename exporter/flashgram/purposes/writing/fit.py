"""Fit a model whose lines read well: few words, many phrases, and tables that are seldom left."""

from dataclasses import replace
from itertools import islice

import numpy as np

from flashgram.fit.counts import TrigramCounts, added, count_corpus
from flashgram.fit.fitted import Fitted, left_out_of
from flashgram.fit.lexicon import Lexicon, lexicon_of
from flashgram.fit.material import Material, material_of, shared_out, with_kept_words
from flashgram.fit.options import FitOptions
from flashgram.fit.plan import LITTLE_TEXT, Plan, first_plan, for_little_text
from flashgram.fit.single_fit import THOROUGH, Effort, SingleFit, fit_within_budget
from flashgram.fit.vocabulary import rank_words, typical_size
from flashgram.generation import Sampling
from flashgram.image.levels import WORD_LEVELS, Level
from flashgram.measures.copying import copy_rate
from flashgram.progress import Progress
from flashgram.purposes.writing.languages import language_roles, source_roles
from flashgram.purposes.writing.sentences import SentenceText
from flashgram.runtime.model import ImageModel
from flashgram.text.corpus.corpus import END, FIRST_WORD, UNKNOWN, Corpus
from flashgram.text.corpus.prose import Role
from flashgram.text.privacy.rare_words import least_occurrences, seen_too_seldom

_VOCABULARY = 0.5
"""Of the words that a model for typing would have. A rare word seldom stands where it fits."""
_WORDS_A_CLASS, _MOST_CLASSES = 10, 150
_TRIGRAM_FAVOUR, _BIGRAM_FAVOUR = 4.0, 2.5
_LEAVING_WORDS, _LEAVING_MANY_WORDS, _LEAVING_CLASSES = 0.13, 0.2, (0.25, 0.25, 0.05)
"""Factors on the odds of an escape. Where every phrase that recurs is stored, lines vary only by leaving them."""
_DISCOUNTS = (0.6, 1.0, 1.3, 2.0)
"""The lowest is taken that does not make the model quote its text."""
_ENOUGH_PHRASES, _ROOMY = 100_000, 0.15
"""Tokens, and bytes a token."""
_MOST_COPIED, _LINES_CHECKED = 0.02, 60
_UNKNOWN_WORD, _UNKNOWN_CONTEXT = 0.02, 0.05
_RUNNING_ON = 0.1
_STAGE = "Fitting for writing"


def fit_for_writing(corpus: Corpus, options: FitOptions, progress: Progress) -> Fitted:
    progress(_STAGE, 0, 2)
    lexicon, sentences = lexicon_of(corpus.spellings, corpus.splitting, options.keep), SentenceText(corpus)
    least = least_occurrences(corpus.splitting, options.rare_words)
    occurrences = np.bincount(corpus.tokens, minlength=len(lexicon.spellings))
    languages, weights = language_roles(sentences.corpus), shared_out(sentences.corpus, options.weights)
    if not languages and weights is not None:
        languages = source_roles(sentences.corpus, weights)

    def counted(text: Corpus) -> TrigramCounts:
        return count_corpus(text, shared_out(text, options.weights, sentences.weights(text))).with_fewer_singletons()

    storable = ~seen_too_seldom(occurrences, least)
    material = with_kept_words(Material(counted(sentences.corpus), lexicon, storable, languages, sentences.needs_stop))
    progress(_STAGE, 1, 2)
    for discount in _discounts(len(sentences.corpus.tokens), options.budget):
        final = _fit(material, options, discount, THOROUGH)
        if len(sentences.corpus.tokens) < LITTLE_TEXT or not _quotes(final, sentences.corpus):
            break
    progress(_STAGE, 2, 2)
    return Fitted.of(final, None, left_out_of(occurrences, lexicon, least))


def fit_counts_for_writing(counts: TrigramCounts, lexicon: Lexicon, options: FitOptions) -> Fitted:
    """From a trained model. Without the text to check for quoting, no trigram is stored that occurs only once."""
    least = least_occurrences(lexicon.splitting, options.rare_words)
    material, last = material_of(counts, lexicon, least), _last_words(counts)
    needs_stop = bool(last.count[material.roles(last.b) & Role.STOP > 0].sum() > 0.2 * last.count.sum())
    final = _fit(replace(material, needs_stop=needs_stop), options, _DISCOUNTS[2], THOROUGH)
    return Fitted.of(final, None, left_out_of(counts.occurrences_of(len(lexicon.spellings)), lexicon, least))


def _discounts(tokens: int, budget: int) -> tuple[float, ...]:
    """Trigrams that occur once chain into nonsense. A tight budget keeps them out by itself; a roomy one needs a higher
    discount. From 1.3 on none is stored, which only a text with phrases enough can afford."""
    if budget <= _ROOMY * tokens:
        return _DISCOUNTS
    return _DISCOUNTS[2:] if tokens >= _ENOUGH_PHRASES else _DISCOUNTS[1:]


def _fit(material: Material, options: FitOptions, discount: float, effort: Effort) -> SingleFit:
    plan = _plan(material.counts, options, discount)
    ranking = rank_words(material, plan.words)
    counts = _writable(material, [END, *ranking.ids[: max(plan.words, len(material.lexicon.kept))].tolist()])
    return fit_within_budget(replace(material, counts=counts), ranking, plan, options, effort)


def _plan(counts: TrigramCounts, options: FitOptions, discount: float) -> Plan:
    tokens = float(counts.occurrences.sum())
    words = options.words or int(_VOCABULARY * typical_size(options.budget)) + 1
    classes = options.classes or int(np.clip(min(words / _WORDS_A_CLASS, tokens**0.5 / 2), 2, _MOST_CLASSES))
    plan = replace(first_plan(counts, options), words=words, classes=classes, discount=discount)
    is_roomy, has_phrases = options.budget > _ROOMY * tokens, tokens >= _ENOUGH_PHRASES
    favour = _TRIGRAM_FAVOUR / 2 if is_roomy and not has_phrases else _TRIGRAM_FAVOUR, _BIGRAM_FAVOUR
    leaving = _LEAVING_MANY_WORDS if is_roomy and has_phrases else _LEAVING_WORDS
    escape_odds = tuple(zip(Level, (leaving, leaving, *_LEAVING_CLASSES), strict=False))
    plan = replace(plan, favour=tuple(zip(WORD_LEVELS, favour, strict=True)), escape_odds=escape_odds)
    return for_little_text(plan) if tokens < LITTLE_TEXT else plan


def _writable(material: Material, known: list[int]) -> TrigramCounts:
    """Spend next to nothing on the unknown word: it is never written, and is a context only after a prompt."""
    counts = material.counts
    columns = counts.columns.copy()
    columns[0] *= np.where(np.isin(counts.w, known), 1, _UNKNOWN_WORD)
    columns[0] *= np.where(np.isin(counts.b, known), 1, _UNKNOWN_CONTEXT)
    counts, last = replace(counts, columns=columns), _last_words(counts)
    if not material.needs_stop or not len(last.b):
        return counts
    # Let a sentence follow the commonest stop now and then, for plain sampling after a prompt that ends in it.
    starts = counts.rows(counts.b == END)
    stop = np.full_like(starts.b, np.bincount(last.b, last.count).argmax())
    return added(counts, TrigramCounts(np.full_like(stop, UNKNOWN), stop, starts.w, starts.columns * _RUNNING_ON))


def _last_words(counts: TrigramCounts) -> TrigramCounts:
    return counts.rows((counts.w == END) & (counts.b >= FIRST_WORD))


def _quotes(fit: SingleFit, text: Corpus) -> bool:
    lines = islice(ImageModel(fit.image).generate("", Sampling(seed=0)), _LINES_CHECKED)
    return copy_rate(text, [line.words for line in lines]) > _MOST_COPIED
