"""What a text is about: its topic words, such as "capacitor", and its terms of two words, such as "forward voltage"."""

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Floats, Ints, distinct
from flashgram.image.phrases import TERM_ODDS
from flashgram.purposes.writing.sentence_text import SentenceText
from flashgram.text.corpus.corpus import Corpus

_TITLE_BIAS = 2
"""A word of the titles is a topic if it is so much commoner there than in the text. "The" is not."""

Term = tuple[int, int, int]
"""Two words, and in how many of 256 cases the second follows the first."""


def heaviest_first(text: Corpus, weights: Floats) -> list[int]:
    """The words that have any weight. A tie goes by spelling, since ids would give away the order of the text."""
    rounded = weights.round(6).tolist()
    return sorted(np.flatnonzero(weights).tolist(), key=lambda word: (-rounded[word], text.words[word]))


def find_topics(text: SentenceText, is_allowed: NDArray[np.bool_]) -> list[int]:
    """The words that a reader would miss most come first: those that are common, and in titles or in bursts."""
    corpus, occurrences = text.corpus, text.occurrences
    size, notes = len(occurrences), len(corpus.document_starts)
    note_of = np.repeat(np.arange(notes), corpus.document_lengths)
    holding = np.maximum(np.bincount(distinct(note_of * size + corpus.tokens)[0] % size, minlength=size), 1)
    # A word that notes are about comes in bursts, so fewer notes hold it than would by chance. The logarithm of that
    # ratio is its residual IDF (Church and Gale 1995).
    burstiness = np.log(np.maximum(notes * -np.expm1(-occurrences / notes) / holding, 1))
    in_titles = np.bincount(np.array([word for title in corpus.titles for word in title], np.int64), minlength=size)
    in_titles *= in_titles / max(1, in_titles.sum()) >= _TITLE_BIAS * occurrences / len(corpus.tokens)
    return heaviest_first(corpus, np.log1p(occurrences) * (burstiness + np.sqrt(in_titles)) * is_allowed)


def find_terms(text: SentenceText, is_allowed: NDArray[np.bool_], longest: Ints) -> list[Term]:
    """Those first that are common and seldom seen apart. Like any phrase, a term must be within `longest_runs`."""
    tokens, size = text.corpus.tokens, len(is_allowed)
    starts = np.flatnonzero(is_allowed[tokens[:-1]] & is_allowed[tokens[1:]] & (longest[:-1] >= 2))
    pairs, counts = np.unique(tokens[starts] * np.int64(size) + tokens[starts + 1], return_counts=True)
    shares = counts / (text.occurrences[pairs // size] + 1)
    terms = np.column_stack([*np.divmod(pairs, size), (256 * shares).astype(np.int64)])
    best_first = np.argsort(-((counts - 1) * np.sqrt(shares)).round(6), kind="stable")
    return list(map(tuple, terms[best_first][shares[best_first] * TERM_ODDS >= 1].tolist()))
