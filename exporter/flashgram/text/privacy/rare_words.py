"""The rule that keeps a text's secrets off the board: a model stores only what the text repeats.

No pattern knows every secret, but a secret is seldom written down twice. So a word is stored only if it occurs twice,
and a run of words only if it stands in two notes. `--rare-words` lifts the rule.
"""

import numpy as np
from numpy.typing import NDArray

from flashgram.text.corpus import END, Corpus
from flashgram.text.tokenizer import Splitting

NOTE_TOKENS = 1000
"""A diary or a chat is one file with many entries. Two places in it count as two notes if they lie so far apart."""
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def is_exempt(splitting: Splitting, rare_words: bool) -> bool:
    """Tokenized text is a public data set, on which models are compared."""
    return rare_words or splitting is Splitting.TOKENIZED


def repeats_within_a_note(corpus: Corpus) -> NDArray[np.uint64]:
    """The `run_hashes` of the words, pairs and triples that occur several times, but all in one note.

    A trained model keeps them for its exports, since its counts alone would pass them for repeated.
    """
    found = [np.zeros(0, np.uint64)]
    for length in () if is_exempt(corpus.splitting, rare_words=False) else (1, 2, 3):
        hashes = run_hashes(corpus.tokens, length)
        private, counts = np.unique_counts(hashes[~in_two_notes(hashes, token_places(corpus))])
        found.append(private[counts > 1])
    return np.concatenate(found)


def token_places(corpus: Corpus) -> NDArray[np.int64]:
    """Where each token stands, on a scale on which two notes lie at least NOTE_TOKENS apart.

    All tokens of a note have one place. In a file that was cut into blocks, the place grows by one with each token.
    """
    lengths, files = corpus.document_lengths, corpus.document_files
    is_block = np.bincount(files)[files] > 1
    steps = np.repeat(is_block, lengths).astype(np.int64)
    steps[corpus.document_starts[np.diff(files, prepend=-1) != 0]] = NOTE_TOKENS
    return np.cumsum(steps)


def in_two_notes(keys: NDArray[np.integer], places: NDArray[np.int64]) -> NDArray[np.bool_]:
    """For each of the keys, whether it occurs in two notes. Each key has one of `token_places`."""
    kinds = keys if keys.max(initial=0) < len(keys) else np.unique(keys, return_inverse=True)[1]
    first, last = np.full(len(keys), places.max(initial=0)), np.zeros(len(keys), np.int64)
    np.minimum.at(first, kinds, places)
    np.maximum.at(last, kinds, places)
    return np.asarray((last - first >= NOTE_TOKENS)[kinds])


def run_hashes(tokens: NDArray[np.integer], length: int) -> NDArray[np.uint64]:
    """For each token, a hash of the run of `length` tokens that ends with it. No run reaches into an earlier line.

    Trained models' files hold such hashes, so the formula must stay as it is.
    """
    hashes, in_line = tokens.astype(np.uint64), np.ones(len(tokens), np.bool_)
    for distance in range(1, length):
        before = np.roll(tokens, distance)
        in_line &= before != END
        hashes = hashes * _MULTIPLIER + (before * in_line).astype(np.uint64)
    return hashes * _MULTIPLIER
