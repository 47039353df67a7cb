"""Tests for patterns in the residuals: unequal variance and a non-normal shape."""

from __future__ import annotations

from math import nan

import numpy as np

from regreport.models.curvature import REDUNDANT, Curvature, explained
from regreport.models.least_squares import LeastSquares
from regreport.models.projection import FittedRows
from regreport.models.scan import Totals
from regreport.numerics import distributions
from regreport.results.diagnostics import Departure, Test
from regreport.results.record import defined


class Patterns:
    """They are sought along the same axes as a curve."""

    def __init__(self, fit: LeastSquares) -> None:
        self._fit, self.curvature = fit, Curvature(fit)

    def summarise(self, rows: FittedRows) -> Totals:
        axes, pearson, counts = self.curvature.axes(rows), rows.pearson, rows.counts
        squares, cubes = self.curvature.powers(axes)
        second = np.square(pearson)
        powers = [np.ones(len(pearson)), pearson, second, second * pearson, np.square(second)]
        auxiliary = np.vstack([powers[0], rows.scores, second])
        if np.ndim(counts):
            auxiliary *= np.sqrt(counts)
        sizes = np.abs(pearson) / np.sqrt(np.where(rows.leverage < 1, 1 - rows.leverage, 1.0))
        shares = counts * (rows.leverage < 1.0) * 1.0
        return self.curvature.summarise(rows, (squares, cubes)) | {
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

    def breusch_pagan(self, totals: Totals) -> Test:
        """Koenker's form: n·R² of the squared residuals on the model's columns."""
        products = totals["auxiliary"]
        centred = products[1:, 1:] - np.outer(products[0, 1:], products[0, 1:]) / products[0, 0]
        gain, df = explained(centred[:-1, :-1], centred[:-1, -1], products.diagonal()[1:-1])
        varies = centred[-1, -1] > REDUNDANT * products[-1, -1]
        statistic = self._fit.n * gain / centred[-1, -1] if df and varies else nan
        return Test(defined(statistic), df, defined(distributions.chi2_p_value(statistic, df)))

    def spread(self, totals: Totals) -> Departure | None:
        """Glejser's test along each axis and its square, which also sees a bow tie."""
        n, total, squares = totals["sizes"]
        sums, own, crossed = totals["size products"]
        variation, spreads = squares - total**2 / n, own - sums**2 / n
        if n < 5 or variation <= REDUNDANT * squares:
            return None
        usable = spreads > REDUNDANT * own
        r_squared = (
            np.square(crossed - sums * total / n) / np.where(usable, spreads, nan) / variation
        )
        r_squared = np.minimum(r_squared, 1 - 1e-16)
        p_values = distributions.t_p_values(np.sqrt(r_squared * (n - 2) / (1 - r_squared)), n - 2)
        sizes = np.sqrt(r_squared * variation / n) / (total / n)
        axes = [*range(len(self.curvature.columns) + 1), *self.curvature.curved]
        found = zip(map(defined, p_values), sizes.tolist(), axes, strict=True)
        return self.curvature.clearest(sorted(found, key=lambda item: item[2] == 0))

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
