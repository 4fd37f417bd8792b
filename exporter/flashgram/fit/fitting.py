"""From a source to the image that predicts it best: choose the sizes on held-out text, then learn from all of it."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from flashgram.fit.classes import MOST_CLASSES
from flashgram.fit.counts import TrigramCounts, count_corpus
from flashgram.fit.lexicon import lexicon_of
from flashgram.fit.material import LeftOut, Material, material_of
from flashgram.fit.options import LITTLE_TEXT, FitOptions, Plan, first_plan
from flashgram.fit.single_fit import QUICK, THOROUGH, SingleFit, fit_within_budget
from flashgram.fit.sources import Basis, Source
from flashgram.fit.vocabulary import MAX_WORDS, rank_words
from flashgram.image.contents import Contents
from flashgram.image.spelling import Codebook
from flashgram.reporting import Progress, silent
from flashgram.text.corpus.corpus import Corpus
from flashgram.text.corpus.tokenizer import Splitting

_MOST_STEPS = 4
_TIGHT_BUDGET = 1
"""Where a byte must gain so many nats, doubtful n-grams stay out whatever the discount."""

Move = Callable[[Plan, float], Plan]
"""Changes one size of a plan by a number of steps."""


@dataclass(frozen=True)
class Fitted:
    image: bytes
    plan: Plan | None
    held_out_perplexity: float | None
    """Adjusted, of the best model of the tuning, which had not seen that text. None if there was too little text."""
    left_out: LeftOut
    contents: Contents
    codebook: Codebook
    """What the image was packed from."""


def fit_tuned(source: Source, options: FitOptions, progress: Progress = silent, word_cost: float = 0) -> Fitted:
    """`word_cost` is what an unknown word costs the user besides its probability, in nats."""
    progress("Counting", 0, 1)
    counts, tuning, lexicon = source.counted(options)
    progress("Counting", 1, 1)
    plan, perplexity = source.first_plan(counts, options), None
    if tuning:
        training = material_of(tuning[0], lexicon, options.rare_words)
        word_cost *= lexicon.splitting is not Splitting.TOKENIZED  # such text is there to be scored, not typed
        plan, perplexity = _tuned(plan, training, tuning[1], options, word_cost, progress)
    progress("Fitting to all the text", 0, 1)
    material = material_of(counts, lexicon, options.rare_words)
    fit = fit_within_budget(material, plan, options, THOROUGH)
    progress("Fitting to all the text", 1, 1)
    if source.basis is Basis.WORD_LIST:
        perplexity = None  # it would be that of made-up text
    return Fitted(fit.image, fit.plan, perplexity, material.left_out(), fit.contents, fit.codebook)


def fit_untuned(corpus: Corpus, options: FitOptions) -> SingleFit:
    """One quick fit with the sizes that tuning would start from."""
    counts, lexicon = count_corpus(corpus), lexicon_of(corpus.spellings, corpus.splitting, options.keep)
    material = material_of(counts, lexicon, options.rare_words)
    return fit_within_budget(material, first_plan(counts, options), options, QUICK)


class _Trial(NamedTuple):
    cost: float
    """The perplexity with the cost of unknown words, or infinity if the plan does not fit."""
    perplexity: float
    is_full: bool
    multiplier: float


def _tuned(
    plan: Plan, training: Material, held_out: TrigramCounts, options: FitOptions, word_cost: float, progress: Progress
) -> tuple[Plan, float | None]:
    """The best plan with the sizes that `options` fix, and the adjusted perplexity of the best trial."""
    ranking, trials = rank_words(training, plan.words), dict[Plan, _Trial]()
    if not len(ranking.ids):
        return plan, None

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

    moves: list[Move] = [] if options.classes else [_fewer_classes]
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
    return best_plan(plan, moves, cost, progress), min(trials.values()).perplexity


def _fewer_classes(plan: Plan, steps: float) -> Plan:
    return replace(plan, classes=max(1, min(MOST_CLASSES, round(plan.classes / 1.7**steps))))


def best_plan(start: Plan, moves: Sequence[Move], cost: Callable[[Plan], float], progress: Progress) -> Plan:
    """A search for the lowest `cost`, which is slow and should remember its results.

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
