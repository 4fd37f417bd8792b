"""Gather lines of words into a Corpus, at four bytes a token."""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from flashgram.corpus.corpus import END, FIRST_WORD, UNKNOWN, Corpus
from flashgram.corpus.spelling import usual_spellings
from flashgram.corpus.tokenizer import Splitting, fold
from flashgram.sources.report import Skip

UNKNOWN_MARK = "\t"
"""Stands for UNKNOWN in a line. Like the key of END, it is white space, which no word can be."""
BLOCK_TOKENS = 2000
_FEWEST_BLOCKS = 20
_SLICE = 1 << 20

Document = Iterable[list[str]]


class CorpusBuilder:
    def __init__(self, splitting: Splitting) -> None:
        self._splitting = splitting
        self._ids = defaultdict[str, int](None, {"\n": END, UNKNOWN_MARK: UNKNOWN})
        self._ids.default_factory = self._ids.__len__  # a new word takes the next id without a Python call
        self._tokens = array("I")
        self._documents: list[tuple[int, int, bool]] = []
        self._digests: set[bytes] = set()
        self.banned = 0

    def add(self, document: Document, divisible: bool) -> Skip | None:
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
        self._documents.append((start, len(tokens), divisible))
        return None

    def finish(self, is_banned: Callable[[str], bool] | None) -> Corpus:
        tokens = np.frombuffer(self._tokens, np.int32)
        spelled = ["", "", *list(self._ids)[FIRST_WORD:]]
        starts = self._document_starts(tokens)
        if self._splitting is Splitting.TOKENIZED:
            if not is_banned:
                return Corpus(spelled, spelled, tokens, starts, self._splitting)
            folded, spellings = spelled, dict(zip(spelled, spelled, strict=True))
        else:
            folded, spellings = [fold(word) for word in spelled], usual_spellings(spelled, tokens)
        kept = [word for word in dict.fromkeys(folded[FIRST_WORD:]) if not (is_banned and is_banned(word))]
        ids = {word: index for index, word in enumerate(kept, FIRST_WORD)}
        new_ids = np.array([END, *(ids.get(word, UNKNOWN) for word in folded[1:])], np.int32)
        for start in range(0, len(tokens), _SLICE):
            part = tokens[start : start + _SLICE]
            renumbered = new_ids[part]
            self.banned += int(np.count_nonzero((renumbered == UNKNOWN) & (part != UNKNOWN)))
            part[:] = renumbered
        return Corpus(["", "", *kept], ["", "", *map(spellings.__getitem__, kept)], tokens, starts, self._splitting)

    def _document_starts(self, tokens: NDArray[np.int32]) -> NDArray[np.int64]:
        """Long files, and a note that is the whole corpus, are cut into blocks of whole lines."""
        size = max(1, min(BLOCK_TOKENS, len(tokens) // _FEWEST_BLOCKS))
        starts = []
        for start, end, divisible in self._documents:
            starts.append(start)
            if len(self._documents) == 1 or (divisible and end - start > BLOCK_TOKENS):
                while start + size < end and (start := self._tokens.index(END, start + size - 1) + 1) < end:
                    starts.append(start)
        return np.array(starts, np.int64)
