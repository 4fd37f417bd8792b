"""What a fit gives back."""

from dataclasses import dataclass, replace

import numpy as np

from flashgram.fit.arrays import Floats
from flashgram.fit.lexicon import Lexicon, is_too_long
from flashgram.fit.plan import Plan
from flashgram.fit.single_fit import SingleFit
from flashgram.fit.vocabulary import MAX_WORDS
from flashgram.image.contents import Contents
from flashgram.image.spelling import Codebook
from flashgram.text.corpus.corpus import FIRST_WORD
from flashgram.text.privacy.rare_words import seen_too_seldom


@dataclass(frozen=True)
class LeftOut:
    """What was not stored, whatever the budget."""

    seen_once: int
    seen_once_share: float
    """Of the text's tokens."""
    too_long: list[str]
    """Those that could have been stored otherwise, commonest first."""
    private_pairs_share: float = 0
    """Of the text's pairs of neighbouring tokens, those that only one note holds."""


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

    @classmethod
    def of(cls, fit: SingleFit, held_out_perplexity: float | None, left_out: LeftOut) -> "Fitted":
        left_out = replace(left_out, private_pairs_share=fit.material.private_pairs_share())
        return cls(fit.image, fit.plan, held_out_perplexity, left_out, fit.contents, fit.codebook)


def left_out_of(occurrences: Floats, lexicon: Lexicon, least: int) -> LeftOut:
    """`occurrences` are by id."""
    tokens, occurrences = float(occurrences.sum()), occurrences.copy()
    occurrences[[*range(FIRST_WORD), *lexicon.kept]] = 0
    seen_once = int(seen_too_seldom(occurrences, least).sum())
    storable = np.argsort(-occurrences, kind="stable")[: np.count_nonzero(occurrences >= least)][:MAX_WORDS]
    too_long = [word for word in map(lexicon.spellings.__getitem__, storable.tolist()) if is_too_long(word)]
    return LeftOut(seen_once, seen_once / tokens, too_long)
