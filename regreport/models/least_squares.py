"""Least squares estimates and statistics, all from the factored summary."""

from __future__ import annotations

from functools import cached_property
from math import log, nan, pi, sqrt

import numpy as np

from regreport.arrays import Floats
from regreport.models import sandwiches
from regreport.models.clusters import clustered
from regreport.models.fitted import Fitted, Table, leverage_gap
from regreport.models.projection import FittedRows, Projection
from regreport.models.sandwiches import ErrorOptions
from regreport.models.solution import Solution
from regreport.models.time_order import TimeOrder
from regreport.numerics import distributions
from regreport.numerics.covariance import Covariance
from regreport.results.estimates import AnovaRow, Degeneracy, Statistics
from regreport.results.inference import Errors
from regreport.results.record import defined
from regreport.sources.chunk import Chunk

# However coarse the inputs' rounding may be, a fit that leaves more of y's spread is not exact.
_MOST_EXACT_RESIDUAL = 1e-4
# An estimate this many standard errors from zero is the rounding error of a true zero.
NEGLIGIBLE_T = 1e-14
_EXACT_REST = 1e-14
_CLASSICAL = ErrorOptions()


class LeastSquares(Fitted):
    solution: Solution

    def __init__(
        self, solution: Solution, level: float, options: ErrorOptions = _CLASSICAL
    ) -> None:
        super().__init__(solution)
        self.level, self.options = level, options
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

    @property
    def is_solved(self) -> bool:
        return True

    @cached_property
    def estimates(self) -> Floats:
        own = self.solution.own
        weights = own.regression(len(self.design.names), exact=self.degeneracy is not None)
        weights[np.abs(weights) < NEGLIGIBLE_T * self.sigma * self._unit_errors] = 0.0
        return np.where(self.factor.kept[:-1], weights, nan)

    @cached_property
    def _unit_errors(self) -> Floats:
        return np.asarray(np.linalg.norm(self.solution.own.inverse, axis=1))

    @property
    def explained(self) -> float:
        return float(self._squares.sum())

    @cached_property
    def classical(self) -> Covariance:
        return Covariance(self.sigma**2, self.df_residual)

    @cached_property
    def covariance(self) -> Covariance:
        """The one behind every error, test and interval. Any but the classical takes a pass."""
        vcov = self.options.vcov
        if vcov == "classical" or self.degeneracy:
            return self.classical
        if vcov == "cluster":
            return clustered(self.solution, self.classical)
        return (
            self.newey_west
            if vcov == "NW"
            else sandwiches.heteroskedastic(self.solution, self.classical, vcov)
        )

    @cached_property
    def time_order(self) -> TimeOrder | None:
        return TimeOrder(self.solution, self.options.lags) if self.design.roles.time else None

    @property
    def newey_west(self) -> Covariance:
        assert self.time_order is not None
        return Covariance(self.sigma**2, self.classical.df, self.time_order.meat)

    @cached_property
    def critical_t(self) -> float:
        return nan if self.degeneracy else distributions.t_critical(self.level, self.covariance.df)

    @cached_property
    def partial_correlations(self) -> Floats:
        """Of each column with the response, given all the others."""
        if self.degeneracy:
            return np.full(len(self.estimates), nan)
        t = self.estimates / (self.sigma * np.where(self._unit_errors, self._unit_errors, nan))
        return np.asarray(t / np.sqrt(t**2 + self.df_residual))

    def inference(self) -> list[Floats]:
        return self.tested(self.estimates, self.solution.own.inverse)

    def tested(
        self, estimates: Floats, rows: Floats, covariance: Covariance | None = None
    ) -> list[Floats]:
        """Errors, t, p and limits of the estimates that are each row's product with the effects.

        Another `covariance` must have the same degrees of freedom for its limits to hold.
        """
        covariance = covariance or self.covariance
        errors = np.where(np.isnan(estimates), nan, covariance.errors(rows))
        t = np.full(len(errors), nan) if self.degeneracy else estimates / errors
        margins = self.critical_t * errors
        p_values = distributions.t_p_values(t, covariance.df)
        return [errors, t, p_values, estimates - margins, estimates + margins]

    @property
    def test_df(self) -> int | None:
        """None where tests use the normal distribution."""
        return None if self.covariance.df == np.inf else int(self.covariance.df)

    def errors_record(self) -> Errors:
        roles, vcov = self.design.roles, self.options.vcov
        return Errors(
            vcov=vcov,
            df=self.test_df,
            cluster=roles.cluster,
            n_clusters=(self.test_df or 0) + 1
            if vcov == "cluster" and self.covariance.meat is not None
            else None,
            time=roles.time,
            lags=self.time_order.lags if self.time_order else None,
        )

    def fitted_rows(self, chunk: Chunk) -> FittedRows:
        rows = FittedRows(self.solution, chunk)
        if self.degeneracy:
            rows.residual[:] = 0.0
        return rows

    def observe(self, rows: Chunk) -> Table:
        return self.observed(rows, self.fitted_rows(rows))

    def observed(self, chunk: Chunk, rows: FittedRows) -> Table:
        """With the deletion measures, which follow from the residual and the leverage."""
        table = self.row_table(chunk, rows.residual, rows.leverage)
        standard, df = table["std_residual"], self.df_residual
        odds = rows.leverage / leverage_gap(rows.leverage)
        # Where the other rows are fitted exactly, the studentised residual is infinite.
        rest = df - standard**2
        student = standard * np.sqrt(
            (df - 1) / np.where((rest > _EXACT_REST * df) & (df > 1), rest, nan)
        )
        return table | {
            "student_residual": student,
            "cooks_distance": standard**2 * odds / (self.rank or nan),
            "dffits": student * np.sqrt(odds),
        }

    def dfbetas(self, scores: Floats, student: Floats, leverage: Floats) -> Floats:
        """For each column (in rows) and observation, given scores times the roots of precisions."""
        units = (
            self.solution.own.inverse / np.where(self._unit_errors, self._unit_errors, nan)[:, None]
        )
        return np.asarray(units @ scores * (student / np.sqrt(leverage_gap(leverage))))

    def predict(self, rows: Chunk, interval: str | None) -> Table:
        """The fitted mean with its standard error, and limits for that mean or for a new value."""
        projection = Projection(self.solution, rows, new=True)
        projection.require_estimable()
        fitted = (
            self.design.matrix.response_origin - projection.residual + self.design.offsets(rows)
        )
        spread = error = self.covariance.errors(projection.scores.T)
        table = {"fitted": fitted, "std_error": error}
        if interval == "prediction":
            # These assume independent errors of one size in any case.
            known = np.where(np.isnan(error), self.classical.errors(projection.scores.T), error)
            spread = np.hypot(known, self.sigma / np.sqrt(self.precisions(rows)))
        if interval is not None:
            margin = self.critical_t * spread
            table |= {"lower": fitted - margin, "upper": fitted + margin}
        return table

    def statistics(self, loocv_mse: float) -> Statistics:
        explained, weight = self.explained, self.solution.total_weight
        total = explained + self.rss
        r_squared = explained / total if total else nan
        shrinkage = (self.n - self.design.intercept) / (self.df_residual or nan)
        overall = self._sequential("", range(1, len(self._squares)))
        log_likelihood = nan
        if self.rss:
            log_likelihood = -self.n / 2 * (log(2 * pi * self.rss / self.n) + 1)
            if not self.design.rows.has_frequencies:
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
            typical_error=defined(self.typical_error),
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

    def has_no_estimate(self, columns: range) -> bool:
        """For a cause other than aliasing."""
        return False

    def n_estimable(self, columns: range) -> int:
        """Those that are not aliased, whether or not their estimates are finite."""
        return int(self.factor.kept[columns].sum())

    def anova(self) -> list[AnovaRow]:
        """Sequential sums of squares, in the formula's order."""
        return [self._sequential(term.name, term.columns) for term in self.design.terms]

    def restricted(self, rows: Floats, given: int = 0) -> tuple[float, float]:
        """The sum of squares and Wald's χ² for rows·z = 0, beyond those of the first `given`."""
        if len(rows) < 2:
            directions = (rows / np.linalg.norm(rows, axis=1, keepdims=True)).T
        else:
            directions = np.linalg.qr(rows.T)[0]
        effects = self.factor.r[:-1, -1] @ directions
        return float(effects[given:] @ effects[given:]), self.covariance.wald(
            directions, effects, given
        )

    def test(self, name: str, squares: float, wald: float, df: int) -> AnovaRow:
        if not df:
            return AnovaRow(name, 0, None, None, None, None)
        f = nan if self.degeneracy else wald / df
        p = distributions.f_p_value(f, df, self.covariance.df)
        return AnovaRow(name, df, defined(squares), defined(squares / df), defined(f), defined(p))

    def _sequential(self, name: str, columns: range) -> AnovaRow:
        """The effects z are themselves the sequential contrasts."""
        kept = [column for column in columns if self.factor.kept[column]]
        squares = self._squares[kept]
        if self.degeneracy:
            squares = squares[squares > self.factor.noise[-1] ** 2]
        directions = np.zeros((len(self._squares), len(kept)))
        directions[kept, range(len(kept))] = 1.0
        wald = self.covariance.wald(directions, self.factor.r[kept, -1])
        return self.test(name, float(squares.sum()), wald, len(kept))

    def _find_degeneracy(self) -> Degeneracy | None:
        if not self.solution.sds[-1] and (self.design.intercept or not self.factor.norms[-1]):
            return "constant_response"
        if not self.df_residual:
            return "no_residual_df"
        is_slight = self.factor.pivots[-1] <= _MOST_EXACT_RESIDUAL * sqrt(self._squares.sum())
        return "exact_fit" if is_slight and not self.factor.kept[-1] else None
