"""Whether a model learned from a text: its perplexity there says nothing about new text.

Lines are recognized by 64-bit hashes. Those are private, because they confirm a guess at a line. So a trained model's
file holds them, but those of an export are kept in the user's data folder, under a digest of the image.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from flashgram.disk import data_folder, digest_of, write_private
from flashgram.text.corpus import END, Corpus, in_batches

Hashes = NDArray[np.uint64]
NO_LINES: Hashes = np.empty(0, np.uint64)

_MOST_LINES = 1 << 18
_MOST_EXPORTS = 100
_HEAD = b"FGLINES1"  # ends in the format's version


def learned_lines(corpus: Corpus) -> Hashes:
    """The distinct lines' hashes, sorted. Of a very large text only the lowest, which are a fair sample."""
    return np.unique(_line_hashes(corpus))[:_MOST_LINES]


def learned_share(learned: Hashes, corpus: Corpus) -> float | None:
    """The share of the tokens that stand in learned lines. None if the sample has nothing to say about any line."""
    hashes = _line_hashes(corpus)
    lengths = np.diff(corpus.line_edges)
    if len(learned) == _MOST_LINES:
        lengths[hashes > learned[-1]] = 0
    return float(lengths[np.isin(hashes, learned)].sum() / lengths.sum()) if lengths.any() else None


def save_learned_lines(image: bytes, learned: Hashes) -> None:
    path = _path(image)
    write_private(path, _HEAD + learned.astype("<u8").tobytes())
    with suppress(OSError):  # another export may be tidying up too
        for old in sorted(path.parent.iterdir(), key=lambda file: file.stat().st_mtime)[:-_MOST_EXPORTS]:
            old.unlink()


def load_learned_lines(image: bytes) -> Hashes | None:
    """None unless this user has exported the image."""
    with suppress(OSError, ValueError):
        if (contents := _path(image).read_bytes()).startswith(_HEAD):
            return np.frombuffer(contents, "<u8", offset=len(_HEAD))
    return None


def _path(image: bytes) -> Path:
    return data_folder() / "learned" / digest_of(image)


def _line_hashes(corpus: Corpus) -> Hashes:
    """A line's hash is a sum over its pairs of neighbouring words, so it does not depend on the words' ids."""
    digests = b"".join(hashlib.blake2s(word.encode(errors="replace"), digest_size=16).digest() for word in corpus.words)
    as_first, as_second = np.frombuffer(digests, "<u8").reshape(-1, 2).T | np.uint64(1)
    hashes = []
    for tokens in in_batches(corpus.tokens):
        before = np.roll(tokens, 1)  # the last END is also the first line's start
        hashes.append(np.add.reduceat(as_first[before] * as_second[tokens], np.flatnonzero(before == END)))
    return np.concatenate(hashes)
