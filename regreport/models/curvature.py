"""Whether a square and a cube would improve a fit. In a generalised model it is a score test."""

from __future__ import annotations

from collections.abc import Sequence
from math import nan, sqrt

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats
from regreport.models.least_squares import LeastSquares
from regreport.models.projection import FittedRows
from regreport.models.scan import Totals
from regreport.numerics import distributions
from regreport.results.diagnostics import Departure, Test
from regreport.results.record import defined

_MOST_AXES = 100
# What keeps less than this share of its sum of squares is already in the model.
REDUNDANT = 1e-9


class _Products(Struct, frozen=True):
    """Of each axis's square and cube, with each other and with the model's scores."""

    own: Floats
    scores: Floats

    @classmethod
    def of(cls, weighted: Sequence[Floats], powers: Sequence[Floats], scores: Floats) -> _Products:
        own = np.array([[np.vecdot(a, b) for b in powers] for a in weighted])
        return cls(own, np.array([part @ scores.T for part in weighted]))

    def __add__(self, other: _Products) -> _Products:
        return _Products(self.own + other.own, self.scores + other.scores)

    def at(self, place: int) -> tuple[Floats, Floats]:
        return self.own[:, :, place], self.scores[:, place]


class Curvature:
    """It is sought along "axes": the fitted values, and the `columns` of single terms.

    A robust test also needs the evidence to survive a sandwich. Without one, rare events and
    overdispersed counts would often pass for a curve.
    """

    def __init__(self, fit: LeastSquares, is_robust: bool = False) -> None:
        self._fit, self._is_robust, solution = fit, is_robust, fit.solution
        is_simple = [len(pieces) == 1 and pieces[0].power == 1 for pieces in fit.design.pieces]
        plain = [c for c in solution.own.kept.tolist() if is_simple[c] and solution.sds[c]]
        bases = {c for c in plain if fit.design.pieces[c][0].atom.variable.kind == "basis"}
        strongest = sorted(
            set(plain) - bases, key=lambda c: -abs(fit.estimates[c] * solution.sds[c])
        )
        self.columns = sorted(strongest[:_MOST_AXES])
        # Levels have no curve. Axis 0 is the fitted values.
        self.curved = [0] + [
            k for k, c in enumerate(self.columns, 1) if fit.design.pieces[c][0].level is None
        ]
        # Fitted values that vary only by rounding are no axis.
        varies = fit.explained > 1e-20 * fit.rss
        self._fitted_scale = sqrt(solution.total_weight / fit.explained) if varies else 0.0

    def axes(self, rows: FittedRows) -> Floats:
        """Standardised."""
        solution = self._fit.solution
        axes = np.empty((len(self.columns) + 1, len(rows.residual)))
        centre = solution.working_means[-1] * self._fit.design.intercept
        axes[0] = (rows.block[-1] - rows.residual - centre) * self._fitted_scale
        axes[1:] = rows.block[self.columns] - solution.working_means[self.columns, None]
        axes[1:] /= solution.sds[self.columns, None]
        return axes

    def powers(self, axes: Floats) -> tuple[Floats, Floats]:
        """The squares and cubes of the axes that can have a curve."""
        curved = axes[self.curved] if len(self.curved) < len(axes) else axes
        squares = np.square(curved)
        return squares, squares * curved

    def summarise(self, rows: FittedRows, powers: Sequence[Floats]) -> Totals:
        weights = rows.precisions * rows.counts
        weighted = [power * weights for power in powers] if np.ndim(weights) else powers
        totals: Totals = {
            "curve": _Products.of(weighted, powers, rows.scores),
            "curve residual": np.array([part @ rows.residual for part in weighted]),
        }
        if self._is_robust:
            spreads = weights * rows.precisions * np.square(rows.residual)
            totals["curve meat"] = _Products.of([p * spreads for p in powers], powers, rows.scores)
            totals["meat"] = (rows.scores * spreads) @ rows.scores.T
        return totals

    def test(self, totals: Totals) -> tuple[Test, Departure | None]:
        """RESET, and the axis along which a square and a cube would help most."""
        tests = [self._along(place, totals) for place in range(len(self.curved))]
        # With one predictor the fitted values are that predictor, which is the better name.
        order = sorted(range(len(tests)), key=lambda k: k == 0)
        found = [(tests[k][0].p_value, tests[k][1], self.curved[k]) for k in order]
        return tests[0][0], self.clearest(found)

    def _along(self, place: int, totals: Totals) -> tuple[Test, float]:
        """With the share of the residual sum of squares that they would remove."""
        fit, crossed = self._fit, totals["curve residual"][:, place]
        products, scores = totals["curve"].at(place)
        gain, df = explained(products - scores @ scores.T, crossed, products.diagonal())
        rest, share = fit.df_residual - df, min(gain / fit.rss, 1 - 1e-16)
        f = share / df / ((1 - share) / rest) if df and rest > 0 else nan
        if self._is_robust and df:
            own, mixed = totals["curve meat"].at(place)
            meat = own - mixed @ scores.T - scores @ mixed.T + scores @ totals["meat"] @ scores.T
            f = min(f, explained(meat, crossed, own.diagonal())[0] / df)
        return Test(defined(f), df, defined(distributions.f_p_value(f, df, rest))), share

    def clearest(self, found: list[tuple[float | None, float, int]]) -> Departure | None:
        """Of (p, size, axis), the first of the largest, with p times the number tried."""
        tried = [(p, size, axis) for p, size, axis in found if p is not None]
        if not tried:
            return None
        p, size, axis = max(tried, key=lambda item: float(f"{item[1]:.6g}"))
        column = self._fit.design.names[self.columns[axis - 1]] if axis else None
        return Departure(column, size, min(1.0, p * len(tried)))


def explained(products: Floats, crossed: Floats, sizes: Floats) -> tuple[float, int]:
    """The sum of squares that some columns explain, and their rank, given their original sizes."""
    scales = np.sqrt(np.where(sizes > 0, sizes, 1.0))
    values, vectors = np.linalg.eigh(products / np.outer(scales, scales))
    real = values > REDUNDANT
    return float((np.square(crossed / scales @ vectors[:, real]) / values[real]).sum()), int(
        real.sum()
    )
