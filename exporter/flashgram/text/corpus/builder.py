"""Gather lines of words into a Corpus, at four bytes a token."""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from flashgram.text.corpus.corpus import END, FIRST_WORD, GAP, UNKNOWN, Corpus
from flashgram.text.corpus.spelling import folded_words
from flashgram.text.corpus.tokenizer import Splitting
from flashgram.text.report import Skip

BLOCK_TOKENS = 2000
_FEWEST_BLOCKS = 20

Document = Iterable[list[str]]


class CorpusBuilder:
    def __init__(self, splitting: Splitting) -> None:
        self._splitting = splitting
        self._ids = defaultdict[str, int](None, {"\n": END, GAP: UNKNOWN})
        self._ids.default_factory = self._ids.__len__  # a new word takes the next id without a Python call
        self._tokens = array("I")
        self._documents: list[tuple[int, int, bool, int]] = []
        self._digests: set[bytes] = set()

    def add(self, document: Document, divisible: bool, source: int) -> Skip | None:
        """Add all of a document, or none of it if it is empty, a duplicate, or fails on the way."""
        tokens = self._tokens
        start, types = len(tokens), len(self._ids)
        try:
            for line in document:
                if line:
                    tokens.extend(itemgetter(*line, "\n")(self._ids))  # a whole line's look-ups in one call
        except Exception:
            del tokens[start:]
            while len(self._ids) > types:
                self._ids.popitem()
            raise
        if len(tokens) == start:
            return Skip.EMPTY
        digest = hashlib.sha256(memoryview(tokens)[start:]).digest()
        if digest in self._digests:
            del tokens[start:]
            return Skip.DUPLICATE
        self._digests.add(digest)
        self._documents.append((start, len(tokens), divisible, source))
        return None

    def finish(self) -> Corpus:
        tokens = np.frombuffer(self._tokens, np.int32)
        words = spellings = ["", "", *list(self._ids)[FIRST_WORD:]]
        if self._splitting is not Splitting.TOKENIZED:
            words, spellings, tokens = folded_words(words, tokens)
        starts, files = self._blocks()
        sources = np.array([source for *_, source in self._documents], np.int64)[files]
        return Corpus(words, spellings, tokens, starts, self._splitting, sources, document_files=files)

    def _blocks(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each document's start and file. Long files, and a lone note, are cut into blocks of whole lines."""
        size = max(1, min(BLOCK_TOKENS, len(self._tokens) // _FEWEST_BLOCKS))
        starts: list[int] = []
        files: list[int] = []
        for file, (start, end, divisible, _) in enumerate(self._documents):
            starts.append(start)
            if len(self._documents) == 1 or (divisible and end - start > BLOCK_TOKENS):
                while start + size < end and (start := self._tokens.index(END, start + size - 1) + 1) < end:
                    starts.append(start)
            files += [file] * (len(starts) - len(files))
        return np.array(starts, np.int64), np.array(files, np.int64)
