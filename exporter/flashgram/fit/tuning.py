"""Choose a plan's sizes on held-out text: quick fits to a training part, scored on the rest."""

import math
from dataclasses import replace
from typing import NamedTuple

from flashgram.fit.classes import MOST_CLASSES
from flashgram.fit.counts import TrigramCounts
from flashgram.fit.hill_climbing import HillClimber
from flashgram.fit.material import Material
from flashgram.fit.plan import Plan
from flashgram.fit.single_fit import QUICK, SingleFit
from flashgram.fit.vocabulary import MAX_WORDS, rank_words
from flashgram.progress import Progress
from flashgram.text.corpus.corpus import Corpus
from flashgram.text.corpus.split import sample_corpus, split_corpus
from flashgram.text.corpus.tokenizer import Splitting

TUNING_TOKENS = 3_000_000
HELD_OUT = 0.1
_TRIALS = 9
_TIGHT_BUDGET = 1
"""Where a byte must gain so many nats, doubtful n-grams stay out whatever the discount."""
_STAGE = "Tuning on held-out text"


def training_and_held_out(corpus: Corpus) -> tuple[Corpus, Corpus]:
    return split_corpus(sample_corpus(corpus, TUNING_TOKENS), HELD_OUT)


class _Outcome(NamedTuple):
    perplexity: float
    is_full: bool
    multiplier: float


class Tuning:
    def __init__(
        self, training: Material, held_out: TrigramCounts, start: Plan, progress: Progress, unknown_word_cost: float
    ) -> None:
        self._training, self._held_out, self._progress = training, held_out, progress
        self._ranking = rank_words(training, start.words)
        is_tokenized = training.lexicon.splitting is Splitting.TOKENIZED  # such text is there to be scored
        self._unknown_word_cost = 0 if is_tokenized else unknown_word_cost
        self._search = HillClimber(start, self._trial, _TRIALS)
        self._outcomes: dict[Plan, _Outcome] = {}

    def run(self, words: bool, classes: bool, discount: bool) -> tuple[Plan, float | None]:
        """The best plan, in the respects named, and its adjusted perplexity, if it has one."""
        search = self._search
        if not len(self._ranking.ids):
            return search.best, None
        if words:
            search.best = self._with_words(search.best, 1)
            while math.isinf(search.cost(search.best)) and search.best.words > 1:
                search.best = self._with_words(search.best, 2 / 3)
            if self._best().is_full or search.best.words < MAX_WORDS:  # with room to spare, no word is left out
                search.climb(self._with_words, 1.2)
        if classes:
            search.climb(_with_classes, 1 / 1.7)
        if discount and self._best().multiplier < _TIGHT_BUDGET:
            search.climb(lambda plan, factor: replace(plan, discount=plan.discount * factor), 1 / 1.3)
        if discount and not self._best().is_full:
            search.climb(lambda plan, factor: replace(plan, least_multiplier=plan.least_multiplier * factor), 1 / 3)
        fits = math.isfinite(search.cost(search.best))
        self._progress(_STAGE, _TRIALS, _TRIALS)
        return search.best, self._best().perplexity if fits else None

    def _trial(self, plan: Plan) -> float:
        """The adjusted perplexity with the cost of unknown words; infinite if the plan does not fit."""
        self._progress(_STAGE, min(len(self._search.costs), _TRIALS), _TRIALS)
        fit = SingleFit(self._training, self._ranking, plan, QUICK)
        perplexity = fit.adjusted_perplexity(self._held_out)
        self._outcomes[plan] = _Outcome(perplexity, fit.size >= 0.99 * plan.budget, fit.multiplier)
        if fit.size > plan.budget:
            return math.inf
        return perplexity * math.exp(self._unknown_word_cost * fit.unknown_share(self._held_out))

    def _best(self) -> _Outcome:
        self._search.cost(self._search.best)  # it may not have been tried yet
        return self._outcomes[self._search.best]

    def _with_words(self, plan: Plan, factor: float) -> Plan:
        """A plan that takes every word of the training part takes every word of the whole text too."""
        ranked = len(self._ranking.ids)
        words = min(plan.words, ranked) * factor
        return replace(plan, words=MAX_WORDS if words >= ranked else max(1, int(words)))


def _with_classes(plan: Plan, factor: float) -> Plan:
    return replace(plan, classes=max(1, min(MOST_CLASSES, round(plan.classes * factor))))
