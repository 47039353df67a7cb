"""The second pass of a least squares fit: LOOCV error, descriptive statistics and plot data."""

from __future__ import annotations

from functools import cached_property
from math import nan

import numpy as np

from regreport.models import clouds, curves
from regreport.models.collinearity import CollinearityAnalysis
from regreport.models.description import summarise_rows
from regreport.models.least_squares import LeastSquares
from regreport.models.observations import observe
from regreport.models.scan import FirstRows, Totals, row_labels, scan
from regreport.numerics.sketch import largest
from regreport.results.model import RowSet
from regreport.results.plots import Marginal, Plots
from regreport.sources.chunk import Chunk

_MOST_MARGINALS = 6
_NAMED_RESIDUALS = 3


class RowPass:
    """Made on first use, so that a script that wants only coefficients never pays for it."""

    def __init__(self, fit: LeastSquares, collinearity: CollinearityAnalysis) -> None:
        self._fit, self._design, self._collinearity = fit, fit.design, collinearity
        self._shown = self._closest_inputs()
        self._numeric = [name for name in self._shown if not self._design.is_categorical(name)]
        self.totals = scan(self._design, self._summarise)

    @property
    def loocv_mse(self) -> float:
        press = nan if "leverage_one" in self.totals else float(self.totals["press"])
        return press / self._fit.solution.summary.total_weight

    def leverage_one(self, named: bool) -> RowSet:
        rows: FirstRows = self.totals.get("leverage_one", FirstRows(0, []))
        return RowSet(rows.count, row_labels(self._design, rows.positions) if named else [])

    def plots(self, binned: bool) -> Plots:
        totals, fit = self.totals, self._fit
        curve = residuals = smooth = normal = None
        if len(self._numeric) == 1 and self._numeric == self._design.predictor_columns:
            curve = curves.fitted_curve(fit, self._numeric[0], totals["moments", self._numeric[0]])
        if "normal" in totals:
            labels = {} if binned else self._largest_residuals
            residuals = clouds.cloud(totals["residuals"], binned, labels)
            smooth = clouds.smooth(totals["residuals"], binned)
            normal = clouds.normal_plot(totals["normal"], binned, labels)
        return Plots(
            shown=self._shown,
            marginals=[
                Marginal(n, clouds.cloud(totals["against", n], binned)) for n in self._numeric
            ],
            fitted_curve=curve,
            observed=clouds.cloud(totals["observed"], binned),
            residuals=residuals,
            residual_smooth=smooth,
            normal=normal,
            contours=curves.loss_contours(fit, self._collinearity.strongest_pairs),
        )

    @cached_property
    def _largest_residuals(self) -> dict[int, str]:
        sketch = self.totals["normal"]
        positions = sketch.positions[largest(np.abs(sketch.points[0]), _NAMED_RESIDUALS)].tolist()
        return dict(zip(positions, row_labels(self._design, positions), strict=True))

    def _closest_inputs(self) -> list[str]:
        """The columns of the data whose terms correlate most with the response."""
        strength = np.nan_to_num(np.abs(self._collinearity.correlation[-1]))
        best: dict[str, float] = {}
        for term in self._design.terms:
            value = strength[term.columns.start - 1 : term.columns.stop - 1].max()
            for name in term.inputs:
                best[name] = max(best.get(name, 0.0), round(float(value), 9))
        return sorted(best, key=lambda name: -best[name])[:_MOST_MARGINALS]

    def _summarise(self, rows: Chunk) -> Totals:
        table, positions = observe(self._fit, rows), rows.positions
        observed, fitted = table["observed"], table["fitted"]
        totals = summarise_rows(self._design, rows, observed)
        totals["press"] = table["loo_residual"] @ table["loo_residual"]
        if (is_one := table["leverage"] == 1).any():
            totals["leverage_one"] = FirstRows.of(positions[is_one])
        for name in self._numeric:
            totals["against", name] = clouds.plane_sketch(rows.numbers(name), observed, positions)
        totals["observed"] = clouds.plane_sketch(fitted, observed, positions)
        totals["residuals"] = clouds.plane_sketch(fitted, table["residual"], positions)
        if (usable := np.isfinite(table["std_residual"])).any():
            totals["normal"] = clouds.line_sketch(table["std_residual"][usable], positions[usable])
        return totals
