"""A word that a text holds only once may be a secret that no pattern knows, so no model on a board stores it."""

import numpy as np
from numpy.typing import NDArray

from flashgram.text.corpus.tokenizer import Splitting


def least_occurrences(splitting: Splitting, rare_words: bool) -> int:
    """How often a word must occur to be stored. `rare_words` lifts the rule."""
    return 1 if rare_words or splitting is Splitting.TOKENIZED else 2


def seen_too_seldom(occurrences: NDArray[np.number], least: int) -> NDArray[np.bool_]:
    return np.asarray((occurrences > 0) & (occurrences < least))
