"""The one search for sizes: coordinate descent, which scales each size in turn for as long as that lowers a cost."""

import math
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Sizes = TypeVar("Sizes", bound=Hashable)
_WORTH_A_STEP = 0.999


class HillClimber(Generic[Sizes]):
    """`trial` gives the cost of some sizes, or infinity if they do not fit. It is slow, so it never runs twice."""

    def __init__(self, start: Sizes, trial: Callable[[Sizes], float], most_trials: int) -> None:
        self.best = start
        self.costs: dict[Sizes, float] = {}
        """Of all sizes that were tried."""
        self._trial, self._most_trials = trial, most_trials

    def cost(self, sizes: Sizes) -> float:
        if sizes not in self.costs:
            self.costs[sizes] = self._trial(sizes)
        return self.costs[sizes]

    def climb(self, scaled: Callable[[Sizes, float], Sizes], factor: float) -> None:
        """Step along one size by `factor` or, if the first step gains nothing, by its inverse."""
        start = self.best
        for direction in (factor, 1 / factor):
            while self._cost_if_allowed(step := scaled(self.best, direction)) < _WORTH_A_STEP * self.cost(self.best):
                self.best = step
            if self.best != start:
                return

    def _cost_if_allowed(self, sizes: Sizes) -> float:
        return self.cost(sizes) if sizes in self.costs or len(self.costs) < self._most_trials else math.inf
