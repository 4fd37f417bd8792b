"""A text as one array of word ids, and ways to hold out or sample its documents that are the same on every system."""

import random
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashgram.text.tokenizer import Splitting

END = 0
"""The id that ends each line. As a context it is the start of the next."""
UNKNOWN = 1
"""The id of a word that may not be known: a banned one, a deleted formula or address, or WikiText's placeholder."""
FIRST_WORD = 2

GAP = "\ufffc"
"""Stands in text where something was deleted, and becomes UNKNOWN. It is Unicode's object replacement character."""
_LINES_AT_ONCE = 1 << 14
PARAGRAPH = 10
"""The depth of a paragraph. Headings have their level, and list items lie deeper."""


class SectionLine(NamedTuple):
    text: str
    depth: int
    continues: bool = False
    """Whether it is a later line of its paragraph, or a later cell of its row."""


class Note(NamedTuple):
    """A file's text as it was typed, with a GAP for each thing that the privacy rules deleted."""

    names: list[str]
    """Its title, its file's name and its aliases."""
    lines: list[SectionLine]
    is_source: bool
    """Whether the user named the file, and not just a folder above it."""
    is_deck: bool
    """Whether its lines are cards from a table: a topic, a tab and the answer."""


@dataclass(frozen=True, eq=False)
class Corpus:
    words: list[str]
    """By id, as `flashgram text` prints them. END and UNKNOWN are empty strings."""
    spellings: list[str]
    """By id, with the capitals that the word most often has inside a sentence."""
    tokens: NDArray[np.int32]
    """Every line's ids, each line followed by END. No line is empty."""
    document_starts: NDArray[np.int64]
    """Where each note, article or block of a long file starts in `tokens`."""
    splitting: Splitting
    document_sources: NDArray[np.int64]
    """For each of `document_starts`, the index of its source among those that were read."""
    document_files: NDArray[np.int64]
    """For each of `document_starts`, the number of the file that it was cut from."""
    lines: list[str] | None = None
    """With `ReadOptions.keep_lines`, each line of `tokens` as it was typed, with a GAP for each deletion."""
    titles: list[list[int]] = field(default_factory=list)
    """For each note that was read, the ids of those words of its file name and title that its text or another's holds.

    They are not in step with `document_starts`, and a part of a corpus keeps them all.
    """
    notes: list[Note] = field(default_factory=list)
    """With `ReadOptions.keep_notes`, each file with its names and headings."""

    @property
    def document_lengths(self) -> NDArray[np.int64]:
        return np.diff(self.document_starts, append=len(self.tokens))

    @property
    def line_edges(self) -> NDArray[np.int64]:
        """Where each line starts in `tokens`, and where the last one ends."""
        return np.append(0, np.flatnonzero(self.tokens == END) + 1)

    @property
    def occurrences(self) -> NDArray[np.int64]:
        """Of each id."""
        return np.bincount(self.tokens, minlength=len(self.words))

    def documents_at(self, places: NDArray[np.integer]) -> NDArray[np.int64]:
        return self.document_starts.searchsorted(places, side="right") - 1


def in_batches(tokens: NDArray[np.integer], lines: int = 0) -> list[NDArray[np.integer]]:
    """Parts of so many whole lines, so that the work on a large text needs little memory."""
    lines = lines or _LINES_AT_ONCE
    return np.split(tokens, np.flatnonzero(tokens == END)[lines - 1 : -1 : lines] + 1)


def without_unused_words(corpus: Corpus) -> Corpus:
    """For a corpus that has lost tokens, and has no titles yet."""
    is_used = corpus.occurrences > 0
    is_used[:FIRST_WORD] = True
    new_ids = np.cumsum(is_used, dtype=np.int32) - 1
    words, spellings = list(compress(corpus.words, is_used)), list(compress(corpus.spellings, is_used))
    return replace(corpus, words=words, spellings=spellings, tokens=new_ids[corpus.tokens])


def split_corpus(corpus: Corpus, share: float = 0.1, seed: int = 1) -> tuple[Corpus, Corpus]:
    """Training and held-out text, with the same `words`. Only a single line leaves nothing to hold out."""
    if len(corpus.document_starts) == 1:
        corpus = by_lines(corpus)
    held_out = _choose(corpus, int(share * len(corpus.tokens)), seed)
    if held_out.all():
        held_out[:] = False
    return select_documents(corpus, ~held_out), select_documents(corpus, held_out)


def sample_corpus(corpus: Corpus, tokens: int) -> Corpus:
    """Whole documents of at most so many tokens in all; whole lines if no document is that short."""
    if len(corpus.tokens) <= tokens:
        return corpus
    if corpus.document_lengths.min() > tokens:
        corpus = by_lines(corpus)
    return select_documents(corpus, _choose(corpus, tokens, seed=1))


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


def by_lines(corpus: Corpus) -> Corpus:
    """The same text, with each line a document."""
    starts = corpus.line_edges[:-1]
    return with_documents(corpus, starts, corpus.documents_at(starts))


def with_documents(corpus: Corpus, starts: NDArray[np.integer], origins: NDArray[np.integer]) -> Corpus:
    """New documents, each with the source and the file of the old document whose index is in `origins`."""
    sources, files = corpus.document_sources[origins], corpus.document_files[origins]
    return replace(corpus, document_starts=starts.astype(np.int64), document_sources=sources, document_files=files)


def select_documents(corpus: Corpus, chosen: NDArray[np.bool_]) -> Corpus:
    """The documents whose flag is set, with the same `words`."""
    lengths = corpus.document_lengths
    is_kept = np.repeat(chosen, lengths)
    return replace(
        with_documents(corpus, np.cumsum(lengths[chosen]) - lengths[chosen], np.flatnonzero(chosen)),
        tokens=corpus.tokens[is_kept],
        lines=None if corpus.lines is None else list(compress(corpus.lines, is_kept[corpus.tokens == END])),
    )
