"""A mergeable histogram in any dimension that needs no range in advance."""

from __future__ import annotations

from math import floor, frexp, ldexp

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats, Integers


class Axis(Struct, frozen=True):
    """Cells aligned on zero whose width is the least power of two that covers a range.

    A wider range only ever joins whole cells, so counts do not depend on how rows were chunked.
    """

    low: float
    high: float
    most_cells: int

    @property
    def width(self) -> float:
        resolution = max(abs(self.low), abs(self.high)) * 2.0**-48
        span = max((self.high - self.low) / (self.most_cells - 1), resolution, 1e-300)
        return ldexp(1.0, frexp(span)[1])

    @property
    def first(self) -> int:
        return floor(self.low / self.width)

    @property
    def size(self) -> int:
        return floor(self.high / self.width) - self.first + 1

    @property
    def edges(self) -> Floats:
        return (self.first + np.arange(self.size + 1.0)) * self.width

    def cells(self, values: Floats) -> Integers:
        return np.asarray(np.floor(values / self.width) - self.first, dtype=np.intp)


class Grid(Struct, frozen=True):
    """Counts of points in the cells of some axes."""

    axes: tuple[Axis, ...]
    counts: Floats

    @classmethod
    def of(cls, *coordinates: Floats, most_cells: int) -> Grid:
        axes = tuple(Axis(float(v.min()), float(v.max()), most_cells) for v in coordinates)
        return cls(axes, _count(axes, coordinates))

    def __add__(self, other: Grid) -> Grid:
        axes = tuple(
            Axis(min(a.low, b.low), max(a.high, b.high), a.most_cells)
            for a, b in zip(self.axes, other.axes, strict=True)
        )
        return Grid(axes, self._recount(axes) + other._recount(axes))

    def coarsened(self, most_cells: int) -> Grid:
        axes = tuple(Axis(a.low, a.high, min(most_cells, a.most_cells)) for a in self.axes)
        return Grid(axes, self._recount(axes))

    def without(self, *coordinates: Floats) -> Grid:
        """Less some of the points that were counted."""
        return Grid(self.axes, self.counts - _count(self.axes, coordinates))

    def occupied(self) -> tuple[list[Floats], Floats]:
        """The centres of the cells that hold points, by axis, and their counts."""
        cells = np.nonzero(self.counts)
        centres = [(a.first + c + 0.5) * a.width for a, c in zip(self.axes, cells, strict=True)]
        return centres, self.counts[cells]

    def order_statistics(self, ranks: Floats) -> Floats:
        """Approximate values at the given ranks (from 1), for a grid of one axis."""
        cumulative = np.concatenate([[0.0], self.counts.cumsum()])
        return np.asarray(np.interp(ranks - 0.5, cumulative, self.axes[0].edges))

    def _recount(self, axes: tuple[Axis, ...]) -> Floats:
        if all(a.width == b.width for a, b in zip(self.axes, axes, strict=True)):
            # Mostly the range has only grown at its ends.
            counts = np.zeros([axis.size for axis in axes])
            starts = (a.first - b.first for a, b in zip(self.axes, axes, strict=True))
            counts[*(slice(s, s + n) for s, n in zip(starts, self.counts.shape, strict=True))] = (
                self.counts
            )
            return counts
        return _count(axes, *self.occupied())


def _count(
    axes: tuple[Axis, ...],
    coordinates: tuple[Floats, ...] | list[Floats],
    counts: Floats | None = None,
) -> Floats:
    shape = tuple(axis.size for axis in axes)
    flat = axes[0].cells(coordinates[0])
    for axis, values in zip(axes[1:], coordinates[1:], strict=True):
        flat = flat * axis.size + axis.cells(values)
    return np.bincount(flat, counts, int(np.prod(shape))).astype(float).reshape(shape)
