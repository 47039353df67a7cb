"""Mergeable means, spreads and ranges."""

from __future__ import annotations

from math import nan, sqrt

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats, Integers


class Moments(Struct, frozen=True):
    """One variable's count, weighted mean, centred sum of squares and range."""

    count: int
    weight: float
    mean: float
    squares: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Floats, weights: Floats | None = None) -> Moments:
        low, high = float(values.min()), float(values.max())
        weight = float(len(values) if weights is None else weights.sum())
        mean = float(values.sum() if weights is None else values @ weights) / weight
        mean = min(max(mean, low), high)  # Rounding must not give a constant a spread.
        centred = values - mean
        squares = float(np.dot(centred, centred if weights is None else centred * weights))
        return cls(len(values), weight, mean, squares, low, high)

    @classmethod
    def by_group(
        cls, values: Floats, groups: Integers, weights: Floats | None = None
    ) -> dict[int, Moments]:
        order = np.argsort(groups, kind="stable")
        runs = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
        return {
            int(groups[run[0]]): cls.of(values[run], None if weights is None else weights[run])
            for run in runs
        }

    def __add__(self, other: Moments) -> Moments:
        weight = self.weight + other.weight
        step, share = other.mean - self.mean, other.weight / weight
        return Moments(
            self.count + other.count,
            weight,
            self.mean + step * share,
            self.squares + other.squares + step * step * self.weight * share,
            min(self.low, other.low),
            max(self.high, other.high),
        )

    @property
    def sample_sd(self) -> float:
        """With divisor n − 1."""
        if self.count < 2:
            return nan
        return sqrt(self.squares / self.weight * self.count / (self.count - 1))
