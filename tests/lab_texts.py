"""Small corpora for the tests of full models and the study."""

import random

import numpy as np

from flashgram.lab.options import Smoothing, TrainOptions
from flashgram.lab.training import train_model
from flashgram.text.corpus import END, FIRST_WORD, Corpus
from flashgram.text.tokenizer import Splitting


def corpus_of(lines, splitting=Splitting.TOKENIZED):
    """Each line, split on spaces, is a document. `_` is the unknown word."""
    ids = {"": END, "_": END + 1}
    rows = [[*(ids.setdefault(word, len(ids)) for word in line.split()), END] for line in lines]
    spellings = ["", "", *list(ids)[FIRST_WORD:]]
    words = spellings if splitting is Splitting.TOKENIZED else [word.lower() for word in spellings]
    starts = np.cumsum([0, *map(len, rows[:-1])])
    sources, files = np.zeros_like(starts), np.arange(len(starts))
    return Corpus(words, spellings, np.concatenate(rows, dtype=np.int32), starts, splitting, sources, files)


def model_of(lines, order=3, smoothing="modified-kneser-ney", splitting=Splitting.TOKENIZED, **settings):
    return train_model(corpus_of(lines, splitting), TrainOptions(order, Smoothing(smoothing), **settings))


def random_lines(count, seed=1, types=60):
    """Words of uneven frequency, each with a favourite successor, so that context pays."""
    generator = random.Random(seed)
    lines = []
    for _ in range(count):
        word, words = 0, []
        for _ in range(generator.randint(1, 14)):
            word = (word * 7 + 3) % types if generator.random() < 0.4 else int(types ** generator.random()) - 1
            words.append(f"w{word}")
        lines.append(" ".join(words))
    return lines


def outcomes(line):
    """Each word of a line, and its end, with the words before it."""
    words = line.split()
    return [(word, words[:place]) for place, word in enumerate([*words, None])]
