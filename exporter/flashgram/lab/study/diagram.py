"""Lay a Markov chain out in two columns that fit a phone: its cycle on the left, and the ways out on the right.

Arrows cross only in the middle of the gap. Each has a straight stretch of its own, which carries its label.
"""

import unicodedata
from dataclasses import dataclass
from itertools import accumulate

from flashgram.lab.study.chain import Arrow, MarkovChain

WIDTH, NODE_WIDTH, NODE_HEIGHT = 372, 96, 32
_RETURN_X, _CYCLE_X, _STRETCH_X, _EXIT_X = 23, 46, 208, 274
_EXIT_ROW, _LEAST_CYCLE_ROW = 52, 90
_LANE = 10  # the way out runs so far above a state's middle, and the way back below
_LABEL_COLUMNS = 11


@dataclass(frozen=True)
class Node:
    label: str
    left: float
    y: float
    on_cycle: bool


@dataclass(frozen=True)
class Curve:
    path: str
    """In SVG's notation."""
    label_at: tuple[float, float]
    probability: float
    on_cycle: bool


@dataclass(frozen=True)
class Diagram:
    height: float
    nodes: list[Node]
    curves: list[Curve]


def lay_out(chain: MarkovChain) -> Diagram:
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
    return Diagram(top, nodes, [_curve(arrow, nodes[arrow.source], nodes[arrow.target]) for arrow in chain.arrows])


def _label(word: str | None) -> str:
    columns = list(accumulate(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in word or ""))
    if word and columns[-1] > _LABEL_COLUMNS:
        return word[: sum(column < _LABEL_COLUMNS for column in columns)] + "…"
    return word or "¶"


def _curve(arrow: Arrow, source: Node, target: Node) -> Curve:
    edge, rim = _CYCLE_X + NODE_WIDTH, NODE_HEIGHT / 2
    bend, stretch = (edge + _STRETCH_X) / 2, (_STRETCH_X + _EXIT_X) / 2
    if not target.on_cycle:
        start, end = source.y - _LANE, target.y - _LANE
        path, label_at = (
            f"M{edge},{start} C{bend},{start} {bend},{end} {_STRETCH_X},{end} H{_EXIT_X}",
            (stretch - 4, end),
        )
    elif not source.on_cycle:
        start, end = source.y + _LANE, target.y + _LANE
        path = f"M{_EXIT_X},{start} H{_STRETCH_X} C{bend},{start} {bend + 10},{end} {edge + 10},{end} H{edge}"
        label_at = stretch - 4, start
    elif source.y < target.y:
        x = _CYCLE_X + NODE_WIDTH / 2
        path, label_at = f"M{x},{source.y + rim} V{target.y - rim}", (x, (source.y + target.y) / 2 - 4)
    else:  # back to the top, from below the last state
        x, below = _CYCLE_X + NODE_WIDTH / 2, source.y + 2 * rim + 4
        path = f"M{x},{source.y + rim} V{below} H{_RETURN_X} V{target.y} H{_CYCLE_X}"
        label_at = (_RETURN_X + x) / 2, below
    return Curve(path, label_at, arrow.probability, arrow.on_cycle)
