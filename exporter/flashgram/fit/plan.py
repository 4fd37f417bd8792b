"""Every size and setting of one fit."""

from dataclasses import dataclass, replace

import numpy as np

from flashgram.fit.classes import MOST_CLASSES
from flashgram.fit.counts import TrigramCounts
from flashgram.fit.options import FitOptions
from flashgram.fit.vocabulary import typical_size
from flashgram.image.levels import Level
from flashgram.image.purpose import PurposeName

LITTLE_TEXT = 5000
"""Tokens. Nearly every n-gram of a smaller text occurs once."""
_WORDS_A_CLASS = 70


@dataclass(frozen=True)
class Plan:
    budget: int
    words: int
    classes: int
    top_k: int
    levels: tuple[Level, ...]
    purpose: PurposeName
    discount: float = 1.2
    least_multiplier: float = 0.1
    """An entry that gains fewer nats a byte is not kept, however much room is left."""


def first_plan(counts: TrigramCounts, options: FitOptions) -> Plan:
    """The budget must pay for the classes' tables, and the text must fill them, as a repetitive one sooner does."""
    words, tokens = options.words or typical_size(options.budget), float(counts.count.sum())
    repetition = float(counts.occurrences.mean())
    classes = min(0.55 * options.budget**0.5, options.budget / 100, tokens**0.5 * repetition / 10)
    classes = np.clip(max(classes, min(words, len(np.unique(counts.w))) / _WORDS_A_CLASS), 2, MOST_CLASSES)
    return Plan(
        budget=options.budget,
        words=words,
        classes=options.classes or int(classes),
        top_k=options.top_k or Level.WORDS_AFTER_WORD.most_entries,
        levels=tuple(level for level in Level if level.order <= options.order),
        purpose=options.purpose,
    )


def for_little_text(plan: Plan) -> Plan:
    """Nearly all of it occurs once, and a model that discounts that away writes no sentence."""
    return replace(plan, discount=0.4, least_multiplier=0.005)
