"""Choose a word from a distribution, and write whole sentences that way."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Floats
from flashgram.lab.counts import Integers
from flashgram.model import Sampling
from flashgram.runtime.reference.writing.draft import LONGEST_SENTENCE
from flashgram.runtime.reference.writing.sentences import DEFAULT_TRIES
from flashgram.text.corpus.corpus import END, FIRST_WORD
from flashgram.text.corpus.prose import Role, needs_stop

_BLOCK = 256
_ATTEMPTS_A_TRY = 40
_FITS = 8  # a context that makes the wanted word so many times as likely gets it at once
_LAST_PLACE = 8  # for the wanted word, if no context has favoured it before


def likeliest(probabilities: Floats, count: int) -> NDArray[np.intp]:
    """The ids of up to `count` possible outcomes, the likeliest first; of equals, the lowest id."""
    least = np.partition(probabilities, -count)[-count] if 0 < count < len(probabilities) else 0
    candidates = np.flatnonzero((probabilities >= least) & (probabilities > 0))
    return candidates[np.argsort(-probabilities[candidates], kind="stable")[:count]]


def choose(probabilities: Floats, sampling: Sampling, random: np.random.Generator) -> int:
    """Draw in proportion to P ** (1 / temperature), among the top k."""
    if sampling.temperature == 0:
        return int(probabilities.argmax())
    if sampling.top_k:
        ids = likeliest(probabilities, sampling.top_k)
        return int(ids[_draw(_heat(probabilities[ids], sampling.temperature), random)])
    return _draw(_heat(probabilities, sampling.temperature), random)


def _heat(probabilities: Floats, temperature: float) -> Floats:
    # Scaled first, so that a low temperature cannot round every weight to zero.
    return probabilities if temperature == 1 else (probabilities / probabilities.max()) ** (1 / temperature)


def _draw(weights: Floats, random: np.random.Generator) -> int:
    """A block first, then a word in it: a running sum over the whole vocabulary takes ten times as long."""
    start = 0
    if len(weights) > _BLOCK:
        start = _BLOCK * _draw(np.add.reduceat(weights, np.arange(0, len(weights), _BLOCK)), random)
    running = weights[start : start + _BLOCK].cumsum()
    return start + int(running.searchsorted((1 - random.random()) * running[-1]))


def sentences(
    after: Callable[[list[int]], Floats],
    unigrams: Floats,
    roles: Integers,
    about: int | None,
    fits: Callable[[list[int]], bool],
    sampling: Sampling,
    random: np.random.Generator,
) -> Iterator[tuple[float, list[int]]]:
    """Whole sentences that fit and hold the word `about`, each with its words' mean pointwise mutual information.

    `after` gives the next word's probabilities after some words. It gives up after some attempts for each try.
    """
    is_stop, is_punctuation, is_muted = (roles & role > 0 for role in (Role.STOP, Role.PUNCTUATION, Role.MUTED))
    must_stop = needs_stop(unigrams[FIRST_WORD:][is_stop[FIRST_WORD:]].sum(), unigrams[END])
    for _ in range(_ATTEMPTS_A_TRY * max(sampling.tries or 1, DEFAULT_TRIES)):
        words, bits, place = list[int](), 0.0, random.integers(_LAST_PLACE)
        while len(words) < LONGEST_SENTENCE and fits(words):
            probabilities = after(words)
            allowed = ~is_muted & ~(is_punctuation & (not words or is_punctuation[words[-1]]))
            allowed[END] = bool(words) and not must_stop
            if (
                about
                and about not in words
                and (len(words) == place or probabilities[about] >= _FITS * unigrams[about])
            ):
                word = about
            elif (weights := probabilities * allowed).any():
                word = choose(weights, sampling, random)
            else:
                break
            if word != END:
                bits += math.log2(max(probabilities[word], 1e-12) / unigrams[word])
                words.append(word)
            if word == END or (must_stop and is_stop[word]):
                if fits(words) and about in (None, *words):
                    yield bits / len(words), words
                break
