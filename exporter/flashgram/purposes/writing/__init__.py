"""A model that makes new sentences: phrases take most of its budget, and word tables over the same words the rest."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from flashgram.boards import ExtraCode
from flashgram.fit.classes import ROOMY_CLASS
from flashgram.fit.counts import count_corpus
from flashgram.fit.fitting import OverBudgetError, SingleFit, fit_within_budget
from flashgram.fit.material import Material, material_of
from flashgram.fit.options import MOST_CLASSES, FitOptions, Plan, first_plan, typical_size
from flashgram.fit.sources import Basis, Source
from flashgram.image.layout import FIRST_WORD_CLASS, UNKNOWN_CONTEXTS, Contents, Level, PurposeName, Section
from flashgram.image.phrases import Phrases, pack_phrases, read_phrases
from flashgram.image.writer import pack
from flashgram.measures.copying import SPAN, Originals
from flashgram.model import Sampling
from flashgram.purposes.purpose import Fitted, Purpose, Summary, common_summary
from flashgram.purposes.writing.selection import Selection, estimated_size, selections
from flashgram.purposes.writing.sentence_text import SentenceText
from flashgram.reference.consoles import WritingConsole
from flashgram.reporting import Progress
from flashgram.runtime.model import ImageModel
from flashgram.text.corpus import END, FIRST_WORD
from flashgram.text.prose import Role, join_words, needs_stop, role_of

PHRASES_FILE = "phrases.txt"
_LINES_MEASURED, _LINES_SHOWN = 100, 3
_STAGE = "Fitting for writing"


class Writing(Purpose):
    name = PurposeName.WRITING
    console = WritingConsole
    extra_code = ExtraCode(in_console=510)  # the reading of questions
    trial_command = "flashgram generate {} --count 5"

    def _fit(self, source: Source, options: FitOptions, progress: Progress) -> Fitted:
        progress(_STAGE, 0, 2)
        text = SentenceText(source.text) if source.text else None
        material = _material(source, text, options)
        progress(_STAGE, 1, 2)
        model = ImageModel(_fitted_image(text, material, options))
        progress(_STAGE, 2, 2)

        lines = list(islice(model.generate("", Sampling()), _LINES_MEASURED))
        written, phrases = [line.words for line in lines], _spelled_phrases(model)
        lengths = (sum(not role_of(word, model.splitting) & Role.PUNCTUATION for word in phrase) for phrase in phrases)
        summary = replace(
            common_summary(model, material.left_out()),
            phrases=len(phrases),
            longest_phrase=max(lengths, default=0),
            copy_rate=Originals(source.text).copy_rate(written) if source.text else None,
            spans=sum(max(0, len(words) - SPAN + 1) for words in written),
            samples=[line.continuation for line in lines[:_LINES_SHOWN]],
        )
        return Fitted(model, summary, [self.headline(summary), *self._describe(summary)])

    def _describe(self, summary: Summary) -> Iterator[str]:
        if summary.phrases:
            yield (
                f"It holds {summary.phrases:,} phrases of your text, each of up to {summary.longest_phrase} words in a "
                f"row. {PHRASES_FILE} lists them, and --longest-phrase 1 stores none."
            )
        else:
            yield "It holds no phrases, so it writes word by word, which reads less well."
        if summary.copy_rate is None:
            yield "Copy rate: unknown without the text."
        else:
            what = f"{SPAN}-word spans" if summary.spans else "lines"
            yield f"Copy rate: {summary.copy_rate:.1%} of the {what} that it writes are in your text."
        if any(summary.samples):
            yield from ("It writes:", *(f"  {line}" for line in summary.samples))
        else:
            yield "It writes nothing, for lack of words. Raise --vocab, or give it more text."

    def listings(self, model: ImageModel) -> dict[str, bytes]:
        lines = (join_words(phrase, model.splitting, after=",") for phrase in _spelled_phrases(model))
        return {PHRASES_FILE: "".join(f"{line}\n" for line in sorted(lines, key=str.casefold)).encode()}


def _spelled_phrases(model: ImageModel) -> list[list[str]]:
    return [[model.reader.spell(word).decode() for word in phrase] for phrase in read_phrases(model.reader.contents)]


_CLASSES_FOR_ROLES = 24
"""A fit may need so many more classes than it is asked for, since a class holds words of one role and language."""
_BYTES_A_COMMON_WORD = 70
"""Besides the selection's words, the tables keep at least one common word for every so many bytes, for prompts."""
_PAIRS = Level.WORDS_AFTER_WORD


def _fitted_image(text: SentenceText | None, material: Material, options: FitOptions) -> bytes:
    """The size of the spellings is only a guess until they are fitted. Where it was too low, less is selected."""
    for selection in selections(text, material, options) if text else ():
        with suppress(OverBudgetError):
            return _fit(material, selection, options)
    return _fit(material, Selection(), options)


def _fit(material: Material, selection: Selection, options: FitOptions) -> bytes:
    """Fit word tables to the bytes that the selection leaves."""
    material = replace(material, kept=list(dict.fromkeys([*material.kept, *selection.words])), kinds=selection.kinds)
    material, plan = _with_classes_by_kind(material, first_plan(material.counts, options))
    budget = options.budget - estimated_size(selection.phrases) - len(selection.asking_words)
    budget -= len(selection.terms) * (_PAIRS.entry_bytes + _PAIRS.record_bytes)
    while True:
        words = options.words or max(len(material.kept) + options.budget // _BYTES_A_COMMON_WORD, typical_size(budget))
        tables = fit_within_budget(material, replace(plan, budget=budget, words=words))
        image = pack(_with_selection(tables, material, selection), tables.codebook)
        if len(image) <= options.budget:
            return image
        budget -= len(image) - options.budget  # there were more classes than expected, or offsets grew wider


def _with_selection(tables: SingleFit, material: Material, selection: Selection) -> Contents:
    contents, numbers = tables.contents, tables.word_numbers.tolist()
    if not selection.words:
        return contents
    pairs, top_k = dict(contents.tables[_PAIRS]), min(tables.plan.options.top_k or 255, _PAIRS.most_entries)
    for first, second, share in selection.terms:
        table = pairs.get((0, numbers[first]), [])
        weight = min(share, 255 - sum(weight for _, weight in table))
        if weight and numbers[second] not in dict(table) and len(table) < top_k:
            pairs[0, numbers[first]] = [*table, (numbers[second], weight)]
    # A board takes each word for a topic whose class has one. So one word of a class is listed for them all.
    content = [word for word in selection.content_words if numbers[word] >> 8 >= FIRST_WORD_CLASS]
    listed = {numbers[word] >> 8 for word in selection.phrases.topics}
    others = {numbers[word] >> 8: word for word in content if numbers[word] >> 8 not in listed}
    topics = [*selection.phrases.topics, *others.values()]
    # An unknown word is taken for the commonest class of the words with its last letter: "-ed" is like "used".
    counts = np.zeros((UNKNOWN_CONTEXTS, 256))
    for word in content or selection.words:
        counts[material.unknown_ranks[word], numbers[word] >> 8] += 1
    counts += counts.sum(axis=0) / (counts.sum() + 1)  # a tie goes to the commonest class of all
    phrases = Phrases(selection.phrases.joints, topics, bytes(counts.argmax(axis=1).tolist()))
    section = pack_phrases(phrases, len(contents.classes), numbers.__getitem__)
    sections = {Section.PHRASES: section, Section.ASKING_WORDS: selection.asking_words}
    return replace(contents, tables={**contents.tables, _PAIRS: pairs}, sections=sections)


def _material(source: Source, text: SentenceText | None, options: FitOptions) -> Material:
    """What the word tables learn from."""
    if source.basis is Basis.TEXT and source.text and text:
        corpus = text.corpus
        counts = count_corpus(corpus, options.weights, text.weights())
        material = material_of(counts, corpus.spellings, corpus.splitting, options, source.text.occurrences)
    else:
        material = source.material(options)
    roles = {**(text.language_roles() if text else {}), **material.extra_roles}
    needs_stop = text.needs_stop if text else _needs_stop(material)
    return replace(material, extra_roles=roles, needs_stop=needs_stop)


def _needs_stop(material: Material) -> bool:
    frequency = material.per_word(material.counts.count)
    is_stop = material.roles(np.arange(FIRST_WORD, len(frequency))) & Role.STOP > 0
    return needs_stop(float(frequency[FIRST_WORD:][is_stop].sum()), float(frequency[END]))


def _with_classes_by_kind(material: Material, plan: Plan) -> tuple[Material, Plan]:
    """A class for each part of speech, and for the untagged words their share of the usual classes."""
    kinds = [material.kinds.get(word, 0) for word in material.kept]
    tagged = np.array(list(material.kinds), np.int64)
    groups = len(set(zip(material.roles(tagged).tolist(), material.kinds.values(), strict=True)))
    are_too_many = groups + plan.words // ROOMY_CLASS + _CLASSES_FOR_ROLES > MOST_CLASSES
    if plan.options.classes or not any(kinds) or are_too_many:
        return replace(material, kinds={}), plan
    return material, replace(plan, classes=len(set(kinds)) + plan.classes * kinds.count(0) // len(kinds))
