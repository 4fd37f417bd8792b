"""Hold out or sample whole documents, the same ones on every system."""

import random
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from flashgram.text.corpus.corpus import END, Corpus


def split_corpus(corpus: Corpus, share: float = 0.1, seed: int = 1) -> tuple[Corpus, Corpus]:
    """Training and held-out text, with the same `words`. Only a single line leaves nothing to hold out."""
    if len(corpus.document_starts) == 1:
        corpus = _by_lines(corpus)
    held_out = _choose(corpus, int(share * len(corpus.tokens)), seed)
    if held_out.all():
        held_out[:] = False
    return select_documents(corpus, ~held_out), select_documents(corpus, held_out)


def sample_corpus(corpus: Corpus, tokens: int, seed: int = 1) -> Corpus:
    """Whole documents of at most so many tokens in all; whole lines if no document is that short."""
    if len(corpus.tokens) <= tokens:
        return corpus
    if corpus.document_lengths.min() > tokens:
        corpus = _by_lines(corpus)
    return select_documents(corpus, _choose(corpus, tokens, seed))


def _choose(corpus: Corpus, room: int, seed: int) -> NDArray[np.bool_]:
    """In a random order, every document that still fits; the shortest if none does."""
    lengths = corpus.document_lengths
    generator = random.Random(seed)  # random() is the one method whose stream Python promises to keep
    chosen = np.zeros(len(lengths), np.bool_)
    for index in sorted(range(len(lengths)), key=lambda _: generator.random()):
        if lengths[index] <= room:
            chosen[index] = True
            room -= lengths[index]
    if not chosen.any():
        chosen[lengths.argmin()] = True
    return chosen


def _by_lines(corpus: Corpus) -> Corpus:
    """The same text, with each line a document."""
    starts = np.append(0, np.flatnonzero(corpus.tokens[:-1] == END) + 1)
    return with_documents(corpus, starts, np.searchsorted(corpus.document_starts, starts, side="right") - 1)


def with_documents(corpus: Corpus, starts: NDArray[np.integer], origins: NDArray[np.integer]) -> Corpus:
    """New documents, each with the source and the file of the old document whose index is in `origins`."""
    sources, files = corpus.document_sources, corpus.document_files
    return replace(
        corpus,
        document_starts=starts.astype(np.int64),
        document_sources=None if sources is None else sources[origins],
        document_files=origins.astype(np.int64) if files is None else files[origins],
    )


def select_documents(corpus: Corpus, chosen: NDArray[np.bool_]) -> Corpus:
    """The documents whose flag is set, with the same `words`."""
    lengths = corpus.document_lengths
    is_kept = np.repeat(chosen, lengths)
    return replace(
        with_documents(corpus, np.cumsum(lengths[chosen]) - lengths[chosen], np.flatnonzero(chosen)),
        tokens=corpus.tokens[is_kept],
        lines=None if corpus.lines is None else list(compress(corpus.lines, is_kept[corpus.tokens == END])),
    )
