"""What a text is about: its telling words, and which of its notes belong together."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Floats, Ints
from flashgram.text.corpus.corpus import Corpus

_MOST_COMPARED = 500
"""Words by which notes are compared."""
_SPLITS = 4
"""Each halves the notes. The first two give four fields, and each field has four subjects."""
FIELDS = 4
"""A subject's number modulo this is its field."""
_TITLE_BIAS = 2
"""A word of the titles is a topic if it is so much commoner there than in the text. "The" is not."""


class Topics:
    def __init__(self, text: Corpus) -> None:
        self._text = text
        self._notes = np.repeat(
            np.arange(len(text.document_starts)), np.diff(text.document_starts, append=len(text.tokens))
        )
        self.occurrences = np.bincount(text.tokens, minlength=len(text.words))
        self.notes_holding = np.bincount(
            np.unique(self._notes << 32 | text.tokens) & 0xFFFFFFFF, minlength=len(text.words)
        )
        """By id."""
        self.is_word = np.array([word[:1].isalpha() and len(word.encode()) > 1 for word in text.words])

    @cached_property
    def burstiness(self) -> Floats:
        """Residual IDF (Church and Gale 1995): the log of how many more notes would hold a word if it fell by chance.

        A word that notes are about comes in bursts, and a word such as "because" does not.
        """
        notes = len(self._text.document_starts)
        by_chance = notes * -np.expm1(-self.occurrences / notes)
        return np.where(self.is_word, np.log(np.maximum(by_chance, 1) / np.maximum(self.notes_holding, 1)), 0)

    @cached_property
    def titles_holding(self) -> Ints:
        """By id; 0 for a word that titles only happen to hold."""
        words = np.array([word for title in self._text.titles for word in title], np.int64)
        holding = np.bincount(words, minlength=len(self.occurrences))
        expected = self.occurrences * len(words) / len(self._text.tokens)
        return np.where(self.is_word & (holding >= _TITLE_BIAS * expected), holding, 0)

    def by_weight(self, allowed: NDArray[np.bool_]) -> list[int]:
        """The words that the text is about, those first that a reader would miss most."""
        weight = np.log1p(self.occurrences) * (np.maximum(self.burstiness, 0) + np.sqrt(self.titles_holding)) * allowed
        return list(np.argsort(-weight.round(6), kind="stable")[: np.count_nonzero(weight)].tolist())

    def most_telling_first(self, words: Iterable[int]) -> list[int]:
        """Of two words of a question, the earlier one here is likelier to be what it asks about."""
        tellingness = (self.burstiness + (self.titles_holding > 0)).round(6)
        return sorted(words, key=lambda word: (-tellingness[word], word))

    def subjects(self) -> Ints:
        """A number for each note. Notes are halved along the first principal component of their tf-idf, and again."""
        notes = len(self._text.document_starts)
        compared = self.by_weight(self.notes_holding > 1)[:_MOST_COMPARED]
        column = np.full(len(self.occurrences), -1)
        column[compared] = np.arange(len(compared))
        is_compared = column[self._text.tokens] >= 0
        counts = np.zeros((notes, len(compared)), np.float32)
        np.add.at(counts, (self._notes[is_compared], column[self._text.tokens[is_compared]]), 1)
        vectors = np.log1p(counts) * np.log(notes / self.notes_holding[compared])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
        subjects = np.zeros(notes, np.int64)
        for split in range(_SPLITS if compared else 0):
            for subject in np.unique(subjects):
                members = np.flatnonzero(subjects == subject)
                centred = vectors[members] - vectors[members].mean(axis=0)
                sides = (centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1]).round(6) > 0
                subjects[members] |= (sides != sides[0]) << split  # an eigenvector may have either sign
        return subjects
