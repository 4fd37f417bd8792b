"""Tell the words of two languages apart, with no knowledge of either."""

import numpy as np

from flashgram.fit.arrays import Floats, Ints
from flashgram.image.layout import FIRST_LANGUAGE, SECOND_LANGUAGE
from flashgram.purposes.writing.sentence_text import line_lengths
from flashgram.text.corpus.corpus import Corpus

_ROUNDS = 3
_COMMONEST_WORDS = 1000
_AVOIDANCE = 10
_LEAST_SHARE = 0.01
_MOST_OVERLAP = 0.4
"""Of two languages' word frequencies, by Bhattacharyya's measure. Two topics in one language share its small words."""
_OWN_USE = 0.85
"""A word belongs to a language that would have so much of its use, if both had as much text."""


def language_roles(corpus: Corpus) -> dict[int, int]:
    """By id, the role bit of each word that belongs to one language; none if the text has only one.

    Expectation maximization fits two sets of word frequencies, so that each line is likely under one of them.
    """
    lengths = line_lengths(corpus.tokens)
    is_word = np.array([word[:1].isalpha() for word in corpus.words])[corpus.tokens]
    words, lines = corpus.tokens[is_word], np.repeat(np.arange(len(lengths)), lengths)[is_word]
    if not len(words):
        return {}
    frequency = np.bincount(words, minlength=len(corpus.words))
    is_common = frequency >= np.sort(frequency)[-_COMMONEST_WORDS:][0]
    # It starts from the lines with the commonest word, and those with the word that most avoids that one.
    in_first: Floats = np.isin(np.arange(len(lengths)), lines[words == frequency.argmax()]) * 1.0
    avoidance = frequency * in_first[lines].mean() - _AVOIDANCE * np.bincount(words, in_first[lines], len(frequency))
    in_second = np.isin(np.arange(len(lengths)), lines[words == avoidance.argmax()]) * 1.0
    for _ in range(_ROUNDS):
        first, second = (_frequencies(words, side[lines], is_common) for side in (in_first, in_second))
        log_odds = np.bincount(lines, (np.log(first / second) * is_common)[words], len(lengths))
        log_odds += np.log((in_first.sum() + 1) / (in_second.sum() + 1))
        in_first = 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
        in_second = 1 - in_first
    share = in_first[lines].mean()
    if min(share, 1 - share) < _LEAST_SHARE or np.sqrt(first * second)[is_common].sum() > _MOST_OVERLAP:
        return {}
    return _roles_by_use(words, in_first[lines])


def _roles_by_use(words: Ints, in_first: Floats) -> dict[int, int]:
    first, second = (np.bincount(words, side) / side.sum() for side in (in_first, 1 - in_first))
    both = first + second
    bits = np.where(first >= _OWN_USE * both, FIRST_LANGUAGE, np.where(second >= _OWN_USE * both, SECOND_LANGUAGE, 0))
    return {word: int(bits[word]) for word in np.flatnonzero(bits * both).tolist()}


def _frequencies(words: Ints, weights: Floats, is_common: Floats) -> Floats:
    counts = np.bincount(words, weights, len(is_common)) + 0.1
    return np.asarray(counts / counts[is_common].sum())
