"""How much of what a model writes is copied from its text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from flashgram.model import Generation
from flashgram.text.corpus.corpus import END, FIRST_WORD, Corpus
from flashgram.text.corpus.prose import join_words
from flashgram.text.corpus.tokenizer import spelled_words

SPAN = 8
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_BITS = 22
_BATCH = 1 << 16


@dataclass(frozen=True)
class Passage:
    text: str
    copied: bool


def copy_rate(corpus: Corpus, lines: Sequence[Sequence[str]], span: int = SPAN) -> float:
    """The share of the lines' spans that some line of the corpus holds; 0 if no line is that long."""
    spans = copied_spans(corpus, lines, span)
    return sum(int(line.sum()) for line in spans) / max(1, sum(map(len, spans)))


def line_copy_rate(corpus: Corpus, lines: Sequence[Sequence[str]]) -> float:
    """The share of the lines that are, from start to end, lines of the corpus."""
    ends = np.flatnonzero(corpus.tokens == END).tolist()
    originals = {corpus.tokens[start + 1 : end].tobytes() for start, end in pairwise([-1, *ends])}
    return sum(ids.tobytes() in originals for ids in _ids(corpus, lines)) / max(1, len(lines))


def quoted_share(corpus: Corpus, lines: Sequence[Sequence[str]]) -> float:
    """The copy rate or, where no line is as long as a span, that of whole lines."""
    return (copy_rate if any(len(line) >= SPAN for line in lines) else line_copy_rate)(corpus, lines)


def passages(corpus: Corpus, prompt: str, generation: Generation) -> list[Passage]:
    """A continuation, cut where copying starts and stops. The first passage begins with the space after the prompt."""
    copied = np.zeros(len(generation.words), np.bool_)
    for start in np.flatnonzero(copied_spans(corpus, [generation.words])[0]):
        copied[start : start + SPAN] = True
    spelling = dict(zip(corpus.words, corpus.spellings, strict=True))
    words = spelled_words(prompt, corpus.splitting)
    begun = len(words)
    words += [spelling[word] for word in generation.words]
    result, shown = [], len(join_words(words[:begun], corpus.splitting))
    for is_copy, run in groupby(copied.tolist()):
        begun += len(list(run))
        text = join_words(words[:begun], corpus.splitting)
        result.append(Passage(text[shown:], is_copy))
        shown = len(text)
    return result


def copied_spans(corpus: Corpus, lines: Sequence[Sequence[str]], span: int = SPAN) -> list[NDArray[np.bool_]]:
    """For each line, whether the span that starts at each word is in the corpus. Words are as in `corpus.words`.

    Spans are compared by 64-bit hashes, in one pass over the corpus.
    """
    tokens = [id_ for line in _ids(corpus, lines) for id_ in (*line, END)]
    hashes = span_hashes(np.array(tokens, np.int32), span)
    found = np.isin(hashes, _common(corpus.tokens, hashes, span))
    starts = np.cumsum([0, *(len(line) + 1 for line in lines)])
    return [found[start : start + max(0, len(line) - span + 1)] for start, line in zip(starts, lines, strict=False)]


def _ids(corpus: Corpus, lines: Sequence[Sequence[str]]) -> list[NDArray[np.int32]]:
    """A word that the corpus lacks takes an id that no token has."""
    ids = {word: id_ for id_, word in enumerate(corpus.words[FIRST_WORD:], FIRST_WORD)}
    return [np.array([ids.get(word, len(corpus.words)) for word in line], np.int32) for line in lines]


def _common(tokens: NDArray[np.int32], wanted: NDArray[np.uint64], span: int) -> NDArray[np.uint64]:
    """The hashes of the spans of `tokens` that may be wanted; a sieve on the top bits drops the rest."""
    sieve = np.zeros(1 << _SIEVE_BITS, np.bool_)
    sieve[wanted >> (64 - _SIEVE_BITS)] = True
    passed = []
    for start in range(0, len(tokens), _BATCH):
        hashes = span_hashes(tokens[start : start + _BATCH + span - 1], span)
        passed.append(hashes[sieve[(hashes >> (64 - _SIEVE_BITS)).view(np.int64)]])
    return np.concatenate(passed)


def span_hashes(tokens: NDArray[np.int32], span: int) -> NDArray[np.uint64]:
    """A polynomial hash, of 64 bits, for each run of `span` tokens."""
    words = tokens.astype(np.uint64)
    hashes = np.zeros(max(0, len(words) - span + 1), np.uint64)
    for offset in range(span):
        hashes += words[offset : offset + len(hashes)]
        hashes *= _MULTIPLIER
    return hashes
