"""Tests for patterns in the residuals: curvature, unequal variance and a non-normal shape."""

from __future__ import annotations

from math import nan, sqrt

import numpy as np

from regreport.arrays import Floats
from regreport.models.least_squares import LeastSquares
from regreport.models.projection import FittedRows
from regreport.models.scan import Totals
from regreport.numerics import distributions
from regreport.results.diagnostics import Departure, Test
from regreport.results.record import defined

_MOST_AXES = 100
# What keeps less than this share of its sum of squares is already in the model.
_REDUNDANT = 1e-9


class Patterns:
    """Patterns are sought along "axes": the fitted values, and the columns of single terms."""

    def __init__(self, fit: LeastSquares) -> None:
        self._fit, solution = fit, fit.solution
        is_simple = [len(pieces) == 1 and pieces[0].power == 1 for pieces in fit.design.pieces]
        plain = [c for c in solution.own.kept.tolist() if is_simple[c] and solution.sds[c]]
        bases = {c for c in plain if fit.design.pieces[c][0].atom.variable.kind == "basis"}
        strongest = sorted(
            set(plain) - bases, key=lambda c: -abs(fit.estimates[c] * solution.sds[c])
        )
        self._columns = sorted(strongest[:_MOST_AXES])
        # Levels have no curve. Axis 0 is the fitted values.
        self._curved = [0] + [
            k for k, c in enumerate(self._columns, 1) if fit.design.pieces[c][0].level is None
        ]
        # Fitted values that vary only by rounding are no axis.
        varies = fit.explained > 1e-20 * fit.rss
        self._fitted_scale = sqrt(solution.total_weight / fit.explained) if varies else 0.0

    def summarise(self, rows: FittedRows) -> Totals:
        solution, counts = self._fit.solution, rows.counts
        axes = np.empty((len(self._columns) + 1, len(rows.residual)))
        centre = solution.working_means[-1] * self._fit.design.intercept
        axes[0] = (rows.block[-1] - rows.residual - centre) * self._fitted_scale
        axes[1:] = rows.block[self._columns] - solution.working_means[self._columns, None]
        axes[1:] /= solution.sds[self._columns, None]
        curved = axes[self._curved] if len(self._curved) < len(axes) else axes
        squares = np.square(curved)
        cubes = squares * curved
        weights, pearson = rows.precisions * counts, rows.pearson
        weighted = [squares * weights, cubes * weights] if np.ndim(weights) else [squares, cubes]

        second = np.square(pearson)
        powers = [np.ones(len(pearson)), pearson, second, second * pearson, np.square(second)]
        auxiliary = np.vstack([powers[0], rows.scores, second])
        if np.ndim(counts):
            auxiliary *= np.sqrt(counts)
        sizes = np.abs(pearson) / np.sqrt(np.where(rows.leverage < 1, 1 - rows.leverage, 1.0))
        shares = counts * (rows.leverage < 1.0) * 1.0
        return {
            "curve scores": np.array([part @ rows.scores.T for part in weighted]),
            "curve residual": np.array([part @ rows.residual for part in weighted]),
            "curve products": np.array(
                [[np.vecdot(a, b) for b in (squares, cubes)] for a in weighted]
            ),
            "auxiliary": auxiliary @ auxiliary.T,
            "sizes": np.array([shares.sum(), shares @ sizes, shares @ np.square(sizes)]),
            "size products": np.hstack(
                [
                    [v @ shares, np.einsum("ij,ij,j->i", v, v, shares), v @ (shares * sizes)]
                    for v in (axes, squares)
                ]
            ),
            "moments": np.array([(counts * power).sum() for power in powers]),
        }

    def curvature(self, totals: Totals) -> tuple[Test, Departure | None]:
        """RESET, and the axis along which a square and a cube would help most."""
        fit, scores = self._fit, totals["curve scores"]
        tests = []
        for place in range(len(self._curved)):
            products = totals["curve products"][:, :, place]
            left = products - scores[:, place] @ scores[:, place].T
            gain, df = _explained(left, totals["curve residual"][:, place], products.diagonal())
            rest = fit.df_residual - df
            share = min(gain / fit.rss, 1 - 1e-16)
            f = share / df / ((1 - share) / rest) if df and rest > 0 else nan
            tests.append(
                (Test(defined(f), df, defined(distributions.f_p_value(f, df, rest))), share)
            )
        # With one predictor the fitted values are that predictor, which is the better name.
        order = sorted(range(len(tests)), key=lambda k: k == 0)
        found = [(tests[k][0].p_value, tests[k][1], self._curved[k]) for k in order]
        return tests[0][0], self._clearest(found)

    def breusch_pagan(self, totals: Totals) -> Test:
        """Koenker's form: n·R² of the squared residuals on the model's columns."""
        products = totals["auxiliary"]
        centred = products[1:, 1:] - np.outer(products[0, 1:], products[0, 1:]) / products[0, 0]
        gain, df = _explained(centred[:-1, :-1], centred[:-1, -1], products.diagonal()[1:-1])
        varies = centred[-1, -1] > _REDUNDANT * products[-1, -1]
        statistic = self._fit.n * gain / centred[-1, -1] if df and varies else nan
        return Test(defined(statistic), df, defined(distributions.chi2_p_value(statistic, df)))

    def spread(self, totals: Totals) -> Departure | None:
        """Glejser's test along each axis and its square, which also sees a bow tie."""
        n, total, squares = totals["sizes"]
        sums, own, crossed = totals["size products"]
        variation, spreads = squares - total**2 / n, own - sums**2 / n
        if n < 5 or variation <= _REDUNDANT * squares:
            return None
        usable = spreads > _REDUNDANT * own
        r_squared = (
            np.square(crossed - sums * total / n) / np.where(usable, spreads, nan) / variation
        )
        r_squared = np.minimum(r_squared, 1 - 1e-16)
        p_values = distributions.t_p_values(np.sqrt(r_squared * (n - 2) / (1 - r_squared)), n - 2)
        sizes = np.sqrt(r_squared * variation / n) / (total / n)
        axes = [*range(len(self._columns) + 1), *self._curved]
        found = zip(map(defined, p_values), sizes.tolist(), axes, strict=True)
        return self._clearest(sorted(found, key=lambda item: item[2] == 0))

    @staticmethod
    def shape(totals: Totals) -> tuple[Test, float, float]:
        """Jarque-Bera, with the skewness and the excess kurtosis."""
        n = totals["moments"][0]
        _, mean, second, third, fourth = (totals["moments"] / n).tolist()
        variance = max(second - mean**2, 1e-30)
        skewness = (third - 3 * mean * second + 2 * mean**3) / variance**1.5
        kurtosis = (
            fourth - 4 * mean * third + 6 * mean**2 * second - 3 * mean**4
        ) / variance**2 - 3
        statistic = float(n / 6 * (skewness**2 + kurtosis**2 / 4))
        return Test(statistic, 2, distributions.chi2_p_value(statistic, 2)), skewness, kurtosis

    def _clearest(self, found: list[tuple[float | None, float, int]]) -> Departure | None:
        """Of (p, size, axis), the first of the largest, with p times the number tried."""
        tried = [(p, size, axis) for p, size, axis in found if p is not None]
        if not tried:
            return None
        p, size, axis = max(tried, key=lambda item: float(f"{item[1]:.6g}"))
        column = self._fit.design.names[self._columns[axis - 1]] if axis else None
        return Departure(column, size, min(1.0, p * len(tried)))


def _explained(products: Floats, crossed: Floats, sizes: Floats) -> tuple[float, int]:
    """The sum of squares that some columns explain, and their rank, given their original sizes."""
    scales = np.sqrt(np.where(sizes > 0, sizes, 1.0))
    values, vectors = np.linalg.eigh(products / np.outer(scales, scales))
    real = values > _REDUNDANT
    return float((np.square(crossed / scales @ vectors[:, real]) / values[real]).sum()), int(
        real.sum()
    )
