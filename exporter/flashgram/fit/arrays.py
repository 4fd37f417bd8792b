"""Grouping and looking up by integer keys, faster and leaner than with np.argsort and np.unique."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[Any]  # numpy's stubs take a weighted bincount for integers


def sorted_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """The keys in order, and where each stood; equal ones keep their order. None may be negative."""
    place_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + place_bits > 63:
        order = keys.argsort(kind="stable")
        return keys.take(order), order
    packed = keys.astype(np.int64)  # sorting each key with its place in the low bits is several times faster
    packed <<= place_bits
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & (1 << place_bits) - 1
    packed >>= place_bits
    return packed, order


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's place among them."""
    if keys.max(initial=0) < 2 * len(keys):  # then a table of all possible keys beats sorting
        is_present = np.zeros(keys.max() + 1, np.bool_)
        is_present[keys] = True
        return np.flatnonzero(is_present), (np.cumsum(is_present) - 1).take(keys)
    ordered, order = sorted_with_order(keys)
    is_first = np.r_[True, ordered[1:] != ordered[:-1]][: len(keys)]
    places = np.empty(len(keys), np.intp)
    places[order] = np.cumsum(is_first) - 1
    return ordered.compress(is_first), places


def look_up(keys: Ints, values: Floats, wanted: Ints, default: float) -> Floats:
    """The values of the wanted keys, among sorted `keys`."""
    places = np.searchsorted(keys, wanted)
    return np.where(np.r_[keys, -1][places] == wanted, np.r_[values, default][places], default)


def largest_by_key(keys: Ints, values: Floats) -> tuple[Ints, Floats]:
    """The distinct keys in order, and the largest of each key's values, which are positive."""
    keys, places = distinct(keys)
    largest = np.zeros(len(keys))
    np.maximum.at(largest, places, values)
    return keys, largest
