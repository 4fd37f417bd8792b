"""From a source to the image that predicts it best: choose the sizes on held-out text, then learn from all of it."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from flashgram.fit.arrays import Ints
from flashgram.fit.classes import learn_classes, one_blas_thread
from flashgram.fit.counts import TrigramCounts
from flashgram.fit.material import Material
from flashgram.fit.options import MAX_WORDS, MOST_CLASSES, FitOptions, Plan, first_plan
from flashgram.fit.pruning import LevelStack
from flashgram.fit.sources import Source
from flashgram.fit.vocabulary import Ranking, Vocabulary, rank_words
from flashgram.image.layout import MAX_WORD_BYTES, UNKNOWN_CONTEXTS, UNKNOWN_WORD, Contents, WordClass
from flashgram.image.spelling import learn_codebook
from flashgram.image.writer import marked_words, pack, room_left
from flashgram.reporting import FlashgramError, Progress, silent
from flashgram.runtime.model import ImageModel
from flashgram.text.corpus import UNKNOWN, Corpus
from flashgram.text.tokenizer import Splitting


class SingleFit:
    """One fit to a plan: choose the words, sort them into classes, and fill the other bytes with tables.

    It exceeds the budget only if the words and classes alone do. A `quick` fit is a few percent worse, which will do
    for comparing plans.
    """

    def __init__(self, material: Material, ranking: Ranking, plan: Plan, quick: bool = False) -> None:
        self.material, self.plan = material, plan
        self._vocabulary = Vocabulary(material, ranking.ids[: max(plan.words, len(material.kept))])
        counts = self._vocabulary.training_counts()
        passes = 3 if quick else min(12, 6 + int(counts.occurrences.sum()) // 300_000)  # only a large text needs many
        self._stack = LevelStack(counts, learn_classes(counts, self._vocabulary.groups, plan.classes, passes), plan)

        bare = self._contents()  # it has no tables yet
        words = [word for members in bare.classes for word in marked_words(members.spellings, material.splitting)]
        self.codebook = ranking.codebook if quick else learn_codebook(words)
        self.codebook.encode_all(words)  # it remembers them, and all at once is faster than class by class
        room = room_left(bare, self.codebook, plan.budget) + self._stack.size

        self._stack.fill(room, rounds=2 if quick else 4)
        self.size = plan.budget - room + self._stack.size
        """The image's bytes, or a few more."""

    @cached_property
    def contents(self) -> Contents:
        return self._contents()

    @cached_property
    def image(self) -> bytes:
        return pack(self.contents, self.codebook)

    @property
    def word_numbers(self) -> Ints:
        """By a word's id in the material, its number in the image; UNKNOWN_WORD if it was left out."""
        return self._numbered()[1][self._vocabulary.new_ids]

    def adjusted_perplexity(self, held_out: TrigramCounts, quantized: bool = True) -> float:
        counts = self._vocabulary.in_new_ids(held_out)
        sharing = np.where(counts.w == UNKNOWN, self._vocabulary.missing_types + 1, 1)
        cost = -np.log(self._stack.probabilities(counts, quantized) / sharing)
        return float(np.exp(np.average(cost, weights=counts.count)))

    def unknown_share(self, held_out: TrigramCounts) -> float:
        return float(np.average(self._vocabulary.new_ids[held_out.w] == UNKNOWN, weights=held_out.count))

    def _numbered(self) -> tuple[list[WordClass], Ints]:
        """The image's classes, and for each id of the vocabulary its number there, `class << 8 | rank`."""
        vocabulary, classes = self._vocabulary, list[WordClass]()
        numbers: Ints = np.r_[np.zeros_like(vocabulary.roles), UNKNOWN_WORD : UNKNOWN_WORD + UNKNOWN_CONTEXTS]
        for bands in self._stack.bands.by_class():
            members = np.concatenate([words for words, _ in bands]).tolist()
            numbers[members] = len(classes) << 8 | np.arange(len(members))
            role, spellings = int(vocabulary.roles[members[0]]), [vocabulary.spellings[word] for word in members]
            classes.append(WordClass(role, spellings, [(len(words), share) for words, share in bands]))
        return classes, numbers

    def _contents(self) -> Contents:
        classes, numbers = self._numbered()
        return Contents(
            order=self.plan.options.order,
            splitting=self.material.splitting,
            missing_types=self._vocabulary.missing_types,
            classes=classes,
            tables={level: fit.tables(numbers) for level, fit in self._stack.levels.items()},
            purpose=self.plan.options.purpose,
            needs_stop=self.material.needs_stop,
            buckets=self._stack.buckets,
        )


class OverBudgetError(FlashgramError):
    """The words that a model must hold do not fit."""


def fit_within_budget(material: Material, plan: Plan, quick: bool = False) -> SingleFit:
    """If the words alone overflow the budget, fewer are tried, unless the options fix their number."""
    ranking, kept = rank_words(material, plan.words), len(material.kept)
    if not len(ranking.ids):
        raise FlashgramError(
            f"The text has no word that a board can hold: none of at most {MAX_WORD_BYTES} bytes that occurs twice. "
            "Give it more text or, if it holds no secret, add --rare-words."
        )
    while (fit := SingleFit(material, ranking, plan, quick)).size > plan.budget:
        if plan.options.words or plan.words <= max(1, kept):
            raise OverBudgetError(
                f"The words and classes alone take {fit.size:,} bytes, and the budget is {plan.budget:,}. "
                f"Raise --budget, or {'--keep fewer words' if plan.words <= kept else 'lower --vocab or --classes'}."
            )
        plan = replace(plan, words=max(1, min(plan.words, len(ranking.ids)) * 2 // 3))
    return fit


_MOST_STEPS = 4
_WORDS_STEP, _CLASSES_STEP = 1.2, 1 / 1.7
"""One step of the search multiplies a size by so much. The best sizes mostly lie in these directions."""
_SPELLING_COST = 7
"""Nats. A typist or a packer has to spell an unknown word out, so it costs more than its perplexity says."""
_CHANCE_GAIN = 1.0
"""An n-gram that was drawn from a ready-made model a few times too often gains up to so many nats a byte."""


def fit_tuned(source: Source, options: FitOptions, progress: Progress = silent) -> tuple[SingleFit, float | None]:
    """The fit, and the adjusted perplexity of the best trial on held-out text, if there is any."""
    progress("Fitting", 0, 3)
    with ThreadPoolExecutor(1) as thread:
        held_out, material = thread.submit(source.held_out, options), source.material(options)
    progress("Fitting", 1, 3)
    plan, perplexity = first_plan(material.counts, options), None
    if source.ready:
        plan = _like_ready_model(plan, source.ready)
    elif parts := held_out.result():
        plan, perplexity = _tuned(plan, *parts)
    progress("Fitting", 2, 3)
    fit = fit_within_budget(material, plan)
    progress("Fitting", 3, 3)
    return fit, perplexity


def fit_untuned(corpus: Corpus, options: FitOptions) -> SingleFit:
    """One quick fit with the sizes that tuning would start from."""
    material = Source(corpus).material(options)
    return fit_within_budget(material, first_plan(material.counts, options), quick=True)


def _like_ready_model(plan: Plan, ready: ImageModel) -> Plan:
    """Its words keep their share of the bytes, and a larger budget holds up to a quarter more."""
    growth = plan.budget / (len(ready.image) - len(ready.reader.contents.letter_tables))
    words = plan.options.words or int(max(1.25 * plan.words, min(1.25, growth) * len(ready.words)))
    return replace(plan, words=words, least_multiplier=_CHANCE_GAIN)


def _tuned(plan: Plan, training: Material, test: TrigramCounts) -> tuple[Plan, float | None]:
    """The plan with the best numbers of words and classes. Those that the options fix stay as they are."""
    options, ranking, perplexities = plan.options, rank_words(training, plan.words), list[float]()
    if not len(ranking.ids):
        return plan, None
    # Tokenized text is there to be scored, not typed.
    spelling_cost = 0 if training.splitting is Splitting.TOKENIZED else _SPELLING_COST

    @cache
    def cost(plan: Plan) -> float:
        fit = SingleFit(training, ranking, plan, quick=True)
        if fit.size > plan.budget:
            return math.inf
        perplexities.append(perplexity := fit.adjusted_perplexity(test))
        return perplexity * math.exp(spelling_cost * fit.unknown_share(test))

    def move_words(plan: Plan, steps: float) -> Plan:
        words = max(1, min(len(ranking.ids), int(plan.words * _WORDS_STEP**steps)))
        return replace(plan, words=options.words or words)

    def move_classes(plan: Plan, steps: float) -> Plan:
        classes = max(1, min(MOST_CLASSES, round(plan.classes * _CLASSES_STEP**steps)))
        return replace(plan, classes=options.classes or classes)

    plan = move_words(plan, 1)
    while math.isinf(cost(plan)):
        if plan == (plan := move_words(plan, -2)):
            return plan, None
    has_room = not options.words and plan.words == len(ranking.ids)  # then no word of the whole text is left out
    # Each size is moved alone, so two cores can search at once.
    with one_blas_thread(), ThreadPoolExecutor(1) as thread:
        search = thread.submit(lowest_step, lambda steps: cost(move_classes(plan, steps)))
        word_steps = 0 if has_room else lowest_step(lambda steps: cost(move_words(plan, steps)))
    # More words and more classes might each fit alone, and together leave no room for tables. Then the words win.
    class_steps = max(0, search.result()) if word_steps > 0 else search.result()
    plan = replace(plan, words=MAX_WORDS) if has_room else move_words(plan, word_steps)
    return move_classes(plan, class_steps), min(perplexities)


def lowest_step(cost: Callable[[int], float]) -> float:
    """Walk from step 0 until a step either way would cost more, and interpolate there by a parabola."""
    costs, best = {0: cost(0)}, 0
    for _ in range(_MOST_STEPS):
        step = best - 1 if best + 1 in costs else best + 1
        if step not in costs:
            costs[step] = cost(step)
            best = min(costs, key=costs.__getitem__)
    left, right = (costs.get(best + side, math.inf) - costs[best] for side in (-1, 1))
    return best + (left - right) / (left + right) / 2 if 0 < left * right < math.inf else best
