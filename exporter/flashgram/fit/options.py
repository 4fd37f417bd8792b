"""What a fit is asked for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from flashgram.errors import FlashgramError
from flashgram.fit.classes import MOST_CLASSES
from flashgram.fit.vocabulary import MAX_WORDS
from flashgram.image.layout import MAX_IMAGE_BYTES
from flashgram.image.purpose import PurposeName

MIN_BUDGET = 1000
LONGEST_PHRASE = 6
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
    """Whether a word that the text holds only once may be stored."""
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
