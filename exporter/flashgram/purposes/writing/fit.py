"""Fit a model that writes: phrases take most of the budget, and word tables over the same words the rest."""

from dataclasses import replace

import numpy as np

from flashgram.fit.classes import ROOMY_CLASS
from flashgram.fit.counts import count_corpus
from flashgram.fit.material import LeftOut, Material, material_of
from flashgram.fit.options import MOST_CLASSES, FitOptions, Plan, first_plan, typical_size
from flashgram.fit.single_fit import OverBudgetError, SingleFit, fit_within_budget
from flashgram.fit.sources import Basis, Source
from flashgram.image.contents import Contents
from flashgram.image.layout import UNKNOWN_CONTEXTS, Section
from flashgram.image.levels import Level
from flashgram.image.phrases import Phrases, pack_phrases, section_size
from flashgram.image.writer import pack
from flashgram.purposes.writing.phrase_book import PhraseBook, Selection
from flashgram.purposes.writing.sentence_text import SentenceText
from flashgram.reporting import Progress
from flashgram.text.corpus.corpus import END, FIRST_WORD
from flashgram.text.corpus.prose import Role, needs_stop

_FIXED_BYTES = 1500
"""About what the header and the codebook take."""
_CLASSES_FOR_ROLES = 24
"""A fit may need so many more classes than it is asked for, since a class holds words of one role and language."""
_OTHER_WORDS = 40
"""The word tables choose at least so many words themselves, such as those of a word list."""
_PAIRS = Level.WORDS_AFTER_WORD
_STAGE = "Fitting for writing"


def fit_for_writing(source: Source, options: FitOptions, progress: Progress) -> tuple[bytes, LeftOut]:
    """The size of the spellings is only a guess until they are fitted. Where it was too low, fewer words are tried."""
    progress(_STAGE, 0, 2)
    text = SentenceText(source.text) if source.text else None
    material, left_out = _material(source, text, options)
    book, room = text and PhraseBook(text, material, options), max(0, options.budget - _FIXED_BYTES)
    progress(_STAGE, 1, 2)
    while True:
        try:
            image = _fit(material, book.best_within(room) if book else Selection(), options)
            progress(_STAGE, 2, 2)
            return image, left_out
        except OverBudgetError:
            if not (book and room):
                raise
            room = max(0, room - options.budget // 6)


def _fit(material: Material, selection: Selection, options: FitOptions) -> bytes:
    """Fit word tables to the bytes that the selection leaves."""
    kept = list(dict.fromkeys([*material.kept, *selection.words]))
    material = replace(material, kept=kept, kinds=selection.kinds)
    material, plan = _with_classes_by_kind(material, first_plan(material.counts, options))
    phrases, classes = selection.phrases, plan.classes + _CLASSES_FOR_ROLES
    budget = options.budget - section_size(list(phrases), len(phrases.joints), len(phrases.topics), classes)
    budget -= len(selection.asking_words) + len(selection.terms) * (_PAIRS.entry_bytes + _PAIRS.record_bytes)
    while True:
        words = options.words or max(len(material.kept) + _OTHER_WORDS, typical_size(budget))
        plan = replace(plan, budget=budget, words=words)
        tables = fit_within_budget(material, plan, options)
        contents = _with_selection(tables, material, selection)
        image = pack(contents, tables.codebook)
        if len(image) <= options.budget:
            return image
        budget -= len(image) - options.budget  # there were more classes than expected, or offsets grew wider


def _with_selection(tables: SingleFit, material: Material, selection: Selection) -> Contents:
    contents, numbers = tables.contents, tables.word_numbers.tolist()
    if not selection.words:
        return contents
    pairs = dict(contents.tables[_PAIRS])
    for first, second, share in selection.terms:
        table = pairs.get((0, numbers[first]), [])
        weight = min(share, 255 - sum(weight for _, weight in table))
        if weight and numbers[second] not in dict(table) and len(table) < min(tables.plan.top_k, _PAIRS.most_entries):
            pairs[0, numbers[first]] = [*table, (numbers[second], weight)]
    # A board takes each word for a topic whose class has one. So one word of a class is listed for them all.
    listed = {numbers[word] >> 8 for word in selection.phrases.topics}
    others = {numbers[word] >> 8: word for word in selection.content_words if numbers[word] >> 8 not in listed}
    topics = [*selection.phrases.topics, *others.values()]
    phrases = Phrases(selection.phrases.joints, topics, _likely_classes(material, numbers, selection))
    section = pack_phrases(phrases, len(contents.classes), numbers)
    sections = {Section.PHRASES: section, Section.ASKING_WORDS: selection.asking_words}
    return replace(contents, tables={**contents.tables, _PAIRS: pairs}, sections=sections)


def _likely_classes(material: Material, numbers: list[int], selection: Selection) -> bytes:
    """For an unknown word, the commonest class of the words with its last letter: "-ed" is like "used"."""
    words = selection.content_words or selection.words
    cells = [256 * material.unknown_ranks[word] + (numbers[word] >> 8) for word in words]
    counts = np.bincount(cells, minlength=256 * UNKNOWN_CONTEXTS).reshape(-1, 256)
    return bytes((counts + counts.sum(axis=0) / (len(words) + 1)).argmax(axis=1).tolist())  # or of all words, at a tie


def _material(source: Source, text: SentenceText | None, options: FitOptions) -> tuple[Material, LeftOut]:
    """What the word tables learn from, and the words that they may not hold."""
    if source.basis is Basis.TEXT and source.text and text:
        corpus = text.corpus
        counts = count_corpus(corpus, options.weights, text.weights())
        material = material_of(counts, corpus.spellings, corpus.splitting, options, np.bincount(source.text.tokens))
    else:
        material = source.material(options)
    roles = {**(text.language_roles() if text else {}), **material.extra_roles}
    needs_stop = text.needs_stop if text else _needs_stop(material)
    return replace(material, extra_roles=roles, needs_stop=needs_stop), material.left_out()


def _needs_stop(material: Material) -> bool:
    frequency = material.per_word(material.counts.count)
    is_stop = material.roles(np.arange(FIRST_WORD, len(frequency))) & Role.STOP > 0
    return needs_stop(float(frequency[FIRST_WORD:][is_stop].sum()), float(frequency[END]))


def _with_classes_by_kind(material: Material, plan: Plan) -> tuple[Material, Plan]:
    """A class for each part of speech, and for the untagged words their share of the usual classes."""
    kinds = [material.kinds.get(word, 0) for word in material.kept]
    tagged = np.array(list(material.kinds), np.int64)
    groups = len(set(zip(material.roles(tagged).tolist(), material.kinds.values(), strict=True)))
    if not any(kinds) or groups + plan.words // ROOMY_CLASS + _CLASSES_FOR_ROLES > MOST_CLASSES:
        return replace(material, kinds={}), plan
    return material, replace(plan, classes=len(set(kinds)) + plan.classes * kinds.count(0) // len(kinds))
