"""A corner of the bigram model as a Markov chain."""

from dataclasses import dataclass

import numpy as np

from flashgram.lab.counts import NgramCounts
from flashgram.text.corpus.corpus import END, UNKNOWN, Corpus

_RING = 8  # the most states of the cycle that are drawn, and the most others
_STARTS_TRIED = 50


@dataclass(frozen=True)
class Arrow:
    source: int
    target: int
    """Places in `Chain.states`."""
    probability: float
    on_cycle: bool


@dataclass(frozen=True)
class MarkovChain:
    """The word None is the end of one line and the start of the next."""

    states: list[str | None]
    """Those of the cycle first."""
    arrows: list[Arrow]
    cycle: list[str | None]
    """What greedy decoding repeats."""


def describe_chain(corpus: Corpus, counts: NgramCounts) -> MarkovChain:
    """A greedy cycle, by preference of real words within a line; its likeliest ways out; and their ways back."""
    starts = np.argsort(-counts.table(1).counts.astype(np.int64), kind="stable")[:_STARTS_TRIED]
    cycles = [_greedy_cycle(counts, word) for word in starts.tolist() if word != UNKNOWN]
    cycle = max(cycles, key=lambda cycle: (any(corpus.words[word].isalpha() for word in cycle), END not in cycle))
    ring = cycle[:_RING]
    states, arrows = ring.copy(), []
    for source, state in enumerate(ring):
        continuations = _continuations(counts, state)
        exits = [word for word in continuations if word not in states and word not in cycle][: _RING // len(ring)]
        states += exits
        arrows += [Arrow(source, states.index(word), continuations[word], False) for word in exits]
        if (following := cycle[(source + 1) % len(cycle)]) in ring:
            arrows.append(Arrow(source, ring.index(following), continuations.get(following, 0), True))
    for source, state in enumerate(states[len(ring) :], len(ring)):
        ways_back = [(word, probability) for word, probability in _continuations(counts, state).items() if word in ring]
        arrows += [Arrow(source, ring.index(word), probability, False) for word, probability in ways_back[:1]]

    def spell(words: list[int]) -> list[str | None]:
        return [None if word == END else corpus.spellings[word] for word in words]

    return MarkovChain(spell(states), arrows, spell(cycle))


def _continuations(counts: NgramCounts, context: int) -> dict[int, float]:
    """By maximum likelihood, the likeliest first; never the unknown word."""
    table, row = counts.table(2), counts.row(2, context)
    words, probabilities = table.keys[row] % counts.size, table.counts[row] / table.counts[row].sum()
    ranked = np.argsort(-probabilities, kind="stable")
    ranked = ranked[words[ranked] != UNKNOWN]
    return dict(zip(words[ranked].tolist(), probabilities[ranked].tolist(), strict=True))


def _greedy_cycle(counts: NgramCounts, word: int) -> list[int]:
    steps: dict[int, int] = {}
    while word not in steps:
        steps[word] = len(steps)
        word = next(iter(_continuations(counts, word)), END)
    return list(steps)[steps[word] :]
