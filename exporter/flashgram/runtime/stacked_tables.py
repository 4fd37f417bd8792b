"""All tables of one level in a few arrays, so that NumPy can ask them about a whole text at once."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from flashgram.image.contents import Table

Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]


class StackedTables:
    """Tables are numbered. The last is empty, and stands for every context that has none."""

    def __init__(self, tables: Mapping[tuple[int, int], Table]) -> None:
        self._numbers = {key: number for number, key in enumerate(tables)}
        entries = sorted((number, *entry) for number, table in enumerate(tables.values()) for entry in table)
        self._tables, self.continuations, weights = np.array([*entries, (len(tables), 0, 0)], np.int64).T
        self._places = self._tables << 16 | self.continuations
        self._weights: Floats = weights / 256
        self.escapes: Floats = 1 - np.bincount(self._tables, self._weights).astype(np.float64)

    def find(self, keys: Sequence[tuple[int, int]]) -> Numbers:
        """The number of each key's table."""
        return np.array([self._numbers.get(key, len(self._numbers)) for key in keys], np.int64)

    def weights(self, tables: Numbers, continuations: Numbers) -> Floats:
        """Of each continuation in its table, or 0."""
        wanted = tables << 16 | continuations
        nearest = self._places.searchsorted(wanted).clip(max=len(self._places) - 1)
        return np.where(self._places[nearest] == wanted, self._weights[nearest], 0)

    def share_out(self, tables: Numbers, masses: Floats) -> Floats:
        """What each of `continuations` gets when these tables are reached with these masses."""
        reached = np.bincount(tables, masses, len(self.escapes))
        return np.asarray(reached[self._tables] * self._weights, np.float64)
