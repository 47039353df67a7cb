"""Mergeable sums over neighbouring rows of a series."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats

# How far the differences, and their treatment of a series' ends, reach.
_LEAST_MARGIN = 4


class SerialSums(NamedTuple):
    """Newey and West's meat, and Durbin and Watson's sums for the residuals and the scores."""

    meat: Floats
    steps: Floats
    bends: float
    squares: float
    jumps: float
    neighbours: float


class Run(Struct, frozen=True):
    """The sums of consecutive rows, as if they were a whole series, with its first and last few.

    No term reaches further than those, so only they are needed to join two runs.
    """

    sums: SerialSums
    head: Floats
    tail: Floats
    lags: int
    # The signs that the steps in time have.
    directions: frozenset[float]

    @classmethod
    def of(
        cls, times: Floats, influences: Floats, scores: Floats, residual: Floats, lags: int
    ) -> Run:
        rows, margin = np.vstack([times, residual, influences, scores]), max(lags, _LEAST_MARGIN)
        return cls(
            _sums(rows, lags),
            rows[:, :margin].copy(),
            rows[:, -margin:].copy(),
            lags,
            _directions(times),
        )

    def __add__(self, other: Run) -> Run:
        seam, margin = np.hstack([self.tail, other.head]), max(self.lags, _LEAST_MARGIN)
        across = (_sums(rows, self.lags) for rows in (seam, self.tail, other.head))
        terms = zip(self.sums, other.sums, *across, strict=True)
        return Run(
            SerialSums(
                *(left + right + (both - one - two) for left, right, both, one, two in terms)
            ),
            np.hstack([self.head, other.head])[:, :margin],
            np.hstack([self.tail, other.tail])[:, -margin:],
            self.lags,
            self.directions | other.directions | _directions(seam[0]),
        )

    @property
    def is_ordered(self) -> bool:
        return self.directions <= {1.0} or self.directions <= {-1.0}


def _directions(times: Floats) -> frozenset[float]:
    steps = np.diff(times)
    return frozenset(np.sign([steps.min(), steps.max()]).tolist() if len(steps) else ())


def _sums(rows: Floats, lags: int) -> SerialSums:
    residual, (influences, scores), window = rows[1], np.split(rows[2:], 2), lags + 1
    # Bartlett's weights are the overlaps of moving sums.
    running = np.pad(influences, ((0, 0), (window, lags))).cumsum(axis=1)
    windows, steps = running[:, window:] - running[:, :-window], np.diff(scores)
    return SerialSums(
        meat=windows @ windows.T / window,
        steps=steps @ steps.T,
        bends=float(np.square(np.diff(np.pad(steps, ((0, 0), (1, 1))))).sum()),
        squares=float(residual @ residual),
        jumps=float(np.square(np.diff(residual)).sum()),
        neighbours=float(residual[1:] @ residual[:-1]),
    )
