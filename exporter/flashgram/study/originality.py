"""How much of what a model writes is copied from its text."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from flashgram.corpus.corpus import END, FIRST_WORD, Corpus

SPAN = 8
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_BITS = 22
_BATCH = 1 << 16


def copy_rate(corpus: Corpus, lines: Sequence[Sequence[str]], span: int = SPAN) -> float:
    """The share of the lines' spans that some line of the corpus holds; 0 if no line is that long."""
    return share_copied(copied_spans(corpus, lines, span))


def share_copied(spans: Sequence[NDArray[np.bool_]]) -> float:
    return sum(int(line.sum()) for line in spans) / max(1, sum(map(len, spans)))


def copied_spans(corpus: Corpus, lines: Sequence[Sequence[str]], span: int = SPAN) -> list[NDArray[np.bool_]]:
    """For each line, whether the span that starts at each word is in the corpus. Words are as in `corpus.words`.

    Spans are compared by 64-bit hashes, in one pass over the corpus.
    """
    ids = {word: id_ for id_, word in enumerate(corpus.words[FIRST_WORD:], FIRST_WORD)}
    absent = len(corpus.words)
    tokens = [id_ for line in lines for id_ in (*(ids.get(word, absent) for word in line), END)]
    hashes = _hashes(np.array(tokens, np.int32), span)
    found = np.isin(hashes, _common(corpus.tokens, hashes, span))
    starts = np.cumsum([0, *(len(line) + 1 for line in lines)])
    return [found[start : start + max(0, len(line) - span + 1)] for start, line in zip(starts, lines, strict=False)]


def _common(tokens: NDArray[np.int32], wanted: NDArray[np.uint64], span: int) -> NDArray[np.uint64]:
    """The hashes of the spans of `tokens` that may be wanted; a sieve on the top bits drops the rest."""
    sieve = np.zeros(1 << _SIEVE_BITS, np.bool_)
    sieve[wanted >> (64 - _SIEVE_BITS)] = True
    passed = []
    for start in range(0, len(tokens), _BATCH):
        hashes = _hashes(tokens[start : start + _BATCH + span - 1], span)
        passed.append(hashes[sieve[(hashes >> (64 - _SIEVE_BITS)).view(np.int64)]])
    return np.concatenate(passed)


def _hashes(tokens: NDArray[np.int32], span: int) -> NDArray[np.uint64]:
    words = tokens.astype(np.uint64)
    hashes = np.zeros(max(0, len(words) - span + 1), np.uint64)
    for offset in range(span):
        hashes += words[offset : offset + len(hashes)]
        hashes *= _MULTIPLIER
    return hashes
