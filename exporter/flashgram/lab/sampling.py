"""Choose a word from a distribution."""

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Floats
from flashgram.model import Sampling

_BLOCK = 256


def likeliest(probabilities: Floats, count: int) -> NDArray[np.intp]:
    """The ids of up to `count` possible outcomes, the likeliest first; of equals, the lowest id."""
    least = np.partition(probabilities, -count)[-count] if 0 < count < len(probabilities) else 0
    candidates = np.flatnonzero((probabilities >= least) & (probabilities > 0))
    return candidates[np.argsort(-probabilities[candidates], kind="stable")[:count]]


def choose(probabilities: Floats, sampling: Sampling, random: np.random.Generator) -> int:
    """Draw in proportion to P ** (1 / temperature), among the top k."""
    if sampling.temperature == 0:
        return int(probabilities.argmax())
    if sampling.top_k:
        ids = likeliest(probabilities, sampling.top_k)
        return int(ids[_draw(_heat(probabilities[ids], sampling.temperature), random)])
    return _draw(_heat(probabilities, sampling.temperature), random)


def _heat(probabilities: Floats, temperature: float) -> Floats:
    # Scaled first, so that a low temperature cannot round every weight to zero.
    return probabilities if temperature == 1 else (probabilities / probabilities.max()) ** (1 / temperature)


def _draw(weights: Floats, random: np.random.Generator) -> int:
    """A block first, then a word in it: a running sum over the whole vocabulary takes ten times as long."""
    start = 0
    if len(weights) > _BLOCK:
        start = _BLOCK * _draw(np.add.reduceat(weights, np.arange(0, len(weights), _BLOCK)), random)
    running = weights[start : start + _BLOCK].cumsum()
    return start + int(running.searchsorted((1 - random.random()) * running[-1]))
