"""From a source to the image that predicts it best: choose the sizes on held-out text, then learn from all of it."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

from threadpoolctl import threadpool_limits

from flashgram.fit.counts import TrigramCounts
from flashgram.fit.material import Material
from flashgram.fit.options import MAX_WORDS, MOST_CLASSES, FitOptions, Plan, first_plan
from flashgram.fit.single_fit import SingleFit, fit_within_budget
from flashgram.fit.sources import Source, TextSource
from flashgram.fit.vocabulary import rank_words
from flashgram.reporting import Progress, silent
from flashgram.text.corpus.corpus import Corpus
from flashgram.text.corpus.tokenizer import Splitting

_MOST_STEPS = 4
_WORDS_STEP, _CLASSES_STEP = 1.2, 1 / 1.7
"""One step of the search multiplies a size by so much. The best sizes mostly lie in these directions."""
_SPELLING_COST = 7
"""Nats. A typist or a packer has to spell an unknown word out, so it costs more than its perplexity says."""


def fit_tuned(source: Source, options: FitOptions, progress: Progress = silent) -> tuple[SingleFit, float | None]:
    """The fit, and the adjusted perplexity of the best trial on held-out text, if there is any."""
    progress("Fitting", 0, 3)
    with ThreadPoolExecutor(1) as thread:
        held_out, material = thread.submit(source.held_out, options), source.material(options)
    progress("Fitting", 1, 3)
    plan, perplexity = source.first_plan(material, options), None
    if parts := held_out.result():
        plan, perplexity = _tuned(plan, *parts, options)
    progress("Fitting", 2, 3)
    fit = fit_within_budget(material, plan, options)
    progress("Fitting", 3, 3)
    return fit, perplexity


def fit_untuned(corpus: Corpus, options: FitOptions) -> SingleFit:
    """One quick fit with the sizes that tuning would start from."""
    material = TextSource(corpus).material(options)
    return fit_within_budget(material, first_plan(material.counts, options), options, quick=True)


def _tuned(plan: Plan, training: Material, test: TrigramCounts, options: FitOptions) -> tuple[Plan, float | None]:
    """The plan with the best numbers of words and classes. Those that `options` fix stay as they are."""
    ranking, perplexities = rank_words(training, plan.words), list[float]()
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
        """A plan that takes every word of the training part takes every word of the whole text too."""
        words = min(plan.words, len(ranking.ids)) * _WORDS_STEP**steps
        return replace(plan, words=options.words or (MAX_WORDS if words >= len(ranking.ids) else max(1, int(words))))

    def move_classes(plan: Plan, steps: float) -> Plan:
        classes = max(1, min(MOST_CLASSES, round(plan.classes * _CLASSES_STEP**steps)))
        return replace(plan, classes=options.classes or classes)

    plan = move_words(plan, 1)
    while math.isinf(cost(plan)):
        if plan == (plan := move_words(plan, -2)):
            return plan, None
    # Each size is moved alone, so two cores can search at once.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(1) as thread:
        class_steps = thread.submit(lowest_step, lambda steps: cost(move_classes(plan, steps)))
        word_steps = lowest_step(lambda steps: cost(move_words(plan, steps))) if plan.words < MAX_WORDS else 0
    return move_classes(move_words(plan, word_steps), class_steps.result()), min(perplexities)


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
