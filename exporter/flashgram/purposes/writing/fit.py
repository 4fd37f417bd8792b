"""Fit a model that writes: phrases take most of the budget, and word tables over the same words the rest."""

from dataclasses import replace

import numpy as np

from flashgram.fit.arrays import Floats
from flashgram.fit.classes import MOST_CLASSES, ROOMY_CLASS
from flashgram.fit.counts import count_corpus
from flashgram.fit.fitted import Fitted, left_out_of
from flashgram.fit.lexicon import lexicon_of
from flashgram.fit.material import Material, shared_out, with_kept_words
from flashgram.fit.options import FitOptions
from flashgram.fit.plan import LITTLE_TEXT, Plan, first_plan, for_little_text
from flashgram.fit.single_fit import THOROUGH, OverBudgetError, SingleFit, fit_within_budget
from flashgram.fit.sources import Basis, Source
from flashgram.fit.vocabulary import rank_words, typical_size
from flashgram.image.contents import Contents
from flashgram.image.layout import Section
from flashgram.image.phrases import Phrases, pack_phrases, section_size
from flashgram.image.writer import pack
from flashgram.progress import Progress
from flashgram.purposes.writing.languages import language_roles
from flashgram.purposes.writing.phrase_book import PhraseBook, words_of
from flashgram.purposes.writing.sentences import SentenceText
from flashgram.purposes.writing.unknown_words import likely_classes
from flashgram.text.corpus.corpus import END, FIRST_WORD
from flashgram.text.corpus.prose import Role
from flashgram.text.corpus.stops import needs_stop
from flashgram.text.privacy.rare_words import least_occurrences, seen_too_seldom

_PHRASE_SHARE, _FIXED_BYTES = 0.76, 1500
"""Phrases and their words' spellings may take this share of what the header and the codebook leave of the budget."""
_DISCOUNT, _DISCOUNT_FOR_LITTLE_TEXT = 0.6, 0.1
"""Lower than would predict best: a line reads better the more it keeps to the text's n-grams."""
_CLASSES_FOR_ROLES = 24
"""A fit may need so many more classes than it is asked for, since a class holds words of one role and language."""
_BYTES_A_PROMPT_WORD, _LITTLE_WORDS = 55, 40
"""Prompts hold words that no phrase does. So the model also gets words that often stand early in a sentence, one for
so many bytes of the budget, and some more of the commonest words and marks."""
_STEPS_DOWN = 6
_STAGE = "Fitting for writing"


def fit_for_writing(source: Source, options: FitOptions, progress: Progress) -> Fitted:
    progress(_STAGE, 0, 2)
    text = SentenceText(source.text) if source.text else None
    material, occurrences = _material(source, text, options)
    progress(_STAGE, 1, 2)
    tables, contents = _with_most_phrases(material, text, options) if text else _fit(material, Phrases(), options)
    progress(_STAGE, 2, 2)
    least = least_occurrences(material.lexicon.splitting, options.rare_words)
    fitted = Fitted.of(tables, None, left_out_of(occurrences, material.lexicon, least))
    return replace(fitted, image=pack(contents, tables.codebook), contents=contents)


def _with_most_phrases(material: Material, text: SentenceText, options: FitOptions) -> tuple[SingleFit, Contents]:
    """The size of the spellings is only a guess until they are fitted. Where it was too low, fewer words are tried."""
    book = PhraseBook(text, material, options)
    material = replace(material, kinds={} if options.classes else book.kinds)
    early_words = [] if options.words else [word for word in text.early_words() if material.storable[word]]
    room = max(0, options.budget - _FIXED_BYTES)
    while True:
        phrases = book.best_within(int(_PHRASE_SHARE * room))
        held = list(dict.fromkeys([*material.lexicon.kept, *words_of(phrases)]))
        for_prompts = np.setdiff1d(early_words, held, assume_unique=True)[: room // _BYTES_A_PROMPT_WORD].tolist()
        try:
            return _fit(replace(material, lexicon=replace(material.lexicon, kept=held + for_prompts)), phrases, options)
        except OverBudgetError:
            if not room:
                raise
            room = max(0, room - options.budget // _STEPS_DOWN)


def _fit(material: Material, phrases: Phrases, options: FitOptions) -> tuple[SingleFit, Contents]:
    """The word tables hold the kept words, and more if the room that the phrases leave is worth more."""
    plan = replace(first_plan(material.counts, options), discount=_DISCOUNT)
    if material.counts.occurrences.sum() < LITTLE_TEXT:
        plan = replace(for_little_text(plan), discount=_DISCOUNT_FOR_LITTLE_TEXT)
    material, plan = _with_classes_by_kind(material, plan)
    budget = options.budget - section_size(phrases, plan.classes + _CLASSES_FOR_ROLES)
    while True:
        words = options.words or max(len(material.lexicon.kept) + _LITTLE_WORDS, typical_size(budget) // 2)
        plan = replace(plan, budget=budget, words=words)
        tables = fit_within_budget(material, rank_words(material, words), plan, options, THOROUGH)
        contents = _with_phrases(tables, material, phrases)
        if (excess := len(pack(contents, tables.codebook)) - options.budget) <= 0:
            return tables, contents
        budget -= excess  # there were more classes than expected, or offsets grew wider


def _with_phrases(tables: SingleFit, material: Material, phrases: Phrases) -> Contents:
    phrases = replace(phrases, likely_classes=likely_classes(material, tables.word_numbers))
    section = pack_phrases(phrases.renumbered(tables.word_numbers.tolist()), len(tables.contents.classes))
    return replace(tables.contents, sections={Section.PHRASES: section} if words_of(phrases) else {})


def _material(source: Source, text: SentenceText | None, options: FitOptions) -> tuple[Material, Floats]:
    """What the word tables learn from, and how often each word occurs in the source."""
    if source.basis is Basis.TEXT and source.text and text:
        lexicon = lexicon_of(text.corpus.spellings, text.corpus.splitting, options.keep)
        counts = count_corpus(
            text.corpus, shared_out(text.corpus, options.weights, text.weights())
        ).with_fewer_singletons()
        occurrences = np.bincount(source.text.tokens, minlength=len(lexicon.spellings))
    else:
        counts, _, lexicon = source.counted(options)
        occurrences = counts.occurrences_of(len(lexicon.spellings))
    storable = ~seen_too_seldom(occurrences, least_occurrences(lexicon.splitting, options.rare_words))
    material = Material(
        counts, lexicon, storable, language_roles(text.corpus) if text else {}, rare_words=options.rare_words
    )
    return with_kept_words(
        replace(material, needs_stop=text.needs_stop if text else _needs_stop(material))
    ), occurrences


def _needs_stop(material: Material) -> bool:
    frequency = material.counts.of_words(len(material.lexicon.spellings))
    is_stop = material.roles(np.arange(FIRST_WORD, len(frequency))) & Role.STOP > 0
    return needs_stop(float(frequency[FIRST_WORD:][is_stop].sum()), float(frequency[END]))


def _with_classes_by_kind(material: Material, plan: Plan) -> tuple[Material, Plan]:
    """A class for each part of speech, and for the untagged words their share of the usual classes."""
    kinds = [material.kinds.get(word, 0) for word in material.lexicon.kept]
    tagged = np.array(list(material.kinds), np.int64)
    groups = len(set(zip(material.roles(tagged).tolist(), material.kinds.values(), strict=True)))
    if not any(kinds) or groups + plan.words // ROOMY_CLASS + _CLASSES_FOR_ROLES > MOST_CLASSES:
        return replace(material, kinds={}), plan
    return material, replace(plan, classes=len(set(kinds)) + plan.classes * kinds.count(0) // len(kinds))
