"""Choose a plan's sizes on held-out text: quick fits to a training part, scored on the rest."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple, TypeVar

from threadpoolctl import threadpool_limits

from flashgram.fit.classes import MOST_CLASSES
from flashgram.fit.counts import TrigramCounts
from flashgram.fit.material import Material
from flashgram.fit.options import FitOptions
from flashgram.fit.plan import LITTLE_TEXT, Plan
from flashgram.fit.single_fit import QUICK, SingleFit
from flashgram.fit.vocabulary import MAX_WORDS, rank_words
from flashgram.reporting import Progress
from flashgram.text.corpus.corpus import Corpus
from flashgram.text.corpus.split import sample_corpus, split_corpus
from flashgram.text.corpus.tokenizer import Splitting

TUNING_TOKENS = 3_000_000
HELD_OUT = 0.1
_MOST_STEPS = 4
_TIGHT_BUDGET = 1
"""Where a byte must gain so many nats, doubtful n-grams stay out whatever the discount."""

Sizes = TypeVar("Sizes")


def training_and_held_out(corpus: Corpus) -> tuple[Corpus, Corpus]:
    return split_corpus(sample_corpus(corpus, TUNING_TOKENS), HELD_OUT)


def best_sizes(
    start: Sizes, moves: Sequence[Callable[[Sizes, float], Sizes]], cost: Callable[[Sizes], float], progress: Progress
) -> Sizes:
    """Each of the `moves` changes one size by a number of steps. `cost` is slow, and should remember its results.

    Each size is moved alone, until a step either way would cost more. So two threads can try two sizes at once, and
    the result does not depend on which is done first.
    """
    walks = [{0: cost(start)} for _ in moves]
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(2) as threads:
        for done in range(_MOST_STEPS):
            progress("Tuning on held-out text", done, _MOST_STEPS)
            trials = []
            for move, costs in zip(moves, walks, strict=True):
                best = min(costs, key=costs.__getitem__)
                for step in [step for step in (best + 1, best - 1) if step not in costs][:1]:
                    trials.append((costs, step, threads.submit(cost, move(start, step))))
            for costs, step, trial in trials:
                costs[step] = trial.result()
    progress("Tuning on held-out text", _MOST_STEPS, _MOST_STEPS)
    for move, costs in zip(moves, walks, strict=True):
        start = move(start, _lowest_point(costs))
    return start


def _lowest_point(costs: dict[int, float]) -> float:
    """Where the parabola through the best step and its two neighbours is lowest, if both of them cost more."""
    best = min(costs, key=costs.__getitem__)
    left, right = (costs.get(best + side, math.inf) - costs[best] for side in (-1, 1))
    return best + (left - right) / (left + right) / 2 if 0 < left * right < math.inf else best


class _Trial(NamedTuple):
    cost: float
    """The perplexity with the cost of unknown words, or infinity if the plan does not fit."""
    perplexity: float
    is_full: bool
    multiplier: float


def tuned_plan(
    plan: Plan, training: Material, held_out: TrigramCounts, options: FitOptions, word_cost: float, progress: Progress
) -> tuple[Plan, float | None]:
    """The best plan that keeps the sizes which `options` give, and the adjusted perplexity of the best trial.

    `word_cost` is what an unknown word costs the user besides its probability, in nats.
    """
    ranking, trials = rank_words(training, plan.words), dict[Plan, _Trial]()
    if not len(ranking.ids):
        return plan, None
    if training.lexicon.splitting is Splitting.TOKENIZED:  # such text is there to be scored, not typed
        word_cost = 0

    def cost(plan: Plan) -> float:
        if plan not in trials:
            fit = SingleFit(training, ranking, plan, QUICK)
            perplexity = fit.adjusted_perplexity(held_out)
            total = perplexity * math.exp(word_cost * fit.unknown_share(held_out))
            is_full = fit.size >= 0.99 * plan.budget
            trials[plan] = _Trial(total if fit.size <= plan.budget else math.inf, perplexity, is_full, fit.multiplier)
        return trials[plan].cost

    def more_words(plan: Plan, steps: float) -> Plan:
        """A plan that takes every word of the training part takes every word of the whole text too."""
        words = min(plan.words, len(ranking.ids)) * 1.2**steps
        return replace(plan, words=MAX_WORDS if words >= len(ranking.ids) else max(1, int(words)))

    moves: list[Callable[[Plan, float], Plan]] = [] if options.classes else [_fewer_classes]
    if not options.words:
        plan = more_words(plan, 1)  # the best number mostly lies about a step above the typical one
        while math.isinf(cost(plan)) and plan.words > 1:
            plan = more_words(plan, -2)
        if trials[plan].is_full or plan.words < MAX_WORDS:  # with room to spare, no word is left out
            moves.insert(0, more_words)
    if math.isinf(cost(plan)):
        return plan, None
    if trials[plan].multiplier < _TIGHT_BUDGET and training.counts.occurrences.sum() >= LITTLE_TEXT:
        moves.append(lambda plan, steps: replace(plan, discount=plan.discount / 1.3**steps))
    return best_sizes(plan, moves, cost, progress), min(trials.values()).perplexity


def _fewer_classes(plan: Plan, steps: float) -> Plan:
    return replace(plan, classes=max(1, min(MOST_CLASSES, round(plan.classes / 1.7**steps))))
