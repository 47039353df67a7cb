"""A mergeable picture of any number of points in bounded space."""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats, Integers
from regreport.numerics.grid import Grid

MOST_POINTS = 2000


class Sketch(Struct, frozen=True):
    """Counts on a grid, with every point while they are few and then the `tail` at each end.

    `points` has one row for each coordinate, and is in order of `positions`.
    """

    grid: Grid
    points: Floats
    positions: Integers
    count: int
    tail: int

    @classmethod
    def of(cls, *coordinates: Floats, positions: Integers, most_cells: int, tail: int) -> Sketch:
        grid = Grid.of(*coordinates, most_cells=most_cells)
        return cls(grid, np.array(coordinates), positions, len(positions), tail)._thinned()

    def __add__(self, other: Sketch) -> Sketch:
        return Sketch(
            self.grid + other.grid,
            np.hstack([self.points, other.points]),
            np.concatenate([self.positions, other.positions]),
            self.count + other.count,
            self.tail,
        )._thinned()

    @property
    def is_complete(self) -> bool:
        return self.count <= MOST_POINTS

    def _thinned(self) -> Sketch:
        if self.is_complete:
            return self
        ends = [largest(sign * row, self.tail) for row in self.points for sign in (1, -1)]
        keep = np.unique(np.concatenate(ends))
        return Sketch(self.grid, self.points[:, keep], self.positions[keep], self.count, self.tail)


def largest(values: Floats, count: int) -> Integers:
    """The places of the largest, largest first; of those equal to 12 digits, the earliest."""
    least = np.partition(values, -count)[-count] if count < len(values) else -np.inf
    candidates = np.flatnonzero(values >= min(least * (1 - 1e-11), least * (1 + 1e-11)))
    candidates = candidates[np.argsort(-values[candidates], kind="stable")]
    ranked = values[candidates]
    # Ties are found by gaps: rounding would part neighbours on either side of a boundary.
    before, after = ranked[:-1], ranked[1:]
    with np.errstate(invalid="ignore"):
        apart = (before != after) & ~(before - after < 1e-12 * np.abs(before))
    if apart.all():
        return candidates[:count]
    return candidates[np.lexsort((candidates, np.append(0, apart.cumsum())))[:count]]
