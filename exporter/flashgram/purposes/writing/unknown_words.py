"""Guess the class of a word that a model lacks from its last letter: "-ed" is like "used", and "-s" like "nodes"."""

import numpy as np

from flashgram.fit.arrays import Floats, Ints
from flashgram.fit.material import Material
from flashgram.image.layout import FIRST_WORD_CLASS, UNKNOWN_CONTEXTS, UNKNOWN_WORD
from flashgram.text.corpus.corpus import FIRST_WORD

_OPEN_CLASS_WORDS = 8
"""A class of fewer words, such as that of the articles, takes no new ones."""


def likely_classes(material: Material, numbers: Ints) -> bytes:
    """For each rank that an unknown word may have as a context, the class with the most similar neighbours.

    `numbers` are the words' numbers in the image, by id.
    """
    counts, classes = material.counts, numbers >> 8
    size = int(classes.max()) + 1

    def neighbours(groups: Ints, count: int) -> Floats:
        """For each group of middle words, the root of the share of each class before them and after them."""
        sides = [
            np.bincount(groups[counts.b] * size + classes[side], counts.count, (count + 1) * size).reshape(-1, size)[
                :count
            ]
            for side in (counts.a, counts.w)
        ]
        return np.hstack([np.sqrt(side / (side.sum(axis=1, keepdims=True) + 1e-9)) for side in sides])

    is_unknown = (numbers == UNKNOWN_WORD) & (np.arange(len(numbers)) >= FIRST_WORD)
    of_unknown = neighbours(np.where(is_unknown, material.lexicon.unknown_ranks, UNKNOWN_CONTEXTS), UNKNOWN_CONTEXTS)
    similarity = (of_unknown @ neighbours(classes, size).T).round(6) + 2 * (np.bincount(classes) >= _OPEN_CLASS_WORDS)
    return bytes((similarity[:, FIRST_WORD_CLASS:].argmax(axis=1) + FIRST_WORD_CLASS).tolist())
