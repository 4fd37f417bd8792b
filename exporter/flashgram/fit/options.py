"""What a fit is asked for, and the plan of sizes that follows from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from flashgram.fit.counts import TrigramCounts
from flashgram.image.layout import MAX_CLASSES, MAX_IMAGE_BYTES, PurposeName
from flashgram.reporting import FlashgramError
from flashgram.text.corpus import FIRST_WORD

MIN_BUDGET = 1000
MOST_CLASSES = MAX_CLASSES - FIRST_WORD
MAX_WORDS = 50_000
"""What 255 classes of 255 words hold with room to move."""
LONGEST_PHRASE = 6
LITTLE_TEXT = 5000
"""Tokens. Nearly every n-gram of a smaller text occurs once."""
_WORDS_A_CLASS = 70
_TYPICAL_WORD_BYTES = 3.6
_MOST_KEPT_WORDS = 10_000


@dataclass(frozen=True)
class FitOptions:
    """A size left at None is chosen by the fit."""

    budget: int
    order: int = 3
    top_k: int | None = None
    words: int | None = None
    classes: int | None = None
    purpose: PurposeName = PurposeName.TYPING
    keep: Sequence[str] = ()
    """Words that the model always holds, spelled as given. An entry of several words is a phrase that it suggests."""
    weights: Sequence[float] = ()
    """Each source's share. Without them, each token counts alike."""
    rare_words: bool = False
    """Whether what the text says only once may be stored."""
    longest_phrase: int = LONGEST_PHRASE
    """The most words in a stored phrase of a model for writing. 1 stores none."""

    def __post_init__(self) -> None:
        limits = {
            "--budget": (self.budget, MIN_BUDGET, MAX_IMAGE_BYTES),
            "--order": (self.order, 2, 3),
            "--top-k": (self.top_k, 1, 255),
            "--vocab": (self.words, 1, MAX_WORDS),
            "--classes": (self.classes, 1, MOST_CLASSES),
            "--longest-phrase": (self.longest_phrase, 1, LONGEST_PHRASE),
        }
        for name, (value, least, most) in limits.items():
            if value is not None and not least <= value <= most:
                problem = "small" if value < least else "large"
                raise FlashgramError(f"{name} {value} is too {problem}. Give a number from {least} to {most}.")
        if not all(0 < share < math.inf for share in self.weights):
            raise FlashgramError("--weights takes numbers above 0, one for each source, as in 70,30.")
        if len(self.keep) > _MOST_KEPT_WORDS:
            raise FlashgramError(f"--keep takes at most {_MOST_KEPT_WORDS:,} words. Give a longer list as a source.")


@dataclass(frozen=True)
class Plan:
    """The sizes of one fit. Those that `options` leave open are filled in, and the budget may be a part of theirs."""

    options: FitOptions = field(compare=False)
    budget: int
    words: int
    classes: int
    discount: float = 1.45
    """How many occurrences are taken off the count of each n-gram, and left to the level below."""
    least_multiplier: float = 0.03
    """An entry that gains fewer nats a byte is not kept, however much room is left."""


def first_plan(counts: TrigramCounts, options: FitOptions) -> Plan:
    """A first guess. There are only as many classes as the budget can pay tables for, and as the text can fill."""
    words, tokens = options.words or typical_size(options.budget), float(counts.count.sum())
    repetition = float(counts.occurrences.mean())
    classes = min(0.55 * options.budget**0.5, options.budget / 100, tokens**0.5 * repetition / 10)
    stored = min(words, int(np.count_nonzero(np.bincount(counts.w))))
    classes = np.clip(max(classes, stored / _WORDS_A_CLASS), 2, MOST_CLASSES)
    plan = Plan(options, options.budget, words, options.classes or int(classes))
    # The usual discount would take all of a little text away.
    return replace(plan, discount=0.3, least_multiplier=0.005) if counts.occurrences.sum() < LITTLE_TEXT else plan


def typical_size(budget: int) -> int:
    """Where the search for a vocabulary starts. Spelling earns up to half of a small budget and less of a large one."""
    share = min(0.5, 0.43 * (budget / 25_000) ** -0.3)
    return max(1, min(MAX_WORDS, int((budget - min(1500, budget / 2)) * share / _TYPICAL_WORD_BYTES)))
