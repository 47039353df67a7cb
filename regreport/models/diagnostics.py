"""What the row pass adds to a fit with errors: tests, influence, and their plots."""

from __future__ import annotations

import numpy as np
from msgspec.structs import replace

from regreport.models import clouds, curves, influence, sandwiches
from regreport.models.fitted import Table
from regreport.models.least_squares import LeastSquares
from regreport.models.level_slopes import level_slopes
from regreport.models.patterns import Patterns
from regreport.models.projection import FittedRows
from regreport.models.scan import Totals
from regreport.numerics.covariance import Covariance
from regreport.results.diagnostics import Alternative, Diagnostics, UnusualRow
from regreport.results.plots import AddedVariable, Effect, NamedPoint, Plots
from regreport.results.record import defined
from regreport.sources.chunk import Chunk

_MOST_PANELS = 4
_NAMED_ROWS = 3


class Diagnosis:
    """The tests and plots of a normal model's residuals."""

    def __init__(self, fit: LeastSquares) -> None:
        self._fit = fit
        self._applies = not fit.degeneracy and fit.df_residual > 1
        self._patterns = Patterns(fit)
        slopes = [
            c
            for t in fit.design.terms
            if len(t.columns) == 1
            for c in t.columns
            if fit.factor.kept[c]
        ]
        strength = np.nan_to_num(np.abs(fit.partial_correlations))
        self._added = (
            sorted(sorted(slopes, key=lambda c: -strength[c])[:_MOST_PANELS])
            if fit.df_model > 1
            else []
        )

    def observe(self, chunk: Chunk) -> tuple[Table, Totals]:
        fit = self._fit
        rows = fit.fitted_rows(chunk)
        table = fit.observed(chunk, rows)
        if not self._applies:
            return table, {}
        totals = self._patterns.summarise(rows)
        totals["HC3"] = sandwiches.hc_products(rows, "HC3")
        return table, totals | self._sketches(rows, table)

    def _sketches(self, rows: FittedRows, table: Table) -> Totals:
        fit, positions = self._fit, rows.positions
        totals = influence_totals(rows, table)
        if (usable := np.isfinite(table["std_residual"])).any():
            sizes = np.sqrt(np.abs(table["std_residual"][usable]))
            totals["scale"] = clouds.plane_sketch(table["fitted"][usable], sizes, positions[usable])
        for column in self._added:
            direction = fit.solution.own.inverse[column]
            own = direction / (direction @ direction) @ rows.scores
            rest = rows.residual + fit.estimates[column] * own
            totals["added", column] = clouds.plane_sketch(own, rest, positions)
        return totals

    def record(self, totals: Totals, named: bool) -> Diagnostics | None:
        if not self._applies:
            return None
        fit, patterns, found = self._fit, self._patterns, totals["candidates"]
        reset, curve = patterns.curvature.test(totals)
        jarque_bera, skewness, kurtosis = patterns.shape(totals)
        order = fit.time_order
        return Diagnostics(
            breusch_pagan=patterns.breusch_pagan(totals),
            spread=patterns.spread(totals),
            hc3=self._under(
                sandwiches.hc_covariance(totals["HC3"], fit.classical, fit.solution, "HC3")
            ),
            reset=reset,
            curve=curve,
            jarque_bera=jarque_bera,
            skewness=skewness,
            excess_kurtosis=kurtosis,
            outlier=influence.outlier_test(fit, found),
            durbin_watson=order.durbin_watson(fit.df_residual) if order else None,
            autocorrelation=defined(order.autocorrelation) if order else None,
            newey_west=self._under(fit.newey_west) if order else None,
            unusual=influence.unusual_rows(fit, found) if named else [],
            deletion=influence.deletion(fit, found, named),
        )

    def with_plots(self, plots: Plots, totals: Totals, binned: bool) -> Plots:
        if "scale" not in totals:
            return plots
        names, estimates = self._fit.design.names, self._fit.estimates
        added = [
            AddedVariable(names[c], float(estimates[c]), clouds.cloud(totals["added", c], binned))
            for c in self._added
        ]
        return replace(
            plots,
            scale_location=clouds.cloud(totals["scale"], binned),
            scale_smooth=clouds.smooth(totals["scale"], binned),
            added=added,
        )

    def _under(self, covariance: Covariance) -> Alternative:
        errors = covariance.errors(self._fit.solution.own.inverse)
        found = influence.alternative(self._fit, self._fit.estimates, errors, covariance.df)
        slopes = (slope for own in level_slopes(self._fit, covariance) for slope in own.slopes)
        return replace(found, slope_p_values=[slope.p_value for slope in slopes])


def influence_totals(rows: FittedRows, table: Table) -> Totals:
    """What `with_influence_and_effects` needs of a pass, in a generalised model too."""
    totals: Totals = {"candidates": influence.Candidates.of(rows, table)}
    if (usable := np.isfinite(table["std_residual"])).any():
        totals["leverage"] = clouds.plane_sketch(
            rows.leverage[usable], table["std_residual"][usable], rows.positions[usable]
        )
    return totals


def with_influence_and_effects(
    plots: Plots, fit: LeastSquares, totals: Totals, binned: bool
) -> Plots:
    if "leverage" not in totals:
        return plots
    rows = [] if binned else influence.unusual_rows(fit, totals["candidates"])[:_NAMED_ROWS]
    named = [_leverage_point(row, fit.rank) for row in rows if row.leverage]
    leverage = replace(clouds.cloud(totals["leverage"], binned), named=named)
    effects = [] if plots.fitted_curve else _effects(fit, totals, binned)
    return replace(plots, leverage=leverage, effects=effects)


def _leverage_point(row: UnusualRow, rank: int) -> NamedPoint:
    """Cook's distance gives back the size of the standardised residual."""
    size = (row.cooks_distance * rank * (1 - row.leverage) / row.leverage) ** 0.5
    return NamedPoint(row.leverage, np.sign(row.observed - row.fitted).item() * size, row.label)


def _effects(fit: LeastSquares, totals: Totals, binned: bool) -> list[Effect]:
    """Of the numeric inputs whose terms have the largest partial correlations."""
    strength = np.nan_to_num(np.abs(fit.partial_correlations))
    terms = sorted(fit.design.terms, key=lambda term: -strength[term.columns].max())
    inputs = dict.fromkeys(name for term in terms for name in term.inputs)
    numeric = [name for name in inputs if not fit.design.is_categorical(name)]
    found = (curves.effect(fit, name, totals, binned) for name in numeric[:_MOST_PANELS])
    return [*filter(None, found)]
