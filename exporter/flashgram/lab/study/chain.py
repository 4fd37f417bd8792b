"""A corner of the bigram model as a Markov chain, and its diagram."""

from flashgram.lab.counts import NgramCounts
from flashgram.lab.full_model import likeliest
from flashgram.lab.study import Figures
from flashgram.text.corpus import END, UNKNOWN, Corpus

_RING = 8  # the most states of the cycle that are drawn, and the most others
_STARTS_TRIED = 50
WIDTH, NODE_WIDTH, NODE_HEIGHT = 372, 96, 32
_RETURN_X, CYCLE_X, _STRETCH_X, _EXIT_X = 23, 46, 208, 274
_EXIT_ROW, _LEAST_CYCLE_ROW = 52, 90
_LANE = 10  # the way out runs so far above a state's middle, and the way back below

Place = tuple[float, float]
"""The middle of a state's left edge."""


def describe_chain(corpus: Corpus, counts: NgramCounts) -> Figures:
    """A cycle of greedy decoding, by preference of real words within a line; its likeliest ways out; their ways back.

    The states of the cycle come first, and an arrow names states by their places. None is the boundary of two lines.
    """
    starts = likeliest(counts.tables[1].counts, _STARTS_TRIED)
    cycles = [_greedy_cycle(counts, word) for word in starts.tolist() if word != UNKNOWN]
    cycle = max(cycles, key=lambda cycle: (any(corpus.words[word].isalpha() for word in cycle), END not in cycle))
    ring = cycle[:_RING]
    states, arrows = ring.copy(), []
    for source, state in enumerate(states):  # the list grows by the ways out
        continuations = _continuations(counts, state)
        if state in ring:
            targets = [word for word in continuations if word not in states and word not in cycle][: _RING // len(ring)]
            states += targets
            if (following := cycle[(source + 1) % len(cycle)]) in ring:
                targets.append(following)
        else:
            targets = [word for word in continuations if word in ring][:1]
        for word in targets:
            probability, on_cycle = continuations.get(word, 0), state in ring and word in ring
            arrows.append(Figures(source=source, target=states.index(word), probability=probability, on_cycle=on_cycle))
    spelled = {word: corpus.spellings[word] or None for word in states + cycle}
    return Figures(states=list(map(spelled.get, states)), arrows=arrows, cycle=list(map(spelled.get, cycle)))


def _continuations(counts: NgramCounts, context: int) -> dict[int, float]:
    """By maximum likelihood, the likeliest first; never the unknown word."""
    table, row = counts.tables[2], counts.row(2, context)
    words, probabilities = table.keys[row] % counts.size, table.counts[row] / table.counts[row].sum()
    ranked = likeliest(probabilities * (words != UNKNOWN), len(words))
    return dict(zip(words[ranked].tolist(), probabilities[ranked].tolist(), strict=True))


def _greedy_cycle(counts: NgramCounts, word: int) -> list[int]:
    steps: dict[int, int] = {}
    while word not in steps:
        steps[word] = len(steps)
        word = next(iter(_continuations(counts, word)), END)
    return list(steps)[steps[word] :]


def lay_out(chain: Figures) -> tuple[float, dict[int, Place]]:
    """The height of the diagram, and its states in two columns that fit a phone: the cycle, and the ways out."""
    places: dict[int, Place] = {}
    top = 0
    for state in range(min(len(chain.cycle), _RING)):
        exits = [arrow.target for arrow in chain.arrows if arrow.source == state and not arrow.on_cycle]
        row = max(_LEAST_CYCLE_ROW, _EXIT_ROW * len(exits))
        places[state] = CYCLE_X, top + row / 2
        places |= {target: (_EXIT_X, top + row * (place + 0.5) / len(exits)) for place, target in enumerate(exits)}
        top += row
    return top, places


def curve(source: Place, target: Place) -> tuple[str, float, float]:
    """An arrow's SVG path, and where its label stands: on a straight stretch that no other arrow crosses."""
    edge, rim, x = CYCLE_X + NODE_WIDTH, NODE_HEIGHT / 2, CYCLE_X + NODE_WIDTH / 2
    bend, middle = (edge + _STRETCH_X) / 2, (_STRETCH_X + _EXIT_X) / 2 - 4
    start, end = source[1], target[1]
    if target[0] == _EXIT_X:
        start, end = start - _LANE, end - _LANE
        return f"M{edge},{start} C{bend},{start} {bend},{end} {_STRETCH_X},{end} H{_EXIT_X}", middle, end
    if source[0] == _EXIT_X:
        start, end = start + _LANE, end + _LANE
        path = f"M{_EXIT_X},{start} H{_STRETCH_X} C{bend},{start} {bend + 10},{end} {edge + 10},{end} H{edge}"
        return path, middle, start
    if start < end:
        return f"M{x},{start + rim} V{end - rim}", x, (start + end) / 2 - 4
    below = start + 2 * rim + 4  # from the last state back to the top
    return f"M{x},{start + rim} V{below} H{_RETURN_X} V{end} H{CYCLE_X}", (_RETURN_X + x) / 2, below
