"""Least squares estimates and statistics, all from the factored summary."""

from __future__ import annotations

from functools import cached_property
from math import log, nan, pi, sqrt

import numpy as np

from regreport.arrays import Floats
from regreport.models.fitted import Fitted, Table
from regreport.models.projection import Projection
from regreport.models.solution import Solution
from regreport.numerics import distributions
from regreport.results.estimates import AnovaRow, Degeneracy, Statistics
from regreport.results.record import defined
from regreport.sources.chunk import Chunk

# However coarse the inputs' rounding may be, a fit that leaves more of y's spread is not exact.
_MOST_EXACT_RESIDUAL = 1e-4
# An estimate this many standard errors from zero is the rounding error of a true zero.
_NEGLIGIBLE_T = 1e-14


class LeastSquares(Fitted):
    solution: Solution

    def __init__(self, solution: Solution, level: float) -> None:
        super().__init__(solution)
        self.level = level
        self.factor = solution.own.factor
        self.n = solution.n
        self.rank = len(solution.own.kept)
        self.df_residual = self.n - self.rank
        self.df_model = self.rank - self.design.intercept

        # Each column's sequential sum of squares. The intercept's is not part of any total.
        self._squares = np.square(self.factor.r[:-1, -1])
        self._squares[0] = 0.0
        self.degeneracy = self._find_degeneracy()
        if self.degeneracy == "constant_response":
            self._squares[:] = 0.0
        self.rss = 0.0 if self.degeneracy else float(self.factor.pivots[-1]) ** 2

    @property
    def sigma(self) -> float:
        return sqrt(self.rss / self.df_residual) if self.df_residual else nan

    @cached_property
    def estimates(self) -> Floats:
        own = self.solution.own
        weights = own.regression(len(self.design.names), exact=self.degeneracy is not None)
        weights[np.abs(weights) < _NEGLIGIBLE_T * self.sigma * self._unit_errors] = 0.0
        return np.where(self.factor.kept[:-1], weights, nan)

    @cached_property
    def _unit_errors(self) -> Floats:
        return np.asarray(np.linalg.norm(self.solution.own.inverse, axis=1))

    @cached_property
    def critical_t(self) -> float:
        return nan if self.degeneracy else distributions.t_critical(self.level, self.df_residual)

    def inference(self) -> list[Floats]:
        estimates = self.estimates
        errors = np.where(np.isnan(estimates), nan, self.sigma * self._unit_errors)
        t = np.full(len(errors), nan) if self.degeneracy else estimates / errors
        margins = self.critical_t * errors
        p_values = distributions.t_p_values(t, self.df_residual)
        return [errors, t, p_values, estimates - margins, estimates + margins]

    def observe(self, rows: Chunk) -> Table:
        projection = Projection(self.solution, rows)
        leverage = projection.leverage(self.precisions(rows))
        is_exact = (leverage == 1) | (self.degeneracy is not None)
        return self.row_table(rows, np.where(is_exact, 0.0, projection.residual), leverage)

    def predict(self, rows: Chunk, interval: str | None) -> Table:
        """The fitted mean with its standard error, and limits for that mean or for a new value."""
        projection = Projection(self.solution, rows, new=True)
        fitted = self.design.matrix.response_origin - projection.residual + self.offset(rows)
        spread = error = self.sigma * np.sqrt(projection.variances)
        table = {"fitted": fitted, "std_error": error}
        if interval == "prediction":
            spread = np.hypot(error, self.sigma / np.sqrt(self.precisions(rows)))
        if interval is not None:
            margin = self.critical_t * spread
            table |= {"lower": fitted - margin, "upper": fitted + margin}
        return table

    def statistics(self, loocv_mse: float) -> Statistics:
        explained, weight = float(self._squares.sum()), self.solution.total_weight
        total = explained + self.rss
        r_squared = explained / total if total else nan
        shrinkage = (self.n - self.design.intercept) / (self.df_residual or nan)
        overall = self.test("", explained, self.df_model)
        log_likelihood = nan
        if self.rss:
            log_likelihood = -self.n / 2 * (log(2 * pi * self.rss / self.n) + 1)
            if self.n == self.solution.tally.n_used:  # Frequencies are rows, not precisions.
                log_likelihood += self.solution.summary.log_weights / 2
        return Statistics(
            r=defined(self.correlation_with_response()),
            r_squared=defined(r_squared),
            adj_r_squared=defined(1 - self.rss / (total or nan) * shrinkage),
            r_squared_centred=self.design.intercept,
            variance_total=total / weight,
            variance_explained=explained / weight,
            mse=self.rss / weight,
            sigma=defined(self.sigma),
            f_statistic=overall.statistic,
            f_p_value=overall.p_value,
            df_model=self.df_model,
            df_residual=self.df_residual,
            log_likelihood=defined(log_likelihood),
            aic=defined(2 * (self.rank + 1) - 2 * log_likelihood),
            bic=defined(log(self.n) * (self.rank + 1) - 2 * log_likelihood),
            loocv_mse=defined(loocv_mse),
            deviance=self.rss,
            null_deviance=total,
            degeneracy=self.degeneracy,
        )

    def anova(self) -> list[AnovaRow]:
        """Sequential sums of squares, in the formula's order."""
        squares = self._squares
        if self.degeneracy:
            squares = np.where(squares > self.factor.noise[-1] ** 2, squares, 0.0)
        spans = ((t.name, slice(t.columns.start, t.columns.stop)) for t in self.design.terms)
        return [
            self.test(name, float(squares[span].sum()), int(self.factor.kept[span].sum()))
            for name, span in spans
        ]

    def hypothesis_squares(self, rows: Floats) -> float:
        """The sum of squares for the hypothesis that rows of R⁻¹ give zero weights."""
        effects = self.factor.r[:-1, -1]
        if len(rows) < 2:
            return float(np.square(rows @ effects / np.linalg.norm(rows, axis=1)).sum())
        return float(np.square(effects @ np.linalg.qr(rows.T)[0]).sum())

    def test(self, name: str, squares: float, df: int) -> AnovaRow:
        if not df:
            return AnovaRow(name, 0, None, None, None, None)
        f = nan if self.degeneracy else squares / df / self.sigma**2
        p = distributions.f_p_value(f, df, self.df_residual)
        return AnovaRow(name, df, squares, squares / df, defined(f), defined(p))

    def _find_degeneracy(self) -> Degeneracy | None:
        if not self.solution.sds[-1] and (self.design.intercept or not self.factor.norms[-1]):
            return "constant_response"
        if not self.df_residual:
            return "no_residual_df"
        is_slight = self.factor.pivots[-1] <= _MOST_EXACT_RESIDUAL * sqrt(self._squares.sum())
        return "exact_fit" if is_slight and not self.factor.kept[-1] else None
