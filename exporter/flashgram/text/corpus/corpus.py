"""A text as one array of word ids."""

from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashgram.text.corpus.tokenizer import Splitting

END = 0
"""The id that ends each line. As a context it is the start of the next."""
UNKNOWN = 1
"""The id of a word that may not be known: a banned one, a deleted formula or address, or WikiText's placeholder."""
FIRST_WORD = 2

GAP = "\ufffc"
"""Stands in text where something was deleted, and becomes UNKNOWN. It is Unicode's object replacement character."""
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
    document_sources: NDArray[np.int64] | None = None
    """For each of `document_starts`, the index of its source among those that were read."""
    lines: list[str] | None = None
    """With `ReadOptions.keep_lines`, each line of `tokens` as it was typed, with a GAP for each deletion."""
    titles: list[list[int]] = field(default_factory=list)
    """For each note that was read, the ids of those words of its file name and title that its text or another's holds.

    They are not in step with `document_starts`, and a part of a corpus keeps them all.
    """
    document_files: NDArray[np.int64] | None = None
    """For each of `document_starts`, the number of the file that it was cut from. None if each is a file of its own."""
    notes: list[Note] = field(default_factory=list)
    """With `ReadOptions.keep_notes`, each file with its names and headings."""

    @property
    def document_lengths(self) -> NDArray[np.int64]:
        return np.diff(self.document_starts, append=len(self.tokens))


def without_unused_words(corpus: Corpus) -> Corpus:
    """For a corpus that has lost tokens, and has no titles yet."""
    is_used = np.bincount(corpus.tokens, minlength=len(corpus.words)) > 0
    is_used[:FIRST_WORD] = True
    new_ids = np.cumsum(is_used, dtype=np.int32) - 1
    words, spellings = list(compress(corpus.words, is_used)), list(compress(corpus.spellings, is_used))
    return replace(corpus, words=words, spellings=spellings, tokens=new_ids[corpus.tokens])
