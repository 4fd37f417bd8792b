"""How much of what a model writes is copied from its text."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from flashgram.text.corpus.corpus import END, FIRST_WORD, Corpus
from flashgram.text.privacy.rare_words import run_hashes

SPAN = 8
_BATCH = 1 << 16

Lines = Sequence[Sequence[str]]


def copy_rate(corpus: Corpus, lines: Lines) -> float:
    """The share of the lines' spans that the corpus holds. If no line is as long as a span, that of whole lines."""
    spans = copied_spans(corpus, lines)
    if count := sum(map(len, spans)):
        return sum(int(line.sum()) for line in spans) / count
    ends = np.flatnonzero(corpus.tokens == END).tolist()
    originals = {corpus.tokens[start + 1 : end].tobytes() for start, end in pairwise([-1, *ends])}
    return sum(ids.tobytes() in originals for ids in _ids(corpus, lines)) / max(1, len(lines))


def copied_spans(corpus: Corpus, lines: Lines) -> list[NDArray[np.bool_]]:
    """For each line, whether the span that starts at each word is in the corpus. Words are as in `corpus.words`."""
    hashes = run_hashes(np.array([id_ for line in _ids(corpus, lines) for id_ in (*line, END)], np.int32), SPAN)
    wanted, places = np.unique(hashes, return_inverse=True)
    is_found = np.zeros(len(wanted), np.bool_)
    for start in range(0, len(corpus.tokens), _BATCH):
        found = np.sort(run_hashes(corpus.tokens[start : start + _BATCH + SPAN], SPAN)[SPAN - 1 :])
        is_found |= found.searchsorted(wanted) < found.searchsorted(wanted, "right")
    ends = np.cumsum([len(line) + 1 for line in lines], dtype=np.int64)
    return [is_found[line[SPAN - 1 : -1]] for line in np.split(places, ends)[:-1]]


def _ids(corpus: Corpus, lines: Lines) -> list[NDArray[np.int32]]:
    """A word that the corpus lacks takes an id that no token has."""
    ids = {word: id_ for id_, word in enumerate(corpus.words[FIRST_WORD:], FIRST_WORD)}
    return [np.array([ids.get(word, len(corpus.words)) for word in line], np.int32) for line in lines]
