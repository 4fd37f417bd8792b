"""Write with a full model: choose a word from a distribution, and write lines or whole sentences that way."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from flashgram.fit.arrays import Floats, Ints
from flashgram.lab.counts import UNSEEN
from flashgram.lab.smoothing import Smoother, State
from flashgram.model import Sampling
from flashgram.runtime.reference.writing.draft import LONGEST_SENTENCE
from flashgram.runtime.reference.writing.sentences import DEFAULT_TRIES
from flashgram.text.corpus.corpus import END, FIRST_WORD, UNKNOWN
from flashgram.text.corpus.prose import Role, needs_stop

_BLOCK = 256
_ATTEMPTS_A_TRY = 40
_FITS = 8  # the word of --about is written as soon as a context makes it so many times as likely as usual
_LAST_PLACE = 8  # failing that, it is written at a random place before this one


def likeliest(probabilities: Floats, count: int) -> Ints:
    """The ids of up to `count` possible outcomes, the likeliest first; of equals, the lowest id."""
    least = np.partition(probabilities, -count)[-count] if 0 < count < len(probabilities) else 0
    candidates = np.flatnonzero((probabilities >= least) & (probabilities > 0))
    return candidates[np.argsort(-probabilities[candidates].astype(float), kind="stable")[:count]]


def choose(weights: Floats, sampling: Sampling, random: Generator) -> int:
    """Draw in proportion to P ** (1 / temperature), among the top k."""
    if sampling.temperature == 0:
        return int(weights.argmax())
    ids = likeliest(weights, sampling.top_k) if sampling.top_k else None
    weights = weights if ids is None else weights[ids]
    if sampling.temperature != 1:  # scaled first, so that a low temperature cannot round every weight to zero
        weights = (weights / weights.max()) ** (1 / sampling.temperature)
    place = _draw(weights, random)
    return place if ids is None else int(ids[place])


def _draw(weights: Floats, random: Generator) -> int:
    """A block first, then a word in it: a running sum over the whole vocabulary takes ten times as long."""
    start = 0
    if len(weights) > _BLOCK:
        start = _BLOCK * _draw(np.add.reduceat(weights, np.arange(0, len(weights), _BLOCK)), random)
    running = weights[start : start + _BLOCK].cumsum()
    return start + int(running.searchsorted((1 - random.random()) * running[-1]))


def _writable(smoother: Smoother, state: State) -> Floats:
    """Where maximum likelihood has nothing to write, it forgets the oldest word until it has."""
    probabilities = smoother.distribution(state)
    probabilities[UNKNOWN] = 0
    return probabilities if probabilities.max() > 0 else _writable(smoother, state[:-1])


def write_line(smoother: Smoother, state: State, sampling: Sampling, random: Generator) -> tuple[list[int], bool, int]:
    """The words, whether the line ended, and the period of the cycle that greedy decoding fell into."""
    words: list[int] = []
    visited: dict[State, int] = {}
    while len(words) < sampling.length:
        if sampling.temperature == 0:
            # What the text never held has no bearing on the future, so a cycle shows on its first round.
            first_visit = visited.setdefault(tuple(id_ for id_ in state if id_ != UNSEEN), len(words))
            if first_visit < len(words):
                return words, False, len(words) - first_visit
        if (word := choose(_writable(smoother, state), sampling, random)) == END:
            return words, True, 0
        words.append(word)
        state = smoother.advance(state, word)
    return words, False, 0


def sentences(
    smoother: Smoother,
    start: State,
    roles: Ints,
    about: int | None,
    fits: Callable[[list[int]], bool],
    sampling: Sampling,
    random: Generator,
) -> Iterator[tuple[float, list[int]]]:
    """Whole sentences that fit and hold the word `about`, each with its words' mean pointwise mutual information."""
    is_stop, is_punctuation, is_muted = (roles & role > 0 for role in (Role.STOP, Role.PUNCTUATION, Role.MUTED))
    unigrams = smoother.counts.tables[1].counts + 0.5
    unigrams /= unigrams.sum()
    must_stop = needs_stop(unigrams[FIRST_WORD:][is_stop[FIRST_WORD:]].sum(), unigrams[END])
    for _ in range(_ATTEMPTS_A_TRY * max(sampling.tries or 1, DEFAULT_TRIES)):
        state, words, bits, place = start, list[int](), 0.0, random.integers(_LAST_PLACE)
        while len(words) < LONGEST_SENTENCE and fits(words):
            probabilities, missing = _writable(smoother, state), None if about in words else about
            allowed = ~is_muted & ~(is_punctuation & (not words or is_punctuation[words[-1]]))
            allowed[END] = bool(words) and not must_stop
            if missing and (len(words) == place or probabilities[missing] >= _FITS * unigrams[missing]):
                word = missing
            elif (weights := probabilities * allowed).any():
                word = choose(weights, sampling, random)
            else:
                break
            if word != END:
                bits += math.log2(max(probabilities[word], 1e-12) / unigrams[word])
                words.append(word)
                state = smoother.advance(state, word)
            if word == END or (must_stop and is_stop[word]):
                if fits(words) and about in (None, *words):
                    yield bits / len(words), words
                break
