"""Choose a plan's sizes on held-out text, by stepping along each in turn for as long as that gains."""

import math
from collections.abc import Callable
from dataclasses import replace

from flashgram.fit.classes import MOST_CLASSES
from flashgram.fit.counts import TrigramCounts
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
_WORTH_A_STEP = 0.999
_STAGE = "Tuning on held-out text"


def training_and_held_out(corpus: Corpus) -> tuple[Corpus, Corpus]:
    return split_corpus(sample_corpus(corpus, TUNING_TOKENS), HELD_OUT)


class Tuning:
    def __init__(
        self, training: Material, held_out: TrigramCounts, start: Plan, progress: Progress, unknown_word_cost: float
    ) -> None:
        self._training, self._held_out, self._progress = training, held_out, progress
        self._ranking = rank_words(training, start.words)
        self._outcomes: dict[Plan, tuple[float, int]] = {}
        self._perplexities: dict[Plan, float] = {}
        is_tokenized = training.lexicon.splitting is Splitting.TOKENIZED  # such text is there to be scored
        self._unknown_word_cost = 0 if is_tokenized else unknown_word_cost
        self.plan = start

    def run(self, words: bool, classes: bool, discount: bool) -> float | None:
        """Improve `plan`, in the respects named. Returns its adjusted perplexity, if it has one."""
        if not len(self._ranking.ids):
            return None
        if words:
            self.plan = self._with_words(1)
            while math.isinf(self._outcome(self.plan)[0]) and self.plan.words > 1:
                self.plan = self._with_words(2 / 3)
            if self._is_full() or self.plan.words < MAX_WORDS:  # with room to spare, no word is left out
                self._climb(self._with_words, 1 / 1.2)
        if classes:
            self._climb(self._with_classes, 1 / 1.4)
        if discount:
            self._climb(lambda factor: replace(self.plan, discount=self.plan.discount * factor), 1 / 1.3)
        if discount and not self._is_full():
            self._climb(lambda factor: replace(self.plan, least_price=self.plan.least_price * factor), 1 / 3)
        cost, _ = self._outcome(self.plan)
        self._progress(_STAGE, _TRIALS, _TRIALS)
        return self._perplexities[self.plan] if math.isfinite(cost) else None

    def _is_full(self) -> bool:
        return self._outcome(self.plan)[1] >= 0.99 * self.plan.budget

    def _climb(self, step: Callable[[float], Plan], factor: float) -> None:
        start = self.plan
        for direction in (factor, 1 / factor):
            while len(self._outcomes) < _TRIALS:
                if self._outcome(neighbour := step(direction))[0] >= _WORTH_A_STEP * self._outcome(self.plan)[0]:
                    break
                self.plan = neighbour
            if self.plan != start:
                return

    def _with_words(self, factor: float) -> Plan:
        """A plan that takes every word of the training part takes every word of the whole text too."""
        ranked = len(self._ranking.ids)
        words = min(self.plan.words, ranked) * factor
        return replace(self.plan, words=MAX_WORDS if words >= ranked else max(1, int(words)))

    def _with_classes(self, factor: float) -> Plan:
        return replace(self.plan, classes=max(1, min(MOST_CLASSES, round(self.plan.classes * factor))))

    def _outcome(self, plan: Plan) -> tuple[float, int]:
        """The adjusted perplexity with the cost of unknown words, infinite if the plan does not fit; and its size."""
        if plan not in self._outcomes:
            self._progress(_STAGE, min(len(self._outcomes), _TRIALS), _TRIALS)
            trial = SingleFit(self._training, self._ranking, plan, QUICK)
            self._perplexities[plan] = trial.adjusted_perplexity(self._held_out)
            cost = self._perplexities[plan] * math.exp(self._unknown_word_cost * trial.unknown_share(self._held_out))
            self._outcomes[plan] = cost if len(trial.image) <= plan.budget else math.inf, len(trial.image)
        return self._outcomes[plan]
