"""The second pass of a fit: LOOCV error, descriptive statistics and plot data."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import nan

import numpy as np
from msgspec import Struct

from regreport.models import clouds, curves
from regreport.models.collinearity import CollinearityAnalysis
from regreport.models.description import summarise_rows
from regreport.models.fitted import Fitted, Table
from regreport.models.scan import FirstRows, Totals, row_labels, scan
from regreport.numerics.sketch import largest
from regreport.results.plots import Curve, FittedCurve, Marginal, Plots
from regreport.sources.chunk import Chunk

_MOST_MARGINALS = 6
_NAMED_RESIDUALS = 3


class LeaveOneOut(Struct, frozen=True):
    """The weighted squares of the errors when each row is left out, and the rows that cannot be."""

    squares: float
    weight: float
    leverage_one: FirstRows

    @classmethod
    def of(cls, fit: Fitted, rows: Chunk, table: Table) -> LeaveOneOut:
        if "leverage" not in table:
            return cls(nan, 1.0, FirstRows(0, []))
        errors, weights = (
            table.get("loo_residual", np.full(len(rows), nan)),
            fit.design.weights(rows),
        )
        weights = np.ones(len(rows)) if weights is None else weights
        is_one = FirstRows.of(rows.positions[table["leverage"] >= 1])
        return cls(float(weights @ np.square(errors)), float(weights.sum()), is_one)

    def __add__(self, other: LeaveOneOut) -> LeaveOneOut:
        rows = self.leverage_one + other.leverage_one
        return LeaveOneOut(self.squares + other.squares, self.weight + other.weight, rows)

    @property
    def mse(self) -> float:
        return self.squares / self.weight


class RowPass:
    """Made on first use, so that a script that wants only coefficients never pays for it."""

    def __init__(
        self,
        fit: Fitted,
        collinearity: CollinearityAnalysis,
        observe: Callable[[Chunk], tuple[Table, Totals]],
    ) -> None:
        self._observe = observe
        self._fit, self._design, self._collinearity = fit, fit.design, collinearity
        self._shown = self._closest_inputs()
        self._numeric = [name for name in self._shown if not self._design.is_categorical(name)]
        self.totals = scan(self._design, self._summarise)
        self.leave_one_out: LeaveOneOut = self.totals["leave one out"]

    def curve(self, fit: Fitted, binned: bool) -> FittedCurve | None:
        """That of any fit of this design, if there is only one predictor."""
        if len(self._numeric) != 1 or self._numeric != self._design.predictor_columns:
            return None
        return curves.partial_curve(fit, self._numeric[0], self.totals, binned)

    def plots(self, binned: bool) -> Plots:
        totals = self.totals
        residuals = smooth = normal = None
        if "normal" in totals:
            labels = {} if binned or self._fit.has_jitter else self._largest_residuals
            residuals = clouds.cloud(totals["residuals"], binned, labels)
            smooth = clouds.smooth(totals["residuals"], binned)
            normal = clouds.normal_plot(totals["normal"], binned, labels)
        return Plots(
            shown=self._shown,
            marginals=[self._marginal(n, binned) for n in self._numeric],
            fitted_curve=self.curve(self._fit, binned),
            observed=clouds.cloud(totals["observed"], binned),
            residuals=residuals,
            residual_smooth=smooth,
            normal=normal,
        )

    def _marginal(self, name: str, binned: bool) -> Marginal:
        sketch = self.totals["against", name]
        smooth = clouds.smooth(sketch, binned, fewest_values=3) if self._design.classes else None
        if smooth:
            smooth = Curve(smooth.x, np.clip(smooth.y, 0, 1).tolist())
        return Marginal(name, clouds.cloud(sketch, binned), smooth)

    @cached_property
    def _largest_residuals(self) -> dict[int, str]:
        sketch = self.totals["normal"]
        positions = sketch.positions[largest(np.abs(sketch.points[0]), _NAMED_RESIDUALS)].tolist()
        return dict(zip(positions, row_labels(self._design, positions), strict=True))

    def _closest_inputs(self) -> list[str]:
        """The columns of the data whose terms correlate most with the response."""
        strength = np.nan_to_num(np.abs(self._collinearity.response_correlation)).round(9).tolist()
        best: dict[str, float] = {}
        for term in self._design.terms:
            value = max(strength[term.columns.start - 1 : term.columns.stop - 1])
            for name in term.inputs:
                best[name] = max(best.get(name, 0.0), value)
        return sorted(best, key=lambda name: -best[name])[:_MOST_MARGINALS]

    def _summarise(self, rows: Chunk) -> Totals:
        (table, totals), positions = self._observe(rows), rows.positions
        observed, fitted = table["observed"], table["fitted"]
        totals |= summarise_rows(self._design, rows, observed)
        totals["leave one out"] = LeaveOneOut.of(self._fit, rows, table)
        for name in self._numeric:
            totals["against", name] = clouds.plane_sketch(rows.numbers(name), observed, positions)
        totals["observed"] = clouds.plane_sketch(fitted, observed, positions)
        weighted = table.get("plotted", table["residual"] * np.sqrt(self._fit.precisions(rows)))
        standard = table.get("plotted", table["std_residual"])
        if (usable := np.isfinite(standard)).any():
            totals["normal"] = clouds.line_sketch(standard[usable], positions[usable])
        if (usable := np.isfinite(weighted)).any():
            totals["residuals"] = clouds.plane_sketch(
                fitted[usable], weighted[usable], positions[usable]
            )
        return totals
