"""Lay a Markov chain out: its cycle on an inner ellipse, the other states on an outer one. Points are complex."""

import cmath
import unicodedata
from dataclasses import dataclass

from flashgram.lab.study.chain import MarkovChain

SIZE = 940 + 500j
_INNER, _OUTER = 200 + 105j, 385 + 220j
_HALF_HEIGHT = 16
_LONGEST_LABEL = 14
_BENDS = (30, 70, -30, -70, 120, -120, 180, -180)
_STEPS = [step / 20 for step in range(21)]


@dataclass(frozen=True)
class Node:
    label: str
    centre: complex
    half_width: float
    on_cycle: bool

    def reach(self, point: complex) -> float:
        """Below 1 inside the box and a little air around it."""
        way = point - self.centre
        return max(abs(way.real) / (self.half_width + 3), abs(way.imag) / (_HALF_HEIGHT + 3))

    def rim(self, toward: complex) -> complex:
        return self.centre + (toward - self.centre) / self.reach(toward)


@dataclass(frozen=True)
class Curve:
    path: str
    label_at: complex
    probability: float
    on_cycle: bool


def lay_out(chain: MarkovChain) -> tuple[list[Node], list[Curve]]:
    ring = [word for word in chain.states if word in chain.cycle]
    others = chain.states[len(ring) :]
    nodes = [_node(word, _INNER, place / len(ring), True) for place, word in enumerate(ring)]
    lead = max(0, len(others) / len(ring) - 1) / 2  # so that a state's exits fan out on both sides of it
    nodes += [_node(word, _OUTER, (place - lead) / len(others), False) for place, word in enumerate(others)]
    curves: list[Curve] = []
    for arrow in chain.arrows:
        path, spots = _route(nodes[arrow.source], nodes[arrow.target], nodes)
        label_at = max(spots, key=lambda spot: min([50, *(abs(spot - curve.label_at) for curve in curves)]))
        curves.append(Curve(path, label_at, arrow.probability, arrow.on_cycle))
    return nodes, curves


def _node(word: str | None, radii: complex, turn: float, on_cycle: bool) -> Node:
    label = "¶" if word is None else word if len(word) <= _LONGEST_LABEL else word[: _LONGEST_LABEL - 1] + "…"
    width = sum(17 if unicodedata.east_asian_width(letter) in "WF" else 9.5 for letter in label)
    way = cmath.rect(1, cmath.pi * (2 * turn - 1))
    return Node(label, SIZE / 2 + complex(way.real * radii.real, way.imag * radii.imag), width / 2 + 13, on_cycle)


def _route(source: Node, target: Node, nodes: list[Node]) -> tuple[str, list[complex]]:
    """An SVG path with the least bend that clears the other nodes, and places on it for a label, the best first."""
    if source is target:
        top = source.centre - _HALF_HEIGHT * 1j
        return _path("C", top - 8, top - 30 - 42j, top + 30 - 42j, top + 8 - 3j), [top - 42j]
    way = target.centre - source.centre
    routes = []
    for bend in _BENDS:
        control = source.centre + way / 2 - 1j * bend * way / abs(way)
        start, end = source.rim(control), target.rim(control)
        points = [(1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end for t in _STEPS]
        reaches = (node.reach(point) for node in nodes if node not in (source, target) for point in points)
        routes.append((min([1.4, *reaches]), _path("Q", start, control, end), [points[i] for i in (9, 6, 13, 4)]))
    return max(routes, key=lambda route: route[0])[1:]


def _path(kind: str, *points: complex) -> str:
    start, *others = (f"{point.real:.1f},{point.imag:.1f}" for point in points)
    return f"M{start} {kind}{' '.join(others)}"
