"""What a text is about: its topic words, such as "capacitor", and its terms of two words, such as "forward voltage"."""

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Floats, distinct
from flashgram.image.phrases import TERM_ODDS
from flashgram.text.corpus.corpus import Corpus
from flashgram.text.privacy.rare_words import in_two_notes, token_places

_TITLE_BIAS = 2
"""A word of the titles is a topic if it is so much commoner there than in the text. "The" is not."""
_LEAST_BURSTINESS = 0.3
"""Words such as "because" stay below this."""

Term = tuple[int, int, int]
"""Two words, and in how many of 256 cases the second follows the first."""


class Topics:
    """Its arrays are indexed by a word's id."""

    def __init__(self, text: Corpus) -> None:
        self._text, size, notes = text, len(text.words), len(text.document_starts)
        self.occurrences = np.bincount(text.tokens, minlength=size)
        self.is_word = np.array([word[:1].isalpha() and len(word.encode()) > 1 for word in text.words])
        note_of = np.repeat(np.arange(notes), np.diff(text.document_starts, append=len(text.tokens)))
        holding = np.maximum(np.bincount(distinct(note_of * size + text.tokens)[0] % size, minlength=size), 1)
        self.idf = np.log(notes / holding)
        # A word that notes are about comes in bursts, so fewer notes hold it than would by chance. The logarithm of
        # that ratio is its residual IDF (Church and Gale 1995).
        burstiness = np.log(np.maximum(notes * -np.expm1(-self.occurrences / notes) / holding, 1))
        in_titles = np.bincount(np.array([word for title in text.titles for word in title], np.int64), minlength=size)
        in_titles *= in_titles / max(1, in_titles.sum()) >= _TITLE_BIAS * self.occurrences / len(text.tokens)
        topicality = (burstiness * (burstiness > _LEAST_BURSTINESS) + np.sqrt(in_titles)) * self.is_word
        self.importance = np.log1p(self.occurrences) * topicality
        """How much a reader would miss the word."""
        self.specificity = topicality + self.idf
        """Of two words in a question, the one with more of it is likelier to be the topic."""

    def by_weight(self, weight: Floats) -> list[int]:
        """The words that have any, the heaviest first. A tie goes by spelling, since ids tell the order of the text."""
        words, rounded = np.flatnonzero(weight).tolist(), weight.round(6).tolist()
        return sorted(words, key=lambda word: (-rounded[word], self._text.words[word]))

    def terms(self, is_allowed: NDArray[np.bool_], is_private: bool) -> list[Term]:
        """Pairs of words that belong together, those first that are common and seldom seen apart."""
        tokens, size = self._text.tokens, len(self.occurrences)
        starts = np.flatnonzero(is_allowed[tokens[:-1]] & is_allowed[tokens[1:]])
        keys = tokens[starts] * np.int64(size) + tokens[starts + 1]
        if is_private:
            keys = keys[in_two_notes(keys, token_places(self._text)[starts])]
        pairs, counts = np.unique(keys, return_counts=True)
        shares = counts / (self.occurrences[pairs // size] + 1)
        terms = np.column_stack([*np.divmod(pairs, size), (256 * shares).astype(np.int64)])
        best_first = np.argsort(-((counts - 1) * np.sqrt(shares)).round(6), kind="stable")
        return list(map(tuple, terms[best_first][shares[best_first] * TERM_ODDS >= 1].tolist()))
