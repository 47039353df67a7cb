"""Orthogonal polynomials and splines, with R's normalisations. Each basis function is a row."""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats
from regreport.numerics.double_double import DoubleDouble


def exact_powers(values: DoubleDouble, degree: int) -> DoubleDouble:
    """The powers 0 to `degree`."""
    powers = DoubleDouble.zeros(degree + 1, len(values.high))
    powers[0] = 1.0
    for power in range(1, degree + 1):
        powers[power] = powers[power - 1] * values
    return powers


class Recurrence(Struct, frozen=True):
    """The three-term recurrence of the polynomials that are orthonormal on some points."""

    centres: Floats
    steps: Floats
    constant: float

    @classmethod
    def from_factor(cls, r: Floats) -> Recurrence:
        """From the triangular factor of the points' powers (Golub and Welsch)."""
        pivots = r.diagonal()
        centres = np.diff(r.diagonal(1) / pivots[:-1], prepend=0.0)
        return cls(centres, pivots[1:] / pivots[:-1], 1 / float(pivots[0]))

    def evaluate(self, x: Floats) -> Floats:
        rows = [np.zeros_like(x), np.full_like(x, self.constant)]
        for centre, step, last in zip(self.centres, self.steps, [0, *self.steps], strict=False):
            rows.append(((x - centre) * rows[-1] - last * rows[-2]) / step)
        return np.array(rows[2:])


def b_splines(x: Floats, knots: Floats, degree: int) -> Floats:
    """R's `bs`. `knots` includes the boundary, beyond which the end polynomials continue."""
    return _spline_values(x, knots, degree, 0)[1:]


def natural_splines(x: Floats, knots: Floats) -> Floats:
    """R's `ns`: cubic splines that are straight beyond the boundary knots."""
    inside = np.clip(x, knots[0], knots[-1])
    rows = _spline_values(inside, knots, 3, 0)
    outside = x != inside
    rows[:, outside] += _spline_values(inside[outside], knots, 3, 1) * (x - inside)[outside]
    curvature = _spline_values(knots[[0, -1]], knots, 3, 2)[1:]
    return np.asarray(np.linalg.qr(curvature, mode="complete")[0][:, 2:].T @ rows[1:])


def _spline_values(x: Floats, knots: Floats, degree: int, derivative: int) -> Floats:
    from scipy.interpolate import BSpline  # Slow to import, and most models have no spline.

    padded = np.pad(knots, degree, mode="edge")
    return np.asarray(BSpline(padded, np.eye(len(knots) + degree - 1), degree)(x, derivative).T)
