"""A generalised linear model, whose inference is that of its last least squares problem."""

from __future__ import annotations

from functools import cached_property
from math import inf, log, nan

import numpy as np
from msgspec.structs import replace
from scipy import special

from regreport.arrays import Floats, Mask
from regreport.design.design import Design
from regreport.errors import DataError
from regreport.models.fitted import Table, leverage_gap
from regreport.models.irls import MOST_THETA, Irls
from regreport.models.least_squares import LeastSquares
from regreport.models.linearisation import Linearisation, Point
from regreport.models.projection import FittedRows, Projection
from regreport.models.response_range import checked_mean_response
from regreport.models.sandwiches import ErrorOptions
from regreport.models.solution import Solution, solve
from regreport.numerics import distributions
from regreport.numerics.covariance import Covariance
from regreport.numerics.families import Family
from regreport.numerics.hashing import shares
from regreport.results.estimates import Degeneracy, Statistics
from regreport.results.generalised import FALLING_LINKS, DevianceRow, Separation
from regreport.results.record import defined
from regreport.sources.chunk import Chunk


class Generalised(LeastSquares):
    """`base` summarises the rows under their own weights, and `solution` under the final ones."""

    def __init__(
        self, base: Solution, family: Family, firth: bool, level: float, options: ErrorOptions
    ) -> None:
        self.base, self.family, self.firth = base, family, firth
        self.has_jitter = family.distribution.is_discrete and not family.is_quasi
        start = Linearisation(base.design, family, checked_mean_response(base, family), theta=1.0)
        optimum = Irls(base, firth).fit(start)
        if optimum is None:
            raise DataError(
                "No coefficients were found that keep every mean in the range of the "
                f"{family.name} family with the {family.link_name} link. Try the log or the "
                "default link."
            )
        self.optimum, self.model = optimum, optimum.model
        super().__init__(optimum.solution or base, level, options)
        self.rank = len(base.own.kept)
        self.df_residual, self.df_model = self.n - self.rank, self.rank - self.design.intercept

    @classmethod
    def of(
        cls, design: Design, family: Family, firth: bool, level: float, options: ErrorOptions
    ) -> Generalised:
        with design.rows.source.checked_once():
            return cls(solve(design), family, firth, level, options)

    @cached_property
    def unbounded(self) -> Mask:
        """The columns that the rows which are not separated cannot determine."""
        kept = self.base.own.factor.kept[:-1]
        unbounded = kept & (~self.factor.kept[:-1] | (self.optimum.solution is None))
        for column in np.flatnonzero(kept & ~self.factor.kept[:-1]).tolist():
            unbounded[:column] |= self.solution.own.regression(column, exact=True) != 0
        return np.asarray(unbounded)

    @property
    def separation(self) -> Separation | None:
        if self.model.separating is None:
            return None
        names = [
            name for name, is_in in zip(self.design.names, self.unbounded, strict=True) if is_in
        ]
        return Separation(
            names, self.base.tally.n_used - self.optimum.n_live, not self.optimum.n_live
        )

    @property
    def is_theta_at_limit(self) -> bool:
        return self.model.theta >= MOST_THETA / 100

    @property
    def is_solved(self) -> bool:
        """Whether any rows that are not separated have an optimum."""
        return self.optimum.converged and self.optimum.solution is not None

    @cached_property
    def estimates(self) -> Floats:
        return np.where(self.unbounded | (not self.optimum.converged), nan, super().estimates)

    @property
    def sds(self) -> Floats:
        """The response has none on the scale of the link."""
        return np.append(self.base.sds[:-1], nan)

    @property
    def sigma(self) -> float:
        """The root of the dispersion, which is Pearson's where it is free."""
        if not self.is_solved:
            return nan
        return 1.0 if self.family.has_unit_dispersion else super().sigma

    @cached_property
    def classical(self) -> Covariance:
        df = inf if self.family.has_unit_dispersion else self.df_residual
        return Covariance(self.sigma**2, df)

    @cached_property
    def covariance(self) -> Covariance:
        covariance = self.classical if np.isnan(self.sigma) else super().covariance
        if not self.unbounded.any():
            return covariance
        rows = self.solution.own.inverse[self.unbounded & self.factor.kept[:-1]]
        rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        return replace(covariance, unbounded=rows)

    def has_no_estimate(self, columns: range) -> bool:
        return bool(self.unbounded[columns].any())

    def n_estimable(self, columns: range) -> int:
        return int(self.base.own.factor.kept[columns].sum())

    def dfbetas(self, scores: Floats, student: Floats, leverage: Floats) -> Floats:
        """Under a falling link, a high response pulls the linear predictor down."""
        sign = -1 if self.family.link_name in FALLING_LINKS else 1
        return sign * super().dfbetas(scores, student, leverage)

    def _find_degeneracy(self) -> Degeneracy | None:
        return None if self.family.has_unit_dispersion else super()._find_degeneracy()

    def statistics(self, loocv_mse: float) -> Statistics:
        deviance = self.optimum.deviance if self.optimum.converged else nan
        null, null_likelihood = self._null
        likelihood = self._log_likelihood(self.model, deviance)
        count = self.rank + (
            not self.family.has_unit_dispersion or self.family.base == "negative.binomial"
        )
        overall = self._sequential("", range(1, len(self._squares)))
        has_test = self.df_model and not self.unbounded.any()
        has_mcfadden = self.family.has_unit_dispersion and null_likelihood
        has_theta = self.family.base == "negative.binomial" and not self.is_theta_at_limit
        return Statistics(
            r_squared_centred=self.design.intercept,
            f_statistic=overall.statistic if has_test else None,
            f_p_value=overall.p_value if has_test else None,
            df_model=self.df_model,
            df_residual=self.df_residual,
            log_likelihood=defined(likelihood),
            aic=defined(2 * count - 2 * likelihood),
            bic=defined(log(self.n) * count - 2 * likelihood),
            deviance=defined(deviance),
            null_deviance=defined(null),
            deviance_explained=defined(1 - deviance / (null or nan)),
            mcfadden=defined(1 - likelihood / null_likelihood) if has_mcfadden else None,
            dispersion=defined(self.sigma**2),
            theta=self.model.theta if has_theta else None,
            degeneracy=self.degeneracy,
        )

    def deviance_table(self) -> list[DevianceRow]:
        """Terms are added in order, each with a fit of its own."""
        rows, before = [], self._null[0]
        for term in self.design.terms:
            is_last = term is self.design.terms[-1]
            deviance = self.optimum.deviance if is_last else self._refit(term.columns.stop)[1]
            df, gain = self.n_estimable(term.columns), max(before - deviance, 0.0)
            is_tested = self.options.vcov == "classical" and not self.has_no_estimate(term.columns)
            scaled = gain / self.sigma**2 if df and self.sigma and is_tested else nan
            p_value = distributions.f_p_value(scaled / (df or 1), df, self.classical.df)
            statistic = scaled if self.family.has_unit_dispersion else scaled / (df or 1)
            rows.append(
                DevianceRow(term.name, df, *map(defined, (gain, deviance, statistic, p_value)))
            )
            before = deviance
        return rows

    def observed(self, chunk: Chunk, rows: FittedRows) -> Table:
        """Deletion measures take one step of IRLS, as R's do."""
        point, scale = self.model.at(chunk), self.sigma or nan
        gap = leverage_gap(rows.leverage)
        residual = point.y - point.fitted
        deviance = np.copysign(np.sqrt(point.deviances), residual)
        pearson = np.copysign(rows.residual * np.sqrt(rows.precisions), residual)
        student = (
            np.copysign(np.sqrt(deviance**2 + rows.leverage * pearson**2 / gap), residual) / scale
        )
        return {
            "observed": point.y,
            "fitted": point.fitted,
            "residual": residual,
            "pearson_residual": pearson,
            "deviance_residual": deviance,
            "quantile_residual": self._quantile_residuals(point),
            "leverage": rows.leverage,
            "std_residual": deviance / (scale * np.sqrt(gap)),
            "student_residual": student,
            "cooks_distance": np.square(pearson / (scale * gap)) * rows.leverage / self.rank,
            "dffits": student * np.sqrt(rows.leverage / gap),
        }

    def predict_link(self, rows: Chunk, interval: str | None) -> Table:
        """Under separation, a row that the other rows say nothing about has no prediction."""
        Projection(self.base, rows, new=True).require_estimable()
        projection = Projection(self.solution, rows, new=True)
        is_known = (projection.broken == 0) & self.is_solved
        fitted = np.where(is_known, self.design.offsets(rows) - projection.residual, nan)
        error = np.where(
            is_known, replace(self.covariance, unbounded=None).errors(projection.scores.T), nan
        )
        limits = {
            "lower": fitted - self.critical_t * error,
            "upper": fitted + self.critical_t * error,
        }
        return {"fitted": fitted, "std_error": error} | (limits if interval else {})

    def predict(self, rows: Chunk, interval: str | None) -> Table:
        table, link = self.predict_link(rows, interval), self.family.link
        with np.errstate(all="ignore"):
            mean = link.mean(table["fitted"])
            result = {
                "fitted": mean,
                "std_error": np.abs(link.slope(table["fitted"], mean)) * table["std_error"],
            }
            if interval:
                ends = np.sort([link.mean(table["lower"]), link.mean(table["upper"])], axis=0)
                is_ordered = (ends[0] <= mean) & (mean <= ends[1])  # Not across a link's pole.
                result["lower"], result["upper"] = np.where(is_ordered, ends, nan)
        return result

    @cached_property
    def _null(self) -> tuple[float, float]:
        model, deviance = self._refit(1)
        return deviance, self._log_likelihood(model, deviance) if model else nan

    def _refit(self, width: int) -> tuple[Linearisation | None, float]:
        """With only the first columns, by maximum likelihood and at this θ."""
        columns = np.arange(len(self.design.names)) < width
        start = Linearisation(
            self.design, self.family, self.model.mean_response, theta=self.model.theta
        )
        if width == 1 and not self.design.offset:
            flat = np.where(
                columns & self.design.intercept, self.family.link.link(start.mean_response), 0.0
            )
            model = replace(start, weights=flat)
            return model, self.design.total(lambda rows: model.at(rows).total_deviance)
        optimum = Irls(self.base, fixed_theta=True, columns=columns).fit(start)
        return (optimum.model, optimum.deviance) if optimum and optimum.converged else (None, nan)

    def _log_likelihood(self, model: Linearisation | None, deviance: float) -> float:
        """As R's, which puts the deviance in the dispersion's place."""
        family = self.family
        if model is None or family.is_quasi or np.isnan(deviance) or self.degeneracy:
            return nan
        is_normal = family.base == "gaussian"
        dispersion = deviance / (self.n if is_normal else self.base.total_weight)

        def total(rows: Chunk) -> float:
            point = model.at(rows)
            weights, trials = point.priors / point.trials, point.trials
            parameter: Floats | float = (
                model.theta if family.distribution.is_discrete else dispersion
            )
            if is_normal:
                weights, parameter = 1.0, dispersion / point.priors
            elif family.base == "binomial" and not self.design.trials and not self.design.classes:
                weights, trials = 1.0, point.priors
            with np.errstate(all="ignore"):
                densities = family.distribution.log_density(point.y, point.mu, trials, parameter)
            return float((np.where(point.is_live, densities, 0.0) * weights * point.counts).sum())

        return self.design.total(total)

    def _quantile_residuals(self, point: Point) -> Floats:
        """Dunn and Smyth's. A count is spread over its step by a hash of its row's position."""
        family, y = self.family, point.y
        if family.is_quasi or self.degeneracy:
            return np.full(len(y), nan)
        trials = (
            point.trials
            if self.design.classes or self.design.trials or family.base != "binomial"
            else point.priors
        )
        parameter = (
            self.model.theta if family.distribution.is_discrete else self.sigma**2 / point.priors
        )
        with np.errstate(all="ignore"):
            share = family.distribution.cdf(y, point.mu, trials, parameter)
            if family.distribution.is_discrete:
                below = np.where(
                    y > 0, family.distribution.cdf(y - 1 / trials, point.mu, trials, parameter), 0
                )
                share = below + shares(point.rows.positions) * (share - below)
        return np.where(point.is_live, special.ndtri(np.clip(share, 1e-15, 1 - 1e-15)), nan)
