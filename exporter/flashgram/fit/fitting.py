"""From a source to the image that predicts it best: choose the sizes on held-out text, then learn from all of it."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

from flashgram.fit.classes import one_blas_thread
from flashgram.fit.counts import TrigramCounts
from flashgram.fit.material import Material
from flashgram.fit.options import MAX_WORDS, MOST_CLASSES, FitOptions, Plan, first_plan
from flashgram.fit.single_fit import SingleFit, fit_within_budget
from flashgram.fit.sources import Source
from flashgram.fit.vocabulary import rank_words
from flashgram.reporting import Progress, silent
from flashgram.runtime.model import ImageModel
from flashgram.text.corpus.corpus import Corpus
from flashgram.text.corpus.tokenizer import Splitting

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
