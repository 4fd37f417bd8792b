"""How often each joint is drawn."""

from collections.abc import Sequence

import numpy as np

from flashgram.image.phrases import ALL_JOINTS, PhraseTable

_LEAST_PERIOD = 800
"""No sentence is drawn more often than once in so many. Where phrases are too few for that, the word tables help."""
_ROUNDS = 50


def joint_weights(
    joints: Sequence[tuple[PhraseTable, PhraseTable]], sources: Sequence[int], shares: Sequence[float]
) -> list[int]:
    """Each source gets its share, and in it each phrase about as much as any other, but no sentence too much."""
    if not joints:
        return []
    sentences = np.array([_breadth(openers) * _breadth(endings) for openers, endings in joints])
    share = np.take(shares, sources) / sum(shares) if shares else 1
    wanted = share * min(1, sentences.sum() / _LEAST_PERIOD)
    most = sentences * np.maximum(1 / _LEAST_PERIOD, wanted / np.bincount(sources, sentences)[sources])
    weights = np.sqrt(sentences)
    for _ in range(_ROUNDS):  # what the limit takes from some joints goes to the others of their source
        weights = np.minimum(most, weights * wanted / np.bincount(sources, weights)[sources])
    edges = (weights.cumsum() * (ALL_JOINTS - len(joints))).round().astype(np.int64)
    return list(np.minimum(np.diff(edges, prepend=0) + 1, ALL_JOINTS - 1).tolist())


def _breadth(table: PhraseTable) -> float:
    """How many phrases it would hold if all were as likely as its likeliest."""
    return 256 / max(weight for _, weight in table)
