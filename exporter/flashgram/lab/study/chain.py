"""A corner of the bigram model as a Markov chain, and its diagram."""

import unicodedata
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from flashgram.lab.counts import NgramCounts
from flashgram.text.corpus.corpus import END, UNKNOWN, Corpus

_RING = 8  # the most states of the cycle that are drawn, and the most others
_STARTS_TRIED = 50
WIDTH, NODE_WIDTH, NODE_HEIGHT = 372, 96, 32
_RETURN_X, _CYCLE_X, _STRETCH_X, _EXIT_X = 23, 46, 208, 274
_EXIT_ROW, _LEAST_CYCLE_ROW = 52, 90
_LANE = 10  # the way out runs so far above a state's middle, and the way back below
_LABEL_COLUMNS = 11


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


@dataclass(frozen=True)
class Node:
    label: str
    left: float
    y: float
    on_cycle: bool


def lay_out(chain: MarkovChain) -> tuple[float, list[Node]]:
    """The height of the diagram, and its states in two columns that fit a phone: the cycle, and the ways out."""
    ring = sum(word in chain.cycle for word in chain.states)
    heights, top = {}, 0
    for state in range(ring):
        exits = [arrow.target for arrow in chain.arrows if arrow.source == state and not arrow.on_cycle]
        row = max(_LEAST_CYCLE_ROW, _EXIT_ROW * len(exits))
        heights[state] = top + row / 2
        heights |= {target: top + row * (place + 0.5) / len(exits) for place, target in enumerate(exits)}
        top += row
    nodes = [
        Node(_label(word), _CYCLE_X if state < ring else _EXIT_X, heights[state], state < ring)
        for state, word in enumerate(chain.states)
    ]
    return top, nodes


def _label(word: str | None) -> str:
    columns = list(accumulate(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in word or ""))
    if word and columns[-1] > _LABEL_COLUMNS:
        return word[: sum(column < _LABEL_COLUMNS for column in columns)] + "…"
    return word or "¶"


def curve(source: Node, target: Node) -> tuple[str, float, float]:
    """An arrow's SVG path, and where its label stands: on a straight stretch that no other arrow crosses."""
    edge, rim, x = _CYCLE_X + NODE_WIDTH, NODE_HEIGHT / 2, _CYCLE_X + NODE_WIDTH / 2
    bend, middle = (edge + _STRETCH_X) / 2, (_STRETCH_X + _EXIT_X) / 2 - 4
    if not target.on_cycle:
        start, end = source.y - _LANE, target.y - _LANE
        return f"M{edge},{start} C{bend},{start} {bend},{end} {_STRETCH_X},{end} H{_EXIT_X}", middle, end
    if not source.on_cycle:
        start, end = source.y + _LANE, target.y + _LANE
        path = f"M{_EXIT_X},{start} H{_STRETCH_X} C{bend},{start} {bend + 10},{end} {edge + 10},{end} H{edge}"
        return path, middle, start
    if source.y < target.y:
        return f"M{x},{source.y + rim} V{target.y - rim}", x, (source.y + target.y) / 2 - 4
    below = source.y + 2 * rim + 4  # from the last state back to the top
    return f"M{x},{source.y + rim} V{below} H{_RETURN_X} V{target.y} H{_CYCLE_X}", (_RETURN_X + x) / 2, below
