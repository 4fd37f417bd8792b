"""Whole sentences from a full model: the best of several, by how much their contexts call for their words."""

import math
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Floats
from flashgram.generation import Sampling
from flashgram.lab.sampling import choose
from flashgram.runtime.reference.writing.draft import LONGEST_SENTENCE
from flashgram.runtime.reference.writing.sentences import DEFAULT_TRIES
from flashgram.text.corpus.corpus import END, FIRST_WORD
from flashgram.text.corpus.prose import Role, needs_stop

_ATTEMPTS_A_TRY = 40
_FITTING_GAIN = 3  # bits; a context that favours the wanted word so much gets it at once
_LAST_PLACE = 8  # for the wanted word, if no context has favoured it before

Distribution = Callable[[list[int]], Floats]
"""The next word's probabilities, after the prompt and these words."""


class SentenceWriter:
    def __init__(self, after: Distribution, unigrams: Floats, roles: NDArray[np.int64]) -> None:
        self._after, self._unigrams = after, unigrams
        self._is_stop, self._is_punctuation, self._is_muted = (
            roles & role > 0 for role in (Role.STOP, Role.PUNCTUATION, Role.MUTED)
        )
        self._needs_stop = needs_stop(unigrams[FIRST_WORD:][self._is_stop[FIRST_WORD:]].sum(), unigrams[END])

    def best(
        self, sampling: Sampling, about: int | None, fits: Callable[[list[int]], bool], random: np.random.Generator
    ) -> list[int]:
        tries = sampling.tries or 1
        attempts = (
            self._try(sampling, about, fits, random) for _ in range(_ATTEMPTS_A_TRY * max(tries, DEFAULT_TRIES))
        )
        whole: Iterator[tuple[float, list[int]]] = filter(None, attempts)
        if not (candidates := list(islice(whole, tries))):
            raise sampling.no_sentence_fits()
        return max(candidates)[1]

    def _try(
        self, sampling: Sampling, about: int | None, fits: Callable[[list[int]], bool], random: np.random.Generator
    ) -> tuple[float, list[int]] | None:
        words: list[int] = []
        score, place = 0.0, random.integers(_LAST_PLACE)
        while len(words) < LONGEST_SENTENCE and fits(words):
            probabilities = self._after(words)
            if (
                about
                and about not in words
                and (len(words) == place or self._gain(probabilities, about) >= _FITTING_GAIN)
            ):
                word = about
            elif (allowed := probabilities * self._may_follow(words)).any():
                word = choose(allowed, sampling, random)
            else:
                return None
            if word != END:
                score += self._gain(probabilities, word)
                words.append(word)
            if word == END or (self._needs_stop and self._is_stop[word]):
                return (score / len(words), words) if fits(words) and about in (None, *words) else None
        return None

    def _may_follow(self, words: list[int]) -> NDArray[np.bool_]:
        allowed = ~self._is_muted & ~(self._is_punctuation & (not words or self._is_punctuation[words[-1]]))
        allowed[END] = bool(words) and not self._needs_stop
        return np.asarray(allowed)

    def _gain(self, probabilities: Floats, word: int) -> float:
        """Pointwise mutual information, in bits."""
        return math.log2(max(probabilities[word], 1e-12) / self._unigrams[word])
