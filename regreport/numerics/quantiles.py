"""Exact quantiles of any number of values, in bounded space, from mergeable pieces."""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats, Integers

MOST_HELD = 2**21
_MOST_EDGES = 2**16


class Thinned(Struct, frozen=True):
    """Every `stride`-th value or so, and so all of them while they are few."""

    parts: list[Floats]
    count: int
    low: float
    high: float
    stride: int = 1

    @classmethod
    def of(cls, values: Floats) -> Thinned:
        return cls([values], len(values), values.min(initial=np.inf), values.max(initial=-np.inf))

    def __add__(self, other: Thinned) -> Thinned:
        count, stride = self.count + other.count, max(self.stride, other.stride)
        while count > MOST_HELD * stride:
            stride *= 2
        parts = [
            part if side.stride == stride else part[:: stride // side.stride].copy()
            for side in (self, other)
            for part in side.parts
        ]
        return Thinned(parts, count, min(self.low, other.low), max(self.high, other.high), stride)

    @property
    def values(self) -> Floats:
        return np.concatenate(self.parts)

    @property
    def edges(self) -> Floats:
        """Distinct values that cut the rest into cells of few."""
        values = np.sort(self.values)
        return np.unique(values[:: len(values) // _MOST_EDGES + 1])


def cells(edges: Floats, values: Floats) -> Integers:
    """Odd cells hold the values equal to an edge, and even ones those between two."""
    places = np.searchsorted(edges, values)
    return np.asarray(2 * places + (edges[np.minimum(places, len(edges) - 1)] == values))
